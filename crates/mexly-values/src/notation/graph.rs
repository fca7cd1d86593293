//! A game as a graph of its distinct subgames, in an order that depends on the game alone.

use foldhash::HashMap;
use mexly_context::{ByPlayer, Player, Result};

use super::Style;
use crate::store::{Id, Store, Theory};

/// Options come before the games that have them, so the game itself is last.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameGraph {
    pub nodes: Vec<GraphNode>,
    /// Around the options of a game: they tell a scoring game from a normal-play one.
    pub brackets: [&'static str; 2],
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct GraphNode {
    /// A game that is written by name, such as `1/2`, `^*` or the atom `E^3`, is not taken apart.
    pub name: Option<String>,
    /// Places in [`GameGraph::nodes`]: Left's options, then Right's.
    pub options: [Vec<usize>; 2],
    /// The longest way down to a named game.
    pub height: usize,
}

impl<T: Theory> Store<T> {
    pub fn graph(&mut self, game: Id<T>, style: Style) -> Result<GameGraph> {
        let mut names = HashMap::default();
        let mut heights = HashMap::default();
        self.fold(
            &mut heights,
            game,
            |store, game| {
                // The order must not depend on the style.
                let Some(text) = T::name(store, game, Style::Text) else { return Ok(None) };
                let name = if style == Style::Text { Some(text.clone()) } else { T::name(store, game, style) };
                let is_bare = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
                names.insert(game, ((!is_bare, text.len(), text), name));
                Ok(Some(0))
            },
            |_, _, below| Ok(below.0.into_iter().flatten().max().unwrap_or(0) + 1),
        )?;
        let mut games: Vec<(usize, Id<T>)> = heights.into_iter().map(|(game, height)| (height, game)).collect();
        games.sort_unstable();
        let mut places: HashMap<Id<T>, usize> = HashMap::default();
        let mut nodes = Vec::with_capacity(games.len());
        for level in games.chunk_by(|a, b| a.0 == b.0) {
            self.spend(level.len() as u64)?;
            let describe = |&(height, game): &(usize, Id<T>)| {
                let (key, name) = names.remove(&game).unzip();
                let options = ByPlayer::from_fn(|player: Player| {
                    let side = if height == 0 { &[] } else { self.side(game, player) };
                    let mut side: Vec<_> = side.iter().map(|option| places[option]).collect();
                    side.sort_unstable();
                    side
                });
                (key, GraphNode { name: name.flatten(), options: options.0, height }, game)
            };
            let mut level: Vec<_> = level.iter().map(describe).collect();
            level.sort_unstable();
            for (_, node, game) in level {
                places.insert(game, nodes.len());
                nodes.push(node);
            }
        }
        Ok(GameGraph { nodes, brackets: T::brackets(style) })
    }
}
