//! A depth-first search that works for any ruleset. It draws on the budget and the memory limit of the store, and
//! shares nothing with the plain solver, which it is tested against.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Position, Ruleset, check_option_count};
use mexly_values::Store;

use super::Measure;

/// What listing a move and keeping a position cost, in the steps of a store's budget.
const STEPS_PER_MOVE: u64 = 24;
const STEPS_PER_POSITION: u64 = 100;
const LONGEST_LINE: usize = 1 << 21;

#[derive(Clone, Copy)]
enum State<M> {
    Unseen,
    /// On the stack, or known to lead to a cycle.
    Open,
    Done(M),
}

struct Listed {
    mover: Player,
    score: Int,
    /// Where its parts end in [`Walk::parts`].
    end: usize,
}

/// A position whose moves are listed, at the top of [`Walk::moves`] and [`Walk::parts`].
struct Frame {
    node: u32,
    first_move: usize,
    first_part: usize,
    /// The parts before this one are done.
    next_part: usize,
}

pub struct Walk<M> {
    /// The numbers of all positions, one after another, and where each position ends.
    numbers: Vec<Int>,
    ends: Vec<usize>,
    states: Vec<State<M>>,
    /// Each node with half of its hash, so that the table can grow without reading positions.
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
    stack: Vec<Frame>,
    moves: Vec<Listed>,
    /// Nodes, each with its number of copies.
    parts: Vec<(u32, u64)>,
    options: ByPlayer<Vec<M>>,
    /// The memory that has been reported to the store.
    held: usize,
}

impl<M> Default for Walk<M> {
    fn default() -> Self {
        Self {
            numbers: Vec::new(),
            ends: vec![0],
            states: Vec::new(),
            index: HashTable::new(),
            hasher: RandomState::default(),
            stack: Vec::new(),
            moves: Vec::new(),
            parts: Vec::new(),
            options: ByPlayer::default(),
            held: 0,
        }
    }
}

impl<M: Measure> Walk<M> {
    /// `None` if play can come back to a position.
    pub fn measure(
        &mut self,
        ruleset: &dyn Ruleset,
        position: &Position,
        store: &mut Store<M::Theory>,
    ) -> Result<Option<M>> {
        let root = self.node(ruleset, &mut position.clone(), store)?;
        if let State::Unseen = self.states[root as usize] {
            let context = store.context().clone();
            let searched = self.search(ruleset, root, store, &context);
            if searched.is_err() {
                self.stack.iter().for_each(|frame| self.states[frame.node as usize] = State::Unseen);
            }
            self.stack.clear();
            self.moves.clear();
            self.parts.clear();
            searched.map_err(|error| error.reached(format!("{} positions met", self.states.len())))?;
        }
        Ok(self.result(root))
    }

    /// Stops at the first cycle, which leaves open exactly the positions that lead to it.
    fn search(
        &mut self,
        ruleset: &dyn Ruleset,
        root: u32,
        store: &mut Store<M::Theory>,
        context: &Context,
    ) -> Result<()> {
        self.open(ruleset, root, store, context)?;
        while let Some(frame) = self.stack.last_mut() {
            let Some(&(node, _)) = self.parts.get(frame.next_part) else {
                self.close(ruleset, store, context)?;
                continue;
            };
            match self.states[node as usize] {
                State::Done(_) => frame.next_part += 1,
                State::Open => break,
                State::Unseen => self.open(ruleset, node, store, context)?,
            }
        }
        Ok(())
    }

