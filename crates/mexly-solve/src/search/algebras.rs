//! The values that the plain solver computes: Grundy values, outcomes and stops.

use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Ending, Play};

use super::space::{Space, undeclared_split};
use super::{Algebra, Options};

pub(super) struct Grundy;

impl Algebra for Grundy {
    type Value = u64;

    fn of_position(&mut self, _: &[Int], _: Option<Ending>, options: ByPlayer<&Options<u64>>) -> Result<u64> {
        let options = options[Player::Left];
        let mut seen = vec![false; options.len()];
        options
            .iter()
            .filter(|&&(value, _)| value < options.len() as u64)
            .for_each(|&(value, _)| seen[value as usize] = true);
        Ok(seen.iter().take_while(|&&seen| seen).count() as u64)
    }

    fn of_sum(&mut self, parts: &[(u64, u64)]) -> Result<u64> {
        Ok(parts.iter().fold(0, |total, (value, copies)| total ^ (value * (copies % 2))))
    }
}

/// How many of a position's options decide it. With no options, one of the two is 0.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    /// The mover wins when this many options lose for the opponent.
    pub to_win: u64,
    /// The mover loses when this many options win for the opponent.
    pub to_lose: u64,
}

impl Quota {
    pub fn new(Conventions { play, block, .. }: Conventions, options: u64) -> Self {
        // In misere play, blocking every option would hand the mover the win.
        let to_win = if play == Play::Misere { options.min(block + 1) } else { block + 1 };
        Self { to_win, to_lose: (options + 1).saturating_sub(to_win) }
    }
}

/// Whether each player wins when they start.
pub(super) struct Wins(pub Conventions);

impl Algebra for Wins {
    type Value = ByPlayer<bool>;

    fn of_position(
        &mut self,
        _: &[Int],
        ending: Option<Ending>,
        options: ByPlayer<&Options<Self::Value>>,
    ) -> Result<Self::Value> {
        Ok(ByPlayer::from_fn(|mover| match ending {
            Some(ending) => ending.is_win_for(mover, self.0.play),
            None => {
                let good = options[mover].iter().filter(|(wins, _)| !wins[mover.opponent()]).count();
                good as u64 >= Quota::new(self.0, options[mover].len() as u64).to_win
            }
        }))
    }

    fn of_sum(&mut self, _: &[(Self::Value, u64)]) -> Result<Self::Value> {
        Err(undeclared_split())
    }
}

/// Left's final lead when each player starts.
pub(super) struct Stops<'a> {
    pub space: Space<'a>,
    /// For the scores of endings. The solver sets it before each search.
    pub context: Context,
}

impl Algebra for Stops<'_> {
    type Value = ByPlayer<Int>;

    fn of_position(
        &mut self,
        position: &[Int],
        _: Option<Ending>,
        options: ByPlayer<&Options<Self::Value>>,
    ) -> Result<Self::Value> {
        ByPlayer::try_from_fn(|mover| {
            let gains = options[mover].iter().map(|(stops, score)| score + for_player(mover, &stops[mover.opponent()]));
            gains.max().map_or_else(
                || self.space.final_score(position, mover, &self.context),
                |best| Ok(for_player(mover, &best)),
            )
        })
    }

    fn of_sum(&mut self, _: &[(Self::Value, u64)]) -> Result<Self::Value> {
        Err(undeclared_split())
    }
}

/// Turns Left's lead into `player`'s, or back.
pub(super) fn for_player(player: Player, lead: &Int) -> Int {
    if player == Player::Left { lead.clone() } else { -lead }
}
