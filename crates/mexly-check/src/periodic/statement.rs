//! A repeating sequence in words.

use std::ops::Range;

use super::{Measure, Sequence};

/// The most entries of any list in a statement.
const MOST_LISTED: usize = 120;

impl Sequence {
    /// `heap` is the name of the coordinate.
    pub fn statement(&self, heap: &str, partizan: bool) -> String {
        let mut lines = Vec::new();
        match self.measure {
            Measure::Outcome if partizan => lines.extend(self.winners(heap)),
            Measure::Outcome => lines.extend(self.losers(heap)),
            Measure::Grundy => lines.extend(self.outcomes(1 << 16).and_then(|outcomes| outcomes.losers(heap))),
            Measure::Lead => {}
        }
        let Self { preperiod, period, .. } = *self;
        let (noun, f) = (self.measure.noun(), self.measure.symbol());
        lines.push(format!(
            "The {noun} has period {period} from heap {preperiod} on: \
             {f}({heap} + {period}) = {f}({heap}) for all {heap} >= {preperiod}."
        ));
        if self.measure != Measure::Outcome
            && let Some(values) = self.values(heap)
        {
            lines.push(values);
            lines.extend(self.exception_line());
        }
        lines.join("\n")
    }

    fn losers(&self, heap: &str) -> Option<String> {
        let usual = self.remainders_with(0)?;
        let exceptions = |losing: bool| listed(self.exceptions().filter(|run| (run.1 == 0) == losing).map(|run| run.0));
        let (also, but_not) = (exceptions(true)?, exceptions(false)?);
        let mut line = match (usual.is_empty(), self.period) {
            (true, _) if also.is_empty() => return Some("The player to move always wins.".into()),
            (true, _) => return Some(format!("The player to move loses exactly when {heap} is {}.", either(&also))),
            (false, 1) => "The player to move always loses".to_owned(),
            (false, period) => format!("The player to move loses exactly when {heap} % {period} is {}", either(&usual)),
        };
        let clauses = [("also lose", also), ("win", but_not)].into_iter().filter(|(_, heaps)| !heaps.is_empty());
        for (index, (verb, heaps)) in clauses.enumerate() {
            let opening = if index == 0 { ", except that they" } else { ", and" };
            line += &format!("{opening} {verb} when {heap} is {}", either(&heaps));
        }
        Some(line + ".")
    }

    fn winners(&self, heap: &str) -> Option<String> {
        let mut lines = Vec::new();
        let from = if self.preperiod > 0 { format!(", from heap {} on", self.preperiod) } else { String::new() };
        for (outcome, words) in [
            (1, "Left wins whoever starts (L)"),
            (2, "Right wins whoever starts (R)"),
            (3, "The player to move wins (N)"),
            (0, "The player to move loses (P)"),
        ] {
            match (self.remainders_with(outcome)?.as_slice(), self.period) {
                ([], _) => {}
                (_, 1) => lines.push(format!("{words} at every heap{from}.")),
                (usual, period) => lines.push(format!("{words} when {heap} % {period} is {}{from}.", either(usual))),
            }
        }
        lines.extend(self.exception_line());
        Some(lines.join("\n"))
    }

    fn values(&self, heap: &str) -> Option<String> {
        let (f, period) = (self.measure.symbol(), self.period);
        let [as_it, by] = if self.preperiod > 0 { ["as", "by"] } else { ["As", "By"] };
        let (opening, list) = if period == 1 {
            (format!("{f}({heap}) is"), vec![self.get(self.preperiod).to_string()])
        } else if period <= MOST_LISTED as u64 {
            let numbers = self.by_remainder().flat_map(|(run, number)| run.map(move |_| number.to_string()));
            (format!("{as_it} {heap} % {period} runs from 0 to {}, {f}({heap}) is", period - 1), numbers.collect())
        } else {
            let runs: Vec<_> = self.by_remainder().take(21).collect();
            let runs = Some(runs).filter(|runs| runs.len() <= 20)?;
            let list = runs.iter().map(|(run, number)| format!("{number} at {}", range(run))).collect();
            (format!("{by} {heap} % {period}, {f}({heap}) is"), list)
        };
        let opening = if self.preperiod > 0 { format!("From there on, {opening}") } else { opening };
        Some(format!("{opening} {}.", list.join(", ")))
    }

    fn exception_line(&self) -> Option<String> {
        let last = self.preperiod.checked_sub(1)?;
        let Some(exceptions) = listed(self.exceptions()) else {
            return Some(format!("There are more than {MOST_LISTED} exceptions, the last at heap {last}."));
        };
        let count: u64 = exceptions.iter().map(|(run, _)| run.end - run.start).sum();
        let entry = |(run, number): &(Range<u64>, i64)| {
            format!("{}({}) = {}", self.measure.symbol(), range(run), self.measure.show(*number))
        };
        let opening = if count == 1 { "The one exception is".into() } else { format!("The {count} exceptions are") };
        Some(format!("{opening} {}.", exceptions.iter().map(entry).collect::<Vec<_>>().join(", ")))
    }

    fn remainders_with(&self, number: i64) -> Option<Vec<Range<u64>>> {
        listed(self.by_remainder().filter(|run| run.1 == number).map(|run| run.0))
    }
}

fn listed<T>(entries: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(entries.take(MOST_LISTED + 1).collect::<Vec<_>>()).filter(|entries| entries.len() <= MOST_LISTED)
}

fn range(run: &Range<u64>) -> String {
    if run.end - run.start == 1 { run.start.to_string() } else { format!("{}..{}", run.start, run.end - 1) }
}

/// Such as `0, 2 or 5..9`.
pub fn either(runs: &[Range<u64>]) -> String {
    let mut words = Vec::new();
    for run in runs {
        if run.end - run.start == 2 {
            words.extend(run.clone().map(|number| number.to_string()));
        } else {
            words.push(range(run));
        }
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
