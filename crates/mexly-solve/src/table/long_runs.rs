//! The kernels of [`crate::long`], as the planner sees them.

use mexly_context::saved::Saved;
use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules};

use super::bounding_box::BoundingBox;
use super::codes::{Coding, FIRST_CODE};
use super::invariant::Amounts;
use super::keep::CheckpointMode;
use super::kernel::FittedKernel;
use super::output::KernelOutput;
use super::{Cells, Kernel, bits};
use crate::long::{Sieve, Splitting};

/// A long run that goes as far as a table does.
pub struct LongRun {
    pub bbox: BoundingBox,
    pub long: LongKernel,
}

pub enum LongKernel {
    /// With its estimate.
    Splitting(Splitting, u128),
    Sieve(Sieve),
}

impl LongRun {
    fn last(&self) -> u64 {
        self.bbox.cells() as u64 - 1
    }
}

impl FittedKernel for LongRun {
    fn kernel(&self) -> Kernel {
        match self.long {
            LongKernel::Splitting(..) => Kernel::Splitting,
            LongKernel::Sieve(_) => Kernel::Sieve,
        }
    }

    fn bbox(&self) -> &BoundingBox {
        &self.bbox
    }

    fn memory(&self) -> u128 {
        match &self.long {
            LongKernel::Splitting(splitting, _) => splitting.memory(self.last()),
            LongKernel::Sieve(sieve) => sieve.memory(),
        }
    }

    fn work(&self) -> u128 {
        match &self.long {
            LongKernel::Splitting(_, work) => *work,
            LongKernel::Sieve(sieve) => sieve.work(),
        }
    }

    /// They save states of their own, and only read the record.
    fn checkpoint_mode(&self) -> CheckpointMode {
        CheckpointMode::Cells(if self.kernel() == Kernel::Sieve { Coding::Outcomes } else { Coding::Values })
    }

    fn run(&self, output: &mut KernelOutput, _threads: usize, context: &Context) -> Result<()> {
        if self.kernel() == Kernel::Sieve && send_known_outcomes(output, context)? {
            return Ok(());
        }
        let mut done = 0;
        let mut push = |cells: Cells<'_>| {
            done += cells.len();
            output.push(done - cells.len(), cells)
        };
        match &self.long {
            LongKernel::Splitting(splitting, _) => splitting.stream(self.last(), &mut push, context),
            LongKernel::Sieve(sieve) => sieve.stream(&mut push, context),
        }
    }
}

/// Sends the outcomes that other kernels have left in a checkpoint, and says whether those are all that are wanted.
fn send_known_outcomes(output: &mut KernelOutput, context: &Context) -> Result<bool> {
    let lost = u64::from(FIRST_CODE + 1);
    while let Some(wanted) = output.wanted() {
        let mut words = [0; 256];
        let len = output.known(wanted.start..wanted.start + 64 * words.len(), FIRST_CODE.into()..=lost, |code, run| {
            bits::fill(&mut words, if code == lost { run } else { 0..0 });
        });
        if len == 0 {
            return Ok(false);
        }
        context.check()?;
        output.push(wanted.start, Cells::Losing { words: &words[..len.div_ceil(64)], len })?;
    }
    Ok(true)
}

/// Whether a position is one heap, and its moves alone decide who wins.
pub fn is_one_bare_heap(rules: &Rules) -> bool {
    let is_bare = rules.block == 0 && rules.endings.is_empty() && rules.requirements.is_empty();
    is_bare && rules.coordinates.len() == 1 && rules.row.is_none()
}

pub fn sieve(rules: &Rules, amounts: &[usize], bbox: &BoundingBox) -> Sieve {
    let amounts = amounts.iter().map(|&amount| amount as u64).collect();
    Sieve::new(amounts, rules.play == Play::Misere, bbox.cells() as u64 - 1)
}

/// The subject of the sieve's part of the checkpoint, if `rules` take the same amounts as far as that part goes.
pub fn sieve_part_of(rules: &Rules, context: &Context) -> Result<Option<String>> {
    let subject = Sieve::subject(rules.play == Play::Misere);
    let Some(mut saved) = Saved::open(&subject, context)?.filter(|_| is_one_bare_heap(rules)) else { return Ok(None) };
    let (heaps, taken) = (saved.number()?, saved.whole_list::<u64>()?);
    // Amounts that cannot be listed for want of memory must not pass for another game's.
    context.check_memory(80 * taken.len() as u128)?;
    let Some(bbox) = BoundingBox::up_to(&[heaps.saturating_sub(1).into()]) else { return Ok(None) };
    let amounts = Amounts::of(rules, &bbox, context)?.and_then(|amounts| amounts.listed());
    Ok(amounts.filter(|amounts| amounts.iter().map(|&amount| amount as u64).eq(taken)).map(|_| subject))
}
