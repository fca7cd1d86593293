//! Writes a proof for Walnut: the candidate as an automaton, and the rules and conditions as formulas.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use mexly_check::Statement;
use mexly_check::automatic::AutomatonProof;
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::ops::Abs;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Relation;

use super::claim::Claimed;
use super::model::within;
use super::{Candidate, GameLogic, UnsupportedSyntax};
use crate::automata::{Dfa, DfaBuilder, Linear, Logic, Meaning, Predicate, Var, times};

const SCRIPT: &str = "Command Files/mexly.txt";

struct Export<'a> {
    engine: DfaBuilder<'a>,
    /// Walnut's name for the system.
    system: String,
    files: BTreeMap<String, String>,
    defined: BTreeSet<String>,
    /// Those that have an automaton.
    constants: Vec<Int>,
    script: String,
}

/// Each file's path within Walnut's folder, and its text.
pub fn export(
    model: &GameLogic<'_>,
    candidate: &Candidate,
    proof: &AutomatonProof,
    statement: &Statement,
) -> Result<Vec<(String, String)>> {
    let stated = match statement {
        Statement::Claim(claim) => Claimed::new(&claim.compile(model.rules, model.engine.context)?, model)
            .map(|claimed| vec![claimed.errors(model, candidate)]),
        Statement::Automatic { description, .. } => model.misdescribed(candidate, description),
        _ => return Err(Error::input("no automaton proves this statement")),
    };
    let stated = match stated {
        Err(UnsupportedSyntax::Limit(error)) => return Err(error),
        stated => stated.expect("the statement was translated when it was proved"),
    };
    let orbits = model.translator.orbits.borrow();
    let mut faults: Vec<_> =
        orbits.iter().flat_map(|orbit| &orbit.faults).map(|fault| ("recurrence", fault.clone())).collect();
    let ranks = Vec::from_iter(proof.rank.iter().filter_map(|text| model.rank(text)));
    for (relation, part) in model.steps() {
        let lowers = ranks.iter().rev().fold(Logic::Truth(false), |later, rank| {
            model.change(rank, part, Relation::Less) | model.change(rank, part, Relation::Equal) & later
        });
        faults.push(("endless", relation.clone() & !lowers));
        faults.push(("unbounded", relation.clone() & !within(&proof.bounds, part)));
    }
    faults.extend(model.faults(candidate, proof.multiples));
    faults.extend(stated.into_iter().map(|fault| ("misstated", fault)));

    let mut export = Export::new(model.engine)?;
    for ((name, fault), number) in faults.into_iter().filter(|fault| !fault.1.is_false()).zip(1..) {
        let formula = export.formula(&!fault.hiding(&|_| true), &name_of)?;
        _ = writeln!(export.script, "eval mexly{number}_never_{name} \"?{} {formula}\";", export.system);
    }
    export.files.insert(SCRIPT.into(), export.script);
    Ok(export.files.into_iter().collect())
}

/// Walnut orders a definition's arguments by name.
fn name_of(var: Var) -> String {
    format!("v{}{var}", char::from(b'a' + var.max(1).ilog10() as u8))
}

impl<'a> Export<'a> {
    fn new(engine: DfaBuilder<'a>) -> Result<Self> {
        let (system, files, defined, constants, script) = Default::default();
        let mut export = Self { engine, system, files, defined, constants, script };
        export.system = match (engine.system.base(), engine.system.recurrence()) {
            (Some(base), _) => format!("msd_{base}"),
            _ if engine.system == Numeration::ZECKENDORF => "msd_fib".into(),
            _ if engine.system == Numeration::TRIBONACCI => "msd_trib".into(),
            (_, (a, 1)) if engine.system.root().is_some() => {
                _ = writeln!(export.script, "ost metallic{a} [0] [{a}];");
                format!("msd_metallic{a}")
            }
            // Walnut must be given the numerals and the addition of any other system.
            (_, (t, _)) => {
                let name = match engine.system.root() {
                    Some(_) => format!("msd_paired{}", t - 2),
                    None => {
                        let places = engine.system.places().skip(1).take(2 * engine.system.order());
                        format!("msd_greedy{}", Vec::from_iter(places.map(|place| place.to_string())).join("x"))
                    }
                };
                let digits = Vec::from_iter((0..engine.radix()).map(|digit| digit.to_string())).join(",");
                let addition = engine.comparison(&(&Linear::sum_of([0, 1]) - &Linear::var(2)), Relation::Equal)?;
                for (suffix, dfa) in [("", engine.numerals(0)?), ("_addition", addition)] {
                    let text = automaton(engine, &dfa, &format!("{{{digits}}}"));
                    export.files.insert(format!("Custom Bases/{name}{suffix}.txt"), text);
                }
                name
            }
        };
        Ok(export)
    }

