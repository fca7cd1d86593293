//! Takes games out of a store and brings them into another: one as a value, or all of them as lists of numbers.

use std::marker::PhantomData;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Error, Player, Result};
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::{Int, Rational};

use super::{GameStore, Id, Universe};
use crate::{GameValue, Name, Simple, Style, Subgame};

impl<T: Universe> GameStore<T> {
    pub fn write(&mut self, game: Id<T>, style: Style) -> Result<String> {
        self.export(game).map(|value| value.write(style))
    }

    pub fn export(&mut self, game: Id<T>) -> Result<GameValue> {
        if let Some(name) = T::name(self, game) {
            return Ok(GameValue(vec![Subgame::Named(name)]));
        }
        // Each subgame's longest way down to a named one, and later its place.
        let (mut places, mut named, mut others) = (HashMap::default(), Vec::new(), Vec::new());
        let if_named =
            |store: &mut Self, game| Ok(T::name(store, game).map(|name| named.push((name, game))).map(|()| 0));
        self.fold(&mut places, game, if_named, |_, game, below| {
            let height = below.0.into_iter().flatten().max().unwrap_or(0) + 1;
            others.push((height, ByPlayer::<Vec<usize>>::default(), game));
            Ok(height)
        })?;
        named.sort_by_cached_key(|(name, _)| {
            let text = name.write(Style::Text);
            (!text.starts_with(|first: char| first == '-' || first.is_ascii_digit()), text.len(), text)
        });
        others.sort_unstable_by_key(|&(height, ..)| height);
        let mut subgames = Vec::with_capacity(places.len());
        for (name, game) in named {
            places.insert(game, subgames.len());
            subgames.push(Subgame::Named(name));
        }
        for level in others.chunk_by_mut(|a, b| a.0 == b.0) {
            self.count_steps(level.len() as u64)?;
            for (_, options, game) in level.iter_mut() {
                *options = ByPlayer::from_fn(|player| self.side(*game, player).iter().map(|id| places[id]).collect());
                options.0.iter_mut().for_each(|side| side.sort_unstable());
            }
            level.sort_unstable();
            for (_, options, game) in level {
                places.insert(*game, subgames.len());
                subgames.push(Subgame::Options(std::mem::take(options)));
            }
        }
        Ok(GameValue(subgames))
    }

    /// Fails for a value of another universe.
    pub fn import(&mut self, value: &GameValue) -> Result<Id<T>> {
        let mut games = Vec::new();
        for subgame in value.subgames() {
            let side = |player| subgame.options(player).iter().map(|&place| games[place]).collect();
            let game = match subgame {
                Subgame::Named(name) => T::named(self, name)?,
                Subgame::Options(_) => Some(self.intern(ByPlayer::from_fn(side))?),
            };
            games.push(game.ok_or_else(|| Error::input("a scoring game and a normal-play game cannot be combined"))?);
        }
        Ok(games[games.len() - 1])
    }

    /// The game with this [`Id::index`], if there is one.
    pub fn game_at(&self, index: &Int) -> Option<Id<T>> {
        let index = u32::try_from(index).ok().filter(|&index| (1..self.nodes.len()).contains(&(index as usize)))?;
        Some(Id(index, PhantomData))
    }

    /// Every game in order: the indices of each player's options, or for a leaf its numbers and then nothing.
    pub fn listing(&self) -> impl Iterator<Item = [Vec<Int>; 2]> {
        let games = (1..self.nodes.len() as u32).map(|index| Id(index, PhantomData));
        games.map(|game| match self.leaf(game).and_then(|_| T::name(self, game)) {
            Some(leaf) => [numbers_of(leaf), Vec::new()],
            None => Player::BOTH.map(|player| self.side(game, player).iter().map(|id| id.index().into()).collect()),
        })
    }

    /// Adds the next game of a [`GameStore::listing`] under its old index. False if it can be no such thing. It is
    /// taken to be as simple as it was, since testing that would cost as much as finding it.
    pub fn restore(&mut self, lists: [&[Int]; 2]) -> Result<bool> {
        let next = self.nodes.len();
        let side = |player| ByPlayer(lists)[player].iter().map(|index| self.game_at(index).ok_or(())).collect();
        let game = match (lists, ByPlayer::try_from_fn(side)) {
            ([numbers, []], _) => leaf_of(numbers).map_or(Ok(None), |name| T::named(self, &name))?,
            (_, Ok(sides)) if T::admits(self, &sides) => Some(self.intern(sides)?),
            _ => None,
        };
        Ok(game.is_some_and(|game| game.index() == next))
    }
}

/// A numerator and a denominator, and for a simple value its ups and its star.
fn numbers_of(leaf: Name) -> Vec<Int> {
    let (number, rest) = match leaf {
        Name::Simple(Simple { number, ups, star }) => (number.to_rational(), vec![ups, star]),
        Name::Atom(score) => (score, Vec::new()),
        _ => unreachable!("no other name is a leaf's"),
    };
    [vec![number.numerator().clone(), number.denominator().clone().into()], rest].concat()
}

fn leaf_of(numbers: &[Int]) -> Option<Name> {
    let ([numerator, denominator], rest) = numbers.split_first_chunk()?;
    let number =
        (*denominator > Int::ZERO).then(|| Rational::from_parts_signed(numerator.clone(), denominator.clone()))?;
    match rest {
        [] => Some(Name::Atom(number)),
        [ups, star] if *star >= Int::ZERO => {
            Some(Name::Simple(Simple { number: Dyadic::from_rational(&number)?, ups: ups.clone(), star: star.clone() }))
        }
        _ => None,
    }
}
