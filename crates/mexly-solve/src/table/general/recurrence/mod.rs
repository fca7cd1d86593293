//! How the codes of a position follow from those of its options.

mod grundy;
mod outcomes;
mod passes;
mod reader;
mod shared_runs;
mod stamps;
mod stops;

use std::ops::Range;

use mexly_compile::{Line, Listing};
use mexly_context::Context;
use mexly_rules::{Play, Rules, Ruleset};

use self::grundy::Grundy;
use self::outcomes::{Counts, Outcomes};
use self::passes::{Pass, Sides};
use self::reader::Reader;
use self::shared_runs::SharedRuns;
use self::stops::Stops;
pub use self::stops::{MOST_LEAD, STUCK, code_of, lead_of};
use super::store::{Code, Store, with_codes};
use crate::table::codes::Coding;
use crate::table::vectors::Vectors;

/// The recurrence of one table.
pub struct Recurrences {
    kind: Kind,
    pub reader: Reader,
}

enum Kind {
    Grundy(Grundy),
    Outcomes(Outcomes),
    Counts(Counts),
    Stops(Stops),
}

/// Evaluates `$body` with `$pass` as a [`Pass`] of the types at hand.
macro_rules! with_pass {
    ($own:expr, $store:expr, |$pass:ident| $body:expr) => {
        with_pass!(@ $own, $store, $pass, $body, Grundy, Outcomes, Counts, Stops)
    };
    (@ $own:expr, $store:expr, $pass:ident, $body:expr, $($kind:ident),*) => {
        match &mut $own.kind {
            $(Kind::$kind(recurrence) => with_codes!($store, |codes| {
                let mut $pass = Pass { recurrence, reader: &mut $own.reader, codes };
                $body
            }),)*
        }
    };
}

impl Recurrences {
    /// Shared runs may take up `spare_bytes`.
    pub fn new(rules: &Rules, coding: Coding, spare_bytes: usize, context: &Context) -> Self {
        let (conventions, keeps_counts) = (rules.conventions(), coding == Coding::LosingOptions);
        let kind = match coding {
            Coding::Values => Kind::Grundy(Grundy::default()),
            Coding::Stops => Kind::Stops(Stops { has_final_score: rules.final_score.is_some() }),
            Coding::Outcomes if conventions.block == 0 => Kind::Outcomes(Outcomes(conventions.play)),
            _ => Kind::Counts(Counts { conventions, keeps_counts, losing: Vec::new() }),
        };
        let (planes, shared) = (planes_of(rules), SharedRuns::new(spare_bytes));
        Self { kind, reader: Reader { planes, may_stop: false, shared, vectors: Vectors::new(context) } }
    }

    /// Makes ready to read a code that was found elsewhere. Returns it, or a failure if it is too large.
    pub fn admit(&mut self, code: Code) -> Code {
        if let Kind::Grundy(grundy) = &mut self.kind { grundy.admit(code, &mut self.reader) } else { code }
    }

    /// For when the cells get other numbers.
    pub fn forget_runs(&mut self) {
        self.reader.shared.restart(self.reader.shared.words());
    }

    /// The code of one turn, whose options are the first in `listing`.
    #[inline]
    pub fn read(&mut self, cell: usize, plane: usize, listing: &Listing, store: &mut Store) -> Code {
        with_pass!(self, store, |pass| pass.read(cell, plane, listing, 0))
    }

    /// See [`Pass::fill`].
    pub fn fill(&mut self, cells: Line, listings: &[Listing], listed: Range<usize>, store: &mut Store) -> usize {
        with_pass!(self, store, |pass| pass.fill(cells, sides(listings), listed))
    }

    /// See [`Pass::decide_cycles`].
    pub fn decide_cycles(&mut self, cells: &[usize], listings: &[Listing], store: &mut Store) {
        let has_values = matches!(self.kind, Kind::Grundy(_));
        if self.reader.may_stop && !matches!(self.kind, Kind::Counts(_)) {
            with_pass!(self, store, |pass| pass.decide_cycles(cells, sides(listings), has_values));
        }
    }
}

fn sides(listings: &[Listing]) -> Sides<'_> {
    [&listings[0], &listings[listings.len() - 1]]
}

/// How many turns a position has: 2 where the players must be told apart.
pub fn planes_of(rules: &Rules) -> usize {
    1 + usize::from(rules.conventions().partizan || rules.play == Play::Scoring && rules.final_score.is_some())
}
