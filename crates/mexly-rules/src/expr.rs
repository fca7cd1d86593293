//! Checked expressions: typed, with names resolved, parameters and helper functions substituted,
//! and constants folded. Their depth is bounded, so code may recurse over them.

use std::cmp::Ordering;
use std::sync::Arc;

use mexly_numbers::{Int, Quadratic};

/// An integer.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Expr {
    Int(Int),
    /// An index into the position.
    Coordinate(usize),
    /// A loop variable, by its slot. Every loop in a game's text has slots of its own.
    Variable(usize),
    Unary(Function, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// Evaluates only the branch that it takes.
    If(Box<Cond>, Box<Expr>, Box<Expr>),
    Floor(Box<Real>),
    /// A heap of a row, counted from 1.
    Element(Box<RowExpr>, Box<Expr>),
    Fold(Fold, Box<RowExpr>),
    /// An index into [`Rules::unknowns`](crate::Rules::unknowns). Only a family of games has any.
    Unknown(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Negate,
    Abs,
    /// Fails on a negative number, as do `Fib` and `BitLength`.
    Isqrt,
    Fib,
    BitLength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down. Fails on a zero divisor, as does `Remainder`.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    /// Fails on a negative exponent.
    Power,
    /// In two's complement, like `BitAnd` and `BitOr`.
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
    Gcd,
    /// How often the second divides the first. Fails if the first is 0 or the second is below 2.
    Valuation,
    /// The sum of the first's digits, in the second as base. Fails if the first is negative or the second is below 2.
    DigitSum,
}

/// A number made of all the heaps of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fold {
    Len,
    Sum,
    NimSum,
    /// Fails on an empty row, as does `Max`.
    Min,
    Max,
}

/// A truth value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cond {
    Constant(bool),
    Compare(Relation, Expr, Expr),
    /// Compares an exact real number with 0.
    Sign(Relation, Real),
    /// One expression for each coordinate of the set's members.
    Member(Vec<Expr>, Set),
    Not(Box<Cond>),
    /// From left to right, stopping early, like `Or`.
    And(Vec<Cond>),
    Or(Vec<Cond>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An exact number of a quadratic field. Mixing unlike square roots fails.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Real {
    Constant(Quadratic),
    Integer(Expr),
    Sqrt(Expr),
    Add(Box<Real>, Box<Real>),
    Multiply(Box<Real>, Box<Real>),
    Reciprocal(Box<Real>),
    Power(Box<Real>, Expr),
}

/// A list of integers.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum RowExpr {
    /// The position's own row.
    Heaps,
    /// A loop variable, by its slot.
    Variable(usize),
    /// `[a, b, c]`.
    Listed(Vec<Expr>),
    /// One element for each turn of the loops, which are finite, that passes the filter.
    Computed { element: Expr, loops: Vec<Loop>, filter: Cond },
    /// The row with the heap at `index` changed by `amount`.
    Adjusted { row: Box<RowExpr>, index: Expr, amount: Expr },
    /// Sorted, without repeats.
    Distinct(Box<RowExpr>),
}

/// A set of integers, of vectors or of rows. Its members are visited in increasing order, once each.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Set {
    /// A union of ranges: `a..b`, `a..`, `{1..3, 7}`. A single member is a range from itself to itself.
    /// When all bounds are constant, the ranges are non-empty, sorted and do not touch.
    Ranges(Arc<[Range]>),
    /// Listed vectors, all of one length.
    Vectors(Arc<[Vec<Expr>]>),
    Squares,
    Primes,
    Fibonacci,
    /// floor(n * slope) for n >= 1. The slope is an irrational above 1.
    Beatty(Quadratic),
    /// None for 0. Fails on a negative number, as does `Digits`.
    Divisors(Box<Expr>),
    Digits(Box<Expr>),
    Computed(Arc<Comprehension>),
    Recurrence(Arc<Recurrence>),
    /// The rows that lie between two rows of equal length, heap by heap.
    Between(Box<RowExpr>, Box<RowExpr>),
    /// The rows of positive heaps, in increasing order, that add up to `total`. Fails if that is negative.
    Partitions {
        total: Box<Expr>,
        are_distinct: bool,
    },
}

/// Both ends are included. Without `last` the range is endless.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Range {
    pub first: Expr,
    pub last: Option<Expr>,
}

/// `{member for ... if filter}`. An endless source is the only loop, and it is then an error if
/// some coordinate of the members fails to increase.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Comprehension {
    /// One expression for a set of numbers, several for a set of vectors.
    pub member: Vec<Expr>,
    pub loops: Vec<Loop>,
    pub filter: Cond,
    /// It was shown, when the rules were read, that a walk may stop at any of this many first members.
    pub safe_stops: u64,
}

/// `{(f, g) from first then step}`: endless, and it is an error if a coordinate fails to increase.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Recurrence {
    /// The slots through which `step` reads the previous member.
    pub slots: Vec<usize>,
    pub first: Vec<Expr>,
    pub step: Vec<Expr>,
    /// As in [`Comprehension`].
    pub safe_stops: u64,
}

/// `for v in source`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Loop {
    /// One slot for a number or a row, several for a vector.
    pub slots: Vec<usize>,
    pub source: LoopSource,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum LoopSource {
    Set(Set),
    /// The heaps of a row, in order and with repeats.
    Row(RowExpr),
}

impl Relation {
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    /// As the rule language writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    /// The same, with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            same => same,
        }
    }

    /// Holds just where this does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

impl From<Int> for Expr {
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

impl Expr {
    pub fn constant(&self) -> Option<&Int> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }
}

impl Set {
    /// Whether the set is written as having no end.
    pub fn is_endless(&self) -> bool {
        match self {
            Self::Ranges(ranges) => ranges.iter().any(|range| range.last.is_none()),
            Self::Squares | Self::Primes | Self::Fibonacci | Self::Beatty(_) | Self::Recurrence(_) => true,
            Self::Computed(computed) => computed.loops.iter().any(Loop::is_endless),
            Self::Vectors(_) | Self::Divisors(_) | Self::Digits(_) | Self::Between(..) | Self::Partitions { .. } => {
                false
            }
        }
    }

    pub fn holds_rows(&self) -> bool {
        matches!(self, Self::Between(..) | Self::Partitions { .. })
    }
}

impl Loop {
    /// The range, if the loop runs over just one.
    pub fn only_range(&self) -> Option<&Range> {
        match &self.source {
            LoopSource::Set(Set::Ranges(ranges)) if ranges.len() == 1 => ranges.first(),
            _ => None,
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(&self.source, LoopSource::Set(set) if set.is_endless())
    }

    /// Whether its variable is a row.
    pub fn binds_row(&self) -> bool {
        matches!(&self.source, LoopSource::Set(set) if set.holds_rows())
    }
}
