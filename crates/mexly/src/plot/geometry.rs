//! Where each position goes on a board. Cells are summed into bins, so that memory depends on the pixels alone.

use mexly_context::{Context, Error, Result, message};

use super::Sheet;
use crate::table::{Layout, RunningAxis};
use mexly_draw::Area;
use mexly_draw::color::Color;

const MOST_LAYERS: u128 = 25;
/// By default a board is scaled down until it has at most this many pixels to a side.
const MOST_PIXELS: u64 = 1600;
const LARGEST_CELL: f32 = 48.0;
/// Between the panels of a picture of layers.
const GUTTER: [f32; 2] = [14.0, 28.0];

/// The map from the values of the runs to a panel, a column and a row.
pub enum Projection {
    /// One run, set in rows of `width` heaps.
    Folded { run: RunningAxis, width: u64 },
    /// The indices of the runs that give the column and the row. Each value of the others has a panel.
    Plane { sides: [usize; 2], layers: Vec<usize>, is_cut: bool },
}

impl Projection {
    /// Cuts `layout` down to its first layers, if it has too many to show.
    pub fn new(layout: &mut Layout, fold: Option<u64>) -> Result<Self> {
        if layout.region.cell_count() >= u64::MAX.into() {
            return Err(Error::too_large("this board has too many cells to compute"));
        }
        match (&layout.runs[..], fold) {
            ([], _) => Err(Error::input("a picture needs a coordinate that runs over a range")),
            (&[run], _) => {
                let rounded = mexly_draw::axes::round_numbers(0, run.count() as i128, run.count().isqrt() as usize);
                let width = fold.unwrap_or_else(|| rounded.skip(1).map(|step| step as u64).next().unwrap_or(1).max(10));
                if width == 0 || fold.is_some() && u128::from(width) > run.count() {
                    let message = message!("{Fold} must be from 1 to the number of heaps, which is {}", run.count());
                    return Err(Error::input(message));
                }
                Ok(Self::Folded { run, width })
            }
            (_, Some(_)) => Err(Error::input(message!("{Fold} is for pictures in which one coordinate runs"))),
            (runs, None) => {
                let mut layers: Vec<usize> = (0..runs.len()).collect();
                layers.sort_by_key(|&index| runs[index].count());
                let mut sides = layers.split_off(layers.len() - 2);
                sides.sort_unstable();
                layers.sort_unstable();
                let is_cut = layers.iter().map(|&index| runs[index].count()).product::<u128>() > MOST_LAYERS;
                let kept = if layers.len() == 1 { 12 } else { 3 };
                let most = [kept, 4].into_iter().chain(std::iter::repeat(1));
                for (&index, kept) in layers.iter().rev().zip(most).filter(|_| is_cut) {
                    let RunningAxis { first, last, .. } = layout.runs[index];
                    layout.set_run(index, first, last.min(first.saturating_add(kept - 1)));
                }
                Ok(Self::Plane { sides: [sides[0], sides[1]], layers, is_cut })
            }
        }
    }

    /// The numbers of columns and rows.
    pub fn counts(&self, layout: &Layout) -> [u64; 2] {
        match self {
            Self::Folded { run, width } => [*width, run.last / width - run.first / width + 1],
            Self::Plane { sides, .. } => sides.map(|index| layout.runs[index].count() as u64),
        }
    }

    #[inline]
    pub fn place(&self, runs: &[RunningAxis], numbers: &[u64]) -> (usize, [u64; 2]) {
        let offset = |index: usize| numbers[index] - runs[index].first;
        match self {
            Self::Folded { run, width } => (0, [numbers[0] % width, numbers[0] / width - run.first / width]),
            Self::Plane { sides, layers, .. } => {
                let panel = layers.iter().fold(0, |panel, &index| panel * runs[index].count() as u64 + offset(index));
                (panel as usize, sides.map(offset))
            }
        }
    }

    /// Each panel's caption, such as `x = 2`. A single board has an empty one.
    pub fn captions(&self, layout: &Layout) -> Vec<String> {
        let Self::Plane { layers, .. } = self else { return vec![String::new()] };
        layers.iter().map(|&index| layout.runs[index]).fold(vec![String::new()], |captions, run| {
            let name = layout.name_of(run);
            let extended = |caption: String| {
                let before = if caption.is_empty() { caption } else { caption + ", " };
                (run.first..=run.last).map(move |number| format!("{before}{name} = {number}"))
            };
            captions.into_iter().flat_map(extended).collect()
        })
    }
}

/// The sizes of a board's panels. Each pair is across, then up.
pub struct Geometry {
    pub cells: [u64; 2],
    /// How many cells share one bin, which is drawn as one colour.
    pub block: [u64; 2],
    pub bins: [usize; 2],
    pub size: [f32; 2],
    pub density: f32,
    pub panels: usize,
    pub panels_across: usize,
}

impl Geometry {
    pub fn new(cells: [u64; 2], panels: usize, sheet: Sheet) -> Self {
        let panels_across = if panels <= 3 { panels } else { (panels - 1).isqrt() + 1 };
        let longest = cells[0].max(cells[1]);
        let room = match panels {
            1 => f32::from(sheet.side),
            _ => (1.25 * f32::from(sheet.side) / panels_across as f32 - GUTTER[0]).max(20.0),
        };
        let side = room.min(LARGEST_CELL * longest as f32);
        let density = match sheet.pixels {
            Some(pixels) => f32::from(pixels) / f32::from(sheet.side),
            None => {
                let bins = longest.div_ceil(longest.div_ceil(MOST_PIXELS / panels_across as u64)) as f32;
                bins * (2.0 * side / bins).round().max(1.0) / side
            }
        };
        // Cells are square, unless that would make the board a sliver.
        let size = cells.map(|count| {
            let square = side * count as f32 / longest as f32;
            if 3.0 * square < side { square.max((14.0 * count as f32).min(0.6 * side)) } else { square }
        });
        let pixels = size.map(|length| (length * density).round().max(1.0));
        let block = [0, 1].map(|axis| cells[axis].div_ceil(pixels[axis] as u64));
        let bins = [0, 1].map(|axis| cells[axis].div_ceil(block[axis]) as usize);
        Self { cells, block, bins, size: pixels.map(|pixels| pixels / density), density, panels, panels_across }
    }

    pub fn area(&self, panel: usize) -> Area {
        let steps = [panel % self.panels_across, panel / self.panels_across];
        let pitch = |axis: usize| ((self.size[axis] + GUTTER[axis]) * self.density).round() / self.density;
        Area::new(steps[0] as f32 * pitch(0), steps[1] as f32 * pitch(1), self.size[0], self.size[1])
    }

    pub fn bin_size(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.size[axis] / self.bins[axis] as f32)
    }

    pub fn is_scaled_down(&self) -> bool {
        self.block != [1, 1]
    }
}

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

#[derive(Clone, Copy, Default)]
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
        let mean = |total: f32| total / present.max(1) as f32;
        let (losing, amounts) = (mean(bin.losing as f32), bin.totals.map(mean));
        Blend { present: present as f32 / (width * height) as f32, losing, amounts }
    }
}
