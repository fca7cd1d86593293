//! The checker's own computation of the number of each heap.

use std::collections::BTreeMap;

use foldhash::HashSet;
use mexly_context::{ByPlayer, Context, Error, Player, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Play, Rules, Ruleset};

use super::three_way::PairValues;
use super::{HeapMoves, HeapNumbers, Measure, Take};
use crate::{Failure, Verdict, ensure, sparse};

const TASK: &str = "checking heaps";

/// The numbers of the first `heaps` heaps, which include all that come before the rules settle.
pub(super) fn table(
    rules: &Rules,
    shape: &HeapMoves,
    measure: Measure,
    heaps: u64,
    context: &Context,
) -> Verdict<HeapNumbers> {
    let opening = opening(rules, shape, measure, context)?;
    if shape.splits.is_empty() {
        return Ok(subtracting(shape, measure, rules.play, &opening, heaps, context)?);
    }
    context.check_memory(u128::from(heaps) + 64 * u128::from(shape.settled))?;
    if let Some(digits) = octal_digits(shape, &opening) {
        // From `settled` on the two games have options of the same values, so only the opening can differ.
        let start = sparse::octal_values(&digits, opening.len(), context)?;
        if (0..).zip(&opening).all(|(heap, &value)| i64::from(start.get(heap)) == value) {
            let values = sparse::octal_values(&digits, heaps as usize, context)?;
            return Ok(HeapNumbers::Flat(heaps, Box::new(move |heap| values.get(heap))));
        }
    }
    Ok(splitting(shape, &opening, heaps, context)?)
}

/// The numbers of the heaps before the rules settle.
pub(super) fn opening(rules: &Rules, shape: &HeapMoves, measure: Measure, context: &Context) -> Verdict<Vec<i64>> {
    let mut opening = Vec::new();
    for heap in 0..shape.settled {
        context.check()?;
        opening.push(from_the_rules(rules, measure, heap, &opening, context)?);
    }
    Ok(opening)
}

/// One heap's number, from its options as the language lists them and the numbers of smaller heaps.
fn from_the_rules(rules: &Rules, measure: Measure, heap: u64, earlier: &[i64], context: &Context) -> Verdict<i64> {
    let position = [Int::from(heap)];
    if let Some(ending) = rules.ending(&position, context)? {
        let wins = ByPlayer::from_fn(|player| ending.is_win_for(player, rules.play));
        return Ok(if measure == Measure::Outcome { Measure::outcome(wins) } else { 0 });
    }
    let mut options = ByPlayer::<Vec<(i64, Int)>>::default();
    let (mut passes, mut grows) = (ByPlayer::both(false), false);
    for &player in rules.conventions().players() {
        rules.for_each_move(&position, player, context, &mut |option| {
            if option.to.single().is_some_and(|to| to[..] == position) {
                passes[player] = true;
                return Ok(());
            }
            let mut sum = 0;
            for part in &option.to.parts {
                match usize::try_from(&part.position[0]).ok().and_then(|part| earlier.get(part)) {
                    Some(number) => sum ^= number * (part.copies % 2) as i64,
                    None => grows = true,
                }
            }
            options[player].push((sum, option.score));
            context.check_memory(4 * size_of_val(options[player].as_slice()) as u128)
        })?;
    }
    let partizan = rules.conventions().partizan;
    // A pass that only one player has cannot be made twice running, so play still ends.
    let endless = passes[Player::Left] && (passes[Player::Right] || !partizan);
    ensure!(!grows && !endless, "a move from heap {heap} does not make it smaller");
    let left = &options[Player::Left];
    match measure {
        Measure::Grundy => {
            let values = HashSet::from_iter(left.iter().map(|option| option.0));
            Ok((0..).take_while(|value| values.contains(value)).count() as i64)
        }
        Measure::Lead => {
            let lead = left.iter().map(|(lead, score)| score - lead).max().unwrap_or_default();
            i32::try_from(lead).map(i64::from).map_err(|_| Failure::rejected("a lead is beyond two billion"))
        }
        Measure::Outcome => {
            let by_taking = ByPlayer::from_fn(|player| {
                let mover = if partizan { player } else { Player::Left };
                let stuck = options[mover].is_empty() && !passes[mover];
                options[mover].iter().any(|option| !Measure::wins_first(option.0, player.opponent()))
                    || (stuck && rules.play == Play::Misere)
            });
            let wins = |player: Player| by_taking[player] || (passes[player] && !by_taking[player.opponent()]);
            Ok(Measure::outcome(ByPlayer::from_fn(wins)))
        }
    }
}