    fn open(
        &mut self,
        ruleset: &dyn Ruleset,
        node: u32,
        store: &mut Store<M::Theory>,
        context: &Context,
    ) -> Result<()> {
        if self.stack.len() == LONGEST_LINE {
            return Err(Error::too_large(format!("values are found only where play ends within {LONGEST_LINE} moves")));
        }
        let (first_move, first_part) = (self.moves.len(), self.parts.len());
        self.stack.push(Frame { node, first_move, first_part, next_part: first_part });
        self.states[node as usize] = State::Open;
        let position = Position::from(self.position(node));
        if ruleset.ending(&position, context)?.is_none() {
            for mover in Player::BOTH {
                ruleset.for_each_move(&position, mover, context, &mut |mut option| {
                    for part in &mut option.to.parts {
                        let node = self.node(ruleset, &mut part.position, store)?;
                        self.parts.push((node, part.copies));
                    }
                    self.moves.push(Listed { mover, score: option.score, end: self.parts.len() });
                    check_option_count(self.moves.len() - first_move)?;
                    store.spend(STEPS_PER_MOVE)
                })?;
            }
        }
        if node.is_multiple_of(4096) {
            context.advance("values of positions", self.states.len() as u64, None)?;
        }
        store.spend(STEPS_PER_POSITION)?;
        self.report_memory(store)
    }

    /// Works out the position on top of the stack, all of whose options are done.
    fn close(&mut self, ruleset: &dyn Ruleset, store: &mut Store<M::Theory>, context: &Context) -> Result<()> {
        let Some(&Frame { node, first_move, first_part, .. }) = self.stack.last() else { return Ok(()) };
        let mut options = std::mem::take(&mut self.options);
        let mut start = first_part;
        for Listed { mover, score, end } in &self.moves[first_move..] {
            let parts = self.parts[start..*end].iter().filter_map(|&(node, copies)| Some((self.result(node)?, copies)));
            options[*mover].push(M::sum(store, parts)?.with_score(store, *mover, score)?);
            start = *end;
        }
        for side in &mut options.0 {
            side.sort_unstable();
            side.dedup();
        }
        let final_score = |stuck| ruleset.final_score(self.position(node), stuck, context);
        let result = M::from_options(store, ByPlayer::from_fn(|player| &*options[player]), final_score)?;
        self.states[node as usize] = State::Done(result);
        options.0.iter_mut().for_each(Vec::clear);
        self.options = options;
        self.stack.pop();
        self.moves.truncate(first_move);
        self.parts.truncate(first_part);
        Ok(())
    }

    #[inline]
    fn node(&mut self, ruleset: &dyn Ruleset, position: &mut Position, store: &mut Store<M::Theory>) -> Result<u32> {
        ruleset.normalize(position);
        let half_hash = self.hasher.hash_one(position.as_slice()) as u32;
        let spread = |half: u32| u64::from(half) << 32 | u64::from(half);
        let is_wanted = |&(node, half): &(u32, u32)| half == half_hash && self.position(node) == position.as_slice();
        if let Some(&(node, _)) = self.index.find(spread(half_hash), is_wanted) {
            return Ok(node);
        }
        let node =
            u32::try_from(self.states.len()).map_err(|_| Error::too_large("more than 2^32 positions were met"))?;
        store.hold(position.iter().map(|number| bit_length(number) / 128 * 16).sum())?;
        self.numbers.extend(position.drain(..));
        self.ends.push(self.numbers.len());
        self.states.push(State::Unseen);
        self.index.insert_unique(spread(half_hash), (node, half_hash), |&(_, half)| spread(half));
        Ok(node)
    }

    fn position(&self, node: u32) -> &[Int] {
        &self.numbers[self.ends[node as usize]..self.ends[node as usize + 1]]
    }

    fn result(&self, node: u32) -> Option<M> {
        if let State::Done(result) = self.states[node as usize] { Some(result) } else { None }
    }

    fn report_memory(&mut self, store: &mut Store<M::Theory>) -> Result<()> {
        fn bytes<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let nodes = bytes(&self.numbers) + bytes(&self.ends) + bytes(&self.states) + self.index.allocation_size();
        let all = nodes + bytes(&self.stack) + bytes(&self.moves) + bytes(&self.parts);
        let growth = all - std::mem::replace(&mut self.held, all);
        store.hold(growth)
    }
}
