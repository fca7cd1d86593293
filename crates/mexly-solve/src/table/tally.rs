//! What receives the cells of a table.

use std::io::{self, Write};

use mexly_context::saved::{Saved, write_list};
use mexly_context::{Context, Result};

use super::vectors::Vectors;
use super::{Cells, Sink, Totals};

/// Keeps little of the cells that it gets, so that a checkpoint can hold that in place of them.
pub trait Tally {
    /// Takes the next cells. It may stop for no limits but those of `context`.
    fn add(&mut self, cells: Cells<'_>, context: &Context) -> Result<()>;

    /// Says exactly what it makes of the cells.
    fn name(&self) -> String;

    fn write(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Called first, and only if it is going to be saved: with what [`Tally::write`] wrote in an
    /// earlier run, if anything, and after how many cells.
    fn resume(&mut self, saved: Option<(&mut Saved<'_>, u64)>, context: &Context) -> Result<()>;

    /// Some kernels have a quicker way to totals than through the cells.
    fn as_totals(&mut self) -> Option<&mut Totals> {
        None
    }
}

/// A sink must get every cell in every run. A tally may go on from a checkpoint.
pub enum CellReceiver<'s> {
    Sink(&'s mut Sink<'s>),
    Tally(&'s mut dyn Tally),
}

impl CellReceiver<'_> {
    pub fn add(&mut self, cells: Cells<'_>, context: &Context) -> Result<()> {
        match self {
            Self::Sink(sink) => sink(cells),
            Self::Tally(tally) => tally.add(cells, context),
        }
    }

    pub fn tally(&mut self) -> Option<&mut dyn Tally> {
        if let Self::Tally(tally) = self { Some(&mut **tally) } else { None }
    }
}

impl Tally for Totals {
    fn add(&mut self, cells: Cells<'_>, context: &Context) -> Result<()> {
        Vectors::new(context).run(
            #[inline(always)]
            |_| Totals::add(self, cells),
        );
        Ok(())
    }

    fn name(&self) -> String {
        "totals".to_owned()
    }

    /// Each count is two words, the low one first. The last two counts are left out if there are none.
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Totals { positions, p_positions, unknown, max_value, sum_of_values } = *self;
        let counts =
            [positions, p_positions, unknown].into_iter().chain(max_value.map(u128::from)).chain(sum_of_values);
        write_list(out, &Vec::from_iter(counts.flat_map(|count| [count as u64, (count >> 64) as u64])))
    }

    fn resume(&mut self, saved: Option<(&mut Saved<'_>, u64)>, _: &Context) -> Result<()> {
        let Some((saved, _)) = saved else { return Ok(()) };
        let words: Vec<u64> = saved.whole_list()?;
        saved.require(matches!(words.len(), 6 | 10))?;
        let count = |index: usize| Some(u128::from(*words.get(2 * index + 1)?) << 64 | u128::from(words[2 * index]));
        let [positions, p_positions, unknown] = [0, 1, 2].map(|index| count(index).unwrap_or_default());
        *self = Totals { positions, p_positions, unknown, max_value: words.get(6).copied(), sum_of_values: count(4) };
        Ok(())
    }

    fn as_totals(&mut self) -> Option<&mut Totals> {
        Some(self)
    }
}