/// The runs `left..entered` are those that one range of amounts reaches from the present heap.
struct Reach {
    take: Take,
    player: Player,
    left: usize,
    entered: usize,
}

/// Goes from one change in the reachable runs to the next, so that large amounts cost nothing.
fn subtracting(
    shape: &HeapMoves,
    measure: Measure,
    play: Play,
    opening: &[i64],
    heaps: u64,
    context: &Context,
) -> Result<HeapNumbers> {
    let mut runs = Vec::new();
    (1..).zip(opening).for_each(|(end, &number)| HeapNumbers::extend_runs(&mut runs, end, number));
    let players = if measure == Measure::Outcome { &Player::BOTH[..] } else { &[Player::Left] };
    let reaches = |&player| shape.takes[player].iter().map(move |&take| Reach { take, player, left: 0, entered: 0 });
    let mut reaches: Vec<Reach> = players.iter().flat_map(reaches).collect();
    // How many reachable runs have each number. Every number below `least_absent` is among them.
    let mut counts = ByPlayer::both(vec![0u64; 4]);
    let mut least_absent = 0;
    let counted = |number: i64| if measure == Measure::Lead { 0 } else { number as usize };
    let mut heap = opening.len() as u64;
    let mut work = 0;
    while heap < heaps {
        for Reach { take, player, left, entered } in &mut reaches {
            let counts = &mut counts[*player];
            while *entered < runs.len() && start_of(&runs, *entered) + take.first <= heap {
                let number = counted(runs[*entered].1);
                counts.resize(counts.len().max(number + 2), 0);
                counts[number] += 1;
                *entered += 1;
            }
            while *left < *entered && runs[*left].0 + take.last <= heap {
                let number = counted(runs[*left].1);
                counts[number] -= 1;
                least_absent = if counts[number] == 0 { least_absent.min(number) } else { least_absent };
                *left += 1;
            }
        }
        let number = match measure {
            Measure::Grundy => {
                let present = counts[Player::Left][least_absent..].iter().take_while(|&&count| count > 0).count();
                (work, least_absent) = (work + present, least_absent + present);
                least_absent as i64
            }
            Measure::Outcome => outcome(play, |player, outcome| counts[player][outcome as usize] > 0),
            Measure::Lead => {
                let leads = reaches.iter().filter(|reach| reach.entered > 0);
                let lead = leads.map(|reach| reach.take.score - runs[reach.left].1).max().unwrap_or(0);
                i32::try_from(lead).map_err(|_| Error::too_large("a lead is beyond two billion"))?.into()
            }
        };
        HeapNumbers::extend_runs(&mut runs, heap + 1, number);
        let last = runs.len() - 1;
        heap = reaches.iter().fold(heaps, |next, Reach { take, left, entered, .. }| {
            let enters = if *entered <= last { start_of(&runs, *entered) + take.first } else { next };
            let leaves = if *left < last { runs[*left].0 + take.last } else { next };
            next.min(enters).min(leaves)
        });
        runs[last].0 = heap;
        work += reaches.len();
        if work > 1 << 16 {
            work = 0;
            let bytes = 48 * runs.len() as u128;
            // What the runs take already is enough for a byte at every heap.
            if bytes.min(context.memory_limit().into()) > heaps.into()
                && let Some(amounts) = few_amounts(shape, measure)
                && opening.iter().all(|&number| number < 64)
            {
                let known = HeapNumbers::Runs(runs);
                return heap_by_heap(&amounts, measure, play, known, heaps as usize, context);
            }
            context.check_memory(bytes)?;
            context.advance(TASK, heap, Some(heaps))?;
        }
    }
    Ok(HeapNumbers::Runs(runs))
}

/// The amounts in increasing order, if both players have the same ones, and a word has a bit for each value.
fn few_amounts(shape: &HeapMoves, measure: Measure) -> Option<Vec<usize>> {
    let takes = &shape.takes[Player::Left];
    let amounts = takes.iter().flat_map(|take| take.first..=take.last).take(64).map(usize::try_from);
    let amounts: Vec<usize> = amounts.collect::<Result<_, _>>().ok()?;
    (measure != Measure::Lead && amounts.len() < 64 && *takes == shape.takes[Player::Right]).then_some(amounts)
}