    fn define(&mut self, predicate: &Predicate) -> Result<String> {
        let name = format!("mexly_{}", predicate.name);
        if !self.defined.insert(name.clone()) {
            return Ok(name);
        }
        if let Meaning::Formula(parameters, body) = &predicate.meaning {
            let free = body.free_vars();
            let unused = parameters.iter().filter(|var| !free.contains(var));
            let text = unused.fold(self.formula(body, &name_of)?, |text, &var| format!("{text} & {}>=0", name_of(var)));
            _ = writeln!(self.script, "def {name} \"?{} {text}\";", self.system);
        } else {
            let text = automaton(self.engine, self.engine.automaton_of(predicate)?, &self.system);
            self.files.insert(format!("Automata Library/{name}.txt"), text);
        }
        Ok(name)
    }

    fn formula(&mut self, logic: &Logic, name: &dyn Fn(Var) -> String) -> Result<String> {
        let listed =
            |vars: &[Var], name: &dyn Fn(Var) -> String| Vec::from_iter(vars.iter().map(|&var| name(var))).join(",");
        self.engine.context.check()?;
        Ok(match logic {
            Logic::Truth(truth) => format!("(E t t{}0)", if *truth { "=" } else { "<" }),
            Logic::Compare(form, relation) => self.comparison(form, *relation, name)?,
            Logic::Call(predicate, arguments) => format!("${}({})", self.define(predicate)?, listed(arguments, name)),
            Logic::Not(inner) => format!("(~{})", self.formula(inner, name)?),
            Logic::And(parts) | Logic::Or(parts) => {
                let texts = parts.iter().map(|part| self.formula(part, name)).collect::<Result<Vec<_>>>()?;
                format!("({})", texts.join(if let Logic::And(_) = logic { " & " } else { " | " }))
            }
            Logic::Exists(1, hidden, body) => format!("(E {} {})", listed(hidden, name), self.formula(body, name)?),
            // Walnut cannot count, so each choice gets variables of its own.
            Logic::Exists(count, hidden, body) => {
                let (mut all, mut parts) = (Vec::new(), Vec::new());
                for copy in 0..*count {
                    let copied = |var| if hidden.contains(&var) { format!("{}c{copy}", name(var)) } else { name(var) };
                    all.push(listed(hidden, &copied));
                    parts.push(self.formula(body, &copied)?);
                    for earlier in 0..copy {
                        let differs = hidden.iter().map(|&var| format!("{}c{earlier}!={}", name(var), copied(var)));
                        parts.push(format!("({})", Vec::from_iter(differs).join(" | ")));
                    }
                }
                format!("(E {} {})", all.join(","), parts.join(" & "))
            }
        })
    }

    /// A constant that Walnut cannot read is given to it as an automaton.
    fn comparison(&mut self, form: &Linear, relation: Relation, name: &dyn Fn(Var) -> String) -> Result<String> {
        let is_readable = |n: &Int| i32::try_from(n.abs()).is_ok();
        if !form.terms.iter().all(|term| is_readable(&term.1)) {
            return Err(Error::too_large("Walnut cannot multiply by 2^31 or more"));
        }
        let constant = &form.constant;
        if is_readable(constant) {
            return Ok(comparison(form, relation, name));
        }
        let number = self.constants.iter().position(|known| *known == constant.abs()).unwrap_or_else(|| {
            self.constants.push(constant.abs());
            self.constants.len() - 1
        });
        let dfa = self.engine.comparison(&(&Linear::var(0) - &Linear::int(constant.abs())), Relation::Equal)?;
        let is_constant = self.define(&Predicate::new(format!("constant{number}"), Meaning::Automaton(dfa)))?;
        let form = &(form - &Linear::int(constant.clone())) + &(&Linear::var(Var::MAX) * &constant.signum());
        let compared = comparison(&form, relation, &|var| if var == Var::MAX { "k".into() } else { name(var) });
        Ok(format!("(E k (${is_constant}(k) & {compared}))"))
    }
}

/// Walnut's numbers are natural, so each term goes to the side on which it is added.
fn comparison(form: &Linear, relation: Relation, name: &dyn Fn(Var) -> String) -> String {
    let side = |sign: i32| {
        let is_here = |n: &Int| n * sign > Int::ZERO;
        let term = |(var, factor): &(Var, Int)| times(factor.abs(), &name(*var));
        let mut terms: Vec<String> = form.terms.iter().filter(|term| is_here(&term.1)).map(term).collect();
        terms.extend(is_here(&form.constant).then(|| (&form.constant).abs().to_string()));
        if terms.is_empty() { "0".into() } else { terms.join("+") }
    };
    let symbol = match relation {
        Relation::Equal => "=",
        Relation::NotEqual => "!=",
        Relation::Less => "<",
        Relation::LessOrEqual => "<=",
        Relation::Greater => ">",
        Relation::GreaterOrEqual => ">=",
    };
    format!("({}{symbol}{})", side(1), side(-1))
}

fn automaton(engine: DfaBuilder<'_>, dfa: &Dfa, alphabet: &str) -> String {
    let mut text = vec![alphabet; dfa.vars.len()].join(" ") + "\n";
    for state in dfa.states() {
        _ = writeln!(text, "\n{state} {}", u8::from(dfa.accepts_at(state)));
        for edge in dfa.edges(state) {
            let digits = Vec::from_iter((0..dfa.vars.len()).map(|track| engine.digit(edge.letter, track).to_string()));
            _ = writeln!(text, "{} -> {}", digits.join(" "), edge.to);
        }
    }
    text
}
