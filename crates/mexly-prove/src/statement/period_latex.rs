//! A repeating sequence in LaTeX.

use std::ops::Range;

use mexly_check::periodic::{Measure, PeriodStatement};

use super::math::Math;
use super::period_words::number_name;

/// The most stretches of remainders, and of exceptions, that are written out.
const MOST_REMAINDERS: usize = 100;
const MOST_EXCEPTIONS: usize = 400;
/// A display cannot break, so larger ones are set as sentences.
const MOST_DISPLAYED_CASES: usize = 12;
const WIDEST_DISPLAYED_CASE: usize = 48;

pub fn function(measure: Measure) -> Math {
    match measure {
        Measure::Grundy => Math::symbol(r"\mathcal{G}"),
        Measure::Outcome => Math::symbol("o"),
        Measure::Lead => Math::function("lead"),
    }
}

pub fn periodicity(heap: &str, statement: &PeriodStatement) -> String {
    let PeriodStatement { measure, preperiod, period, partizan, .. } = *statement;
    let n = Math::name(heap);
    let of = |heap: Math| function(measure) + heap.bracketed();
    let show = |number| match measure {
        Measure::Outcome => Math::symbol(&format!(r"\mathcal{{{}}}", number_name(measure, number))),
        _ => Math::number(number),
    };
    let equal = |a: Math, b: Math| a + Math::operator("=") + b;
    let mut text = format!("Let {} be the {} of a heap of {n}", of(n.clone()), measure.noun());
    if measure == Measure::Outcome {
        text += r": $\mathcal{N}$ if the player to move wins, $\mathcal{P}$ if they lose";
        if partizan {
            text += r", $\mathcal{L}$ or $\mathcal{R}$ if Left or Right wins whoever starts";
        }
    }
    let law = equal(of(n.clone() + Math::operator("+") + Math::number(period)), of(n.clone()));
    text += &format!(".\nThen {law} for all {}.", n.clone() + Math::operator(r"\ge") + Math::number(preperiod));

    let mut classes = Vec::from_iter(statement.classes.iter());
    if classes.len() > MOST_REMAINDERS {
        return text;
    }
    classes.sort_by_key(|class| class.1);
    let case = |same: &[(Range<u64>, i64)]| {
        let remainders = Math::listed(same.iter().map(|class| Math::run(&class.0)));
        (show(same[0].1), n.clone() + Math::operator(r"\equiv") + remainders + Math::modulo(&Math::number(period)))
    };
    let cases = Vec::from_iter(classes.chunk_by(|a, b| a.1 == b.1).map(case));
    let widest = |width: fn(&(Math, Math)) -> usize| cases.iter().map(width).max().unwrap_or(0);
    let width = of(n.clone()).width() + widest(|case| case.0.width()) + widest(|case| case.1.width());
    text += &format!(" For those {n},\n");
    text += &if period == 1 {
        format!("{}.", equal(of(n.clone()), show(classes[0].1)))
    } else if cases.len() <= MOST_DISPLAYED_CASES && width <= WIDEST_DISPLAYED_CASE {
        let rows = cases.iter().map(|(number, when)| format!(r"  {} & \text{{if }} {}", number.bare(), when.bare()));
        let rows = Vec::from_iter(rows).join(", \\\\\n");
        format!("\\[\n{} = \\begin{{cases}}\n{rows}.\n\\end{{cases}}\n\\]", of(n.clone()).bare())
    } else {
        let rows = cases.into_iter().map(|(number, when)| format!("{} if {when}", equal(of(n.clone()), number)));
        Vec::from_iter(rows).join(";\n") + "."
    };
    if (1..MOST_EXCEPTIONS).contains(&statement.exceptions.ranges.len()) {
        let entries = statement.exceptions.iter().map(|(run, number)| match run.end - run.start {
            1 => equal(of(Math::number(run.start)), show(number)).to_string(),
            _ => format!("{} for {}", equal(of(n.clone()), show(number)), equal(n.clone(), Math::run(&run))),
        });
        text += &format!("\nThe same holds for smaller {n}, except that\n{}.", Vec::from_iter(entries).join(";\n"));
    }
    text
}
