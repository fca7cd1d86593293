//! Sums a board's cells into bins, so that a picture's memory depends on its pixels alone.

use mexly_context::{Context, Result};

use super::geometry::Geometry;
use mexly_draw::color::Color;

/// What one cell adds to its bin.
#[derive(Debug, Clone, Copy)]
pub enum Sample {
    Absent,
    Present {
        /// A P-position must stay visible, however many cells share its bin.
        is_losing: bool,
        /// A colour's difference from the background, or a number in the first place.
        amounts: [f32; 3],
    },
}

#[derive(Debug, Clone, Copy, Default)]
struct Bin {
    absent: u32,
    losing: u32,
    totals: [f32; 3],
}

/// The cells of one bin, summarised.
pub struct Blend {
    /// The share of its cells that exist.
    pub present: f32,
    /// The share of those that are P-positions.
    pub losing: f32,
    /// The mean over them. A cell that was never added counts as 0.
    pub amounts: [f32; 3],
}

/// One bin for each point of a board.
pub struct Bins<'a> {
    geometry: &'a Geometry,
    /// By panel, then column, then row, which is the order in which cells usually come.
    bins: Vec<Bin>,
}

impl<'a> Bins<'a> {
    pub fn new(geometry: &'a Geometry, context: &Context) -> Result<Self> {
        let count = geometry.panels * geometry.bins[0] * geometry.bins[1];
        // The picture has a colour for each bin.
        context.check_memory((count * (size_of::<Bin>() + size_of::<Color>())) as u128)?;
        Ok(Self { geometry, bins: vec![Bin::default(); count] })
    }

    pub fn bytes(&self) -> u128 {
        size_of_val(&*self.bins) as u128
    }

    pub fn len(&self) -> usize {
        self.bins.len()
    }

    #[inline]
    pub fn index(&self, panel: usize, [column, row]: [usize; 2]) -> usize {
        (panel * self.geometry.bins[0] + column) * self.geometry.bins[1] + row
    }

    /// Returns the index of the bin.
    #[inline]
    pub fn add(&mut self, panel: usize, [column, row]: [u64; 2], sample: Sample) -> usize {
        let [across, up] = self.geometry.block;
        let index = self.index(panel, [(column / across) as usize, (row / up) as usize]);
        let bin = &mut self.bins[index];
        match sample {
            Sample::Absent => bin.absent = bin.absent.saturating_add(1),
            Sample::Present { is_losing, amounts } => {
                bin.losing = bin.losing.saturating_add(is_losing.into());
                bin.totals.iter_mut().zip(amounts).for_each(|(total, amount)| *total += amount);
            }
        }
        index
    }

    pub fn losing_bins(&self) -> usize {
        self.bins.iter().filter(|bin| bin.losing > 0).count()
    }

    pub fn blend(&self, panel: usize, place: [usize; 2]) -> Blend {
        let Geometry { cells, block, .. } = self.geometry;
        let [width, height] = [0, 1].map(|axis| block[axis].min(cells[axis] - place[axis] as u64 * block[axis]));
        let bin = self.bins[self.index(panel, place)];
        let present = width * height - u64::from(bin.absent);

        Blend {
            present: present as f32 / (width * height) as f32,
            losing: bin.losing as f32 / present.max(1) as f32,
            amounts: bin.totals.map(|total| total / present.max(1) as f32),
        }
    }
}
