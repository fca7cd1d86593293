//! Answers positions of any size from a proved period.

use std::collections::BTreeSet;

use mexly_check::periodic::{Measure, Take};
use mexly_context::{ByPlayer, Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, Position, Rules, Sum, options};
use mexly_solve::{Fate, Solution};

use super::ProvedPeriod;

/// Judges an option by its number and its score.
type Wanted<'a> = &'a dyn Fn(i64, &Int) -> bool;

impl ProvedPeriod {
    pub(super) fn number(&self, heap: &Int) -> i64 {
        let sequence = &self.sequence;
        match u64::try_from(heap) {
            Ok(heap) => sequence.get(heap),
            Err(_) => sequence.table.get(sequence.representative(remainder(heap, sequence.period))),
        }
    }

    fn nim_sum(&self, sum: &Sum) -> i64 {
        sum.parts
            .iter()
            .filter(|part| part.copies % 2 == 1)
            .fold(0, |total, part| total ^ self.number(&part.position[0]))
    }

    pub(super) fn solution(&self, rules: &Rules, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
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
                let room = room_for_moves(sum).saturating_sub(moves.len());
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

    /// Up to `room` of the wanted options of one heap, and whether there may be more.
    pub(super) fn moves(
        &self,
        rules: &Rules,
        heap: &Int,
        player: Player,
        wanted: Wanted<'_>,
        room: usize,
        context: &Context,
    ) -> Result<(Vec<Sum>, bool)> {
        let mut found = Vec::new();
        let mut more = false;
        if *heap < Int::from(self.shape.settled) {
            let options = options(rules, std::slice::from_ref(heap), player, context)?.into_iter();
            found.extend(
                options.filter(|option| wanted(self.nim_sum(&option.to), &option.score)).map(|option| option.to),
            );
        } else {
            for take in &self.shape.takes[player] {
                let lefts = self.wanted_remains(heap, take, wanted, context).take(room + 1 - found.len().min(room));
                found.extend(lefts.map(|left| heaps([left])));
                context.check()?;
            }
            let mut ticker = context.ticker();
            for split in &self.shape.splits {
                // Splits whose smaller part is larger than this repeat the earlier ones.
                let end = split.least_part.max(self.sequence.preperiod) + self.sequence.period;
                let rest = heap - split.taken;
                for part in (split.least_part..end).take_while(|part| Int::from(2 * part) <= rest) {
                    ticker.tick()?;
                    if found.len() <= room && wanted(self.sequence.get(part) ^ self.number(&(&rest - part)), &Int::ZERO)
                    {
                        found.push(heaps([part.into(), &rest - part]));
                        more |= part >= self.sequence.preperiod && Int::from(2 * (part + self.sequence.period)) <= rest;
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
    fn wanted_remains<'a>(
        &'a self,
        heap: &Int,
        take: &Take,
        wanted: Wanted<'a>,
        context: &'a Context,
    ) -> impl Iterator<Item = Int> + 'a {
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
        let rounds =
            std::iter::repeat_n(cycle.clone(), usize::try_from(count / sequence.period + 1).unwrap_or(usize::MAX));
        let rounds = rounds.take_while({
            let stretches = stretches.clone();
            move |cycle| context.check().is_ok() && stretches(cycle.clone()).any(|(_, wanted)| wanted)
        });
        opening
            .chain(rounds.flat_map(stretches))
            .scan(0, move |offset, (len, wanted)| {
                let start = std::mem::replace(offset, *offset + len);
                (start < count).then(|| if wanted { start..(start + len).min(count) } else { 0..0 })
            })
            .flatten()
            .map(move |offset| &lowest + offset)
    }
}

/// Long positions get fewer moves, so that an answer stays below about 100 MB.
fn room_for_moves(sum: &Sum) -> usize {
    (100_000_000 / (2 * sum.bytes() + 1)).clamp(1, Solution::MOST_MOVES)
}

fn heaps(sizes: impl IntoIterator<Item = Int>) -> Sum {
    sizes.into_iter().map(|size| Position::from_iter([size])).collect()
}

fn remainder(heap: &Int, period: u64) -> u64 {
    u64::try_from(heap % Int::from(period)).unwrap_or(0)
}
