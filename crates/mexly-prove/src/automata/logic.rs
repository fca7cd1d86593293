//! First-order formulas about natural numbers. The same formula is compiled to an automaton and
//! printed for Walnut.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::{Arc, OnceLock};

use mexly_numbers::Int;
use mexly_rules::Relation;

use super::{Dfa, Digits, Linear, Var};

/// Coordinates, by index, each with its largest value.
pub type Bounds = [(usize, u32)];

/// A first-order formula.
#[derive(Debug, Clone)]
pub enum Logic {
    Truth(bool),
    /// Compares the form with 0.
    Compare(Linear, Relation),
    /// The arguments are distinct.
    Call(Arc<Predicate>, Vec<Var>),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
    /// At least this many choices of the variables satisfy the formula.
    Exists(usize, Vec<Var>, Box<Logic>),
}

/// A named relation, whose automaton is built once.
#[derive(Debug)]
pub struct Predicate {
    pub name: String,
    pub meaning: Meaning,
    pub(super) compiled: OnceLock<Dfa>,
}

#[derive(Debug)]
pub enum Meaning {
    /// The parameters, in increasing order, and a formula in them.
    Formula(Vec<Var>, Logic),
    Automaton(Dfa),
    Digits(Digits),
}

impl Predicate {
    pub fn new(name: impl Into<String>, meaning: Meaning) -> Arc<Self> {
        Arc::new(Self { name: name.into(), meaning, compiled: OnceLock::new() })
    }

    pub fn of(self: &Arc<Self>, arguments: &[Var]) -> Logic {
        match &self.meaning {
            Meaning::Formula(_, Logic::Truth(truth)) => Logic::Truth(*truth),
            _ => Logic::Call(Arc::clone(self), arguments.to_vec()),
        }
    }
}

impl From<Dfa> for Logic {
    /// What the automaton says of its own variables.
    fn from(dfa: Dfa) -> Self {
        let vars = dfa.vars.clone();
        Predicate::new("known", Meaning::Automaton(dfa)).of(&vars)
    }
}

impl Digits {
    pub fn of(self, arguments: &[Var]) -> Logic {
        let name = match self {
            Self::Shift => "shift".into(),
            Self::Place(stride) => format!("place{stride}"),
            Self::LastPlace => "lastplace".into(),
            Self::Bitwise(table) => format!("bitwise{table}"),
        };
        Predicate::new(name, Meaning::Digits(self)).of(arguments)
    }
}

impl Logic {
    /// Comes out as a truth value where the signs of the terms decide it.
    pub fn compare(a: &Linear, relation: Relation, b: &Linear) -> Self {
        let form = a - b;
        let sign = |n: &Int| n.cmp(&Int::ZERO);
        let start = sign(&form.constant);
        let mut signs: BTreeSet<Ordering> = form.terms.iter().map(|term| sign(&term.1)).chain([start]).collect();
        if signs.len() > 1 {
            signs.insert(Ordering::Equal);
        }
        let holds = relation.accepts(start);
        let is_decided = signs.iter().all(|&sign| relation.accepts(sign) == holds);
        if is_decided { Self::Truth(holds) } else { Self::Compare(form, relation) }
    }

    pub fn equal(a: &Linear, b: &Linear) -> Self {
        Self::compare(a, Relation::Equal, b)
    }

    pub fn less(a: &Linear, b: &Linear) -> Self {
        Self::compare(a, Relation::Less, b)
    }

    pub fn at_most(a: &Linear, b: &Linear) -> Self {
        Self::compare(a, Relation::LessOrEqual, b)
    }

    pub fn all_equal(a: &[Linear], b: &[Linear]) -> Self {
        Self::all(a.iter().zip(b).map(|(a, b)| Self::equal(a, b)))
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, is_and: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part, is_and) {
                (Self::Truth(truth), _) if truth == is_and => {}
                (Self::Truth(truth), _) => return Self::Truth(truth),
                (Self::And(inner), true) | (Self::Or(inner), false) => flat.extend(inner),
                (other, _) => flat.push(other),
            }
        }
        match flat.len() {
            0 => Self::Truth(is_and),
            1 => flat.remove(0),
            _ if is_and => Self::And(flat),
            _ => Self::Or(flat),
        }
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Truth(false))
    }

    pub fn differs_from(self, other: Self) -> Self {
        self.clone() & !other.clone() | other & !self
    }

    pub fn for_some(self, vars: &[Var]) -> Self {
        self.hiding(&|var| vars.contains(&var))
    }

    /// Quantifies over the free variables that `is_hidden` picks.
    pub fn hiding(self, is_hidden: &dyn Fn(Var) -> bool) -> Self {
        if let Self::Or(parts) = self {
            return Self::any(parts.into_iter().map(|part| part.hiding(is_hidden)));
        }
        let hidden: Vec<Var> = self.free_vars().into_iter().filter(|&var| is_hidden(var)).collect();
        match self {
            _ if hidden.is_empty() => self,
            Self::Exists(1, inner, body) => Self::Exists(1, [hidden, inner].concat(), body),
            _ => Self::Exists(1, hidden, Box::new(self)),
        }
    }

    pub fn free_vars(&self) -> BTreeSet<Var> {
        match self {
            Self::Truth(_) => BTreeSet::new(),
            Self::Compare(form, _) => form.terms.iter().map(|term| term.0).collect(),
            Self::Call(_, arguments) => arguments.iter().copied().collect(),
            Self::Not(inner) => inner.free_vars(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::free_vars).collect(),
            Self::Exists(_, hidden, body) => body.free_vars().into_iter().filter(|var| !hidden.contains(var)).collect(),
        }
    }

    /// How many atoms it has.
    pub fn size(&self) -> usize {
        match self {
            Self::Truth(_) | Self::Compare(..) | Self::Call(..) => 1,
            Self::Not(inner) | Self::Exists(_, _, inner) => inner.size(),
            Self::And(parts) | Self::Or(parts) => parts.iter().map(Self::size).sum(),
        }
    }
}

impl Not for Logic {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Truth(truth) => Self::Truth(!truth),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl BitAnd for Logic {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Logic {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}
