//! What the kernels by lines share in keeping their work.

use std::io::{self, Write};

use mexly_context::Result;
use mexly_context::saved::{Saved, write_list};

use super::moves::Moves;
use crate::table::codes::Form;
use crate::table::keep::Keeping;
use crate::table::output::Output;

impl Moves {
    /// With more looks than this for a position, reading it is much quicker than computing it.
    const MOST_PIECES_TO_STREAM: usize = 40;

    /// Whether a few long rows are all of the board.
    pub fn is_flat(&self) -> bool {
        self.board.rows() == 1 || self.board.rows() <= 64 && self.board.width() > 4096
    }

    pub fn keeping(&self, form: Form) -> Keeping {
        match self.pieces() {
            _ if self.is_flat() => Keeping::CellsInStages(form),
            ..=Self::MOST_PIECES_TO_STREAM => Keeping::CellsOrFrontier(form),
            _ => Keeping::Cells(form),
        }
    }

    /// A frontier begins with the rays, since its marks mean nothing if the amounts are split otherwise.
    pub fn begin_frontier(&self, out: &mut dyn Write) -> io::Result<()> {
        write_list(out, &self.outline())
    }

    /// The row at which a saved frontier stands, and the rest of it.
    pub fn frontier<'a>(&self, output: &mut Output<'a, '_>) -> Result<Option<(usize, Saved<'a>)>> {
        let Some((done, mut saved)) = output.frontier() else { return Ok(None) };
        saved.require(done.is_multiple_of(self.board.width()))?;
        Ok((saved.whole_list::<u64>()? == self.outline()).then_some((done / self.board.width(), saved)))
    }

    fn outline(&self) -> Vec<u64> {
        let rays = self.rays.iter().flat_map(|ray| [&ray.start, &self.directions[ray.direction]]);
        rays.map(|point| self.board.index(point) as u64).collect()
    }
}
