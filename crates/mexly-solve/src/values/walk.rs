//! A depth-first search that works for any ruleset. It draws on the budget and the memory limit of the store, and
//! shares nothing with the plain solver, which it is tested against.
//!
//! The same work through `search::Fold` measured 45% longer on Domineering 5 x 5, and 10% longer on all Diskonnect
//! boards of 1 x 12.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Position, Ruleset, check_option_count};
use mexly_values::Store;

use super::Measure;
use super::keys::{Key, Keys};

/// What listing a move and keeping a position cost, in the steps of a store's budget.
const STEPS_PER_MOVE: u64 = 24;
const STEPS_PER_POSITION: u64 = 100;
const LONGEST_LINE: usize = 1 << 21;

struct Listed {
    mover: Player,
    score: Int,
    /// Where its parts end in [`Walk::parts`].
    end: usize,
}

struct Part<M> {
    key: Key,
    copies: u64,
    result: Option<M>,
}

/// A position whose moves are listed, at the top of [`Walk::moves`] and [`Walk::parts`].
struct Frame {
    key: Key,
    first_move: usize,
    first_part: usize,
    /// The parts before this one have their results.
    next_part: usize,
}

pub struct Walk<M> {
    keys: Keys,
    /// `None` for a position that is on the stack, or known to lead to a cycle.
    results: HashMap<Key, Option<M>, RandomState>,
    stack: Vec<Frame>,
    moves: Vec<Listed>,
    parts: Vec<Part<M>>,
    options: ByPlayer<Vec<M>>,
    /// The memory that has been reported to the store.
    held: usize,
}

impl<M> Default for Walk<M> {
    fn default() -> Self {
        let (keys, results, stack, moves, parts, options, held) = Default::default();
        Self { keys, results, stack, moves, parts, options, held }
    }
}

impl<M: Measure> Walk<M> {
    /// `None` if play can come back to a position.
    #[inline]
    pub fn measure(
        &mut self,
        ruleset: &dyn Ruleset,
        position: &Position,
        store: &mut Store<M::Theory>,
    ) -> Result<Option<M>> {
        let mut normal = Position::new();
        position.iter().for_each(|number| normal.push(number.clone()));
        ruleset.strip(&mut normal);
        let root = self.keys.key(&normal);
        if let Some(&known) = self.results.get(&root) {
            return Ok(known);
        }
        let searched = self.search(ruleset, root, store);
        if searched.is_err() {
            self.stack.iter().for_each(|frame| _ = self.results.remove(&frame.key));
        }
        self.stack.clear();
        self.moves.clear();
        self.parts.clear();
        searched.map_err(|error| error.reached(format!("{} positions met", self.results.len())))
    }

    /// Stops at the first cycle, which leaves without a result exactly the positions that lead to it.
    fn search(&mut self, ruleset: &dyn Ruleset, root: Key, store: &mut Store<M::Theory>) -> Result<Option<M>> {
        let (context, mut last) = (store.context().clone(), None);
        self.open(ruleset, root, store, &context)?;
        while let Some(frame) = self.stack.last_mut() {
            match self.parts.get_mut(frame.next_part) {
                None => last = self.close(ruleset, store, &context)?,
                Some(Part { result: Some(_), .. }) => frame.next_part += 1,
                Some(&mut Part { key, ref mut result, .. }) => match self.results.get(&key) {
                    Some(None) => return Ok(None),
                    Some(&known) => *result = known,
                    None => self.open(ruleset, key, store, &context)?,
                },
            }
        }
        Ok(last)
    }

    fn open(&mut self, ruleset: &dyn Ruleset, key: Key, store: &mut Store<M::Theory>, context: &Context) -> Result<()> {
        if self.stack.len() == LONGEST_LINE {
            return Err(Error::too_large(format!("values are found only where play ends within {LONGEST_LINE} moves")));
        }
        let (first_move, first_part) = (self.moves.len(), self.parts.len());
        self.stack.push(Frame { key, first_move, first_part, next_part: first_part });
        self.results.insert(key, None);
        let position = self.keys.position(key);
        if ruleset.ending(&position, context)?.is_none() {
            for mover in Player::BOTH {
                ruleset.for_each_move(&position, mover, context, &mut |mut option| {
                    for part in &mut option.to.parts {
                        ruleset.strip(&mut part.position);
                        self.parts.push(Part { key: self.keys.key(&part.position), copies: part.copies, result: None });
                    }
                    self.moves.push(Listed { mover, score: option.score, end: self.parts.len() });
                    if self.moves.len().is_multiple_of(1024) {
                        self.report_memory(store)?;
                    }
                    check_option_count(self.moves.len() - first_move)?;
                    store.spend(STEPS_PER_MOVE)
                })?;
            }
        }
        // In one loop, the look-ups wait for memory together.
        for part in &mut self.parts[first_part..] {
            part.result = self.results.get(&part.key).copied().flatten();
        }
        if self.results.len().is_multiple_of(4096) {
            context.advance("values of positions", self.results.len() as u64, None)?;
        }
        store.spend(STEPS_PER_POSITION)?;
        self.report_memory(store)
    }

    /// Works out the position on top of the stack, all of whose options have their results.
    fn close(&mut self, ruleset: &dyn Ruleset, store: &mut Store<M::Theory>, context: &Context) -> Result<Option<M>> {
        let Some(&Frame { key, first_move, first_part, .. }) = self.stack.last() else { return Ok(None) };
        self.options.0.iter_mut().for_each(Vec::clear);
        let mut start = first_part;
        for Listed { mover, score, end } in &self.moves[first_move..] {
            let option = match self.parts[start..*end] {
                [Part { copies: 1, result: Some(only), .. }] => only,
                ref parts => M::sum(store, parts.iter().filter_map(|part| Some((part.result?, part.copies))))?,
            };
            self.options[*mover].push(option.with_score(store, *mover, score)?);
            start = *end;
        }
        for side in &mut self.options.0 {
            side.sort_unstable();
            side.dedup();
        }
        let final_score = |stuck| ruleset.final_score(&self.keys.position(key), stuck, context);
        let result = Some(M::from_options(store, ByPlayer::from_fn(|player| &*self.options[player]), final_score)?);
        self.results.insert(key, result);
        self.stack.pop();
        self.moves.truncate(first_move);
        self.parts.truncate(first_part);
        Ok(result)
    }

    #[inline]
    fn report_memory(&mut self, store: &mut Store<M::Theory>) -> Result<()> {
        fn bytes<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let lists = bytes(&self.stack) + bytes(&self.moves) + bytes(&self.parts);
        let all = self.held.max(self.keys.bytes() + self.results.allocation_size() + lists);
        store.hold(all - std::mem::replace(&mut self.held, all))
    }
}
