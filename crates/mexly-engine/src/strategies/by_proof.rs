//! Any proof as a means to any answer: a position, rows or totals.

use mexly_check::ProvedQuantity;
use mexly_check::periodic::Measure;
use mexly_context::{Context, Error, Player, Result, Work};
use mexly_prove::{Counts, Pattern};
use mexly_rules::{Move, Position, Rules, Ruleset, Sum, options};
use mexly_solve::Outcome;
use mexly_solve::table::{Axis, Cell, Cells, Quantity};

use super::formula::{as_attempt, held};
use super::tame_sums::is_misere_sum;
use crate::session::BY_PROOF;
use crate::theorems::has_proof;
use crate::tunables::{HURRIED_PROOF, ROW_BY_PROOF, THEOREM, VALUE_BESIDE_OUTCOME};
use crate::{
    Analysis, Answer, Attempt, Basis, CellStream, Cost, Need, Offer, Offers, Purpose, Question, RowsQuery, Session,
    Strategy, Summary, Sums, TheoremQuery, TotalsQuery,
};

const NO_VALUES: &str =
    "the totals of values are missing, since only outcomes were proved and the table does not fit in memory";

pub struct ByProof;

impl Strategy for ByProof {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        let Question { game, position, need, explain, context } = question;
        let Some(rules) = game.rules() else { return Ok(Vec::new()) };
        let sizes = position.parts.iter().flat_map(|part| &part.position).map(|heap| u64::try_from(heap).ok());
        let sums = misere_sums(rules, Some(position), sizes);
        let about = match (need, position.single()) {
            _ if sums.is_some() => Some(ProvedQuantity::Outcomes),
            (Need::Winner, Some(_)) => Some(ProvedQuantity::Outcomes),
            (Need::Usual, Some(_)) => None,
            _ if Measure::of(rules, ProvedQuantity::Values) == Some(Measure::Grundy) => Some(ProvedQuantity::Values),
            _ => return Ok(Vec::new()),
        };
        Ok(offers(session, (rules, about, sums, Work(0)), context, move |analysis, pattern, _| {
            let Some(solution) = pattern.solve(rules, position, context)? else { return Ok(Attempt::Declined) };
            let mut answer = Answer::new(solution, Basis::Proof, headline(analysis));
            if explain {
                let statement = analysis.sentences().map(|all| all.to_string()).unwrap_or_default();
                answer.explanation.extend(statement.lines().map(str::to_owned));
                answer.explanation.extend(analysis.explanation(game, context)?.into_iter().flatten());
            }
            Ok(as_attempt(answer, question, VALUE_BESIDE_OUTCOME))
        }))
    }

    fn rows<'a>(&'a self, session: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        let wanted = (query.rules, Some(about(query)), sums_of_rows(query), query.cost(ROW_BY_PROOF));
        Ok(offers(session, wanted, query.context, move |proved, _, budget| Ok(rows(proved, query, budget)?.into())))
    }

    fn totals<'a>(&'a self, session: &'a Session, query: TotalsQuery<'a>) -> Offers<'a, Summary> {
        let RowsQuery { rules, quantity, context, .. } = query.rows;
        let has_values = about(query.rows) == ProvedQuantity::Values && rules.conventions().has_grundy_values();
        let count = query.count.filter(|_| quantity != Quantity::LosingOptions);
        let about = (!has_values || query.by_value || count.is_none()).then(|| about(query.rows));
        let reading = if count.is_some() { Work(0) } else { query.rows.cost(ROW_BY_PROOF) };
        Ok(offers(
            session,
            (rules, about, sums_of_rows(query.rows), reading),
            context,
            move |analysis, pattern, budget| {
                let counts = count.map(|count| pattern.count(rules, &count, context)).transpose()?.flatten();
                let Some(counts) = counts.filter(|counts| !query.by_value || counts.by_value.is_some()) else {
                    return Ok(rows(analysis, query.rows, budget)?.map(query.add_up).transpose()?.into());
                };
                let Counts { positions, p_positions, max_value, sum_of_values, by_value, sum } = counts;
                let shortfall = (has_values && max_value.is_none() && !positions.is_zero()).then_some(NO_VALUES);
                let rest = Summary::new(positions, 0, Basis::Proof, headline(analysis));
                let reply = Summary {
                    p_positions: Some(p_positions),
                    max_value,
                    sum_of_values,
                    by_value,
                    sum,
                    shortfall,
                    ..rest
                };
                let worth = Work::UNLIMITED;
                Ok(if shortfall.is_none() {
                    Attempt::Done(reply)
                } else {
                    Attempt::Partial { reply, worth, reason: None }
                })
            },
        ))
    }
}

