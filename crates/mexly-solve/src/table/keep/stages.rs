//! Ever wider parts of a box, for a kernel that finishes no cell until it has done whole rows.
//!
//! Each stage goes over the known cells again, so stages should be few. A stop loses one, so they
//! should be short. They double while they are quick beside a save interval and the time that is left.

use std::time::{Duration, Instant};

use mexly_context::{Context, Result};

use super::CellRecord;
use crate::table::Region;
use crate::table::bounding_box::BoundingBox;

const USUAL_LENGTH: Duration = Duration::from_secs(20);
/// A few times what it takes to go over a known cell.
const NANOSECONDS_A_CELL: u64 = 60;

/// Gives `fill` each stage that `record` lacks, while it returns true. The whole box is not among them.
pub fn for_each_stage(
    bbox: &BoundingBox,
    record: &mut CellRecord,
    context: &Context,
    fill: impl Fn(&Region, &mut CellRecord) -> Result<bool>,
) -> Result<()> {
    let (mut corner, last_axis) = (bbox.corner(), bbox.sizes().len() - 1);
    let (mut columns, mut missing) = (0, bbox.width());
    while columns < missing {
        let column = columns.midpoint(missing);
        corner[last_axis] = column;
        (columns, missing) = if record.holds(&corner) { (column + 1, missing) } else { (columns, column) };
    }
    let mut stride = (columns / 64).max(bbox.width().div_ceil(8).min(4096));
    while columns + stride < bbox.width() {
        columns += stride;
        corner[last_axis] = columns - 1;
        let began = Instant::now();
        if !fill(&Region::with_corner(&corner), record)? {
            break;
        }
        let length = context.time_left().map_or(USUAL_LENGTH, |left| USUAL_LENGTH.min(left / 4));
        match length.max(Duration::from_nanos(((columns * bbox.rows()) as u64).saturating_mul(NANOSECONDS_A_CELL))) {
            length if began.elapsed() < length => stride *= 2,
            length if began.elapsed() > 3 * length => stride = stride.div_ceil(2),
            _ => {}
        }
    }
    record.turn_to(bbox);
    Ok(())
}
