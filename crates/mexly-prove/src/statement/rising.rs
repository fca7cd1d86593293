//! An arithmetic period in sentences, and as formulas of the rule language.

use mexly_check::Formula;
use mexly_check::automatic::ArithmeticPeriod;
use mexly_check::periodic::Measure;

use super::period_words::function_name;
use super::prose::{Prose, first_values};

/// The most P-positions that a sentence lists.
const MOST_LOSERS: usize = 120;
/// The longest period for which a formula without a list is sought.
const LONGEST_FITTED: u64 = 200;

impl Prose<'_> {
    pub(super) fn arithmetic_period(self, whole: &ArithmeticPeriod) -> String {
        let ArithmeticPeriod { preperiod, period, saltus, first } = whole;
        let (measure, heap, notation) = (self.glossary.values, self.glossary.heap(), self.notation);
        let (noun, f, is_grundy) = (measure.noun(), function_name(measure), measure == Measure::Grundy);
        let ending = |text: Option<String>, is_value| {
            let formula = Formula::parse(&text.filter(|_| is_grundy)?).ok()?;
            Some(notation.last_formula(&formula, is_value, "."))
        };
        let losers = ending(losing(heap, whole, MOST_LOSERS), false);
        let mut sentences = Vec::from_iter(losers.map(|end| format!("The player to move loses exactly when{end}")));
        let law = match is_grundy {
            true => notation.law(heap, whole),
            false => format!("{f}({heap} + {period}) = {f}({heap}) + {saltus}"),
        };
        let range = notation.bound(heap, *preperiod, true);
        sentences.push(format!(
            "The {noun} has period {period} and saltus {saltus} from heap {preperiod} on: {law} for all {range}."
        ));
        sentences.extend(first.first().map(|_| format!("From heap 0 it is {}, and so on.", first_values(whole))));
        let scope = if *preperiod == 0 { "It is".into() } else { format!("For {range}, it is") };
        sentences.extend(ending(closed_form(heap, whole), true).map(|end| scope + &end));
        sentences.join("\n")
    }
}

/// The P-positions, which are all in the list of first values if the values rise.
pub(super) fn losing(n: &str, law: &ArithmeticPeriod, most: usize) -> Option<String> {
    let losers =
        Vec::from_iter((0..).zip(&law.first).filter(|pair| *pair.1 == 0).map(|(heap, _)| u64::to_string(&heap)));
    match &losers[..] {
        _ if law.saltus <= 0 || losers.is_empty() || losers.len() > most => None,
        [only] => Some(format!("{n} == {only}")),
        _ => Some(format!("{n} in {{{}}}", losers.join(", "))),
    }
}

/// A formula without a list for the values from the preperiod on, if they have one of two common shapes.
pub(super) fn closed_form(n: &str, law: &ArithmeticPeriod) -> Option<String> {
    let is_short = law.saltus > 0 && law.period <= LONGEST_FITTED;
    let cycle = law.first.get(law.preperiod as usize..).filter(|cycle| is_short && !cycle.is_empty())?;
    let (start, period, saltus) = (law.preperiod as i64, law.period as i64, law.saltus);
    let times = |factor, term: &str| if factor == 1 { term.to_owned() } else { format!("{factor}*{term}") };
    let plus = |term: String, constant: i64| match constant {
        0 => term,
        1.. => format!("{term} + {constant}"),
        _ => format!("{term} - {}", -constant),
    };
    let bracketed = |term, constant| if constant == 0 { term } else { format!("({})", plus(term, constant)) };
    // Each shape rises by the saltus in a period, so one period decides it.
    let fits = |shape: &dyn Fn(i64) -> i64| (start..).zip(cycle).all(|(heap, &value)| shape(heap) == value);

    let constant = (start..).zip(cycle).map(|(heap, &value)| period * value - saltus * heap).max()?;
    if fits(&|heap| (saltus * heap + constant).div_euclid(period)) {
        let line = times(saltus, n);
        return Some(if period == 1 {
            plus(line, constant)
        } else {
            format!("{}/{period}", bracketed(line, constant))
        });
    }
    let shapes = (2..=period).filter(|modulus| period % modulus == 0);
    shapes.flat_map(|modulus| (0..period).map(move |shift| (modulus, shift))).find_map(|(modulus, shift)| {
        let shape = |heap: i64| (heap + shift) % modulus + saltus * ((heap + shift) / period);
        let (constant, [inner, outer]) =
            (cycle[0] - shape(start), [shift % modulus, shift].map(|by| bracketed(n.into(), by)));
        let sum = || format!("{inner} % {modulus} + {}", times(saltus, &format!("({outer}/{period})")));
        fits(&|heap| shape(heap) + constant).then(|| plus(sum(), constant))
    })
}

/// The value of every heap, from lists.
pub(super) fn listed(n: &str, law: &ArithmeticPeriod) -> Option<String> {
    let ArithmeticPeriod { preperiod, period, saltus, first } = law;
    let (early, cycle) = first.split_at_checked(*preperiod as usize).filter(|_| (1..=5000).contains(&first.len()))?;
    let list = |values: &[i64]| Vec::from_iter(values.iter().map(i64::to_string)).join(", ");
    let past = if *preperiod == 0 { n.to_owned() } else { format!("({n} - {preperiod})") };
    let usual = format!("[{}][{past} % {period} + 1] + {saltus}*({past}/{period})", list(cycle));
    Some(if early.is_empty() {
        usual
    } else {
        format!("([{}][{n} + 1] if {n} < {preperiod} else {usual})", list(early))
    })
}
