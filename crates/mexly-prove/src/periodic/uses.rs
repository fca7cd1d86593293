//! The uses of a proved period: positions of any size, and counts over a range of heaps of any length.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mexly_check::periodic::{Measure, PeriodicSequence, Take};
use mexly_check::{Conjecture, Failure, Statement};
use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Evaluator, Move, Position, Rules, Sum, options};
use mexly_solve::table::{Axis, Cell};
use mexly_solve::{Fate, Solution};

use super::{Generalisation, ProvedPeriod};
use crate::{CountQuery, Counts, Pattern, Period};

/// Judges an option by its number and its score.
type Wanted<'a> = &'a dyn Fn(i64, &Int) -> bool;

impl Pattern for ProvedPeriod {
    fn explain(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        self.induction(rules, true, context)
    }

    fn explain_values(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        self.induction(rules, false, context)
    }

    fn period(&self) -> Option<Period> {
        Some(Period { preperiod: self.sequence.preperiod, period: self.sequence.period, saltus: 0 })
    }

    fn generalisation(&self, rules: &Rules, statement: &Statement) -> Option<Generalisation> {
        let Statement::Periodic(statement) = statement else { return None };
        Generalisation::of(rules, &self.shape, statement)
    }

    fn exceptions(&self) -> Box<dyn Iterator<Item = Range<u64>> + '_> {
        Box::new(self.exceptions.iter().map(|(heaps, _)| heaps.clone()))
    }

    fn cell(&self, position: &[Int], _: &Context) -> Result<Option<Cell>> {
        let number = self.number(&position[0]);
        let fate = |player| Fate::from_win(Measure::wins_first(number, player));
        Ok(Some(match self.sequence.measure {
            Measure::Grundy => Cell::Grundy(number.unsigned_abs()),
            Measure::Outcome => Cell::Fates(ByPlayer::from_fn(fate)),
            Measure::Lead => Cell::Stops(ByPlayer([number.into(), -Int::from(number)])),
        }))
    }

    fn count(&self, rules: &Rules, census: &CountQuery<'_>, context: &Context) -> Result<Option<Counts>> {
        let sequence = &self.sequence;
        let &[Axis::Range { first, last }] = census.region.axes.as_slice() else { return Ok(None) };
        let (first, end) = (i128::from(first), i128::from(last) + 1);
        let counted = |number: i64| !census.p_positions_only || sequence.measure.is_losing(number);
        let mut by_number = BTreeMap::<i64, i128>::new();
        let mut sum = Int::ZERO;
        let mut ticker = context.ticker();
        if census.filter.is_none() && census.sum.is_none() {
            let period = i128::from(sequence.period);
            for (heaps, period) in [(0..sequence.preperiod, None), (sequence.cycle(), Some(period))] {
                for (run, number) in sequence.table.runs(heaps).filter(|run| counted(run.1)) {
                    ticker.tick()?;
                    let (start, len) = (i128::from(run.start), i128::from(run.end - run.start));
                    let below = |bound: i128| match ((bound - start).max(0), period) {
                        (past, Some(period)) => past / period * len + (past % period).min(len),
                        (past, None) => past.min(len),
                    };
                    *by_number.entry(number).or_default() += (below(end) - below(first)).max(0);
                }
            }
        } else {
            let question = Conjecture {
                losing: None,
                value: census.sum.cloned(),
                restriction: census.filter.cloned(),
                grundy: None,
            };
            let horizon = match sequence.horizon(rules, &question, context) {
                Ok(horizon) => horizon,
                Err(Failure::Rejected(_)) => return Ok(None),
                Err(Failure::Error(error)) => return Err(error),
            };
            let (start, step) = (i128::from(horizon.start).max(first), i128::from(horizon.period));
            let term = |heap: i128, expr| Evaluator::new(rules, &[heap.into()], context).int(expr);
            // From `start` on, each heap stands for its whole progression.
            for heap in first..end.min(start + step) {
                ticker.tick()?;
                let number = sequence.get(heap as u64);
                let passes = |filter| Evaluator::new(rules, &[heap.into()], context).holds(filter);
                if !counted(number) || !census.filter.map_or(Ok(true), passes)? {
                    continue;
                }
                let later = if heap < start { 0 } else { (end - 1 - heap) / step };
                *by_number.entry(number).or_default() += later + 1;
                if let Some(expr) = census.sum {
                    sum += (term(heap, expr)? + term(heap + later * step, expr)?) * (later + 1) / 2;
                }
            }
        }
        by_number.retain(|_, count| *count > 0);
        let losing = by_number.iter().filter(|(number, _)| sequence.measure.is_losing(**number));
        let values = (sequence.measure == Measure::Grundy).then_some(&by_number);
        Ok(Some(Counts {
            positions: by_number.values().sum::<i128>().into(),
            p_positions: losing.map(|(_, count)| count).sum::<i128>().into(),
            max_value: values.and_then(|values| values.keys().next_back()).map(|&value| value.into()),
            sum_of_values: values.map(|values| values.iter().map(|(&value, &count)| Int::from(value) * count).sum()),
            by_value: values.map(|values| values.iter().map(|(&value, &count)| (value as u64, count.into())).collect()),
            sum: census.sum.map(|_| sum),
        }))
    }

    fn solve(&self, rules: &Rules, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
        let measure = self.sequence.measure;
        if measure != Measure::Grundy && sum.single().is_none() {
            return Ok(None);
        }
        let total = self.nim_sum(sum);
        let mut solution = Solution::default();
        for player in Player::BOTH {
            let mut moves = Vec::new();
            let mut seen = BTreeSet::new();
            for (index, part) in sum.parts.iter().enumerate().filter(|(_, part)| seen.insert(&part.position)) {
                let heap = &part.position[0];
                context.check()?;
                let target = total ^ self.number(heap);
                let wanted = |number: i64, score: &Int| match measure {
                    Measure::Grundy => number == target,
                    Measure::Outcome => !Measure::wins_first(number, player.opponent()),
                    Measure::Lead => score - number == total.into(),
                };
                if measure == Measure::Grundy && total == 0 {
                    break;
                }
                let room = Solution::room_for_moves(sum).saturating_sub(moves.len());
                let (found, more) = self.moves(rules, heap, player, &wanted, room, context)?;
                moves.extend(found.iter().map(|to| Move::from(sum.replacing(index, to))));
                solution.more_moves |= more;
                if measure == Measure::Lead {
                    let wins = |number: i64, score: &Int| *score > number.into();
                    let (found, more) = self.moves(rules, heap, player, &wins, room, context)?;
                    solution.wins_on_points[player] = BTreeSet::from_iter(found).into_iter().collect();
                    solution.more_wins_on_points |= more;
                }
            }
            solution.moves[player] = mexly_rules::distinct(moves).into_iter().map(|option| option.to.into()).collect();
            solution.first[player] = match measure {
                Measure::Grundy => Fate::from_win(total != 0),
                Measure::Outcome => Fate::from_win(Measure::wins_first(total, player)),
                Measure::Lead if total == 0 => Fate::Draw,
                Measure::Lead => Fate::from_win(total > 0),
            };
        }
        solution.grundy = (measure == Measure::Grundy).then(|| total.into());
        solution.stops = (measure == Measure::Lead).then(|| ByPlayer([total.into(), (-total).into()]));
        Ok(Some(solution))
    }
}

