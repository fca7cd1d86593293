//! Refutes a claim where it first goes against the rules, however far out that is and whatever the game does beyond.
//!
//! Suppose that no move raises the total of a position. Then the positions up to some total are a game of their own.
//! Take the least total at which the claim breaks a condition, and reverse the claim at those places. If that
//! passes for the smaller game, it is the truth there, and any lesser counterexample would lie there too.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_rules::{Rules, RulesSource};

use super::claim::least_position;
use super::{Candidate, GameLogic};
use crate::automata::{Dfa, Linear, Logic, Var};

fn total(position: &[Var]) -> Linear {
    position.iter().fold(Linear::default(), |sum, &var| &sum + &Linear::var(var))
}

impl GameLogic<'_> {
    /// The rules cut off after the first fault of a candidate for the outcomes, and the candidate as mended there.
    pub fn up_to_first_fault(&self, candidate: &Candidate) -> Result<Option<(Rules, Dfa)>> {
        let engine = self.engine;
        for (relation, part) in self.steps() {
            if engine.is_satisfiable(&(relation.clone() & Logic::less(&total(&self.here), &total(part))))? {
                return Ok(None);
            }
        }
        let faults = self.faults(candidate, 0).into_iter().map(|fault| fault.1);
        let faulty = self.named("faulty", Logic::any(faults).hiding(&|var| !self.here.contains(&var)));
        let every_axis = vec![true; self.here.len()];
        let Some(first) = least_position(self, faulty.clone(), &every_axis)? else { return Ok(None) };
        let most: Int = first.iter().sum();
        let mended = self.is_losing(candidate, &self.here).differs_from(faulty);
        let mended = engine
            .compile_over(&(mended & Logic::at_most(&total(&self.here), &Linear::int(most.clone()))), &self.here)?;

        let RulesSource { text, .. } = &self.rules.source;
        let sum = Vec::from_iter(self.rules.coordinates.iter().map(|coordinate| coordinate.name.as_str())).join(" + ");
        let statement = RulesSource { text: format!("{text}\nrequire {sum} <= {most}"), ..self.rules.source.clone() };
        Ok(Some((Rules::compile(statement, &self.rules.origin, engine.context)?, mended)))
    }
}
