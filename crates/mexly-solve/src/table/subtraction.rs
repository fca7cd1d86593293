//! Grundy values of one heap from which scattered amounts are taken.
//!
//! A block of heaps reads, for each amount, a block of earlier values, which suits vectors. Amounts
//! longer than a whole stretch of blocks read only finished values, so threads share those.

use mexly_context::Result;

use super::Kernel;
use super::bounding_box::BoundingBox;
use super::keep::CheckpointMode;
use super::kernel::{FittedKernel, TASK};
use super::output::KernelOutput;
use super::threads::Threads;
use super::vectors::{BLOCK, Plane, Vectors};

/// What heaps below 0 read as. No plane holds it.
const NO_VALUE: u16 = u16::MAX;

pub struct SubtractionBlocks {
    heaps: usize,
    /// Increasing.
    amounts: Vec<usize>,
}

impl SubtractionBlocks {
    /// No value exceeds the number of amounts, which must leave `NO_VALUE` outside every plane.
    pub fn fit<'a>(amounts: Vec<usize>, bbox: &BoundingBox) -> Option<FittedKernel<'a>> {
        let heaps = bbox.cells();
        let blocks = (amounts.len() < 65_000).then_some(Self { heaps, amounts })?;
        let memory = 2 * heaps.min(2 * blocks.reach()) as u128 + 64 * blocks.stretch() as u128;
        let reads: u128 = blocks.amounts.iter().map(|amount| (heaps - amount) as u128).sum();
        let work = heaps as u128 * (6 + blocks.between(0, BLOCK).len() as u128) + reads / 5;
        let mode = CheckpointMode::of_one_heap(blocks.reach(), heaps);
        let run = Box::new(move |output: &mut KernelOutput, threads| blocks.run(output, threads));
        Some(FittedKernel { kernel: Kernel::Subtraction, bbox: bbox.clone(), memory, work, mode, run })
    }

    /// How many values must be kept behind a heap.
    fn reach(&self) -> usize {
        self.amounts.last().copied().unwrap_or(0)
    }

    fn stretch(&self) -> usize {
        (self.heaps / 16).next_multiple_of(BLOCK).clamp(BLOCK, 8192)
    }

    /// The amounts from `least` up to, but not including, `bound`.
    fn between(&self, least: usize, bound: usize) -> &[usize] {
        let rank = |limit| self.amounts.partition_point(|&amount| amount < limit);
        &self.amounts[rank(least)..rank(bound.max(least))]
    }

    fn run(&self, output: &mut KernelOutput, threads: usize) -> Result<()> {
        let (heaps, stretch, vectors) = (self.heaps, self.stretch(), Vectors::new(output.context));
        let threads = Threads::with_caller(if self.between(stretch, heaps).len() >= 4 { threads } else { 1 });
        let job_blocks = (stretch / BLOCK / 16).max(1);
        let (near, mut planes) = (self.between(0, BLOCK), 1);
        // The latest values, after a block that stands for the heaps below 0.
        let mut values = vec![NO_VALUE; BLOCK];
        let (mut far, mut sets, mut finished) = (Vec::<Plane>::new(), Vec::<Plane>::new(), Vec::new());
        let reach = self.reach();
        let forget = |values: &mut Vec<u16>| {
            if values.len() > 2 * reach + 2 * BLOCK {
                values.drain(..values.len() - reach - BLOCK);
            }
        };
        let known = output.catch_up([heaps, reach, self.amounts.len()], |_, value| {
            forget(&mut values);
            planes = planes.max(value as usize / 32 + 1);
            values.push(value as u16);
        })?;
        for start in (known..heaps).step_by(stretch) {
            if output.wanted().is_none() {
                break;
            }
            output.context.advance(TASK, start as u64, Some(heaps as u64))?;
            forget(&mut values);
            let (offset, far_planes) = (values.len(), planes);
            far.clear();
            far.resize(stretch / BLOCK * far_planes, [0; BLOCK]);
            threads.in_order(far.chunks_mut(job_blocks * far_planes).enumerate(), |(job, blocks)| {
                for (block, sets) in (job_blocks * job..).zip(blocks.chunks_mut(far_planes)) {
                    let amounts = self.between(stretch, start + (block + 1) * BLOCK);
                    vectors.note_values(&values, offset + block * BLOCK, amounts, sets);
                }
                Ok(())
            })?;
            finished.clear();
            for (first, far) in (start..heaps).step_by(BLOCK).zip(far.chunks(far_planes)) {
                sets.clear();
                sets.extend_from_slice(far);
                sets.resize(planes, [0; BLOCK]);
                vectors.note_values(&values, values.len(), self.between(BLOCK, stretch.min(first + BLOCK)), &mut sets);
                for heap in 0..BLOCK {
                    let value = least_missing(&sets, heap, near.iter().map(|amount| values[values.len() - amount]));
                    planes = planes.max(value / 32 + 1);
                    values.push(value as u16);
                    finished.push(value as u32);
                }
            }
            let done = heaps.min(start + stretch);
            // The last block may go past the box.
            let latest = &values[offset + done - start - reach.min(done)..offset + done - start];
            let widened = || latest.iter().map(|&value| value.into()).collect();
            output.finish_heaps(start, &finished[..done - start], widened)?;
        }
        Ok(())
    }
}

/// The least value that is neither in a heap's planes nor among `others`.
#[inline(always)]
fn least_missing(sets: &[Plane], heap: usize, others: impl Iterator<Item = u16> + Clone) -> usize {
    let mut plane = 0;
    loop {
        let bit = |value: u16| 1u32.checked_shl(u32::from(value).wrapping_sub(32 * plane as u32)).unwrap_or(0);
        let seen = others.clone().fold(sets.get(plane).map_or(0, |set| set[heap]), |seen, value| seen | bit(value));
        if seen != u32::MAX {
            return 32 * plane + seen.trailing_ones() as usize;
        }
        plane += 1;
    }
}
