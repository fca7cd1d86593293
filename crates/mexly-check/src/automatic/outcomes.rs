//! The conditions that make a set *the* P-positions of a game that ends.

use mexly_rules::{MoveRule, Play, Relation};

use super::game::Game;
use super::machine::Machine;
use super::reader::Linear;
use crate::{Verdict, ensure};

const MOST_BLOCKED: u64 = 100;

impl Game<'_> {
    /// `losing` is the set of P-positions. Moves like Euclid's are followed for `multiples` steps.
    pub fn check_outcomes(&self, losing: &Machine, multiples: u8) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        ensure!(!self.rules.moves.iter().any(MoveRule::splits), "the outcomes of parts do not decide their sum");
        ensure!(
            shop.is_same(&shop.minus(losing, &self.open)?, &self.lost)?,
            "the automaton is wrong where play is over"
        );
        let target = shop.moved(losing, self.here, &self.there);
        let (open_losing, open_winning) = (shop.and(&self.open, losing)?, shop.minus(&self.open, losing)?);
        let is_misere = self.rules.play == Play::Misere;
        let wins = if self.rules.block == 0 {
            ensure!(!self.may_join(&open_losing, &target, multiples)?, "a move joins two losing positions");
            let wins = self.surely_reach(&target, multiples)?;
            if is_misere {
                let can_move = self.surely_reach(&Machine::constant(true), multiples)?;
                ensure!(shop.is_within(&open_losing, &can_move)?, "a losing position has no move");
                let may_move = reader.union(&self.moves, |moves| Ok(shop.exists(&self.there, &moves.relation)?))?;
                shop.or(&wins, &shop.not(&may_move)?)?
            } else {
                wins
            }
        } else {
            ensure!(!self.takes_multiples(), "multiples cannot be counted for blocking");
            ensure!(self.rules.block <= MOST_BLOCKED, "more than {MOST_BLOCKED} options may be blocked");
            let all_moves = reader.union(&self.moves, |moves| Ok(moves.relation.clone()))?;
            let mut wins = self.reach_at_least(self.rules.block as usize + 1, &target)?;
            if is_misere {
                wins = shop.or(&wins, &shop.not(&shop.exists(&self.there, &shop.minus(&all_moves, &target)?)?)?)?;
            }
            ensure!(shop.and(&open_losing, &wins)?.is_empty(), "a losing position has too many losing options");
            wins
        };
        ensure!(shop.is_within(&open_winning, &wins)?, "a winning position has no winning move");
        Ok(())
    }

    /// Positions with at least `needed` distinct options in `target`, counted rule by rule.
    fn reach_at_least(&self, needed: usize, target: &Machine) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        let mut at_least = Vec::from_iter((0..=needed).map(|count| Machine::constant(count == 0)));
        let mut counted = Machine::constant(false);
        for moves in &self.moves {
            let uncounted = shop.minus(&shop.and(&moves.relation, target)?, &counted)?;
            counted = shop.or(&counted, &uncounted)?;
            let before = at_least.clone();
            for added in 1..=needed {
                let adding = shop.at_least(added as u32, &self.there, &uncounted)?;
                for (total, earlier) in at_least[added..].iter_mut().zip(&before) {
                    *total = shop.or(total, &reader.provided(&adding, || Ok(earlier.clone()))?)?;
                }
            }
        }
        Ok(at_least.swap_remove(needed))
    }

    /// The amount that a move like Euclid's takes, and its unit y.
    fn amount_and_unit(&self, (falling, unit): (usize, usize)) -> (Linear, Linear) {
        (Linear::of(self.here[falling]).minus(&Linear::of(self.there[falling])), Linear::of(self.here[unit]))
    }

    fn takes_few(&self, multiple: (usize, usize), multiples: u8) -> Verdict<Machine> {
        let (amount, unit) = self.amount_and_unit(multiple);
        self.reader.union(1..multiples, |k| self.reader.compare(&amount, Relation::Equal, &unit.times(k)))
    }

    /// False only if no move leads from `sources` to `target`.
    fn may_join(&self, sources: &Machine, target: &Machine, multiples: u8) -> Verdict<bool> {
        let (reader, shop) = (self.reader, self.reader.shop);
        for moves in &self.moves {
            let mut joining = shop.and(&shop.and(&moves.relation, sources)?, target)?;
            if let Some(multiple) = moves.multiple {
                let (amount, unit) = self.amount_and_unit(multiple);
                let takes_many = reader.compare(&amount, Relation::GreaterOrEqual, &unit.times(multiples))?;
                joining = shop.and(&joining, &shop.or(&self.takes_few(multiple, multiples)?, &takes_many)?)?;
            }
            if !joining.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Positions that certainly have a move to `target`: all of them, but for moves like Euclid's.
    fn surely_reach(&self, target: &Machine, multiples: u8) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        reader.union(&self.moves, |moves| {
            let good = shop.and(&moves.relation, target)?;
            let Some((falling, unit)) = moves.multiple else { return Ok(shop.exists(&self.there, &good)?) };
            let directly = shop.exists(&self.there, &shop.and(&good, &self.takes_few((falling, unit), multiples)?)?)?;
            // If every r < y has a good move that leaves some r + j*y, so has the true remainder.
            let (left, y) = (Linear::of(self.there[falling]), Linear::of(self.here[unit]));
            let some_remainder_fails = reader.locally(|| {
                let remainder = Linear::of(reader.fresh()?);
                let served = reader.union(0..multiples, |j| {
                    let leaves = reader.compare(&left, Relation::Equal, &remainder.plus(&y.times(j)))?;
                    Ok(shop.exists(&self.there, &shop.and(&good, &leaves)?)?)
                })?;
                Ok(shop.minus(&reader.compare(&remainder, Relation::Less, &y)?, &served)?)
            })?;
            let has_unit = reader.compare(&y, Relation::Greater, &Linear::default())?;
            Ok(shop.or(&directly, &shop.minus(&has_unit, &some_remainder_fails)?)?)
        })
    }
}
