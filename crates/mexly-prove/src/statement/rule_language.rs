//! A statement as formulas of the rule language, which can be claimed or tabulated as they stand.

use std::collections::BTreeMap;
use std::ops::Range;

use mexly_check::automatic::family::FamilyStatement;
use mexly_check::automatic::{ArithmeticPeriod, Case, LastDigits, PositionSet, ValueFormula, index_name};
use mexly_check::periodic::{LosingHeaps, Measure, Stretches};
use mexly_check::{Formula, Statement};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Rules;
use mexly_rules::syntax::TermKind;

use super::prose::tuple;
use super::{FullStatement, rising};

/// Each branch of a formula is a level of nesting, of which the language allows 100.
const MOST_BRANCHES: usize = 40;

impl FullStatement {
    /// A condition in the rule language that holds exactly at the P-positions, if the statement gives one.
    /// For a part of a game it holds only within that part, and at the Grundy value that the statement is about.
    pub fn formula(&self) -> Option<String> {
        let condition = self.for_member(self.unrestricted_formula()?);
        // The range of a family's parameters picks out no positions.
        let is_range =
            |formula: &&Formula| !self.glossary.unknowns.is_empty() && !self.glossary.may_read_position(formula);
        let restriction = self.restriction().filter(|formula| !is_range(formula)).map(operand);
        let Some(scope) = restriction.into_iter().chain(self.order_of_row()).reduce(|a, b| format!("{a} and {b}"))
        else {
            return Some(condition);
        };
        Some(format!("{scope} and {}", operand(&Formula::parse(&condition).ok()?)))
    }

    /// For a partizan game: where Left loses by moving first, and where Right does.
    pub fn starter_formulas(&self) -> Option<[String; 2]> {
        let [left, right] = match &self.statement {
            Statement::Family(FamilyStatement { starters: Some(both), .. }) => {
                both.each_ref().map(|formula| Some(self.for_member(formula.text.clone())))
            }
            Statement::Automatic { description, numeration, .. } => {
                description.starters.as_ref()?.each_ref().map(|own| self.set(own.formula()?, numeration))
            }
            _ => return None,
        };
        Some([left?, right?])
    }

    /// A formula of a family, in the names of the game that it was proved for.
    fn for_member(&self, formula: String) -> String {
        self.member.iter().fold(formula, |formula, values| with_values(&formula, &self.glossary.unknowns, values))
    }

    /// A theorem reads a sorted row in increasing order, and a table lists it in every order.
    fn order_of_row(&self) -> Option<String> {
        let row = self.glossary.written_row.as_ref().filter(|row| row.is_sorted && row.heaps.len() > 1)?;
        let heaps = &self.glossary.coordinates[row.heaps.clone()];
        let step = |(pair, length): (&[String], _)| format!("(len({}) < {length} or {})", row.name, pair.join(" <= "));
        let steps = || Vec::from_iter(heaps.windows(2).zip(2..).map(step)).join(" and ");
        Some(if row.may_shrink() { steps() } else { heaps.join(" <= ") })
    }

    fn unrestricted_formula(&self) -> Option<String> {
        if let Some(both) = self.starter_formulas() {
            let [left, right] = both.map(|text| Formula::parse(&text).ok());
            return Some(format!("{} and {}", operand(&left?), operand(&right?)));
        }
        match &self.statement {
            Statement::Periodic(periodic) => {
                let (n, LosingHeaps { remainders, also, except, .. }) = (self.glossary.heap(), &periodic.losing);
                let usual = match periodic.losing.period_within(periodic.most_listed)? {
                    _ if remainders.is_empty() => None,
                    1 => Some(format!("{n} >= 0")),
                    period => Some(member(&format!("{n} % {period}"), remainders)),
                };
                let except = if except.is_empty() { String::new() } else { format!(" and not {}", member(n, except)) };
                let also = also.first().map(|_| member(n, also));
                Some(self.any(usual.map(|usual| usual + &except).into_iter().chain(also)))
            }
            Statement::Automatic { description, numeration, .. } => match (&description.losing, &description.values) {
                (Some(set), _) => self.set(set, numeration),
                (_, Some(ValueFormula::Classes(classes))) => self.set(classes.first()?, numeration),
                _ => None,
            },
            Statement::Quotient(quotient) => super::quotient::losing_heaps(quotient, self.glossary.heap()),
            Statement::Tame { ones } => Some(ones.text.clone()),
            Statement::ArithmeticPeriodic(law) if self.glossary.values == Measure::Grundy => {
                rising::losing(self.glossary.heap(), law, usize::MAX)
            }
            _ => self.claim().and_then(|claim| Some(claim.losing.as_ref()?.text.clone())),
        }
        .or_else(|| {
            let test = if self.glossary.values == Measure::Lead { "<" } else { "==" };
            Some(format!("({}) {test} 0", self.value_formula()?))
        })
    }

