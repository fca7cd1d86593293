//! What a table is asked for, and the form in which its cells stream out.

use mexly_context::{ByPlayer, Result};
use mexly_numbers::Int;
use mexly_rules::Ruleset;

use super::bits;
use crate::{Fate, ValueKind};

/// What a table says of each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// Grundy values or stops where the game has them, and otherwise outcomes.
    Values,
    Outcomes,
    /// How many of a position's options are P-positions: the palace numbers of a blocking game.
    LosingOptions,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cell {
    /// The position fails a requirement.
    Absent,
    Grundy(u64),
    /// How each player fares when they start.
    Fates(ByPlayer<Fate>),
    Stops(ByPlayer<Int>),
    LosingOptions(u64),
}

/// The next cells of a region, of any number, in whichever form the kernel has them.
#[derive(Debug, Clone, Copy)]
pub enum Cells<'a> {
    Grundy(&'a [u32]),
    /// Impartial outcomes: bit `i % 64` of word `i / 64` is set at a P-position. Bits past `len` are 0.
    Losing {
        words: &'a [u64],
        len: usize,
    },
    LosingOptions(&'a [u32]),
    Fates(&'a [ByPlayer<Fate>]),
    General(&'a [Cell]),
}

/// Receives a region's cells in order. An error stops the table.
pub type Sink<'a> = dyn FnMut(Cells<'_>) -> Result<()> + 'a;

/// Counts over the positions that exist.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Totals {
    pub positions: u128,
    pub p_positions: u128,
    pub unknown: u128,
    /// `None` unless every cell is a number.
    pub max_value: Option<u64>,
    pub sum_of_values: Option<u128>,
}

impl Quantity {
    /// Outcomes stand in for values where the game has none.
    pub(super) fn attainable(self, ruleset: &dyn Ruleset) -> Self {
        let has_values = ValueKind::of(ruleset.conventions()).is_numeric();
        if self == Self::Values && !has_values { Self::Outcomes } else { self }
    }
}

impl Cell {
    pub fn from_losing(losing: bool) -> Self {
        Self::Fates(ByPlayer::both(Fate::from_win(!losing)))
    }

    /// Whether this is a P-position. Stops and counts of options do not say.
    #[inline]
    pub fn is_losing(&self) -> bool {
        matches!(self, Self::Grundy(0) | Self::Fates(ByPlayer([Fate::Lose, Fate::Lose])))
    }

    /// Who wins, in place of a value.
    pub fn into_outcome(self) -> Self {
        match self {
            Self::Grundy(value) => Self::from_losing(value == 0),
            Self::Stops(stops) => Self::Fates(ByPlayer::from_fn(|starter| Fate::from_lead(starter, &stops[starter]))),
            cell => cell,
        }
    }

    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Grundy(number) | Self::LosingOptions(number) => Some(*number),
            _ => None,
        }
    }
}

impl Cells<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Grundy(numbers) | Self::LosingOptions(numbers) => numbers.len(),
            Self::Losing { len, .. } => *len,
            Self::Fates(fates) => fates.len(),
            Self::General(cells) => cells.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Cell {
        match self {
            Self::Grundy(values) => Cell::Grundy(values[index].into()),
            Self::LosingOptions(counts) => Cell::LosingOptions(counts[index].into()),
            Self::Losing { words, .. } => Cell::from_losing(bits::get(words, index)),
            Self::Fates(fates) => Cell::Fates(fates[index]),
            Self::General(cells) => cells[index].clone(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl Totals {
    /// Counts more cells. Counts of losing options add nothing to `p_positions`.
    #[inline(always)]
    pub fn add(&mut self, cells: Cells<'_>) {
        match cells {
            _ if cells.is_empty() => {}
            Cells::Grundy(numbers) | Cells::LosingOptions(numbers) => {
                // Short pieces keep the sums in machine words.
                for piece in numbers.chunks(1 << 16) {
                    let (max, sum) = piece.iter().fold((0, 0), |(max, sum), &n| (n.max(max), sum + u64::from(n)));
                    self.add_numbers(piece.len(), max.into(), sum.into());
                    if let Cells::Grundy(_) = cells {
                        self.p_positions += u128::from(piece.iter().map(|&value| u32::from(value == 0)).sum::<u32>());
                    }
                }
            }
            Cells::Losing { words, len } => {
                self.add_others(len);
                self.p_positions += u128::from(words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>());
            }
            Cells::Fates(all) => {
                self.add_others(all.len());
                self.p_positions += all.iter().filter(|fates| fates.0 == [Fate::Lose; 2]).count() as u128;
                self.unknown += all.iter().filter(|fates| fates.0.contains(&Fate::Unknown)).count() as u128;
            }
            Cells::General(cells) => cells.iter().filter(|cell| !matches!(cell, Cell::Absent)).for_each(|cell| {
                match cell.number() {
                    Some(number) => self.add_numbers(1, number, number.into()),
                    None => self.add_others(1),
                }
                self.p_positions += u128::from(cell.is_losing());
                self.unknown += u128::from(matches!(cell, Cell::Fates(fates) if fates.0.contains(&Fate::Unknown)));
            }),
        }
    }

    pub(super) fn add_copies(&mut self, value: u32, count: usize) {
        if count > 0 {
            self.add_numbers(count, value.into(), u128::from(value) * count as u128);
            self.p_positions += if value == 0 { count as u128 } else { 0 };
        }
    }

    /// Adds the totals of more Grundy values.
    pub(super) fn absorb(&mut self, other: &Self) {
        if let Some((max, sum)) = other.max_value.zip(other.sum_of_values) {
            self.add_numbers(other.positions as usize, max, sum);
            self.p_positions += other.p_positions;
        }
    }

    fn add_numbers(&mut self, count: usize, max: u64, sum: u128) {
        if self.positions == 0 {
            (self.max_value, self.sum_of_values) = (Some(0), Some(0));
        }
        self.positions += count as u128;
        self.max_value = self.max_value.map(|before| before.max(max));
        self.sum_of_values = self.sum_of_values.map(|before| before + sum);
    }

    fn add_others(&mut self, count: usize) {
        self.positions += count as u128;
        (self.max_value, self.sum_of_values) = (None, None);
    }
}