/// Continues a table that reaches the heap at which the rules settle.
fn heap_by_heap(
    amounts: &[usize],
    measure: Measure,
    play: Play,
    known: HeapNumbers,
    heaps: usize,
    context: &Context,
) -> Result<HeapNumbers> {
    let mut numbers = Vec::with_capacity(heaps);
    for (run, number) in known.runs(0..known.heaps()) {
        while numbers.len() < run.end as usize {
            context.check()?;
            numbers.resize((run.end as usize).min(numbers.len() + (1 << 24)), number as u8);
        }
    }
    drop(known);
    // For each set of the four outcomes, the outcome of a heap whose options have those.
    let outcomes: [u8; 16] =
        std::array::from_fn(|reached| outcome(play, |_, outcome| reached >> outcome & 1 == 1) as u8);
    for heap in numbers.len()..heaps {
        if heap.is_multiple_of(1 << 20) {
            context.advance(TASK, heap as u64, Some(heaps as u64))?;
        }
        let options = amounts.iter().map_while(|&amount| heap.checked_sub(amount));
        let reached = options.fold(0u64, |reached, option| reached | 1 << numbers[option]);
        numbers.push(if measure == Measure::Grundy {
            reached.trailing_ones() as u8
        } else {
            outcomes[reached as usize]
        });
    }
    Ok(HeapNumbers::Bytes(numbers))
}

/// The outcome of a heap, from whether a player can move to a heap with an outcome.
fn outcome(play: Play, reaches: impl Fn(Player, i64) -> bool) -> i64 {
    Measure::outcome(ByPlayer::from_fn(|player| {
        let reached = || (0..4).filter(|&outcome| reaches(player, outcome));
        reached().any(|outcome| !Measure::wins_first(outcome, player.opponent()))
            || (play == Play::Misere && reached().next().is_none())
    }))
}

fn start_of(runs: &[(u64, i64)], index: usize) -> u64 {
    index.checked_sub(1).map_or(0, |before| runs[before].0)
}

/// The octal game whose large heaps have options of the same values, if heap 0 has value 0.
fn octal_digits(shape: &HeapMoves, opening: &[i64]) -> Option<Vec<(u64, u8)>> {
    let mut digits = BTreeMap::<u64, u8>::new();
    for amount in shape.takes[Player::Left].iter().flat_map(|take| take.first..=take.last) {
        *digits.entry(amount).or_default() |= 2;
    }
    for split in &shape.splits {
        (split.parts == 2).then_some(())?;
        *digits.entry(split.taken).or_default() |= *[6, 4].get(usize::try_from(split.least_part).ok()?)?;
    }
    // Taking a whole heap adds an option of value 0, which a heap of any other value has anyway.
    for (heap, _) in (0..).zip(opening).skip(1).filter(|&(_, &value)| value != 0) {
        *digits.entry(heap).or_default() |= 1;
    }
    Some(digits.into_iter().collect())
}

/// Every split of every heap, for the games that are not quite octal.
fn splitting(shape: &HeapMoves, opening: &[i64], heaps: u64, context: &Context) -> Result<HeapNumbers> {
    context.check_memory(4 * u128::from(heaps))?;
    let mut values: Vec<u32> = opening.iter().map(|&value| value as u32).collect();
    let mut bound = values.iter().max().map_or(1, |&value| (value as usize + 1).next_power_of_two());
    let mut pairs = PairValues::default();
    for heap in values.len()..heaps as usize {
        let (mut seen, mut in_three) = (vec![false; bound + 1], vec![0; (bound + 1).div_ceil(64)]);
        for amount in shape.takes[Player::Left].iter().flat_map(|take| take.first..=take.last) {
            seen[values[heap - amount as usize] as usize] = true;
        }
        for split in &shape.splits {
            context.check()?;
            if split.parts == 3 {
                pairs.mark_three_way(split, &values, &mut in_three);
                context.count(Work((heap * (64 + bound.isqrt()) / 16) as u64));
                context.check_memory(pairs.bytes as u128)?;
                continue;
            }
            let rest = heap - split.taken as usize;
            for part in split.least_part as usize..=rest / 2 {
                seen[(values[part] ^ values[rest - part]) as usize] = true;
            }
        }
        let value =
            (0..bound).take_while(|&value| seen[value] || in_three[value / 64] >> (value % 64) & 1 == 1).count();
        bound = bound.max((value + 1).next_power_of_two());
        values.push(value as u32);
    }
    Ok(HeapNumbers::Flat(heaps, Box::new(move |heap| values[heap])))
}
