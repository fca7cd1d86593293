//! What a checkpoint holds: the verdict on every pair that the scan of a layer has tried.
//!
//! The verdicts are what takes the time. A resumed scan reads them back instead of looking at the lower layers,
//! and so rebuilds everything else exactly. No list of verdicts, however wrong, can put it in an impossible state.

use std::collections::BTreeMap;

use mexly_context::saved::{Saved, push_short, take_short, write_list, write_number};
use mexly_context::{Context, Result};

/// On the pair of the current free row and one diagonal. The diagonals are tried in increasing order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PairVerdict {
    #[default]
    Cell = 0,
    NotInThisRow = 1,
    Dead = 2,
}

/// Some equal verdicts in succession.
#[derive(Debug, Clone, Copy, Default)]
pub struct VerdictRun {
    pub verdict: PairVerdict,
    pub count: i64,
}

impl VerdictRun {
    /// Writes 4 * count + verdict, unless the run is empty.
    fn write(self, bytes: &mut Vec<u8>) {
        if self.count > 0 {
            push_short(bytes, (self.count << 2 | self.verdict as i64) as u64);
        }
    }

    /// The first run of `bytes`, and its length.
    fn read(bytes: &[u8]) -> Option<(Self, usize)> {
        let mut rest = bytes;
        let number = take_short(&mut rest).filter(|&number| number < 1 << 56)? as i64;
        let verdict = *[PairVerdict::Cell, PairVerdict::NotInThisRow, PairVerdict::Dead].get((number & 3) as usize)?;
        (number >= 4).then_some((Self { verdict, count: number >> 2 }, bytes.len() - rest.len()))
    }
}

/// The default one belongs to no checkpoint, and records nothing.
#[derive(Default)]
pub struct Journal {
    subject: Option<String>,
    /// The runs of each layer, by its fixed heaps.
    layers: BTreeMap<Vec<u32>, Vec<u8>>,
    /// Of all the layers but the current one.
    other_bytes: usize,
    is_changed: bool,
    /// The layer being scanned, whose runs are taken out of `layers`.
    fixed: Vec<u32>,
    runs: Vec<u8>,
    /// The runs from this byte on are still to be read back, after what is left of `unread`.
    next_byte: usize,
    unread: VerdictRun,
    /// Comes after `runs`, and may still grow.
    latest: VerdictRun,
}

impl Journal {
    /// Reads the part `subject` of the checkpoint, if there is one.
    pub fn open(subject: String, context: &Context) -> Result<Self> {
        let mut journal = Self::default();
        journal.learn(&subject, context)?;
        journal.subject = context.checkpoint().map(|_| subject);
        Ok(journal)
    }

    /// Takes the layers of the part `subject` that go further than its own.
    pub fn learn(&mut self, subject: &str, context: &Context) -> Result<()> {
        let Some(mut saved) = Saved::open(subject, context)? else { return Ok(()) };
        for _ in 0..saved.number()? {
            let (fixed, runs) = (saved.whole_list()?, saved.whole_list()?);
            let mut rest = &runs[..];
            while let Some((_, length)) = VerdictRun::read(rest) {
                rest = &rest[length..];
            }
            saved.require(!runs.is_empty() && rest.is_empty())?;
            let own = self.layers.entry(fixed).or_default();
            if own.len() < runs.len() {
                self.other_bytes += runs.len() - own.len();
                *own = runs;
            }
            context.check_memory(self.other_bytes as u128)?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.other_bytes + self.runs.len()
    }

    pub fn begin(&mut self, fixed: &[u32]) {
        self.runs = self.layers.remove(fixed).unwrap_or_default();
        self.other_bytes -= self.runs.len();
        (self.fixed, self.next_byte, self.unread) = (fixed.to_vec(), 0, VerdictRun::default());
    }

    pub fn end(&mut self) {
        std::mem::take(&mut self.latest).write(&mut self.runs);
        if !self.runs.is_empty() {
            self.other_bytes += self.runs.len();
            self.layers.insert(self.fixed.clone(), std::mem::take(&mut self.runs));
        }
    }

    /// The verdicts that come next, if an earlier run got further than this one has.
    #[inline]
    pub fn ahead(&mut self) -> Option<VerdictRun> {
        if self.unread.count == 0 && self.next_byte < self.runs.len() {
            let (run, length) = VerdictRun::read(&self.runs[self.next_byte..])?;
            (self.unread, self.next_byte) = (run, self.next_byte + length);
            if self.next_byte == self.runs.len() {
                self.next_byte -= length;
                self.runs.truncate(self.next_byte);
                self.latest = run;
            }
        }
        (self.unread.count > 0).then_some(self.unread)
    }

    /// Passes some of the verdicts that are [ahead](Self::ahead), or else records new ones.
    #[inline]
    pub fn advance(&mut self, verdict: PairVerdict, count: i64) {
        if self.unread.count > 0 {
            self.unread.count -= count;
        } else if self.subject.is_some() {
            if verdict != self.latest.verdict {
                std::mem::replace(&mut self.latest, VerdictRun { verdict, count: 0 }).write(&mut self.runs);
                self.next_byte = self.runs.len();
            }
            self.latest.count += count;
            self.is_changed = true;
        }
    }

    pub fn save_if_due(&mut self, context: &Context) {
        if self.is_changed && context.checkpoint().is_some_and(|checkpoint| checkpoint.is_due()) {
            self.save(context);
        }
    }

    pub fn save(&mut self, context: &Context) {
        let (Some(subject), Some(checkpoint), true) = (&self.subject, context.checkpoint(), self.is_changed) else {
            return;
        };
        let length = self.runs.len();
        self.latest.write(&mut self.runs);
        let current = (!self.runs.is_empty()).then_some((&self.fixed, &self.runs));
        checkpoint.save(subject, &|out| {
            write_number(out, self.layers.len() + current.iter().len())?;
            let mut layers = self.layers.iter().chain(current);
            layers.try_for_each(|(fixed, runs)| write_list(out, fixed).and_then(|()| write_list(out, runs)))
        });
        self.runs.truncate(length);
    }
}
