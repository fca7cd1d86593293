//! The values of positions, by search: canonical forms, reduced forms and scoring forms.

mod keys;
mod measure;
mod subtraction;
mod walk;

use mexly_context::{ByPlayer, Player, Result};
use mexly_rules::{Play, Position, Ruleset, Sum, options, sum_options};
use mexly_values::{Form, Forms, Reduction, Scoring, Side, Value, Values, favouring};

use crate::{Fate, Solution};
use measure::{Measure, push_copies};
use subtraction::Subtraction;
use walk::Walk;

/// What looking up a part of a sum costs, in the steps of a store's budget.
const STEPS_PER_PART: u64 = 8;

/// Remembers the values of one game's positions. Every call must pass the same ruleset and the same stores.
///
/// A result of `None` means that there is no such value: play can go on for ever from the position, or the
/// conventions of the game do not admit one.
#[derive(Default)]
pub struct Valuer {
    canonical: Search<Value>,
    reduced: Search<Reduction>,
    scoring: Walk<Form>,
}

/// The fastest search that the shape of the rules allows.
struct Search<M> {
    subtraction: Subtraction<M>,
    walk: Walk<M>,
}

impl<M> Default for Search<M> {
    fn default() -> Self {
        Self { subtraction: Subtraction::default(), walk: Walk::default() }
    }
}

impl<M: subtraction::Indexed> Search<M> {
    fn measure(&mut self, ruleset: &dyn Ruleset, position: &Position, values: &mut Values) -> Result<Option<M>> {
        if !ruleset.conventions().has_additive_values() {
            return Ok(None);
        }
        match self.subtraction.measure(ruleset, position, values)? {
            None => self.walk.measure(ruleset, position, values),
            result => Ok(result),
        }
    }
}

impl Valuer {
    /// The canonical form.
    pub fn value(&mut self, ruleset: &dyn Ruleset, sum: &Sum, values: &mut Values) -> Result<Option<Value>> {
        total(sum, values, |position, values| self.canonical.measure(ruleset, position, values))
    }

    /// The reduced canonical form. Unless moves split positions, no canonical form is worked out.
    pub fn reduced(&mut self, ruleset: &dyn Ruleset, sum: &Sum, values: &mut Values) -> Result<Option<Value>> {
        let rough = total(sum, values, |position, values| {
            // The reduced forms of two components do not tell on which side of its stops their sum lies.
            if ruleset.conventions().splits {
                self.canonical.measure(ruleset, position, values)?.map(|value| values.reduced(value)).transpose()
            } else {
                Ok(self.reduced.measure(ruleset, position, values)?.map(|reduction| reduction.form))
            }
        })?;
        rough.map(|value| values.reduced(value)).transpose()
    }

    /// The form of each component of a scoring position, with nothing simplified. They need not be guaranteed.
    pub fn terms(&mut self, ruleset: &dyn Ruleset, sum: &Sum, forms: &mut Forms) -> Result<Option<Side<Scoring>>> {
        if ruleset.conventions().play != Play::Scoring {
            return Ok(None);
        }
        forms.spend(STEPS_PER_PART * sum.parts.len() as u64)?;
        let mut terms = Side::new();
        for part in &sum.parts {
            let Some(form) = self.scoring.measure(ruleset, &part.position, forms)? else { return Ok(None) };
            push_copies(&mut terms, form, part.copies)?;
        }
        Ok(Some(terms))
    }

    /// The reduced form of a scoring position that is guaranteed, and the form of any other.
    pub fn form(&mut self, ruleset: &dyn Ruleset, sum: &Sum, forms: &mut Forms) -> Result<Option<Form>> {
        if let Some(position) = sum.single().filter(|_| ruleset.conventions().play == Play::Scoring) {
            return self.scoring.measure(ruleset, position, forms)?.map(|form| forms.simplest(form)).transpose();
        }
        self.terms(ruleset, sum, forms)?.map(|terms| forms.simplest_total(&terms)).transpose()
    }

    /// [`Valuer::form`], with the stops and the moves.
    pub fn solve_for_score(
        &mut self,
        ruleset: &dyn Ruleset,
        sum: &Sum,
        forms: &mut Forms,
    ) -> Result<Option<(Form, Solution)>> {
        let Some(whole) = self.form(ruleset, sum, forms)? else { return Ok(None) };
        let mut solution = Solution::of_stops(ByPlayer::from_fn(|starter| forms.stop(whole, starter).floor()));
        for player in Player::BOTH {
            for option in sum_options(ruleset, sum, player, forms.context())? {
                let Some(left) = self.form(ruleset, &option.to, forms)? else { continue };
                let lead = forms.stop(left, player.opponent()).floor() + favouring(player, option.score);
                solution.add_scored_move(player, option.to, &lead);
            }
        }
        Ok(Some((whole, solution)))
    }

    /// The canonical form of a sum, and who wins it by which moves.
    pub fn solve(
        &mut self,
        ruleset: &dyn Ruleset,
        sum: &Sum,
        values: &mut Values,
    ) -> Result<Option<(Value, Solution)>> {
        let Some(whole) = self.value(ruleset, sum, values)? else { return Ok(None) };
        let first = ByPlayer::from_fn(|player| Fate::from_win(values.wins_first(whole, player)));
        let mut solution = Solution { first, ..Solution::default() };
        let context = values.context().clone();
        let mut seen = foldhash::HashSet::default();
        for (index, part) in sum.parts.iter().enumerate().filter(|(_, part)| seen.insert(&part.position)) {
            let Some(rest) = self.value(ruleset, &sum.replacing(index, &Sum::default()), values)? else { continue };
            // A move wins if it leaves at least this, as the mover sees it. No further sum is needed.
            let needed = values.negative(rest)?;
            for player in Player::BOTH.into_iter().filter(|&player| first[player] == Fate::Win) {
                for option in options(ruleset, &part.position, player, &context)? {
                    let Some(left) = self.value(ruleset, &option.to, values)? else { continue };
                    let (high, low) = if player == Player::Left { (left, needed) } else { (needed, left) };
                    if values.at_least(high, low)? {
                        solution.add_move(player, sum.replacing(index, &option.to).into());
                    }
                }
            }
        }
        Ok(Some((whole, solution)))
    }
}

fn total(
    sum: &Sum,
    values: &mut Values,
    mut value_of: impl FnMut(&Position, &mut Values) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    values.spend(STEPS_PER_PART * sum.parts.len() as u64)?;
    let mut parts = Vec::with_capacity(sum.parts.len());
    for part in &sum.parts {
        let Some(value) = value_of(&part.position, values)? else { return Ok(None) };
        parts.push((value, part.copies));
    }
    Value::sum(values, parts.into_iter()).map(Some)
}
