//! A table read as one sequence of integers, in the manner of the OEIS.

use mexly_context::{Context, Control, Error, Player, Result, message};
use mexly_engine::Basis;
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_solve::Outcome;

use super::entry::RowFormula;
use super::lines::Lines;
use super::{Table, TableEntry, TableReport, TableRow};

/// Printing a term of more binary digits takes long enough to look at the clock.
const LONG_TERM: usize = 1000;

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
    pub basis: Basis,
}

type Visit<'v> = &'v mut dyn FnMut(Term<'_>) -> Result<()>;

impl Table<'_> {
    /// Whether a term's index is, unless an offset moves it, the size of its heap.
    pub(super) fn is_indexed_by_heap(&self) -> bool {
        self.layout.runs.len() == 1 && !self.is_filtered()
    }

    /// Visits the terms in order: a whole two-coordinate table by antidiagonals, and any other by rows.
    /// They are the first terms of what any larger bounds give.
    pub(super) fn for_each_term(&self, reading: &Reading, context: &Context, visit: Visit<'_>) -> Result<TableReport> {
        let (rules, runs) = (self.rules, &self.layout.runs);
        let compile = |text| RowFormula::expression(rules, text, context.name(Control::Term), context);
        let formula = reading.term.as_deref().map(compile).transpose()?;
        if formula.is_none() && self.p_positions && runs.len() != 1 {
            let name = self.layout.names.first().map_or("x", String::as_str);
            return Err(Error::input("each of these P-positions has several numbers, and a term is one")
                .help(message!("say which with {Term}, as in {Term} {}", name)));
        }
        let help = || message!("{PPositions} lists the P-positions as terms");
        let value_of = |row: &TableRow<'_>| match (&formula, &row.entry) {
            (Some(formula), _) => formula.evaluate(rules, row, context),
            _ if self.p_positions => Ok(row.position[runs[0].axis].clone()),
            (_, TableEntry::Number(number)) => Ok((*number).into()),
            (_, TableEntry::Stops(stops)) => Ok(stops[Player::Left].clone()),
            (_, TableEntry::Outcome(Outcome::P)) if !self.has_numbers() => Ok(Int::ZERO),
            (_, TableEntry::Outcome(Outcome::N)) if !self.has_numbers() => Ok(Int::ONE),
            _ => Err(row.unfit(rules, "a term of a sequence").help(help())),
        };

        let mut next_index = reading.offset.map(i128::from);
        let mut emit = |value: Int, numbers: &[u64], basis| {
            let index = next_index.unwrap_or_else(|| match numbers {
                _ if self.p_positions || formula.is_some() && self.is_filtered() => 1,
                [first, ..] => (*first).into(),
                [] => 0,
            });
            next_index = Some(index + 1);
            if bit_length(&value) > LONG_TERM {
                context.check()?;
            }
            visit(Term { index, value, numbers, basis })
        };
        let diagonals = match runs[..] {
            [down, across] if !self.is_filtered() => Some(down.count().min(across.count())),
            _ => None,
        };
        let places = diagonals.map_or(0, |count| count.saturating_mul(count + 1) / 2);
        let mut bytes = places.saturating_mul(size_of::<Option<Int>>() as u128);
        context.check_memory(bytes)?;
        // The entry at offsets (i, j) waits at place i of diagonal i + j.
        let diagonal = |length| context.check().map(|()| vec![None; length]);
        let mut triangle: Vec<Vec<Option<Int>>> =
            (1..=diagonals.unwrap_or(0) as usize).map(diagonal).collect::<Result<_>>()?;
        let mut lines = Lines::new(self).filter(|_| diagonals.is_none());
        let (wider, mut shortfall) = (lines.as_ref().and_then(Lines::wider_table), None);
        let mut numbers = self.layout.first_numbers();
        let mut rows = wider.as_ref().unwrap_or(self).rows(context)?;
        rows.stops_at_unknown = true;
        let report = rows.for_each(&mut |row| {
            if row.entry == TableEntry::Absent || shortfall.is_some() {
                return Ok(());
            }
            for (number, run) in numbers.iter_mut().zip(runs) {
                *number = u64::try_from(&row.position[run.axis]).unwrap_or(run.first);
            }
            if let Some(lines) = &mut lines {
                lines.visit(&numbers, &row.entry, context)?;
                if wider.is_some() && !self.lists(&row, &numbers, context)? {
                    return Ok(());
                }
                shortfall = lines.obstacle()?;
            }
            if shortfall.is_some() {
                return Ok(());
            } else if diagonals.is_none() {
                return emit(value_of(&row)?, &numbers, rows.basis());
            }
            let [i, j] = [0, 1].map(|run| (numbers[run] - runs[run].first) as usize);
            if let Some(diagonal) = triangle.get_mut(i.saturating_add(j)) {
                let length = bit_length(diagonal[i].insert(value_of(&row)?));
                if length > 2 * u64::BITS as usize {
                    bytes += length as u128 / 7;
                    context.check_memory(bytes)?;
                }
            }
            Ok(())
        })?;
        for (sum, diagonal) in (0..).zip(triangle) {
            context.check()?;
            for (i, value) in (0..).zip(diagonal).filter_map(|(i, value)| Some((i, value?))) {
                emit(value, &[runs[0].first + i, runs[1].first + (sum - i)], report.basis)?;
            }
        }
        Ok(TableReport { shortfall, ..report })
    }

    /// Whether a row of a wider table is one of this.
    fn lists(&self, row: &TableRow<'_>, numbers: &[u64], context: &Context) -> Result<bool> {
        let is_inside = self.layout.runs.iter().zip(numbers).all(|(run, &number)| number >= run.first);
        Ok(is_inside && self.condition.as_ref().map_or(Ok(true), |own| own.holds(self.rules, row, context))?)
    }
}
