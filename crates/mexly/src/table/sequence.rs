//! A table read as one sequence of integers, in the manner of the OEIS.

use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_solve::Outcome;

use super::formula::Formula;
use super::{Entry, Report, Row, Table};

/// How a table becomes a sequence.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// An expression for the term that each listed position gives.
    pub term: Option<String>,
    /// The index of the first term.
    pub offset: Option<i64>,
}

pub(super) struct Term<'a> {
    pub index: i128,
    pub value: Int,
    /// The value of each run at the position that gave the term.
    pub numbers: &'a [u64],
}

impl Table<'_> {
    /// Whether a term's index is, unless an offset moves it, the size of its heap.
    pub(super) fn is_indexed_by_heap(&self) -> bool {
        self.layout.runs.len() == 1 && !self.is_filtered()
    }

    /// Visits the terms in order: a whole two-coordinate table by antidiagonals, and any other by rows.
    pub(super) fn for_each_term(
        &self,
        reading: &Reading,
        context: &Context,
        visit: &mut dyn FnMut(Term<'_>) -> Result<()>,
    ) -> Result<Report> {
        let (rules, runs) = (self.rules, &self.layout.runs);
        let formula = reading.term.as_deref().map(|text| Formula::expression(rules, text, "--term", context));
        let formula = formula.transpose()?;
        if formula.is_none() && self.p_positions && runs.len() != 1 {
            let name = self.layout.names.first().map_or("x", String::as_str);
            return Err(Error::input("each of these P-positions has several numbers, and a term is one")
                .help(format!("say which with --term, as in --term {name}")));
        }
        let value_of = |row: &Row<'_>| match (&formula, &row.entry) {
            (Some(formula), _) => formula.evaluate(rules, row, context),
            _ if self.p_positions => Ok(row.position[runs[0].axis].clone()),
            (_, Entry::Number(number)) => Ok((*number).into()),
            (_, Entry::Stops(stops)) => Ok(stops[Player::Left].clone()),
            (_, Entry::Outcome(Outcome::P)) if !self.has_numbers() => Ok(Int::ZERO),
            (_, Entry::Outcome(Outcome::N)) if !self.has_numbers() => Ok(Int::ONE),
            _ => Err(row.unfit(rules, "a term of a sequence").help("--p-positions lists the P-positions as terms")),
        };

        let mut next_index = reading.offset.map(i128::from);
        let mut emit = |value: Int, numbers: &[u64]| {
            let index = next_index.unwrap_or_else(|| match numbers {
                _ if self.p_positions || formula.is_some() && self.is_filtered() => 1,
                [first, ..] => (*first).into(),
                [] => 0,
            });
            next_index = Some(index + 1);
            visit(Term { index, value, numbers })
        };
        let diagonals = match runs[..] {
            [down, across] if !self.is_filtered() => Some(down.count().min(across.count())),
            _ => None,
        };
        if let Some(count) = diagonals {
            context.check_memory(count.saturating_mul(count + 1) / 2 * size_of::<Option<Int>>() as u128)?;
        }
        // The entry at offsets (i, j) waits at place i of diagonal i + j.
        let mut triangle: Vec<Vec<Option<Int>>> =
            (1..=diagonals.unwrap_or(0) as usize).map(|length| vec![None; length]).collect();
        let mut numbers = self.layout.first_numbers();
        let mut rows = self.rows(context)?;
        rows.stops_at_unknown = true;
        let report = rows.for_each(&mut |row| {
            if row.entry == Entry::Absent {
                return Ok(());
            }
            for (number, run) in numbers.iter_mut().zip(runs) {
                *number = u64::try_from(&row.position[run.axis]).unwrap_or(run.first);
            }
            if diagonals.is_none() {
                return emit(value_of(&row)?, &numbers);
            }
            let [i, j] = [0, 1].map(|run| (numbers[run] - runs[run].first) as usize);
            if let Some(diagonal) = triangle.get_mut(i.saturating_add(j)) {
                diagonal[i] = Some(value_of(&row)?);
            }
            Ok(())
        })?;
        for (sum, diagonal) in (0..).zip(triangle) {
            context.check()?;
            for (i, value) in (0..).zip(diagonal) {
                value.map_or(Ok(()), |value| emit(value, &[runs[0].first + i, runs[1].first + (sum - i)]))?;
            }
        }
        Ok(report)
    }
}
