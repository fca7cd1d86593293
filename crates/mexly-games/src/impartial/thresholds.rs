//! A search of global Fibonacci nim that settles each set of heaps for every limit at once.
//!
//! A position is won exactly when its limit reaches the least amount that wins, so that is all the
//! search stores.

use mexly_context::{Context, Result};

/// Stands for the least winning amount of heaps that have none.
const LOST: u32 = u32::MAX;

pub struct Thresholds {
    /// What one token of each heap adds to an index into `least_winning`.
    strides: Vec<usize>,
    least_winning: Vec<u32>,
}

impl Thresholds {
    pub fn bytes(largest: &[u16]) -> u128 {
        largest.iter().fold(size_of::<u32>() as u128, |bytes, &heap| bytes.saturating_mul(u128::from(heap) + 1))
    }

    /// Settles all heaps that are at most `largest`, place by place.
    pub fn compute(largest: &[u16], context: &Context) -> Result<Self> {
        context.check_memory(Self::bytes(largest))?;
        let (mut strides, mut count) = (Vec::new(), 1);
        for &heap in largest {
            strides.push(count);
            count *= usize::from(heap) + 1;
        }
        let mut table = Self { strides, least_winning: Vec::with_capacity(count) };
        let mut heaps = vec![0; largest.len()];
        for index in 0..count {
            if index.is_multiple_of(1024) {
                context.advance("positions", index as u64, Some(count as u64))?;
            }
            let wins = |&taken: &u16| (0..heaps.len()).any(|place| table.wins_from(index, &heaps, place, taken));
            let least = (1..=heaps.iter().copied().max().unwrap_or(0)).find(wins);
            table.least_winning.push(least.map_or(LOST, u32::from));
            if let Some(place) = heaps.iter().zip(largest).position(|(heap, largest)| heap < largest) {
                heaps[..place].fill(0);
                heaps[place] += 1;
            }
        }
        Ok(table)
    }

    fn index(&self, heaps: &[u16]) -> usize {
        heaps.iter().zip(&self.strides).map(|(&heap, stride)| usize::from(heap) * stride).sum()
    }

    fn wins_from(&self, index: usize, heaps: &[u16], place: usize, taken: u16) -> bool {
        taken <= heaps[place]
            && self.least_winning[index - usize::from(taken) * self.strides[place]] > 2 * u32::from(taken)
    }

    /// Whether taking that much from the heap at `place` wins.
    pub fn wins(&self, heaps: &[u16], place: usize, taken: u16) -> bool {
        self.wins_from(self.index(heaps), heaps, place, taken)
    }

    pub fn least_winning(&self, heaps: &[u16]) -> Option<u32> {
        Some(self.least_winning[self.index(heaps)]).filter(|&least| least != LOST)
    }
}
