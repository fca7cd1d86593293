//! Answers positions of any size from a proved automaton.

use mexly_check::ProvedQuantity;
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Move, Part, Position, Sum, distinct};
use mexly_solve::{Fate, Solution, WinningMove};

use super::model::MoveFormula;
use super::{Candidate, GameLogic};
use crate::automata::{Logic, Var};

const MOST_DIGITS: usize = 20_000;
/// Fewer moves are listed when the heaps are so large that they would take more bits than this.
const MOST_LISTED_BITS: usize = 1 << 21;

impl GameLogic<'_> {
    pub fn answer(&self, candidate: &Candidate, multiples: u8, sum: &Sum) -> Result<Option<Solution>> {
        let is_bounded = |part: &Part| self.bounds.iter().all(|&(axis, bound)| part.position[axis] <= bound.into());
        let bits = sum.parts.iter().flat_map(|part| &part.position).map(bit_length).max().unwrap_or(0);
        if bits > MOST_DIGITS * 10 / 3 {
            return Err(Error::too_large(format!("an automaton answers heaps of up to {MOST_DIGITS} digits")));
        }
        let most = Solution::MOST_MOVES.min(MOST_LISTED_BITS / bits.max(1));
        let (grundy, loses, mut options) = match (candidate.about, sum.single()) {
            _ if !sum.parts.iter().all(is_bounded) => return Ok(None),
            (ProvedQuantity::Outcomes, None) => return Ok(None),
            (ProvedQuantity::Outcomes, Some(position)) => {
                let loses = self.engine.accepts(self.engine.automaton_of(&candidate.automaton)?, position);
                let options =
                    if loses { Vec::new() } else { self.losing_options(candidate, multiples, position, most + 1)? };
                (None, loses, options)
            }
            (ProvedQuantity::Values, _) => {
                let Some((value, options)) = self.zero_options(candidate, sum, most + 1)? else { return Ok(None) };
                (Some(value.clone()), value.is_zero(), options)
            }
        };
        let mut more_moves = options.len() > most;
        if self.takes_multiples() && !loses {
            more_moves |= self.has_distant_target(candidate, multiples, &sum.parts[0].position)?;
        }
        options = distinct(options);
        // Under blocking, each move lists options of its own.
        let listed = if self.rules.block == 0 { most } else { most.min(self.rules.block as usize + 20) };
        more_moves |= options.len() > listed;
        let winning = |Move { to, .. }| {
            let block = match to.single().filter(|_| self.rules.block > 0) {
                Some(target) => self.losing_options(candidate, multiples, target, most)?,
                None => Vec::new(),
            };
            Ok(WinningMove { to, block: distinct(block).into_iter().map(|option| option.to).collect() })
        };
        let moves = options.into_iter().take(listed).map(winning).collect::<Result<_>>()?;
        Ok(Some(Solution { more_moves, ..Solution::impartial(Fate::from_win(!loses), grundy, moves) }))
    }

    /// Up to `most` results of `moves` that satisfy `logic`, once the variables from 0 have `values`.
    fn results(&self, moves: &MoveFormula, logic: &Logic, values: &[Int], most: usize) -> Result<Vec<Sum>> {
        let fixed = Vec::from_iter(0..values.len() as Var);
        let found = self.engine.completions(&self.engine.compile(logic)?, &fixed, values, most)?;
        let part = |(numbers, part): (&[Int], &(_, u64))| Part { position: numbers.into(), copies: part.1 };
        Ok(found
            .iter()
            .map(|numbers| Sum { parts: numbers.chunks(self.here.len()).zip(&moves.parts).map(part).collect() })
            .collect())
    }

    fn losing_options(
        &self,
        candidate: &Candidate,
        multiples: u8,
        position: &Position,
        most: usize,
    ) -> Result<Vec<Move>> {
        let mut options = Vec::new();
        for moves in &self.moves {
            let good = moves.relation.clone() & candidate.automaton.of(&self.there);
            let Some((x, y)) = moves.multiple else {
                options.extend(self.results(moves, &good, position, most)?.into_iter().map(Move::from));
                continue;
            };
            // The lemma looks only at the first few multiples and the last few.
            let (heap, unit) = (&position[x], &position[y]);
            let near =
                (0..multiples).filter(|_| !unit.is_zero()).flat_map(|j| [heap - unit * j, heap % unit + unit * j]);
            let dfa = self.engine.compile(&good)?;
            let fixed = [self.here.as_slice(), &[self.there[x]]].concat();
            for left in near.filter(|left| *left >= Int::ZERO) {
                for mut others in self.engine.completions(
                    &dfa,
                    &fixed,
                    &[position.as_slice(), std::slice::from_ref(&left)].concat(),
                    1,
                )? {
                    others.insert(x, left.clone());
                    options.push(Sum::from(Position::from(others)).into());
                }
            }
        }
        Ok(options)
    }

    /// Whether a move like Euclid's might also win with a multiple that the lemma does not look at.
    fn has_distant_target(&self, candidate: &Candidate, multiples: u8, position: &Position) -> Result<bool> {
        for (moves, multiple) in self.moves.iter().filter_map(|moves| Some((moves, moves.multiple?))) {
            let [amount, left, unit] = self.multiple_forms(multiple);
            let is_distant = [amount, left].map(|form| Logic::at_most(&(&unit * &multiples.into()), &form));
            let good = moves.relation.clone() & candidate.automaton.of(&self.there) & Logic::all(is_distant);
            if !self.results(moves, &good, position, 1)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The sum's Grundy value, and options of value 0: all of them, or at least `most`.
    fn zero_options(&self, candidate: &Candidate, sum: &Sum, most: usize) -> Result<Option<(Int, Vec<Move>)>> {
        let graph = self.engine.automaton_of(&candidate.automaton)?;
        let values = sum
            .parts
            .iter()
            .map(|part| Ok(self.engine.completions(graph, &self.here, &part.position, 1)?.concat().pop()));
        let Some(values) = values.collect::<Result<Option<Vec<Int>>>>()? else { return Ok(None) };
        let odd = sum.parts.iter().zip(&values).filter(|(part, _)| part.copies % 2 == 1);
        let total = odd.fold(Int::ZERO, |total, (_, value)| total ^ value);
        let (mut options, xor) = (Vec::new(), self.xor());
        for moves in self.moves.iter().filter(|_| !total.is_zero()) {
            let valued = self.engine.compile(&self.option_value(candidate, moves, &xor))?.into();
            for (index, (part, value)) in sum.parts.iter().zip(&values).enumerate() {
                let wanted = [part.position.as_slice(), &[value ^ &total]].concat();
                let results = self.results(moves, &valued, &wanted, most.saturating_sub(options.len()))?;
                options.extend(results.iter().map(|result| Move::from(sum.replacing(index, result))));
            }
        }
        Ok(Some((total, options)))
    }
}
