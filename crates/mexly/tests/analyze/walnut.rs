//! The export for Walnut, read back and evaluated on small numbers.

use std::collections::BTreeMap;

use fastrand::Rng;
use mexly::{Context, Int};

use crate::{Grammar, game, settle};

enum Formula {
    /// Each side is a sum of multiples of variables and of the empty name, which is 1.
    Compare([Vec<(i64, String)>; 2], String),
    Call(String, Vec<String>),
    Not(Box<Formula>),
    /// With the truth that decides: true for `|`, and false for `&`.
    Series(bool, Vec<Formula>),
    Exists(Vec<String>, Box<Formula>),
}

type Values = BTreeMap<String, i64>;

struct Export {
    files: BTreeMap<String, String>,
    definitions: BTreeMap<String, Formula>,
    /// What the quantifiers run over.
    numbers: Vec<i64>,
}

fn take<'a>(text: &mut &'a str, is_part: impl Fn(char) -> bool) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|letter| !is_part(letter)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn eat(text: &mut &str, mark: &str) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn series(text: &mut &str) -> Formula {
    let mut parts = vec![single(text)];
    let is_union = text.starts_with(" | ");
    while eat(text, if is_union { " | " } else { " & " }) {
        parts.push(single(text));
    }
    Formula::Series(is_union, parts)
}

fn single(text: &mut &str) -> Formula {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let names = |text: &mut &str| take(text, |c| is_word(c) || c == ',').split(',').map(String::from).collect();
    let side = |text: &mut &str| {
        // Walnut reads numbers of 31 bits.
        let term = |term: &str| match term.split_once('*') {
            Some((factor, name)) => (factor.parse::<i32>().unwrap().into(), name.to_owned()),
            None if term.starts_with(char::is_alphabetic) => (1, term.to_owned()),
            None => (term.parse::<i32>().unwrap().into(), String::new()),
        };
        take(text, |letter| is_word(letter) || "+*".contains(letter)).split('+').map(term).collect()
    };
    let formula = if eat(text, "$") {
        let name = take(text, is_word).to_owned();
        assert!(eat(text, "("));
        Formula::Call(name, names(text))
    } else if eat(text, "(~") {
        Formula::Not(single(text).into())
    } else if eat(text, "(E ") {
        let hidden = names(text);
        assert!(eat(text, " "));
        Formula::Exists(hidden, series(text).into())
    } else if eat(text, "(") {
        series(text)
    } else {
        let (left, symbol) = (side(text), take(text, |letter| "<>=!".contains(letter)).to_owned());
        return Formula::Compare([left, side(text)], symbol);
    };
    assert!(eat(text, ")"), "{text}");
    formula
}

impl Formula {
    fn free_names(&self) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Compare(sides, _) => sides.iter().flatten().map(|term| term.1.clone()).collect(),
            Self::Call(_, arguments) => arguments.clone(),
            Self::Not(inner) => inner.free_names(),
            Self::Series(_, parts) => parts.iter().flat_map(Self::free_names).collect(),
            Self::Exists(hidden, body) => body.free_names().into_iter().filter(|name| !hidden.contains(name)).collect(),
        };
        names.retain(|name| !name.is_empty());
        names.sort();
        names.dedup();
        names
    }
}

impl Export {
    fn read(files: Vec<(String, String)>, numbers: Vec<i64>) -> Self {
        let (files, mut definitions) = (BTreeMap::from_iter(files), BTreeMap::new());
        for line in files["Command Files/mexly.txt"].lines() {
            let (head, body) = line.split_once(" \"?msd_2 ").unwrap();
            let mut text = body.strip_suffix("\";").unwrap();
            let name = head.strip_prefix("def ").or(head.strip_prefix("eval ")).unwrap();
            definitions.insert(name.to_owned(), series(&mut text));
            assert_eq!(text, "");
        }
        Self { files, definitions, numbers }
    }

    /// The arguments of a definition are its free variables, in the order of their names.
    fn call(&self, name: &str, arguments: &[i64]) -> bool {
        if let Some(body) = self.definitions.get(name) {
            assert_eq!(body.free_names().len(), arguments.len());
            return self
                .holds(body, &mut body.free_names().into_iter().zip(arguments.iter().copied()).collect())
                .unwrap();
        }
        let states = Vec::from_iter(self.files[&format!("Automata Library/{name}.txt")].split("\n\n").skip(1));
        let step = |state: usize, place: u32| {
            let digits = Vec::from_iter(arguments.iter().map(|n| (n >> place & 1).to_string())).join(" ") + " -> ";
            states[state].lines().find_map(|edge| edge.strip_prefix(&digits)?.parse().ok())
        };
        (0..48u32).rev().try_fold(0, step).is_some_and(|state| states[state].starts_with(&format!("{state} 1")))
    }

