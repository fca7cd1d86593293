//! The conditions that make an automaton *the* P-positions, or *the* Grundy values, of a game that ends.

use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Expr, MoveRule, Node, Play, Relation};

use super::game::{GameAutomata, MoveRelation};
use super::graph::ValueGraph;
use super::machine::{Machine, Track};
use super::reader::{Built, TrackSum};
use crate::{Failure, Verdict, ensure};

const MOST_BLOCKED: u64 = 100;
/// Outside base 2, xor is listed pair by pair for the values below this power of two.
const LISTED_XOR: i32 = 16;
/// With fewer heaps, looking for rotated moves saves nothing.
const LEAST_CIRCLE: usize = 5;

impl GameAutomata<'_> {
    /// `losing` is the set of P-positions. Moves like Euclid's are followed for `multiples` steps.
    pub fn check_outcomes(&self, losing: &Machine, multiples: u8) -> Verdict<()> {
        for (positions, fault) in self.outcome_faults(losing, multiples)? {
            ensure!(positions.is_empty(), "{fault}");
        }
        Ok(())
    }

    /// Each way in which `losing` can fail to be the P-positions, and the positions where it may.
    pub fn outcome_faults(&self, losing: &Machine, multiples: u8) -> Verdict<Vec<(Machine, &'static str)>> {
        let (reader, builder) = (self.reader, self.reader.builder);
        ensure!(!self.rules.moves.iter().any(MoveRule::splits), "the outcomes of parts do not decide their sum");
        let ended = builder.minus(losing, &self.open)?;
        let wrong_ends = builder.or(&builder.minus(&ended, &self.lost)?, &builder.minus(&self.lost, &ended)?)?;
        let mut faults = vec![(wrong_ends, "the automaton is wrong where play is over")];
        let target = builder.moved(losing, self.here, &self.there);
        let (open_losing, open_winning) = (builder.and(&self.open, losing)?, builder.minus(&self.open, losing)?);
        let is_misere = self.rules.play == Play::Misere;
        let wins = if self.rules.block == 0 {
            faults.push((self.may_join(&open_losing, &target, multiples)?, "a move joins two losing positions"));
            let mut wins = self.surely_reach(&target, multiples)?;
            if is_misere {
                let can_move = self.surely_reach(&Machine::constant(true), multiples)?;
                faults.push((builder.minus(&open_losing, &can_move)?, "a losing position has no move"));
                let may_move = reader.union(&self.moves, |moves| Ok(builder.exists(&self.there, &moves.relation)?))?;
                wins = builder.or(&wins, &builder.not(&may_move)?)?;
            }
            wins
        } else {
            ensure!(!self.takes_multiples(), "multiples cannot be counted for blocking");
            let all_moves = reader.union(&self.moves, |moves| Ok(moves.relation.clone()))?;
            let mut wins = match (&self.rules.unknown_block, self.rules.block) {
                (Some(most), _) => self.reach_more_than(most, &target)?,
                (None, most @ ..=MOST_BLOCKED) => self.reach_at_least(most as usize + 1, &target)?,
                (None, _) => return Err(Failure::rejected(format!("more than {MOST_BLOCKED} options may be blocked"))),
            };
            if is_misere {
                wins = builder
                    .or(&wins, &builder.not(&builder.exists(&self.there, &builder.minus(&all_moves, &target)?)?)?)?;
            }
            faults.push((builder.and(&open_losing, &wins)?, "a losing position has too many losing options"));
            wins
        };
        faults.push((builder.minus(&open_winning, &wins)?, "a winning position has no winning move"));
        Ok(faults)
    }

    /// Positions with at least `needed` distinct options in `target`, counted rule by rule.
    fn reach_at_least(&self, needed: usize, target: &Machine) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        let mut at_least = Vec::from_iter((0..=needed).map(|count| Machine::constant(count == 0)));
        let mut counted = Machine::constant(false);
        for moves in &self.moves {
            let uncounted = builder.minus(&builder.and(&moves.relation, target)?, &counted)?;
            counted = builder.or(&counted, &uncounted)?;
            let before = at_least.clone();
            for added in 1..=needed {
                let adding = builder.at_least(added as u32, &self.there, &uncounted)?;
                for (total, earlier) in at_least[added..].iter_mut().zip(&before) {
                    *total = builder.or(total, &reader.provided(&adding, || Ok(earlier.clone()))?)?;
                }
            }
        }
        Ok(at_least.swap_remove(needed))
    }

    /// The amount that a move like Euclid's takes, and its unit y.
    pub fn amount_and_unit(&self, (falling, unit): (usize, usize)) -> (TrackSum, TrackSum) {
        (TrackSum::of(self.here[falling]).minus(&TrackSum::of(self.there[falling])), TrackSum::of(self.here[unit]))
    }

    pub fn takes_few(&self, multiple: (usize, usize), multiples: u8) -> Built {
        let (amount, unit) = self.amount_and_unit(multiple);
        self.reader.union(1..multiples, |k| self.reader.compare(&amount, Relation::Equal, &unit.times(k)))
    }

    /// Holds at least at those of `sources` that have a move to `target`.
    fn may_join(&self, sources: &Machine, target: &Machine, multiples: u8) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        reader.union(&self.moves, |moves| {
            let mut joining = builder.and(&builder.and(&moves.relation, sources)?, target)?;
            if let Some(multiple) = moves.multiple {
                let (amount, unit) = self.amount_and_unit(multiple);
                let takes_many = reader.compare(&amount, Relation::GreaterOrEqual, &unit.times(multiples))?;
                joining = builder.and(&joining, &builder.or(&self.takes_few(multiple, multiples)?, &takes_many)?)?;
            }
            Ok(builder.exists(&self.there, &joining)?)
        })
    }

    /// The result's tracks for the coordinates that moves set anew, as in Fibonacci nim. They are best hidden first.
    fn limits(&self) -> Vec<Track> {
        let is_set_anew = |axis: usize| {
            let results =
                self.rules.moves.iter().flat_map(|rule| &rule.result).flat_map(|part| part.coordinates.get(axis));
            !results
                .flat_map(|expr| Node::Expr(expr).descendants())
                .any(|node| matches!(node, Node::Expr(&Expr::Coordinate(read)) if read == axis))
        };
        (0..self.there.len()).filter(|&axis| is_set_anew(axis)).map(|axis| self.there[axis]).collect()
    }

    /// With each coordinate in the place of the next, in the position and in the result.
    fn rotated(&self, machine: &Machine) -> Machine {
        let next = [self.here, &self.there].map(|tracks| [&tracks[1..], &tracks[..1]].concat());
        self.reader.builder.moved(machine, &[self.here, &self.there].concat(), &next.concat())
    }

    /// Positions that certainly have a move to `target`: all of them, but for bounded moves and those like Euclid's.
    fn surely_reach(&self, target: &Machine, multiples: u8) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        let limits = if builder.system.is_classical() { Vec::new() } else { self.limits() };
        let mut rotations: Vec<(Machine, Machine)> = Vec::new();
        // On a circle of heaps, a rotated move serves the rotated positions.
        let is_circle = self.here.len() >= LEAST_CIRCLE && builder.is_same(target, &self.rotated(target))?;
        reader.union(&self.moves, |moves| {
            if is_circle && moves.multiple.is_none() && moves.sure.is_empty() {
                for (relation, reach) in &rotations {
                    if builder.is_same(relation, &moves.relation)? {
                        return Ok(reach.clone());
                    }
                }
                let reach = builder.surely_exists(&self.there, &builder.and(&moves.relation, target)?)?;
                let turned =
                    |(relation, reach): &(Machine, Machine)| Some((self.rotated(relation), self.rotated(reach)));
                rotations = std::iter::successors(Some((moves.relation.clone(), reach.clone())), turned)
                    .take(self.here.len())
                    .collect();
                return Ok(reach);
            }
            let Some((falling, unit)) = moves.multiple else {
                return self.surely(moves, |relation| {
                    Ok(builder
                        .surely_exists(&self.there, &builder.exists(&limits, &builder.and(relation, target)?)?)?)
                });
            };
            let good = builder.and(&moves.relation, target)?;
            let directly =
                builder.exists(&self.there, &builder.and(&good, &self.takes_few((falling, unit), multiples)?)?)?;
            // If every r < y has a good move that leaves some r + j*y, so has the true remainder.
            let (left, y) = (TrackSum::of(self.there[falling]), TrackSum::of(self.here[unit]));
            let some_remainder_fails = reader.locally(|| {
                let remainder = TrackSum::of(reader.fresh()?);
                let served = reader.union(0..multiples, |j| {
                    let leaves = reader.compare(&left, Relation::Equal, &remainder.plus(&y.times(j)))?;
                    Ok(builder.exists(&self.there, &builder.and(&good, &leaves)?)?)
                })?;
                Ok(builder.minus(&reader.compare(&remainder, Relation::Less, &y)?, &served)?)
            })?;
            let has_unit = reader.compare(&y, Relation::Greater, &TrackSum::default())?;
            Ok(builder.or(&directly, &builder.minus(&has_unit, &some_remainder_fails)?)?)
        })
    }

    /// Any value that `values` gives is shown to be the mex of its options', or the cap if that is less. So by
    /// induction it gives no position two. Codes are in the order of their values, and can stand for them here.
    pub fn check_values(&self, values: ValueGraph<'_>) -> Verdict<()> {
        let (reader, builder) = (self.reader, self.reader.builder);
        let (graph, value, codes) = (values.machine, values.track, values.codes(reader)?);
        let splits = self.rules.moves.iter().any(MoveRule::splits);
        ensure!(!splits || values.coding.is_numeral(), "the codes of parts do not give the value of their sum");
        ensure!(builder.is_within(graph, &codes)?, "the automaton gives a code that stands for no value");
        ensure!(!self.takes_multiples(), "multiples give no Grundy values");
        let is_total = builder.is_same(&builder.exists(&[value], graph)?, &self.domain)?;
        ensure!(is_total, "the automaton gives a position no value");
        let values_of = |moves, relation: &Machine| self.values_of_options(moves, relation, graph, value);
        let mut offered = reader.union(&self.moves, |moves| values_of(moves, &moves.relation))?;
        let kept = builder.and(&values.exact_part(reader)?, &offered)?;
        ensure!(kept.is_empty(), "a position has the value of one of its options");
        if self.moves.iter().any(|moves| !moves.sure.is_empty()) {
            offered = reader.union(&self.moves, |moves| self.surely(moves, |relation| values_of(moves, relation)))?;
        }
        let below_value = reader.locally(|| {
            let own = reader.fresh()?;
            let is_below = reader.compare(&TrackSum::of(value), Relation::Less, &TrackSum::of(own))?;
            Ok(builder.and(&builder.moved(graph, &[value], &[own]), &is_below)?)
        })?;
        let below_value = builder.and(&below_value, &codes)?;
        ensure!(builder.is_within(&below_value, &offered)?, "a position lacks an option of some smaller value");
        Ok(())
    }

    /// Pairs each position with the values of the options that `relation` gives it, on the tracks of `moves`.
    fn values_of_options(&self, moves: &MoveRelation, relation: &Machine, graph: &Machine, value: Track) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        reader.locally(|| {
            let [so_far, own] = [reader.fresh()?, reader.fresh()?];
            let (mut options, mut has_value) = (relation.clone(), false);
            for (part, counts) in &moves.parts {
                let values = builder.moved(graph, self.here, part);
                if *counts && has_value {
                    let earlier = builder.moved(&options, &[value], &[so_far]);
                    let both = builder.and(&earlier, &builder.moved(&values, &[value], &[own]))?;
                    options = builder.and(&both, &self.xor([so_far, own, value], graph)?)?;
                } else if *counts {
                    (options, has_value) = (builder.and(&options, &values)?, true);
                }
                options = builder.exists(&[part.as_slice(), &[so_far, own]].concat(), &options)?;
            }
            if has_value {
                return Ok(options);
            }
            reader.provided(&options, || reader.compare(&TrackSum::of(value), Relation::Equal, &TrackSum::default()))
        })
    }

    /// The third track, on which `graph` has its values, is the xor of the others.
    fn xor(&self, tracks: [Track; 3], graph: &Machine) -> Built {
        let (reader, builder) = (self.reader, self.reader.builder);
        if builder.system == Numeration::BINARY {
            return Ok(builder.bitwise(tracks, |a, b| a ^ b)?);
        }
        let is_listed = reader.compare(&TrackSum::of(tracks[2]), Relation::Less, &TrackSum::number(LISTED_XOR))?;
        ensure!(builder.is_within(graph, &is_listed)?, "the xor of large values needs base 2");
        let triple = |a, b| reader.equal(&TrackSum::all(&tracks), &[a, b, a ^ b].map(TrackSum::number));
        reader.union(0..LISTED_XOR, |a: i32| reader.union(0..LISTED_XOR, |b: i32| triple(a, b)))
    }
}
