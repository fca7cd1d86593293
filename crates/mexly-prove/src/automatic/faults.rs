//! The ways in which a candidate can fail to be a game's P-positions or Grundy values.
//!
//! Each fault is a formula. If nothing satisfies any of them and play ends, the candidate is right.
//! The cheap ones come first.

use std::sync::Arc;

use mexly_check::ProvedQuantity;
use mexly_check::automatic::ValueCoding;
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::Play;

use super::model::{GameLogic, MoveFormula, define};
use crate::automata::{Dfa, Digits, Linear, Logic, Meaning, Predicate, Var};

/// The name of the fault of having values that are too large for a listed nim-sum.
pub const LARGE_VALUES: &str = "large";
/// Outside base 2, xor is spelled out for the values below this.
const LISTED_VALUES: u8 = 16;

/// What an automaton is proposed to be.
#[derive(Clone)]
pub struct Candidate {
    pub about: ProvedQuantity,
    pub automaton: Arc<Predicate>,
    pub coding: ValueCoding,
}

/// What is wrong, in one word, and where.
pub type Fault = (&'static str, Logic);

impl Candidate {
    pub fn new(about: ProvedQuantity, dfa: Dfa) -> Self {
        let name = if about == ProvedQuantity::Values { "grundy" } else { "losing" };
        Self { about, automaton: Predicate::new(name, Meaning::Automaton(dfa)), coding: ValueCoding::Numeral }
    }

    pub fn has_value(&self, position: &[Var], value: Var) -> Logic {
        self.automaton.of(&[position, &[value]].concat())
    }
}

impl GameLogic<'_> {
    pub fn is_losing(&self, candidate: &Candidate) -> Logic {
        match candidate.about {
            ProvedQuantity::Outcomes => candidate.automaton.of(&self.here),
            ProvedQuantity::Values => self.has_constant_value(candidate, 0),
        }
    }

    pub fn has_constant_value(&self, candidate: &Candidate, constant: impl Into<Int>) -> Logic {
        let (value, code) = (self.translator.var(), candidate.code_of(self.engine, &constant.into()));
        let is_constant = Logic::equal(&Linear::var(value), &Linear::int(code));
        (candidate.has_value(&self.here, value) & is_constant).for_some(&[value])
    }

    /// Relates the position to the code of its value.
    pub fn graph(&self, candidate: &Candidate) -> Logic {
        candidate.has_value(&self.here, self.value)
    }

    /// The part of the graph with values of at least `least`.
    pub fn values_from(&self, candidate: &Candidate, least: usize) -> Logic {
        let least = candidate.code_of(self.engine, &least.into());
        self.graph(candidate) & Logic::at_most(&Linear::int(least), &Linear::var(self.value))
    }

    /// `multiples` is K in the lemma for moves like Euclid's.
    pub fn faults(&self, candidate: &Candidate, multiples: u8) -> Vec<Fault> {
        match candidate.about {
            ProvedQuantity::Outcomes => self.outcome_faults(candidate, multiples),
            ProvedQuantity::Values => self.value_faults(candidate),
        }
    }

    fn outcome_faults(&self, candidate: &Candidate, multiples: u8) -> Vec<Fault> {
        let [losing, target] = [&self.here, &self.there].map(|position| candidate.automaton.of(position));
        let mut faults = vec![("ending", (losing.clone() & !self.open.clone()).differs_from(self.lost.clone()))];
        let any_move = || Logic::any(self.moves.iter().map(|moves| moves.relation.clone()));
        let is_misere = self.rules.play == Play::Misere;
        let wins = if self.rules.block == 0 {
            let joins = |moves| self.perhaps_legal(moves, multiples) & losing.clone() & target.clone();
            faults.extend(self.moves.iter().map(|moves| ("joined", joins(moves))));
            let mut wins = self.surely_reaches(&target, multiples);
            if is_misere {
                let can_move = self.surely_reaches(&Logic::Truth(true), multiples);
                faults.push(("stuck", losing.clone() & self.open.clone() & !can_move));
                wins = wins | !any_move().for_some(&self.there);
            }
            wins
        } else {
            let mut wins = self.has_more_options(self.rules.block as usize, &target);
            if is_misere {
                wins = wins | !(any_move() & !target).for_some(&self.there);
            }
            let wins = self.named("wins", wins);
            faults.push(("joined", losing.clone() & self.open.clone() & wins.clone()));
            wins
        };
        faults.push(("unanswered", self.open.clone() & !losing & !wins));
        faults
    }

    /// Holds where more than `count` distinct options lie in `target`. Counting rule by rule keeps
    /// the subset construction far smaller than counting all moves at once.
    fn has_more_options(&self, count: usize, target: &Logic) -> Logic {
        let pair = [self.here.as_slice(), &self.there].concat();
        let mut so_far = Vec::from_iter((0..=count + 1).map(|least| Logic::Truth(least == 0)));
        for (index, moves) in self.moves.iter().enumerate().filter(|(_, moves)| !moves.relation.is_false()) {
            let is_new = Logic::all(self.moves[..index].iter().map(|earlier| !earlier.relation.clone()));
            let good = moves.relation.clone() & target.clone() & is_new;
            let good = define(&format!("good{index}"), &pair, good).of(&pair);
            let at_least = |least| Logic::Exists(least, self.there.clone(), Box::new(good.clone()));
            let own = (1..so_far.len()).map(|least| self.named(&format!("own{index}_{least}"), at_least(least)));
            let own = Vec::from_iter([Logic::Truth(true)].into_iter().chain(own));
            let total = |least: usize| {
                let shares = (0..=least).map(|share| own[share].clone() & so_far[least - share].clone());
                self.named(&format!("total{index}_{least}"), Logic::any(shares))
            };
            so_far = (0..so_far.len()).map(total).collect();
        }
        so_far.swap_remove(count + 1)
    }

    /// In a move like Euclid's: the amount taken, what is left, and the unit y.
    pub fn multiple_forms(&self, (x, y): (usize, usize)) -> [Linear; 3] {
        let left = Linear::var(self.there[x]);
        [&Linear::var(self.here[x]) - &left, left, Linear::var(self.here[y])]
    }

    fn takes_few(&self, multiple: (usize, usize), multiples: u8) -> Logic {
        let [amount, _, unit] = self.multiple_forms(multiple);
        Logic::any((1..multiples).map(|k| Logic::equal(&amount, &(&unit * &k.into()))))
    }

    /// Holds for every real move.
    fn perhaps_legal(&self, moves: &MoveFormula, multiples: u8) -> Logic {
        let Some(multiple) = moves.multiple else { return moves.relation.clone() };
        let [amount, _, unit] = self.multiple_forms(multiple);
        moves.relation.clone()
            & (self.takes_few(multiple, multiples) | Logic::at_most(&(&unit * &multiples.into()), &amount))
    }

    /// Holds only where a real move leads to `target`.
    fn surely_reaches(&self, target: &Logic, multiples: u8) -> Logic {
        Logic::any(self.moves.iter().map(|moves| {
            let Some(multiple) = moves.multiple else {
                return self.surely(moves, |relation| (relation.clone() & target.clone()).for_some(&self.there));
            };
            let good = moves.relation.clone() & target.clone();
            let ([_, left, unit], remainder) = (self.multiple_forms(multiple), self.translator.var());
            let leaves = |j: u8| Logic::equal(&left, &(&Linear::var(remainder) + &(&unit * &j.into())));
            let served = Logic::any((0..multiples).map(|j| (good.clone() & leaves(j)).for_some(&self.there)));
            let unserved = (Logic::less(&Linear::var(remainder), &unit) & !served).for_some(&[remainder]);
            (good & self.takes_few(multiple, multiples)).for_some(&self.there)
                | Logic::less(&Linear::int(0), &unit) & !unserved
        }))
    }

    fn value_faults(&self, candidate: &Candidate) -> Vec<Fault> {
        let (value, larger, graph) = (self.value, self.translator.var(), self.graph(candidate));
        let below_own =
            candidate.has_value(&self.here, larger) & Logic::less(&Linear::var(value), &Linear::var(larger));
        let differs = graph.clone().for_some(&[value]).differs_from(self.domain.clone());
        let mut faults = vec![("total", differs), ("single", graph.clone() & below_own.clone())];
        faults.push(("miscoded", graph.clone() & !self.is_code(candidate.coding)));
        if self.engine.system != Numeration::BINARY && self.moves.iter().any(|moves| moves.parts.len() > 1) {
            faults.push((LARGE_VALUES, self.values_from(candidate, LISTED_VALUES.into())));
        }
        let xor = self.xor();
        let valued = |moves, relation: &Logic| self.option_value(candidate, moves, relation, &xor);
        let options = Vec::from_iter(self.moves.iter().map(|moves| valued(moves, &moves.relation)));
        let is_exact = match candidate.coding {
            ValueCoding::Capped(cap) => Logic::less(&Linear::var(value), &Linear::int(cap)),
            _ => Logic::Truth(true),
        };
        faults.extend(options.iter().map(|option| ("joined", option.clone() & graph.clone() & is_exact.clone())));
        let is_part = |var| var > value && var != self.factor;
        let offers = |moves| self.surely(moves, |relation| valued(moves, relation).hiding(&is_part));
        let offered = Logic::any(self.moves.iter().map(offers));
        faults.push(("unanswered", below_own.for_some(&[larger]) & self.is_code(candidate.coding) & !offered));
        faults
    }

    pub fn xor(&self) -> Arc<Predicate> {
        let vars = [0, 1, 2];
        let pairs = (0..LISTED_VALUES).map(|a| {
            let with = |b: u8| Logic::all_equal(&Linear::vars(&vars[1..]), &[b, a ^ b].map(Linear::int));
            Logic::equal(&Linear::var(0), &Linear::int(a)) & Logic::any((0..LISTED_VALUES).map(with))
        });
        let is_binary = self.engine.system == Numeration::BINARY;
        define("nimsum", &vars, if is_binary { Digits::Bitwise(0b0110).of(&vars) } else { Logic::any(pairs) })
    }

    /// Relates the position to the parts of a result of `relation`, and to that result's value.
    pub fn option_value(
        &self,
        candidate: &Candidate,
        moves: &MoveFormula,
        relation: &Logic,
        xor: &Arc<Predicate>,
    ) -> Logic {
        let mut counted = moves.parts.iter().filter(|part| part.1 % 2 == 1).map(|part| &part.0).peekable();
        let (mut valued, mut total, mut hidden) = (relation.clone(), self.value, Vec::new());
        while let Some(part) = counted.next() {
            if counted.peek().is_none() {
                return (valued & candidate.has_value(part, total)).for_some(&hidden);
            }
            let [own, rest] = [self.translator.var(), self.translator.var()];
            valued = valued & candidate.has_value(part, own) & xor.of(&[own, rest, total]);
            hidden.extend([own, rest]);
            total = rest;
        }
        valued & Logic::equal(&Linear::var(total), &Linear::int(0))
    }
}
