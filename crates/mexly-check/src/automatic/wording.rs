//! Puts a description into words.

use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Rules;

use super::{Automaton, Case, Description, Formula, LastDigits, Period, State, Values};
use crate::ProvedQuantity;

/// A larger automaton is left to the certificate and to pictures.
const MOST_PRINTED_STATES: usize = 50;
const MOST_PRINTED_EDGES: usize = 250;
const MOST_PRINTED_VALUES: usize = 200;

/// Words a game's automaton and its descriptions.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub rules: &'a Rules,
    pub system: Numeration,
    pub notation: &'a dyn Notation,
}

/// How formulas and automata are set among the words.
pub trait Notation {
    /// A formula in the names of the rules, or an equation between two.
    fn formula(&self, text: &str) -> String;

    /// A formula in an index, in which no name is the rules' own; perhaps as the value of a coordinate.
    fn family(&self, coordinate: Option<&str>, text: &str) -> String;

    /// The states and their edges.
    fn listing(&self, states: &[State]) -> String;
}

/// As the rule language writes them.
struct Plain;

impl Notation for Plain {
    fn formula(&self, text: &str) -> String {
        text.to_owned()
    }

    fn family(&self, coordinate: Option<&str>, text: &str) -> String {
        coordinate.map_or(text.to_owned(), |coordinate| format!("{coordinate} = {text}"))
    }

    fn listing(&self, states: &[State]) -> String {
        let lines = states.iter().enumerate().map(|(number, state)| {
            let edges = Vec::from_iter(state.edges.iter().map(|(digits, target)| format!("{digits} -> {target}")));
            format!("{number:>4}{} {}", if state.accepts { '*' } else { ' ' }, edges.join(", ")).trim_end().to_owned()
        });
        Vec::from_iter(lines).join("\n")
    }
}

/// The names that an index of families may have. None is a coordinate's.
pub fn index_names(rules: &Rules) -> impl Iterator<Item = String> {
    let names = ["n", "k", "i", "j"].map(String::from).into_iter().chain((1..100).map(|number| format!("n{number}")));
    names.filter(|name| rules.coordinates.iter().all(|coordinate| coordinate.name != *name))
}

/// The first of those names that the families use, or else the first of all.
pub fn index_name(rules: &Rules, families: &[Vec<String>]) -> String {
    let used = index_names(rules).find(|name| mentions(families, name));
    used.or(index_names(rules).next()).expect("there are more names than coordinates")
}

fn mentions(families: &[Vec<String>], name: &str) -> bool {
    families.iter().flatten().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).any(|word| word == name)
}

impl<'a> Wording<'a> {
    pub fn plain(rules: &'a Rules, system: Numeration) -> Self {
        Self { rules, system, notation: &Plain }
    }

    /// What the descriptions say; and the automaton itself, if they leave something unsaid.
    pub fn statement(self, about: ProvedQuantity, automaton: &Automaton, description: &Description) -> String {
        let mut sentences = Vec::new();
        if let Some(losing) = &description.losing {
            sentences.push(format!("The player to move loses {}.", self.formula(losing)));
        }
        sentences.extend(description.values.iter().map(|values| self.values(values)));
        sentences.extend(description.period.iter().map(|period| self.period(period)));
        if !description.is_complete(about) {
            sentences.push(self.automaton(about, automaton));
        }
        if !self.rules.requirements.is_empty() {
            sentences.push("Only positions that meet the rules' requirements are meant.".into());
        }
        sentences.join("\n")
    }

    /// The coordinates as a tuple, or the only one.
    pub fn position(self) -> String {
        tuple(&Vec::from_iter(self.rules.coordinates.iter().map(|coordinate| coordinate.name.clone())))
    }

