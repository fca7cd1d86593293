//! Shows that play ends: finds a list of ranks that every move lowers in dictionary order.

use mexly_context::Result;
use mexly_rules::{Expr, Relation};

use super::model::GameLogic;
use super::translate::Bindings;
use crate::automata::{DfaBuilder, Logic, Var, times};

/// Sums with unequal weights are tried for at most this many coordinates.
const MOST_WEIGHTED: usize = 4;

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
            let Some((index, rank)) = self.next_rank(engine, &unused, &remaining)? else { return Ok(None) };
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
        let names = Vec::from_iter(self.rules.coordinates.iter().map(|coordinate| coordinate.name.clone()));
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
        }
        ranks
    }
}
