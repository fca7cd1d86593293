//! What is worked out once for each form: its stops, alone and beside a few small games.

use std::cmp::Ordering;

use mexly_context::Player::{Left, Right};
use mexly_context::{ByPlayer, Player};
use mexly_numbers::{Int, Rational};

use super::{Scoring, ScoringForm, ScoringForms};
use crate::as_seen_by;
use crate::store::Sides;

/// The grid of scores has this many steps to a point, so it holds halves, thirds, hundredths and the like.
const STEPS_PER_POINT: i32 = 1200;
/// Odd, and so small that the sum or difference of two ranks fits.
pub(super) const GREATEST_RANK: i32 = (1 << 30) - 1;

/// An atom, in a shape that is quick to compare.
#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    /// Never decreases as the score grows. An even rank is exact: it counts half steps of the grid. An odd one
    /// stands for every score between its neighbours.
    pub rank: i32,
    pub atom: ScoringForm,
}

impl Score {
    pub fn new(score: &Rational, atom: ScoringForm) -> Self {
        let steps = score * Int::from(STEPS_PER_POINT);
        let rank =
            (steps.floor() * 2u8 + u8::from(!steps.is_int())).clamp((-GREATEST_RANK).into(), GREATEST_RANK.into());
        Self { rank: i32::try_from(rank).expect("the rank is clamped"), atom }
    }

    /// The score that an even rank stands for.
    pub fn of_rank(rank: i32) -> Rational {
        Rational::from(rank) / Rational::from(2 * STEPS_PER_POINT)
    }
}

/// The ranks of the stops of a game plus each of eight guaranteed games. By the definition of the order, G >= H
/// needs all of G's to be at least H's, and most comparisons that fail do so here.
///
/// The eight are the embedded games 0, *, 1 and -1, each plus `<E^-M|E^0>` or `<E^0|E^M>` for a huge M: one player
/// then loses everything by running out of moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Probes([ByPlayer<ByPlayer<i32>>; 4]);

impl Probes {
    /// For each embedded game, whether each player has the move to 0. There are no other moves.
    pub const HAS_MOVE: [ByPlayer<bool>; 4] =
        [ByPlayer([false, false]), ByPlayer([true, true]), ByPlayer([true, false]), ByPlayer([false, true])];
    /// The place of the negative of each.
    pub const NEGATIVES: [usize; 4] = [0, 1, 3, 2];

    /// Indexed by embedded game, by starter, and by the player who must not run out of moves.
    fn new(forms: &ScoringForms, options: &Sides<Scoring>) -> Self {
        // The rank that each player likes least.
        let ruin = ByPlayer([i32::MIN, i32::MAX]);
        let mut stops = [ByPlayer::from_fn(|starter| ByPlayer::both(ruin[starter])); 4];
        let improve = |starter: Player, stops: &mut ByPlayer<i32>, offered: ByPlayer<i32>| {
            let best = if starter == Left { i32::max } else { i32::min };
            *stops = ByPlayer::from_fn(|threatened| best(stops[threatened], offered[threatened]));
        };
        for starter in Player::BOTH {
            if let Some(atom) = forms.atom_among(&options[starter]) {
                for game in (0..4).filter(|&game| !Self::HAS_MOVE[game][starter]) {
                    stops[game][starter][starter.opponent()] = forms.facts(atom).stops[starter].rank;
                }
                continue;
            }
            for &option in &options[starter] {
                for (stops, after) in stops.iter_mut().zip(&forms.facts(option).probes.0) {
                    improve(starter, &mut stops[starter], after[starter.opponent()]);
                }
            }
        }
        let beside_zero = stops[0];
        for (stops, has_move) in stops.iter_mut().zip(Self::HAS_MOVE) {
            for starter in Player::BOTH.into_iter().filter(|&starter| has_move[starter]) {
                improve(starter, &mut stops[starter], beside_zero[starter.opponent()]);
            }
        }
        Self(stops)
    }

    #[inline]
    pub fn falls_short_of(&self, other: &Self) -> bool {
        let ranks = |probes: &Self| -> [i32; 16] { std::array::from_fn(|at| probes.0[at / 4].0[at / 2 % 2].0[at % 2]) };
        // With no early exit, this is a few vector instructions.
        ranks(self).into_iter().zip(ranks(other)).fold(false, |short, (own, other)| short | (own < other))
    }
}

