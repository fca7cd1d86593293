//! One heap, from which each player may take amounts that do not depend on its size. The amounts are listed
//! once and the heaps are filled in order, which costs about a nanosecond a move instead of a hundred.

use mexly_context::{ByPlayer, Cause, Context, Error, Player, Result, Work, message};
use mexly_numbers::Int;
use mexly_rules::{Rules, Ruleset};
use mexly_values::{Reduction, Value, Values};

use super::theories::{Canonical, Reduced};
use crate::search::memo_table::{MemoTable, VisitEntry};
use crate::search::{Ends, Theory};

const LARGEST_HEAP: usize = 4_000_000;
/// Of all heaps together.
const MOST_MOVES: u64 = 20_000_000_000;
const WORK_PER_EIGHT_MOVES: Work = Work(10);
/// A low guess at what the form of one heap costs.
const WORK_PER_HEAP: Work = Work(10_000);

/// A theory of normal play whose values can index a table.
pub trait Indexed: Theory<Store = Values, Value: Copy> {
    /// Small, and different for different values.
    const INDEX: fn(Self::Value) -> usize;
}

impl Indexed for Canonical {
    const INDEX: fn(Value) -> usize = Value::index;
}

impl Indexed for Reduced {
    const INDEX: fn(Reduction) -> usize = Reduction::index;
}

/// The forms of the heaps from 0 up.
#[derive(Default)]
pub struct HeapForms<T: Theory> {
    /// Whether the rules have this shape, once that has been looked at.
    applies: Option<bool>,
    /// In increasing order, and complete as far as `reach`.
    amounts: ByPlayer<Vec<u32>>,
    reach: usize,
    pub heaps: Vec<T::Value>,
    /// By the index of a result, the last list of options that had it.
    last_listed: Vec<u64>,
    lists: u64,
}

impl<T: Indexed> HeapForms<T> {
    /// `None` if the rules have another shape.
    pub fn value(&mut self, ruleset: &dyn Ruleset, position: &[Int], values: &mut Values) -> Result<Option<T::Value>> {
        if !*self.applies.get_or_insert_with(|| ruleset.rules().is_some_and(Rules::is_subtraction_game)) {
            return Ok(None);
        }
        let heap = usize::try_from(&position[0]).ok().filter(|&heap| heap <= LARGEST_HEAP);
        let heap = heap.ok_or_else(|| out_of_reach(format!("for heaps up to {LARGEST_HEAP}")))?;
        if heap >= self.heaps.len() {
            // The cost is tested before the amounts are listed, too, since there may be millions.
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
        let mut options: ByPlayer<Vec<T::Value>> = ByPlayer::default();
        for heap in first..=last {
            if heap % 64 == 63 {
                values.context().advance("values of heaps", heap as u64, Some(last as u64))?;
            }
            for player in Player::BOTH {
                let moves = self.list_options(heap, player, &mut options[player]);
                values.spend(WORK_PER_EIGHT_MOVES * (moves as u64 / 8))?;
            }
            let ends = Ends { conventions: Default::default(), ending: None, final_score: &|_| Ok(Int::ZERO) };
            let value = T::of_options(values, ByPlayer::from_fn(|player| &*options[player]), ends)
                .map_err(|error| error.reached(format!("values of heaps: {heap} of {last}")))?;
            values.hold(2 * size_of::<T::Value>() + 4 * size_of::<u64>())?;
            self.push(value);
        }
        Ok(())
    }

    fn push(&mut self, value: T::Value) {
        self.heaps.push(value);
        self.last_listed.resize(self.last_listed.len().max(T::INDEX(value) + 1), 0);
    }

    /// Lists the distinct results that `player` can reach, and counts the moves.
    #[inline(never)]
    fn list_options(&mut self, heap: usize, player: Player, options: &mut Vec<T::Value>) -> usize {
        let amounts = &self.amounts[player];
        let legal = &amounts[..amounts.partition_point(|&amount| amount as usize <= heap)];
        self.lists += 1;
        options.clear();
        // Held apart from `self`, these stay in registers.
        let (heaps, last_listed, list) = (&self.heaps[..], &mut self.last_listed[..], self.lists);
        // Small heaps come first: they have the simplest values, and few of those dominate most of the rest.
        for &amount in legal.iter().rev() {
            let option = heaps[heap - amount as usize];
            if std::mem::replace(&mut last_listed[T::INDEX(option)], list) != list {
                options.push(option);
            }
        }
        legal.len()
    }
}

impl<T: Indexed> MemoTable<Values> for HeapForms<T> {
    fn for_each(&self, visit: &mut VisitEntry<'_>) -> std::io::Result<()> {
        self.heaps.iter().try_for_each(|value| visit(&[], T::to_numbers(value).as_ref()))
    }

    fn learn(&mut self, values: &Values, key: &[Int], numbers: &[Int]) -> Result<bool> {
        Ok(T::from_numbers(values, numbers).filter(|_| key.is_empty()).map(|value| self.push(value)).is_some())
    }

    fn bytes(&self) -> usize {
        self.heaps.capacity() * size_of::<T::Value>() + self.last_listed.capacity() * size_of::<u64>()
    }
}

/// Refuses at once what the limit on moves, or on work, would stop later.
fn check_cost(moves: u64, heaps: usize, values: &Values) -> Result<()> {
    if moves > MOST_MOVES {
        return Err(out_of_reach(format!("while the smaller heaps have at most {MOST_MOVES} moves in all")));
    }
    let work = WORK_PER_EIGHT_MOVES * (moves / 8) + WORK_PER_HEAP * heaps as u64;
    if values.context().work_left().is_some_and(|left| work > left) { Err(Error::limit(Cause::Effort)) } else { Ok(()) }
}

fn out_of_reach(reach: String) -> Error {
    Error::too_large(format!("values are found by search only {reach}"))
        .help(message!("{Solve} may still tell who wins, and a theorem may give the reduced form"))
}
