//! The rows and columns that cells have taken.

use super::rows::LayerRows;

/// A set of numbers, none of them below its base.
#[derive(Debug, Default)]
pub struct Taken {
    base: i64,
    words: Vec<u64>,
}

impl Taken {
    fn restart(&mut self, base: i64) {
        self.base = base;
        self.words.clear();
    }

    #[inline]
    pub fn contains(&self, number: i64) -> bool {
        let at = (number - self.base) as usize;
        self.words.get(at / 64).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, number: i64) {
        let at = (number - self.base) as usize;
        if at / 64 >= self.words.len() {
            self.words.resize(at / 64 + 64, 0);
        }
        self.words[at / 64] |= 1 << (at % 64);
    }

    /// The least number from `start` on that is not in the set.
    #[inline]
    pub fn next_free(&self, start: i64) -> i64 {
        // Taken numbers seldom touch, so the first step saves a mispredicted branch.
        let start = start + i64::from(self.contains(start));
        (start..).find(|&number| !self.contains(number)).expect("the set is finite")
    }
}

/// The y's of a layer in the making. The mirror image of a cell makes its y a taken row too.
///
/// A bit for every y would outweigh the layer, so those of sealed cells are read back a stretch at a time.
#[derive(Default)]
pub struct Columns {
    /// Of the cells since the last seal. A new cell can share a column with no others.
    pub unsealed: Taken,
    /// Of the sealed cells, from the current row up to `known`.
    ahead: Taken,
    known: i64,
}

impl Columns {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.unsealed.words[..]) + size_of_val(&self.ahead.words[..])
    }

    /// To be called when all of `rows` is sealed.
    pub fn forget(&mut self, rows: &LayerRows) {
        self.unsealed.restart(rows.columns_end());
    }

    /// The least row from `row` on that is no y. Calls must not go backwards.
    #[inline]
    pub fn next_free(&mut self, mut row: i64, rows: &LayerRows) -> i64 {
        const STRETCH: i64 = 2048;
        while row < self.unsealed.base {
            if row >= self.known {
                self.known = self.unsealed.base.min(row + STRETCH);
                self.ahead.restart(row);
                rows.for_each_column(row..self.known, |y| self.ahead.insert(y));
            }
            row = self.ahead.next_free(row);
            if row < self.known {
                return row;
            }
        }
        self.unsealed.next_free(row)
    }
}
