//! Shows that play ends: finds a list of ranks that every move lowers in dictionary order.

use mexly_check::automatic::family::TURN;
use mexly_context::Result;
use mexly_rules::{Expr, Node, Parameter, ParameterValue, Relation};

use super::model::GameLogic;
use super::translate::Bindings;
use crate::automata::{DfaBuilder, Linear, Logic, Var, times};

/// Sums with unequal weights are tried for at most this many coordinates.
const MOST_WEIGHTED: usize = 4;

/// So many parameters are tried as the bound of a heap that grows.
const MOST_CEILINGS: usize = 4;

/// Limits on a rank whose weights are fitted.
const MOST_GUESSES: usize = 40;
const MOST_CORRECTIONS: usize = 20_000;
const HEAVIEST: i64 = 256;

/// Moves, each with the part of the result whose rank is compared.
type Steps<'a> = [(Logic, &'a [Var])];

impl GameLogic<'_> {
    /// Takes, again and again, a rank that no remaining move raises, and drops the moves that lower it.
    pub fn find_ranks(&self, engine: DfaBuilder<'_>) -> Result<Option<Vec<String>>> {
        let mut level: Vec<(Logic, &[Var])> = self.steps().map(|(relation, part)| (relation.clone(), part)).collect();
        let (mut ranks, mut unused) = (Vec::new(), self.possible_ranks());
        loop {
            let mut remaining = Vec::new();
            for (relation, part) in level {
                let dfa = engine.compile(&relation)?;
                if !dfa.is_empty() {
                    remaining.push((dfa.into(), part));
                }
            }
            if remaining.is_empty() {
                return Ok(Some(ranks));
            }
            let Some((index, rank)) = self.next_rank(engine, &unused, &remaining)? else {
                return Ok(self.fitted_rank(engine, &remaining)?.map(|last| [ranks, vec![last]].concat()));
            };
            ranks.push(unused.remove(index));
            let keeping = |(moves, part)| (moves & self.change(&rank, part, Relation::Equal), part);
            level = remaining.into_iter().map(keeping).collect();
        }
    }

    fn next_rank(&self, engine: DfaBuilder<'_>, texts: &[String], steps: &Steps<'_>) -> Result<Option<(usize, Expr)>> {
        for (index, text) in texts.iter().enumerate() {
            let Some(rank) = self.rank(text) else { continue };
            let some_move = |relation| {
                let changes = |(moves, part): &(Logic, &[Var])| moves.clone() & self.change(&rank, part, relation);
                let mut answers = steps.iter().map(|step| engine.is_satisfiable(&changes(step)));
                answers.find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
            };
            if !some_move(Relation::Greater)? && some_move(Relation::Less)? {
                return Ok(Some((index, rank)));
            }
        }
        Ok(None)
    }

    /// A weighted sum that is positive before each of the moves, and that each lowers. Every move that defeats one
    /// guess is a lesson for the next.
    fn fitted_rank(&self, engine: DfaBuilder<'_>, steps: &Steps<'_>) -> Result<Option<String>> {
        let (size, mut lessons) = (self.here.len(), Vec::new());
        'guesses: for _ in 0..MOST_GUESSES {
            let Some(weights) = separating(size + 1, &lessons) else { break };
            let total = |vars: &[Var]| {
                let terms = vars.iter().zip(&weights).map(|(&var, &weight)| &Linear::var(var) * &weight.into());
                terms.fold(Linear::int(weights[size]), |sum, term| &sum + &term)
            };
            for (moves, part) in steps {
                let (before, both) = (total(&self.here), [&self.here[..], part].concat());
                for (least, is_change) in [(total(part), true), (Linear::int(0), false)] {
                    let defeats = (moves.clone() & Logic::at_most(&before, &least)).hiding(&|var| !both.contains(&var));
                    let Some(numbers) = engine.example(&engine.compile_over(&defeats, &both)?) else { continue };
                    let numbers = numbers.iter().map(|n| i16::try_from(n).map(i64::from));
                    let Ok(numbers) = numbers.collect::<Result<Vec<_>, _>>() else { break 'guesses };
                    let lesson = (0..size).map(|axis| numbers[axis] - if is_change { numbers[size + axis] } else { 0 });
                    lessons.push(Vec::from_iter(lesson.chain([i64::from(!is_change)])));
                    continue 'guesses;
                }
            }
            let terms = weights.iter().zip(&self.rules.coordinates).filter(|term| *term.0 != 0);
            let sum = Vec::from_iter(terms.map(|(&weight, each)| times(weight, &each.name))).join(" + ");
            let is_natural = weights[..size].iter().all(|&weight| weight >= 0);
            let text = if is_natural { sum } else { format!("max({} + {sum}, 0)", weights[size]) };
            return Ok(Some(text.replace("+ -1*", "- ").replace("+ -", "- "))
                .filter(|text| self.rank(text).is_some() && !text.contains(TURN)));
        }
        Ok(None)
    }

    /// `None` if the rules have given `min` or the like another meaning.
    pub fn rank(&self, text: &str) -> Option<Expr> {
        Some(self.rules.compile_expression(text, "rank", &[], self.engine.context).ok()?.term)
    }

    /// Holds where the rank of `part` stands in `relation` to the position's. A rank that cannot be
    /// translated counts as rising.
    pub fn change(&self, rank: &Expr, part: &[Var], relation: Relation) -> Logic {
        let translator = self.translator.restarted();
        let compared = translator.of_values(&[rank], &Bindings::at(&self.here), &mut |before| {
            translator.compared(rank, &Bindings::at(part), relation, &before[0])
        });
        compared.unwrap_or(Logic::Truth(relation == Relation::Greater))
    }

    /// Natural numbers, the cheapest to compare first.
    fn possible_ranks(&self) -> Vec<String> {
        let names =
            Vec::from_iter(self.rules.coordinates.iter().map(|own| own.name.clone()).filter(|name| name != TURN));
        let (mut ranks, size) = (names.clone(), names.len() as u32);
        if names.len() > MOST_WEIGHTED {
            ranks.push(names.join(" + "));
        } else if names.len() > 1 {
            let sums = |heaviest: usize| {
                let weights = |code: usize| (0..size).map(move |at| code / (heaviest + 1).pow(at) % (heaviest + 1));
                let codes = (1..(heaviest + 1).pow(size)).rev();
                let is_new = |&code: &usize| weights(code).any(|w| w == heaviest) && weights(code).any(|w| w == 1);
                let term = |(weight, name): (usize, &String)| times(weight, name);
                let sum =
                    |code| Vec::from_iter(weights(code).zip(&names).filter(|term| term.0 > 0).map(term)).join(" + ");
                Vec::from_iter(codes.filter(is_new).map(sum).filter(|sum| sum.contains('+')))
            };
            ranks.extend(sums(1));
            ranks.extend(["max", "min"].map(|extreme| format!("{extreme}({})", names.join(", "))));
            ranks.extend((2..=5 - names.len()).flat_map(sums));
            ranks.push(match &names[..] {
                [x, y] => format!("abs({x} - {y})"),
                _ => format!("max({0}) - min({0})", names.join(", ")),
            });
            ranks.extend((2..names.len()).map(|place| nth_largest(&names, place)));
            // For heaps that grow towards the largest.
            ranks.push(format!("{size}*max({}) - {}", names.join(", "), names.join(" - ")));
        }
        ranks.extend(self.ceilings().iter().flat_map(|ceiling| {
            let total = (names.len() > 1).then(|| format!("({})", names.join(" + ")));
            names.iter().cloned().chain(total).map(move |heap| format!("max({ceiling} - {heap}, 0)"))
        }));
        ranks
    }

    /// What a growing heap may be bounded by. A parameter goes by its name, which serves for its other values too.
    fn ceilings(&self) -> Vec<String> {
        let rules = self.rules;
        let is_whole = |each: &&Parameter| matches!(each.value, ParameterValue::Int(_));
        let named = rules.parameters.iter().filter(is_whole).map(|each| each.name.clone());
        let nodes =
            rules.position_tests().chain(rules.moves.iter().flat_map(Node::parts_of)).flat_map(Node::descendants);
        let largest = nodes.filter_map(|node| if let Node::Expr(expr) = node { expr.constant() } else { None }).max();
        let mut ceilings = Vec::from_iter(named.take(MOST_CEILINGS));
        // A heap may still grow from the bound itself.
        ceilings.extend(ceilings.clone().into_iter().map(|name| name + " + 1"));
        ceilings.extend(largest.map(|largest| (largest + 1u8).to_string()));
        ceilings
    }
}

