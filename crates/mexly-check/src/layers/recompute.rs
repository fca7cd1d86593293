//! A layer from the rules: each row's cell is the first from which no move reaches a P-position.

use std::cmp::Reverse;

use foldhash::HashSet;
use mexly_context::Result;

use super::cell::Cell;
use super::lower::LowerLayers;
use super::store::{DiagonalSpan, NO_CELL, RowStore, cells};
use crate::{Verdict, ensure};

/// The cells (x, y) with x <= y, up to the one on the window's last diagonal.
#[derive(Default)]
pub struct LayerCells {
    pub store: RowStore,
    /// The diagonals that were passed over for good.
    pub dead: Vec<i64>,
    /// The diagonals from this one on were taken in order, by consecutive free rows.
    pub run_start: i64,
    /// The greatest y before that.
    pub highest_before_run: i64,
}

/// Computes the layer until diagonal `last` is taken, and establishes condition (a).
pub fn recompute(below: &mut LowerLayers<'_>, last: i64) -> Verdict<LayerCells> {
    let mut work = LayerScan {
        below,
        last,
        cells: LayerCells::default(),
        latest: Cell { c: -2, x: -1 },
        highest: -1,
        prepared: 0,
        lower_bytes: 0,
        open: Vec::new(),
        recent: Vec::new(),
        recent_columns: HashSet::default(),
        upcoming: Vec::new(),
        unread: 0,
        leapt_to: 0,
    };
    while work.latest.c != last {
        work.check_limits()?;
        if !work.leap()? {
            work.list()?;
        }
    }
    Ok(work.cells)
}

/// Spans end only where no diagonal is open. So all cells of a later span have a greater x and a greater y.
struct LayerScan<'a, 'b> {
    below: &'a mut LowerLayers<'b>,
    last: i64,
    cells: LayerCells,
    latest: Cell,
    /// The greatest y so far.
    highest: i64,
    /// The board has the diagonals below this in hand, back to the first that is open.
    prepared: i64,
    /// The memory of the board at that time.
    lower_bytes: usize,
    /// The diagonals that were passed over, each with the first row in which it might be taken.
    open: Vec<Cell>,
    /// The rows on the diagonals after those in the store, and their y's.
    recent: Vec<i64>,
    recent_columns: HashSet<i64>,
    /// The stored cells before the diagonal `unread` whose y is still ahead, with the least y last.
    upcoming: Vec<Cell>,
    unread: i64,
    /// The end of the last ruled span. Far from there, spans are listed at greater length.
    leapt_to: i64,
}

impl LayerScan<'_, '_> {
    /// Adds a span cell by cell.
    fn list(&mut self) -> Verdict<()> {
        let start = self.cells.store.len();
        let length = (start / 16).clamp(16, ((start - self.leapt_to) / 16).clamp(1024, 1 << 16)) as usize;
        let mut is_quiet = true;
        while self.latest.c != self.last && (self.recent.len() < length || !self.open.is_empty()) {
            // By symmetry, a row that is a y has its cell already.
            let mut x = self.latest.x + 1;
            while self.next_column(x).is_some_and(|cell| cell.y() == x) || self.recent_columns.contains(&x) {
                x += 1;
            }
            let cell = self.cell_in_row(x)?;
            is_quiet &= cell.c == start + self.recent_columns.len() as i64;
            self.recent[(cell.c - start) as usize] = x;
            self.recent_columns.insert(cell.y());
            self.note(cell.c, cell);
            if self.recent_columns.len().is_multiple_of(1024) {
                self.check_limits()?;
            }
        }
        for Cell { c, .. } in self.open.drain(..) {
            let is_dead = self.below.first_unblocked(Cell { c, x: self.latest.x + 1 }).is_none();
            ensure!(is_dead, "condition (a) fails: difference {c} may still occur");
            self.cells.dead.push(c);
        }
        self.cells.store.list(&self.recent, is_quiet);
        self.recent.clear();
        self.recent_columns.clear();
        Ok(())
    }

