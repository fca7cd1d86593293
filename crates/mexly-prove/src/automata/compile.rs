//! From formulas to automata. The cost lies in the number of tracks, so each variable is
//! quantified away as soon as the parts that mention it are joined.

use mexly_context::Result;
use mexly_rules::Relation;

use super::operations::merged;
use super::{Dfa, DfaBuilder, Linear, Logic, Meaning, Predicate, Var};

/// Outside the classical systems, a comparison of so many variables is made only within the rest of its conjunction.
const WIDE_COMPARISON: usize = 3;
/// So many variables or more, with so many edges or more, are hidden one at a time, since each result is minimized.
const MANY_HIDDEN: usize = 4;
const SIZEABLE: usize = 20_000;
const MOST_REMEMBERED: usize = 4;

/// One part of a conjunction.
struct Factor<'l> {
    /// Of a comparison, it has only the variables.
    dfa: Dfa,
    role: Role<'l>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role<'l> {
    Kept,
    /// Subtracting is cheaper than complementing.
    Subtracted,
    Comparison(&'l Linear, Relation),
}

/// Large automata, each with what it became when half its variables were hidden.
type Projections = Vec<(Dfa, Dfa)>;

impl DfaBuilder<'_> {
    /// Reads the formula's free variables, or only some of them if it never holds.
    pub fn compile(self, logic: &Logic) -> Result<Dfa> {
        self.compile_beside(logic, &mut Vec::new())
    }

    fn compile_beside(self, logic: &Logic, earlier: &mut Projections) -> Result<Dfa> {
        match logic {
            Logic::Truth(truth) => Ok(Dfa::truth(*truth)),
            Logic::Compare(form, relation) => self.comparison(form, *relation),
            Logic::Call(predicate, arguments) => self.rename(self.automaton_of(predicate)?, arguments),
            Logic::Or(parts) => {
                let first = self.compile_beside(&parts[0], earlier)?;
                parts[1..].iter().try_fold(first, |union, part| self.or(&union, &self.compile_beside(part, earlier)?))
            }
            Logic::Not(_) | Logic::And(_) => self.conjunction(logic, &[], earlier),
            Logic::Exists(1, hidden, body) => self.conjunction(body, hidden, earlier),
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

    /// The parts of a conjunction, each with whether it is negated. Outside the classical systems a move is too large
    /// to be compiled alone, and so is a union of what several moves reach. So those are taken apart too.
    fn parts<'l>(self, logic: &'l Logic, found: &mut Vec<(&'l Logic, bool)>) {
        let is_thorough = !self.system.is_classical();
        match logic {
            Logic::And(parts) => parts.iter().for_each(|part| self.parts(part, found)),
            Logic::Call(predicate, arguments)
                if let Meaning::Formula(parameters, body @ Logic::And(_)) = &predicate.meaning
                    && is_thorough
                    && parameters == arguments
                    && predicate.compiled.get().is_none() =>
            {
                self.parts(body, found)
            }
            Logic::Not(inner) => match &**inner {
                Logic::Or(parts) if is_thorough => found.extend(parts.iter().map(|part| (part, true))),
                inner => found.push((inner, true)),
            },
            _ => found.push((logic, false)),
        }
    }

    fn conjunction(self, logic: &Logic, hidden: &[Var], earlier: &mut Projections) -> Result<Dfa> {
        let (mut parts, mut factors) = (Vec::new(), Vec::new());
        self.parts(logic, &mut parts);
        for (part, is_negated) in parts {
            if let (Logic::Compare(form, relation), false) = (part, is_negated || self.system.is_classical())
                && form.terms.len() >= WIDE_COMPARISON
            {
                let dfa = Dfa::blank(form.terms.iter().map(|term| term.0).collect());
                factors.push(Factor { dfa, role: Role::Comparison(form, *relation) });
                continue;
            }
            let dfa = self.compile(part)?;
            if dfa.is_empty() && !is_negated {
                return Ok(Dfa::truth(false));
            }
            factors.push(Factor { dfa, role: if is_negated { Role::Subtracted } else { Role::Kept } });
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
            let dfa = self.hide(self.join(group)?, &done, earlier)?;
            factors = rest;
            factors.push(Factor { dfa, role: Role::Kept });
        }
    }

    /// The moves of a game on a circle are rotations of one another, and so are the positions that they serve.
    fn hide(self, dfa: Dfa, hidden: &[Var], earlier: &mut Projections) -> Result<Dfa> {
        if dfa.edge_count() < SIZEABLE || hidden.len() < MANY_HIDDEN {
            return self.project(&dfa, hidden, 1);
        }
        let (kept, rest) = dfa.vars.split_at(dfa.vars.len() / 2);
        let is_move = kept.len() == hidden.len() && rest == hidden;
        for (known, result) in earlier.iter().filter(|known| is_move && known.0.vars == dfa.vars) {
            for turn in 0..kept.len() {
                let [kept, hidden] = [kept, hidden].map(|vars| [&vars[turn..], &vars[..turn]].concat());
                if self.is_renaming(known, &[&kept[..], &hidden].concat(), &dfa)? {
                    return self.rename(result, &kept);
                }
            }
        }
        let first = self.project(&dfa, &hidden[..1], 1)?;
        let result = hidden[1..].iter().try_fold(first, |rest, &var| self.project(&rest, &[var], 1))?;
        if is_move && earlier.len() < MOST_REMEMBERED {
            earlier.push((dfa, result.clone()));
        }
        Ok(result)
    }

    fn join(self, mut factors: Vec<Factor<'_>>) -> Result<Dfa> {
        let mut product = Dfa::truth(true);
        loop {
            let cost = |&index: &usize| {
                let Factor { dfa, role } = &factors[index];
                let new_tracks = dfa.vars.iter().filter(|var| !product.vars.contains(var)).count();
                let is_apart = new_tracks == dfa.vars.len();
                let comparison = if let Role::Comparison(_, relation) = role {
                    Some((*relation != Relation::Equal, dfa.vars.len()))
                } else {
                    None
                };
                (comparison, *role == Role::Subtracted && new_tracks > 0, is_apart, new_tracks, dfa.edge_count())
            };
            let Some(next) = (0..factors.len()).min_by_key(cost).filter(|_| !product.is_empty()) else {
                return Ok(product);
            };
            let Factor { dfa, role } = factors.swap_remove(next);
            product = match role {
                Role::Comparison(form, relation) => self.comparison_within(&product, form, relation)?,
                Role::Subtracted => self.and_not(&product, &dfa)?,
                Role::Kept if product.vars.is_empty() => dfa,
                Role::Kept => self.and(&product, &dfa)?,
            };
        }
    }
}
