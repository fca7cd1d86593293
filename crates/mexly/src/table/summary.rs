//! Totals over the listed positions of a table, and over sums of them.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};

use foldhash::HashMap;
use mexly_context::{Context, Error, Result};
use mexly_numbers::Int;
use mexly_rules::{Expr, Position, Sum};
use mexly_solve::Outcome;
use mexly_solve::resume::{begin_parts, in_parts};
use mexly_solve::search::KeptSolver;

use serde_json::{Value, json};

use super::formula::Formula;
use super::sums::Sums;
use super::{Content, Entry, Format, Heaps, Table, guard_field};
use crate::Basis;

const NO_VALUES: &str =
    "the totals of values are missing, since only outcomes were proved and the table does not fit in memory";

/// A total that does not apply to the table, or was not computed, is `None`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Summary {
    pub positions: Int,
    pub p_positions: Option<Int>,
    pub max_value: Option<Int>,
    pub sum_of_values: Option<Int>,
    /// The total of the user's expression.
    pub sum: Option<Int>,
    /// How many positions could not be settled. Unless this is 0, the totals are of the others.
    pub unknown: u128,
    pub basis: Basis,
    /// The kernel, or the proved statement.
    pub method: String,
    /// Why totals that apply are missing.
    pub shortfall: Option<&'static str>,
}

impl Table<'_> {
    /// Totals over the listed positions, and the total of the expression `sum` over them.
    pub fn summary(&self, sum: Option<&str>, context: &Context) -> Result<Summary> {
        if self.has_forms() {
            return Table { content: Content::Outcomes, ..self.clone() }.summary(sum, context);
        }
        let sum = sum.map(|text| Formula::expression(self.rules, text, "--sum", context)).transpose()?;
        let has_formula = sum.is_some() || self.condition.is_some();
        let proof = |context: &Context| Ok(self.count_by_proof(sum.as_ref(), context)?.map(|(_, summary)| summary));
        let search = || match has_formula || self.has_stops() {
            true => self.add_up_rows(sum.as_ref(), context),
            false => self.totals(context),
        };
        let is_whole = |proved: &Summary| proved.max_value.is_some() || !self.has_numbers() || self.p_positions;
        let summary = self.by_proof_or(has_formula, proof, is_whole, search, context)?;
        let lacks_values = summary.basis == Basis::Proof && !is_whole(&summary) && !summary.positions.is_zero();
        Ok(Summary { shortfall: lacks_values.then_some(NO_VALUES), ..summary })
    }

    fn add_up_rows(&self, sum: Option<&Formula<Expr>>, context: &Context) -> Result<Summary> {
        let numbers = self.has_numbers().then_some((0, 0));
        let mut sums = Sums { sum: sum.cloned(), positions: 0, p_positions: 0, total: Int::ZERO, numbers };
        let report = self.rows(context)?.add_to(&mut sums)?;
        let Sums { positions, p_positions, total, numbers, .. } = sums;
        let numbers = numbers.filter(|_| positions > 0);
        Ok(Summary {
            p_positions: (self.content != Content::PalaceNumbers).then(|| p_positions.into()),
            max_value: numbers.map(|(max, _)| max.into()),
            sum_of_values: numbers.map(|(_, sum)| sum.into()),
            sum: sum.map(|_| total),
            ..Summary::searched(positions.into(), report.unknown, report.method)
        })
    }

    /// The kernel's own totals, which need no position to be looked at.
    fn totals(&self, context: &Context) -> Result<Summary> {
        let (totals, kernel) = self.plan(context)?.totals(context)?;
        let (positions, [max_value, sum_of_values]) = match self.p_positions {
            true => (totals.p_positions, [(totals.p_positions > 0).then_some(0); 2]),
            false => (totals.positions, [totals.max_value.map(u128::from), totals.sum_of_values]),
        };
        Ok(Summary {
            p_positions: Some(totals.p_positions.into()),
            max_value: max_value.filter(|_| self.has_numbers()).map(Int::from),
            sum_of_values: sum_of_values.filter(|_| self.has_numbers()).map(Int::from),
            ..Summary::searched(positions.into(), totals.unknown, kernel)
        })
    }

    /// Counts the sums of listed positions, and the P-positions among them.
    pub fn count_sums(&self, heaps: Heaps, context: &Context) -> Result<Summary> {
        if heaps.count == 0 {
            return Err(Error::input("--heaps must be at least 1"));
        }
        if self.p_positions || self.content == Content::PalaceNumbers {
            return Err(Error::input("--heaps counts the P-positions among all sums")
                .help("leave out --p-positions and --palace-numbers; --where chooses the heaps"));
        }
        let content =
            if self.game.ruleset().conventions().has_grundy_values() { Content::Grundy } else { Content::Outcomes };
        let table = Table { content, ..self.clone() };
        let proof = |context: &Context| {
            let counted = table.count_by_proof(None, context)?;
            Ok(counted.and_then(|(counts, summary)| Some(Some((counts.by_value?, summary)))))
        };
        match table.by_proof_or(self.condition.is_some(), proof, |_| true, || table.histogram(context), context)? {
            Some((by_value, summary)) => Ok(Summary {
                positions: heaps.sums(&summary.positions, context)?,
                p_positions: Some(heaps.losing_by_values(&by_value, context)?),
                max_value: None,
                sum_of_values: None,
                ..summary
            }),
            None => table.search_sums(heaps, context),
        }
    }

    /// How many listed positions have each Grundy value. `None` unless they all have one.
    fn histogram(&self, context: &Context) -> Result<Option<(BTreeMap<u64, Int>, Summary)>> {
        if !self.has_numbers() {
            return Ok(None);
        }
        let (mut counts, mut is_whole) = (HashMap::<u64, u128>::default(), true);
        let report = self.rows(context)?.for_each(&mut |row| {
            match row.entry {
                Entry::Absent => {}
                Entry::Number(value) => *counts.entry(value).or_default() += 1,
                _ => is_whole = false,
            }
            context.check_memory(128 * counts.len() as u128)
        })?;
        let summary = Summary::searched(counts.values().sum::<u128>().into(), report.unknown, report.method);
        Ok(is_whole.then(|| (counts.into_iter().map(|(value, count)| (value, count.into())).collect(), summary)))
    }

    fn search_sums(&self, heaps: Heaps, context: &Context) -> Result<Summary> {
        // The table below refuses a file of other rules, and takes one that its kernel has to itself.
        let kept = match begin_parts(self.rules, context) {
            Ok(()) => in_parts(self.rules, context)?,
            Err(limit @ Error::Limit(_)) => return Err(limit),
            Err(_) => context.clone().without_checkpoint(),
        };
        let mut listed: Vec<Position> = Vec::new();
        let report = self.rows(context)?.for_each(&mut |row| {
            listed.extend((row.entry != Entry::Absent).then(|| row.position.clone()));
            context.check_memory((listed.len() * size_of::<Position>()) as u128)
        })?;
        let positions = heaps.sums(&listed.len().into(), context)?;
        heaps.check_searchable(listed.len(), context)?;
        let (losing, unknown) = KeptSolver::run(self.rules, &kept, |kept| {
            let mut outcome = |sum: &Sum| kept.ask(|solver| solver.fates(sum, context)).map(Outcome::from_fates);
            heaps.losing_by_search(&listed, &mut outcome, context)
        })?;
        let summary = Summary::searched(positions, unknown.max(report.unknown), "plain search of each sum");
        Ok(Summary { p_positions: Some(losing), ..summary })
    }
}

