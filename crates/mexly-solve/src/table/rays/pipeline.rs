//! Threads form a pipeline: each fills one tile of rows, and hands every value's marks to the next
//! tile as soon as it has placed that value.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender};

use mexly_context::{Context, Result};

use super::tile::{Layout, Marks, Tile};
use crate::table::Totals;
use crate::table::kernel::TASK;

/// The marks of consecutive values.
pub struct Parcel {
    first_value: u32,
    marks: Vec<Marks>,
}

pub struct Pipeline<'a> {
    pub layout: Layout<'a>,
    has_values: bool,
    /// How many values have marks, or had them. Only a tile that has seen all the others adds more.
    values: AtomicU32,
    /// The bytes of the tiles and of the marks that are kept.
    bytes: AtomicUsize,
    /// Of the values that have been placed.
    pub totals: Mutex<Totals>,
    context: &'a Context,
}

impl<'a> Pipeline<'a> {
    const PARCEL: u32 = 32;

    pub fn new(layout: Layout<'a>, has_values: bool, tile_bytes: usize, context: &'a Context) -> Self {
        Self { layout, has_values, values: 0.into(), bytes: tile_bytes.into(), totals: Mutex::default(), context }
    }

    /// Fills a tile with the values that come in, then with new ones, and passes them all on.
    pub fn fill(&self, tile: &mut Tile, incoming: Receiver<Parcel>, outgoing: Sender<Parcel>) -> Result<()> {
        let (layout, board) = (&self.layout, &self.layout.moves.board);
        let is_last = tile.first_row + tile.prefixes.len() == board.rows();
        // In two heaps, a value that stands in every column can stand nowhere else.
        let fills_columns = layout.moves.rays.iter().any(|ray| ray.is_whole && ray.start[..] == [1, 0]);
        let size = |parcel: &Parcel| parcel.marks.iter().map(Marks::bytes).sum::<usize>();

        let goes_on = || self.context.check().is_ok();
        let pass = |tile: &mut Tile, mut parcel: Parcel| {
            self.bytes.fetch_sub(size(&parcel), Relaxed);
            let mut counts = Vec::with_capacity(parcel.marks.len());
            for (value, marks) in (parcel.first_value..).zip(&mut parcel.marks) {
                let before = marks.placed;
                tile.place(value, marks, layout, &goes_on);
                counts.push(marks.placed - before);
            }
            // An abandoned tile leaves its marks half made, so they must not reach the next one.
            self.context.check()?;
            let mut totals = self.totals.lock().expect("no tile has panicked");
            (parcel.first_value..).zip(counts).for_each(|(value, count)| totals.add_copies(value, count));
            let done = totals.positions as u64;
            drop(totals);
            let is_spent = fills_columns
                && parcel.first_value > 0
                && parcel.marks.iter().all(|marks| marks.placed == board.width());
            if !is_last && !is_spent {
                self.bytes.fetch_add(size(&parcel), Relaxed);
                // The next tile stops listening only when it has failed, and it reports that itself.
                _ = outgoing.send(parcel);
            }
            self.context.check_memory(self.bytes.load(Relaxed) as u128)?;
            if self.has_values { self.context.advance(TASK, done, Some(board.cells() as u64)) } else { Ok(()) }
        };
        incoming.into_iter().try_for_each(|parcel| pass(tile, parcel))?;
        while self.values.load(Relaxed) == 0 || self.has_values && !tile.is_full() {
            let count = if self.has_values {
                ((1 << 24) / layout.bytes_per_value()).clamp(1, Self::PARCEL.into()) as u32
            } else {
                1
            };
            let marks = (0..count).map(|_| layout.marks()).collect();
            let parcel = Parcel { first_value: self.values.fetch_add(count, Relaxed), marks };
            self.bytes.fetch_add(size(&parcel), Relaxed);
            pass(tile, parcel)?;
        }
        Ok(())
    }
}
