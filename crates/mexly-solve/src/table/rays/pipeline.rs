//! Threads form a pipeline: each fills one tile of rows, and hands every value's marks to the next
//! tile as soon as it has placed that value.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender};

use mexly_context::saved::{Saved, write_number};
use mexly_context::{Context, Result};

use super::tile::{Layout, Marks, Tile};
use crate::table::Totals;
use crate::table::kernel::TASK;

/// The marks of consecutive values.
pub struct Parcel {
    first_value: u32,
    marks: Vec<Marks>,
}

impl Parcel {
    fn bytes(&self) -> usize {
        self.marks.iter().map(Marks::bytes).sum()
    }
}

pub struct Pipeline<'a> {
    pub layout: Layout<'a>,
    has_values: bool,
    /// How many values have marks, or had them. Only a tile that has seen all the others adds more.
    values: AtomicU32,
    /// The bytes of the tiles and of the marks that are kept.
    bytes: AtomicUsize,
    /// Of the values that have been placed since they were last taken.
    totals: Mutex<Totals>,
    /// How many cells of the board have a value.
    done: AtomicUsize,
    context: &'a Context,
}

impl<'a> Pipeline<'a> {
    const PARCEL: u32 = 32;

    pub fn new(layout: Layout<'a>, has_values: bool, tile_bytes: usize, context: &'a Context) -> Self {
        let (values, totals, done) = Default::default();
        Self { layout, has_values, values, bytes: tile_bytes.into(), totals, done, context }
    }

    pub fn take_totals(&self) -> Totals {
        std::mem::take(&mut self.totals.lock().expect("no tile has panicked"))
    }

    /// Writes the frontier between two tiles, where `parcels` wait.
    pub fn write(&self, parcels: &[Parcel], out: &mut dyn Write) -> io::Result<()> {
        self.layout.moves.begin_frontier(out)?;
        write_number(out, self.values.load(Relaxed) as usize)?;
        write_number(out, parcels.len())?;
        parcels.iter().try_for_each(|parcel| {
            write_number(out, parcel.first_value as usize)?;
            write_number(out, parcel.marks.len())?;
            parcel.marks.iter().try_for_each(|marks| marks.write(out))
        })
    }

    /// Goes on from a frontier at `row`, and returns the parcels that wait there.
    pub fn read(&self, saved: &mut Saved<'_>, row: usize) -> Result<Vec<Parcel>> {
        self.done.store(row * self.layout.width, Relaxed);
        self.values.store(saved.number()? as u32, Relaxed);
        let mut parcels = Vec::new();
        for _ in 0..saved.number()? {
            let first_value = saved.number()? as u32;
            let marks = (0..saved.number()?).map(|_| self.layout.read_marks(saved)).collect::<Result<_>>()?;
            let parcel = Parcel { first_value, marks };
            self.context.check_memory((self.bytes.fetch_add(parcel.bytes(), Relaxed) + parcel.bytes()) as u128)?;
            parcels.push(parcel);
        }
        Ok(parcels)
    }

    /// Fills a tile with the values that come in, then with new ones, and passes them all on.
    pub fn fill(&self, tile: &mut Tile, incoming: Receiver<Parcel>, outgoing: Sender<Parcel>) -> Result<()> {
        let (layout, board) = (&self.layout, &self.layout.moves.board);
        let is_last = tile.first_row + tile.prefixes.len() == board.rows();
        // In two heaps, a value that stands in every column can stand nowhere else.
        let fills_columns = layout.moves.rays.iter().any(|ray| ray.is_whole && ray.start[..] == [1, 0]);

        let goes_on = || self.context.check().is_ok();
        let pass = |tile: &mut Tile, mut parcel: Parcel| {
            self.bytes.fetch_sub(parcel.bytes(), Relaxed);
            let mut counts = Vec::with_capacity(parcel.marks.len());
            for (value, marks) in (parcel.first_value..).zip(&mut parcel.marks) {
                let before = marks.placed;
                tile.place(value, marks, layout, &goes_on);
                counts.push(marks.placed - before);
            }
            // An abandoned tile leaves its marks half made, so they must not reach the next one.
            self.context.check()?;
            let placed: usize = counts.iter().sum();
            let done = (self.done.fetch_add(placed, Relaxed) + placed) as u64;
            let mut totals = self.totals.lock().expect("no tile has panicked");
            (parcel.first_value..).zip(counts).for_each(|(value, count)| totals.add_copies(value, count));
            drop(totals);
            let is_spent = fills_columns
                && parcel.first_value > 0
                && parcel.marks.iter().all(|marks| marks.placed == board.width());
            if !is_last && !is_spent {
                self.bytes.fetch_add(parcel.bytes(), Relaxed);
                // The next tile stops listening only when it has failed, and it reports that itself.
                _ = outgoing.send(parcel);
            }
            self.context.check_memory(self.bytes.load(Relaxed) as u128)?;
            if self.has_values { self.context.advance(TASK, done, Some(board.cells() as u64)) } else { Ok(()) }
        };
        incoming.into_iter().try_for_each(|parcel| pass(tile, parcel))?;
        while self.values.load(Relaxed) == 0 || self.has_values && !tile.is_full(self.values.load(Relaxed)) {
            let count = if self.has_values {
                ((1 << 24) / layout.bytes_per_value()).clamp(1, Self::PARCEL.into()) as u32
            } else {
                1
            };
            let marks = (0..count).map(|_| layout.marks()).collect();
            let parcel = Parcel { first_value: self.values.fetch_add(count, Relaxed), marks };
            self.bytes.fetch_add(parcel.bytes(), Relaxed);
            pass(tile, parcel)?;
        }
        Ok(())
    }
}
