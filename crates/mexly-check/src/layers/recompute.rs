//! A layer from the rules: each row's cell is the first from which no move reaches a P-position.

use mexly_context::{Context, Result};
use mexly_numbers::Quadratic;

use super::store::{BLOCK, Store, floor_phi};
use crate::{Verdict, ensure};

/// A layer that has passed the finite test, on the diagonals `first..=last`.
pub struct Proved {
    pub store: Store,
    pub first: i64,
    pub last: i64,
    pub alpha: i64,
    pub error: Quadratic,
    /// The greatest j with y(j) < x(c), for the last stored diagonal c.
    pub below: i64,
}

impl Proved {
    /// The cell on a diagonal, which is negative in the mirror half.
    #[inline(always)]
    fn cell(&mut self, diagonal: i64, context: &Context) -> Result<Option<(i64, i64)>> {
        if diagonal.abs() >= self.store.len() {
            self.extend(diagonal.abs(), context)?;
        }
        Ok(self.store.row(diagonal.abs()).map(|x| if diagonal < 0 { (x - diagonal, x) } else { (x, x + diagonal) }))
    }

    /// By the theorem, x(c) = c + j + alpha for the greatest j with x(j) < c + alpha.
    #[inline(never)]
    fn extend(&mut self, last: i64, context: &Context) -> Result<()> {
        for diagonal in self.store.len()..=last {
            if self.store.row(self.below + 1).is_some_and(|row| row < diagonal + self.alpha) {
                self.below += 1;
            }
            self.store.push(Some(diagonal + self.below + self.alpha - floor_phi(diagonal)));
            if diagonal % 4096 == 0 {
                self.store.seal(diagonal);
                context.check()?;
            }
        }
        Ok(())
    }

    /// No cell on the diagonals `start..end`, where `start >= 0`, has a lower offset.
    pub fn lowest_in(&self, start: i64, end: i64) -> i64 {
        let stored = self.store.lowest_in(start, end);
        if end > self.store.len() { stored.min(self.alpha - 1) } else { stored }
    }
}

/// A way to take something from the fixed heaps.
pub struct Lower {
    /// The index of the layer that it leads to.
    pub layer: usize,
    /// Of the amounts taken.
    pub xor: i64,
    pub one_heap: bool,
    /// On the diagonals in hand, no cell with a lower offset has such a move to a P-position.
    pub reach: i64,
}

/// The layers below the one in hand.
pub struct Board<'a> {
    pub proved: &'a mut [Proved],
    /// In order of reach.
    pub lower: Vec<Lower>,
    /// A power of two above every xor.
    period: i64,
    context: &'a Context,
}

/// The cells (x, y) with x <= y, up to the one on the window's last diagonal.
#[derive(Default)]
pub struct Cells {
    pub store: Store,
    /// The diagonals that were passed over for good.
    pub dead: Vec<i64>,
    /// The diagonals from this one on were taken in order, by consecutive free rows.
    pub run_start: i64,
    /// The greatest y before that.
    pub highest_before_run: i64,
}

impl<'a> Board<'a> {
    pub fn new(proved: &'a mut [Proved], lower: Vec<Lower>, context: &'a Context) -> Self {
        let widest = lower.iter().map(|lower| lower.xor as u64).max().unwrap_or(0);
        Self { proved, lower, period: (widest + 1).next_power_of_two() as i64, context }
    }

    /// A move ends at most `xor` diagonals away, over which floor(c * phi) falls by at most twice that.
    /// Mirror cells have offsets above 0.
    fn prepare(&mut self, start: i64, end: i64) {
        // Whole blocks are quicker to ask about, and soon hardly less exact.
        let unit = if start < 4 * BLOCK as i64 { 1 } else { BLOCK as i64 };
        for Lower { layer, xor, reach, .. } in &mut self.lower {
            let (from, to) = ((start - *xor).max(0) / unit * unit, ((end + *xor) / unit + 1) * unit);
            let lowest = self.proved[*layer].lowest_in(from, to);
            *reach = if start < *xor { lowest.min(0) } else { lowest } - 2 * *xor;
        }
        self.lower.sort_by_key(|lower| lower.reach);
    }

    /// Whether amounts with xor 0, some of them from the fixed heaps, lead from a cell to a P-position.
    fn has_xor_move(&mut self, x: i64, diagonal: i64) -> Result<bool> {
        let (y, offset) = (x + diagonal, x - floor_phi(diagonal));
        for &Lower { layer, xor, .. } in self.lower.iter().take_while(|lower| lower.reach <= offset) {
            // Taking b from x and (b xor d) from y lowers the diagonal by d - 2(b and d).
            let mut shared = 0;
            loop {
                let cell = self.proved[layer].cell(diagonal - xor + 2 * shared, self.context)?;
                if cell.is_some_and(|(to_x, to_y)| to_x <= x && to_y <= y && (x - to_x) ^ (y - to_y) == xor) {
                    return Ok(true);
                }
                if shared == xor {
                    break;
                }
                shared = ((shared | !xor) + 1) & xor;
            }
        }
        Ok(false)
    }

