//! The order of guaranteed games.

use std::cmp::Ordering;

use mexly_context::{Error, Player, Result};
use mexly_numbers::Rational;
use smallvec::SmallVec;

use super::{Form, Forms, Scoring};
use crate::store::{Question, Slack};
use crate::{Style, as_seen_by};

/// A comparison that the stops allow. It holds if every challenge to it has an answer.
struct Open {
    question: Question<Scoring>,
    /// Whose options are being challenged.
    player: Player,
    answered: usize,
    /// How many answers to the current challenge have failed.
    failed: usize,
}

impl Forms {
    /// Whether `first` is at least as good for Left as `second` in every sum of guaranteed games.
    pub fn at_least(&mut self, first: Form, second: Form) -> Result<bool> {
        let (first, second) = (self.reduced(first)?, self.reduced(second)?);
        self.as_good(Player::Left, first, second)
    }

    /// `None` if neither game is at least the other.
    pub fn compare(&mut self, first: Form, second: Form) -> Result<Option<Ordering>> {
        let (first, second) = (self.reduced(first)?, self.reduced(second)?);
        self.compare_by(first, second, Self::at_least)
    }

    /// Fails with the subposition that breaks the guarantee, if there is one.
    pub fn require_guaranteed(&mut self, game: Form) -> Result<()> {
        let Some(offence) = self.offence(game)? else { return Ok(()) };
        Err(Error::input(format!("the game is not guaranteed: {offence}"))
            .help("only guaranteed games can be compared or reduced; this one still has stops and sums"))
    }

    /// Why a game is not guaranteed, in words.
    pub fn offence(&mut self, mut game: Form) -> Result<Option<String>> {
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

    /// Whether `player` likes the guaranteed game `a` at least as much as `b`.
    #[inline]
    pub(super) fn as_good(&mut self, player: Player, a: Form, b: Form) -> Result<bool> {
        let question = Question::by(player, a, b, Slack::None);
        self.known(question).map_or_else(|| self.examine(question), Ok)
    }

    #[inline]
    fn known(&self, question: Question<Scoring>) -> Option<bool> {
        if question.first == question.second {
            return Some(true);
        }
        let [high, low] = [question.first, question.second].map(|game| self.facts(game));
        // The theorem needs only two of these six stops, but all follow from the order, and they prune early.
        let falls_short = Player::BOTH.into_iter().any(|starter| {
            let less = |high, low| self.preference(Player::Left, high, low).is_lt();
            less(high.stops[starter], low.stops[starter])
                || Player::BOTH.iter().any(|&p| less(high.guarded_stops[p][starter], low.guarded_stops[p][starter]))
        });
        if falls_short { Some(false) } else { self.recall(question) }
    }

    /// The ways in which `player` can show that `better` is as good as a game that has the option `challenge`:
    /// by an option that is as good, or by a reply to the challenge that `better` is as good as.
    pub(super) fn answer(&self, player: Player, better: Form, challenge: Form, place: usize) -> Option<(Form, Form)> {
        let own = self.moves(better, player);
        match own.get(place) {
            Some(&option) => Some((option, challenge)),
            None => self.moves(challenge, player.opponent()).get(place - own.len()).map(|&reply| (better, reply)),
        }
    }

    fn examine(&mut self, question: Question<Scoring>) -> Result<bool> {
        let open = |question| Open { question, player: Player::Left, answered: 0, failed: 0 };
        let mut stack: SmallVec<[Open; 16]> = SmallVec::new();
        stack.push(open(question));
        let mut holds = true;
        while let Some(top) = stack.last_mut() {
            self.spend(2)?;
            let (better, worse) = as_seen_by(top.player, top.question.first, top.question.second);
            holds = match self.moves(worse, top.player).get(top.answered) {
                None if top.player == Player::Left => {
                    (top.player, top.answered) = (Player::Right, 0);
                    continue;
                }
                None => true,
                Some(&challenge) => match self.answer(top.player, better, challenge, top.failed) {
                    None => false,
                    Some((a, b)) => {
                        let next = Question::by(top.player, a, b, Slack::None);
                        match self.known(next) {
                            Some(true) => (top.answered, top.failed) = (top.answered + 1, 0),
                            Some(false) => top.failed += 1,
                            None => stack.push(open(next)),
                        }
                        continue;
                    }
                },
            };
            self.remember(top.question, holds);
            stack.pop();
        }
        Ok(holds)
    }
}
