//! The sentences of a statement. English and LaTeX share this walk, and differ in their [`Notation`].

use std::cell::RefCell;
use std::collections::BTreeSet;

use mexly_check::automatic::{
    ArithmeticPeriod, Automaton, Case, Description, LastDigits, PositionSet, State, ValueFormula, index_name,
};
use mexly_check::layers::layer_name;
use mexly_check::periodic::PeriodStatement;
use mexly_check::{Claim, Formula, ProvedQuantity, Statement};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;

use super::accepted::{Accepted, Growth};
use super::glossary::{Definition, Glossary};
use super::math::Math;
use super::period_words::write_periodicity;

/// Version 1 listed no larger automaton.
const MOST_PRINTED_STATES: usize = 50;
const MOST_PRINTED_EDGES: usize = 250;
const MOST_PRINTED_VALUES: usize = 200;

pub const REQUIREMENTS: &str = "Only positions that meet the rules' requirements are meant.";

/// How mathematics is set among the words. It remembers which of the rules' names it has set.
pub trait Notation {
    /// A formula in the names of the rules.
    fn formula(&self, formula: &Formula) -> String;

    /// The same at the end of a clause, where it may take lines of its own: with the space before it, and then `stop`.
    fn last_formula(&self, formula: &Formula, is_value: bool, stop: &str) -> String;

    /// That one of several clauses holds, as the end of a sentence after "exactly when".
    fn alternatives(&self, clauses: Vec<String>) -> String;

    /// A position in terms of an index, where no name is the rules' own; perhaps as the value of a coordinate.
    fn family(&self, coordinate: Option<&str>, position: &[Formula]) -> String;

    /// One name, or a tuple of them.
    fn names(&self, names: &[String]) -> String;

    /// That a name equals a number; or with `or_more`, is at least that.
    fn bound(&self, name: &str, number: u64, or_more: bool) -> String;

    /// The equation that the Grundy values of a heap obey.
    fn law(&self, heap: &str, period: &ArithmeticPeriod) -> String;

    /// Whichever suits of two ways to write the same product or equation.
    fn algebra(&self, plain: String, latex: Math) -> String;

    /// A number, or a tuple of them.
    fn numbers(&self, numbers: &[Int]) -> String;

    /// A power of N, or of its logarithm.
    fn growth(&self, growth: Growth) -> String;

    /// The two notations lay a period out quite differently.
    fn periodicity(&self, heap: &str, periodicity: &PeriodStatement) -> String;

    /// The sentence that gives every parameter, and all that the formulas so far have named.
    fn definitions(&self) -> Option<String>;
}

/// Words the statements about one game.
#[derive(Clone, Copy)]
pub struct Prose<'a> {
    pub glossary: &'a Glossary,
    pub notation: &'a dyn Notation,
    /// Keeps to the words that a certificate of version 1 holds.
    pub is_version_1: bool,
}

