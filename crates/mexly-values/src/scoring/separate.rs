//! The game that shows why a comparison fails.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Rational;
use mexly_numbers::ops::Abs;
use smallvec::smallvec;

use super::{ScoringForm, ScoringForms};
use crate::store::{Comparison, Lookup, Side, Slack};
use crate::{as_seen_by, favouring};

/// For each starter, a game that makes the stop of one game negative and that of another positive.
type Separators = ByPlayer<ScoringForm>;

impl ScoringForms {
    /// `None` if `first` is at least `second`. Otherwise a guaranteed game X such that the Left stop of
    /// `first` + X is negative and that of `second` + X is positive.
    pub fn separate(&mut self, first: ScoringForm, second: ScoringForm) -> Result<Option<ScoringForm>> {
        if self.at_least(first, second)? {
            return Ok(None);
        }
        let pair = (self.reduced(first)?, self.reduced(second)?);
        let extremes = [pair.0, pair.1].into_iter().flat_map(|game| self.facts(game).worst.0);
        let large = extremes.map(|score| self.score(score).clone().abs()).max().unwrap_or_default() + Rational::ONE;
        let decisive = ByPlayer::try_from_fn(|player| self.number(favouring(player, large.clone())))?;
        let separators = self.resolve(&mut HashMap::default(), pair, |forms, pair, known| {
            let Some((player, game)) = forms.separator(pair, decisive, known)? else { return Ok(None) };
            // The other starter must move to that game, or else `player` takes a decisive score.
            let forcing = ByPlayer::from_fn(|mover| smallvec![if mover == player { decisive[player] } else { game }]);
            let forcing = forms.reduce_root(forcing)?;
            Ok(Some(ByPlayer::from_fn(|starter| if starter == player { game } else { forcing })))
        })?;
        Ok(Some(separators[Player::Left]))
    }

    /// A player whose half of the comparison fails, and the separator for when they start.
    fn separator(
        &mut self,
        (first, second): (ScoringForm, ScoringForm),
        decisive: ByPlayer<ScoringForm>,
        known: &mut Lookup<(ScoringForm, ScoringForm), Separators>,
    ) -> Result<Option<(Player, ScoringForm)>> {
        for player in Player::BOTH {
            let (better, worse) = as_seen_by(player, first, second);
            let [secured, needed] = [better, worse].map(|game| self.facts(game).guarded_stops[player][player]);
            if self.preference(player, secured, needed).is_lt() {
                let middle = (self.score(secured) + self.score(needed)) / Rational::from(2);
                let passes = self.birthday(first).max(self.birthday(second));
                return self.waiting_at(player.opponent(), passes.into(), -middle).map(|game| Some((player, game)));
            }
        }
        let (player, challenge) = self.unanswered_challenge(first, second)?;
        let (better, _) = as_seen_by(player, first, second);
        let failures = known.sides(|mover| {
            let (from, by) = if mover == player { (challenge, player.opponent()) } else { (better, player) };
            let pair = move |&option: &_| if mover == player { (better, option) } else { (option, challenge) };
            self.moves(from, by).iter().map(pair).map(move |(a, b)| as_seen_by(player, a, b))
        });
        let Some(failures) = failures else { return Ok(None) };
        let options = ByPlayer::from_fn(|mover| {
            let side: Side<_> = failures[mover].iter().map(|separators| separators[mover.opponent()]).collect();
            if side.is_empty() { smallvec![decisive[mover.opponent()]] } else { side }
        });
        self.reduce_root(options).map(|game| Some((player, game)))
    }

    fn unanswered_challenge(&mut self, first: ScoringForm, second: ScoringForm) -> Result<(Player, ScoringForm)> {
        for player in Player::BOTH {
            let (better, worse) = as_seen_by(player, first, second);
            for challenge in Side::from_slice(self.moves(worse, player)) {
                if self.answer(Comparison::by(player, challenge, better, Slack::Unscored))? {
                    return Ok((player, challenge));
                }
            }
        }
        unreachable!("a comparison that the stops allow fails only at a challenge")
    }
}
