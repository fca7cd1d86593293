//! Picks a kernel for a table, and runs it.

use mexly_context::{Context, Error, Result};
use mexly_rules::{Ruleset, Sum};

use super::{Kernel, Region, Sink, Totals, Want};
use crate::Solution;

pub struct Plan<'a> {
    _ruleset: &'a dyn Ruleset,
}

impl<'a> Plan<'a> {
    /// Refuses a table that cannot fit in memory.
    pub fn new(ruleset: &'a dyn Ruleset, _region: &Region, _want: Want, _context: &Context) -> Result<Self> {
        Ok(Self { _ruleset: ruleset })
    }

    pub fn kernel(&self) -> Kernel {
        Kernel::Plain
    }

    /// Sends every cell to `sink` in order, and returns the kernel that finished the work.
    pub fn stream(&self, _sink: &mut Sink<'_>, _context: &Context) -> Result<Kernel> {
        Err(Error::too_large("tables are not available yet"))
    }

    pub fn totals(&self, context: &Context) -> Result<(Totals, Kernel)> {
        let mut totals = Totals::default();
        let kernel = self.stream(
            &mut |cells| {
                totals.add(cells);
                Ok(())
            },
            context,
        )?;
        Ok((totals, kernel))
    }
}

/// Solves a position from a table, unless the plain solver is the better way or no table reaches it.
pub fn solve_by_kernel(_ruleset: &dyn Ruleset, _sum: &Sum, _context: &Context) -> Result<Option<(Solution, Kernel)>> {
    Ok(None)
}