    fn formula(self, formula: &Formula) -> String {
        let notation = self.notation;
        match formula {
            Formula::Families { families, .. } if families.is_empty() => "nowhere".into(),
            Formula::Families { families, mirrored } => {
                let index = index_name(self.rules, families);
                let range = mentions(families, &index)
                    .then(|| format!(", {}", notation.family(None, &format!("{index} >= 0"))));
                let name = (self.rules.coordinates.len() == 1).then(|| self.position());
                let listed =
                    Vec::from_iter(families.iter().map(|family| notation.family(name.as_deref(), &tuple(family))));
                let gap = if listed.iter().map(String::len).sum::<usize>() > 50 { "\n  " } else { " " };
                let mirror = if *mirrored { ", and their mirror images" } else { "" };
                format!("exactly at{gap}{}{}{mirror}", listed.join(&format!(",{gap}")), range.unwrap_or_default())
            }
            Formula::Cases(cases) => match &Vec::from_iter(cases.iter().map(|case| self.case(case)))[..] {
                [] => "nowhere".into(),
                [only] if only.is_empty() => "everywhere".into(),
                [only] => format!("exactly when {only}"),
                several => format!("exactly when\n  {}", several.join("; or\n  ")),
            },
        }
    }

    fn case(self, case: &Case) -> String {
        let condition = case.condition.as_deref().map(|text| self.notation.formula(text));
        let digits = case.digits.as_ref().map(|test| self.last_digits(test));
        Vec::from_iter(condition.into_iter().chain(digits)).join(", and ")
    }

    fn last_digits(self, test: &LastDigits) -> String {
        let (system, math) = (self.system, |text| self.notation.formula(text));
        match test {
            LastDigits::PlaceAbove { number, bound } => {
                let place = match system.base() {
                    Some(base) => format!("the largest power of {base} that divides it"),
                    None if system == Numeration::ZECKENDORF => "its least Zeckendorf part".into(),
                    None => format!("the place value of its last non-zero {system} digit"),
                };
                format!("{} is positive and {place} is above {}", math(number), math(bound))
            }
            LastDigits::Zeros { number, odd } => {
                let parity = if *odd { "odd" } else { "even" };
                format!("{} is positive and its {system} numeral ends in an {parity} number of zeros", math(number))
            }
        }
    }

    fn values(self, values: &Values) -> String {
        match values {
            Values::Expression(text) => {
                format!(
                    "The Grundy value of {} is {}.",
                    self.notation.formula(&self.position()),
                    self.notation.formula(text)
                )
            }
            Values::Classes(classes) => {
                let class = |(value, class)| format!("The Grundy value is {value} {}.\n", self.formula(class));
                classes.iter().enumerate().map(class).collect::<String>() + "There are no other values."
            }
        }
    }

    fn period(self, Period { preperiod, period, saltus, first }: &Period) -> String {
        let (n, rise) = (self.position(), if *saltus == 0 { String::new() } else { format!(" + {saltus}") });
        let [law, range, zero] =
            [format!("G({n} + {period}) = G({n}){rise}"), format!("{n} >= {preperiod}"), format!("{n} = 0")]
                .map(|text| self.notation.formula(&text));
        let shown = Vec::from_iter(first.iter().take(MOST_PRINTED_VALUES).map(u32::to_string)).join(", ");
        format!(
            "The Grundy values obey {law} for every {range}, with the least such period and start.\n\
             From {zero} they begin {shown}."
        )
    }

    fn automaton(self, about: ProvedQuantity, automaton: &Automaton) -> String {
        let (position, value, count) =
            (self.notation.formula(&self.position()), self.notation.formula("G"), automaton.states.len());
        let (fact, read) = match about {
            ProvedQuantity::Outcomes => (format!("The player to move loses at {position}"), position),
            ProvedQuantity::Values => {
                (format!("The Grundy value of {position} is {value}"), format!("{position} and {value}"))
            }
        };
        if let [State { accepts: true, edges }] = &automaton.states[..] {
            let columns = Vec::from_iter(edges.iter().map(|edge| edge.0.as_str())).join(", ");
            return format!(
                "{fact} exactly when the {} digits of {read} in each place are one of {columns}.",
                self.system
            );
        }
        let text = format!(
            "{fact} exactly when an automaton of {count} states accepts the {} digits of {read}, read side by side from \
             the most significant.",
            self.system
        );
        let edges: usize = automaton.states.iter().map(|state| state.edges.len()).sum();
        if count > MOST_PRINTED_STATES || edges > MOST_PRINTED_EDGES {
            return text;
        }
        let listing = self.notation.listing(&automaton.states);
        format!(
            "{text}\nIt starts at 0, accepts in the states marked *, and rejects digits that are not listed:\n{listing}"
        )
    }
}

fn tuple(texts: &[String]) -> String {
    if let [only] = texts { only.clone() } else { format!("({})", texts.join(", ")) }
}