impl Prose<'_> {
    pub fn statement(self, statement: &Statement) -> String {
        match statement {
            Statement::Periodic(periodicity) => self.notation.periodicity(self.glossary.heap(), periodicity),
            &Statement::Repeats { about, preperiod, period } => repeats(about, preperiod, period) + ".",
            Statement::ArithmeticPeriodic(period) => self.arithmetic_period(period),
            Statement::Automatic { about, numeration, description, automaton } => {
                let Description { losing, values, period, starters } = description;
                let losing = losing.as_ref().map(|set| self.set(set, numeration));
                let mut sentences = Vec::from_iter(losing.map(|set| format!("The player to move loses {set}")));
                sentences.extend(starters.iter().flat_map(|both| self.starters(both, numeration)));
                sentences.extend(values.iter().map(|values| self.values(values, numeration)));
                sentences.extend(period.iter().map(|period| self.period(period)));
                sentences.extend(automaton.iter().map(|automaton| self.automaton(*about, automaton, numeration)));
                if let Some(automaton) = automaton.as_ref().filter(|_| !self.is_version_1) {
                    let accepted = Accepted::new(automaton, *about, numeration);
                    sentences.extend(
                        accepted.iter().filter(|_| description.losing.is_none()).flat_map(|it| self.positions(it)),
                    );
                    sentences.extend(accepted.filter(|_| period.is_none()).and_then(|it| self.first_values(&it)));
                }
                sentences.extend(self.glossary.has_requirements.then(|| REQUIREMENTS.into()));
                sentences.join("\n")
            }
            Statement::LosesOnlyWhere(bound) => {
                format!("The player to move loses only where {}.", self.notation.formula(bound))
            }
            Statement::Claim(claim) => self.claim(claim),
            Statement::Family(family) => self.family(family),
            Statement::FamilyPeriod { about, period, preperiod, saltus, .. } => {
                self.family_period(*about, period, preperiod.as_ref(), saltus.as_ref())
            }
            Statement::Quotient(quotient) => self.quotient(quotient),
            Statement::Tame { ones } => self.tame(ones),
            Statement::Layers { heaps, highest } => layers(*heaps, highest),
        }
    }

    fn claim(self, Claim { losing, value, restriction, grundy }: &Claim<Formula>) -> String {
        let (math, noun) = (|formula| self.notation.formula(formula), self.glossary.values.noun());
        let fact = grundy.map_or("the player to move loses".into(), |value| format!("the {noun} is {value}"));
        let (last, stop) =
            (|it, is_value, stop| self.notation.last_formula(it, is_value, stop), value.as_ref().map_or(".", |_| ","));
        let losing = losing.iter().map(|condition| format!("{fact} exactly when{}", last(condition, false, stop)));
        let value = value.iter().map(|value| format!("the {noun} is{}", last(value, true, ".")));
        let clauses = Vec::from_iter(losing.chain(value));
        let scope = restriction.as_ref().map(|condition| format!("Wherever {}", math(condition)));
        format!("{}, {}", scope.as_deref().unwrap_or("In every position"), clauses.join(" and "))
    }

    /// Ends a sentence.
    pub(super) fn set(self, set: &PositionSet<Formula>, system: &str) -> String {
        match set {
            PositionSet::Families { families, .. } if families.is_empty() => "nowhere.".into(),
            PositionSet::Families { families, mirrored } => {
                let index = index_name(&self.glossary.coordinates, families);
                let range = index.map(|index| format!(", {}", self.notation.bound(&index, 0, true)));
                let name = (self.glossary.coordinates.len() == 1).then(|| self.glossary.heap());
                let listed = Vec::from_iter(families.iter().map(|family| self.notation.family(name, family)));
                let gap = if listed.iter().map(String::len).sum::<usize>() > 50 { "\n  " } else { " " };
                let mirror = if *mirrored { ", and their mirror images" } else { "" };
                let (lead, listed) = (self.before_list(), listed.join(&format!(",{gap}")));
                format!("exactly {lead}{gap}{listed}{}{mirror}.", range.unwrap_or_default())
            }
            PositionSet::Cases(cases)
                if let [Case { condition: Some(only), digits: None, orders }] = &cases[..]
                    && orders.is_empty() =>
            {
                format!("exactly when{}", self.notation.last_formula(only, false, "."))
            }
            PositionSet::Cases(cases) => match &Vec::from_iter(cases.iter().map(|case| self.case(case, system)))[..] {
                [] => "nowhere.".into(),
                [only] if only.is_empty() => "everywhere.".into(),
                [only] => format!("exactly when {only}."),
                several => format!("exactly when{}", self.notation.alternatives(several.to_vec())),
            },
        }
    }

    /// Where a row is written out beside its length or other coordinates, a bare tuple would pass for its heaps.
    fn before_list(self) -> String {
        let Glossary { written_row, coordinates, .. } = self.glossary;
        match written_row {
            Some(row) if row.heaps.len() < coordinates.len() => {
                format!("when {} is one of", self.notation.names(coordinates))
            }
            _ => "at".into(),
        }
    }

    fn case(self, Case { condition, digits, orders }: &Case<Formula>, system: &str) -> String {
        let math = |formula| self.notation.formula(formula);
        let digits = digits.iter().map(|test| match test {
            LastDigits::PlaceAbove { number, bound } => {
                let place = match Numeration::named(system) {
                    Some(Numeration::ZECKENDORF) => "its least Zeckendorf part".into(),
                    Some(known) if let Some(base) = known.base() => {
                        format!("the largest power of {base} that divides it")
                    }
                    _ => format!("the place value of its last non-zero {system} digit"),
                };
                format!("{} is positive and {place} is above {}", math(number), math(bound))
            }
            LastDigits::Zeros { number, odd } => {
                let parity = if *odd { "odd" } else { "even" };
                format!("{} is positive and its {system} numeral ends in an {parity} number of zeros", math(number))
            }
            LastDigits::Shifts { numbers } => {
                let zeros = match numbers.len() {
                    2 => "an even number of zeros".into(),
                    count => format!("a multiple of {count} zeros"),
                };
                let first = numbers.iter().take(1);
                let first =
                    first.map(|first| format!("{} is positive and its {system} numeral ends in {zeros}", math(first)));
                let others = numbers.iter().zip(numbers.iter().skip(1));
                let others =
                    others.map(|(before, next)| format!("{} is {} with a 0 appended", math(next), math(before)));
                Vec::from_iter(first.chain(others)).join(", and ")
            }
        });
        Vec::from_iter(condition.iter().map(math).chain(digits)).join(", and ") + &self.orders(orders)
    }

    /// The clause that says in which orders a case may read the coordinates.
    fn orders(self, orders: &[Vec<usize>]) -> String {
        let (names, size) = (&self.glossary.coordinates, self.glossary.coordinates.len());
        let named = |axes: &[usize]| self.notation.names(&Vec::from_iter(axes.iter().map(|&axis| names[axis].clone())));
        let moved = Vec::from_iter((0..size).filter(|&axis| orders.iter().any(|order| order[axis] != axis)));
        let distinct = BTreeSet::from_iter(orders);
        let is_rotation = |order: &Vec<usize>| (0..size).all(|axis| order[axis] == (order[0] + axis) % size);
        if moved.is_empty() {
            String::new()
        } else if (1..=moved.len()).try_fold(1, usize::checked_mul) == Some(distinct.len()) {
            format!(", for some order of {}", named(&moved))
        } else if distinct.len() == size && orders.iter().all(is_rotation) {
            format!(", for some rotation of {}", named(&moved))
        } else {
            let readings = Vec::from_iter(orders.iter().map(|order| named(order))).join(" or ");
            format!(", with {} read as {readings}", self.notation.names(names))
        }
    }

    fn values(self, values: &ValueFormula<Formula>, system: &str) -> String {
        match values {
            ValueFormula::Expression(value) => {
                let position = self.notation.names(&self.glossary.coordinates);
                format!("The Grundy value of {position} is{}", self.notation.last_formula(value, true, "."))
            }
            ValueFormula::Classes(classes) => {
                let class = |(value, class)| format!("The Grundy value is {value} {}\n", self.set(class, system));
                classes.iter().enumerate().map(class).collect::<String>() + "There are no other values."
            }
        }
    }

    fn period(self, period: &ArithmeticPeriod) -> String {
        let (notation, heap) = (self.notation, self.glossary.heap());
        let (law, range) = (notation.law(heap, period), notation.bound(heap, period.preperiod, true));
        let (zero, shown) = (notation.bound(heap, 0, false), first_values(period));
        format!(
            "The Grundy values obey {law} for every {range}, with the least such period and start.\n\
             From {zero} they begin {shown}."
        )
    }

    fn automaton(self, about: ProvedQuantity, Automaton { states, .. }: &Automaton, system: &str) -> String {
        let (position, value) = (self.notation.names(&self.glossary.coordinates), self.notation.names(&["G".into()]));
        let count = states.len();
        let (fact, read) = match about {
            ProvedQuantity::Outcomes => (format!("The player to move loses at {position}"), position),
            ProvedQuantity::Values => {
                (format!("The Grundy value of {position} is {value}"), format!("{position} and {value}"))
            }
        };
        if let [State { accepts: true, edges }] = &states[..] {
            let columns = Vec::from_iter(edges.iter().map(|edge| edge.0.as_str())).join(", ");
            return format!("{fact} exactly when the {system} digits of {read} in each place are one of {columns}.");
        }
        let text = format!(
            "{fact} exactly when an automaton of {count} states accepts the {system} digits of {read}, read side by \
             side from the most significant."
        );
        let edges: usize = states.iter().map(|state| state.edges.len()).sum();
        let is_listed = self.is_version_1 && count <= MOST_PRINTED_STATES && edges <= MOST_PRINTED_EDGES;
        if is_listed { format!("{text}\n{}", listing("It", states)) } else { text }
    }

    /// The first P-positions, and how many there are.
    fn positions(self, accepted: &Accepted) -> Vec<String> {
        let Some(first) = accepted.first_positions() else { return Vec::new() };
        let listed = Vec::from_iter(first.positions.iter().map(|position| self.notation.numbers(position))).join(", ");
        let order = match (self.glossary.coordinates.len(), first.is_symmetric) {
            (1, _) => "",
            (_, false) => ", by their largest heap,",
            (_, true) => ", by their largest heap and up to the order of the heaps,",
        };
        let mut sentences = vec![format!("The first P-positions{order} are {listed}.")];
        let count = |(count, bound)| format!("The number of P-positions with every heap below {bound} is {count}.");
        sentences.extend(accepted.count().map(count));
        let (bound, law) = (self.notation.names(&["N".into()]), accepted.growth().map(|it| self.notation.growth(it)));
        sentences
            .extend(law.map(|law| format!("Observed, but not proved: below {bound}, that number grows like {law}.")));
        sentences
    }

    fn first_values(self, accepted: &Accepted) -> Option<String> {
        let values = Vec::from_iter(accepted.first_values().iter().map(Int::to_string)).join(", ");
        let zero = self.notation.bound(self.glossary.heap(), 0, false);
        (!values.is_empty()).then(|| format!("From {zero} the values begin {values}."))
    }

    /// Which positions of a game with any number of heaps are meant.
    pub fn heaps(self) -> Option<String> {
        let row = self.glossary.written_row.as_ref()?;
        let (name, count) = (self.notation.names(std::slice::from_ref(&row.name)), row.heaps.len());
        let heaps = format!("{count} heap{}", if count == 1 { "" } else { "s" });
        let order = if row.is_sorted && count > 1 { ", in increasing order" } else { "" };
        Some(if row.is_sum {
            let what = if count == 1 { "one heap".into() } else { format!("disjunctive sum of the {heaps}") };
            format!("The position is the {what} {}.", self.notation.names(&self.glossary.coordinates))
        } else if row.may_shrink() {
            let shorter = Vec::from_iter(row.lengths.iter().filter(|&&length| length < count).map(usize::to_string));
            let others = if shorter.len() == count { "at most".into() } else { shorter.join(", ") + " or" };
            format!("The row {name} has {others} {heaps}{order}. Any that it lacks come last, and count as 0.")
        } else {
            format!("The row {name} has {heaps}{order}.")
        })
    }
}