    /// Likewise for the Grundy value, or the first player's lead. It says nothing outside a claim's restriction.
    pub fn value_formula(&self) -> Option<String> {
        match &self.statement {
            Statement::Periodic(periodic) if periodic.measure != Measure::Outcome => {
                let is_whole = |list: &Stretches| list.ranges.len() <= periodic.most_listed;
                (is_whole(&periodic.classes) && is_whole(&periodic.exceptions)).then_some(())?;
                let remainder = format!("{} % {}", self.glossary.heap(), periodic.period);
                let is_own = |(class, number): (Range<u64>, i64)| class == (number as u64..(number + 1) as u64);
                let classes = || periodic.classes.iter();
                let usual = if classes().all(is_own) { remainder } else { look_up(&remainder, classes(), None)? };
                look_up(self.glossary.heap(), periodic.exceptions.iter(), Some(usual))
            }
            Statement::ArithmeticPeriodic(period) => self.rising(period),
            Statement::Automatic { description, numeration, .. } => match &description.values {
                Some(ValueFormula::Expression(value)) => Some(value.text.clone()),
                Some(ValueFormula::Classes(classes)) => {
                    let (_, tested) = classes.split_last()?;
                    let branch = |(class, value)| Some((value, self.set(class, numeration)?));
                    choice(tested.iter().zip(0..).map(branch).collect::<Option<_>>()?, tested.len().to_string())
                }
                None => self.rising(description.period.as_ref()?),
            },
            _ => Some(self.for_member(self.claim()?.value.as_ref()?.text.clone())),
        }
    }

    /// The values before the preperiod one by one, and then those of the first period, raised for each period since.
    fn rising(&self, law: &ArithmeticPeriod) -> Option<String> {
        let ArithmeticPeriod { preperiod, period, saltus, first } = law;
        let (n, (early, cycle)) = (self.glossary.heap(), first.split_at_checked(*preperiod as usize)?);
        let past = if *preperiod == 0 { n.to_owned() } else { format!("({n} - {preperiod})") };
        let listed = |values: &[i64]| (0..).zip(values.to_vec()).map(|(at, value)| (at..at + 1, value));
        let usual = rising::closed_form(n, law).or_else(|| {
            let base = look_up(&format!("{past} % {period}"), listed(cycle), None)?;
            Some(if *saltus == 0 { base } else { format!("{base} + {saltus}*({past}/{period})") })
        });
        usual.and_then(|usual| look_up(n, listed(early), Some(usual))).or_else(|| rising::listed(n, law))
    }

    fn any(&self, conditions: impl IntoIterator<Item = String>) -> String {
        let any = conditions.into_iter().reduce(|any, condition| format!("{any} or {condition}"));
        any.unwrap_or(format!("{} < 0", self.glossary.heap()))
    }

