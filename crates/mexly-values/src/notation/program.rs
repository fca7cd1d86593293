//! A line of the calculator as steps for a stack machine, so that no depth of nesting needs recursion.

use std::cmp::Ordering;

use mexly_context::{Player, Span};
use mexly_numbers::{Int, Rational};

#[derive(Default)]
pub struct Program<'a> {
    pub steps: Vec<(Action<'a>, Span)>,
    /// The line ends in `;`, which asks for no output.
    pub quiet: bool,
}

pub enum Action<'a> {
    Literal(Literal),
    Variable(&'a str),
    /// Keeps the top of the stack in a variable.
    Assign(&'a str),
    /// A name given inside parentheses, numbered in the order of the [`Action::Bind`] steps.
    Local(usize),
    Bind,
    Drop,
    Position {
        game: &'a str,
        position: &'a str,
    },
    Call {
        name: &'a str,
        arguments: usize,
    },
    /// Takes this many options of Left and of Right.
    Game(Bracket, [usize; 2]),
    Switch(usize),
    List(usize),
    Add,
    Negate,
    Relate(Relation),
}

pub enum Literal {
    Number(Rational),
    Ups(Int),
    Star(Int),
    /// A power of up for Left or of down for Right, or the sum of the powers as far as that one.
    Power {
        player: Player,
        exponent: usize,
        summed: bool,
    },
    Atom(Rational),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    /// A normal-play game.
    Curly,
    /// A scoring game.
    Angle,
}

/// The results of a comparison for which the relation holds. `None` is "confused with".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relation(pub &'static [Option<Ordering>]);

impl Bracket {
    pub fn closing(self) -> char {
        match self {
            Self::Round => ')',
            Self::Square => ']',
            Self::Curly => '}',
            Self::Angle => '>',
        }
    }
}

impl Relation {
    /// A spelling comes before those that are its beginning.
    pub const SPELLINGS: [(&[&str], Self); 9] = {
        const LESS: Option<Ordering> = Some(Ordering::Less);
        const EQUAL: Option<Ordering> = Some(Ordering::Equal);
        const GREATER: Option<Ordering> = Some(Ordering::Greater);
        [
            (&["=="], Self(&[EQUAL])),
            (&["!=", "≠"], Self(&[LESS, GREATER, None])),
            (&["<=", "≤"], Self(&[LESS, EQUAL])),
            (&[">=", "≥"], Self(&[GREATER, EQUAL])),
            (&["||", "<>", "‖", "∥"], Self(&[None])),
            (&["<|", "⧏"], Self(&[LESS, None])),
            (&["|>", "⧐"], Self(&[GREATER, None])),
            (&["<"], Self(&[LESS])),
            (&[">"], Self(&[GREATER])),
        ]
    };

    /// Whether this is `==` or `!=`.
    pub fn is_about_equality(self) -> bool {
        Self::SPELLINGS[..2].iter().any(|&(_, relation)| relation == self)
    }
}
