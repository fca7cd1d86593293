//! Lists the amounts of each game in a family of subtraction games, without compiling it.

use std::collections::HashSet;

use mexly_context::Context;
use mexly_numbers::Int;
use smallvec::SmallVec;

use super::family::RulesFamily;
use super::typed::Typed;
use crate::{Evaluator, Expr, Set};

/// The [ranges of amounts](crate::Rules::subtraction_ranges) of a family, as formulas in its unknowns.
#[derive(Clone)]
pub struct SubtractionFamily {
    ranges: Vec<(Expr, Expr)>,
    /// Other numbers in the rules that may fail to have a value.
    fallible: Vec<Expr>,
}

impl SubtractionFamily {
    /// `None` unless every member lists its amounts.
    pub fn of(family: &RulesFamily) -> Option<Self> {
        let ranges = family.symbolic.subtraction_ranges()?;
        let ends: HashSet<&Expr> = ranges.iter().flat_map(|(first, last)| [first, last]).collect();
        let may_fail = |number: &&Expr| !matches!(number, Expr::Int(_) | Expr::Unknown(_)) && !ends.contains(number);
        let mut numbers = Vec::new();
        for value in &family.deferred {
            match value {
                Typed::Int(number) => numbers.push(number),
                Typed::Set(Set::Ranges(ranges)) => {
                    numbers.extend(ranges.iter().flat_map(|range| [&range.first].into_iter().chain(&range.last)))
                }
                _ => return None,
            }
        }
        Some(Self { fallible: numbers.into_iter().filter(may_fail).cloned().collect(), ranges })
    }

    /// Lists the amounts, in increasing order, of the game with these `values` for the unknowns. `None` if its rules
    /// fail, or if it has an amount below 1, no amount, or more than `most`.
    pub fn amounts(&self, values: &[i64], most: usize, amounts: &mut Vec<usize>, context: &Context) -> Option<()> {
        let unknowns: SmallVec<[Int; 8]> = values.iter().map(|&value| value.into()).collect();
        let mut evaluator = Evaluator::closed(context);
        evaluator.unknowns = &unknowns;
        self.fallible.iter().try_for_each(|number| evaluator.int(number).ok().map(drop))?;
        let mut amount = |expr: &Expr| match *expr {
            Expr::Unknown(index) => usize::try_from(*values.get(index)?).ok(),
            _ => usize::try_from(evaluator.int(expr).ok()?).ok(),
        };
        amounts.clear();
        for (first, last) in &self.ranges {
            for amount in amount(first)?..=amount(last)? {
                amounts.push(Some(amount).filter(|&amount| amount > 0 && amounts.len() < most)?);
            }
        }
        amounts.sort_unstable();
        amounts.dedup();
        (!amounts.is_empty()).then_some(())
    }
}