/// A hurried search for a proof, and a full one if all else is slow. `apply` then takes about `reading`.
fn offers<'a, T: 'a>(
    session: &'a Session,
    (rules, about, sums, reading): (&'a Rules, Option<ProvedQuantity>, Option<Sums>, Work),
    context: &Context,
    apply: impl Fn(&Analysis, &dyn Pattern, &Context) -> Result<Attempt<T>> + Copy + 'a,
) -> Vec<Offer<'a, T>> {
    if reading > THEOREM {
        return Vec::new();
    }
    let [least, first, most] = HURRIED_PROOF;
    let least = if has_proof(session) || sums.is_some() { least / 100 } else { least };
    let hurried = Cost::Open { least: least + reading, first, most };
    // The methods of proof keep to their own budgets, which need some room to be shared out.
    let most = if context.is_patient() { Work::UNLIMITED } else { THEOREM * 2 };
    let full = Cost::Open { least: THEOREM, first: THEOREM * 2, most };
    let offer = |(cost, purpose)| {
        Offer::new(BY_PROOF, cost, move |budget: &Context, _| {
            // The search for a proof is no part of a long run, whose checkpoint it would otherwise fill.
            let context = &budget.clone().without_checkpoint();
            let query = TheoremQuery { rules, about, claim: None, part: None, sums, layers: None, purpose, context };
            let analysis = session.theorem(query)?;
            match analysis.pattern() {
                Some(pattern) => apply(&analysis, pattern, budget),
                None => Ok(Attempt::GaveUp(analysis.obstacle.unwrap_or_default())),
            }
        })
    };
    [(hurried, Purpose::HurriedAnswer), (full, Purpose::Answer)].map(offer).into()
}

/// The sums that a proof must cover, if single heaps will not do. A size is `None` if it is beyond any table.
fn misere_sums(rules: &Rules, position: Option<&Sum>, mut sizes: impl Iterator<Item = Option<u64>>) -> Option<Sums> {
    let last_heap = sizes.try_fold(0, |last, size| Some(size?.max(last))).filter(|&last| u32::try_from(last).is_ok());
    is_misere_sum(rules, position).then_some(Sums { last_heap })
}

fn sums_of_rows(query: RowsQuery<'_>) -> Option<Sums> {
    let last = |axis: &Axis| if let Axis::Range { last, .. } = *axis { Some(last) } else { None };
    misere_sums(query.rules, None, query.region.axes.iter().map(last))
}

/// What must be proved to fill the rows.
fn about(query: RowsQuery<'_>) -> ProvedQuantity {
    let has_values = Measure::of(query.rules, ProvedQuantity::Values).is_some();
    if query.quantity == Quantity::Values && has_values { ProvedQuantity::Values } else { ProvedQuantity::Outcomes }
}

/// `None` if the theorem is about too little.
fn rows<'a>(analysis: &Analysis, query: RowsQuery<'a>, budget: &Context) -> Result<Option<CellStream<'a>>> {
    let RowsQuery { rules, region, quantity, .. } = query;
    let is_enough = about(query) == ProvedQuantity::Outcomes || analysis.about == ProvedQuantity::Values;
    let is_affordable = query.cost(ROW_BY_PROOF) <= THEOREM;
    let Some(pattern) = analysis.pattern.clone().filter(|_| is_enough && is_affordable) else { return Ok(None) };
    budget.prepay(query.cost(ROW_BY_PROOF))?;
    let cell = move |position: Position, context: &Context| {
        let undecided = || Error::too_large("the proof does not reach every position of the table");
        let read = |position: &Position| pattern.cell(position, context)?.ok_or_else(undecided);
        let solve = |sum: &Sum| pattern.solve(rules, sum, context)?.ok_or_else(undecided);
        match quantity {
            _ if !rules.has_position(&position, context)? => Ok(Cell::Absent),
            Quantity::Values => read(&position),
            Quantity::Outcomes => read(&position).map(Cell::into_outcome),
            Quantity::LosingOptions => {
                let (mut count, mut ticker) = (0, context.ticker_of(ROW_BY_PROOF));
                for Move { to, .. } in options(rules, &position, Player::Left, context)? {
                    ticker.tick()?;
                    count += u64::from(match to.single() {
                        Some(option) => read(option)?.is_losing(),
                        None => solve(&to)?.outcome() == Some(Outcome::P),
                    });
                }
                Ok(Cell::LosingOptions(count))
            }
        }
    };
    // A position may have any number of options, so those are gone through now, within the budget.
    if quantity == Quantity::LosingOptions {
        budget.check_memory(region.cell_count() * size_of::<Cell>() as u128)?;
        let cells = region.positions(rules, budget).map(|position| cell(position?, budget)).collect::<Result<_>>()?;
        return Ok(Some(held(Basis::Proof, headline(analysis), cells)));
    }
    Ok(Some(CellStream::new(Basis::Proof, headline(analysis), move |sink, context| {
        let (mut ticker, mut positions) = (context.ticker(), region.positions(rules, context));
        positions.try_for_each(|next| ticker.tick().and_then(|()| sink(Cells::General(&[cell(next?, context)?]))))
    })))
}

fn headline(analysis: &Analysis) -> String {
    let proved = analysis.statement.as_ref().zip(analysis.certificate());
    proved.map(|(statement, certificate)| statement.headline(&certificate.proof)).unwrap_or_default()
}
