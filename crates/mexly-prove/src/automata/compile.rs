//! From formulas to automata. The cost lies in the number of tracks, so each variable is
//! quantified away as soon as the parts that mention it are joined.

use mexly_context::Result;

use super::operations::merged;
use super::{Dfa, DfaBuilder, Logic, Meaning, Predicate, Var};

/// One part of a conjunction. A negated part is subtracted, which is cheaper than complementing it.
struct Factor {
    dfa: Dfa,
    is_negated: bool,
}

impl DfaBuilder<'_> {
    /// Reads the formula's free variables, or only some of them if it never holds.
    pub fn compile(self, logic: &Logic) -> Result<Dfa> {
        let with_part = |union, part| self.or(&union, &self.compile(part)?);
        match logic {
            Logic::Truth(truth) => Ok(Dfa::truth(*truth)),
            Logic::Compare(form, relation) => self.comparison(form, *relation),
            Logic::Call(predicate, arguments) => self.rename(self.automaton_of(predicate)?, arguments),
            Logic::Or(parts) => parts[1..].iter().try_fold(self.compile(&parts[0])?, with_part),
            Logic::Not(_) | Logic::And(_) => self.conjunction(logic, &[]),
            Logic::Exists(1, hidden, body) => self.conjunction(body, hidden),
            Logic::Exists(count, hidden, body) => self.project(&self.compile_over(body, hidden)?, hidden, *count),
        }
    }

    /// Reads at least `vars`.
    pub fn compile_over(self, logic: &Logic, vars: &[Var]) -> Result<Dfa> {
        self.widen(&self.compile(logic)?, vars)
    }

    pub fn is_satisfiable(self, logic: &Logic) -> Result<bool> {
        Ok(!self.compile(logic)?.is_empty())
    }

    pub fn automaton_of(self, predicate: &Predicate) -> Result<&Dfa> {
        let dfa = match &predicate.meaning {
            _ if let Some(dfa) = predicate.compiled.get() => return Ok(dfa),
            Meaning::Automaton(dfa) => return Ok(dfa),
            Meaning::Formula(parameters, body) => self.compile_over(body, parameters)?,
            Meaning::Digits(fact) => self.digits(*fact)?,
        };
        Ok(predicate.compiled.get_or_init(|| dfa))
    }

    fn conjunction(self, logic: &Logic, hidden: &[Var]) -> Result<Dfa> {
        let parts = if let Logic::And(parts) = logic { parts } else { std::slice::from_ref(logic) };
        let mut factors = Vec::new();
        for part in parts {
            let (part, is_negated) = if let Logic::Not(inner) = part { (&**inner, true) } else { (part, false) };
            let dfa = self.compile(part)?;
            if dfa.is_empty() && !is_negated {
                return Ok(Dfa::truth(false));
            }
            factors.push(Factor { dfa, is_negated });
        }
        loop {
            let neighbours = |&var: &Var| {
                let mentions = factors.iter().filter(|factor| factor.dfa.vars.contains(&var));
                (mentions.fold(Vec::new(), |vars, factor| merged(&vars, &factor.dfa.vars)), var)
            };
            let cheapest =
                hidden.iter().map(neighbours).filter(|(vars, _)| !vars.is_empty()).min_by_key(|(vars, _)| vars.len());
            let Some((vars, var)) = cheapest else { return self.join(factors) };
            // A factor that adds no track narrows the product for free.
            let belongs = |factor: &Factor| {
                let own = &factor.dfa.vars;
                own.contains(&var)
                    || own.iter().all(|var| vars.contains(var)) && own.iter().any(|var| hidden.contains(var))
            };
            let (group, rest): (Vec<_>, Vec<_>) = factors.into_iter().partition(belongs);
            let is_done = |var: &Var| hidden.contains(var) && rest.iter().all(|factor| !factor.dfa.vars.contains(var));
            let done: Vec<Var> = vars.into_iter().filter(is_done).collect();
            let dfa = self.project(&self.join(group)?, &done, 1)?;
            factors = rest;
            factors.push(Factor { dfa, is_negated: false });
        }
    }

    fn join(self, mut factors: Vec<Factor>) -> Result<Dfa> {
        let mut product = Dfa::truth(true);
        loop {
            let cost = |&index: &usize| {
                let Factor { dfa, is_negated } = &factors[index];
                let new_tracks = dfa.vars.iter().filter(|var| !product.vars.contains(var)).count();
                let is_apart = new_tracks == dfa.vars.len();
                (*is_negated && new_tracks > 0, is_apart, new_tracks, dfa.edge_count())
            };
            let Some(next) = (0..factors.len()).min_by_key(cost).filter(|_| !product.is_empty()) else {
                return Ok(product);
            };
            product = match factors.swap_remove(next) {
                Factor { dfa, is_negated: true } => self.and_not(&product, &dfa)?,
                Factor { dfa, .. } if product.vars.is_empty() => dfa,
                Factor { dfa, .. } => self.and(&product, &dfa)?,
            };
        }
    }
}