    /// Whether lowering one fixed heap alone leads from a cell to a P-position.
    fn has_single_move(&mut self, x: i64, diagonal: i64) -> Result<bool> {
        let offset = x - floor_phi(diagonal);
        for lower in self.lower.iter().take_while(|lower| lower.reach <= offset) {
            if lower.one_heap && self.proved[lower.layer].cell(diagonal, self.context)? == Some((x, x + diagonal)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first cell of a diagonal, from row `x` on, that has no xor move to a lower P-position.
    /// Such a move still exists a period further on, so `None` means that there never is one.
    fn first_unblocked(&mut self, x: i64, diagonal: i64) -> Result<Option<i64>> {
        for row in x..x + self.period {
            if !self.has_xor_move(row, diagonal)? {
                return Ok(Some(row));
            }
        }
        self.context.check().map(|()| None)
    }

    /// Computes the layer until diagonal `last` is taken, and establishes condition (a).
    pub fn recompute(&mut self, last: i64) -> Verdict<Cells> {
        let mut cells = Cells::default();
        // One bit for each y so far. By symmetry, row y has its cell too.
        let mut columns: Vec<u64> = Vec::new();
        let is_taken =
            |columns: &[u64], y: i64| columns.get(y as usize / 64).is_some_and(|word| word >> (y & 63) & 1 == 1);
        // The diagonals that were passed over, each with the first row in which it might be taken.
        let mut open: Vec<(i64, i64)> = Vec::new();
        let (mut x, mut previous, mut highest, mut prepared, mut reach) = (-1, -2, -1, 0, i64::MIN);
        while previous != last {
            // Taken rows seldom touch, so the first step saves a mispredicted branch.
            x += 1 + i64::from(is_taken(&columns, x + 1));
            while is_taken(&columns, x) {
                x += 1;
            }
            let mut place = 0;
            let diagonal = loop {
                if place == open.len() {
                    let fresh = cells.store.len();
                    ensure!(fresh <= last, "condition (a) fails: a difference above {last} occurs before it");
                    if fresh == prepared {
                        let start = open.first().map_or(fresh, |&(diagonal, _)| diagonal);
                        prepared += (fresh / 8).clamp(64, 1 << 18);
                        cells.store.seal(start);
                        self.prepare(start, prepared);
                        reach = self.lower.first().map_or(i64::MAX, |lower| lower.reach);
                        self.check_limits(cells.store.bytes() + 8 * columns.len())?;
                    }
                    let offset = x - floor_phi(fresh);
                    if offset < reach && x + fresh > highest {
                        cells.store.push(Some(offset));
                        break fresh;
                    }
                    cells.store.push(None);
                    open.push((fresh, x));
                }
                let (diagonal, earliest) = open[place];
                if earliest > x || is_taken(&columns, x + diagonal) {
                    place += 1;
                    continue;
                }
                match self.first_unblocked(x, diagonal)? {
                    None => cells.dead.push(open.remove(place).0),
                    Some(row) if row == x && !self.has_single_move(x, diagonal)? => {
                        cells.store.set(diagonal, x - floor_phi(diagonal));
                        break open.remove(place).0;
                    }
                    Some(row) => open[place].1 = row.max(x + 1),
                }
            };
            if diagonal != previous + 1 {
                (cells.run_start, cells.highest_before_run) = (diagonal, highest);
            }
            let y = x + diagonal;
            if y as usize / 64 >= columns.len() {
                columns.resize(y as usize / 64 + 1024, 0);
            }
            columns[y as usize / 64] |= 1 << (y & 63);
            (previous, highest) = (diagonal, highest.max(y));
        }
        for (diagonal, _) in open {
            let is_dead = self.first_unblocked(x + 1, diagonal)?.is_none();
            ensure!(is_dead, "condition (a) fails: difference {diagonal} may still occur");
            cells.dead.push(diagonal);
        }
        cells.store.finish();
        Ok(cells)
    }

    fn check_limits(&self, own_bytes: usize) -> Result<()> {
        let bytes = own_bytes + self.proved.iter().map(|layer| layer.store.bytes()).sum::<usize>();
        self.context.check_memory(bytes as u128)?;
        self.context.check()
    }
}
