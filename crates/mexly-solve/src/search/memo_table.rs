//! What a search remembers, as a checkpoint holds it.

use std::io::{self, Write};

use mexly_context::saved::{Saved, write_list};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_values::{GameStore, Universe};

use super::position_ids::{pack, unpack};

/// Bytes of entries in one list.
const LIST: usize = 1 << 16;

pub(crate) type VisitEntry<'a> = dyn FnMut(&[Int], &[Int]) -> io::Result<()> + 'a;

/// Entries of two lists of numbers each, such as a position and its value. Values may refer to a `Store`.
pub(crate) trait MemoTable<Store = ()> {
    fn for_each(&self, visit: &mut VisitEntry<'_>) -> io::Result<()>;

    /// Takes what `for_each` gave. False if it is no such thing.
    fn learn(&mut self, store: &Store, key: &[Int], value: &[Int]) -> Result<bool>;

    fn bytes(&self) -> usize;

    /// Lists of bytes and then an empty one. They hold keys and values in turn, each as a count and that many numbers.
    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.for_each(&mut |key, value| {
            for numbers in [key, value] {
                pack(&numbers.len().into(), &mut bytes);
                numbers.iter().for_each(|number| pack(number, &mut bytes));
            }
            if bytes.len() >= LIST { write_list(out, &std::mem::take(&mut bytes)) } else { Ok(()) }
        })?;
        if !bytes.is_empty() {
            write_list(out, &bytes)?;
        }
        write_list::<u8>(out, &[])
    }

    /// `held` is the memory of the tables that were read before, to which this one's is added.
    fn read_table(&mut self, store: &Store, saved: &mut Saved<'_>, held: &mut usize, context: &Context) -> Result<()> {
        while let numbers = unpack(&saved.whole_list()?)
            && !numbers.is_empty()
        {
            let mut rest = &numbers[..];
            while let Some((key, after)) = counted(rest)
                && let Some((value, after)) = counted(after)
                && self.learn(store, key, value)?
            {
                rest = after;
            }
            saved.require(rest.is_empty())?;
            context.check_memory((*held + self.bytes()) as u128)?;
            context.check()?;
        }
        *held += self.bytes();
        Ok(())
    }
}

impl<U: Universe> MemoTable for GameStore<U> {
    fn for_each(&self, visit: &mut VisitEntry<'_>) -> io::Result<()> {
        self.listing().try_for_each(|[first, second]| visit(&first, &second))
    }

    fn learn(&mut self, (): &(), first: &[Int], second: &[Int]) -> Result<bool> {
        self.restore([first, second])
    }

    fn bytes(&self) -> usize {
        self.bytes()
    }
}

/// Splits off as many numbers as the first one says.
fn counted(numbers: &[Int]) -> Option<(&[Int], &[Int])> {
    let (count, rest) = numbers.split_first()?;
    rest.split_at_checked(count.try_into().ok()?)
}
