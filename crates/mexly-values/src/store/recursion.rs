//! Memoised recursion over games, on a stack of its own.

use std::hash::Hash;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};
use smallvec::SmallVec;

use super::{GameStore, Id, Operation, Pair, Sides, Universe, map_bytes};

/// The results so far. Asking for one that is missing has it worked out before the next try.
pub(crate) struct Lookup<'a, K, V> {
    known: &'a HashMap<K, V>,
    wanted: &'a mut Vec<K>,
}

impl<K: Copy + Eq + Hash, V: Clone> Lookup<'_, K, V> {
    /// The results for all the keys of both players. Every missing one is asked for, so one more try suffices.
    pub fn sides<I: Iterator<Item = K>>(&mut self, keys: impl Fn(Player) -> I) -> Option<ByPlayer<SmallVec<[V; 8]>>> {
        let before = self.wanted.len();
        let mut get = |key| self.known.get(&key).cloned().ok_or_else(|| self.wanted.push(key)).ok();
        let found = ByPlayer::from_fn(|player| keys(player).filter_map(&mut get).collect());
        (self.wanted.len() == before).then_some(found)
    }
}

impl<T: Universe> GameStore<T> {
    /// Works out `goal`. `step` returns `None` only after it has asked for a result that is missing.
    pub(crate) fn resolve<K: Copy + Eq + Hash, V: Clone>(
        &mut self,
        known: &mut HashMap<K, V>,
        goal: K,
        mut step: impl FnMut(&mut Self, K, &mut Lookup<K, V>) -> Result<Option<V>>,
    ) -> Result<V> {
        let mut wanted = vec![goal];
        let mut turns = 0u64;
        while let Some(&key) = wanted.last() {
            turns += 1;
            if turns.is_multiple_of(1024) {
                self.check_limits(map_bytes(known) + wanted.capacity() * size_of::<K>())?;
            }
            self.count_steps(4)?;
            if known.contains_key(&key) {
                wanted.pop();
            } else if let Some(result) = step(self, key, &mut Lookup { known, wanted: &mut wanted })? {
                known.insert(key, result);
            }
        }
        Ok(known[&goal].clone())
    }

    /// [`GameStore::resolve`] for an operation on two games whose results are kept.
    #[inline]
    pub(crate) fn resolve_kept(
        &mut self,
        operation: Operation,
        goal: Pair<T>,
        step: impl FnMut(&mut Self, Pair<T>, &mut Lookup<Pair<T>, Id<T>>) -> Result<Option<Id<T>>>,
    ) -> Result<Id<T>> {
        if let Some(&result) = self.results[operation as usize].get(&goal) {
            return Ok(result);
        }
        let mut known = std::mem::take(&mut self.results[operation as usize]);
        let result = self.resolve(&mut known, goal, step);
        self.results[operation as usize] = known;
        result
    }

    /// A result for `game` from those of its options. `direct` may answer without them, and must otherwise
    /// see to it that the options of a leaf are stored.
    pub(crate) fn fold<V: Clone>(
        &mut self,
        known: &mut HashMap<Id<T>, V>,
        game: Id<T>,
        mut direct: impl FnMut(&mut Self, Id<T>) -> Result<Option<V>>,
        mut combine: impl FnMut(&mut Self, Id<T>, ByPlayer<SmallVec<[V; 8]>>) -> Result<V>,
    ) -> Result<V> {
        self.resolve(known, game, |store, game, lookup| {
            if let Some(result) = direct(store, game)? {
                return Ok(Some(result));
            }
            let below = lookup.sides(|player| store.side(game, player).iter().copied());
            below.map(|below| combine(store, game, below)).transpose()
        })
    }

    /// [`GameStore::fold`] for an operation on one game whose results are kept.
    pub(crate) fn fold_kept(
        &mut self,
        operation: Operation,
        game: Id<T>,
        mut direct: impl FnMut(&mut Self, Id<T>) -> Result<Option<Id<T>>>,
        mut combine: impl FnMut(&mut Self, Id<T>, Sides<T>) -> Result<Id<T>>,
    ) -> Result<Id<T>> {
        self.resolve_kept(operation, (game, game), |store, (game, _), lookup| {
            if let Some(result) = direct(store, game)? {
                return Ok(Some(result));
            }
            let below = lookup.sides(|player| store.side(game, player).iter().map(|&option| (option, option)));
            below.map(|below| combine(store, game, below)).transpose()
        })
    }

    /// For a fold that exchanges the players throughout: the game that has these options, each for the other player.
    pub(crate) fn mirrored(&mut self, _: Id<T>, ByPlayer([left, right]): Sides<T>) -> Result<Id<T>> {
        self.intern(ByPlayer([right, left]))
    }
}
