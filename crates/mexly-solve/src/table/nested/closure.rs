//! Enlarges a box so that it holds the positions that moves lead to.

use mexly_compile::{CompiledMoves, Lister, Listing, NumericRules, Target};
use mexly_context::{Context, Player, Result};

use crate::table::bounding_box::{BoundingBox, Point, position_of};

/// A box that was judged by its far corner alone. The kernel still checks every option that it reads.
pub struct Closure {
    pub bbox: BoundingBox,
    /// At the far corner.
    pub options: usize,
}

impl Closure {
    /// Enough for a coordinate that doubles to reach any size.
    const MOST_ROUNDS: usize = 52;

    /// For impartial rules without sums. `None` if the moves evidently do not lead to earlier cells.
    pub fn of(rules: &NumericRules, bbox: &BoundingBox, context: &Context) -> Result<Option<Self>> {
        let (Some(roomy), context) = (roomy(bbox), &context.clone().unmetered()) else { return Ok(None) };
        let target = Target::by_rows(roomy.sizes(), Some(Player::Left));
        let (mut lister, mut listing) = (Lister::new(CompiledMoves::new(rules, target, context)), Listing::default());
        let (mut corner, mut first_count) = (bbox.corner(), None);
        for _ in 0..Self::MOST_ROUNDS {
            context.check()?;
            lister.list_start(&corner, usize::MAX, &mut listing, rules.source, context)?;
            let (mut reach, own, options) = (corner.clone(), roomy.index(&corner), listing.position(0));
            let ends = options.runs().flat_map(|run| [0, run.count() - 1].map(|step| run.line(0).at(step)));
            for cell in
                options.words.iter().copied().chain(ends).filter(|_| options.is_open()).map(|cell| cell as usize)
            {
                if cell < own {
                    reach.iter_mut().zip(roomy.point(cell)).for_each(|(reach, new)| *reach = new.max(*reach));
                } else if first_count.is_none() && rules.requirements.is_empty() {
                    return Ok(None);
                }
            }
            let count = options.word_count();
            if reach == corner {
                return Ok(Self::new(&corner, count));
            }
            first_count.get_or_insert(count);
            corner = reach;
        }
        // Moves that carry tokens from heap to heap never stop enlarging the corner, but keep the total.
        let total: usize = bbox.corner().iter().sum();
        let grown = |(&last, reach): (&usize, usize)| if reach > last { total } else { last };
        Ok(Self::new(&bbox.corner().iter().zip(corner).map(grown).collect::<Point>(), first_count.unwrap_or_default()))
    }

    fn new(corner: &[usize], options: usize) -> Option<Self> {
        Some(Self { bbox: BoundingBox::up_to(&position_of(corner))?, options })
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
