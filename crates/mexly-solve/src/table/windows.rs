//! Grundy values of one heap from which ranges of amounts are taken. Each range is a window that
//! slides over the values, so its length costs nothing.

use mexly_context::Result;

use super::Kernel;
use super::bounding_box::BoundingBox;
use super::keep::CheckpointMode;
use super::kernel::{FittedKernel, TASK};
use super::output::KernelOutput;

pub struct Windows {
    heaps: usize,
    /// The first and last amount of each range.
    ranges: Vec<(usize, usize)>,
}

impl Windows {
    const STRETCH: usize = 4096;

    /// No value, and no count of one, exceeds the number of amounts, which must fit in 32 bits.
    pub fn fit<'a>(ranges: Vec<(usize, usize)>, bbox: &BoundingBox) -> Option<FittedKernel<'a>> {
        let windows = Self { heaps: bbox.cells(), ranges };
        u32::try_from(windows.amounts()).ok()?;
        let memory = 4 * windows.kept() as u128 + windows.amounts() as u128 * 33 / 8;
        let work = bbox.cells() as u128 * (6 + 6 * windows.ranges.len() as u128);
        let mode = CheckpointMode::of_one_heap(windows.reach(), bbox.cells());
        let run = Box::new(move |output: &mut KernelOutput, _| windows.run(output));
        Some(FittedKernel { kernel: Kernel::Windows, bbox: bbox.clone(), memory, work, mode, run })
    }

    fn amounts(&self) -> usize {
        self.ranges.iter().map(|(first, last)| last - first + 1).sum()
    }

    /// How far behind a heap lies the value that has just left its last window.
    fn reach(&self) -> usize {
        self.ranges.last().map_or(0, |(_, last)| last + 1)
    }

    /// How many values are kept. None ever leaves a window that ends with the box.
    fn kept(&self) -> usize {
        let reach = |&(first, last): &(usize, usize)| if last + 1 < self.heaps { last + 1 } else { first };
        self.ranges.last().map_or(0, reach).next_power_of_two()
    }

    fn run(&self, output: &mut KernelOutput) -> Result<()> {
        let (heaps, mask) = (self.heaps, self.kept() - 1);
        let (mut values, mut seen) = (vec![0u32; mask + 1], Multiset::new(self.amounts()));
        let stretch = (Self::STRETCH * 64 / self.ranges.len().max(1)).clamp(1, Self::STRETCH);
        let mut finished = Vec::new();
        let (closed, endless) = self.ranges.split_at(self.ranges.len() - usize::from(self.reach() >= heaps));
        let known = output.catch_up([heaps, self.reach(), self.amounts()], |heap, value| {
            for (first, _) in endless.iter().filter(|&&(first, _)| first <= heap) {
                seen.insert(values[(heap - first) & mask] as usize);
            }
            values[heap & mask] = value;
        })?;
        for &(first, last) in closed {
            let window = known.saturating_sub(last + 1)..known.saturating_sub(first);
            window.for_each(|heap| seen.insert(values[heap & mask] as usize));
        }
        for start in (known..heaps).step_by(stretch) {
            if output.wanted().is_none() {
                break;
            }
            output.context.advance(TASK, start as u64, Some(heaps as u64))?;
            finished.clear();
            for heap in start..heaps.min(start + stretch) {
                for &(first, last) in self.ranges.iter().take_while(|&&(first, _)| first <= heap) {
                    if heap > last {
                        seen.remove(values[(heap - last - 1) & mask] as usize);
                    }
                    seen.insert(values[(heap - first) & mask] as usize);
                }
                values[heap & mask] = seen.least_missing() as u32;
                finished.push(values[heap & mask]);
            }
            let latest = (start + finished.len()).saturating_sub(self.reach())..start + finished.len();
            output.finish_heaps(start, &finished, || latest.clone().map(|heap| values[heap & mask]).collect())?;
        }
        Ok(())
    }
}

struct Multiset {
    counts: Vec<u32>,
    /// The members as bits, then which words of those are full, and so on up to a single word.
    levels: Vec<Vec<u64>>,
}

impl Multiset {
    /// For numbers up to `most`, which are never all members at once.
    fn new(most: usize) -> Self {
        let lens = std::iter::successors(Some(most / 64 + 1), |&len| (len > 1).then(|| len.div_ceil(64)));
        Self { counts: vec![0; most + 1], levels: lens.map(|len| vec![0; len]).collect() }
    }

    #[inline]
    fn insert(&mut self, mut number: usize) {
        self.counts[number] += 1;
        for level in &mut self.levels {
            level[number / 64] |= 1 << (number % 64);
            number /= 64;
            if level[number] != u64::MAX {
                break;
            }
        }
    }

    #[inline]
    fn remove(&mut self, mut number: usize) {
        self.counts[number] -= 1;
        let is_gone = u64::from(self.counts[number] == 0);
        for level in &mut self.levels {
            level[number / 64] &= !(is_gone << (number % 64));
            number /= 64;
        }
    }

    #[inline]
    fn least_missing(&self) -> usize {
        self.levels.iter().rev().fold(0, |word, level| 64 * word + level[word].trailing_ones() as usize)
    }
}
