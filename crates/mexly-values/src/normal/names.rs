//! The games that have names: switches, tinies and powers of up.

use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::ops::Abs;

use super::{Simple, Value, Values};
use crate::{Style, as_seen_by, favouring};

/// The highest power of up that is read, and the highest that is written by name.
const MOST_POWER: usize = 1000;
const MOST_NAMED_POWER: usize = 64;

impl Values {
    /// The game in which Left has these options and Right has their negatives.
    pub fn switch(&mut self, options: &[Value]) -> Result<Value> {
        let negatives = options.iter().map(|&option| self.negative(option)).collect::<Result<Vec<_>>>()?;
        self.game(ByPlayer([options, &negatives]))
    }

    /// `{0||0|-threat}`.
    pub fn tiny(&mut self, threat: Value) -> Result<Value> {
        let (zero, loss) = (self.zero()?, self.negative(threat)?);
        let reply = self.game(ByPlayer([&[zero], &[loss]]))?;
        self.game(ByPlayer([&[zero], &[reply]]))
    }

    /// The sum of the first `count` powers of up.
    pub fn up_powers(&mut self, count: usize) -> Result<Value> {
        if count > MOST_POWER {
            return Err(Error::too_large(format!("powers of up go as far as {MOST_POWER}")));
        }
        let star = self.nimber(1u8.into())?;
        (0..count).try_fold(self.zero()?, |before, _| self.game(ByPlayer([&[before], &[star]])))
    }

    /// Up to the power `exponent`, which is at least 1.
    pub fn up_power(&mut self, exponent: usize) -> Result<Value> {
        self.up_powers(exponent)?;
        let (zero, star, before) = (self.zero()?, self.nimber(1u8.into())?, self.up_powers(exponent - 1)?);
        let reply = self.difference(star, before)?;
        self.game(ByPlayer([&[zero], &[reply]]))
    }

    pub(super) fn name(&self, game: Value, style: Style) -> Option<String> {
        if let Some(simple) = self.leaf(game) {
            return Some(simple_name(simple, style));
        }
        let stop = self.stop(game, Player::Left);
        if self.is_hot(game) {
            let [gain, loss] = Player::BOTH.map(|player| self.as_number(self.only_option(game, player)?));
            let is_switch = gain? == &-loss?;
            return is_switch.then(|| format!("{}{}", style.pick("+-", "\\pm "), style.number(&stop.to_rational())));
        }
        let small = Player::BOTH.into_iter().find_map(|player| self.infinitesimal_name(game, player, style))?;
        Some(joined(stop, &small, style))
    }

    /// The name of what `game` adds to its stop, among the names of games that lean towards `player`.
    fn infinitesimal_name(&self, game: Value, player: Player, style: Style) -> Option<String> {
        let (arrow, star) = (arrow(player, style), style.pick("*", "{\\ast}"));
        let powers = |count: usize| format!("{arrow}{}", style.pick(format!("[{count}]"), format!("^{{[{count}]}}")));
        if let Some(count) = self.count_powers(game, player, false) {
            return Some(powers(count));
        }
        if let Some(count) = self.count_powers(game, player, true) {
            return Some(powers(count) + star);
        }
        let stop = self.facts(game).cuts[player].stop;
        let reply = self.only_option(game, player.opponent())?;
        if self.only_option(game, player)? != stop {
            return None;
        }
        if let Some(count) = self.count_powers(reply, player.opponent(), true) {
            let exponent = count + 1;
            return Some(format!("{arrow}{}", style.pick(format!("<{exponent}>"), format!("^{{{exponent}}}"))));
        }
        let threat = self.as_number(self.only_option(reply, player.opponent())?)?;
        if self.only_option(reply, player)? != stop || !self.is_hot(reply) {
            return None;
        }
        let size = style.number(&(self.stop(game, player) - threat).abs().to_rational());
        let ((word, sign), _) = as_seen_by(player, ("Tiny", '+'), ("Miny", '-'));
        Some(style.pick(format!("{word}({size})"), format!("{{\\boldsymbol{{{sign}}}}}_{{{size}}}")))
    }

    /// The n for which `game` is its stop plus the first n powers of up (or down), with or without a star.
    /// Without, the form is {the one before | *}. With, it is {0, the one before | 0}.
    fn count_powers(&self, mut game: Value, player: Player, starred: bool) -> Option<usize> {
        let stop = self.facts(game).cuts[player].stop;
        let base = self.leaf(stop)?;
        let first = base.with(favouring(player, Int::ONE), u8::from(starred));
        let reply = base.with(0, u8::from(!starred));
        for count in 1..=MOST_NAMED_POWER {
            if let Some(simple) = self.leaf(game) {
                return (*simple == first).then_some(count);
            }
            if self.leaf(self.only_option(game, player.opponent())?)? != &reply {
                return None;
            }
            game = match *self.side(game, player) {
                [before] if !starred => before,
                [zero, before] | [before, zero] if starred && zero == stop => before,
                _ => return None,
            };
        }
        None
    }

    fn only_option(&self, game: Value, player: Player) -> Option<Value> {
        match *self.side(game, player) {
            [option] => Some(option),
            _ => None,
        }
    }
}

fn arrow(player: Player, style: Style) -> &'static str {
    as_seen_by(player, style.pick("^", "{\\uparrow}"), style.pick("v", "{\\downarrow}")).0
}

fn simple_name(Simple { number, ups, star }: &Simple, style: Style) -> String {
    let counted = |sign: &str, count: Int| match u8::try_from(&count) {
        Ok(0) => String::new(),
        Ok(1) => sign.to_owned(),
        _ => format!("{sign}{count}"),
    };
    let arrow = arrow(if *ups > Int::ZERO { Player::Left } else { Player::Right }, style);
    let ups = if ups.abs() == Int::from(2) { arrow.repeat(2) } else { counted(arrow, ups.abs()) };
    joined(number, &(ups + &counted(style.pick("*", "{\\ast}"), star.clone())), style)
}

fn joined(number: &Dyadic, infinitesimal: &str, style: Style) -> String {
    if number.is_zero() && !infinitesimal.is_empty() {
        return infinitesimal.to_owned();
    }
    style.number(&number.to_rational()) + infinitesimal
}
