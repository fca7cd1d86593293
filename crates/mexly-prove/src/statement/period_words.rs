//! A repeating sequence in English.

use std::ops::Range;

use mexly_check::periodic::{FEW_CLASSES, LosingHeaps, MOST_LISTED, Measure, PeriodStatement, Stretches};

use super::text::Text;

/// The name of a heap's number in formulas.
pub fn function_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Grundy => "G",
        Measure::Outcome => "o",
        Measure::Lead => "lead",
    }
}

/// A value, or the letter of an outcome.
pub fn number_name(measure: Measure, number: i64) -> String {
    if measure == Measure::Outcome { ["P", "L", "R", "N"][number as usize & 3].into() } else { number.to_string() }
}

/// Appends the statement. Beside `heap` and `line_break`, it has no quote, backslash or control character.
pub fn write_periodicity(statement: &PeriodStatement, heap: &str, line_break: &str, text: &mut Vec<u8>) {
    let PeriodStatement { measure, preperiod, period, partizan, .. } = *statement;
    if partizan && measure == Measure::Outcome {
        if let Some(lines) = winners(statement, heap) {
            write_exceptions(statement, line_break, text.words(&lines.join(line_break)));
            text.name(line_break);
        }
    } else if let Some(period) = statement.losing.period_within(MOST_LISTED).filter(|_| measure != Measure::Lead) {
        write_losers(&statement.losing, heap, period, text);
        text.words(".").name(line_break);
    }
    let f = function_name(measure);
    text.words("The ").words(measure.noun()).words(" has period ").number(period);
    text.words(" from heap ").number(preperiod).words(" on: ");
    text.name(f).words("(").name(heap).words(" + ").number(period).words(") = ").name(f).words("(").name(heap);
    text.words(") for all ").name(heap).words(" >= ").number(preperiod).words(".");
    if measure != Measure::Outcome && (!statement.cycle.is_empty() || statement.classes.ranges.len() <= FEW_CLASSES) {
        write_values(statement, heap, text.name(line_break));
        write_exceptions(statement, line_break, text);
    }
}

/// A line for each outcome of a partizan game, unless one would be too long.
fn winners(PeriodStatement { preperiod, period, classes, .. }: &PeriodStatement, heap: &str) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    let from = if *preperiod > 0 { format!(", from heap {preperiod} on") } else { String::new() };
    for (outcome, words) in [
        (1, "Left wins whoever starts (L)"),
        (2, "Right wins whoever starts (R)"),
        (3, "The player to move wins (N)"),
        (0, "The player to move loses (P)"),
    ] {
        match (&Vec::from_iter(classes.iter().filter(|class| class.1 == outcome).map(|class| class.0))[..], period) {
            ([], _) => {}
            (usual, _) if usual.len() > MOST_LISTED => return None,
            (_, 1) => lines.push(format!("{words} at every heap{from}.")),
            (usual, period) => lines.push(format!("{words} when {heap} % {period} is {}{from}.", either(usual))),
        }
    }
    Some(lines)
}

fn write_losers(losing: &LosingHeaps, heap: &str, period: u64, text: &mut Vec<u8>) {
    let LosingHeaps { remainders, also, except, .. } = losing;
    text.words("The player to move ");
    if remainders.is_empty() && also.is_empty() {
        text.words("always wins");
    } else if remainders.is_empty() {
        write_either(also, text.words("loses exactly when ").name(heap).words(" is "));
    } else {
        if period == 1 {
            text.words("always loses");
        } else {
            text.words("loses exactly when ").name(heap).words(" % ").number(period).words(" is ");
            write_either(remainders, text);
        }
        let mut opening = ", except that they";
        for (verb, heaps) in [(" also lose when ", also), (" win when ", except)] {
            if !heaps.is_empty() {
                write_either(heaps, text.words(opening).words(verb).name(heap).words(" is "));
                opening = ", and";
            }
        }
    }
}

fn write_values(statement: &PeriodStatement, heap: &str, text: &mut Vec<u8>) {
    let &PeriodStatement { measure, preperiod, period, ref cycle, ref classes, .. } = statement;
    let is_short = !cycle.is_empty();
    if preperiod > 0 {
        text.words("From there on, ");
    }
    if period > 1 {
        let [as_it, by] = if preperiod > 0 { ["as ", "by "] } else { ["As ", "By "] };
        text.words(if is_short { as_it } else { by }).name(heap).words(" % ").number(period);
        if is_short {
            text.words(" runs from 0 to ").number(period - 1);
        }
        text.words(", ");
    }
    text.name(function_name(measure)).words("(").name(heap).words(") is ");
    if is_short {
        text.each_with_comma(cycle);
    } else {
        for (stretch, &number) in classes.ranges.iter().zip(&classes.numbers) {
            text.signed(number).words(" at ").range(stretch, b"..").words(", ");
        }
    }
    text.without_comma().words(".");
}

fn write_exceptions(statement: &PeriodStatement, line_break: &str, text: &mut Vec<u8>) {
    let Some(last) = statement.preperiod.checked_sub(1) else { return };
    let (Stretches { ranges, numbers }, measure) = (&statement.exceptions, statement.measure);
    text.name(line_break);
    if ranges.len() > MOST_LISTED {
        text.words("There are more than ").number(MOST_LISTED as u64);
        text.words(" exceptions, the last at heap ").number(last).words(".");
        return;
    }
    match ranges.iter().map(|stretch| stretch.end - stretch.start).sum() {
        1 => text.words("The one exception is "),
        count => text.words("The ").number(count).words(" exceptions are "),
    };
    for (stretch, &number) in ranges.iter().zip(numbers) {
        text.name(function_name(measure)).words("(").range(stretch, b"..").words(") = ");
        match measure {
            Measure::Outcome => text.words(&number_name(measure, number)).words(", "),
            _ => text.signed(number).words(", "),
        };
    }
    text.without_comma().words(".");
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
