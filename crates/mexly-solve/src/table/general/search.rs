//! Settles a position whose options are not all known, by a depth-first search. So the rules need no declared order.

use mexly_compile::{Point, Status, room_to_list};
use mexly_context::{Cause, Error, Player, Result, Work};
use mexly_rules::{Play, Ruleset};
use mexly_values::favouring;

use super::cycles;
use super::recurrence::{STUCK, code_of};
use super::store::{Code, Codes, DRAW, FAILED, LOSE, OPEN, Store, UNDECIDED, UNKNOWN, WIN, with_codes};
use super::table::{CodeTable, Scope};
use crate::table::bounding_box::position_of;
use crate::table::codes::Coding;
use crate::table::failure::unless_failed;

/// To read more would go too long without a look at the limits.
const MOST_OPTIONS: usize = 1 << 25;
const WORK_BETWEEN_CHECKS: u64 = 1 << 17;
/// Play is taken to be open-ended after so much work far beyond the core.
const FAR_ALLOWANCE: u64 = 1 << 27;
const FAR_ALLOWANCE_PER_CELL: u64 = 256;
const FIRST_OPTIONS: usize = 8;
const PARTS_OF_A_PASS: usize = 16;

/// A table, and the state of a search in it.
pub struct CellSearch {
    pub table: CodeTable,
    /// Whether the work on the core was paid for in advance.
    is_prepaid: bool,
    /// Whether to list only the first options of a position, while one of them may yet win.
    pub is_lazy: bool,
    /// The cells on the line of play, each with the length of `pending` when it was opened.
    line: Vec<(usize, usize)>,
    pending: Vec<usize>,
    undecided: Vec<usize>,
    /// A heap above this is far beyond the core.
    horizon: usize,
    far_work: u64,
    unchecked_work: u64,
    /// Whether it holds more than the first cells of the core, or any draw.
    pub is_out_of_order: bool,
    pub has_met_cycles: bool,
    has_fates: bool,
    point: Point,
    /// Is called now and then during a long search.
    pub pause: fn(&CodeTable, Scope),
}

