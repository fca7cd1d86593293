//! Totals from a proof, for regions that no table reaches.

use std::time::Duration;

use mexly_context::{Cause, Context, Result};
use mexly_prove::{CountQuery, Counts};
use mexly_rules::Expr;
use mexly_solve::long::Splitting;
use mexly_solve::table::Axis;

use super::formula::Formula;
use super::{Content, Summary, Table};
use crate::{Basis, analyze};

/// From these many cells on, a few seconds spent on a proof are less than the table would take:
/// where each cell is cheap, and where heaps split or a formula is evaluated at each.
const LARGE: [u128; 2] = [1 << 31, 1 << 26];

/// Enough to prove a short period, such as that of Kayles.
const LEAST_TRY: Duration = Duration::from_millis(15);

impl Table<'_> {
    /// The result of `search`, or of `proof` if the table is large or out of reach and a proof is found.
    /// A proof that gives only part of the answer is the last resort.
    pub(super) fn by_proof_or<T>(
        &self,
        has_formula: bool,
        proof: impl Fn(&Context) -> Result<Option<T>>,
        is_whole: impl Fn(&T) -> bool,
        search: impl FnOnce() -> Result<T>,
        context: &Context,
    ) -> Result<T> {
        let is_costly = has_formula || self.game.ruleset().conventions().splits;
        // A search works up from the origin, however narrow the region.
        let side = |axis: &Axis| if let Axis::Range { last, .. } = *axis { u128::from(last) + 1 } else { 1 };
        let searched = self.layout.region.axes.iter().map(side).fold(1, u128::saturating_mul);
        let is_large = searched >= LARGE[usize::from(is_costly)];
        // A search that resumes would lose a share of its time limit to the same attempt in every run.
        let hurried = context.clone().with_patience(context.is_patient() && context.checkpoint().is_none());
        // Where the kernel finds a period itself, a proof saves only the copying of values.
        let copying = Duration::from_nanos(u64::try_from(searched / 16).unwrap_or(u64::MAX)).max(LEAST_TRY);
        let is_cut_short = is_large
            && !has_formula
            && searched <= context.memory_limit().into()
            && self.kernel_finds_period(context)?;
        let first_try =
            || match proof(&if is_cut_short { hurried.clone().with_time_limit(copying) } else { hurried.clone() }) {
                Err(error) if is_cut_short && matches!(error.cause(), Some(Cause::Time(_))) => Ok(None),
                tried => tried,
            };
        let early = match is_large.then(first_try).transpose()? {
            Some(Some(proved)) if is_whole(&proved) => return Ok(proved),
            early => early,
        };
        // A checkpoint asks for a long table, and only a time limit for a long proof.
        let is_patient = hurried.is_patient() || context.is_patient() && context.time_left().is_some();
        let last_resort = || match early {
            Some(proved) if is_patient == hurried.is_patient() && !is_cut_short => Ok(proved),
            early => Result::Ok(proof(&context.clone().with_patience(is_patient))?.or(early.flatten())),
        };
        match search() {
            Err(error) if error.is_out_of_reach() => last_resort()?.ok_or(error),
            searched => searched,
        }
    }

    fn kernel_finds_period(&self, context: &Context) -> Result<bool> {
        let Some(rules) = self.game.rules() else { return Ok(false) };
        Ok(Splitting::recognise(rules, context)?.is_some_and(|splitting| splitting.has_periodicity_theorem()))
    }

    /// `None` if no proof is found soon, or the request reads what a proof does not give.
    pub(super) fn count_by_proof(
        &self,
        sum: Option<&Formula<Expr>>,
        context: &Context,
    ) -> Result<Option<(Counts, Summary)>> {
        let condition = self.condition.as_ref();
        let reads_value = condition.is_some_and(|own| own.reads_value) || sum.is_some_and(|own| own.reads_value);
        if reads_value || self.content == Content::PalaceNumbers {
            return Ok(None);
        }
        let census = CountQuery {
            region: &self.layout.region,
            filter: condition.map(Formula::term),
            p_positions_only: self.p_positions,
            sum: sum.map(Formula::term),
        };
        let counted = analyze::count_by_proof(self.game, &census, self.has_numbers() && !self.p_positions, context)?;
        Ok(counted.map(|(counts, method)| {
            let summary = Summary {
                positions: counts.positions.clone(),
                p_positions: Some(counts.p_positions.clone()),
                max_value: counts.max_value.clone().filter(|_| self.has_numbers()),
                sum_of_values: counts.sum_of_values.clone().filter(|_| self.has_numbers()),
                sum: counts.sum.clone(),
                unknown: 0,
                basis: Basis::Proof,
                method,
                shortfall: None,
            };
            (counts, summary)
        }))
    }
}
