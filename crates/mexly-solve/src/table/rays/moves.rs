//! Splits a set of amounts into rays and what is left over. No amount is in two of the pieces.

use std::io::{self, Write};

use hashbrown::HashSet;
use mexly_context::saved::{Saved, write_list};
use mexly_context::{Context, Result};

use crate::table::bounding_box::{BoundingBox, Point, fits};
use crate::table::codes::Coding;
use crate::table::invariant::Amounts;
use crate::table::keep::CheckpointMode;
use crate::table::output::KernelOutput;
use mexly_compile::{MOST_LISTED, gcd};

/// The amounts that moves take within a box, as rays and as what lies on no ray.
pub struct RayMoves {
    pub bbox: BoundingBox,
    /// The directions of the rays. None lies along a row.
    pub directions: Vec<Point>,
    pub rays: Vec<Ray>,
    /// The amounts that stay in the row.
    pub near: RowAmounts,
    /// The other amounts that are in no ray.
    pub far: Vec<RowAmounts>,
}

/// `start`, and `start` plus every multiple of a direction.
pub struct Ray {
    pub direction: usize,
    pub start: Point,
    /// By how many rows, and by how much along the row, `start` moves.
    pub rows_back: usize,
    pub shift: usize,
    /// It starts one step from the position, so it is all of the line that lies behind.
    pub is_whole: bool,
}

/// Amounts that differ in the last coordinate only.
pub struct RowAmounts {
    pub prefix: Point,
    pub rows_back: usize,
    /// Their last coordinates, increasing and below `tail`.
    pub shifts: Vec<usize>,
    /// Every last coordinate from here on is an amount too. The box's width if none is.
    pub tail: usize,
}

impl RayMoves {
    /// Each direction costs time and memory at every cell.
    const MOST_DIRECTIONS: usize = 32;
    /// After this many amounts that start no ray, new directions are no longer sought.
    const PATIENCE: usize = 2000;
    /// With more looks than this for a position, reading it is much quicker than computing it.
    const MOST_PIECES_TO_STREAM: usize = 40;

    /// What [`RayMoves::new`] holds while it works: the amounts in three lists and a hash table. `None` if there are
    /// too many to list.
    pub fn memory_to_split(amounts: &Amounts) -> Option<u128> {
        (amounts.count() <= MOST_LISTED as u128).then(|| 48 * amounts.count())
    }

    pub fn new(amounts: &Amounts, bbox: &BoundingBox, context: &Context) -> Result<Option<Self>> {
        let Some(listed) = amounts.listed().filter(|_| u32::try_from(bbox.width()).is_ok()) else { return Ok(None) };
        let (near, others) = listed.split_at(listed.partition_point(|&amount| amount < bbox.width()));
        let near = RowAmounts::new(near, bbox);
        let mut moves = Self { bbox: bbox.clone(), directions: Vec::new(), rays: Vec::new(), near, far: Vec::new() };
        let (hints, mut ticker, mut left_over) = (hints(amounts, bbox), context.ticker(), Vec::new());
        let mut uncovered: HashSet<usize> = HashSet::with_capacity(others.len());
        let mut by_size: Vec<(usize, usize)> = Vec::with_capacity(others.len());
        for &amount in others {
            ticker.tick()?;
            uncovered.insert(amount);
            by_size.push((bbox.point(amount).iter().sum(), amount));
        }
        by_size.sort_unstable();
        for (_, amount) in by_size {
            ticker.tick()?;
            let is_patient = left_over.len() < Self::PATIENCE && moves.directions.len() < Self::MOST_DIRECTIONS;
            if !uncovered.contains(&amount) {
                continue;
            }
            if moves.add_ray(amount, is_patient.then_some(&hints), &mut uncovered) {
                // Finding a ray walks many lines across the box.
                context.check()?;
            } else {
                left_over.push(amount);
            }
        }
        left_over.sort_unstable();
        let same_row = |a: &usize, b: &usize| a / bbox.width() == b / bbox.width();
        moves.far = left_over.chunk_by(same_row).map(|amounts| RowAmounts::new(amounts, bbox)).collect();
        Ok(Some(moves))
    }

