//! A game, the strategies that may answer questions about it, and what they remember.

use std::sync::Arc;

use mexly_context::{Cause, Context, Error, Result, Work, message};
use mexly_rules::{Rules, Ruleset};
use mexly_solve::resume::claim;

use crate::schedule::{Offer, Offers, Reply, Schedule};
use crate::tunables::ROW_BY_FORMULA;
use crate::{
    Analysis, Answer, CellStream, FormQuery, FoundForm, Memory, Need, Part, Question, RowsQuery, Summary, Sums,
    TheoremQuery, TotalsQuery,
};

/// A way to answer some kinds of question. It tests for itself whether it applies, and makes no offer if not.
///
/// A method of proof needs only [`Strategy::theorem`]: its proofs then answer positions, rows and totals too.
#[allow(unused_variables)]
pub trait Strategy: Send + Sync {
    fn position<'a>(&'a self, session: &'a Session, question: Question<'a>) -> Offers<'a, Answer> {
        Ok(Vec::new())
    }

    /// Serves the calculator, tables of forms, and the values in answers about positions.
    fn form<'a>(&'a self, session: &'a Session, query: FormQuery<'a, '_>) -> Offers<'a, FoundForm> {
        Ok(Vec::new())
    }

    fn rows<'a>(&'a self, session: &'a Session, query: RowsQuery<'a>) -> Offers<'a, CellStream<'a>> {
        Ok(Vec::new())
    }

    /// Unless a strategy knows better, it adds up its rows.
    fn totals<'a>(&'a self, session: &'a Session, query: TotalsQuery<'a>) -> Offers<'a, Summary> {
        Ok(added_up(self.rows(session, query.rows)?, query))
    }

    fn theorem<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>) -> Offers<'a, Analysis> {
        Ok(Vec::new())
    }

    /// Asked in place of [`Strategy::theorem`] when the query has a part and no claim.
    fn part<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>, part: Part<'a>) -> Offers<'a, Analysis> {
        Ok(Vec::new())
    }

    /// Asked in place of [`Strategy::theorem`] when the query is about sums.
    fn sums<'a>(&'a self, session: &'a Session, query: TheoremQuery<'a>, sums: Sums) -> Offers<'a, Analysis> {
        Ok(Vec::new())
    }

    /// Whether it saves a part of a checkpoint under `subject`, which says by itself that its game is that of `rules`.
    /// The file then serves those rules however they are spelled.
    fn is_own_part(&self, rules: &Rules, subject: &str) -> bool {
        false
    }
}

/// Cheap to clone. Clones share what is remembered.
#[derive(Clone)]
pub struct Session {
    ruleset: Arc<dyn Ruleset>,
    strategies: Arc<[&'static dyn Strategy]>,
    memory: Arc<Memory>,
}

impl Reply for FoundForm {}

/// Each query must be about the session's own game.
impl Session {
    /// Strategies are asked in this order. Most games want their own first, and then [`crate::STRATEGIES`].
    pub fn new(ruleset: Arc<dyn Ruleset>, strategies: impl IntoIterator<Item = &'static dyn Strategy>) -> Self {
        Self { ruleset, strategies: strategies.into_iter().collect(), memory: Arc::default() }
    }

    /// The same game with other strategies, and nothing remembered.
    pub fn with_strategies(&self, strategies: impl IntoIterator<Item = &'static dyn Strategy>) -> Self {
        Self::new(self.ruleset.clone(), strategies)
    }

    pub fn strategies(&self) -> impl Iterator<Item = &'static dyn Strategy> {
        self.strategies.iter().copied()
    }

    pub fn ruleset(&self) -> &dyn Ruleset {
        self.ruleset.as_ref()
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// A limit is an error. A position that endless play leaves unsettled is an answer with no outcome.
    pub fn position(&self, question: Question<'_>) -> Result<Answer> {
        let mut schedule = Schedule::run(self.ask(|each| each.position(self, question)), question.context)?;
        let tried = std::mem::take(&mut schedule.tried);
        let sought_proof = tried.iter().any(|each| each.method == BY_PROOF);
        let answer = schedule.into_reply(|_| question.need != Need::Grundy).map_err(|error| match error.cause() {
            Some(Cause::Size(_) | Cause::Effort) if sought_proof => error.help(message!(NO_PATTERN)),
            _ => error,
        })?;
        Ok(Answer { tried, ..answer })
    }

    pub fn form(&self, query: FormQuery<'_, '_>) -> Result<FoundForm> {
        Schedule::run(self.ask(|each| each.form(self, query)), query.context)?.into_reply(|_| false)
    }

    /// Refuses a region that no method can reach, before a kernel computes anything.
    pub fn rows<'a>(&'a self, query: RowsQuery<'a>) -> Result<CellStream<'a>> {
        self.claim_checkpoint(query.rules, query.context)?;
        Schedule::run(self.ask(|each| each.rows(self, query)), query.context)?.into_reply(|_| false)
    }

    pub fn totals<'a>(&'a self, query: TotalsQuery<'a>) -> Result<Summary> {
        self.claim_checkpoint(query.rows.rules, query.rows.context)?;
        Schedule::run(self.ask(|each| each.totals(self, query)), query.rows.context)?.into_reply(Error::is_out_of_reach)
    }

    /// Running out of effort, time or memory is no error: the analysis says how far each method got.
    pub fn theorem(&self, query: TheoremQuery<'_>) -> Result<Analysis> {
        self.claim_checkpoint(query.rules, query.context)?;
        let part = query.part.filter(|_| query.claim.is_none());
        let offers = self.ask(|each| match (query.sums, part) {
            (Some(sums), _) => each.sums(self, query, sums),
            (_, Some(part)) => each.part(self, query, part),
            _ => each.theorem(self, query),
        });
        let Schedule { reply, tried, .. } = Schedule::run(offers, query.context)?;
        Ok(reply.unwrap_or_else(|| Analysis::nothing(query.quantities()[0], None, None)).concluded(tried))
    }

    /// Ties the checkpoint of `context` to this game, or refuses it. A question that may save its work begins here.
    pub fn claim_checkpoint(&self, rules: &Rules, context: &Context) -> Result<()> {
        claim(rules, &|subject| self.strategies.iter().any(|each| each.is_own_part(rules, subject)), context)
    }

    fn ask<'a, T>(&'a self, offers: impl FnMut(&'a dyn Strategy) -> T) -> impl Iterator<Item = T> {
        self.strategies.iter().map(|&strategy| strategy as &dyn Strategy).map(offers)
    }
}

/// What the record calls an answer from a proof.
pub(crate) const BY_PROOF: &str = "a proof";
const NO_PATTERN: &str =
    "no pattern was proved either; try a smaller position, {Analyze}, or {MoreTime} to work for longer";

/// Offers of rows, as offers of their totals.
pub(crate) fn added_up<'a>(rows: Vec<Offer<'a, CellStream<'a>>>, query: TotalsQuery<'a>) -> Vec<Offer<'a, Summary>> {
    let formulas = if query.has_formula { query.rows.cost(ROW_BY_FORMULA) } else { Work(0) };
    rows.into_iter().map(|offer| offer.then(formulas, query.add_up)).collect()
}
