//! The layers below the one in hand, and the moves that lead to their cells.

use mexly_context::Context;
use mexly_numbers::Quadratic;

use super::cell::Cell;
use super::store::{NO_CELL, RowStore};

/// A layer that has passed the finite test, on the diagonals `first..=last`.
pub struct ProvedLayer {
    pub store: RowStore,
    pub first: i64,
    pub last: i64,
    pub alpha: i64,
    pub error: Quadratic,
    /// A diagonal, and the rows from there on, around the one that was last asked for.
    pub at_hand: (i64, Vec<i64>),
}

impl ProvedLayer {
    /// The cell on a diagonal, which is negative in the mirror half.
    #[inline(always)]
    fn cell(&mut self, diagonal: i64) -> Option<Cell> {
        let c = diagonal.abs();
        if !(0..self.at_hand.1.len() as i64).contains(&(c - self.at_hand.0)) {
            self.fetch(c);
        }
        let x = self.at_hand.1[(c - self.at_hand.0) as usize];
        (x != NO_CELL).then(|| Cell { c: diagonal, x: if diagonal < 0 { x + c } else { x } })
    }

    #[inline(never)]
    fn fetch(&mut self, c: i64) {
        self.extend(c + 1);
        let start = (c - 1024).max(0);
        self.at_hand = (start, self.store.rows(start..c + 2048));
    }

    /// By the theorem, the free rows go on taking the diagonals in order, with x(c) = c + j + alpha.
    fn extend(&mut self, end: i64) {
        while let Some(from) = self.store.last().filter(|last| last.c + 1 < end) {
            let next = self.store.cell(from.x - from.c - self.alpha + 1).expect("the window leaves no gap");
            self.store.append(self.store.follow(from, next), i64::MAX);
        }
    }
}

/// A way to take something from the fixed heaps.
pub struct WayDown {
    /// The index of the layer that it leads to.
    pub layer: usize,
    /// Of the amounts taken.
    pub xor: i64,
    pub one_heap: bool,
    /// On the diagonals in hand, no cell with a lower offset has such a move to a P-position.
    pub reach: i64,
}

/// The proved layers that moves from one layer reach.
pub struct LowerLayers<'a> {
    pub proved: &'a mut [ProvedLayer],
    /// In order of reach.
    pub lower: Vec<WayDown>,
    /// A power of two above every xor.
    period: i64,
    pub context: &'a Context,
}

impl<'a> LowerLayers<'a> {
    pub fn new(proved: &'a mut [ProvedLayer], lower: Vec<WayDown>, context: &'a Context) -> Self {
        let widest = lower.iter().map(|lower| lower.xor as u64).max().unwrap_or(0);
        Self { proved, lower, period: (widest + 1).next_power_of_two() as i64, context }
    }

    /// Takes the diagonals `start..end` in hand. Every other method is asked only about those.
    ///
    /// A move ends at most `xor` diagonals away, over which floor(c * phi) falls by at most twice that.
    /// Mirror cells have offsets above 0.
    pub fn prepare(&mut self, start: i64, end: i64) {
        for WayDown { layer, xor, reach, .. } in &mut self.lower {
            let ProvedLayer { store, alpha, .. } = &self.proved[*layer];
            let stored = store.spans(start - *xor..end + *xor).map(|span| span.extremes.bottom.offset());
            let unstored = (end + *xor > store.len()).then_some(alpha - 1);
            let mirrored = (start < *xor).then_some(0);
            *reach = stored.chain(unstored).chain(mirrored).fold(i64::MAX, i64::min) - 2 * *xor;
        }
        self.lower.sort_by_key(|lower| lower.reach);
    }

    /// Whether amounts with xor 0, some of them from the fixed heaps, lead from a cell to a P-position.
    pub fn has_xor_move(&mut self, from: Cell) -> bool {
        let offset = from.offset();
        for &WayDown { layer, xor, .. } in self.lower.iter().take_while(|lower| lower.reach <= offset) {
            // Taking b from x and (b xor d) from y lowers the diagonal by d - 2(b and d).
            let mut shared = 0;
            loop {
                let to = self.proved[layer].cell(from.c - xor + 2 * shared);
                if to.is_some_and(|to| {
                    to.x <= from.x && to.y() <= from.y() && (from.x - to.x) ^ (from.y() - to.y()) == xor
                }) {
                    return true;
                }
                if shared == xor {
                    break;
                }
                shared = ((shared | !xor) + 1) & xor;
            }
        }
        false
    }

    /// Whether lowering one fixed heap alone leads from a cell to a P-position.
    pub fn has_single_move(&mut self, from: Cell) -> bool {
        let offset = from.offset();
        let mut near = self.lower.iter().take_while(|lower| lower.reach <= offset);
        near.any(|lower| lower.one_heap && self.proved[lower.layer].cell(from.c) == Some(from))
    }

    /// The first row, from that of `from` on, in which its diagonal has no xor move to a lower P-position.
    /// Such a move still exists a period further on, so `None` means that there never is one.
    pub fn first_unblocked(&mut self, from: Cell) -> Option<i64> {
        (from.x..from.x + self.period).find(|&x| !self.has_xor_move(Cell { x, ..from }))
    }

    /// How far from `start` towards `end` no cell that is not above `top` has any move to a lower P-position.
    ///
    /// Such a move raises no row, and ends at most `xor` diagonals back.
    pub fn clear_until(&mut self, start: i64, mut end: i64, top: Cell) -> i64 {
        for &WayDown { layer, xor, .. } in self.lower.iter().take_while(|lower| lower.reach <= top.offset()) {
            if start < xor {
                return start;
            }
            let layer = &mut self.proved[layer];
            layer.extend(end + xor);
            let level = Cell { c: top.c - xor, ..top };
            let mut near = layer.store.spans(start - xor..end + xor);
            if let Some(low) = near.find(|span| !span.extremes.bottom.is_above(level)) {
                end = start.max(low.start - xor);
            }
        }
        end
    }

    pub fn bytes(&self) -> usize {
        self.proved.iter().map(|layer| layer.store.bytes() + size_of_val(&layer.at_hand.1[..])).sum()
    }
}