    /// Takes the longest ray that starts at `amount`, if all of it is uncovered.
    fn add_ray(&mut self, amount: usize, hints: Option<&Vec<Point>>, uncovered: &mut HashSet<usize>) -> bool {
        let (bbox, corner, start) = (&self.bbox, self.bbox.corner(), self.bbox.point(amount));
        let divisor = start.iter().fold(0, |divisor, &coordinate| gcd(divisor, coordinate as u64)) as usize;
        let own = [start.clone(), start.iter().map(|coordinate| coordinate / divisor).collect()];
        let multiples =
            |step: &Point| (1..=6).map(|times| step.iter().map(|n| n * times).collect()).collect::<Vec<Point>>();
        let fresh = hints.into_iter().flat_map(|hints| own.iter().chain(hints)).flat_map(multiples);
        let room: Point = corner.iter().zip(&start).map(|(last, first)| last - first).collect();
        let cells = |step: &Point| {
            let stride = bbox.index(step);
            (0..=steps(step, &room)).map(move |turn| amount + turn * stride)
        };
        // Near the box's edge, a few amounts in a line are chance.
        let is_worth_a_direction = |step: &Point| {
            let length = steps(step, &room);
            length >= 2 && 2 * length >= steps(step, &corner) && bbox.index(step) >= bbox.width()
        };
        let known = self.directions.iter().filter(|step| **step == start || steps(step, &room) > 0).cloned();
        let candidates = known.chain(fresh.filter(is_worth_a_direction));
        let free = candidates.filter(|step| cells(step).all(|cell| uncovered.contains(&cell)));
        let best = free.min_by_key(|step| (*step != start, std::cmp::Reverse(steps(step, &room))));
        let Some(step) = best else { return false };
        cells(&step).for_each(|cell| _ = uncovered.remove(&cell));
        let (rows_back, shift, is_whole) = (amount / bbox.width(), amount % bbox.width(), step == start);
        let direction = self.directions.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.directions.push(step);
            self.directions.len() - 1
        });
        self.rays.push(Ray { direction, start, rows_back, shift, is_whole });
        true
    }

    /// Whether the moves are whole lines and nothing else, with the row among them.
    pub fn are_lines(&self) -> bool {
        let is_row_whole = self.near.tail == 1 && self.near.shifts.is_empty();
        is_row_whole && self.far.is_empty() && self.rays.iter().all(|ray| ray.is_whole)
    }

    /// The rays that act on a row only some rows after their option's.
    pub fn delayed_rays(&self) -> impl Iterator<Item = &Ray> {
        self.rays.iter().filter(|ray| !ray.is_whole)
    }

    /// How many rows back the delayed rays and the far groups look.
    pub fn depth(&self) -> usize {
        let rays = self.delayed_rays().map(|ray| ray.rows_back);
        rays.chain(self.far.iter().map(|group| group.rows_back)).max().unwrap_or(0)
    }

    /// How many looks a position's options take.
    pub fn pieces(&self) -> usize {
        self.rays.len() + self.far.iter().chain([&self.near]).map(|group| 1 + group.shifts.len()).sum::<usize>()
    }

    /// How many options a position has, if all positions exist.
    pub fn options_at(&self, point: &[usize]) -> usize {
        let column = point[point.len() - 1];
        let on_ray = |ray: &Ray| {
            let room: Point = point.iter().zip(&ray.start).map(|(coordinate, start)| coordinate - start).collect();
            1 + steps(&self.directions[ray.direction], &room)
        };
        let in_group = |group: &RowAmounts| {
            group.shifts.partition_point(|&shift| shift <= column) + (column + 1).saturating_sub(group.tail)
        };
        let groups = self.far.iter().chain([&self.near]).filter(|group| fits(&group.prefix, point)).map(in_group);
        self.rays.iter().filter(|ray| fits(&ray.start, point)).map(on_ray).chain(groups).sum()
    }

    /// How many positions at the start of a row have no move, if all positions exist.
    pub fn stuck_in_row(&self, prefix: &[usize]) -> usize {
        let rays = self.rays.iter().filter(|ray| fits(&ray.start, prefix)).map(|ray| ray.shift);
        let groups = self.far.iter().filter(|group| fits(&group.prefix, prefix)).map(RowAmounts::least);
        rays.chain(groups).fold(self.near.least(), usize::min)
    }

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

impl RowAmounts {
    /// The amounts are increasing, and all in one row of the box.
    fn new(amounts: &[usize], bbox: &BoundingBox) -> Self {
        let (rows_back, mut tail) = (amounts.first().map_or(0, |amount| amount / bbox.width()), bbox.width());
        let mut shifts: Vec<usize> = amounts.iter().map(|amount| amount % bbox.width()).collect();
        while shifts.pop_if(|last| *last + 1 == tail).is_some() {
            tail -= 1;
        }
        Self { prefix: bbox.prefix(rows_back), rows_back, shifts, tail }
    }

    /// The shifts that lead from `column` to `first` or beyond.
    #[inline(always)]
    pub fn shifts_to(&self, column: usize, first: usize) -> &[usize] {
        &self.shifts[if column < first { self.shifts.partition_point(|shift| column + shift < first) } else { 0 }..]
    }

    fn least(&self) -> usize {
        self.shifts.first().copied().unwrap_or(self.tail)
    }
}

/// How often `step` fits into `room`, as far as both go.
pub fn steps(step: &[usize], room: &[usize]) -> usize {
    step.iter().zip(room).filter_map(|(&step, room)| room.checked_div(step)).min().unwrap_or(0)
}

/// Directions worth trying: those of the rules' own strided loops, and those made of zeros and ones.
fn hints(amounts: &Amounts, bbox: &BoundingBox) -> Vec<Point> {
    let axes = bbox.sizes().len();
    let mut strides: Vec<usize> = amounts.runs.iter().filter(|run| run.count > 2).map(|run| run.stride).collect();
    strides.sort_unstable();
    strides.dedup();
    let simple = (2..1usize << axes).map(|ones| (0..axes).rev().map(|axis| ones >> axis & 1).collect());
    strides.into_iter().take(RayMoves::MOST_DIRECTIONS).map(|stride| bbox.point(stride)).chain(simple).collect()
}
