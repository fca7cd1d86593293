//! How a candidate writes Grundy values on its last track, and the candidate that a formula for them gives.

use mexly_check::ProvedQuantity;
use mexly_check::automatic::ValueCoding;
use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::integer::digit_sum;
use mexly_rules::{Expr, Relation, Ruleset};

use super::UnsupportedSyntax::{Always, Limit};
use super::{Bindings, Candidate, GameLogic, Translation};
use crate::automata::{Dfa, DfaBuilder, Linear, Logic};

/// A value may be a logarithm to the system's base, or to one of its powers up to this.
const WIDEST_ONES: u32 = 4;

impl Candidate {
    fn base_of_ones(&self, engine: DfaBuilder<'_>) -> Option<Int> {
        let ValueCoding::Ones(width) = self.coding else { return None };
        Some(Int::from(engine.radix()).pow(width as usize))
    }

    /// What the last track holds for `value`. With ones, that has `value` digits, so it must be small.
    pub fn code_of(&self, engine: DfaBuilder<'_>, value: &Int) -> Int {
        match self.base_of_ones(engine).zip(usize::try_from(value).ok()) {
            Some((base, ones)) => (base.pow(ones) - 1) / (base - 1),
            None => value.clone(),
        }
    }

    pub fn value_of(&self, engine: DfaBuilder<'_>, code: Int) -> Int {
        self.base_of_ones(engine).and_then(|base| digit_sum(&code, &base)).unwrap_or(code)
    }

    /// The position's value, or the cap if that is less.
    pub fn value_at(&self, engine: DfaBuilder<'_>, position: &[Int]) -> Result<Option<Int>> {
        let code = engine.value_at(engine.automaton_of(&self.automaton)?, position)?;
        Ok(code.map(|code| self.value_of(engine, code)))
    }

    pub fn is_capped(&self) -> bool {
        matches!(self.coding, ValueCoding::Capped(_))
    }
}

impl GameLogic<'_> {
    /// The candidate that gives each position the value of `expr`. `None` if automata cannot read that in this system.
    pub fn value_candidate(&self, expr: &Expr) -> Result<Option<Candidate>> {
        let (coding, stated) = match self.coded_value(expr) {
            Ok(coded) => coded,
            Err(Limit(error)) => return Err(error),
            Err(_) => return Ok(None),
        };
        let vars = [self.here.as_slice(), &[self.value]].concat();
        let graph = self.engine.compile_over(&(stated & self.domain.clone()), &vars)?;
        Ok(Some(Candidate { coding, ..Candidate::new(ProvedQuantity::Values, graph) }))
    }

    /// The candidate for a learned automaton. Under a cap, that leaves out the positions which reach the cap.
    pub fn learned_candidate(&self, about: ProvedQuantity, coding: ValueCoding, dfa: Dfa) -> Result<Candidate> {
        let ValueCoding::Capped(cap) = coding else { return Ok(Candidate { coding, ..Candidate::new(about, dfa) }) };
        let (vars, small) = (dfa.vars.clone(), Logic::from(dfa));
        let is_large = self.domain.clone() & !small.clone().for_some(&[self.value]);
        let graph = small | is_large & Logic::equal(&Linear::var(self.value), &Linear::int(cap));
        Ok(Candidate { coding, ..Candidate::new(about, self.engine.compile_over(&graph, &vars)?) })
    }

    /// The first coding in which automata can read `expr` as the value, and where it is the value.
    pub fn coded_value(&self, expr: &Expr) -> Translation<(ValueCoding, Logic)> {
        let obstacle = match self.stated_value(expr, ValueCoding::Numeral) {
            // The value of a split is an xor, which needs numerals.
            Err(obstacle @ Always(_)) if !self.rules.conventions().splits => obstacle,
            stated => return Ok((ValueCoding::Numeral, stated?)),
        };
        for width in (1..=WIDEST_ONES).filter(|&width| self.translator.base_of(width).is_some()) {
            match self.stated_value(expr, ValueCoding::Ones(width)) {
                Err(Always(_)) => {}
                stated => return Ok((ValueCoding::Ones(width), stated?)),
            }
        }
        Err(obstacle)
    }

    /// Holds where the variable for the value has the code of `expr`.
    pub fn stated_value(&self, expr: &Expr, coding: ValueCoding) -> Translation<Logic> {
        let (translator, bindings) = (self.translator.restarted(), Bindings::at(&self.here));
        let value = match coding {
            ValueCoding::Numeral => Linear::var(self.value),
            ValueCoding::Ones(width) => translator.length_of_ones(self.value, width),
            ValueCoding::Capped(_) => return Err(Always("a formula for values that are known only up to a cap")),
        };
        translator.given(self.is_code(coding), || translator.compared(expr, &bindings, Relation::Equal, &value))
    }

    /// Holds where the variable for the value has the code of some value.
    pub fn is_code(&self, coding: ValueCoding) -> Logic {
        match coding {
            ValueCoding::Numeral => Logic::Truth(true),
            ValueCoding::Ones(width) => self.translator.is_ones(self.value, width),
            ValueCoding::Capped(cap) => Logic::at_most(&Linear::var(self.value), &Linear::int(cap)),
        }
    }

    /// The coding that tells the positions of this value from the others, and knows as little more as it can.
    pub fn coding_for_class(&self, value: u64) -> ValueCoding {
        let cap = u32::try_from(value).ok().and_then(|value| value.checked_add(1));
        cap.filter(|_| !self.rules.conventions().splits).map_or(ValueCoding::Numeral, ValueCoding::Capped)
    }
}
