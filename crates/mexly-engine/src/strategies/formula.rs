//! Turns a function that answers single positions, such as a published theorem, into offers.

use mexly_context::{Context, Player, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Ruleset, Sum, sum_options};
use mexly_solve::table::{Cell, Cells, Quantity};
use mexly_solve::{Fate, Solution};

use crate::tunables::{HURRIED_PROOF, ROW_BY_POSITION, THEOREM, VALUE_AFTER_THEOREM};
use crate::{Answer, Attempt, Basis, CellStream, Cost, Need, Offer, Offers, Question, RowsQuery, Session, Strategy};

const PUBLISHED: &str = "a published theorem";

/// A published theorem, as a function. It returns `None` where it does not apply, which it must check for itself: the
/// parameters, the play convention, and whether the position is a sum.
pub struct Published(pub fn(Question<'_>) -> Result<Option<Answer>>);

impl Strategy for Published {
    fn position<'a>(&'a self, _: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        Ok(vec![offer_position(PUBLISHED, question, self.0)])
    }

    fn rows<'a>(&'a self, _: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        Ok(vec![offer_rows(PUBLISHED, query, self.0)])
    }
}

impl Question<'_> {
    /// The answer from a theorem that gives the Grundy `value` of every position. The winning moves are found by
    /// listing the options, so those must be few. `None` if the game has no Grundy values, as in misere play.
    pub fn by_grundy_values(self, theorem: &str, value: impl Fn(&[Int]) -> Int) -> Result<Option<Answer>> {
        if !self.game.conventions().has_grundy_values() {
            return Ok(None);
        }
        let of_sum = |sum: &Sum| {
            let unpaired = sum.parts.iter().filter(|part| part.copies % 2 == 1);
            unpaired.fold(Int::ZERO, |total, part| total ^ value(&part.position))
        };
        let grundy = of_sum(self.position);
        let mut solution = Solution::impartial(Fate::from_win(!grundy.is_zero()), Some(grundy), Vec::new());
        for option in sum_options(self.game, self.position, Player::Left, self.context)? {
            self.context.check()?;
            if of_sum(&option.to).is_zero() {
                Player::BOTH.into_iter().for_each(|player| solution.add_move(player, option.to.clone().into()));
            }
        }
        Ok(Some(Answer::new(solution, Basis::Theorem, theorem)))
    }
}

/// It is tried at once. If it gives no Grundy value, a short search may add that.
pub fn offer_position<'a>(
    method: &'static str,
    question: Question<'a>,
    answer: impl Fn(Question<'a>) -> Result<Option<Answer>> + 'a,
) -> Offer<'a, Answer> {
    Offer::new(method, Cost::FOREMOST, move |_, known| {
        let answer = known.is_none().then(|| answer(question)).transpose()?.flatten();
        Ok(answer.map_or(Attempt::Declined, |answer| as_attempt(answer, question, VALUE_AFTER_THEOREM)))
    })
}

/// `usual_worth` is what a missing Grundy value is worth to one who did not insist on it.
pub(super) fn as_attempt(reply: Answer, question: Question<'_>, usual_worth: Work) -> Attempt<Answer> {
    let worth = match question.need {
        _ if reply.solution.grundy.is_some() || !question.game.conventions().has_grundy_values() => None,
        Need::Grundy => Some(Work::UNLIMITED),
        Need::Winner if !reply.solution.more_moves => None,
        Need::Winner | Need::Usual => (!question.is_huge()).then_some(usual_worth),
    };
    let Some(worth) = worth else { return Attempt::Done(reply) };
    Attempt::Partial { reply, worth, reason: None }
}

/// Answers every position of the region. That pays only far from the origin, and a proof from the rules has its turn first.
pub fn offer_rows<'a>(
    method: &'static str,
    query: RowsQuery<'a>,
    answer: impl Fn(Question<'_>) -> Result<Option<Answer>> + 'a,
) -> Offer<'a, CellStream<'a>> {
    let RowsQuery { rules, region, quantity, context } = query;
    let least = HURRIED_PROOF[0] + query.cost(ROW_BY_POSITION);
    Offer::new(method, Cost::Open { least, first: HURRIED_PROOF[1] * 2, most: THEOREM }, move |_, _| {
        context.check_memory(region.cell_count() * size_of::<Cell>() as u128)?;
        let (mut cells, mut source) = (Vec::new(), None);
        for position in region.positions(rules, context) {
            let position = position?;
            if !rules.has_position(&position, context)? {
                cells.push(Cell::Absent);
                continue;
            }
            let question =
                Question { game: rules, position: &position.into(), need: Need::Winner, explain: false, context };
            let Some(Answer { solution, basis, method, .. }) = answer(question)? else { return Ok(Attempt::Declined) };
            cells.push(match (quantity, solution.grundy.map(u64::try_from), solution.stops) {
                (Quantity::Values, Some(Ok(value)), _) => Cell::Grundy(value),
                (Quantity::Values, _, Some(stops)) => Cell::Stops(stops),
                (Quantity::Values, ..) if rules.conventions().has_grundy_values() => return Ok(Attempt::Declined),
                (Quantity::LosingOptions, ..) => return Ok(Attempt::Declined),
                _ => Cell::Fates(solution.first),
            });
            source = source.filter(|&(kept, _)| kept != Basis::Search).or(Some((basis, method)));
        }
        Ok(source.map(|(basis, method)| held(basis, method, cells)).into())
    })
}

/// A stream of cells that are all known already.
pub(super) fn held<'a>(basis: Basis, method: String, cells: Vec<Cell>) -> CellStream<'a> {
    CellStream::new(basis, method, move |sink, _: &Context| sink(Cells::General(&cells)))
}
