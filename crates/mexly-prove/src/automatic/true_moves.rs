//! Winning moves from a proof that knows the moves only within bounds.

use mexly_check::ProvedQuantity;
use mexly_context::{Player, Result, Work};
use mexly_numbers::Int;
use mexly_numbers::integer::is_prime;
use mexly_rules::{Rules, Ruleset, Sum};

use super::model::MoveFormula;
use super::{Candidate, GameLogic};
use crate::automata::{Linear, Logic};
use crate::limits::within_reach;

/// For listing the options of one position by the rules themselves.
const LISTING: Work = Work::millis(100);
/// The prime factors below this are found by trial, and so are the others if one of 64 bits is all that is left.
const TRIED_FACTORS: u64 = 1 << 20;
const WORK_PER_TRIAL: Work = Work(20);

impl GameLogic<'_> {
    /// Up to `most` results of the rule at `index`, and whether there may be others even if they are fewer. `good` picks
    /// them from a relation, given `known`: the position, and then for Grundy values the code of the wanted one.
    pub fn true_results(
        &self,
        (index, candidate): (usize, &Candidate),
        good: impl Fn(&Logic) -> Logic,
        known: &[Int],
        most: usize,
    ) -> Result<(Vec<Sum>, bool)> {
        let moves @ MoveFormula { relation, sure, .. } = &self.moves[index];
        let Some((plain, by_factors)) = sure.split_first().filter(|_| !moves.lemmas.is_empty()) else {
            return Ok((self.results(moves, &good(relation), known, most)?, false));
        };
        let mut found = self.results(moves, &good(&plain.relation), known, most)?;
        if self.results(moves, &good(&(relation.clone() & !plain.relation.clone())), known, 1)?.is_empty() {
            return Ok((found, false));
        }
        if let Some(all) = within_reach(self.listed_results(index, candidate, known, most))? {
            return Ok((all, false));
        }
        for (sure, factor) in by_factors.iter().filter_map(|sure| Some((sure, sure.factor.as_ref()?))) {
            let is_it = |prime| Logic::equal(&Linear::var(self.factor), &Linear::int(prime));
            let primes = Logic::any(self.prime_factors(&known[factor.coordinate])?.into_iter().map(is_it));
            let certain = (sure.relation.clone() & sure.choices.clone() & primes).for_some(&[self.factor]);
            found.extend(self.results(moves, &good(&certain), known, most)?);
        }
        Ok((found, true))
    }

    fn listed_results(&self, index: usize, candidate: &Candidate, known: &[Int], most: usize) -> Result<Vec<Sum>> {
        let (engine, (position, code)) = (self.engine, known.split_at(self.here.len()));
        let wanted = code.first().map(|code| candidate.value_of(engine, code.clone()));
        let alone = Rules { moves: vec![self.rules.moves[index].clone()], ..self.rules.clone() };
        let (context, mut options) = (engine.context.clone().with_work_limit(LISTING), Vec::new());
        let dfa = engine.automaton_of(&candidate.automaton)?;
        alone.for_each_move(position, Player::Left, &context, &mut |option| {
            context.count(Work(2000));
            options.push(option.to);
            context.check()
        })?;
        let mut found = Vec::new();
        for option in options {
            let is_good = if candidate.about == ProvedQuantity::Outcomes {
                option.single().is_some_and(|position| engine.accepts(dfa, position))
            } else {
                let mut odd = option.parts.iter().filter(|part| part.copies % 2 == 1);
                let add = |total: Int, part: &mexly_rules::Part| {
                    Result::<_>::Ok(total ^ candidate.value_at(engine, &part.position)?.unwrap_or_default())
                };
                Some(odd.try_fold(Int::ZERO, add)?) == wanted
            };
            found.extend((is_good && found.len() < most && !found.contains(&option)).then_some(option));
        }
        Ok(found)
    }

    /// Those that are found quickly.
    fn prime_factors(&self, number: &Int) -> Result<Vec<u64>> {
        let (mut rest, mut primes, mut ticker) =
            (number.clone(), Vec::new(), self.engine.context.ticker_of(WORK_PER_TRIAL));
        for trial in (2..TRIED_FACTORS).take_while(|_| !number.is_zero()) {
            ticker.tick()?;
            while (&rest % trial) == 0 {
                rest /= trial;
                primes.push(trial);
            }
        }
        primes.dedup();
        primes.extend(u64::try_from(rest).ok().filter(|&rest| is_prime(rest)));
        Ok(primes)
    }
}
