//! One heap, from which each player may take amounts that do not depend on its size. The amounts are listed
//! once and the heaps are filled in order, which costs about a nanosecond a move instead of a hundred.

use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Position, Rules, Ruleset};
use mexly_values::{Normal, Reduction, Value, Values};

use super::Measure;

const LARGEST_HEAP: usize = 4_000_000;
/// Of all heaps together.
const MOST_MOVES: u64 = 20_000_000_000;

pub trait Indexed: Measure<Theory = Normal> {
    /// Small, and different for different results.
    fn index(self) -> usize;
}

impl Indexed for Value {
    fn index(self) -> usize {
        self.index()
    }
}

impl Indexed for Reduction {
    fn index(self) -> usize {
        self.index()
    }
}

pub struct Subtraction<M> {
    /// Whether the rules have this shape, once that has been looked at.
    applies: Option<bool>,
    /// In increasing order, and complete as far as `reach`.
    amounts: ByPlayer<Vec<u32>>,
    reach: usize,
    heaps: Vec<M>,
    /// By the index of a result, the last list of options that had it.
    last_listed: Vec<u64>,
    lists: u64,
}

impl<M> Default for Subtraction<M> {
    fn default() -> Self {
        Self {
            applies: None,
            amounts: ByPlayer::default(),
            reach: 0,
            heaps: Vec::new(),
            last_listed: Vec::new(),
            lists: 0,
        }
    }
}

impl<M: Indexed> Subtraction<M> {
    /// `None` if the rules have another shape.
    pub fn measure(&mut self, ruleset: &dyn Ruleset, position: &Position, values: &mut Values) -> Result<Option<M>> {
        if !*self.applies.get_or_insert_with(|| ruleset.rules().is_some_and(Rules::is_subtraction_game)) {
            return Ok(None);
        }
        let heap = usize::try_from(&position[0]).ok().filter(|&heap| heap <= LARGEST_HEAP);
        let heap = heap.ok_or_else(|| out_of_reach(format!("for heaps up to {LARGEST_HEAP}")))?;
        if heap >= self.heaps.len() {
            // The budget is tested before the amounts are listed, too, since there may be millions.
            check_cost(0, heap - self.heaps.len(), values)?;
            if heap >= self.reach {
                // A table asks for one heap after another, so look ahead. What fails only there is no failure.
                let context = values.context();
                self.list_amounts(ruleset, heap.max(2 * self.reach), context)
                    .or_else(|_| self.list_amounts(ruleset, heap, context))?;
            }
            if self.applies == Some(false) {
                return Ok(None);
            }
            self.fill(heap, values)?;
        }
        Ok(Some(self.heaps[heap]))
    }

    fn list_amounts(&mut self, ruleset: &dyn Ruleset, heap: usize, context: &Context) -> Result<()> {
        let top = Int::from(heap);
        self.amounts = ByPlayer::try_from_fn(|player| {
            let mut amounts = Vec::new();
            ruleset.for_each_move(std::slice::from_ref(&top), player, context, &mut |option| {
                match u32::try_from(&top - &option.to.parts[0].position[0]) {
                    Ok(amount) if amount > 0 => amounts.push(amount),
                    _ => self.applies = Some(false),
                }
                Ok(())
            })?;
            amounts.sort_unstable();
            amounts.dedup();
            Ok::<_, Error>(amounts)
        })?;
        self.reach = heap;
        Ok(())
    }

    fn fill(&mut self, last: usize, values: &mut Values) -> Result<()> {
        let first = self.heaps.len();
        let uses = |&amount: &u32| (last + 1).saturating_sub(first.max(amount as usize)) as u64;
        check_cost(self.amounts.0.iter().flatten().map(uses).sum(), last - first, values)?;
        let mut options: ByPlayer<Vec<M>> = ByPlayer::default();
        for heap in first..=last {
            if heap % 64 == 63 {
                values.context().advance("values of heaps", heap as u64, Some(last as u64))?;
            }
            for player in Player::BOTH {
                let moves = self.list_options(heap, player, &mut options[player]);
                values.spend(moves as u64 / 8)?;
            }
            let result = M::from_options(values, ByPlayer::from_fn(|player| &*options[player]), |_| Ok(Int::ZERO))
                .map_err(|error| error.reached(format!("values of heaps: {heap} of {last}")))?;
            values.hold(2 * size_of::<M>() + 4 * size_of::<u64>())?;
            self.heaps.push(result);
            self.last_listed.resize(self.last_listed.len().max(result.index() + 1), 0);
        }
        Ok(())
    }

    /// Lists the distinct results that `player` can reach, and counts the moves.
    fn list_options(&mut self, heap: usize, player: Player, options: &mut Vec<M>) -> usize {
        let amounts = &self.amounts[player];
        let legal = &amounts[..amounts.partition_point(|&amount| amount as usize <= heap)];
        self.lists += 1;
        options.clear();
        // Small heaps come first: they have the simplest values, and few of those dominate most of the rest.
        for &amount in legal.iter().rev() {
            let option = self.heaps[heap - amount as usize];
            if std::mem::replace(&mut self.last_listed[option.index()], self.lists) != self.lists {
                options.push(option);
            }
        }
        legal.len()
    }
}

/// Refuses at once what the limit on moves, or the store's budget, would stop later.
fn check_cost(moves: u64, heaps: usize, values: &Values) -> Result<()> {
    if moves > MOST_MOVES {
        return Err(out_of_reach(format!("while the smaller heaps have at most {MOST_MOVES} moves in all")));
    }
    match values.budget() {
        Some(steps) if moves / 8 + 1000 * heaps as u64 > steps => Err(out_of_reach("for smaller heaps".to_owned())),
        _ => Ok(()),
    }
}

fn out_of_reach(reach: String) -> Error {
    Error::too_large(format!("values are found by search only {reach}"))
        .help("`mexly solve` may still tell who wins, and a theorem may give the reduced form")
}