impl ProvedPeriod {
    fn number(&self, heap: &Int) -> i64 {
        let sequence = &self.sequence;
        match u64::try_from(heap) {
            Ok(heap) => sequence.get(heap),
            Err(_) => sequence.table.get(sequence.representative(remainder(heap, sequence.period))),
        }
    }

    fn nim_sum(&self, sum: &Sum) -> i64 {
        let odd = sum.parts.iter().filter(|part| part.copies % 2 == 1);
        odd.fold(0, |total, part| total ^ self.number(&part.position[0]))
    }

    /// Up to `room` of the wanted options of one heap, and whether there may be more.
    fn moves(
        &self,
        rules: &Rules,
        heap: &Int,
        player: Player,
        wanted: Wanted<'_>,
        room: usize,
        context: &Context,
    ) -> Result<(Vec<Sum>, bool)> {
        let (mut found, mut more) = (Vec::new(), false);
        if *heap < Int::from(self.shape.settled) {
            let options = options(rules, std::slice::from_ref(heap), player, context)?.into_iter();
            let is_wanted = |option: &Move| wanted(self.nim_sum(&option.to), &option.score);
            found.extend(options.filter(is_wanted).map(|option| option.to));
        } else {
            for take in &self.shape.takes[player] {
                let lefts = self.remains(heap, take, wanted, context).take(room + 1 - found.len().min(room));
                found.extend(lefts.map(|left| heaps([left])));
                context.check()?;
            }
            let mut ticker = context.ticker();
            for split in &self.shape.splits {
                // Splits whose smaller parts are larger than this repeat the earlier ones.
                let PeriodicSequence { preperiod, period, .. } = self.sequence;
                let end = split.least_part.max(preperiod) + period;
                let thirds = if split.parts == 3 { (split.least_part..end).map(Some).collect() } else { vec![None] };
                for smallest in thirds {
                    let (rest, beside) = (
                        heap - split.taken - smallest.unwrap_or(0),
                        smallest.map_or(0, |part| self.sequence.get(part)),
                    );
                    for part in
                        (smallest.unwrap_or(split.least_part)..end).take_while(|part| Int::from(2 * part) <= rest)
                    {
                        ticker.tick()?;
                        let number = || beside ^ self.sequence.get(part) ^ self.number(&(&rest - part));
                        if found.len() <= room && wanted(number(), &Int::ZERO) {
                            found.push(heaps(smallest.map(Int::from).into_iter().chain([part.into(), &rest - part])));
                            let can_grow = |own| own >= preperiod && Int::from(own + part + 2 * period) <= rest;
                            more |= can_grow(part) || smallest.is_some_and(can_grow);
                        }
                    }
                }
            }
        }
        more |= found.len() > room;
        found.truncate(room);
        Ok((found, more))
    }

