//! Remembers what long runs of options came to. Many positions have the same run, or one that goes a little further.

use mexly_compile::Line;

use crate::table::general::store::{ABSENT, Code, Codes};

/// A shorter run is read in less time than it is looked up.
pub const SHORTEST: usize = 32;
const WAYS: usize = 4;
const FIRST_ENTRIES: usize = 256;
/// Where runs are never met again, one in so many is still tried.
const PARTS_OF_TRIALS: usize = 16;
const MOST_CREDIT: usize = 1 << 20;

/// A cache of *summaries*, each a few words, of the first turns along a line.
pub struct SharedRuns {
    entries: Vec<Entry>,
    summaries: Vec<u64>,
    words: usize,
    most_bytes: usize,
    evictions: usize,
    /// How many options may yet be read into new summaries. Those that prove useful earn it back.
    credit: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The line, and a number that tells apart different summaries of it.
    key: [i64; 3],
    /// How many turns its summary covers.
    done: u32,
    /// The number of that summary, from 1.
    place: u32,
}

impl Entry {
    /// Word by word, since a wider read of a key that was just written must wait for it.
    #[inline(always)]
    fn is_of(&self, [first, stride, tag]: [i64; 3]) -> bool {
        self.key[0] == first && self.place != 0 && self.key[1] == stride && self.key[2] == tag
    }
}

/// Whether a run is better read from its last cell, so that it begins at the end that neighbours of `own` share.
#[inline(always)]
pub fn is_backward(cells: Line, count: usize, own: usize) -> bool {
    cells.first.abs_diff(own as i64) < cells.at(count - 1).abs_diff(own as i64)
}

impl SharedRuns {
    pub fn new(most_bytes: usize) -> Self {
        Self {
            entries: Vec::new(),
            summaries: Vec::new(),
            words: 1,
            most_bytes,
            evictions: 0,
            credit: MOST_CREDIT / 16,
        }
    }

    /// Forgets all, and keeps summaries of so many words from now on.
    pub fn restart(&mut self, words: usize) {
        self.entries.fill(Entry::default());
        self.summaries.clear();
        (self.words, self.evictions) = (words, 0);
        while self.entries.len() > WAYS && !self.has_room_for(self.entries.len()) {
            self.entries.truncate(self.entries.len() / 2);
        }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    fn has_room_for(&self, entries: usize) -> bool {
        entries * (size_of::<Entry>() + 8 * self.words) <= self.most_bytes
    }

    /// A summary of the first turns of a run, and how many those are. It starts as zeros, and `add` takes each turn's
    /// step and code into it.
    #[inline(always)]
    pub fn summary<C: Codes + ?Sized>(
        &mut self,
        (turns, count, tag): (Line, usize, i64),
        codes: &C,
        mut add: impl FnMut(&mut [u64], usize, Code),
    ) -> Option<(&[u64], usize)> {
        let index = self.find([turns.first, turns.stride, tag], u32::try_from(count).ok()?)?;
        let entry = &mut self.entries[index];
        let (summary, mut done) =
            (&mut self.summaries[(entry.place as usize - 1) * self.words..][..self.words], entry.done as usize);
        while done < count
            && let code @ ABSENT.. = codes.code(turns.at(done) as usize)
        {
            add(summary, done, code);
            done += 1;
        }
        entry.done = done as u32;
        Some((summary, done))
    }

    #[inline(always)]
    fn find(&mut self, key: [i64; 3], count: u32) -> Option<usize> {
        let first = self.first_way(key);
        let ways = self.entries.get(first..first + WAYS).unwrap_or_default();
        match ways.iter().position(|entry| entry.is_of(key)) {
            Some(way) if ways[way].done <= count => {
                self.credit = MOST_CREDIT.min(self.credit + ways[way].done as usize);
                Some(first + way)
            }
            None if self.credit >= 2 * count as usize => {
                self.credit -= 2 * count as usize;
                Some(self.insert(key))
            }
            _ => {
                self.credit += count as usize / PARTS_OF_TRIALS;
                None
            }
        }
    }

    #[inline(always)]
    fn first_way(&self, [first, stride, tag]: [i64; 3]) -> usize {
        let mixed = (first ^ stride << 27 ^ tag << 45).cast_unsigned().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed >> 32) as usize * WAYS) & self.entries.len().saturating_sub(1)
    }

    fn insert(&mut self, key: [i64; 3]) -> usize {
        let len = self.entries.len();
        if len == 0 || self.evictions > len / 8 && self.has_room_for(2 * len) {
            let old = std::mem::replace(&mut self.entries, vec![Entry::default(); FIRST_ENTRIES.max(2 * len)]);
            // Each set of ways splits in two, so there is room.
            for entry in old.into_iter().filter(|entry| entry.place != 0) {
                let first = self.first_way(entry.key);
                self.entries[first..]
                    .iter_mut()
                    .find(|free| free.place == 0)
                    .into_iter()
                    .for_each(|free| *free = entry);
            }
            self.evictions = 0;
        }
        let first = self.first_way(key);
        let free = (first..first + WAYS).find(|&index| self.entries[index].place == 0);
        if let Some(index) = free {
            self.summaries.resize(self.summaries.len() + self.words, 0);
            self.entries[index].place = (self.summaries.len() / self.words) as u32;
        }
        self.evictions += usize::from(free.is_none());
        let index = free.unwrap_or(first + self.evictions % WAYS);
        let entry = &mut self.entries[index];
        (entry.key, entry.done) = (key, 0);
        self.summaries[(entry.place as usize - 1) * self.words..][..self.words].fill(0);
        index
    }
}
