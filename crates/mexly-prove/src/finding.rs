//! What every method of proof is asked, and what it hands back.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use mexly_check::automatic::ArithmeticPeriod;
use mexly_check::{Claim, Conjecture, Proof, ProvedQuantity, Statement};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, Position, Relation, Rules, Sum};
use mexly_solve::table::{Cell, Region};
use mexly_solve::{Outcome, Solution};

use crate::periodic::Generalisation;

/// What a method is asked to prove.
#[derive(Debug, Clone, Copy)]
pub struct Goal<'a> {
    pub rules: &'a Rules,
    /// `Values` is asked only of games that have them. A method proves this or reports that it
    /// cannot: the caller decides whether to settle for outcomes.
    pub about: ProvedQuantity,
    /// What to prove or refute, instead of looking for a statement.
    pub claim: Option<&'a Claim>,
}

/// Running out of effort, time or memory is a finding too. Only cancellation and bad rules are errors.
#[derive(Clone)]
pub enum Finding {
    /// A proof that the checker has yet to see, and what to fall back on if it cannot finish.
    Proof { proof: Proof, pattern: Arc<dyn Pattern>, checked_to: u64 },
    /// A pattern that fits every position whose coordinates are at most `checked_to`.
    Observed {
        statement: Statement,
        checked_to: u64,
        /// How many such positions there are.
        tested: u128,
        /// Why there is no proof: a sentence that names the part of the rules, or the limit.
        obstacle: String,
    },
    /// The claim fails here, and at no position that is less by [`counted_axes`].
    Refuted { counterexample: Position, reason: String },
    /// The claim, or without one the pattern of the tables, goes against the rules where no table reaches. The checker
    /// has not seen this, so it only keeps tables from being believed.
    FalseFarOut,
    Nothing {
        /// `None` unless a pattern was looked for up to there.
        checked_to: Option<u64>,
        obstacle: Option<String>,
    },
}

/// The least counterexample has the least total over these coordinates, and then comes first in dictionary order.
/// They are all but those that the claim keeps at their defaults.
pub fn counted_axes(rules: &Rules, claim: &Conjecture) -> Vec<bool> {
    let conditions = match &claim.restriction {
        Some(Cond::And(all)) => all,
        other => other.as_slice(),
    };
    let keeps = |axis, default: &Expr| {
        conditions.contains(&Cond::Compare(Relation::Equal, Expr::Coordinate(axis), default.clone()))
    };
    let axes = rules.coordinates.iter().enumerate();
    axes.map(|(axis, coordinate)| coordinate.default.as_ref().is_none_or(|default| !keeps(axis, default))).collect()
}

/// G(n + period) = G(n) + saltus for every n >= preperiod, with the least such period and preperiod.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: i64,
}

impl Period {
    /// The period that a statement gives, if any.
    pub fn of(statement: &Statement) -> Option<Self> {
        match statement {
            Statement::Periodic(plain) => Some(Self { preperiod: plain.preperiod, period: plain.period, saltus: 0 }),
            &Statement::Repeats { preperiod, period, .. } => Some(Self { preperiod, period, saltus: 0 }),
            Statement::ArithmeticPeriodic(rising) => Some(rising.into()),
            Statement::Automatic { description, .. } => description.period.as_ref().map(Self::from),
            Statement::LosesOnlyWhere(_) | Statement::Claim(_) | Statement::Layers { .. } => None,
            Statement::Family(_) | Statement::FamilyPeriod { .. } => None,
            Statement::Quotient(_) | Statement::Tame { .. } => None,
        }
    }
}

impl From<&ArithmeticPeriod> for Period {
    fn from(&ArithmeticPeriod { preperiod, period, saltus, .. }: &ArithmeticPeriod) -> Self {
        Self { preperiod, period, saltus }
    }
}

/// The uses of a proof. Callers turn to these only after the checker has accepted it.
pub trait Pattern: Send + Sync {
    /// The argument worked through, line by line.
    fn explain(&self, rules: &Rules, context: &Context) -> Result<Vec<String>>;

    /// The same without what concerns only who wins, for a reader who has been shown that.
    fn explain_values(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        self.explain(rules, context)
    }

    fn period(&self) -> Option<Period> {
        None
    }

    /// The other subtraction sets for which the proved statement's P-positions hold.
    fn generalisation(&self, _: &Rules, _: &Statement) -> Option<Generalisation> {
        None
    }

    /// Whether the mirrored families of its statement are known to have the smaller heap first.
    fn has_sorted_families(&self) -> bool {
        false
    }

    /// The heaps before the preperiod that break the pattern of a plain period, in order: over 10,000 if not all.
    fn exceptions(&self) -> Box<dyn Iterator<Item = Range<u64>> + '_> {
        Box::new(std::iter::empty())
    }

    /// Answers a position of any size, with its winning moves. `None` if the theorem does not decide it.
    fn solve(&self, rules: &Rules, position: &Sum, context: &Context) -> Result<Option<Solution>>;

    /// Who wins a sum, if the theorem tells that at once.
    fn outcome(&self, _: &Rules, _: &Sum, _: &Context) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// The value of one position that exists, or else who wins it. `None` if the theorem does not decide it.
    fn cell(&self, position: &[Int], context: &Context) -> Result<Option<Cell>>;

    /// `None` if the theorem does not give these counts.
    fn count(&self, rules: &Rules, census: &CountQuery<'_>, context: &Context) -> Result<Option<Counts>>;

    /// Each file's relative path and text, if Walnut can check this proof of the statement.
    fn walnut(&self, _: &Rules, _: &Statement, _: &Context) -> Result<Option<Vec<(String, String)>>> {
        Ok(None)
    }

    /// The automaton, if the proof has one.
    fn diagram(&self, _rules: &Rules) -> Option<Diagram> {
        None
    }
}

/// An automaton as it is drawn, without its dead state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagram {
    /// Each state's label or output.
    pub states: Vec<String>,
    pub accepting: Vec<bool>,
    pub start: usize,
    /// From, to, and all the letters that lead there.
    pub edges: Vec<(usize, usize, String)>,
    /// What is read, and in which numeration.
    pub caption: String,
}

/// Which positions to count: those of `region` that exist and pass `filter`.
#[derive(Debug, Clone, Copy)]
pub struct CountQuery<'a> {
    pub region: &'a Region,
    pub filter: Option<&'a Cond>,
    /// Leaves out the other positions, as a filter would.
    pub p_positions_only: bool,
    /// An expression to total over the counted positions.
    pub sum: Option<&'a Expr>,
}

/// The answer to a [`CountQuery`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Counts {
    pub positions: Int,
    pub p_positions: Int,
    /// `None` unless the theorem gives Grundy values, like `sum_of_values`.
    pub max_value: Option<Int>,
    pub sum_of_values: Option<Int>,
    /// How many positions have each Grundy value, if there are finitely many values.
    pub by_value: Option<BTreeMap<u64, Int>>,
    /// The total of [`CountQuery::sum`].
    pub sum: Option<Int>,
}