    /// The cell of a free row. Stored cells have a lesser x and a lesser diagonal, so their y's are no obstacle.
    fn cell_in_row(&mut self, x: i64) -> Verdict<Cell> {
        let mut place = 0;
        loop {
            if place == self.open.len() {
                let fresh = self.cells.store.len() + self.recent.len() as i64;
                ensure!(fresh <= self.last, "condition (a) fails: a difference above {} occurs before it", self.last);
                self.prepare(fresh)?;
                self.recent.push(NO_CELL);
                self.open.push(Cell { c: fresh, x });
            }
            let cell = Cell { x, ..self.open[place] };
            if self.open[place].x > x || cell.y() <= self.highest && self.recent_columns.contains(&cell.y()) {
                place += 1;
                continue;
            }
            match self.below.first_unblocked(cell) {
                None => {
                    self.cells.dead.push(self.open.remove(place).c);
                    self.below.context.check()?;
                }
                Some(row) if row == x && !self.below.has_single_move(cell) => {
                    self.open.remove(place);
                    return Ok(cell);
                }
                Some(row) => self.open[place].x = row.max(x + 1),
            }
        }
    }

    /// Adds a ruled span, if the y's ahead are in order and the next row can take the next diagonal.
    fn leap(&mut self) -> Result<bool> {
        let Some(from) = self.cells.store.last().filter(|&last| last == self.latest) else { return Ok(false) };
        let is_quiet = |store: &RowStore, c: i64| store.spans(c..c + 1).any(|span| span.is_quiet);
        let Some(next) = self.next_column(from.x + 1).filter(|next| is_quiet(&self.cells.store, next.c)) else {
            return Ok(false);
        };
        let span = self.cells.store.follow(from, next);
        let end = self.unblocked_until(&span)?;
        if end == span.start {
            return Ok(false);
        }
        self.cells.store.append(span, end);
        let last = self.cells.store.last().expect("a span was added");
        self.note(from.c + 1, last);
        // Each row that took no diagonal was the next y.
        self.unread = next.c + (last.x - from.x) - (last.c - from.c);
        self.upcoming.clear();
        self.leapt_to = end;
        Ok(true)
    }

    /// The first diagonal of a span whose cell has a move to a lower P-position, or else where to end it.
    fn unblocked_until(&mut self, span: &DiagonalSpan) -> Result<i64> {
        let (mut c, end) = (span.start, span.end().min(self.last + 1));
        while c < end {
            self.below.context.check()?;
            self.prepare(c)?;
            let stop = end.min(self.prepared);
            c = self.below.clear_until(c, stop, span.extremes.top);
            let batch = (c - span.start).clamp(32, 2048);
            for cell in cells(c, &self.cells.store.rows_in(span, c..stop.min(c + batch))) {
                if self.below.has_xor_move(cell) || self.below.has_single_move(cell) {
                    return Ok(c);
                }
                c += 1;
            }
        }
        Ok(end)
    }

    /// Records that the diagonals from `first` to that of `last` were taken in order.
    fn note(&mut self, first: i64, last: Cell) {
        if first != self.latest.c + 1 {
            (self.cells.run_start, self.cells.highest_before_run) = (first, self.highest);
        }
        (self.latest, self.highest) = (last, self.highest.max(last.y()));
    }

    /// The stored cell with the least y from `row` on.
    fn next_column(&mut self, row: i64) -> Option<Cell> {
        loop {
            while self.upcoming.pop_if(|cell| cell.y() < row).is_some() {}
            if let Some(&cell) = self.upcoming.last() {
                return Some(cell);
            }
            let (store, start) = (&self.cells.store, self.unread);
            let span = store.spans(start..start + 1).next()?;
            self.unread = if span.is_quiet { span.end().min(start + 256) } else { span.end() };
            self.upcoming.extend(cells(start, &store.rows_in(span, start..self.unread)));
            self.upcoming.sort_unstable_by_key(|cell| Reverse(cell.y()));
        }
    }

    /// Has the board take in hand the first diagonal that has not been looked at.
    fn prepare(&mut self, fresh: i64) -> Result<()> {
        if fresh < self.prepared {
            return Ok(());
        }
        self.prepared = fresh + (fresh / 16).max(64);
        self.below.prepare(self.open.first().map_or(fresh, |cell| cell.c), self.prepared);
        self.lower_bytes = self.below.bytes();
        self.check_limits()
    }

    fn check_limits(&self) -> Result<()> {
        let own_bytes = self.cells.store.bytes() + 24 * self.recent.len() + size_of_val(&self.upcoming[..]);
        self.below.context.check_memory((self.lower_bytes + own_bytes) as u128)?;
        self.below.context.check()
    }
}