/// The states and their edges, after a sentence about `subject`.
pub fn listing(subject: &str, states: &[State]) -> String {
    let lines = states.iter().enumerate().map(|(number, state)| {
        let edges = Vec::from_iter(state.edges.iter().map(|(digits, target)| format!("{digits} -> {target}")));
        format!("{number:>4}{} {}", if state.accepts { '*' } else { ' ' }, edges.join(", ")).trim_end().to_owned()
    });
    let lines = Vec::from_iter(lines).join("\n");
    format!("{subject} starts at 0, accepts in the states marked *, and rejects digits that are not listed:\n{lines}")
}

pub fn repeats(about: ProvedQuantity, preperiod: u64, period: u64) -> String {
    format!("The {} have period {period} from heap {preperiod} on", about.name())
}

pub(super) fn first_values(period: &ArithmeticPeriod) -> String {
    Vec::from_iter(period.first.iter().take(MOST_PRINTED_VALUES).map(i64::to_string)).join(", ")
}

fn layers(heaps: usize, highest: &[Vec<u32>]) -> String {
    let highest = Vec::from_iter(highest.iter().map(|fixed| layer_name(fixed))).join(") or (");
    let range = match heaps {
        3 => format!("the smallest heap is at most {highest}"),
        _ => format!("the {} smallest heaps, in increasing order, are at most ({highest})", heaps - 2),
    };
    format!(
        "Both of Fraenkel's conjectures hold for Wythoff's game on {heaps} heaps whenever {range}.\n\
         Fix all heaps but the two largest, x <= y, and list the P-positions by increasing x.\n\
         From index N1 on, y - x rises by 1 at each step.\n\
         From index N2 on, x is within 1 of floor((y - x)*phi) + alpha.\n\
         The certificate lists alpha, N1 and N2 for each layer, with its missing heaps T and differences S."
    )
}

