//! Totals over the listed positions of a table, and over sums of them.

use std::io::{self, Write};

use foldhash::HashMap;
use mexly_check::quotient::ensure_misere_heaps;
use mexly_context::{Context, Control, Error, Result, message};
use mexly_engine::{Analysis, Purpose, Sums, TheoremQuery};
use mexly_engine::{Basis, CellStream, Summary, TotalsQuery};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_prove::CountQuery;
use mexly_rules::{Expr, Position, Ruleset, Sum};
use mexly_solve::Outcome;
use mexly_solve::search::{Checkpointed, Solver};
use serde_json::Value;

use super::entry::RowFormula;
use super::filter::{RowSink, RunningTotals};
use super::product::reduced;
use super::{Content, Format, Heaps, Rows, Table, TableEntry, guard_field};

/// Without Grundy values each sum is searched, and a count takes at most this many.
const MOST_SEARCHED: u64 = 10_000_000;
const MOST_MODULUS_BITS: usize = 1024;

impl Table<'_> {
    /// Totals over the listed positions, and the total of the expression `sum` over them.
    pub fn summary(&self, sum: Option<&str>, context: &Context) -> Result<Summary> {
        if self.has_forms() || self.content == Content::Genus {
            return Table { content: Content::Outcomes, ..self.clone() }.summary(sum, context);
        }
        let origin = context.name(Control::Sum);
        let sum = sum.map(|text| RowFormula::expression(self.rules, text, origin, context)).transpose()?;
        if self.content == Content::Remoteness {
            return self.add_up_rows(self.rows(context)?, sum.as_ref());
        }
        let add_up = |cells: CellStream<'_>| match sum.is_some() || self.condition.is_some() || self.has_stops() {
            true => self.add_up_rows(Rows::new(self, Some(cells), context), sum.as_ref()),
            false => self.totals(&cells, context),
        };
        let summary = self.game.session().totals(self.totals_query(sum.as_ref(), &add_up, context))?;
        let numbers = |total: Option<Int>| total.filter(|_| self.has_numbers());
        let (max_value, sum_of_values) = (numbers(summary.max_value), numbers(summary.sum_of_values));
        Ok(Summary { max_value, sum_of_values, by_value: None, ..summary })
    }

    fn totals_query<'a>(
        &'a self,
        sum: Option<&'a RowFormula<Expr>>,
        add_up: &'a dyn Fn(CellStream<'a>) -> Result<Summary>,
        context: &'a Context,
    ) -> TotalsQuery<'a> {
        let condition = self.condition.as_ref();
        let reads_value = condition.is_some_and(|own| own.reads_value) || sum.is_some_and(|own| own.reads_value);
        let (filter, sum) = (condition.map(|own| &own.compiled.term), sum.map(|own| &own.compiled.term));
        let count = CountQuery { region: &self.layout.region, filter, p_positions_only: self.p_positions, sum };
        let has_formula = !self.p_positions && (condition.is_some() || sum.is_some());
        let count = (!reads_value).then_some(count);
        TotalsQuery { rows: self.rows_query(context), count, by_value: false, has_formula, add_up }
    }

    fn add_up_rows(&self, rows: Rows<'_>, sum: Option<&RowFormula<Expr>>) -> Result<Summary> {
        let numbers = self.has_numbers().then_some((0, 0));
        let mut sums = RunningTotals { sum: sum.cloned(), positions: 0, p_positions: 0, total: Int::ZERO, numbers };
        let report = rows.send(RowSink::RunningTotals(&mut sums))?;
        let RunningTotals { positions, p_positions, total, numbers, .. } = sums;
        let numbers = numbers.filter(|_| positions > 0);
        Ok(Summary {
            p_positions: (self.content != Content::PalaceNumbers).then(|| p_positions.into()),
            max_value: numbers.map(|(max, _)| max.into()),
            sum_of_values: numbers.map(|(_, sum)| sum.into()),
            sum: sum.map(|_| total),
            ..Summary::new(positions.into(), report.unknown, report.basis, report.method)
        })
    }

    /// The kernel's own totals, which need no position to be looked at.
    fn totals(&self, cells: &CellStream<'_>, context: &Context) -> Result<Summary> {
        let (totals, method) = cells.totals(context)?;
        let (positions, [max_value, sum_of_values]) = match self.p_positions {
            true => (totals.p_positions, [(totals.p_positions > 0).then_some(0); 2]),
            false => (totals.positions, [totals.max_value.map(u128::from), totals.sum_of_values]),
        };
        let p_positions = match self.content == Content::PalaceNumbers && !cells.is_planned() {
            true => Table { content: Content::Outcomes, ..self.clone() }.summary(None, context)?.p_positions,
            false => Some(totals.p_positions.into()),
        };
        Ok(Summary {
            p_positions,
            max_value: max_value.map(Int::from),
            sum_of_values: sum_of_values.map(Int::from),
            ..Summary::new(positions.into(), totals.unknown, cells.basis, method)
        })
    }

    /// Counts the sums of listed positions, and the P-positions among them.
    pub fn count_sums(&self, heaps: Heaps, context: &Context) -> Result<Summary> {
        self.count_sums_modulo(heaps, None, context)
    }

    /// The same, but with a modulus both counts are remainders, and a sum may have any number of heaps.
    pub fn count_sums_modulo(&self, heaps: Heaps, modulus: Option<&Int>, context: &Context) -> Result<Summary> {
        if modulus.is_some_and(|modulus| *modulus < Int::ONE || bit_length(modulus) > MOST_MODULUS_BITS) {
            return Err(Error::input(format!("the modulus must be at least 1, and below 2^{MOST_MODULUS_BITS}")));
        }
        if let (Content::Remoteness | Content::Genus, Some(_)) = (self.content, &self.condition) {
            return Err(Error::input(message!("with {HeapCount}, {Filter} cannot go by remoteness or genus")));
        }
        if heaps.count == 0 {
            return Err(Error::input(message!("{HeapCount} must be at least 1")));
        }
        if self.p_positions || self.content == Content::PalaceNumbers {
            return Err(Error::input(message!("{HeapCount} counts the P-positions among all sums"))
                .help(message!("leave out {PPositions} and {PalaceNumbers}; {Filter} chooses the heaps")));
        }
        let content =
            if self.game.ruleset().conventions().has_grundy_values() { Content::Grundy } else { Content::Outcomes };
        let table = Table { content, ..self.clone() };
        let histogram = |cells: CellStream<'_>| histogram(Rows::new(&table, Some(cells), context), context);
        let query = TotalsQuery { by_value: true, ..table.totals_query(None, &histogram, context) };
        let counted = table.has_numbers().then(|| self.game.session().totals(query)).transpose()?;
        let Some(Summary { by_value: Some(by_value), positions, unknown, basis, method, .. }) = counted else {
            let Summary { positions, p_positions, unknown, basis, method, .. } = table.search_sums(heaps, context)?;
            let summary = Summary::new(reduced(positions, modulus), unknown, basis, method);
            let p_positions = p_positions.map(|count| reduced(count, modulus));
            return Ok(Summary { p_positions, modulus: modulus.cloned(), ..summary });
        };
        let summary = Summary::new(heaps.sums(&positions, modulus, context)?, unknown, basis, method);
        let p_positions = Some(heaps.losing_by_values(&by_value, modulus, context)?);
        Ok(Summary { p_positions, modulus: modulus.cloned(), ..summary })
    }

    fn search_sums(&self, heaps: Heaps, context: &Context) -> Result<Summary> {
        let mut listed: Vec<Position> = Vec::new();
        let report = self.rows(context)?.for_each(&mut |row| {
            listed.extend((row.entry != TableEntry::Absent).then(|| row.position.clone()));
            context.check_memory((listed.len() * size_of::<Position>()) as u128)
        })?;
        let positions = heaps.sums(&listed.len().into(), None, context)?;
        if (Heaps { unordered: true, ..heaps }).sums(&listed.len().into(), None, context)? > MOST_SEARCHED.into() {
            let many = format!("there are more than {MOST_SEARCHED} different ones");
            return Err(Error::too_large(format!("without Grundy values each sum is searched, and {many}")));
        }
        let proved = self.quotient(&listed, context)?;
        if let Some(pattern) = proved.as_ref().and_then(Analysis::pattern) {
            let (losing, unknown) =
                heaps.losing_by_search(&listed, &mut |sum| pattern.outcome(self.rules, sum, context), context)?;
            let summary = Summary::new(positions, unknown, Basis::Proof, "the misere quotient".into());
            return Ok(Summary { p_positions: Some(losing), ..summary });
        }
        let (losing, unknown) = Checkpointed::run(Solver::new(self.rules), context, |kept| {
            let mut outcome =
                |sum: &Sum| kept.ask(|solver, context| solver.fates(sum, context)).map(Outcome::from_fates);
            heaps.losing_by_search(&listed, &mut outcome, context)
        })?;
        let summary =
            Summary::new(positions, unknown.max(report.unknown), Basis::Search, "plain search of each sum".into());
        Ok(Summary { p_positions: Some(losing), ..summary })
    }

    /// The search for a misere quotient of these heaps, where the plain solver would also meet every sum of their parts.
    fn quotient(&self, heaps: &[Position], context: &Context) -> Result<Option<Analysis>> {
        let (rules, context) = (self.rules, &context.share(1, 2).without_checkpoint());
        if !rules.conventions().splits || ensure_misere_heaps(rules).is_err() {
            return Ok(None);
        }
        let sums = Some(Sums { last_heap: heaps.iter().flatten().max().and_then(|last| last.try_into().ok()) });
        let purpose = Purpose::Answer;
        let query = TheoremQuery { rules, about: None, claim: None, part: None, sums, layers: None, purpose, context };
        self.game.session().theorem(query).map(Some)
    }
}

