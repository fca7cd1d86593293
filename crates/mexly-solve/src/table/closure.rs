//! Enlarges a box so that it holds the positions that moves lead to.

use std::ops::Range;

use mexly_context::{Context, Result, Work};
use mexly_rules::{Play, Rules, Ruleset};

use super::batch::{LANES, OptionLister};
use super::bounding_box::{BoundingBox, Point, position_of};

/// A box that was judged by its far corner alone. Kernels still check every option that they read.
pub struct Closure {
    pub bbox: BoundingBox,
    /// At the far corner, for all players.
    pub options: usize,
    /// How many of those lie in strided runs.
    pub strided: usize,
    /// What listing them takes, in nanoseconds. A loop may turn far more often than it gives an option.
    pub work: usize,
}

impl Closure {
    /// Enough for a coordinate that doubles to reach any size.
    const MOST_ROUNDS: usize = 52;

    /// `None` if the moves evidently do not lead to earlier cells.
    pub fn of(rules: &Rules, bbox: &BoundingBox, context: &Context) -> Result<Option<Self>> {
        let Some(roomy) = roomy(bbox) else { return Ok(None) };
        let context = &context.clone().unmetered().with_work_limit(Work::UNLIMITED);
        let mut lister = OptionLister::new(rules, &roomy, rules.play == Play::Scoring, context);
        let mut corner = bbox.corner();
        let mut first_counts = None;
        for _ in 0..Self::MOST_ROUNDS {
            let (mut reach, mut counts) = (corner.clone(), (0, 0));
            let (work_before, own) = (lister.work(), roomy.index(&corner));
            for &player in rules.conventions().players() {
                for list in lister.options_at(&corner, player)?.into_iter().flatten() {
                    counts = (counts.0 + list.count(), counts.1 + list.runs.iter().map(|run| run.count).sum::<usize>());
                    let parts = list.pairs.as_flattened().iter().chain(list.sums.iter().flatten());
                    let scored = list.scored.iter().map(|&(cell, _)| cell);
                    let ends = list.runs.iter().flat_map(|run| [run.first, run.last()]);
                    let cells = list.cells.iter().chain(parts).copied().chain(scored).chain(ends);
                    for cell in cells.filter(|&cell| cell != roomy.nowhere()) {
                        if cell < own {
                            reach.iter_mut().zip(roomy.point(cell)).for_each(|(reach, new)| *reach = new.max(*reach));
                        } else if first_counts.is_none() && cell != own && rules.requirements.is_empty() {
                            return Ok(None);
                        }
                    }
                }
            }
            let counts = (counts.0, counts.1, lister.work() - work_before);
            if reach == corner {
                return Ok(Self::new(&corner, counts));
            }
            first_counts.get_or_insert(counts);
            corner = reach;
        }
        // Moves that carry tokens from heap to heap never stop enlarging the corner, but keep the total.
        let total: usize = bbox.corner().iter().sum();
        let grown = |(&last, reach): (&usize, usize)| if reach > last { total } else { last };
        Ok(Self::new(&bbox.corner().iter().zip(corner).map(grown).collect::<Point>(), first_counts.unwrap_or_default()))
    }

    /// The batch that begins at `start`. Positions with many options are taken few at a time, so
    /// that limits are checked often.
    pub fn batch(&self, start: usize) -> Range<usize> {
        let (bbox, longest) = (&self.bbox, ((1 << 22) / self.options.max(1)).clamp(1, LANES));
        start..bbox.cells().min(start + longest.min(bbox.width() - start % bbox.width()))
    }

    fn new(corner: &[usize], (options, strided, work): (usize, usize, usize)) -> Option<Self> {
        Some(Self { bbox: BoundingBox::up_to(&position_of(corner))?, options, strided, work })
    }
}

/// The box with every axis but the first made as long as cell numbers allow.
fn roomy(bbox: &BoundingBox) -> Option<BoundingBox> {
    let sizes = bbox.sizes();
    let spare = (BoundingBox::MOST_CELLS / bbox.cells() as u64).min(usize::MAX as u64 / bbox.cells() as u64).ilog2();
    let each = spare / (sizes.len() as u32 - 1).max(1);
    let last = |(axis, &size): (usize, &usize)| if axis == 0 { size - 1 } else { (size << each) - 1 };
    BoundingBox::up_to(&position_of(&sizes.iter().enumerate().map(last).collect::<Point>()))
}
