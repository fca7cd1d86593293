//! A value for each position. A short position is packed into its key, so that its value is one look-up away.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_rules::Position;

use super::position_ids::{PositionId, PositionIds};

/// From the highest bit down, a short position is a 1 and then each number, last first, followed by its length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PositionKey(u64);

const LENGTH_BITS: u32 = 6;
/// Marks the key of any other position, whose remaining bits are its id.
const LONG: u64 = 1 << 63;

#[derive(Default)]
pub(super) struct PositionMap<V> {
    short: HashMap<PositionKey, V, RandomState>,
    ids: PositionIds,
    /// By id.
    long: Vec<Option<V>>,
}

impl PositionKey {
    #[inline]
    fn long(self) -> Option<usize> {
        self.0.checked_sub(LONG).map(|id| id as usize)
    }
}

impl<V> PositionMap<V> {
    #[inline]
    pub fn key(&mut self, position: &[Int]) -> Result<PositionKey> {
        let packed = position.iter().rev().try_fold(1u64, |packed, number| {
            let number = u64::try_from(number).ok()?;
            let length = u64::BITS - number.leading_zeros();
            let fits = length + LENGTH_BITS < packed.leading_zeros();
            fits.then(|| (packed << length | number) << LENGTH_BITS | u64::from(length))
        });
        packed.map_or_else(|| self.long_key(position), |packed| Ok(PositionKey(packed)))
    }

    fn long_key(&mut self, position: &[Int]) -> Result<PositionKey> {
        let id = self.ids.intern(position)?;
        self.long.resize_with(self.ids.len(), || None);
        Ok(PositionKey(LONG | u64::from(id)))
    }

    #[inline]
    pub fn position(&self, key: PositionKey) -> Position {
        if let Some(id) = key.long() {
            return self.ids.position(id as PositionId);
        }
        let (mut position, mut packed) = (Position::new(), key.0);
        let mut take = |bits: u64| {
            let taken = (packed > 1).then(|| packed & ((1 << bits) - 1));
            packed >>= bits;
            taken
        };
        while let Some(length) = take(LENGTH_BITS.into()) {
            position.push(take(length).unwrap_or(0).into());
        }
        position
    }

    #[inline]
    pub fn get(&self, key: PositionKey) -> Option<&V> {
        key.long().map_or_else(|| self.short.get(&key), |id| self.long[id].as_ref())
    }

    /// `None` removes the value.
    #[inline]
    pub fn set(&mut self, key: PositionKey, value: Option<V>) {
        match (key.long(), value) {
            (Some(id), value) => self.long[id] = value,
            (None, Some(value)) => drop(self.short.insert(key, value)),
            (None, None) => drop(self.short.remove(&key)),
        }
    }

    /// In an order that is the same in every run.
    pub fn entries(&self) -> impl Iterator<Item = (Position, &V)> {
        let mut short = Vec::from_iter(self.short.keys().copied());
        short.sort_unstable();
        let keys = short.into_iter().chain((LONG..).take(self.long.len()).map(PositionKey));
        keys.filter_map(|key| self.get(key).map(|value| (self.position(key), value)))
    }

    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub fn bytes(&self) -> usize {
        self.short.allocation_size() + self.ids.bytes() + self.long.capacity() * size_of::<Option<V>>()
    }
}