impl Summary {
    fn searched(positions: Int, unknown: u128, method: impl fmt::Display) -> Self {
        let (basis, method) = (Basis::Search, method.to_string());
        Self {
            positions,
            p_positions: None,
            max_value: None,
            sum_of_values: None,
            sum: None,
            unknown,
            basis,
            method,
            shortfall: None,
        }
    }

    /// As JSON or CSV, and for any other format as text.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let written = match (format, self.to_json()) {
            (Format::Json, json) => writeln!(out, "{json}"),
            (Format::Csv, Value::Object(fields)) => {
                let mut csv = csv::Writer::from_writer(out);
                let values = fields.values().map(|value| guard_field(value.as_str().unwrap_or_default()).into_owned());
                let held = csv.write_record(fields.keys()).and_then(|()| csv.write_record(values));
                held.map_err(io::Error::from).and_then(|()| csv.flush())
            }
            _ => writeln!(out, "{self}"),
        };
        written.map_err(|error| Error::io("write the totals", error))
    }

    pub fn to_json(&self) -> Value {
        let decimal = |number: &Option<Int>| number.as_ref().map(Int::to_string);
        json!({
            "positions": self.positions.to_string(),
            "p_positions": decimal(&self.p_positions),
            "max_value": decimal(&self.max_value),
            "sum_of_values": decimal(&self.sum_of_values),
            "sum": decimal(&self.sum),
            "unknown": self.unknown.to_string(),
            "basis": self.basis.name(),
            "method": self.method,
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Positions: {}", self.positions)?;
        let totals = [
            ("Lost by the player to move (P)", &self.p_positions),
            ("Unknown", &(self.unknown > 0).then(|| self.unknown.into())),
            ("Largest value", &self.max_value),
            ("Sum of values", &self.sum_of_values),
            ("Sum", &self.sum),
        ];
        for (label, total) in totals {
            total.iter().try_for_each(|total| write!(out, "\n{label}: {total}"))?;
        }
        if self.basis == Basis::Proof {
            write!(out, "\nCounted from a proof: {}", self.method)?;
        }
        Ok(())
    }
}