    fn set(&self, set: &PositionSet<Formula>, system: &str) -> Option<String> {
        let (families, mirrored) = match set {
            PositionSet::Cases(cases) => {
                return Some(self.any(cases.iter().map(|case| self.case(case, system)).collect::<Option<Vec<_>>>()?));
            }
            PositionSet::Families { families, .. } if self.glossary.clashes(families) => return None,
            PositionSet::Families { families, mirrored } => (families, *mirrored),
        };
        let names = &self.glossary.coordinates;
        let index = index_name(names, families).unwrap_or_default();
        let is_moving = |coordinate: &Formula| coordinate.names().contains(&&*index);
        let family = |names: &[String], family: &[Formula]| {
            let (moving, fixed): (Vec<_>, Vec<_>) = names.iter().zip(family).partition(|pair| is_moving(pair.1));
            let (position, member) = (tuple(moving.iter().map(|pair| pair.0)), tuple(moving.iter().map(|pair| pair.1)));
            let fixed = fixed.iter().map(|(name, number)| format!("{name} == {}", operand(number)));
            let least = if member == index { Some("") } else { member.strip_prefix(&format!("{index} + ")) };
            let free = moving.iter().find(|pair| pair.1.text == index).map(|pair| pair.0).filter(|_| moving.len() > 1);
            let moving = match least {
                // The index is one of the coordinates, so the others are formulas in that.
                _ if let Some(free) = free => {
                    let in_free = |text: &str| {
                        String::from_iter(words(text, &[]).into_iter().map(|it| if it == index { free } else { it }))
                    };
                    let others = moving.iter().filter(|pair| pair.0 != free);
                    Some(
                        Vec::from_iter(others.map(|(name, own)| format!("{name} == {}", in_free(&operand(own)))))
                            .join(" and "),
                    )
                }
                Some("") if moving.len() < family.len() => None,
                Some(least) if least.parse::<u64>().is_ok() => Some(format!("{position} >= {least}")),
                _ => Some(format!("{position} in {{{member} for {index} in 0..}}")),
            };
            Vec::from_iter(fixed.chain(moving)).join(" and ")
        };
        let (endless, single): (Vec<_>, Vec<_>) = families.iter().partition(|family| family.iter().any(is_moving));
        let listed = Vec::from_iter(single.iter().map(|position| tuple(position.iter()))).join(", ");
        let has_extremes = !self.glossary.has("min") && !self.glossary.has("max");
        let is_sorted = names.len() == 2 && mirrored && self.has_sorted_families && has_extremes;
        let in_order = |names: &[String]| {
            let few = match single.len() {
                0 => None,
                1 if single[0].iter().all(|number| number.text == "0") => {
                    Some(format!("{} == 0", names.last().filter(|_| is_sorted).cloned().unwrap_or(names.join(" + "))))
                }
                1 => Some(format!("{} == {listed}", tuple(names.iter()))),
                _ => Some(format!("{} in {{{listed}}}", tuple(names.iter()))),
            };
            Vec::from_iter(few.into_iter().chain(endless.iter().map(|each| family(names, each))))
        };
        let condition = |names: &[String]| match names {
            [a, b] if is_sorted => in_order(&["min", "max"].map(|end| format!("{end}({a}, {b})"))),
            [a, b] if mirrored => [in_order(names), in_order(&[b.clone(), a.clone()])].concat(),
            _ => in_order(names),
        };
        // The language refuses an endless set unless each of its coordinates is seen to increase.
        let plain = Vec::from_iter((0..names.len()).map(|axis| format!("x{axis}")));
        let trial = String::from_iter(condition(&plain).iter().map(|family| format!("; require {family}")));
        Rules::parse(&format!("game g({}){trial}", plain.join(", "))).ok().map(|_| self.any(condition(names)))
    }

    fn case(&self, case: &Case<Formula>, system: &str) -> Option<String> {
        let (text, names) = (self.case_as_written(case, system)?, &self.glossary.coordinates);
        if case.orders.is_empty() {
            return Some(text);
        }
        let words = words(&text, names);
        // A helper may read the position, in the order that the rules give it.
        let is_helper =
            |word| self.glossary.place_of(word).is_some_and(|at| !self.glossary.definitions[at].is_parameter());
        let reordered = |order: &Vec<usize>| {
            let axis = |word| names.iter().position(|name| name == word);
            String::from_iter(words.iter().map(|&word| axis(word).map_or(word, |axis| &names[order[axis]])))
        };
        (!words.iter().any(|&word| is_helper(word))).then(|| self.any(case.orders.iter().map(reordered)))
    }

