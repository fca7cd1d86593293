//! What a search must be told of a kind of value.

use mexly_context::{ByPlayer, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Conventions, Ending};
use mexly_values::{GameStore, Universe};

use super::space::undeclared_split;

/// A theory of values: how the value of a position follows from those of its options. Grundy values, outcomes, stops
/// and the three kinds of form are theories, and [`DepthFirst`](super::DepthFirst) searches any.
pub trait Theory {
    type Value: Clone + Ord;
    type Store: ValueStore;

    /// In an impartial game both players get the same options. Where play is over, neither has any.
    fn of_options(store: &mut Self::Store, options: ByPlayer<&[Self::Value]>, ends: Ends<'_>) -> Result<Self::Value>;

    /// The value of an option that is not one single position, from its parts and their copies. A theory whose values
    /// do not add is searched only where no move splits, or with whole sums as positions.
    fn of_sum(_store: &mut Self::Store, _parts: impl Iterator<Item = (Self::Value, u64)>) -> Result<Self::Value> {
        Err(undeclared_split())
    }

    /// The value of an option, once the move to it has added `lead` to Left's score.
    fn with_lead(_store: &mut Self::Store, value: Self::Value, _lead: Int) -> Result<Self::Value> {
        Ok(value)
    }

    /// A value as a checkpoint holds it: one number or more.
    fn to_numbers(value: &Self::Value) -> impl AsRef<[Int]>;

    /// `None` if no value has these numbers.
    fn from_numbers(store: &Self::Store, numbers: &[Int]) -> Option<Self::Value>;
}

/// How play ends at a position.
pub struct Ends<'a> {
    pub conventions: Conventions,
    /// Whether the rules end play here, whatever moves there would be.
    pub ending: Option<Ending>,
    /// What is added to Left's lead if this player is to move and cannot.
    pub final_score: &'a dyn Fn(Player) -> Result<Int>,
}

/// Where values are kept: `()` for those that are a few numbers, and a [`GameStore`] for forms.
pub trait ValueStore {
    /// Forms depend on the game tree alone and are dear to make. So their search strips each position, takes options in
    /// the order of the rules, and passes on each distinct value once. Any other search passes on a value for each
    /// distinct option, since `block` counts those, tries small options first, and gives up on play that keeps growing.
    const HAS_FORMS: bool;

    /// Counts the growth of a search against the memory limit that it shares with the store.
    fn count_bytes(&mut self, _bytes: usize) -> Result<()> {
        Ok(())
    }
}

impl ValueStore for () {
    const HAS_FORMS: bool = false;
}

impl<U: Universe> ValueStore for GameStore<U> {
    const HAS_FORMS: bool = true;

    #[inline]
    fn count_bytes(&mut self, bytes: usize) -> Result<()> {
        self.hold(bytes)
    }
}