/// What is worked out once for each scoring form.
#[derive(Clone, Copy, Default)]
pub struct ScoringFacts {
    /// By starter. An atom has its own score here and below.
    pub(super) stops: ByPlayer<Score>,
    /// By the player who may not pass, while the opponent may; then by starter.
    pub(super) guarded_stops: ByPlayer<ByPlayer<Score>>,
    /// The atom that each player likes least in the whole game.
    pub(super) worst: ByPlayer<Score>,
    pub(super) probes: Probes,
    /// The first form that was made with this shape, if every score is on the grid.
    pub(super) shape: Option<ScoringForm>,
    pub(super) guaranteed: bool,
    /// Whether the form is known to be reduced.
    pub(super) reduced: bool,
}

impl ScoringFacts {
    pub(super) fn of_atom(score: Score) -> Self {
        let both = ByPlayer::both(score);
        // All atoms have one shape, which needs no form to stand for it.
        let shape = (score.rank % 2 == 0).then_some(ScoringForm::DRAFT);
        let guarded_stops = ByPlayer::both(both);
        Self { stops: both, guarded_stops, worst: both, shape, guaranteed: true, ..Self::default() }
    }

    /// A rough measure of how good the game is for Left.
    #[inline]
    pub(super) fn standing(&self) -> i64 {
        let sum = |scores: &ByPlayer<Score>| i64::from(scores[Left].rank) + i64::from(scores[Right].rank);
        [&self.stops, &self.guarded_stops[Left], &self.guarded_stops[Right], &self.worst].into_iter().map(sum).sum()
    }

    pub(super) fn new(forms: &ScoringForms, options: &Sides<Scoring>) -> Self {
        let offers = ByPlayer::from_fn(|mover| Offer::best(forms, mover, &options[mover]));
        let worst = forms.worse_of_each(offers[Left].worst, offers[Right].worst);
        let guarded_stops = ByPlayer::from_fn(|player| {
            let starting = offers[player].guarded_stops[player];
            // The opponent passes or moves. Their atom, in a guaranteed game, is no better for them than a pass.
            let waiting = forms.better(player.opponent(), starting, offers[player.opponent()].guarded_stops[player]);
            ByPlayer::from_fn(|starter| if starter == player { starting } else { waiting })
        });
        let gains_nothing = |player| forms.atom_among(&options[player]).is_none_or(|atom| atom == worst[player].atom);
        Self {
            stops: ByPlayer::from_fn(|player| offers[player].stop),
            guarded_stops,
            worst,
            probes: Probes::new(forms, options),
            guaranteed: Player::BOTH.into_iter().all(|player| offers[player].guaranteed && gains_nothing(player)),
            ..Self::default()
        }
    }
}

/// What one player's side adds to the [`ScoringFacts`] of a game. The stops are those that follow the player's move.
struct Offer {
    stop: Score,
    guarded_stops: ByPlayer<Score>,
    worst: ByPlayer<Score>,
    guaranteed: bool,
}

impl Offer {
    #[inline]
    fn best(forms: &ScoringForms, mover: Player, side: &[ScoringForm]) -> Self {
        let offers = side.iter().map(|&option| forms.facts(option)).map(|facts| Self {
            stop: facts.stops[mover.opponent()],
            guarded_stops: ByPlayer::from_fn(|guard| facts.guarded_stops[guard][mover.opponent()]),
            worst: facts.worst,
            guaranteed: facts.guaranteed,
        });
        let better = |a, b| forms.better(mover, a, b);
        let best = offers.reduce(|a, b| Self {
            stop: better(a.stop, b.stop),
            guarded_stops: ByPlayer::from_fn(|guard| better(a.guarded_stops[guard], b.guarded_stops[guard])),
            worst: forms.worse_of_each(a.worst, b.worst),
            guaranteed: a.guaranteed && b.guaranteed,
        });
        best.expect("a side is never empty")
    }
}

impl ScoringForms {
    pub(super) fn score(&self, score: Score) -> &Rational {
        self.leaf(score.atom).expect("a score is an atom")
    }

    /// How `player` ranks `a` against `b`.
    #[inline]
    pub(super) fn preference(&self, player: Player, a: Score, b: Score) -> Ordering {
        let (a, b) = as_seen_by(player, a, b);
        if (a.rank != b.rank) | (a.atom == b.atom) { a.rank.cmp(&b.rank) } else { self.compare_closely(a, b) }
    }

    #[cold]
    fn compare_closely(&self, a: Score, b: Score) -> Ordering {
        self.score(a).cmp(self.score(b))
    }

    #[inline]
    pub(super) fn better(&self, player: Player, a: Score, b: Score) -> Score {
        if self.preference(player, a, b).is_ge() { a } else { b }
    }

    #[inline]
    fn worse_of_each(&self, a: ByPlayer<Score>, b: ByPlayer<Score>) -> ByPlayer<Score> {
        ByPlayer::from_fn(|player| self.better(player.opponent(), a[player], b[player]))
    }
}
