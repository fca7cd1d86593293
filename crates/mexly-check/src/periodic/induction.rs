//! The induction on the heap for a game without splits: one step for each remainder, derived and checked here.

use std::collections::BTreeSet;

use mexly_context::{ByPlayer, Context, Player};
use mexly_rules::{Rules, Ruleset};

use super::{Measure, PeriodicSequence, Take, repeating};
use crate::{ProvedQuantity, Verdict, ensure};

/// The numbers of the heaps, and why the large ones with each remainder have theirs.
pub struct Induction {
    sequence: PeriodicSequence,
    steps: Vec<InductionStep>,
}

/// What the moves from a large heap lead to.
pub enum InductionStep {
    Outcome(ByPlayer<Prospect>),
    /// The values of the options.
    Grundy(BTreeSet<i64>),
    /// Each move, and the opponent's lead after it.
    Lead(Vec<(Take, i64)>),
}

/// How a player fares who is to move.
pub enum Prospect {
    /// By taking `amount`, which leaves that remainder and outcome.
    Wins {
        amount: u64,
        remainder: u64,
        outcome: i64,
    },
    /// The remainders that the moves leave, and their outcomes.
    Loses {
        remainders: BTreeSet<u64>,
        outcomes: BTreeSet<i64>,
    },
    HasNoMove,
}

impl Induction {
    /// Computes the numbers from the rules, and rejects the period unless they repeat and every step gives its number.
    pub fn new(rules: &Rules, measure: Measure, preperiod: u64, period: u64, context: &Context) -> Verdict<Self> {
        let has_numbers = [ProvedQuantity::Values, ProvedQuantity::Outcomes].map(|about| Measure::of(rules, about));
        ensure!(has_numbers.contains(&Some(measure)), "the game has no {}", measure.noun());
        ensure!(measure == Measure::Grundy || !rules.conventions().splits, "the outcomes of parts decide nothing");
        let (shape, sequence) = repeating(rules, measure, preperiod, period, context)?;
        ensure!(shape.splits.is_empty(), "a large heap can be split");
        let (number, mut steps) = (|remainder| sequence.table.get(sequence.representative(remainder)), Vec::new());
        for own in 0..period {
            context.check()?;
            let left = |amount: u64| (own + period - amount % period) % period;
            // Farther into a range, the amounts only repeat a remainder.
            let amounts = |player: Player| {
                shape.takes[player].iter().flat_map(|take| take.first..=take.last.min(take.first + period - 1))
            };
            let prospect = |player: Player| {
                let remainders = BTreeSet::from_iter(amounts(player).map(left));
                match amounts(player).find(|&amount| !Measure::wins_first(number(left(amount)), player.opponent())) {
                    Some(amount) => Prospect::Wins { amount, remainder: left(amount), outcome: number(left(amount)) },
                    None if remainders.is_empty() => Prospect::HasNoMove,
                    None => Prospect::Loses { outcomes: remainders.iter().copied().map(number).collect(), remainders },
                }
            };
            let takes = shape.takes[Player::Left].iter();
            let step = match measure {
                Measure::Outcome => InductionStep::Outcome(ByPlayer::from_fn(prospect)),
                Measure::Grundy => InductionStep::Grundy(amounts(Player::Left).map(left).map(number).collect()),
                Measure::Lead => InductionStep::Lead(takes.map(|&take| (take, number(left(take.first)))).collect()),
            };
            ensure!(step.gives(number(own)), "the step for remainder {own} gives another {}", measure.noun());
            steps.push(step);
        }
        Ok(Self { sequence, steps })
    }

    pub fn sequence(&self) -> &PeriodicSequence {
        &self.sequence
    }

    /// For each remainder from 0 up.
    pub fn steps(&self) -> &[InductionStep] {
        &self.steps
    }
}

impl InductionStep {
    /// Whether a heap with these moves has that number. Without a move it has what the rules say of the end of play.
    fn gives(&self, number: i64) -> bool {
        match self {
            Self::Outcome(prospects) => Player::BOTH.into_iter().all(|player| match prospects[player] {
                Prospect::Wins { .. } => Measure::wins_first(number, player),
                Prospect::Loses { .. } => !Measure::wins_first(number, player),
                Prospect::HasNoMove => true,
            }),
            Self::Grundy(values) => (0..).find(|value| !values.contains(value)) == Some(number),
            Self::Lead(moves) => {
                let leads = moves.iter().map(|(take, reply)| i128::from(take.score) - i128::from(*reply));
                leads.max().is_none_or(|best| best == number.into())
            }
        }
    }
}
