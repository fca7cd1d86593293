//! Holds a table against one that was saved with its coordinates, position by position.

use foldhash::HashMap;
use mexly_context::{Context, Error, LINE_ENDS, Result, message};
use mexly_numbers::Int;
use mexly_rules::Position;
use mexly_solve::Outcome;

use super::spreadsheet::{Heading, integer, names_any_entry, span_in, without_comment};
use super::{Comparison, Content, Difference, Table, TableEntry, TableRow};

const OUTCOMES: [&str; 5] = ["P", "N", "L", "R", "D"];

/// The entries of a saved table, as [`TableEntry`] prints them.
type SavedTable = HashMap<Position, String>;

/// The columns that hold the coordinates, in the order of the table's axes, and those that hold the entry.
/// Coordinates are found by name, or else by order if none has the game's name for it.
fn columns(table: &Table<'_>, names: &[&str]) -> Option<[Vec<usize>; 2]> {
    let loosely = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
    let find = |name: &str| names.iter().position(|own| *own == name).or_else(|| loosely(name));
    let entry = match find("left_stop").zip(find("right_stop")) {
        Some(stops) => <[_; 2]>::from(stops).into(),
        None => vec![names.iter().rposition(|name| names_any_entry(name))?],
    };
    let (own, declared) = (table.column_names(), &table.layout.declared);
    let named = own[..declared.len()].iter().filter_map(|name| find(name));
    let named = Vec::from_iter(named.filter(|column| !entry.contains(column)));
    let others = (0..names.len()).filter(|&column| !names[column].is_empty() && !entry.contains(&column));
    let columns = if named.is_empty() { others.collect() } else { named };
    if columns.len() != declared.len() {
        return None;
    }
    let mut coordinates = vec![0; declared.len()];
    declared.iter().zip(columns).for_each(|(&axis, column)| coordinates[axis] = column);
    Some([coordinates, entry])
}

