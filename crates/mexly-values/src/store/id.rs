//! How a stored game is referred to.

use std::marker::PhantomData;

use mexly_context::ByPlayer;
use smallvec::SmallVec;

/// A game in the store that made it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id<T>(pub(super) u32, pub(super) PhantomData<T>);

/// One player's options.
pub type Side<T> = SmallVec<[Id<T>; 8]>;
pub type Sides<T> = ByPlayer<Side<T>>;
pub(crate) type Pair<T> = (Id<T>, Id<T>);

impl<T> Id<T> {
    /// The form that is being simplified. It can be compared, but is no option of anything.
    pub(crate) const DRAFT: Self = Self(0, PhantomData);

    /// Small and dense, for tables that are indexed by game. A store numbers its games from 1, options first.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
