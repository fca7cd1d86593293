//! Pairs a kernel's stream of cells with their coordinates.

use mexly_context::{ByPlayer, Result};
use mexly_solve::Fate;
use mexly_solve::table::{Cell, Cells};

use super::{Layout, RunningAxis};

pub(crate) struct Cursor<'a> {
    runs: &'a [RunningAxis],
    /// The value of each run at the next cell.
    numbers: Vec<u64>,
    skips_wins: bool,
}

impl<'a> Cursor<'a> {
    /// With `skips_wins`, N-positions that come packed in bits are passed over, a word at a time.
    pub fn new(layout: &'a Layout, skips_wins: bool) -> Self {
        Self { runs: &layout.runs, numbers: layout.first_numbers(), skips_wins }
    }

    pub fn visit(&mut self, cells: Cells<'_>, mut visit: impl FnMut(&[u64], &Cell) -> Result<()>) -> Result<()> {
        let skips_wins = self.skips_wins;
        let mut step = |cell: &Cell| visit(&self.numbers, cell).map(|()| self.advance(1));
        match cells {
            Cells::General(cells) => cells.iter().try_for_each(step),
            Cells::Losing { words, len } if skips_wins => {
                let losing = Cell::Fates(ByPlayer::both(Fate::Lose));
                let mut reached = 0;
                for (start, mut word) in (0..).step_by(64).zip(words.iter().copied()) {
                    while word != 0 {
                        let index = start + u64::from(word.trailing_zeros());
                        self.advance(index - reached);
                        visit(&self.numbers, &losing)?;
                        (reached, word) = (index, word & (word - 1));
                    }
                }
                self.advance(len as u64 - reached);
                Ok(())
            }
            _ => cells.iter().try_for_each(|cell| step(&cell)),
        }
    }

    #[inline]
    pub fn advance(&mut self, mut cells: u64) {
        for (number, run) in self.numbers.iter_mut().zip(self.runs).rev() {
            if cells <= run.last - *number {
                *number += cells;
                return;
            }
            let offset = u128::from(*number - run.first) + u128::from(cells);
            *number = run.first + (offset % run.count()) as u64;
            cells = (offset / run.count()) as u64;
        }
    }
}
