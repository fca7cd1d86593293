//! The four reductions, which lead every guaranteed game to the one reduced form of its value.

use mexly_context::{ByPlayer, Player, Result};
use smallvec::smallvec;

use super::{Scoring, ScoringForm, ScoringForms};
use crate::store::{Operation, Side, Sides, Slack};

impl ScoringForms {
    /// Equal games have the same reduced form. It is an error if the game is not guaranteed.
    pub fn reduced(&mut self, game: ScoringForm) -> Result<ScoringForm> {
        if !self.is_guaranteed(game) {
            self.require_guaranteed(game)?;
        }
        // Adding a number to every atom leaves a reduced form reduced, so the first of a shape tells for all.
        let is_marked = |forms: &Self, game| forms.facts(forms.facts(game).shape.unwrap_or(game)).reduced;
        let known = |forms: &mut Self, game| Ok((forms.birthday(game) == 0 || is_marked(forms, game)).then_some(game));
        self.fold_kept(Operation::Reduced, game, known, |forms, _, options| forms.reduce_root(options))
    }

    /// Reduces a guaranteed game whose options are reduced.
    pub(super) fn reduce_root(&mut self, options: Sides<Scoring>) -> Result<ScoringForm> {
        let mut options = ByPlayer::try_from_fn(|player| self.undominated(&options[player], player, Slack::None))?;
        // No reduction changes the value, so the draft can stay as it is now.
        self.set_draft(&options);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for player in Player::BOTH {
                if self.atom_among(&options[player]).is_some() {
                    continue;
                }
                self.bypass_reversible(&mut options[player], player, Slack::None, |forms, option| {
                    let reply = forms.reversing_reply(player, option, false)?;
                    Ok(reply.map(|reply| Side::from_slice(forms.side(reply, player))))
                })?;
            }
            for player in Player::BOTH {
                if let Some(side) = self.atomic_step(player, &options)? {
                    options[player] = self.undominated(&side, player, Slack::None)?;
                    changed = true;
                }
            }
        }
        let game = self.intern(options)?;
        self.facts_mut(self.facts(game).shape.unwrap_or(game)).reduced = true;
        Ok(game)
    }

    /// A reply to `option` that the draft is as good as, and in which `player` has an atom or has not.
    fn reversing_reply(&mut self, player: Player, option: ScoringForm, atomic: bool) -> Result<Option<ScoringForm>> {
        for place in 0..self.moves(option, player.opponent()).len() {
            let reply = self.side(option, player.opponent())[place];
            if self.atom_of(reply, player).is_some() == atomic && self.as_good(player, ScoringForm::DRAFT, reply)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// The side of `player` after one deletion or substitution of an option that reverses through an atom.
    fn atomic_step(&mut self, player: Player, options: &Sides<Scoring>) -> Result<Option<Side<Scoring>>> {
        let opponent = player.opponent();
        let secured = self.facts(ScoringForm::DRAFT).guarded_stops[player][player];
        for &option in &options[player] {
            if self.reversing_reply(player, option, true)?.is_none() {
                continue;
            }
            let mut others: Side<Scoring> = options[player].iter().copied().filter(|&other| other != option).collect();
            if others.iter().any(|&other| self.facts(other).guarded_stops[player][opponent].atom == secured.atom) {
                return Ok(Some(others));
            }
            // Only this option secures the player's stop, so that stop is the atom that it reverses through.
            let is_no_worse = |&reply: &_| self.preference(player, self.facts(reply).worst[player], secured).is_ge();
            if others.is_empty() && options[opponent].iter().all(is_no_worse) {
                return Ok(Some(smallvec![secured.atom]));
            }
            let substitute = self.shortest_wait(player, secured.atom)?;
            if substitute != option {
                others.push(substitute);
                return Ok(Some(others));
            }
        }
        Ok(None)
    }

    /// The score `atom` with one more waiting move for the opponent than the draft needs to be as good as it.
    fn shortest_wait(&mut self, player: Player, atom: ScoringForm) -> Result<ScoringForm> {
        let mut wait = self.intern(ByPlayer::both(smallvec![atom]))?;
        loop {
            let longer = self.with_wait(player.opponent(), wait, atom)?;
            if self.as_good(player, ScoringForm::DRAFT, wait)? {
                return Ok(longer);
            }
            wait = longer;
        }
    }
}
