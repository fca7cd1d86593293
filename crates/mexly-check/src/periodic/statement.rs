//! A repeating sequence in words.

use std::ops::Range;

use mexly_context::{Context, Result};

use super::text::Text;
use super::{Measure, Sequence};

/// The most entries of any list in a statement.
pub(super) const MOST_LISTED: usize = 120;

/// The most stretches in which a period longer than that is written out.
const MOST_STRETCHES: usize = 20;

/// What a statement lists. A list that is too long to be written need not be complete.
#[derive(Clone, Default)]
pub struct Outline {
    pub(super) measure: Measure,
    pub(super) preperiod: u64,
    pub(super) period: u64,
    /// The least period of who wins, if the statement says who does.
    pub(super) losing_period: Option<u64>,
    /// The remainders by that period that lose, and the heaps that go against them.
    pub(super) losing: Vec<Range<u64>>,
    pub(super) also_losing: Vec<Range<u64>>,
    pub(super) not_losing: Vec<Range<u64>>,
    /// The number of each remainder of a short period, or of each stretch of a long one.
    pub(super) cycle: List,
    pub(super) exceptions: List,
}

#[derive(Clone, Default)]
pub(super) struct List {
    pub stretches: Vec<Range<u64>>,
    pub numbers: Vec<i64>,
}

impl Sequence {
    /// `heap` is the name of the coordinate.
    pub fn statement(&self, heap: &str, partizan: bool, context: &Context) -> Result<String> {
        let Self { measure, preperiod, period, .. } = *self;
        let mut outline = Outline { measure, preperiod, period, ..Outline::default() };
        let mut text = Vec::new();
        match measure {
            Measure::Outcome if partizan => {
                if let Some(lines) = self.winners(heap, context)? {
                    text.words(&lines);
                    outline.exceptions = self.exceptions_with(|_| true, context)?;
                    outline.write_exceptions("\n", &mut text);
                    text.words("\n");
                }
            }
            Measure::Outcome => self.list_losers(&mut outline, context)?,
            Measure::Grundy => {
                if let Some(outcomes) = self.outcomes(1 << 16, context)? {
                    outcomes.list_losers(&mut outline, context)?;
                }
            }
            Measure::Lead => {}
        }
        if period <= MOST_LISTED as u64 {
            outline.cycle.numbers = self.by_remainder().flat_map(|(run, number)| run.map(move |_| number)).collect();
        } else if measure != Measure::Outcome {
            outline.cycle = listed(self.by_remainder());
        }
        if outline.lists_values() {
            outline.exceptions = self.exceptions_with(|_| true, context)?;
        }
        outline.write(heap, "\n", &mut text);
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn list_losers(&self, outline: &mut Outline, context: &Context) -> Result<()> {
        outline.losing = self.remainders_with(0, context)?;
        if outline.losing.len() <= MOST_LISTED {
            outline.also_losing = self.exceptions_with(|number| number == 0, context)?.stretches;
            outline.not_losing = self.exceptions_with(|number| number != 0, context)?.stretches;
            outline.losing_period = Some(self.period);
        }
        Ok(())
    }

    fn winners(&self, heap: &str, context: &Context) -> Result<Option<String>> {
        let mut lines = Vec::new();
        let from = if self.preperiod > 0 { format!(", from heap {} on", self.preperiod) } else { String::new() };
        for (outcome, words) in [
            (1, "Left wins whoever starts (L)"),
            (2, "Right wins whoever starts (R)"),
            (3, "The player to move wins (N)"),
            (0, "The player to move loses (P)"),
        ] {
            match (self.remainders_with(outcome, context)?.as_slice(), self.period) {
                ([], _) => {}
                (usual, _) if usual.len() > MOST_LISTED => return Ok(None),
                (_, 1) => lines.push(format!("{words} at every heap{from}.")),
                (usual, period) => lines.push(format!("{words} when {heap} % {period} is {}{from}.", either(usual))),
            }
        }
        Ok(Some(lines.join("\n")))
    }

    fn exceptions_with(&self, wanted: impl Fn(i64) -> bool, context: &Context) -> Result<List> {
        Ok(listed(self.exceptions(MOST_LISTED + 1, wanted, context)?.into_iter()))
    }

    fn remainders_with(&self, wanted: i64, context: &Context) -> Result<Vec<Range<u64>>> {
        let (mut stretches, mut ticker) = (Vec::new(), context.ticker());
        for (run, number) in self.by_remainder() {
            ticker.tick()?;
            stretches.extend((number == wanted).then_some(run));
            if stretches.len() > MOST_LISTED {
                break;
            }
        }
        Ok(stretches)
    }
}

fn listed(entries: impl Iterator<Item = (Range<u64>, i64)>) -> List {
    let (stretches, numbers) = entries.take(MOST_LISTED + 1).unzip();
    List { stretches, numbers }
}

impl Outline {
    /// Appends the statement. Beside `heap` and `line_break`, it has no quote, backslash or control character.
    pub fn write(&self, heap: &str, line_break: &str, text: &mut Vec<u8>) {
        let Self { measure, preperiod, period, .. } = *self;
        let lists = [&self.losing, &self.also_losing, &self.not_losing];
        if let Some(period) = self.losing_period.filter(|_| lists.iter().all(|list| list.len() <= MOST_LISTED)) {
            self.write_losers(heap, period, text);
            text.words(".").name(line_break);
        }
        let f = measure.symbol();
        text.words("The ").words(measure.noun()).words(" has period ").number(period);
        text.words(" from heap ").number(preperiod).words(" on: ");
        text.name(f).words("(").name(heap).words(" + ").number(period).words(") = ").name(f).words("(").name(heap);
        text.words(") for all ").name(heap).words(" >= ").number(preperiod).words(".");
        if self.lists_values() {
            self.write_values(heap, text.name(line_break));
            self.write_exceptions(line_break, text);
        }
    }