impl Table<'_> {
    /// `None` unless a heading names the coordinates of this table and an entry.
    pub(super) fn parse_saved(&self, text: &str, context: &Context) -> Result<Option<SavedTable>> {
        let is_blank = |line: &str| line.chars().all(|letter| letter.is_whitespace() || ",;\"".contains(letter));
        let mut lines = text.split(LINE_ENDS).map(without_comment).filter(|line| !is_blank(line));
        let titles = lines.by_ref().take_while(|line| line.contains(char::is_alphabetic));
        let heading = titles.take(100).map(Heading::new).find_map(|it| Some((columns(self, &it.names)?, it)));
        let Some(([coordinates, entry], heading)) = heading else { return Ok(None) };
        let (mut entries, mut ticker) = (HashMap::default(), context.ticker());
        let bytes_each = 3 * size_of::<(Position, String)>() + coordinates.len() * size_of::<Int>();
        for line in lines.filter(|line| *line != heading.line) {
            ticker.tick()?;
            context.check_memory((2 * text.len() + entries.len() * bytes_each) as u128)?;
            let refuse = |fault: &str, part| Error::input(fault).at(span_in(text, part));
            let misfit = || refuse("this row does not have the columns of the heading", line);
            let fields = heading.fields(line).ok_or_else(misfit)?;
            let number = |&column: &usize| {
                integer(fields[column]).ok_or_else(|| refuse("expected a whole number here", fields[column]))
            };
            let position = coordinates.iter().map(number).collect::<Result<Position>>()?;
            let written = |&column: &usize| match fields[column] {
                field if OUTCOMES.contains(&&*field.to_uppercase()) => Ok(field.to_uppercase()),
                field if self.has_forms() || self.content == Content::Genus || field.is_empty() => {
                    Ok(integer(field).map_or(field.to_owned(), |number| number.to_string()))
                }
                _ => number(&column).map(|number| number.to_string()),
            };
            // An empty entry is unknown, and says nothing.
            let parts = entry.iter().map(written).collect::<Result<Vec<_>>>()?;
            if parts.iter().all(|part| !part.is_empty()) {
                let new = parts.join(", ");
                if *entries.entry(position).or_insert_with(|| new.clone()) != new {
                    return Err(refuse("an earlier row gives this position another entry", line));
                }
            }
        }
        if entries.is_empty() {
            return Err(Error::input("there are no entries under this heading").at(span_in(text, heading.line)));
        }
        Ok(Some(entries))
    }

    /// Of the positions that differ, the least is reported. Two lists of P-positions differ also where one lacks a row.
    pub(super) fn compare_saved(&self, mut saved: SavedTable, context: &Context) -> Result<Comparison> {
        let has_only_outcomes = saved.values().all(|entry| OUTCOMES.contains(&entry.as_str()));
        if self.rules.block > 0 && self.content == Content::Outcomes && !has_only_outcomes {
            return Err(Error::input("the saved table has numbers, and a blocking game has no Grundy values")
                .help(message!("if they are palace numbers, compare with {PalaceNumbers}")));
        }
        let content = if self.has_forms() && has_only_outcomes { Content::Outcomes } else { self.content };
        let table = Table { content, ..self.clone() };
        let (mut agreeing, mut first) = (Vec::new(), None::<(Position, String, String)>);
        let widest = |axis: usize| saved.keys().map(|position| position[axis].clone()).max().unwrap_or_default();
        let corner = Vec::from_iter((0..self.layout.names.len()).map(widest));
        let least = saved.keys().min().cloned().filter(|_| self.p_positions);
        let report = table.rows(context)?.for_each(&mut |row| {
            let is_covered = || {
                least.as_ref().is_some_and(|least| row.position > least)
                    && row.position.iter().zip(&corner).all(|(own, last)| own <= last)
            };
            match saved.get(row.position) {
                _ if first.is_some() || row.entry == TableEntry::Unknown => {}
                Some(expected) if agrees(&row, expected) => agreeing.extend(saved.remove_entry(row.position).unzip().0),
                Some(expected) => first = Some((row.position.clone(), row.entry.to_string(), expected.clone())),
                None if is_covered() => first = Some((row.position.clone(), "P".into(), "no P-position".into())),
                None => {}
            }
            Ok(())
        })?;
        if self.p_positions {
            super::check_settled(report.unknown)?;
        }
        let mut ticker = context.ticker();
        for (position, expected) in saved.iter().filter(|(_, entry)| self.p_positions && is_losing(entry)) {
            ticker.tick()?;
            let is_least = first.as_ref().is_none_or(|(least, ..)| position < least);
            if is_least && self.would_list_if_lost(position, context)? {
                first = Some((position.clone(), "no P-position".into(), expected.clone()));
            }
        }
        let Some((position, computed, expected)) = first else {
            if agreeing.is_empty() {
                let message = "the table and the saved one have no position in common";
                return Err(Error::input(message).help("widen the table"));
            }
            let (agreeing, unreached) = (agreeing.len(), saved.len());
            return Ok(Comparison { agreeing, difference: None, unreached, basis: report.basis });
        };
        let agreeing = agreeing.iter().filter(|&earlier| *earlier < position).count();
        let heap = self.is_indexed_by_heap().then(|| &position[self.layout.runs[0].axis]);
        let index = heap.map_or(agreeing as i128, |heap| i128::try_from(heap).unwrap_or_default());
        let difference = Some(Difference { index, position: self.show(&position), computed, expected });
        Ok(Comparison { agreeing, difference, unreached: 0, basis: report.basis })
    }

    fn would_list_if_lost(&self, position: &Position, context: &Context) -> Result<bool> {
        let within = |run: &super::RunningAxis| {
            u64::try_from(&position[run.axis]).ok().filter(|number| (run.first..=run.last).contains(number))
        };
        let Some(numbers) = self.layout.runs.iter().map(within).collect::<Option<Vec<_>>>() else { return Ok(false) };
        let row = TableRow { position, entry: TableEntry::Number(0), outcome: Some(Outcome::P) };
        Ok(self.layout.position(self.rules, &numbers, context)? == *position
            && self.condition.as_ref().map_or(Ok(true), |condition| condition.holds(self.rules, &row, context))?)
    }
}

pub(super) fn is_losing(entry: &str) -> bool {
    entry == "0" || entry == "P"
}

/// A Grundy value also tells who wins.
fn agrees(row: &TableRow<'_>, expected: &str) -> bool {
    match &row.entry {
        entry if entry.to_string() == expected => true,
        TableEntry::Outcome(Outcome::P) => is_losing(expected),
        TableEntry::Outcome(Outcome::N) => expected.parse().is_ok_and(|value: u64| value > 0),
        _ => row.outcome.is_some_and(|outcome| outcome.to_string() == expected),
    }
}