    fn case_as_written(&self, Case { condition, digits, .. }: &Case<Formula>, system: &str) -> Option<String> {
        let Some(test) = digits else {
            return Some(condition.as_ref().map_or(format!("{} >= 0", self.glossary.heap()), operand));
        };
        let base = Numeration::named(system)?.base().filter(|_| !self.glossary.has("valuation"))?;
        let (LastDigits::PlaceAbove { number, .. } | LastDigits::Zeros { number, .. }) = test else { return None };
        let number = operand(number);
        let test = match test {
            LastDigits::PlaceAbove { bound, .. } => format!("{base}^valuation({number}, {base}) > {}", operand(bound)),
            LastDigits::Zeros { odd, .. } => format!("valuation({number}, {base}) % 2 == {}", u8::from(*odd)),
            LastDigits::Shifts { .. } => return None,
        };
        Some(Vec::from_iter(condition.iter().map(operand).chain([format!("{number} > 0"), test])).join(" and "))
    }
}

/// A formula with a natural number in place of each of these names.
pub fn with_values(text: &str, names: &[String], values: &[Int]) -> String {
    let filled =
        |word: &str| names.iter().position(|name| name == word).map_or(word.into(), |at| values[at].to_string());
    words(text, &[]).into_iter().map(filled).collect()
}

/// The text in names, numbers and single signs. A coordinate such as `h[1]` is one name.
fn words<'t>(mut text: &'t str, coordinates: &[String]) -> Vec<&'t str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let name = text.len() - text.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
        let coordinates = coordinates.iter().filter(|own| text.starts_with(*own)).map(String::len);
        let (word, rest) = text.split_at(coordinates.fold(name.max(first.len_utf8()), usize::max));
        words.push(word);
        text = rest;
    }
    words
}

/// Fit to stand beside `and`, or if it is a number, beside a comparison.
fn operand(Formula { term, text }: &Formula) -> String {
    let mut depths = text.chars().scan(0, |depth, letter| {
        *depth += i32::from(letter == '(') - i32::from(letter == ')');
        Some(*depth)
    });
    let is_bracketed = depths.position(|depth| depth == 0).is_some_and(|end| end + 1 == text.chars().count());
    if matches!(term.form, TermKind::Or(_) | TermKind::If(_)) && !is_bracketed {
        format!("({text})")
    } else {
        text.clone()
    }
}

fn member(number: &str, ranges: &[Range<u64>]) -> String {
    let range = |range: &Range<u64>| match range.end - range.start {
        1 => range.start.to_string(),
        _ => format!("{}..{}", range.start, range.end - 1),
    };
    match ranges {
        [only] if only.end - only.start == 1 => format!("{number} == {}", only.start),
        _ => format!("{number} in {{{}}}", Vec::from_iter(ranges.iter().map(range)).join(", ")),
    }
}

/// The value beside the range that holds `number`. Without `otherwise`, some range does.
fn look_up(number: &str, table: impl Iterator<Item = (Range<u64>, i64)>, otherwise: Option<String>) -> Option<String> {
    let mut ranges = BTreeMap::<i64, Vec<_>>::new();
    table.for_each(|(range, value)| ranges.entry(value).or_default().push(range));
    let otherwise = otherwise.or_else(|| Some(ranges.pop_last()?.0.to_string()))?;
    choice(ranges.iter().map(|(&value, ranges)| (value, member(number, ranges))).collect(), otherwise)
}

fn choice(branches: Vec<(i64, String)>, otherwise: String) -> Option<String> {
    let tests = String::from_iter(branches.iter().map(|(value, condition)| format!("{value} if {condition} else ")));
    let choice = if tests.is_empty() { otherwise } else { format!("({tests}{otherwise})") };
    (branches.len() <= MOST_BRANCHES).then_some(choice)
}
