//! A whole table in memory, for those who look at its cells in any order.

use hashbrown::HashMap;
use mexly_context::memory::beside;
use mexly_context::{ByPlayer, Context, Result};
use mexly_rules::{Play, Ruleset};

use super::kernel::check_room;
use super::{Cell, Cells, Plan, Quantity, Region, bits};
use crate::Fate;

/// The cells of a region, packed by their kind.
#[derive(Debug, Clone)]
pub struct Grid {
    region: Region,
    len: usize,
    store: GridCells,
    /// The positions that do not exist. Words past the last of them are left off.
    absent: Vec<u64>,
    /// Cells that `store` cannot hold, such as draws.
    unusual: HashMap<usize, Cell>,
}

#[derive(Debug, Clone)]
enum GridCells {
    Grundy(Vec<u32>),
    LosingOptions(Vec<u32>),
    Losing(Vec<u64>),
    Fates(Vec<ByPlayer<Fate>>),
    Stops(Vec<ByPlayer<i64>>),
}

impl Grid {
    pub fn compute(ruleset: &dyn Ruleset, region: &Region, want: Quantity, context: &Context) -> Result<Self> {
        let conventions = ruleset.conventions();
        let (bits_per_cell, allocate): (u128, fn(usize) -> GridCells) = match want {
            Quantity::LosingOptions => (32, |len| GridCells::LosingOptions(vec![0; len])),
            Quantity::Values if conventions.has_grundy_values() => (32, |len| GridCells::Grundy(vec![0; len])),
            Quantity::Values if conventions.play == Play::Scoring => {
                (128, |len| GridCells::Stops(vec![ByPlayer::default(); len]))
            }
            _ if conventions.players().len() == 2 => (16, |len| GridCells::Fates(vec![ByPlayer::default(); len])),
            _ => (1, |len| GridCells::Losing(vec![0; len.div_ceil(64)])),
        };
        let bytes = region.cell_count().saturating_mul(bits_per_cell) / 8;
        check_room(bytes, context)?;
        beside(bytes, context, |context| {
            let plan = Plan::new(ruleset, region, want, context)?;
            let (store, absent, unusual) = (allocate(region.cell_count() as usize), Vec::new(), HashMap::new());
            let mut grid = Self { region: region.clone(), len: 0, store, absent, unusual };
            let mut keep = |cells: Cells<'_>| {
                grid.extend(cells);
                Ok(())
            };
            plan.stream(&mut keep, context)?;
            Ok(grid)
        })
    }

    /// In the order of the region's stream.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.len).map(|index| self.at(index))
    }

    /// Takes one number for each axis that is a range. `None` outside the region.
    pub fn get(&self, numbers: &[u64]) -> Option<Cell> {
        self.region.index_of(numbers).map(|index| self.at(index as usize))
    }

    /// The cell at `index` of the stream, which must be in the region.
    pub fn at(&self, index: usize) -> Cell {
        if bits::window(&self.absent, index) & 1 == 1 {
            return Cell::Absent;
        }
        self.unusual.get(&index).cloned().unwrap_or_else(|| match &self.store {
            GridCells::Grundy(values) => Cell::Grundy(values[index].into()),
            GridCells::LosingOptions(counts) => Cell::LosingOptions(counts[index].into()),
            GridCells::Losing(words) => Cell::from_losing(bits::get(words, index)),
            GridCells::Fates(fates) => Cell::Fates(fates[index]),
            GridCells::Stops(stops) => Cell::Stops(ByPlayer(stops[index].0.map(Into::into))),
        })
    }

    fn extend(&mut self, cells: Cells<'_>) {
        match (&mut self.store, cells) {
            (GridCells::Grundy(kept), Cells::Grundy(new))
            | (GridCells::LosingOptions(kept), Cells::LosingOptions(new)) => {
                kept[self.len..][..new.len()].copy_from_slice(new);
            }
            (GridCells::Losing(kept), Cells::Losing { words, len }) => bits::copy(words, 0..len, kept, self.len),
            _ => {
                for (index, cell) in (self.len..).zip(cells.iter()) {
                    if cell == Cell::Absent {
                        self.absent.resize(index / 64 + 1, 0);
                        bits::set(&mut self.absent, index);
                    } else if self.store.put(index, &cell).is_none() {
                        self.unusual.insert(index, cell);
                    }
                }
            }
        }
        self.len += cells.len();
    }
}

impl GridCells {
    /// `None` if the cell is not of this store's form.
    fn put(&mut self, index: usize, cell: &Cell) -> Option<()> {
        match (self, cell) {
            (Self::Grundy(kept), Cell::Grundy(new)) | (Self::LosingOptions(kept), Cell::LosingOptions(new)) => {
                kept[index] = u32::try_from(*new).ok()?;
            }
            (Self::Losing(kept), _) if *cell == Cell::from_losing(true) => bits::set(kept, index),
            (Self::Losing(_), _) if *cell == Cell::from_losing(false) => {}
            (Self::Fates(kept), Cell::Fates(new)) => kept[index] = *new,
            (Self::Stops(kept), Cell::Stops(new)) => {
                kept[index] = ByPlayer::try_from_fn(|player| i64::try_from(&new[player])).ok()?;
            }
            _ => return None,
        }
        Some(())
    }
}
