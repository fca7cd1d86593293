//! The cells of a tile that come from a checkpoint. They are not sought, but still rule others out.

use crate::table::bits;

#[derive(Clone, Copy, Default)]
pub struct TileCell {
    /// Within the tile.
    pub row: u32,
    pub column: u32,
}

/// Empty without a checkpoint.
#[derive(Default)]
pub struct Known {
    /// For each row, how many cells at its start are known.
    pub lens: Vec<usize>,
    /// For each row, those of them that have a Grundy value which no ending gave.
    pub valued: Vec<u64>,
    /// The same cells by value, and then in order.
    places: Vec<TileCell>,
    /// For each value, where its cells end in `places`.
    ends: Vec<usize>,
}

impl Known {
    pub fn cells_with(&self, value: u32) -> &[TileCell] {
        let Some(&end) = self.ends.get(value as usize) else { return &[] };
        &self.places[value.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end]
    }

    pub fn are_below(&self, value: u32) -> bool {
        self.ends.len() <= value as usize
    }

    /// Sorts the valued cells by counting. `values` are those of the tile.
    pub fn sort(&mut self, values: &[u32], width: usize) {
        let cells = || {
            self.valued.chunks(width.div_ceil(64)).enumerate().flat_map(|(row, words)| {
                let place = move |column| TileCell { row: row as u32, column: column as u32 };
                bits::members(words).map(move |column| (values[row * width + column] as usize, place(column)))
            })
        };
        let mut next = Vec::new();
        for (value, _) in cells() {
            next.resize(next.len().max(value + 1), 0);
            next[value] += 1;
        }
        let count = next.iter_mut().fold(0, |start, next| start + std::mem::replace(next, start));
        self.places.resize(count, TileCell::default());
        for (value, place) in cells() {
            self.places[next[value]] = place;
            next[value] += 1;
        }
        self.ends = next;
    }
}
