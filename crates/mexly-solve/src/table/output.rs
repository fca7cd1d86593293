//! Passes on the wanted cells of a kernel's box.

use std::ops::Range;

use mexly_context::{Context, Result};

use super::keep::{Bookmark, CellRecord};
use super::region::CellSpan;
use super::tally::CellReceiver;
use super::{Cell, Cells, Quantity, Totals, bits};

/// Where a kernel sends its cells. With a checkpoint it also has the cells of earlier runs: see [`super::keep`].
pub struct KernelOutput<'a, 's> {
    spans: Box<dyn Iterator<Item = Result<CellSpan>> + 'a>,
    /// What is left of the current span. It is empty only when all is sent.
    pending: Range<usize>,
    want: Quantity,
    pub receiver: &'a mut CellReceiver<'s>,
    pub sent: u128,
    words: Vec<u64>,
    pub record: Option<&'a mut CellRecord>,
    pub bookmark: Option<Bookmark<'a>>,
    pub context: &'a Context,
    /// Counts any work beyond the kernel's estimate.
    pub meter: &'a Context,
}

impl<'a, 's> KernelOutput<'a, 's> {
    pub fn new(
        spans: impl Iterator<Item = Result<CellSpan>> + 'a,
        want: Quantity,
        receiver: &'a mut CellReceiver<'s>,
        [context, meter]: [&'a Context; 2],
    ) -> Result<Self> {
        let (spans, words) = (Box::new(spans), Vec::new());
        let mut output =
            Self { spans, pending: 0..0, want, receiver, sent: 0, words, record: None, bookmark: None, context, meter };
        output.advance()?;
        Ok(output)
    }

    /// For spans that begin where `bookmark` stands.
    pub fn resumed(self, record: Option<&'a mut CellRecord>, bookmark: Option<Bookmark<'a>>) -> Self {
        Self { sent: self.sent + bookmark.as_ref().map_or(0, Bookmark::sent), record, bookmark, ..self }
    }

    /// The next wanted cells, or `None` when all are sent.
    pub fn wanted(&self) -> Option<Range<usize>> {
        (!self.pending.is_empty()).then(|| self.pending.clone())
    }

    pub fn wants(&self, cell: usize) -> bool {
        self.pending.contains(&cell)
    }

    /// Takes the cells from number `start` on. No wanted cell before them may have been left out.
    /// Grundy values serve for outcomes too.
    pub fn push(&mut self, start: usize, cells: Cells<'_>) -> Result<()> {
        let end = start + cells.len();
        while let Some(wanted) = self.wanted().filter(|wanted| wanted.start < end) {
            self.pending.start = wanted.end.min(end);
            self.send(cells, wanted.start - start..self.pending.start - start)?;
            self.advance()?;
        }
        Ok(())
    }

    /// Like [`KernelOutput::push`], but the cells whose bits are set in `absent` do not exist.
    pub fn push_except(&mut self, start: usize, cells: Cells<'_>, absent: &[u64]) -> Result<()> {
        const GAP: &[Cell] = &[const { Cell::Absent }; 64];
        let mut words = Vec::new();
        let mut done = 0;
        while done < cells.len() {
            let gap = (bits::window(absent, done).trailing_ones() as usize).min(cells.len() - done);
            self.push(start + done, Cells::General(&GAP[..gap]))?;
            done += gap;
            let end = bits::next(absent, done).map_or(cells.len(), |end| end.min(cells.len()));
            self.push(start + done, slice(cells, done..end, &mut words))?;
            done = end;
        }
        Ok(())
    }

    /// Whether exactly these cells are wanted next, and only for their totals.
    pub fn takes_totals(&mut self, cells: Range<usize>) -> bool {
        self.pending == cells && self.record.is_none() && self.totals().is_some()
    }

    /// Takes the totals of the wanted cells before `end`, in place of those cells.
    pub fn push_totals(&mut self, end: usize, totals: &Totals) -> Result<()> {
        self.totals().into_iter().for_each(|all| all.absorb(totals));
        self.sent += (end - std::mem::replace(&mut self.pending.start, end)) as u128;
        self.advance()
    }

    fn totals(&mut self) -> Option<&mut Totals> {
        self.receiver.tally()?.as_totals()
    }

    fn send(&mut self, cells: Cells<'_>, range: Range<usize>) -> Result<()> {
        self.sent += range.len() as u128;
        match cells {
            Cells::Grundy(values) if self.want == Quantity::Outcomes => {
                let word =
                    |values: &[u32]| values.iter().rev().fold(0, |word, &value| word << 1 | u64::from(value == 0));
                self.words.clear();
                self.words.extend(values[range.clone()].chunks(64).map(word));
                self.receiver.add(Cells::Losing { words: &self.words, len: range.len() }, self.context)
            }
            _ => self.receiver.add(slice(cells, range, &mut self.words), self.context),
        }
    }

    fn advance(&mut self) -> Result<()> {
        while self.pending.is_empty() {
            match self.spans.next().transpose()? {
                Some(CellSpan::Inside(cells)) => self.pending = cells,
                Some(CellSpan::Absent(count)) => {
                    (0..count).try_for_each(|_| self.send(Cells::General(&[Cell::Absent]), 0..1))?
                }
                None => break,
            }
        }
        Ok(())
    }
}

fn slice<'a>(cells: Cells<'a>, range: Range<usize>, buffer: &'a mut Vec<u64>) -> Cells<'a> {
    match cells {
        _ if range.len() == cells.len() => cells,
        Cells::Grundy(values) => Cells::Grundy(&values[range]),
        Cells::LosingOptions(counts) => Cells::LosingOptions(&counts[range]),
        Cells::Fates(fates) => Cells::Fates(&fates[range]),
        Cells::General(cells) => Cells::General(&cells[range]),
        Cells::Losing { words, .. } => {
            let len = range.len();
            buffer.clear();
            buffer.resize(len.div_ceil(64), 0);
            bits::copy(words, range, buffer, 0);
            Cells::Losing { words: buffer, len }
        }
    }
}
