//! Gives positions small ids, and keeps each in a few bytes.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use mexly_context::saved::{push_short, take_short};
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::Position;

pub(super) type PositionId = u32;

/// Leaves room to number both players' turns at each position.
const MOST_POSITIONS: usize = (PositionId::MAX / 2) as usize;

/// The positions that a search has met.
#[derive(Default)]
pub(super) struct PositionIds {
    packed: Vec<u8>,
    /// Where each position ends in `packed`.
    ends: Vec<usize>,
    table: HashTable<PositionId>,
}

fn bytes_of<'a>(packed: &'a [u8], ends: &[usize], id: PositionId) -> &'a [u8] {
    let id = id as usize;
    &packed[id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]]
}

impl PositionIds {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.packed.capacity() + self.ends.capacity() * size_of::<usize>() + self.table.allocation_size()
    }

    /// Ids count up from 0 in order of first sight.
    pub fn intern(&mut self, position: &[Int]) -> Result<PositionId> {
        if self.len() == MOST_POSITIONS {
            return Err(Error::too_large(format!("the search has met {MOST_POSITIONS} positions")));
        }
        let start = self.packed.len();
        position.iter().for_each(|number| pack(number, &mut self.packed));
        let Self { packed, ends, table } = self;
        let hash_of = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let hash = hash_of(&packed[start..]);
        if let Some(&known) = table.find(hash, |&id| bytes_of(packed, ends, id) == &packed[start..]) {
            packed.truncate(start);
            return Ok(known);
        }
        let id = ends.len() as PositionId;
        ends.push(packed.len());
        table.insert_unique(hash, id, |&id| hash_of(bytes_of(packed, ends, id)));
        Ok(id)
    }

    pub fn position(&self, id: PositionId) -> Position {
        unpack(bytes_of(&self.packed, &self.ends, id))
    }
}

/// Writes a varint: twice a small value, or twice its byte count plus one before the bytes.
#[inline]
pub(super) fn pack(number: &Int, packed: &mut Vec<u8>) {
    let small = i64::try_from(number).ok().and_then(|small| u64::try_from(small).ok());
    let large = if small.is_some() { Box::default() } else { number.to_le_bytes() };
    push_short(packed, small.map_or(large.len() as u64 * 2 + 1, |small| small * 2));
    packed.extend_from_slice(&large);
}

#[inline]
pub(super) fn unpack(mut rest: &[u8]) -> Position {
    let mut numbers = Position::new();
    while let Some(head) = take_short(&mut rest) {
        let length = if head % 2 == 1 { (head / 2) as usize } else { 0 };
        let Some((large, after)) = rest.split_at_checked(length) else { break };
        numbers.push(if head % 2 == 1 { Int::from_le_bytes(large) } else { Int::from(head / 2) });
        rest = after;
    }
    numbers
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
