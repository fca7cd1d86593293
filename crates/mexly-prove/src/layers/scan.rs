//! Computes a layer row by row, until it passes the finite test.

use std::ops::Range;

use mexly_check::layers::{LayerClaim, layer_name};
use mexly_context::{Context, Error, Result};

use super::golden::MOST_DIAGONALS;
use super::journal::{Journal, PairVerdict};
use super::layer::{FailedCondition, Layer};
use super::rays::Rays;
use super::rows::{LayerRows, SHORT_PIECE};
use super::tail::RegularWindow;
use super::taken::Columns;

/// A diagonal that has been passed over, and is not known to be dead.
struct Waiting {
    diagonal: i64,
    /// Rays block it in every row before this one.
    gap: i64,
}

pub struct LayerSearch<'a> {
    fixed: Vec<u32>,
    /// What progress and limits call the work.
    task: String,
    rays: Rays<'a>,
    /// The rays are prepared for the diagonals below this.
    covered: i64,
    rows: LayerRows,
    /// On these diagonals, each row searches for its cell.
    search: Range<i64>,
    columns: Columns,
    highest_column: i64,
    /// In increasing order.
    waiting: Vec<Waiting>,
    next_row: i64,
    latest_diagonal: i64,
    /// The cells since this diagonal came in order.
    run_start: i64,
    highest_before_run: i64,
    /// The published table lists the cells from this row on: the largest fixed heap.
    first_listed_row: i64,
    /// The cells in earlier rows, as (x, y).
    unlisted: Vec<(i64, i64)>,
    dead: Vec<i64>,
    journal: &'a mut Journal,
    /// Pairs tried since the limits were last looked at, and the memory of the lower layers.
    steps: u32,
    lower_bytes: usize,
    context: &'a Context,
}

impl<'a> LayerSearch<'a> {
    pub fn new(fixed: Vec<u32>, rays: Rays<'a>, journal: &'a mut Journal, context: &'a Context) -> Self {
        Self {
            first_listed_row: fixed.last().map_or(0, |&heap| heap.into()),
            task: format!("differences in layer {}", layer_name(&fixed)),
            fixed,
            rays,
            covered: 0,
            rows: LayerRows::default(),
            search: 0..0,
            columns: Columns::default(),
            highest_column: -1,
            waiting: Vec::new(),
            next_row: 0,
            latest_diagonal: -1,
            run_start: 0,
            highest_before_run: -1,
            unlisted: Vec::new(),
            dead: Vec::new(),
            journal,
            steps: 0,
            lower_bytes: 0,
            context,
        }
    }

    /// Goes on until the layer is proved, or known up to `last_row`. If a limit stops it sooner,
    /// `latest_failure` says what was still in the way.
    pub fn run(mut self, last_row: i64, latest_failure: &mut Option<FailedCondition>) -> Result<Layer> {
        let mut pause = 32;
        loop {
            self.fill_to(pause.min(last_row))?;
            let proof = self.test().map(|tail| (tail, self.claim(&tail)));
            if proof.is_ok() || pause >= last_row {
                return Ok(Layer::new(self.fixed, self.rows, proof));
            }
            *latest_failure = proof.err();
            pause += pause / 16;
        }
    }

    fn fill_to(&mut self, last_row: i64) -> Result<()> {
        while self.next_row <= last_row {
            if self.waiting.is_empty() && self.rows.len() >= self.search.end {
                self.seal();
                if self.continue_in_order(last_row)? {
                    self.search.start = self.rows.len();
                    continue;
                }
                // A search that has been long is likely to go on, and is then sealed in longer pieces.
                let (done, searched) = (self.rows.len(), self.rows.len() - self.search.start);
                self.search.end = done + (done / 16).clamp(32, (searched / 16).clamp(SHORT_PIECE, 64 * SHORT_PIECE));
            }
            let diagonal = self.least_open_diagonal(self.next_row)?;
            self.place(diagonal, self.next_row)?;
        }
        Ok(())
    }

    /// No diagonal may be waiting.
    fn seal(&mut self) {
        self.rows.seal();
        self.columns.forget(&self.rows);
    }

    /// Gives the free rows the next diagonals, a piece at a time, if none is blocked. Most cells are placed here.
    fn continue_in_order(&mut self, last_row: i64) -> Result<bool> {
        let is_in_run = self.latest_diagonal == self.rows.len() - 1 && self.listed() > 0;
        let Some(piece) = self.rows.continuation(self.next_row).filter(|_| is_in_run) else { return Ok(false) };
        if piece.start == self.covered {
            self.cover_more()?;
        }
        let mut end = piece.end.min(self.covered);
        if piece.last_row > last_row {
            let near = piece.near_rows(last_row..last_row + 1);
            let within = self.rows.read_in(&piece, near.clone()).partition_point(|&row| row <= last_row);
            end = end.min(near.start + within as i64);
        }
        end = match self.journal.ahead() {
            Some(run) if run.verdict == PairVerdict::Cell => end.min(piece.start + run.count),
            Some(_) => piece.start,
            None => self.rays.unblocked_until(&self.rows, &piece, end)?,
        };
        if end == piece.start {
            return Ok(false);
        }
        self.journal.advance(PairVerdict::Cell, end - piece.start);
        (self.next_row, self.latest_diagonal) = (self.rows.adopt(piece, end), end - 1);
        self.highest_column = self.rows.columns_end() - 1;
        self.columns.forget(&self.rows);
        self.attend().map(|()| true)
    }

