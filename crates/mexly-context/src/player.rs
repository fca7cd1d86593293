//! The two players, so that code can be written once for both.

use std::ops::{Index, IndexMut};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    Left,
    Right,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn opponent(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Left { "Left" } else { "Right" }
    }
}

/// One value for each player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ByPlayer<T>(pub [T; 2]);

impl<T> ByPlayer<T> {
    /// Not through `array::map`, whose calls stay out of line, with the player unknown to the optimiser.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(Player) -> T) -> Self {
        Self([value(Player::Left), value(Player::Right)])
    }

    pub fn try_from_fn<E>(mut value: impl FnMut(Player) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self([value(Player::Left)?, value(Player::Right)?]))
    }

    pub fn both(value: T) -> Self
    where
        T: Clone,
    {
        Self([value.clone(), value])
    }
}

impl<T> Index<Player> for ByPlayer<T> {
    type Output = T;

    fn index(&self, player: Player) -> &T {
        &self.0[player as usize]
    }
}

impl<T> IndexMut<Player> for ByPlayer<T> {
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self.0[player as usize]
    }
}
