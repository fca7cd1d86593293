//! A line of the calculator as steps for a stack machine, so that no depth of nesting needs recursion.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use mexly_context::{Player, Span};
use mexly_numbers::{Int, Rational};

#[derive(Default)]
pub struct Program<'a> {
    pub steps: Vec<(Action<'a>, Span)>,
    /// The line ends in `;`, which asks for no output.
    pub quiet: bool,
}

pub enum Action<'a> {
    Number(Rational),
    Ups(Int),
    Star(Int),
    /// A power of up for Left or of down for Right, or if true the sum of the powers as far as that one.
    Power(Player, usize, bool),
    Atom(Rational),
    Variable(&'a str),
    /// Keeps the top of the stack in a variable.
    Assign(&'a str),
    /// A name given inside parentheses, numbered in the order of the [`Action::Bind`] steps.
    Local(usize),
    Bind,
    Drop,
    /// A game and its position.
    Position(&'a str, &'a str),
    /// The same in misere play.
    MiserePosition(&'a str, &'a str),
    /// A Nim heap in misere play.
    Heap(Int),
    /// Takes this many options of a misere game.
    Options(usize),
    /// A function, and how many arguments it takes from the stack.
    Call(&'a str, usize),
    /// Takes this many options of Left and of Right.
    Game(Bracket, [usize; 2]),
    Switch(usize),
    List(usize),
    Add,
    Negate,
    Relate(Relation),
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
pub type Relation = &'static [Option<Ordering>];

impl Bracket {
    pub fn closing(self) -> char {
        [')', ']', '}', '>'][self as usize]
    }
}

/// `==` and `!=` are the first two. A spelling comes before those that are its beginning.
pub const RELATIONS: [(&[&str], Relation); 9] = [
    (&["=="], &[Some(Equal)]),
    (&["!=", "≠"], &[Some(Less), Some(Greater), None]),
    (&["<=", "≤"], &[Some(Less), Some(Equal)]),
    (&[">=", "≥"], &[Some(Greater), Some(Equal)]),
    (&["||", "<>", "‖", "∥"], &[None]),
    (&["<|", "⧏"], &[Some(Less), None]),
    (&["|>", "⧐"], &[Some(Greater), None]),
    (&["<"], &[Some(Less)]),
    (&[">"], &[Some(Greater)]),
];
