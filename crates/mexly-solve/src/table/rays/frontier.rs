//! What the kernels by lines share in keeping their work.

use std::io::{self, Write};

use mexly_context::Result;
use mexly_context::saved::{Saved, write_list};

use super::moves::RayMoves;
use crate::table::codes::Coding;
use crate::table::keep::CheckpointMode;
use crate::table::output::KernelOutput;

impl RayMoves {
    /// With more looks than this for a position, reading it is much quicker than computing it.
    const MOST_PIECES_TO_STREAM: usize = 40;

    /// Whether a few long rows are all of the box.
    pub fn is_flat(&self) -> bool {
        self.bbox.rows() == 1 || self.bbox.rows() <= 64 && self.bbox.width() > 4096
    }

    pub fn checkpoint_mode(&self, coding: Coding) -> CheckpointMode {
        match self.pieces() {
            _ if self.is_flat() => CheckpointMode::CellsInStages(coding),
            ..=Self::MOST_PIECES_TO_STREAM => CheckpointMode::CellsOrFrontier(coding),
            _ => CheckpointMode::Cells(coding),
        }
    }

    /// A frontier begins with the rays, since its marks mean nothing if the amounts are split otherwise.
    pub fn begin_frontier(&self, out: &mut dyn Write) -> io::Result<()> {
        write_list(out, &self.outline())
    }

    /// The row at which a saved frontier stands, and the rest of it.
    pub fn frontier<'a>(&self, output: &mut KernelOutput<'a, '_>) -> Result<Option<(usize, Saved<'a>)>> {
        let Some((done, mut saved)) = output.frontier() else { return Ok(None) };
        saved.require(done.is_multiple_of(self.bbox.width()))?;
        Ok((saved.whole_list::<u64>()? == self.outline()).then_some((done / self.bbox.width(), saved)))
    }

    fn outline(&self) -> Vec<u64> {
        let rays = self.rays.iter().flat_map(|ray| [&ray.start, &self.directions[ray.direction]]);
        rays.map(|point| self.bbox.index(point) as u64).collect()
    }
}
