//! The cells of a region, ready to be sent, whichever method gives them.

use mexly_context::{Context, Result};
use mexly_solve::table::{Cells, Plan, Sink, Tally, Totals};

use crate::Basis;
use crate::schedule::Reply;

type Send<'a> = dyn Fn(&mut Sink<'_>, &Context) -> Result<()> + 'a;

/// A method has been chosen, but a kernel has computed nothing yet. Each way of sending returns the method's name.
pub struct CellStream<'a> {
    pub basis: Basis,
    source: Source<'a>,
    totals: Option<Totals>,
}

enum Source<'a> {
    Planned(Plan<'a>),
    Listed(String, Box<Send<'a>>),
}

impl Reply for CellStream<'_> {}

impl<'a> From<Plan<'a>> for CellStream<'a> {
    fn from(plan: Plan<'a>) -> Self {
        Self { basis: Basis::Search, source: Source::Planned(plan), totals: None }
    }
}

impl<'a> CellStream<'a> {
    /// `send` passes all the cells to a sink, in order.
    pub fn new(basis: Basis, method: String, send: impl Fn(&mut Sink<'_>, &Context) -> Result<()> + 'a) -> Self {
        Self { basis, source: Source::Listed(method, Box::new(send)), totals: None }
    }

    /// For a method that knows the totals without going through the cells.
    pub fn with_totals(self, totals: Totals) -> Self {
        Self { totals: Some(totals), ..self }
    }

    pub fn stream(&self, sink: &mut Sink<'_>, context: &Context) -> Result<String> {
        match &self.source {
            Source::Planned(plan) => Ok(plan.stream(sink, context)?.to_string()),
            Source::Listed(method, send) => send(sink, context).map(|()| method.clone()),
        }
    }

    /// Like [`CellStream::stream`], but a checkpoint may hold the tally in place of the cells that it has had.
    pub fn tally(&self, tally: &mut dyn Tally, context: &Context) -> Result<String> {
        match &self.source {
            Source::Planned(plan) => Ok(plan.tally(tally, context)?.to_string()),
            Source::Listed(..) => self.stream(&mut |cells| tally.add(cells, context), context),
        }
    }

    /// Whether [`CellStream::totals`] counts the P-positions even where the cells are palace numbers.
    pub fn is_planned(&self) -> bool {
        matches!(self.source, Source::Planned(_))
    }

    pub fn totals(&self, context: &Context) -> Result<(Totals, String)> {
        let mut totals = match (&self.source, &self.totals) {
            (Source::Planned(plan), _) => return plan.totals(context).map(|(all, kernel)| (all, kernel.to_string())),
            (Source::Listed(method, _), Some(totals)) => return Ok((totals.clone(), method.clone())),
            (Source::Listed(..), None) => Totals::default(),
        };
        let mut add = |cells: Cells<'_>| {
            totals.add(cells);
            Ok(())
        };
        self.stream(&mut add, context).map(|method| (totals, method))
    }
}
