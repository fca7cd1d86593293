//! One layer: the P-positions that share all but two heaps.

use std::fmt;

use mexly_check::layers::{LayerClaim, layer_name};
use mexly_context::{Context, Result};
use mexly_numbers::{Int, Quadratic};

use super::golden::Golden;
use super::rows::LayerRows;
use super::tail::{Nearby, RegularWindow};

/// The condition of the finite test that a layer failed, in its last window.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FailedCondition {
    /// (a) This diagonal is behind the latest one, and neither taken nor dead.
    Open(u64),
    /// (b) The diagonals are in order only from this one on.
    Disorder(u64),
    /// (c) The pair on this diagonal is more than 1 from floor(c * phi) + alpha.
    Stray(u64),
    /// (d) The lower layer with these fixed heaps is not proved.
    LowerUnproved(Vec<u32>),
    /// (d) The lower layer with these fixed heaps may still block.
    TooClose(Vec<u32>),
}

impl FailedCondition {
    /// The condition's letter in the proof.
    pub fn condition(&self) -> char {
        match self {
            Self::Open(_) => 'a',
            Self::Disorder(_) => 'b',
            Self::Stray(_) => 'c',
            Self::LowerUnproved(_) | Self::TooClose(_) => 'd',
        }
    }
}

impl fmt::Display for FailedCondition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "condition ({}) fails: ", self.condition())?;
        match self {
            Self::Open(diagonal) => write!(out, "difference {diagonal} was passed over, yet may still occur"),
            Self::Disorder(diagonal) => write!(out, "the differences rise by 1 only from {diagonal} on"),
            Self::Stray(diagonal) => write!(out, "the error exceeds 1 at difference {diagonal}"),
            Self::LowerUnproved(fixed) => write!(out, "layer {} is not proved", layer_name(fixed)),
            Self::TooClose(fixed) => write!(out, "layer {} is near enough to interfere", layer_name(fixed)),
        }
    }
}

/// The window that passed the finite test and what it proves, or the condition that failed.
type LayerProof = Result<(RegularWindow, LayerClaim), FailedCondition>;

/// The cells (x, y) with x <= y, by their diagonal y - x. Their mirror images are implied.
#[derive(Debug)]
pub struct Layer {
    pub fixed: Vec<u32>,
    pub rows: LayerRows,
    /// Without a proof, the layer is known only up to the last row that was asked for.
    pub proof: LayerProof,
    /// At index t, a lower bound on the offsets of the cells from diagonal 2^t on.
    floors: Vec<i64>,
}

impl Layer {
    pub fn new(fixed: Vec<u32>, mut rows: LayerRows, proof: LayerProof) -> Self {
        rows.finish();
        let mut layer = Self { fixed, rows, proof, floors: Vec::new() };
        let starts = (0..).map(|power| 1 << power).take_while(|&start| start <= layer.rows.len());
        layer.floors = starts.map(|start| layer.lowest_offset(start, i64::MAX)).collect();
        layer
    }

    /// A lower bound on x(c) - c * phi for every c >= `start` >= 1, if the layer is proved.
    pub fn floor_from(&self, start: i64) -> Option<Golden> {
        let tail = self.tail()?;
        Some(if start >= tail.first {
            Golden::new(tail.alpha - 1, 0) - tail.error_from(start)
        } else {
            Golden::new(self.floors[start.ilog2() as usize] - 1, 0)
        })
    }

    pub fn tail(&self) -> Option<RegularWindow> {
        self.proof.as_ref().ok().map(|(tail, _)| *tail)
    }

    /// The row of the cell on a diagonal, which is negative in the mirror half.
    #[inline]
    pub fn row(&mut self, diagonal: i64, context: &Context) -> Result<Option<i64>> {
        let size = diagonal.abs();
        if size >= self.rows.len() {
            self.extend(size + 1, context)?;
        }
        Ok(self.rows.get(size).map(|row| row - diagonal.min(0)))
    }

    #[cold]
    fn extend(&mut self, end: i64, context: &Context) -> Result<()> {
        self.tail().map_or(Ok(()), |tail| tail.extend(&mut self.rows, end, context))
    }

    /// Where in `start..end`, with `start` >= 1, x(c) - c * phi may first be as low as `level`. Otherwise `end`.
    pub fn first_dip(&mut self, start: i64, end: i64, level: Golden, context: &Context) -> Result<i64> {
        if end > self.rows.len() && self.floor_from(start.max(self.rows.len())).is_some_and(|floor| floor <= level) {
            self.extend(end, context)?;
        }
        let dip = self.rows.pieces_in(start..end).iter().find(|piece| piece.lowest <= level);
        Ok(dip.map_or(end, |piece| piece.start.max(start)))
    }

    /// A lower bound on row - floor(diagonal * phi) for the cells on the diagonals `start..end`.
    pub fn lowest_offset(&self, start: i64, end: i64) -> i64 {
        let mirrored = (start < 0).then_some(0);
        let unstored = self.tail().filter(|_| end > self.rows.len()).map(|tail| tail.alpha - 1);
        mirrored.into_iter().chain(unstored).fold(self.rows.lowest_offset(start.max(0)..end), i64::min)
    }

    /// The rows on the diagonals within `radius` of `center`, which is not negative and of any size.
    pub fn rows_around(&mut self, center: &Int, radius: i64, context: &Context) -> Result<Nearby> {
        let near = i64::try_from(center).ok().filter(|&center| center <= radius.max(self.rows.len()) + radius);
        let steps = -radius..=radius;
        match (near, self.tail()) {
            (Some(center), _) => steps.map(|step| Ok(self.row(center + step, context)?.map(Int::from))).collect(),
            (None, Some(tail)) => tail.rows_around(&mut self.rows, center, radius, context),
            (None, None) => Ok(vec![None; 2 * radius as usize + 1]),
        }
    }

    /// The other heap of the cell that has `heap`, if that cell is known.
    pub fn partner(&mut self, heap: &Int, context: &Context) -> Result<Option<Int>> {
        // With an error below 1, a diagonal is this near to its estimate.
        const RADIUS: i64 = 3;
        let mut irregular = self.rows.len();
        if let Some(tail) = self.tail() {
            irregular = tail.first;
            let height = (heap - tail.alpha).max(Int::ZERO);
            let as_smaller = Quadratic::phi().floor_times(&height) - &height;
            for center in [&height - &as_smaller, as_smaller] {
                for (step, row) in (-RADIUS..).zip(self.rows_around(&center, RADIUS, context)?) {
                    let cell = row.map(|x| (&x + &center + step, x));
                    if let Some((y, x)) = cell.filter(|(y, x)| x == heap || y == heap) {
                        return Ok(Some(x + y - heap));
                    }
                }
            }
        }
        let Ok(heap) = i64::try_from(heap) else { return Ok(None) };
        let mut cells = (0..irregular).filter_map(|diagonal| self.rows.get(diagonal).map(|x| (x, x + diagonal)));
        Ok(cells.find(|&(x, y)| x == heap || y == heap).map(|(x, y)| Int::from(x + y - heap)))
    }
}
