//! The stops of a long sum, without the sum. Its form grows several times over with each term, while a search that
//! only asks whether some score can be reached sees a small part of it.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Rational;

use super::{Form, Forms, Score};
use crate::favouring;

/// Up to this many terms, reducing their sum costs more than it saves.
const MOST_UNREDUCED_TERMS: usize = 5;

/// The two halves of the sum, and the player to move.
type Turn = (Form, Form, Player);

impl Forms {
    /// The final score of a sum of any forms under best play, if `starter` moves first.
    pub fn stop_of_sum(&mut self, terms: &[Form], starter: Player) -> Result<Rational> {
        let guaranteed = terms.iter().all(|&term| self.is_guaranteed(term));
        let mut half = |terms: &[Form]| match terms.len() {
            _ if !guaranteed => self.total(terms),
            ..=MOST_UNREDUCED_TERMS => {
                let reduced = terms.iter().map(|&term| self.reduced(term)).collect::<Result<Vec<_>>>()?;
                self.total(&reduced)
            }
            _ => self.simplest_total(terms),
        };
        let (first, second) = terms.split_at(terms.len() / 2);
        let start = (half(first)?, half(second)?, starter);
        let [mut low, mut high] = self.secured(start)?.0;
        while low.atom != high.atom {
            let middle = self.atom((self.score(low) + self.score(high)) / Rational::from(2))?;
            let target = self.facts(middle).stops[starter];
            let bound = self.bound(start, target)?;
            *(if self.preference(Player::Left, bound, target).is_ge() { &mut low } else { &mut high }) = bound;
        }
        Ok(self.score(low).clone())
    }

    /// A score that Left can secure, if it is at least `target`, and otherwise one that Right can.
    fn bound(&mut self, start: Turn, target: Score) -> Result<Score> {
        let suits = |forms: &Self, player, score| {
            forms.preference(Player::Left, score, target).is_ge() == (player == Player::Left)
        };
        self.resolve(&mut HashMap::default(), start, |forms, (a, b, mover), known| {
            let secured = forms.secured((a, b, mover))?;
            if let Some(player) = Player::BOTH.into_iter().find(|&player| suits(forms, player, secured[player])) {
                return Ok(Some(secured[player]));
            }
            let in_a = forms.moves(a, mover).iter().map(|&option| (option, b));
            let mut options: Vec<_> = in_a.chain(forms.moves(b, mover).iter().map(|&option| (a, option))).collect();
            let promise = |half| forms.facts(half).stops.0.iter().map(|stop| i64::from(stop.rank)).sum::<i64>();
            options.sort_by_key(|&(a, b)| favouring(mover.opponent(), promise(a) + promise(b)));
            let mut best = secured[mover];
            for (a, b) in options {
                let Some(score) = known.get((a, b, mover.opponent())) else { return Ok(None) };
                if suits(forms, mover, score) {
                    return Ok(Some(score));
                }
                best = forms.best(mover, [best, score].into_iter());
            }
            Ok(Some(best))
        })
    }

    /// What each player is sure of. The two are equal when play is over.
    fn secured(&mut self, (a, b, mover): Turn) -> Result<ByPlayer<Score>> {
        let is_over = [a, b].iter().all(|&half| self.atom_of(half, mover).is_some());
        let [a, b] = [a, b].map(|half| *self.facts(half));
        ByPlayer::try_from_fn(|player| {
            let mut add = |a: Score, b: Score| self.sum(a.atom, b.atom).map(|atom| self.facts(atom).stops[player]);
            if is_over {
                return add(a.stops[mover], b.stops[mover]);
            }
            if !(a.guaranteed && b.guaranteed) {
                return add(a.worst[player], b.worst[player]);
            }
            // The player answers each move in its own half, so there the opponent may seem to pass.
            let ([a, b], opponent) = ([a, b].map(|half| half.guarded_stops[player]), player.opponent());
            let starts = [add(a[mover], b[opponent])?, add(a[opponent], b[mover])?];
            Ok(self.best(player, starts.into_iter()))
        })
    }
}