/// Small weights that give every lesson a positive total, by the perceptron's rule.
fn separating(size: usize, lessons: &[Vec<i64>]) -> Option<Vec<i64>> {
    let mut weights = vec![0; size];
    for _ in 0..MOST_CORRECTIONS {
        let is_failed =
            |lesson: &&Vec<i64>| lesson.iter().zip(&weights).map(|(n, weight)| n * weight).sum::<i64>() <= 0;
        let Some(lesson) = lessons.iter().find(is_failed) else {
            return weights.iter().all(|weight| weight.abs() <= HEAVIEST).then_some(weights);
        };
        weights.iter_mut().zip(lesson).for_each(|(weight, n)| *weight += n);
    }
    None
}

/// The heap at this place in falling order, from 1: the most that so many of them all reach.
fn nth_largest(names: &[String], place: usize) -> String {
    let groups = (0..1_u32 << names.len()).filter(|chosen| chosen.count_ones() as usize == place);
    let members =
        |chosen: u32| (0..).zip(names).filter(move |(at, _)| chosen >> at & 1 == 1).map(|pair| pair.1.as_str());
    let least = |chosen| format!("min({})", Vec::from_iter(members(chosen)).join(", "));
    format!("max({})", Vec::from_iter(groups.map(least)).join(", "))
}