/// How many listed positions have each Grundy value, if they all have one.
fn histogram(rows: Rows<'_>, context: &Context) -> Result<Summary> {
    let (mut counts, mut is_whole) = (HashMap::<u64, u128>::default(), true);
    let report = rows.for_each(&mut |row| {
        match row.entry {
            TableEntry::Absent => {}
            TableEntry::Number(value) => *counts.entry(value).or_default() += 1,
            _ => is_whole = false,
        }
        context.check_memory(128 * counts.len() as u128)
    })?;
    let summary = Summary::new(counts.values().sum::<u128>().into(), report.unknown, report.basis, report.method);
    let by_value = is_whole.then(|| counts.into_iter().map(|(value, count)| (value, count.into())).collect());
    Ok(Summary { by_value, ..summary })
}

impl Format {
    /// As JSON or CSV, and for any other format as text.
    pub fn write_summary(self, summary: &Summary, out: &mut dyn Write) -> Result<()> {
        let written = match (self, summary.to_json()) {
            (Format::Json, json) => writeln!(out, "{json}"),
            (Format::Csv, Value::Object(fields)) => {
                let mut csv = csv::Writer::from_writer(out);
                let values = fields.values().map(|value| guard_field(value.as_str().unwrap_or_default()).into_owned());
                let held = csv.write_record(fields.keys()).and_then(|()| csv.write_record(values));
                held.map_err(io::Error::from).and_then(|()| csv.flush())
            }
            _ => writeln!(out, "{summary}"),
        };
        written.map_err(|error| Error::io("write the totals", error))
    }
}
