//! Computes a layer row by row, until it passes the finite test.

use mexly_check::layers::{LayerClaim, layer_name};
use mexly_context::{Context, Error, Result};

use super::golden::{MOST_DIAGONALS, floor_phi};
use super::layer::{Failure, Layer};
use super::rays::Rays;
use super::rows::{Rows, Taken};
use super::tail::Tail;

/// A diagonal that has been passed over, and is not known to be dead.
struct Waiting {
    diagonal: i64,
    /// Rays block it in every row before this one.
    gap: i64,
}

pub struct Scan<'a> {
    fixed: Vec<u32>,
    rays: Rays<'a>,
    /// The rays are prepared for the diagonals below this.
    covered: i64,
    rows: Rows,
    /// Every y so far. The mirror image of a cell makes its y a taken row too.
    columns: Taken,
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
    context: &'a Context,
}

impl<'a> Scan<'a> {
    pub fn new(fixed: Vec<u32>, rays: Rays<'a>, context: &'a Context) -> Self {
        Self {
            first_listed_row: fixed.last().map_or(0, |&heap| heap.into()),
            fixed,
            rays,
            covered: 0,
            rows: Rows::default(),
            columns: Taken::default(),
            highest_column: -1,
            waiting: Vec::new(),
            next_row: 0,
            latest_diagonal: -1,
            run_start: 0,
            highest_before_run: -1,
            unlisted: Vec::new(),
            dead: Vec::new(),
            context,
        }
    }

    /// Goes on until the layer is proved, or known up to `last_row`. If a limit stops it sooner,
    /// `latest_failure` says what was still in the way.
    pub fn run(mut self, last_row: i64, latest_failure: &mut Option<Failure>) -> Result<Layer> {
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
            if self.waiting.is_empty() && self.latest_diagonal == self.rows.len() - 1 {
                self.fill_unhindered(last_row)?;
            }
            if self.next_row <= last_row {
                let diagonal = self.least_open_diagonal(self.next_row)?;
                self.place(diagonal, self.next_row)?;
            }
        }
        Ok(())
    }

    /// Gives each free row the next diagonal, while no ray is near. Most cells are placed here.
    fn fill_unhindered(&mut self, last_row: i64) -> Result<()> {
        let (mut row, mut diagonal) = (self.next_row, self.rows.len());
        // From diagonal 64 on, a new column is never in the word of rows that is being read.
        if diagonal < 64 || row + diagonal <= self.highest_column || self.listed() == 0 {
            return Ok(());
        }
        let reach = self.rays.lowest_reach();
        let mut word = row / 64;
        let mut free = self.columns.free_in_word(word) >> (row % 64) << (row % 64);
        while diagonal < self.covered && row <= last_row && row - floor_phi(diagonal) < reach {
            self.rows.push(row)?;
            self.highest_column = row + diagonal;
            self.columns.insert(row + diagonal);
            diagonal += 1;
            free &= free - 1;
            while free == 0 {
                word += 1;
                free = self.columns.free_in_word(word);
            }
            row = word * 64 + i64::from(free.trailing_zeros());
        }
        (self.next_row, self.latest_diagonal) = (row, diagonal - 1);
        Ok(())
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
            let Waiting { diagonal, gap } = self.waiting[index];
            if gap <= row && !self.columns.contains(row + diagonal) {
                let Some(gap) = self.rays.next_gap(diagonal, row)? else {
                    self.context.check()?;
                    self.dead.push(self.waiting.remove(index).diagonal);
                    continue;
                };
                if gap == row && !self.rays.is_shadowed(diagonal, row)? {
                    return Ok(self.waiting.remove(index).diagonal);
                }
                self.waiting[index].gap = gap;
            }
            index += 1;
        }
    }

    fn cover_more(&mut self) -> Result<()> {
        let done = self.covered;
        let task = format!("differences in layer {}", layer_name(&self.fixed));
        self.context.advance(&task, done as u64, None)?;
        let bytes = self.rays.bytes() + self.rows.bytes() + self.columns.bytes();
        self.context.check_memory(bytes as u128).map_err(|error| error.reached(format!("{task}: {done}")))?;
        self.covered += (done / 16).clamp(32, 1 << 16);
        if self.covered > MOST_DIAGONALS {
            return Err(Error::too_large("a layer is followed for at most 2^36 differences"));
        }
        let start = self.waiting.first().map_or(done, |waiting| waiting.diagonal);
        self.rows.pack_below(start);
        self.rays.cover(start, self.covered);
        Ok(())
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
        self.columns.insert(row + diagonal);
        self.highest_column = self.highest_column.max(row + diagonal);
        (self.next_row, self.latest_diagonal) = (self.columns.next_free(row + 1), diagonal);
        Ok(())
    }

    /// The finite test, on the window that ends with the latest cell.
    fn test(&self) -> Result<Tail, Failure> {
        if let Some(waiting) = self.waiting.first() {
            return Err(Failure::Open(waiting.diagonal as u64));
        }
        let is_in_order = self.latest_diagonal == self.rows.len() - 1 && self.listed() > 0;
        let window = is_in_order
            .then(|| Tail::ending(&self.rows, self.run_start))
            .flatten()
            .filter(|window| self.highest_before_run < self.rows.taken(window.first) + window.first)
            .ok_or(Failure::Disorder(self.run_start as u64))?;
        if let Some(diagonal) = window.last_stray(&self.rows, window.first) {
            return Err(Failure::Stray(diagonal as u64));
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

    fn claim(&self, tail: &Tail) -> LayerClaim {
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
