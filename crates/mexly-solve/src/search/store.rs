//! Gives positions small ids, and keeps each in a few bytes.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::Position;

pub(super) type Id = u32;

/// Leaves room to number both players' turns at each position.
const MOST_POSITIONS: usize = (Id::MAX / 2) as usize;

#[derive(Default)]
pub(super) struct Store {
    /// Each number is a varint: twice a small value, or twice its byte count plus one before the bytes.
    packed: Vec<u8>,
    /// Where each position ends in `packed`.
    ends: Vec<usize>,
    table: HashTable<Id>,
}

fn bytes_of<'a>(packed: &'a [u8], ends: &[usize], id: Id) -> &'a [u8] {
    let id = id as usize;
    &packed[id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]]
}

impl Store {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.packed.capacity() + self.ends.capacity() * size_of::<usize>() + self.table.allocation_size()
    }

    /// Ids count up from 0 in order of first sight.
    pub fn intern(&mut self, position: &[Int]) -> Result<Id> {
        if self.len() == MOST_POSITIONS {
            return Err(Error::too_large(format!("the search has met {MOST_POSITIONS} positions")));
        }
        let start = self.packed.len();
        position.iter().for_each(|number| self.pack(number));
        let Self { packed, ends, table } = self;
        let hash_of = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let hash = hash_of(&packed[start..]);
        if let Some(&known) = table.find(hash, |&id| bytes_of(packed, ends, id) == &packed[start..]) {
            packed.truncate(start);
            return Ok(known);
        }
        let id = ends.len() as Id;
        ends.push(packed.len());
        table.insert_unique(hash, id, |&id| hash_of(bytes_of(packed, ends, id)));
        Ok(id)
    }

    fn pack(&mut self, number: &Int) {
        let small = i64::try_from(number).ok().and_then(|small| u64::try_from(small).ok());
        let large = if small.is_some() { Box::default() } else { number.to_le_bytes() };
        let mut head = small.map_or(large.len() as u64 * 2 + 1, |small| small * 2);
        while head >= 0x80 {
            self.packed.push(head as u8 | 0x80);
            head >>= 7;
        }
        self.packed.push(head as u8);
        self.packed.extend_from_slice(&large);
    }

    pub fn position(&self, id: Id) -> Position {
        let mut rest = bytes_of(&self.packed, &self.ends, id);
        let mut position = Position::new();
        while let Some(last) = rest.iter().position(|&byte| byte < 0x80) {
            let head = rest[..=last].iter().rev().fold(0u64, |head, &byte| head << 7 | u64::from(byte & 0x7f));
            let (large, after) = rest[last + 1..].split_at(if head % 2 == 1 { (head / 2) as usize } else { 0 });
            position.push(if head % 2 == 1 { Int::from_le_bytes(large) } else { Int::from(head / 2) });
            rest = after;
        }
        position
    }
}

/// A rough size, which grows with the numbers and with how many there are.
pub(super) fn magnitude(position: &[Int]) -> u64 {
    // Past 2^40 only the number of digits counts, in steps that dwarf everything smaller.
    let size = |number: &Int| match bit_length(number) {
        ..=40 => u64::try_from(number).unwrap_or(0),
        bits => (bits as u64 - 40) << 40,
    };
    position.iter().fold(0, |total: u64, number| total.saturating_add(size(number) + 1))
}

/// Positions above this size have left the start far behind, and perhaps there is no end to them.
pub(super) fn horizon(start: &[Int]) -> u64 {
    magnitude(start).saturating_mul(4).saturating_add(64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_come_back_whole() {
        let numbers = [0.into(), 63.into(), 64.into(), i64::MAX.into(), u64::MAX.into(), Int::from(10).pow(400)];
        let mut store = Store::default();
        for length in 0..=numbers.len() {
            assert_eq!(store.intern(&numbers[..length]).unwrap(), length as Id);
        }
        for length in 0..=numbers.len() {
            assert_eq!(store.intern(&numbers[..length]).unwrap(), length as Id);
            assert_eq!(store.position(length as Id)[..], numbers[..length]);
        }
    }
}
