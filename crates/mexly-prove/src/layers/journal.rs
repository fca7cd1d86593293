//! What a checkpoint holds: the verdict on every pair that the scan of a layer has tried.
//!
//! The verdicts are what takes the time. A resumed scan reads them back instead of looking at the lower layers,
//! and so rebuilds everything else exactly. No list of verdicts, however wrong, can put it in an impossible state.

use std::collections::BTreeMap;

use mexly_context::saved::{Saved, write_list, write_number};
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
    /// Writes 4 * count + verdict in base 128, from the lowest digit on, with 128 added to all but the last.
    fn write(self, bytes: &mut Vec<u8>) {
        let mut number = self.count << 2 | self.verdict as i64;
        while number > 0 {
            bytes.push((number & 127) as u8 | u8::from(number > 127) << 7);
            number >>= 7;
        }
    }

    /// The first run of `bytes`, and its length.
    fn read(bytes: &[u8]) -> Option<(Self, usize)> {
        let digits = &bytes[..=bytes.iter().take(8).position(|&byte| byte < 128)?];
        let number = digits.iter().rfold(0, |number, digit| number << 7 | i64::from(digit & 127));
        let verdict = *[PairVerdict::Cell, PairVerdict::NotInThisRow, PairVerdict::Dead].get((number & 3) as usize)?;
        (number >= 4).then_some((Self { verdict, count: number >> 2 }, digits.len()))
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
    /// Reads the checkpoint of `context`, if it has one.
    pub fn open(subject: String, context: &Context) -> Result<Self> {
        let mut journal = Self::default();
        if let Some(mut saved) = Saved::open(&subject, context)? {
            for _ in 0..saved.number()? {
                let (mut fixed, mut runs) = (Vec::new(), Vec::new());
                saved.list(&mut fixed, usize::MAX)?;
                saved.list(&mut runs, usize::MAX)?;
                let mut rest = &runs[..];
                while let Some((_, length)) = VerdictRun::read(rest) {
                    rest = &rest[length..];
                }
                journal.other_bytes += runs.len();
                context.check_memory(journal.other_bytes as u128)?;
                if runs.is_empty() || !rest.is_empty() || journal.layers.insert(fixed, runs).is_some() {
                    return Err(saved.checkpoint.damaged("the record of a layer cannot be read"));
                }
            }
        }
        journal.subject = context.checkpoint().map(|_| subject);
        Ok(journal)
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
