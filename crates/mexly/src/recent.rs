//! The last few games that a front end opened.

use std::sync::{Mutex, PoisonError};

use mexly_context::{Context, Result};

use crate::{Game, Settings, Spec};

/// Each holds its proofs, which may be large.
const MOST_GAMES: usize = 4;

/// For a front end that names its game in every request: a second question then finds the proofs of the first.
#[derive(Default)]
pub struct RecentGames(Mutex<Vec<(Spec, Game)>>);

impl RecentGames {
    /// As [`Game::from_spec`], but the game is one that was opened before, if that is still kept.
    pub fn open(&self, spec: Spec, settings: Settings, context: &Context) -> Result<Game> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |(own, game): &(Spec, Game)| *own == spec && game.settings() == settings;
        let kept = all().iter().find(|each| is_same(each)).map(|(_, game)| game.clone());
        // Opening may be slow, so the lock is not held meanwhile.
        let game = kept.map_or_else(|| Game::from_spec(&spec, settings, context), Ok)?;
        let mut all = all();
        all.retain(|each| !is_same(each));
        all.truncate(MOST_GAMES - 1);
        all.insert(0, (spec, game.clone()));
        Ok(game)
    }
}
