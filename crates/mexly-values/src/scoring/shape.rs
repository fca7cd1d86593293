//! Forms that differ by a number have one *shape*. Adding a number to both sides changes no comparison, so what is
//! learnt of one form serves all of its shape. Only forms whose scores are all on the grid of ranks take part.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use mexly_context::{Player, Result};
use smallvec::SmallVec;

use super::facts::{GREATEST_RANK, Score};
use super::{Scoring, ScoringForm, ScoringForms};
use crate::store::{Placed, Universe, map_bytes};

/// What a store of scoring games remembers besides the games.
#[derive(Default)]
pub struct ScoringCache {
    /// The numbers that moves score, by their last byte.
    pub(super) small_integers: Vec<Option<ScoringForm>>,
    /// The first form of each shape, with its hash.
    firsts: HashTable<(u64, ScoringForm)>,
    hasher: RandomState,
    /// By shape and offset, the forms that have been made by adding a number.
    shifted: HashMap<Placed<Scoring>, ScoringForm>,
}

/// Each option's owner and shape, and its offset from the game's, packed so that they sort quickly.
type Outline = SmallVec<[u64; 16]>;

impl ScoringForms {
    /// Gives a new form its shape.
    pub(super) fn find_shape(&mut self, game: ScoringForm) -> Result<()> {
        let Some(outline) = self.outline(game) else { return Ok(()) };
        let hash = self.cache.hasher.hash_one(outline.as_slice());
        let is_alike = |&(other_hash, other): &_| other_hash == hash && self.outline(other).as_ref() == Some(&outline);
        let known = self.cache.firsts.find(hash, is_alike).map(|&(_, first)| first);
        self.facts_mut(game).shape = Some(known.unwrap_or(game));
        if known.is_none() {
            self.cache.firsts.insert_unique(hash, (hash, game), |&(hash, _)| hash);
            self.hold(3 * size_of::<(u64, ScoringForm)>())?;
        }
        Ok(())
    }

    /// The shape and offset of `game` plus `number`, if that is a number and all scores stay on the grid.
    #[inline]
    pub(super) fn shift_of(&self, game: ScoringForm, number: ScoringForm) -> Option<Placed<Scoring>> {
        let ((shape, offset), (_, by)) = (Scoring::placed(self, game)?, Scoring::placed(self, number)?);
        let fits = self.facts(game).worst.0.iter().all(|score| (score.rank + by).abs() < GREATEST_RANK);
        (fits && self.as_number(number).is_some()).then_some((shape, offset + by))
    }

    /// The form with this shape and offset. It is made once, by whichever sums lead to it.
    pub(super) fn shifted(&mut self, goal: Placed<Scoring>) -> Result<ScoringForm> {
        if let Some(&known) = self.cache.shifted.get(&goal) {
            return Ok(known);
        }
        let mut known = std::mem::take(&mut self.cache.shifted);
        let bytes_before = map_bytes(&known);
        let result = self.resolve(&mut known, goal, |forms, (shape, offset), known| {
            if shape == ScoringForm::DRAFT {
                return forms.atom(Score::of_rank(offset)).map(Some);
            }
            let least = forms.facts(shape).worst[Player::Left].rank;
            let options = known.sides(|player| {
                let options = forms.side(shape, player).iter().filter_map(|&option| Scoring::placed(forms, option));
                options.map(move |(shape, own)| (shape, own - least + offset))
            });
            options.map(|options| forms.intern(options)).transpose()
        });
        let growth = map_bytes(&known) - bytes_before;
        self.cache.shifted = known;
        self.hold(growth).and(result)
    }

    fn outline(&self, game: ScoringForm) -> Option<Outline> {
        let least = self.facts(game).worst[Player::Left].rank;
        let mut outline = Outline::new();
        for player in Player::BOTH {
            for &option in self.side(game, player) {
                let (shape, offset) = Scoring::placed(self, option)?;
                outline.push((player as u64) << 63 | (shape.index() as u64) << 32 | u64::from(offset.abs_diff(least)));
            }
        }
        outline.sort_unstable();
        Some(outline)
    }
}