/// The only item, or all in brackets.
pub fn tuple(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    match &Vec::from_iter(items.into_iter().map(|item| item.as_ref().to_owned()))[..] {
        [only] => only.clone(),
        several => format!("({})", several.join(", ")),
    }
}

/// Sets formulas as their authors spelled them.
pub struct Plain<'a> {
    pub glossary: &'a Glossary,
    /// The formulas that it has set.
    pub used: RefCell<Vec<Formula>>,
}

impl Notation for Plain<'_> {
    fn formula(&self, formula: &Formula) -> String {
        self.used.borrow_mut().push(formula.clone());
        formula.text.clone()
    }

    fn last_formula(&self, formula: &Formula, _: bool, stop: &str) -> String {
        format!(" {}{stop}", self.formula(formula))
    }

    fn alternatives(&self, clauses: Vec<String>) -> String {
        format!("\n  {}.", clauses.join("; or\n  "))
    }

    fn family(&self, coordinate: Option<&str>, position: &[Formula]) -> String {
        coordinate.map(|coordinate| format!("{coordinate} = ")).unwrap_or_default() + &tuple(position)
    }

    fn names(&self, names: &[String]) -> String {
        tuple(names)
    }

    fn bound(&self, name: &str, number: u64, or_more: bool) -> String {
        format!("{name} {} {number}", if or_more { ">=" } else { "=" })
    }

    fn law(&self, heap: &str, ArithmeticPeriod { period, saltus, .. }: &ArithmeticPeriod) -> String {
        format!("G({heap} + {period}) = G({heap})") + &if *saltus == 0 { String::new() } else { format!(" + {saltus}") }
    }

    fn algebra(&self, plain: String, _: Math) -> String {
        plain
    }

    fn numbers(&self, numbers: &[Int]) -> String {
        tuple(numbers.iter().map(Int::to_string))
    }

    fn growth(&self, Growth { is_logarithmic, exponent }: Growth) -> String {
        match (is_logarithmic, exponent) {
            (false, 1.0) => "N".into(),
            (false, _) => format!("N^{exponent}"),
            (true, 1.0) => "log N".into(),
            (true, _) => format!("(log N)^{exponent}"),
        }
    }

    fn periodicity(&self, heap: &str, periodicity: &PeriodStatement) -> String {
        let mut text = Vec::new();
        write_periodicity(periodicity, heap, "\n", &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    fn definitions(&self) -> Option<String> {
        let equation = |Definition { name, formals, body, .. }: &Definition| match &formals[..] {
            [] => format!("{name} = {}", body.text),
            _ => format!("{name}({}) = {}", formals.join(", "), body.text),
        };
        let needed = Vec::from_iter(self.glossary.needed_by(&self.used.borrow()).into_iter().map(equation));
        (!needed.is_empty()).then(|| format!("Here {}.", needed.join("; ")))
    }
}
