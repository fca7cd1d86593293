//! Forms that differ by a number have one *shape*. Adding a number to both sides changes no comparison, so what is
//! learnt of one form serves all of its shape. Only forms whose scores are all on the grid of ranks take part.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use mexly_context::{Player, Result};
use smallvec::SmallVec;

use super::{Form, Forms, Scoring};
use crate::store::Placed;

/// The first form of each shape, with its hash.
#[derive(Default)]
pub struct Shapes {
    firsts: HashTable<(u64, Form)>,
    hasher: RandomState,
}

/// Each option's owner and shape, and its offset from the game's, packed so that they sort quickly.
type Outline = SmallVec<[u64; 16]>;

impl Forms {
    /// The offset is the rank of the least atom.
    #[inline]
    pub(super) fn placed(&self, game: Form) -> Option<Placed<Scoring>> {
        let facts = self.facts(game);
        Some(Placed { shape: facts.shape?, offset: facts.worst[Player::Left].rank })
    }

    /// Gives a new form its shape.
    pub(super) fn find_shape(&mut self, game: Form) -> Result<()> {
        let Some(outline) = self.outline(game) else { return Ok(()) };
        let hash = self.cache.shapes.hasher.hash_one(outline.as_slice());
        let is_alike = |&(other_hash, other): &_| other_hash == hash && self.outline(other).as_ref() == Some(&outline);
        let known = self.cache.shapes.firsts.find(hash, is_alike).map(|&(_, first)| first);
        self.facts_mut(game).shape = Some(known.unwrap_or(game));
        if known.is_none() {
            self.cache.shapes.firsts.insert_unique(hash, (hash, game), |&(hash, _)| hash);
            self.hold(3 * size_of::<(u64, Form)>())?;
        }
        Ok(())
    }

    fn outline(&self, game: Form) -> Option<Outline> {
        let least = self.facts(game).worst[Player::Left].rank;
        let mut outline = Outline::new();
        for player in Player::BOTH {
            for &option in self.side(game, player) {
                let Placed { shape, offset } = self.placed(option)?;
                outline.push((player as u64) << 63 | (shape.index() as u64) << 32 | u64::from(offset.abs_diff(least)));
            }
        }
        outline.sort_unstable();
        Some(outline)
    }
}
