//! An automaton that pairs each position with its Grundy value.

use mexly_rules::Relation;

use super::ValueCoding;
use super::machine::{Machine, Track};
use super::reader::{Built, ExprReader, TrackSum};
use crate::{Failure, Verdict};

#[derive(Clone, Copy)]
pub struct ValueGraph<'a> {
    pub machine: &'a Machine,
    /// Holds the code of the value.
    pub track: Track,
    pub coding: ValueCoding,
}

impl ValueGraph<'_> {
    /// Holds where the track has the code of some value.
    pub fn codes(self, reader: &ExprReader<'_>) -> Built {
        match self.coding {
            ValueCoding::Numeral => Ok(Machine::constant(true)),
            ValueCoding::Ones(width) => reader.is_ones(self.track, width),
            ValueCoding::Capped(cap) => {
                reader.compare(&TrackSum::of(self.track), Relation::LessOrEqual, &TrackSum::number(cap))
            }
        }
    }

    /// The part of the graph whose codes stand for one value each.
    pub fn exact_part(self, reader: &ExprReader<'_>) -> Built {
        let ValueCoding::Capped(cap) = self.coding else { return Ok(self.machine.clone()) };
        let is_below = reader.compare(&TrackSum::of(self.track), Relation::Less, &TrackSum::number(cap))?;
        Ok(reader.builder.and(self.machine, &is_below)?)
    }

    pub fn value(self) -> Verdict<TrackSum> {
        match self.coding {
            ValueCoding::Numeral => Ok(TrackSum::of(self.track)),
            ValueCoding::Ones(width) => Ok(TrackSum::ones(self.track, width)),
            ValueCoding::Capped(_) => Err(Failure::rejected("the proof does not tell the large values apart")),
        }
    }

    /// The positions that have this value.
    pub fn with_value(self, reader: &ExprReader<'_>, value: u64) -> Built {
        let own = match self.coding {
            ValueCoding::Capped(cap) if value < cap.into() => TrackSum::of(self.track),
            _ => self.value()?,
        };
        let is_value = reader.compare(&own, Relation::Equal, &TrackSum::number(value))?;
        Ok(reader.builder.exists(&[self.track], &reader.builder.and(self.machine, &is_value)?)?)
    }
}