    pub(super) fn lists_values(&self) -> bool {
        self.measure != Measure::Outcome && self.cycle.stretches.len() <= MOST_STRETCHES
    }

    fn write_losers(&self, heap: &str, period: u64, text: &mut Vec<u8>) {
        text.words("The player to move ");
        if self.losing.is_empty() && self.also_losing.is_empty() {
            text.words("always wins");
        } else if self.losing.is_empty() {
            write_either(&self.also_losing, text.words("loses exactly when ").name(heap).words(" is "));
        } else {
            if period == 1 {
                text.words("always loses");
            } else {
                text.words("loses exactly when ").name(heap).words(" % ").number(period).words(" is ");
                write_either(&self.losing, text);
            }
            let mut opening = ", except that they";
            for (verb, heaps) in [(" also lose when ", &self.also_losing), (" win when ", &self.not_losing)] {
                if !heaps.is_empty() {
                    write_either(heaps, text.words(opening).words(verb).name(heap).words(" is "));
                    opening = ", and";
                }
            }
        }
    }

    fn write_values(&self, heap: &str, text: &mut Vec<u8>) {
        let is_short = self.period <= MOST_LISTED as u64;
        if self.preperiod > 0 {
            text.words("From there on, ");
        }
        if self.period > 1 {
            let [as_it, by] = if self.preperiod > 0 { ["as ", "by "] } else { ["As ", "By "] };
            text.words(if is_short { as_it } else { by }).name(heap).words(" % ").number(self.period);
            if is_short {
                text.words(" runs from 0 to ").number(self.period - 1);
            }
            text.words(", ");
        }
        text.name(self.measure.symbol()).words("(").name(heap).words(") is ");
        if is_short {
            text.each_with_comma(&self.cycle.numbers);
        } else {
            for (stretch, &number) in self.cycle.stretches.iter().zip(&self.cycle.numbers) {
                text.signed(number).words(" at ").range(stretch, b"..").words(", ");
            }
        }
        text.without_comma().words(".");
    }

    fn write_exceptions(&self, line_break: &str, text: &mut Vec<u8>) {
        let Some(last) = self.preperiod.checked_sub(1) else { return };
        let List { stretches, numbers } = &self.exceptions;
        text.name(line_break);
        if stretches.len() > MOST_LISTED {
            text.words("There are more than ").number(MOST_LISTED as u64);
            text.words(" exceptions, the last at heap ").number(last).words(".");
            return;
        }
        match stretches.iter().map(|stretch| stretch.end - stretch.start).sum() {
            1 => text.words("The one exception is "),
            count => text.words("The ").number(count).words(" exceptions are "),
        };
        for (stretch, &number) in stretches.iter().zip(numbers) {
            text.name(self.measure.symbol()).words("(").range(stretch, b"..").words(") = ");
            if self.measure == Measure::Outcome {
                text.words(&self.measure.show(number))
            } else {
                text.signed(number)
            };
            text.words(", ");
        }
        text.without_comma().words(".");
    }
}

/// Such as `0, 2 or 5..9`.
pub fn either(runs: &[Range<u64>]) -> String {
    let mut text = Vec::new();
    write_either(runs, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

fn write_either(runs: &[Range<u64>], text: &mut Vec<u8>) {
    let Some((last, rest)) = runs.split_last() else { return };
    for run in rest {
        text.range(run, if run.end - run.start == 2 { b", " } else { b".." }).words(", ");
    }
    if last.end - last.start == 2 {
        text.number(last.start).words(" or ").number(last.start + 1);
    } else if rest.is_empty() {
        text.range(last, b"..");
    } else {
        text.without_comma().words(" or ").range(last, b"..");
    }
}
