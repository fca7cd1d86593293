//! The order of guaranteed games.

use std::cmp::Ordering;

use mexly_context::{Error, Player, Result};
use mexly_numbers::Rational;

use super::{ScoringForm, ScoringForms};
use crate::Style;

impl ScoringForms {
    /// Whether `first` is at least as good for Left as `second` in every sum of guaranteed games.
    pub fn at_least(&mut self, first: ScoringForm, second: ScoringForm) -> Result<bool> {
        let (first, second) = (self.reduced(first)?, self.reduced(second)?);
        self.as_good(Player::Left, first, second)
    }

    /// `None` if neither game is at least the other.
    pub fn compare(&mut self, first: ScoringForm, second: ScoringForm) -> Result<Option<Ordering>> {
        let (first, second) = (self.reduced(first)?, self.reduced(second)?);
        self.compare_simplest(first, second)
    }

    /// Fails with the subposition that breaks the guarantee, if there is one.
    pub fn require_guaranteed(&mut self, game: ScoringForm) -> Result<()> {
        let Some(offence) = self.offence(game)? else { return Ok(()) };
        Err(Error::input(format!("the game is not guaranteed: {offence}"))
            .help("only guaranteed games can be compared or reduced; this one still has stops and sums"))
    }

    /// Why a game is not guaranteed, in words.
    pub fn offence(&mut self, mut game: ScoringForm) -> Result<Option<String>> {
        let options = |game| Player::BOTH.into_iter().flat_map(|player| self.side(game, player)).collect::<Vec<_>>();
        while let Some(&lower) = options(game).into_iter().find(|&&option| !self.is_guaranteed(option)) {
            game = lower;
        }
        let offender = Player::BOTH.into_iter().find_map(|player| {
            let (atom, worst) = (self.atom_of(game, player)?, self.facts(game).worst[player]);
            let [ending, worse] = [self.leaf(atom)?, self.score(worst)].map(Rational::to_string);
            (atom != worst.atom).then_some((player.name(), ending, worse))
        });
        let Some((name, ending, worse)) = offender else { return Ok(None) };
        let form = self.write(game, Style::Text)?;
        Ok(Some(format!(
            "in {form}, {name} has no move and ends with the score {ending}, which is better for {name} than the \
             score {worse} within it"
        )))
    }
}
