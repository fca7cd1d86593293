//! The things that the calculator works with.

use std::collections::BTreeMap;
use std::sync::Arc;

use mexly_context::Error;
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::integer::bytes_of;
use mexly_numbers::{Int, Rational};

use crate::{Genus, MisereForm, Scoring, ScoringForm, Thermograph, Universe, Value};

/// What an expression comes to.
#[derive(Debug, Clone)]
pub enum Item {
    /// A plain number: a normal-play value or a score, as its neighbours require.
    Number(Rational),
    /// A value plus copies of positions that have not been worked out yet.
    Normal(Value, Arc<BTreeMap<usize, Int>>),
    /// A sum of forms. It stays unsummed because its terms may be reduced only if all that they meet is guaranteed.
    Scoring(Arc<Vec<ScoringForm>>),
    Atom(ScoringForm),
    Misere(MisereSum),
    Genus(Genus),
    /// `true`, `false`, an outcome or a comparison.
    Word(&'static str),
    /// Lists do not nest.
    List(Arc<[Item]>),
    Thermograph(Arc<Thermograph>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MisereTerm {
    Form(MisereForm),
    /// One component of a game's position, which has not been worked out yet.
    Position(usize),
}

/// Each term with its copies, which are positive.
pub type MisereSum = Arc<BTreeMap<MisereTerm, Int>>;

impl Item {
    /// The words that can be typed as well as printed.
    pub(super) const WORDS: [&'static str; 8] = ["true", "false", "none", "L", "R", "N", "P", "D"];

    /// Roughly the memory that it holds outside the stores, as if it shared none.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Number(number) => Scoring::leaf_bytes(number),
                Self::Normal(_, positions) => positions.len() * 2 * size_of::<(usize, Int)>(),
                Self::Scoring(terms) => terms.capacity() * size_of::<ScoringForm>(),
                Self::Misere(terms) => {
                    terms.values().map(|copies| 2 * size_of::<MisereTerm>() + bytes_of(copies)).sum()
                }
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Atom(_) | Self::Genus(_) | Self::Word(_) | Self::Thermograph(_) => 0,
            }
    }

    pub(super) fn is_not(&self, wanted: &str) -> Error {
        let (kind, help) = match self {
            Self::Number(number) => (&*number.to_string(), None),
            Self::Normal(..) => ("a normal-play game", Some("embed(G) makes a scoring game of a normal-play game")),
            Self::Scoring(_) => ("a scoring game", Some("scoring games are written in < >, and others in { }")),
            Self::Atom(_) => ("an atom", Some("an atom is a whole side of a scoring game, as in <1|E^2>")),
            Self::Misere(_) => ("a misere game", Some("misere games can be added, and compared with == and !=")),
            Self::Genus(_) => ("a genus", None),
            Self::Word(word) => (*word, None),
            Self::List(_) => ("a list", None),
            Self::Thermograph(_) => ("a thermograph", None),
        };
        let error = Error::input(format!("{wanted} is needed here, not {kind}"));
        help.filter(|_| wanted.ends_with("game")).into_iter().fold(error, Error::help)
    }
}

impl From<Value> for Item {
    fn from(value: Value) -> Self {
        Self::Normal(value, Arc::default())
    }
}

impl From<ScoringForm> for Item {
    fn from(form: ScoringForm) -> Self {
        Self::Scoring(vec![form].into())
    }
}

impl From<MisereForm> for Item {
    fn from(form: MisereForm) -> Self {
        Self::Misere(Arc::new([(MisereTerm::Form(form), Int::ONE)].into()))
    }
}

impl From<bool> for Item {
    fn from(truth: bool) -> Self {
        Self::Word(if truth { "true" } else { "false" })
    }
}

impl From<Int> for Item {
    fn from(integer: Int) -> Self {
        Self::Number(integer.into())
    }
}

impl From<Dyadic> for Item {
    fn from(number: Dyadic) -> Self {
        Self::Number(number.to_rational())
    }
}
