//! Saves what the plain solver has found, and gives it to a later one.

use std::io::{self, Write};

use mexly_context::saved::{Saved, write_list};
use mexly_context::{ByPlayer, Context, Result};
use mexly_numbers::Int;

use super::Solver;
use super::store::{pack, unpack};
use crate::Fate;

/// Bytes of findings in one list.
const LIST: usize = 1 << 16;

/// Takes a position with the numbers of its value. Those are none if play from it can go on for ever.
pub(super) type Visit<'a> = dyn FnMut(&[Int], &[Int]) -> io::Result<()> + 'a;

/// A search that remembers values.
pub(super) trait Findings {
    fn for_each(&self, visit: &mut Visit<'_>) -> io::Result<()>;

    /// Takes what `for_each` gave. False if it is no such thing.
    fn learn(&mut self, position: &[Int], numbers: &[Int]) -> Result<bool>;
}

/// A value as numbers.
pub(super) trait Numbers: Sized {
    fn numbers(&self) -> impl AsRef<[Int]>;

    fn from_numbers(numbers: &[Int]) -> Option<Self>;
}

impl Numbers for u64 {
    fn numbers(&self) -> impl AsRef<[Int]> {
        [Int::from(*self)]
    }

    fn from_numbers(numbers: &[Int]) -> Option<Self> {
        numbers.first()?.try_into().ok()
    }
}

impl Numbers for ByPlayer<Int> {
    fn numbers(&self) -> impl AsRef<[Int]> {
        &self.0
    }

    fn from_numbers(numbers: &[Int]) -> Option<Self> {
        numbers.first_chunk().cloned().map(ByPlayer)
    }
}

impl Numbers for ByPlayer<bool> {
    fn numbers(&self) -> impl AsRef<[Int]> {
        self.0.map(|wins| Int::from(u8::from(wins)))
    }

    fn from_numbers(numbers: &[Int]) -> Option<Self> {
        Some(ByPlayer(numbers.first_chunk()?.each_ref().map(|number| !number.is_zero())))
    }
}

/// A fate's number is its place here.
const FATES: [Fate; 4] = [Fate::Lose, Fate::Win, Fate::Draw, Fate::Unknown];

impl Numbers for ByPlayer<Fate> {
    fn numbers(&self) -> impl AsRef<[Int]> {
        self.0.map(|fate| Int::from(FATES.iter().take_while(|&&other| other != fate).count()))
    }

    fn from_numbers(numbers: &[Int]) -> Option<Self> {
        let fate = |number: &Int| FATES.get(usize::try_from(number).ok()?).copied();
        let [left, right] = numbers.first_chunk()?;
        Some(ByPlayer([fate(left)?, fate(right)?]))
    }
}

impl Solver<'_> {
    /// For each search, lists of bytes and then an empty one. They hold positions and their values in
    /// turn, each as a count and that many numbers.
    pub(super) fn write_findings(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        for findings in self.findings() {
            findings.for_each(&mut |position, value| {
                if bytes.len() >= LIST {
                    write_list(out, &bytes)?;
                    bytes.clear();
                }
                for numbers in [position, value] {
                    pack(&numbers.len().into(), &mut bytes);
                    numbers.iter().for_each(|number| pack(number, &mut bytes));
                }
                Ok(())
            })?;
            if !bytes.is_empty() {
                write_list(out, &std::mem::take(&mut bytes))?;
            }
            write_list::<u8>(out, &[])?;
        }
        Ok(())
    }

    pub(super) fn read_findings(&mut self, saved: &mut Saved<'_>, context: &Context) -> Result<()> {
        for search in 0..self.findings().len() {
            while let numbers = unpack(&saved.whole_list()?)
                && !numbers.is_empty()
            {
                let (findings, mut rest) = (self.findings_mut().into_iter().nth(search), &numbers[..]);
                let findings = findings.expect("both lists have every search");
                while let Some((position, after)) = counted(rest)
                    && let Some((value, after)) = counted(after)
                    && findings.learn(position, value)?
                {
                    rest = after;
                }
                saved.require(rest.is_empty())?;
                context.check_memory(self.bytes() as u128)?;
                context.check()?;
            }
        }
        Ok(())
    }
}

/// Splits off as many numbers as the first one says.
fn counted(numbers: &[Int]) -> Option<(&[Int], &[Int])> {
    let (count, rest) = numbers.split_first()?;
    rest.split_at_checked(count.try_into().ok()?)
}
