//! The kernels of [`crate::long`], as the planner sees them. Most save states of their own, and only read the record.

use mexly_compile::NumericRules;
use mexly_context::saved::Saved;
use mexly_context::{Context, Result};
use mexly_rules::{Play, Rules};

use super::bounding_box::BoundingBox;
use super::codes::{Coding, FIRST_CODE};
use super::invariant::Amounts;
use super::keep::CheckpointMode;
use super::kernel::{FittedKernel, TASK};
use super::output::KernelOutput;
use super::{Cells, Kernel, Sink, bits};
use crate::long::three_way::{ThreeWay, ThreeWayRun};
use crate::long::{Sieve, Splitting};

/// `None` unless the rules are those of a splitting game.
pub fn splitting<'a>(rules: &Rules, bbox: &BoundingBox, context: &Context) -> Result<Option<FittedKernel<'a>>> {
    let Some(game) = Splitting::recognise(rules, context)? else { return Ok(None) };
    let last = bbox.cells() as u64 - 1;
    let (memory, work, mode) = (game.memory(last), game.work(last, context)?, CheckpointMode::Cells(Coding::Values));
    let run = move |output: &mut KernelOutput, _| send_all(output, |sink, context| game.stream(last, sink, context));
    Ok(Some(FittedKernel { kernel: Kernel::Splitting, bbox: bbox.clone(), memory, work, mode, run: Box::new(run) }))
}

/// `None` unless the rules split a heap in three.
pub fn three_way<'a>(rules: &Rules, bbox: &BoundingBox, context: &Context) -> Result<Option<FittedKernel<'a>>> {
    let Some(game) = ThreeWay::recognise(rules, context)? else { return Ok(None) };
    let heaps = bbox.cells();
    let (memory, work, mode) = (48 * heaps as u128, ThreeWay::work(heaps), CheckpointMode::Cells(Coding::Values));
    let run = move |output: &mut KernelOutput, _| {
        let mut run = ThreeWayRun::default();
        for heap in output.catch_up([heaps, heaps, 4 * heaps], |_, value| run.push(value))?..heaps {
            output.context.advance(TASK, heap as u64, Some(heaps as u64))?;
            let Some(value) = game.advance(&mut run, output.context)? else { break };
            output.finish_heaps(heap, &[value], Vec::new)?;
        }
        Ok(())
    };
    Ok(Some(FittedKernel { kernel: Kernel::ThreeWay, bbox: bbox.clone(), memory, work, mode, run: Box::new(run) }))
}

pub fn sieve<'a>(rules: &Rules, amounts: &[usize], bbox: &BoundingBox) -> FittedKernel<'a> {
    let amounts = amounts.iter().map(|&amount| amount as u64).collect();
    let sieve = Sieve::new(amounts, rules.play == Play::Misere, bbox.cells() as u64 - 1);
    let (memory, work, mode) = (sieve.memory(), sieve.work(), CheckpointMode::Cells(Coding::Outcomes));
    let run = move |output: &mut KernelOutput, _| {
        if send_known_outcomes(output)? {
            Ok(())
        } else {
            send_all(output, |sink, context| sieve.stream(sink, context))
        }
    };
    FittedKernel { kernel: Kernel::Sieve, bbox: bbox.clone(), memory, work, mode, run: Box::new(run) }
}

/// Passes on the cells that `stream` gives, which begin at heap 0.
fn send_all(output: &mut KernelOutput, stream: impl FnOnce(&mut Sink<'_>, &Context) -> Result<()>) -> Result<()> {
    let (mut done, context) = (0, output.context);
    let mut push = |cells: Cells<'_>| {
        done += cells.len();
        output.push(done - cells.len(), cells)
    };
    stream(&mut push, context)
}

/// Sends the outcomes that other kernels have left in a checkpoint, and says whether those are all that are wanted.
fn send_known_outcomes(output: &mut KernelOutput) -> Result<bool> {
    let lost = u64::from(FIRST_CODE + 1);
    while let Some(wanted) = output.wanted() {
        let mut words = [0; 256];
        let len = output.known(wanted.start..wanted.start + 64 * words.len(), FIRST_CODE.into()..=lost, |code, run| {
            bits::fill(&mut words, if code == lost { run } else { 0..0 });
        });
        if len == 0 {
            return Ok(false);
        }
        output.context.check()?;
        output.push(wanted.start, Cells::Losing { words: &words[..len.div_ceil(64)], len })?;
    }
    Ok(true)
}

/// Whether a position is one heap, and its moves alone decide who wins.
pub fn is_one_bare_heap(rules: &Rules) -> bool {
    let is_bare = rules.block == 0 && rules.endings.is_empty() && rules.requirements.is_empty();
    is_bare && rules.coordinates.len() == 1 && rules.row.is_none()
}

/// The subject of the sieve's part of the checkpoint, if `rules` take the same amounts as far as that part goes.
pub fn sieve_part_of(rules: &Rules, context: &Context) -> Result<Option<String>> {
    let subject = Sieve::subject(rules.play == Play::Misere);
    let Some(mut saved) = Saved::open(&subject, context)?.filter(|_| is_one_bare_heap(rules)) else { return Ok(None) };
    let (heaps, taken) = (saved.number()?, saved.whole_list::<u64>()?);
    // Amounts that cannot be listed for want of memory must not pass for another game's.
    context.check_memory(80 * taken.len() as u128)?;
    let Some(bbox) = BoundingBox::up_to(&[heaps.saturating_sub(1).into()]) else { return Ok(None) };
    let Some(numeric) = NumericRules::new(rules, 1, context) else { return Ok(None) };
    let amounts = Amounts::of(&numeric, &bbox, context)?.and_then(|amounts| amounts.listed());
    Ok(amounts.filter(|amounts| amounts.iter().map(|&amount| amount as u64).eq(taken)).map(|_| subject))
}