    /// The diagonal of the cell in a free row.
    fn least_open_diagonal(&mut self, row: i64) -> Result<i64> {
        let mut index = 0;
        loop {
            if index == self.waiting.len() {
                if self.rows.len() == self.covered {
                    self.cover_more()?;
                }
                self.waiting.push(Waiting { diagonal: self.rows.len(), gap: row });
                self.rows.push_empty();
            }
            let verdict = match self.journal.ahead() {
                Some(run) => run.verdict,
                None => self.judge(index, row)?,
            };
            self.journal.advance(verdict, 1);
            self.steps += 1;
            if verdict == PairVerdict::Dead || self.steps >= 1024 {
                self.attend()?;
            }
            match verdict {
                PairVerdict::Cell => return Ok(self.waiting.remove(index).diagonal),
                PairVerdict::NotInThisRow => index += 1,
                PairVerdict::Dead => self.dead.push(self.waiting.remove(index).diagonal),
            }
        }
    }

    fn judge(&mut self, index: usize, row: i64) -> Result<PairVerdict> {
        let Waiting { diagonal, gap } = self.waiting[index];
        if gap > row || self.columns.unsealed.contains(row + diagonal) {
            return Ok(PairVerdict::NotInThisRow);
        }
        let Some(gap) = self.rays.next_gap(diagonal, row)? else { return Ok(PairVerdict::Dead) };
        self.waiting[index].gap = gap;
        let is_cell = gap == row && !self.rays.is_shadowed(diagonal, row)?;
        Ok(if is_cell { PairVerdict::Cell } else { PairVerdict::NotInThisRow })
    }

    fn cover_more(&mut self) -> Result<()> {
        let start = self.waiting.first().map_or(self.covered, |waiting| waiting.diagonal);
        self.covered += (self.covered / 16).max(32);
        if self.covered > MOST_DIAGONALS {
            return Err(Error::too_large("a layer is followed for at most 2^50 differences"));
        }
        self.rays.cover(start, self.covered);
        self.lower_bytes = self.rays.bytes();
        self.attend()
    }

    /// Looks after progress, the limits and the checkpoint.
    fn attend(&mut self) -> Result<()> {
        self.steps = 0;
        self.journal.save_if_due(self.context);
        let (task, done) = (&self.task, self.rows.len());
        self.context.advance(task, done as u64, None)?;
        let lists = size_of_val(&self.waiting[..]) + size_of_val(&self.dead[..]);
        let bytes = self.lower_bytes + self.rows.bytes() + self.columns.bytes() + self.journal.bytes() + lists;
        self.context.check_memory(bytes as u128).map_err(|error| error.reached(format!("{task}: {done}")))
    }

    fn place(&mut self, diagonal: i64, row: i64) -> Result<()> {
        // This cell already counts as listed, and a run starts no earlier than the list.
        if diagonal != self.latest_diagonal + 1 || self.listed() == 1 {
            (self.run_start, self.highest_before_run) = (diagonal, self.highest_column);
        }
        if row < self.first_listed_row {
            self.unlisted.push((row, row + diagonal));
        }
        self.rows.set(diagonal, row)?;
        self.columns.unsealed.insert(row + diagonal);
        self.highest_column = self.highest_column.max(row + diagonal);
        (self.next_row, self.latest_diagonal) = (self.columns.next_free(row + 1, &self.rows), diagonal);
        Ok(())
    }

    /// The finite test, on the window that ends with the latest cell.
    fn test(&mut self) -> Result<RegularWindow, FailedCondition> {
        if let Some(waiting) = self.waiting.first() {
            return Err(FailedCondition::Open(waiting.diagonal as u64));
        }
        self.seal();
        let is_in_order = self.latest_diagonal == self.rows.len() - 1 && self.listed() > 0;
        let window = if is_in_order { RegularWindow::ending(&self.rows, self.run_start) } else { None };
        let window = window.filter(|window| self.highest_before_run < self.rows.taken(window.first) + window.first);
        let window = window.ok_or(FailedCondition::Disorder(self.run_start as u64))?;
        if let Some(diagonal) = window.last_stray(&self.rows, window.first) {
            return Err(FailedCondition::Stray(diagonal as u64));
        }
        // Tried first without the error, which takes a pass over the window to measure.
        self.rays.stay_clear_of(&window)?;
        let window = window.measured(&self.rows);
        self.rays.stay_clear_of(&window).map(|()| window)
    }

    /// How many cells lie in the listed rows.
    fn listed(&self) -> i64 {
        self.rows.len() - (self.unlisted.len() + self.dead.len() + self.waiting.len()) as i64
    }

    fn claim(&self, tail: &RegularWindow) -> LayerClaim {
        let sorted = |numbers: &mut dyn Iterator<Item = i64>| {
            let mut numbers: Vec<u64> = numbers.filter_map(|number| number.try_into().ok()).collect();
            numbers.sort_unstable();
            numbers
        };
        let index_of = |diagonal: i64| (self.listed() - (tail.last - diagonal)) as u64;
        let settled = tail.last_stray(&self.rows, self.run_start).map_or(self.run_start, |stray| stray + 1);
        LayerClaim {
            fixed: self.fixed.clone(),
            window: [tail.first as u64, tail.last as u64],
            alpha: tail.alpha,
            missing_heaps: sorted(&mut self.unlisted.iter().map(|(_, y)| y - self.first_listed_row)),
            missing_differences: sorted(&mut self.unlisted.iter().map(|(x, y)| y - x).chain(self.dead.iter().copied())),
            in_order_from: index_of(self.run_start),
            within_one_from: index_of(settled),
        }
    }
}
