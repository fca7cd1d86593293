//! The values that the plain solver computes: Grundy values, outcomes and stops.

use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Int;
use mexly_values::favouring;

use super::{Ends, Quota, Theory};

/// The least number that is not among the values.
pub fn mex(values: impl ExactSizeIterator<Item = u64>) -> u64 {
    let (mut seen, count) = (vec![false; values.len()], values.len() as u64);
    values.filter(|&value| value < count).for_each(|value| seen[value as usize] = true);
    seen.iter().take_while(|&&seen| seen).count() as u64
}

pub(super) struct Grundy;

impl Theory for Grundy {
    type Value = u64;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[u64]>, _: Ends<'_>) -> Result<u64> {
        Ok(mex(options[Player::Left].iter().copied()))
    }

    fn of_sum((): &mut (), parts: impl Iterator<Item = (u64, u64)>) -> Result<u64> {
        Ok(parts.fold(0, |total, (value, copies)| total ^ (value * (copies % 2))))
    }

    fn to_numbers(value: &u64) -> impl AsRef<[Int]> {
        [Int::from(*value)]
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<u64> {
        numbers.first()?.try_into().ok()
    }
}

/// Whether each player wins when they start.
pub(super) struct Wins;

impl Theory for Wins {
    type Value = ByPlayer<bool>;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[Self::Value]>, ends: Ends<'_>) -> Result<Self::Value> {
        Ok(ByPlayer::from_fn(|mover| match ends.ending {
            Some(ending) => ending.is_win_for(mover, ends.conventions.play),
            None => {
                let good = options[mover].iter().filter(|wins| !wins[mover.opponent()]).count();
                good as u64 >= Quota::new(ends.conventions, options[mover].len()).to_win
            }
        }))
    }

    fn to_numbers(wins: &Self::Value) -> impl AsRef<[Int]> {
        wins.0.map(|wins| Int::from(u8::from(wins)))
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<Self::Value> {
        Some(ByPlayer(numbers.first_chunk()?.each_ref().map(|number| !number.is_zero())))
    }
}

/// Left's final lead when each player starts.
pub(super) struct Stops;

impl Theory for Stops {
    type Value = ByPlayer<Int>;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[Self::Value]>, ends: Ends<'_>) -> Result<Self::Value> {
        ByPlayer::try_from_fn(|mover| {
            let best = options[mover].iter().map(|stops| favouring(mover, stops[mover.opponent()].clone())).max();
            best.map_or_else(|| (ends.final_score)(mover), |best| Ok(favouring(mover, best)))
        })
    }

    fn with_lead((): &mut (), stops: Self::Value, lead: Int) -> Result<Self::Value> {
        Ok(ByPlayer(stops.0.map(|stop| stop + &lead)))
    }

    fn to_numbers(stops: &Self::Value) -> impl AsRef<[Int]> {
        &stops.0
    }

    fn from_numbers((): &(), numbers: &[Int]) -> Option<Self::Value> {
        numbers.first_chunk().cloned().map(ByPlayer)
    }
}
