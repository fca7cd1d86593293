//! Sums, negatives, multiples, ordinal sums and incentives.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::{bit_length, is_negative};
use mexly_numbers::ops::{BitTest, UnsignedAbs};

use super::{Normal, Simple, Value, Values};
use crate::as_seen_by;
use crate::store::{Lookup, Operation, Side, Slack};

impl Values {
    pub fn negative(&mut self, game: Value) -> Result<Value> {
        let of_leaf = |values: &mut Self, game| values.leaf(game).map(Simple::negative).map(|leaf| values.simple(leaf));
        self.fold_kept(Operation::Negative, game, |values, game| of_leaf(values, game).transpose(), Self::mirrored)
    }

    pub fn sum(&mut self, a: Value, b: Value) -> Result<Value> {
        self.resolve_kept(Operation::Sum, (a.min(b), a.max(b)), Self::sum_step)
    }

    pub fn difference(&mut self, a: Value, b: Value) -> Result<Value> {
        if a == b {
            return self.zero();
        }
        let negative = self.negative(b)?;
        self.sum(a, negative)
    }

    /// The sum of `count` copies.
    pub fn multiple(&mut self, game: Value, count: &Int) -> Result<Value> {
        if let Some(Simple { number, ups, star }) = self.leaf(game) {
            return self.simple(Simple { number: number * count, ups: ups * count, star: star * (count & Int::ONE) });
        }
        let unit = if is_negative(count) { self.negative(game)? } else { game };
        let copies = count.unsigned_abs();
        (0..bit_length(count)).rev().try_fold(self.zero()?, |total, bit| {
            let doubled = self.sum(total, total)?;
            if copies.bit(bit) { self.sum(doubled, unit) } else { Ok(doubled) }
        })
    }

    fn sum_step(&mut self, (a, b): (Value, Value), sums: &mut Lookup<(Value, Value), Value>) -> Result<Option<Value>> {
        let (game, other) = if self.leaf(a).is_some() { (b, a) } else { (a, b) };
        let is_translation = match (self.leaf(game), self.leaf(other)) {
            (Some(a), Some(b)) => return self.simple(a.plus(b)).map(Some),
            (_, Some(simple)) if *simple == Simple::default() => return Ok(Some(game)),
            (_, simple) => simple.is_some_and(Simple::is_number),
        };
        let moves_in_other = ByPlayer::from_fn(|player| {
            !is_translation && (self.leaf(other).is_none() || !self.outweighs_infinitesimals(game, player))
        });
        if moves_in_other.0.contains(&true) {
            self.unfold_to_walk(other)?;
        }
        let options = sums.sides(|player| {
            let in_other = if moves_in_other[player] { self.side(other, player) } else { &[] };
            let in_game = self.side(game, player).iter().map(move |&option| (option, other));
            in_game.chain(in_other.iter().map(move |&option| (game, option))).map(|(a, b)| (a.min(b), a.max(b)))
        });
        // Adding a number to every stop of a canonical form leaves it canonical.
        options.map(|options| if is_translation { self.intern(options) } else { self.game_of(&options) }).transpose()
    }

    /// Whether `player` never needs a move in an infinitesimal beside `game`. That is so when the game is hot, one
    /// option alone attains the player's stop, and no reply to it falls back as far as the opponent's stop: any
    /// other try against that option then loses by more than an infinitesimal.
    fn outweighs_infinitesimals(&self, game: Value, player: Player) -> bool {
        let opponent = player.opponent();
        let reply_cut = |game: Value| self.facts(game).cuts[opponent];
        let stop = self.facts(game).cuts[player].stop;
        let mut best = self.side(game, player).iter().filter(|&&option| reply_cut(option).stop == stop);
        let (Some(&best), None) = (best.next(), best.next()) else { return false };
        let stays_ahead = |&reply: &Value| self.stops_better(player, reply_cut(reply), reply_cut(game));
        self.is_hot(game) && self.side(best, opponent).iter().all(stays_ahead)
    }

    /// The game in which a move in `base` removes `branch`. It is taken from the canonical form of `base`.
    pub fn ordinal_sum(&mut self, base: Value, branch: Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (self.leaf(base), self.leaf(branch)) {
            let integers = self.as_number(base).zip(self.as_number(branch));
            let integers = integers.and_then(|(a, b)| a.as_integer().zip(b.as_integer()));
            if integers.is_some_and(|(a, b)| a * b >= Int::ZERO) {
                return self.sum(base, branch);
            }
            if [a, b].iter().all(|simple| simple.number.is_zero() && simple.ups.is_zero()) {
                return self.simple(a.with(0, &a.star + &b.star));
            }
        }
        let base_options = self.options(base)?;
        self.fold(&mut HashMap::default(), branch, Self::walk_on, |values, _, mut options| {
            for player in Player::BOTH {
                options[player].extend_from_slice(&base_options[player]);
            }
            values.game_of(&options)
        })
    }

    /// The greatest gains that these players can make by a move, each measured in the mover's favour.
    pub fn incentives(&mut self, game: Value, players: &[Player]) -> Result<Side<Normal>> {
        let options = self.options(game)?;
        let mut gains = Side::new();
        for &player in players {
            for &option in &options[player] {
                let (after, before) = as_seen_by(player, option, game);
                gains.push(self.difference(after, before)?);
            }
        }
        self.undominated(&gains, Player::Left, Slack::None)
    }
}