/// Why a search cannot go on as it is.
pub enum Halt {
    /// The box must grow along this axis.
    Outside(usize),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl CellSearch {
    pub fn new(table: CodeTable, is_prepaid: bool, Scope { rules, .. }: Scope) -> Self {
        let horizon = 4 * table.core.sizes().iter().sum::<usize>() + 64;
        let (line, pending, undecided, far_work, unchecked_work, is_lazy, is_out_of_order) = Default::default();
        let pause = |_: &CodeTable, _: Scope| {};
        let has_fates = matches!(table.coding, Coding::Values | Coding::Outcomes) && !rules.conventions().splits;
        let (point, has_met_cycles) = (table.core.corner(), false);
        Self {
            table,
            has_fates,
            point,
            has_met_cycles,
            is_prepaid,
            is_lazy,
            line,
            pending,
            undecided,
            horizon,
            far_work,
            unchecked_work,
            is_out_of_order,
            pause,
        }
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + 16 * self.line.capacity() + 8 * (self.pending.capacity() + self.undecided.capacity())
    }

    /// Whether a win may be told from some of a position's options.
    pub fn may_be_lazy(&self, Scope { rules, .. }: Scope) -> bool {
        // In misere play, options that are blocked or do not exist would look like having no move.
        let may_seem_stuck = rules.play == Play::Misere && (rules.block > 0 || !rules.requirements.is_empty());
        self.table.coding == Coding::Outcomes && self.table.recurrences.reader.may_stop && !may_seem_stuck
    }

    /// Gives a position its final codes, and returns its cell. After an error of size, try the plain solver.
    pub fn settle(&mut self, point: &[usize], scope: Scope) -> Result<usize> {
        loop {
            let root = self.table.reach(point, scope)?;
            let Err(halt) = self.search(root, scope).and_then(|()| self.settle_cycles(scope)) else { return Ok(root) };
            self.abandon();
            let result = match halt {
                Halt::Outside(axis) => self.table.grow(axis, scope),
                Halt::Error(error) => Err(error),
            };
            result.map_err(|error| match error.cause() {
                Some(Cause::Memory { .. }) if self.far_work > 0 => open_ended(),
                _ => error,
            })?;
        }
    }

    fn abandon(&mut self) {
        let (planes, store) = (self.table.planes(), &mut self.table.store);
        for cell in self.line.drain(..).map(|(cell, _)| cell).chain(self.undecided.drain(..)) {
            let turns = cell * planes..(cell + 1) * planes;
            if turns.clone().any(|turn| store.code(turn) < FAILED) {
                turns.for_each(|turn| store.put(turn, UNKNOWN));
            }
        }
        self.pending.clear();
    }

    /// Settles `root`, or leaves it undecided.
    fn search(&mut self, root: usize, scope: Scope) -> Result<(), Halt> {
        let planes = self.table.planes();
        let is_one_enough = planes == 1 && scope.rules.block == 0 && self.table.recurrences.reader.may_stop;
        self.pending.push(root);
        loop {
            let floor = self.line.last().map_or(0, |&(_, floor)| floor);
            if self.pending.len() > floor
                && let Some(cell) = self.pending.pop()
            {
                if self.table.store.code(cell * planes) != UNKNOWN {
                    continue;
                }
                self.line.push((cell, self.pending.len()));
            }
            let Some(&(cell, _)) = self.line.last() else { return Ok(()) };
            // Before the reading, so that a move to the cell itself is seen as a cycle.
            (0..planes).for_each(|plane| self.table.store.put(cell * planes + plane, OPEN));
            let codes = self.read(cell, scope)?;
            if codes.contains(&UNKNOWN) && !codes.contains(&UNDECIDED) {
                self.is_out_of_order = true;
                self.push_unknown_options(cell, scope)?;
                continue;
            }
            self.set(cell, codes, scope)?;
            self.line.pop();
            if codes.contains(&UNDECIDED) {
                (self.is_out_of_order, self.has_met_cycles) = (true, true);
                self.undecided.push(cell);
            } else if is_one_enough && codes[0] == LOSE {
                self.pending.truncate(self.line.last().map_or(0, |&(_, floor)| floor));
            }
        }
    }

    /// A turn that still has unknown options is undecided if the cell's other turn is.
    fn set(&mut self, cell: usize, codes: [Code; 2], scope: Scope) -> Result<()> {
        let (planes, coded) = (self.table.planes(), |code| if code == UNKNOWN { UNDECIDED } else { code });
        (0..planes).try_for_each(|plane| self.table.set(cell * planes + plane, coded(codes[plane]), scope.context))
    }

    /// Lists a cell's options, and finds the codes of its turns as far as those are known.
    fn read(&mut self, cell: usize, scope: Scope) -> Result<[Code; 2], Halt> {
        let (Scope { rules, context, .. }, planes) = (scope, self.table.planes());
        self.table.layout.write_point(cell, &mut self.point);
        let mut most = if self.is_lazy && self.may_be_lazy(scope) { FIRST_OPTIONS } else { usize::MAX };
        let mut codes = [WIN; 2];
        loop {
            let work_before = self.table.listers.work();
            let is_whole = self.table.listers.list_one(&self.point, most, rules.source, context)?;
            self.count(self.table.listers.work() - work_before, scope)?;
            let CodeTable { recurrences, listers, store, .. } = &mut self.table;
            for (plane, code) in codes.iter_mut().enumerate().take(planes) {
                if let Status::Outside(axis) = listers.options(plane).status() {
                    return Err(Halt::Outside(axis.into()));
                }
                *code = recurrences.read(cell, plane, listers.listing(plane), store);
            }
            if is_whole || codes == [WIN; 2] {
                break;
            }
            most = most.saturating_mul(8);
        }
        for (code, player) in codes.iter_mut().zip(Player::BOTH).filter(|(code, _)| **code == STUCK) {
            let score = unless_failed(rules.source.final_score(&position_of(&self.point), player, context))?;
            *code = score.and_then(|score| i64::try_from(favouring(player, score)).ok()).map_or(FAILED, code_of);
        }
        Ok(if codes.contains(&FAILED) || codes.contains(&UNDECIDED) && !self.has_fates { [FAILED; 2] } else { codes })
    }

    /// Pays for the position that was just listed, and now and then looks at the limits.
    #[inline(always)]
    fn count(&mut self, listing_work: u64, scope: Scope) -> Result<()> {
        let words = self
            .table
            .listers
            .listings
            .iter()
            .fold(0usize, |all, own| all.saturating_add(own.position(0).word_count()));
        if words > MOST_OPTIONS {
            return Err(Error::too_large("a position has too many options to search"));
        }
        let each = if self.table.store.bytes_per_turn().is_some() { 1 } else { 6 };
        let work = 40 + listing_work + each * (10 + words as u64);
        if !self.is_prepaid || !self.table.core.holds(&self.point) {
            scope.meter.count(Work(work));
        }
        if self.point.iter().any(|&heap| heap > self.horizon) {
            self.far_work += work;
            let cells = if self.is_prepaid { self.table.core.cells() as u64 } else { 0 };
            if self.far_work > FAR_ALLOWANCE + FAR_ALLOWANCE_PER_CELL * cells {
                return Err(open_ended());
            }
        }
        self.unchecked_work += work;
        if self.unchecked_work >= WORK_BETWEEN_CHECKS {
            self.unchecked_work = 0;
            (self.pause)(&self.table, scope);
            self.check(scope)?;
        }
        Ok(())
    }

    pub fn check(&self, scope: Scope) -> Result<()> {
        scope.context.check_memory(self.bytes() as u128)?;
        scope.context.check()?;
        if scope.meter.work_left() == Some(Work(0)) { Err(Error::limit(Cause::Effort)) } else { Ok(()) }
    }

    /// Of the cell that was listed last. The furthest come first, which mostly finds the game's own order. Returns
    /// whether there was room for all.
    fn push_unknown_options(&mut self, cell: usize, scope: Scope) -> Result<bool> {
        let (planes, start, pending) = (self.table.planes(), self.pending.len(), &mut self.pending);
        let (CodeTable { listers, store, .. }, room) = (&mut self.table, start + room_to_list(scope.context).max(2));
        for side in 0..listers.listings.len() {
            let options = listers.options(side);
            let places = if options.is_open() { options.width - usize::from(listers.moves[0].has_scores()) } else { 1 };
            for place in 0..places {
                with_codes!(&mut *store, |codes| options.all_in_place(place, |option| {
                    if codes.code(option as usize * planes) == UNKNOWN {
                        pending.push(option as usize);
                    }
                    pending.len() < room
                }));
            }
        }
        let is_whole = pending.len() < room;
        pending[start..].sort_by_key(|option| option.abs_diff(cell));
        if pending.len() - start > 1 << 12 {
            let mut options = pending.split_off(start);
            options.dedup();
            pending.extend(options);
            scope.context.check_memory(self.bytes() as u128)?;
        }
        Ok(is_whole)
    }

    /// Explores all that play reaches from the undecided cells, and then decides them.
    fn settle_cycles(&mut self, scope: Scope) -> Result<(), Halt> {
        if self.undecided.is_empty() {
            return Ok(());
        }
        let mut explored = 0;
        while let Some(&cell) = self.undecided.get(explored) {
            let codes = self.read(cell, scope)?;
            if codes.iter().all(|&code| code > FAILED) {
                self.set(cell, codes, scope)?;
                explored += 1;
                continue;
            }
            explored += usize::from(self.push_unknown_options(cell, scope)?);
            self.search(cell, scope)?;
        }
        let may_stop = self.table.recurrences.reader.may_stop;
        let decided = self.decide(scope);
        self.table.recurrences.reader.may_stop = may_stop;
        decided.map(|()| self.undecided.clear())
    }

    /// Passes over the cells need no memory for the moves, so they go on while each decides a fair share.
    fn decide(&mut self, scope: Scope) -> Result<(), Halt> {
        let (planes, mut left, mut before) = (self.table.planes(), self.undecided.clone(), None);
        let turns = |cell: &usize| cell * planes..(cell + 1) * planes;
        loop {
            let store = &mut self.table.store;
            left.retain(|cell| turns(cell).any(|turn| store.code(turn) == UNDECIDED));
            left.reverse();
            let count = left.iter().flat_map(turns).filter(|&turn| store.code(turn) == UNDECIDED).count();
            if count == 0 || before == Some(count) && scope.rules.block == 0 {
                let drawn = |turn| {
                    if store.code(turn) == UNDECIDED {
                        store.put(turn, DRAW)
                    }
                };
                left.iter().flat_map(turns).for_each(drawn);
                return Ok(());
            } else if before.is_some_and(|before| PARTS_OF_A_PASS * (before - count) < count) {
                return Ok(cycles::decide(&mut self.table, &left, scope)?);
            }
            for &cell in &left {
                let codes = self.read(cell, scope)?;
                if codes[0] == FAILED {
                    // The error may or may not matter, which only the plain solver can say.
                    self.undecided.iter().flat_map(turns).for_each(|turn| self.table.store.put(turn, FAILED));
                    return Ok(());
                }
                self.set(cell, codes, scope)?;
            }
            // A first pass that may not stop at a good option has only shown that nothing fails.
            let reader = &mut self.table.recurrences.reader;
            before = reader.may_stop.then_some(count);
            reader.may_stop = true;
        }
    }
}

fn open_ended() -> Error {
    Error::too_large("play may lead to ever larger heaps")
}