    /// `None` while it depends on a variable that has no value yet.
    fn holds(&self, formula: &Formula, values: &mut Values) -> Option<bool> {
        match formula {
            Formula::Compare(sides, symbol) => {
                let term = |(factor, name): &(i64, String)| {
                    Some(factor * if name.is_empty() { 1 } else { *values.get(name)? })
                };
                let [left, right] = sides.each_ref().map(|side| side.iter().map(term).sum::<Option<i64>>());
                let sign = ["<", "=", ">"][(left?.cmp(&right?) as i8 + 1) as usize];
                Some(if symbol == "!=" { sign != "=" } else { symbol.contains(sign) })
            }
            Formula::Call(name, arguments) => Some(
                self.call(name, &arguments.iter().map(|name| values.get(name).copied()).collect::<Option<Vec<_>>>()?),
            ),
            Formula::Not(inner) => self.holds(inner, values).map(|holds| !holds),
            Formula::Series(decisive, parts) => {
                let mut result = Some(!decisive);
                for part in parts {
                    match self.holds(part, values) {
                        Some(holds) if holds == *decisive => return Some(holds),
                        holds => result = result.and(holds),
                    }
                }
                result
            }
            Formula::Exists(hidden, body) => {
                let is_closed = formula.free_names().iter().all(|name| values.contains_key(name));
                let mut inner = values.clone();
                inner.retain(|name, _| !hidden.contains(name));
                is_closed.then(|| self.is_satisfied(hidden, body, &mut inner))
            }
        }
    }

    fn is_satisfied(&self, hidden: &[String], body: &Formula, values: &mut Values) -> bool {
        self.holds(body, values).unwrap_or_else(|| {
            let found = self.numbers.iter().any(|&number| {
                values.insert(hidden[0].clone(), number);
                self.is_satisfied(&hidden[1..], body, values)
            });
            values.remove(&hidden[0]);
            found
        })
    }
}

const NIM: &str = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..";

fn export_where(restriction: &str, numbers: impl Iterator<Item = i64>) -> Export {
    let (game, context) = (game(NIM), Context::default().with_patience(true));
    let found = settle(NIM, ["x == y", "", restriction], &context).unwrap();
    let pattern = found.pattern().unwrap_or_else(|| panic!("{restriction}: {found}"));
    let statement = &found.statement.as_ref().unwrap().statement;
    Export::read(pattern.walnut(game.rules().unwrap(), statement, &context).unwrap().unwrap(), numbers.collect())
}

#[test]
fn random_conditions_mean_the_same_to_walnut() {
    let grammar = Grammar {
        leaves: &["x", "y", "#"],
        numbers: &["@ + @", "@ - @", "2*@", "-@", "@/3", "@ % 4", "abs(@)", "min(@, @)", "(@ if ? else @)"],
        conditions: &["@ < @", "@ == @", "@ >= @", "@ != @", "? and ?", "? or ?", "not ?", "@ in {#, #..#}"],
    };
    let (game, context, mut rng, mut read) = (game(NIM), Context::default(), Rng::with_seed(1), 0);
    for _ in 0..40 {
        let (text, rules) = (grammar.fill("?", 3, &mut rng), game.rules().unwrap());
        let Ok(condition) = rules.compile_condition(&text, "test", &[], &context) else { continue };
        let export = export_where(&text, 0..40);
        // A constant condition is not written out.
        if !export.definitions.contains_key("mexly_wherever") {
            continue;
        }
        for position in [0; 8].map(|_| [rng.i64(0..8), rng.i64(0..8)]) {
            let holds = condition.holds(rules, &position.map(Int::from), &[], &context).unwrap();
            assert_eq!(export.call("mexly_wherever", &position), holds, "{text} at {position:?}");
        }
        read += 1;
    }
    assert!(read > 20, "{read}");
}

#[test]
fn every_eval_is_true_until_the_automaton_is_changed() {
    let are_true = |export: &Export| {
        let evals = export.definitions.keys().filter(|name| name.contains("_never_"));
        Vec::from_iter(evals.map(|name| export.call(name, &[])))
    };
    let mut export = export_where("x < 2*y", 0..4);
    assert!(are_true(&export).len() >= 5 && !are_true(&export).contains(&false));
    let automaton = export.files.get_mut("Automata Library/mexly_losing.txt").unwrap();
    *automaton = automaton.replace("\n0 1\n", "\n0 0\n");
    assert!(are_true(&export).contains(&false));
}

#[test]
fn constants_that_walnut_cannot_read_become_automata() {
    let [least, large] = [1 << 31, 10i64.pow(12)];
    let export = export_where("x >= 2^31 and y + 10^12 > x", [least, large].into_iter());
    let positions = [[least - 1, 0], [least, 0], [large + 4, 5], [large + 5, 5]];
    assert_eq!(positions.map(|position| export.call("mexly_wherever", &position)), [false, true, true, false]);
}