    /// The wanted heaps that `take` can leave, a stretch of equal numbers at a time. A limit cuts the
    /// list short, so the caller checks the limits afterwards.
    fn remains(&self, heap: &Int, take: &Take, wanted: Wanted<'_>, context: &Context) -> impl Iterator<Item = Int> {
        let sequence = &self.sequence;
        let lowest = (heap - take.last).max(Int::ZERO);
        let count = u64::try_from(heap - take.first - &lowest + Int::ONE).unwrap_or(0);
        let first = match u64::try_from(&lowest) {
            Ok(lowest) if lowest < sequence.preperiod => lowest,
            _ => sequence.representative(remainder(&lowest, sequence.period)),
        };
        let score = Int::from(take.score);
        let cycle = sequence.cycle();
        let stretches = move |heaps| {
            let score = score.clone();
            let mut ticker = context.ticker();
            let runs = sequence.table.runs(heaps).take_while(move |_| ticker.tick().is_ok());
            runs.map(move |(run, number)| (run.end - run.start, wanted(number, &score)))
        };
        let opening = stretches(first..cycle.end);
        // Going round again is pointless once a whole period has shown nothing.
        let (most, preview) = (usize::try_from(count / sequence.period + 1).unwrap_or(usize::MAX), stretches.clone());
        let has_wanted = move |cycle: &Range<u64>| context.check().is_ok() && preview(cycle.clone()).any(|run| run.1);
        let rounds = std::iter::repeat_n(cycle.clone(), most).take_while(has_wanted);
        let offsets = opening.chain(rounds.flat_map(stretches)).scan(0, move |offset, (len, wanted)| {
            let start = std::mem::replace(offset, *offset + len);
            (start < count).then(|| if wanted { start..(start + len).min(count) } else { 0..0 })
        });
        offsets.flatten().map(move |offset| &lowest + offset)
    }
}

pub(super) fn heaps(sizes: impl IntoIterator<Item = Int>) -> Sum {
    sizes.into_iter().map(|size| Position::from_iter([size])).collect()
}

fn remainder(heap: &Int, period: u64) -> u64 {
    u64::try_from(heap % Int::from(period)).unwrap_or(0)
}
