//! Answers positions of any size from a proved automaton, and counts and sums over a box of them.

use std::collections::BTreeMap;

use mexly_check::ProvedQuantity;
use mexly_check::automatic::ValueCoding;
use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::bit_length;
use mexly_rules::{Move, Part, Position, Relation, Sum, distinct};
use mexly_solve::table::Axis;
use mexly_solve::{Fate, Solution, WinningMove};

use super::UnsupportedSyntax::{Always, InThisSystem};
use super::model::MoveFormula;
use super::{Bindings, Candidate, GameLogic, Translation, UnsupportedSyntax};
use crate::automata::{Linear, Logic, Tally, Var};
use crate::{CountQuery, Counts};

const MOST_DIGITS: usize = 20_000;
/// Fewer moves are listed when the heaps are so large that they would take more bits than this.
const MOST_LISTED_BITS: usize = 1 << 21;
/// Positions are counted by value only when all values are below this.
const MOST_CLASSES: usize = 256;

/// Some moves, and whether the bounds on the moves leave room for others.
type Options = (Vec<Move>, bool);

impl GameLogic<'_> {
    pub fn answer(&self, candidate: &Candidate, multiples: u8, sum: &Sum) -> Result<Option<Solution>> {
        let candidate = &self.uncapped(candidate)?;
        let is_bounded = |part: &Part| self.bounds.iter().all(|&(axis, bound)| part.position[axis] <= bound.into());
        let bits = sum.parts.iter().flat_map(|part| &part.position).map(bit_length).max().unwrap_or(0);
        if bits > MOST_DIGITS * 10 / 3 {
            return Err(Error::too_large(format!("an automaton answers heaps of up to {MOST_DIGITS} digits")));
        }
        let most = Solution::MOST_MOVES.min(MOST_LISTED_BITS / bits.max(1));
        let losing_options = |position: &[Int], most| self.losing_options(candidate, multiples, position, most);
        let (grundy, loses, (mut options, is_partial)) = match (candidate.about, sum.single()) {
            _ if !sum.parts.iter().all(is_bounded) => return Ok(None),
            (ProvedQuantity::Outcomes, None) => return Ok(None),
            (ProvedQuantity::Outcomes, Some(position)) => {
                let loses = self.engine.accepts(self.engine.automaton_of(&candidate.automaton)?, position);
                (None, loses, if loses { Default::default() } else { losing_options(position, most + 1)? })
            }
            (ProvedQuantity::Values, _) => {
                let Some((value, options)) = self.zero_options(candidate, sum, most + 1)? else { return Ok(None) };
                (Some(value.clone()), value.is_zero(), options)
            }
        };
        let may_be_distant = self.takes_multiples() && !loses;
        let mut more_moves = may_be_distant && self.has_distant_target(candidate, multiples, &sum.parts[0].position)?;
        more_moves |= is_partial || options.len() > most;
        options = distinct(options);
        // Under blocking, each move lists options of its own.
        let listed = if self.rules.block == 0 { most } else { most.min(self.rules.block as usize + 20) };
        more_moves |= options.len() > listed;
        let winning = |Move { to, .. }| {
            let target = to.single().filter(|_| self.rules.block > 0);
            let block = target.map_or(Ok(Vec::new()), |target| losing_options(target, most).map(|found| found.0))?;
            Ok(WinningMove { to, block: distinct(block).into_iter().map(|option| option.to).collect() })
        };
        let moves = options.into_iter().take(listed).map(winning).collect::<Result<_>>()?;
        Ok(Some(Solution { more_moves, ..Solution::impartial(Fate::from_win(!loses), grundy, moves) }))
    }

    /// Capped values do not add, so only the outcomes are read from them.
    fn uncapped(&self, candidate: &Candidate) -> Result<Candidate> {
        if !candidate.is_capped() {
            return Ok(candidate.clone());
        }
        Ok(Candidate::new(ProvedQuantity::Outcomes, self.engine.compile_over(&self.is_losing(candidate), &self.here)?))
    }

    /// Up to `most` results of `moves` that satisfy `logic`, once the variables from 0 have `values`.
    pub fn results(&self, moves: &MoveFormula, logic: &Logic, values: &[Int], most: usize) -> Result<Vec<Sum>> {
        let fixed = Vec::from_iter(0..values.len() as Var);
        let found = self.engine.completions(&self.engine.compile(logic)?, &fixed, values, most)?;
        let part = |(numbers, part): (&[Int], &(_, u64))| Part { position: numbers.into(), copies: part.1 };
        let sum = |all: &Vec<Int>| Sum { parts: all.chunks(self.here.len()).zip(&moves.parts).map(part).collect() };
        Ok(found.iter().map(sum).collect())
    }

    fn losing_options(&self, candidate: &Candidate, multiples: u8, position: &[Int], most: usize) -> Result<Options> {
        let (mut options, mut is_partial) = (Vec::new(), false);
        for (index, moves) in self.moves.iter().enumerate() {
            let good = |relation: &Logic| relation.clone() & candidate.automaton.of(&self.there);
            let Some((x, y)) = moves.multiple else {
                let (results, has_more) = self.true_results((index, candidate), good, position, most)?;
                options.extend(results.into_iter().map(Move::from));
                is_partial |= has_more;
                continue;
            };
            // The lemma looks only at the first few multiples and the last few.
            let (heap, unit) = (&position[x], &position[y]);
            let near =
                (0..multiples).filter(|_| !unit.is_zero()).flat_map(|j| [heap - unit * j, heap % unit + unit * j]);
            let dfa = self.engine.compile(&good(&moves.relation))?;
            let fixed = [self.here.as_slice(), &[self.there[x]]].concat();
            for left in near.filter(|left| *left >= Int::ZERO) {
                let known = [position, std::slice::from_ref(&left)].concat();
                for mut others in self.engine.completions(&dfa, &fixed, &known, 1)? {
                    others.insert(x, left.clone());
                    options.push(Sum::from(Position::from(others)).into());
                }
            }
        }
        Ok((options, is_partial))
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
    fn zero_options(&self, candidate: &Candidate, sum: &Sum, most: usize) -> Result<Option<(Int, Options)>> {
        let values = sum.parts.iter().map(|part| candidate.value_at(self.engine, &part.position));
        let Some(values) = values.collect::<Result<Option<Vec<Int>>>>()? else { return Ok(None) };
        let odd = sum.parts.iter().zip(&values).filter(|(part, _)| part.copies % 2 == 1);
        let total = odd.fold(Int::ZERO, |total, (_, value)| total ^ value);
        let (mut options, mut is_partial, xor) = (Vec::new(), false, self.xor());
        for (rule, moves) in self.moves.iter().enumerate().filter(|_| !total.is_zero()) {
            let valued = |relation: &Logic| self.option_value(candidate, moves, relation, &xor);
            let possible = self.engine.compile(&valued(&moves.relation))?.into();
            for (index, (part, value)) in sum.parts.iter().zip(&values).enumerate() {
                let wanted = [part.position.as_slice(), &[candidate.code_of(self.engine, &(value ^ &total))]].concat();
                let most = most.saturating_sub(options.len());
                let (results, has_more) = if moves.lemmas.is_empty() {
                    (self.results(moves, &possible, &wanted, most)?, false)
                } else {
                    self.true_results((rule, candidate), valued, &wanted, most)?
                };
                is_partial |= has_more;
                options.extend(results.iter().map(|result| Move::from(sum.replacing(index, result))));
            }
        }
        Ok(Some((total, (options, is_partial))))
    }

    /// `None` if the box leaves the proof's bounds, or if the filter or the sum cannot be translated.
    pub fn count(&self, candidate: &Candidate, census: &CountQuery<'_>) -> Result<Option<Counts>> {
        let candidate = &self.uncapped(candidate)?;
        let range = |(&var, axis): (&Var, &Axis)| match *axis {
            Axis::Range { first, last } => Some((var, first, last)),
            Axis::Fresh => None,
        };
        let limits: Vec<_> = self.here.iter().zip(&census.region.axes).filter_map(range).collect();
        let is_inside = |&(axis, bound): &(usize, u32)| {
            limits.iter().any(|limit| limit.0 == axis as Var && limit.2 <= bound.into())
        };
        let term = self.translator.var();
        let (counted, sums) = match self.census_formulas(census, term) {
            Err(UnsupportedSyntax::Limit(error)) => return Err(error),
            Ok(formulas) if self.bounds.iter().all(is_inside) => formulas,
            _ => return Ok(None),
        };
        let losing = self.is_losing(candidate);
        let counted = self.named("counted", if census.p_positions_only { counted & losing.clone() } else { counted });
        let tally = |logic: Logic, summed: Option<Var>| -> Result<Tally> {
            let dfa = self.engine.compile_over(&(counted.clone() & logic), &self.here)?;
            self.engine.tally(&dfa, &limits, summed)
        };
        let (positions, p_positions) = (tally(Logic::Truth(true), None)?.count, tally(losing, None)?.count);
        let mut counts = Counts { positions, p_positions, ..Counts::default() };
        if let Some([gains, losses]) = sums {
            counts.sum = Some(tally(gains, Some(term))?.total - tally(losses, Some(term))?.total);
        }
        if candidate.about == ProvedQuantity::Values {
            let Tally { count, mut total, largest, .. } = tally(self.graph(candidate), Some(self.value))?;
            let largest = candidate.value_of(self.engine, largest);
            // Logarithms are few within any box, and their codes do not add.
            let is_logarithm = matches!(candidate.coding, ValueCoding::Ones(_));
            if is_logarithm || !self.engine.is_satisfiable(&self.values_from(candidate, MOST_CLASSES))? {
                let mut classes = BTreeMap::new();
                for value in (0u64..).take_while(|&value| Int::from(value) <= largest) {
                    let Tally { count, .. } = tally(self.has_constant_value(candidate, value), None)?;
                    classes.extend((!count.is_zero()).then_some((value, count)));
                }
                total = classes.iter().map(|(&value, count)| count * value).sum();
                counts.by_value = Some(classes);
            }
            (counts.max_value, counts.sum_of_values) = ((!count.is_zero()).then_some(largest), Some(total));
        }
        Ok(Some(counts))
    }

    /// The positions to count; and where `term` is the summed expression, and where its negative.
    fn census_formulas(&self, census: &CountQuery<'_>, term: Var) -> Translation<(Logic, Option<[Logic; 2]>)> {
        let (translator, bindings) = (self.translator.restarted(), Bindings::at(&self.here));
        let known_orbits = translator.orbits.borrow().len();
        let mut counted = self.domain.clone();
        for ((coordinate, &var), axis) in self.rules.coordinates.iter().zip(&self.here).zip(&census.region.axes) {
            if *axis == Axis::Fresh {
                let default = coordinate.default.as_ref().ok_or(Always("a coordinate without a default"))?;
                counted = counted & translator.equals(default, &bindings, var)?;
            }
        }
        if let Some(filter) = census.filter {
            counted = counted & translator.condition(filter, &bindings)?;
        }
        let equals = |expr, form: &Linear| translator.compared(expr, &bindings, Relation::Equal, form);
        let signed =
            |expr| Translation::Ok([equals(expr, &Linear::var(term))?, equals(expr, &Linear::var(term).negated())?]);
        let sums = census.sum.map(signed).transpose()?;
        for fault in translator.orbits.borrow()[known_orbits..].iter().flat_map(|orbit| &orbit.faults) {
            if self.engine.is_satisfiable(fault)? {
                return Err(InThisSystem("a recurrence".into()));
            }
        }
        Ok((counted, sums))
    }
}
