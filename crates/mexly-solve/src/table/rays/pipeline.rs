//! Threads form a pipeline: each fills one tile of rows, and hands every value's marks to the next
//! tile as soon as it has placed that value.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender};

use mexly_context::saved::{Saved, write_number};
use mexly_context::{Context, Result};

use super::tile::{Tile, TileLayout, ValueMarks};
use crate::table::Totals;
use crate::table::kernel::TASK;

/// The marks of consecutive values.
pub struct MarkBatch {
    first_value: u32,
    marks: Vec<ValueMarks>,
}

impl MarkBatch {
    fn bytes(&self) -> usize {
        self.marks.iter().map(ValueMarks::bytes).sum()
    }
}

/// What the tiles that are being filled at one time share.
pub struct Pipeline<'a> {
    pub layout: TileLayout<'a>,
    has_values: bool,
    /// How many values have marks, or had them. Only a tile that has seen all the others adds more.
    values: AtomicU32,
    /// The bytes of the tiles and of the marks that are kept.
    bytes: AtomicUsize,
    /// Of the values that have been placed since they were last taken.
    totals: Mutex<Totals>,
    /// How many cells of the box have a value.
    done: AtomicUsize,
    context: &'a Context,
}

impl<'a> Pipeline<'a> {
    const VALUES_OF_A_BATCH: u32 = 32;

    pub fn new(layout: TileLayout<'a>, has_values: bool, tile_bytes: usize, context: &'a Context) -> Self {
        let (values, totals, done) = Default::default();
        Self { layout, has_values, values, bytes: tile_bytes.into(), totals, done, context }
    }

    pub fn take_totals(&self) -> Totals {
        std::mem::take(&mut self.totals.lock().expect("no tile has panicked"))
    }

    /// Writes the frontier between two tiles, where `batches` wait.
    pub fn write(&self, batches: &[MarkBatch], out: &mut dyn Write) -> io::Result<()> {
        self.layout.moves.begin_frontier(out)?;
        write_number(out, self.values.load(Relaxed) as usize)?;
        write_number(out, batches.len())?;
        batches.iter().try_for_each(|batch| {
            write_number(out, batch.first_value as usize)?;
            write_number(out, batch.marks.len())?;
            batch.marks.iter().try_for_each(|marks| marks.write(out))
        })
    }

    /// Goes on from a frontier at `row`, and returns the batches that wait there.
    pub fn read(&self, saved: &mut Saved<'_>, row: usize) -> Result<Vec<MarkBatch>> {
        self.done.store(row * self.layout.width, Relaxed);
        self.values.store(saved.number()? as u32, Relaxed);
        let mut batches = Vec::new();
        for _ in 0..saved.number()? {
            let first_value = saved.number()? as u32;
            let marks = (0..saved.number()?).map(|_| self.layout.read_marks(saved)).collect::<Result<_>>()?;
            let batch = MarkBatch { first_value, marks };
            self.context.check_memory((self.bytes.fetch_add(batch.bytes(), Relaxed) + batch.bytes()) as u128)?;
            batches.push(batch);
        }
        Ok(batches)
    }

    /// Fills a tile with the values that come in, then with new ones, and passes them all on.
    pub fn fill(&self, tile: &mut Tile, incoming: Receiver<MarkBatch>, outgoing: Sender<MarkBatch>) -> Result<()> {
        let (layout, bbox) = (&self.layout, &self.layout.moves.bbox);
        let is_last = tile.first_row + tile.prefixes.len() == bbox.rows();
        // In two heaps, a value that stands in every column can stand nowhere else.
        let fills_columns = layout.moves.rays.iter().any(|ray| ray.is_whole && ray.start[..] == [1, 0]);

        let goes_on = || self.context.check().is_ok();
        let pass = |tile: &mut Tile, mut batch: MarkBatch| {
            self.bytes.fetch_sub(batch.bytes(), Relaxed);
            let mut counts = Vec::with_capacity(batch.marks.len());
            for (value, marks) in (batch.first_value..).zip(&mut batch.marks) {
                let before = marks.placed;
                tile.place(value, marks, layout, &goes_on);
                counts.push(marks.placed - before);
            }
            // An abandoned tile leaves its marks half made, so they must not reach the next one.
            self.context.check()?;
            let placed: usize = counts.iter().sum();
            let done = (self.done.fetch_add(placed, Relaxed) + placed) as u64;
            let mut totals = self.totals.lock().expect("no tile has panicked");
            (batch.first_value..).zip(counts).for_each(|(value, count)| totals.add_copies(value, count));
            drop(totals);
            let is_spent =
                fills_columns && batch.first_value > 0 && batch.marks.iter().all(|marks| marks.placed == bbox.width());
            if !is_last && !is_spent {
                self.bytes.fetch_add(batch.bytes(), Relaxed);
                // The next tile stops listening only when it has failed, and it reports that itself.
                _ = outgoing.send(batch);
            }
            self.context.check_memory(self.bytes.load(Relaxed) as u128)?;
            if self.has_values { self.context.advance(TASK, done, Some(bbox.cells() as u64)) } else { Ok(()) }
        };
        incoming.into_iter().try_for_each(|batch| pass(tile, batch))?;
        while self.values.load(Relaxed) == 0 || self.has_values && !tile.is_full(self.values.load(Relaxed)) {
            let most = if self.has_values { Self::VALUES_OF_A_BATCH } else { 1 };
            let count = ((1 << 24) / layout.bytes_per_value()).clamp(1, most.into()) as u32;
            let marks = (0..count).map(|_| layout.marks()).collect();
            let batch = MarkBatch { first_value: self.values.fetch_add(count, Relaxed), marks };
            self.bytes.fetch_add(batch.bytes(), Relaxed);
            pass(tile, batch)?;
        }
        Ok(())
    }
}
