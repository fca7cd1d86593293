//! The kernels of [`crate::long`], as the planner sees them.

use mexly_context::{Context, Result};

use super::board::Board;
use super::kernel::Method;
use super::output::Output;
use super::{Cells, Kernel};
use crate::long::{Sieve, Splitting};

pub struct LongRun {
    pub board: Board,
    pub way: Way,
}

pub enum Way {
    Splitting(Splitting),
    Sieve(Sieve),
}

impl LongRun {
    fn last(&self) -> u64 {
        self.board.cells() as u64 - 1
    }
}

impl Method for LongRun {
    fn kernel(&self) -> Kernel {
        match self.way {
            Way::Splitting(_) => Kernel::Splitting,
            Way::Sieve(_) => Kernel::Sieve,
        }
    }

    fn board(&self) -> &Board {
        &self.board
    }

    fn memory(&self) -> u128 {
        match &self.way {
            Way::Splitting(splitting) => splitting.memory(self.last()),
            Way::Sieve(sieve) => sieve.memory(),
        }
    }

    fn work(&self) -> u128 {
        match &self.way {
            Way::Splitting(splitting) => splitting.work(self.last()),
            Way::Sieve(sieve) => sieve.work(),
        }
    }

    fn run(&self, output: &mut Output<'_, '_>, _threads: usize, context: &Context) -> Result<()> {
        let mut done = 0;
        let mut push = |cells: Cells<'_>| {
            done += cells.len();
            output.push(done - cells.len(), cells)
        };
        match &self.way {
            Way::Splitting(splitting) => splitting.stream(self.last(), &mut push, context),
            Way::Sieve(sieve) => sieve.stream(&mut push, context),
        }
    }
}
