//! The proof of a period as a student would write it. The step for each remainder comes from the checker.

use std::collections::BTreeSet;
use std::ops::Range;

use mexly_check::Failure;
use mexly_check::periodic::{
    Blocks, Induction, InductionStep, Measure, PeriodicSequence, Prospect, RisingSequence, Take,
};
use mexly_context::{Context, Player, Result, message};
use mexly_rules::{Play, Rules, Ruleset};

use super::ProvedPeriod;
use super::rising::ProvedRise;
use crate::statement::{either, function_name, number_name};

/// The most heaps in a table, the most classes, and the most moves in a class, that are written out.
const MOST_HEAPS: u64 = 2000;
const MOST_CLASSES: u64 = 400;
const MOST_MOVES: u64 = 24;

impl ProvedPeriod {
    /// For Grundy values, `shows_outcomes` asks for an induction about who wins first.
    pub(super) fn induction(&self, rules: &Rules, shows_outcomes: bool, context: &Context) -> Result<Vec<String>> {
        let (sequence, n) = (&self.sequence, rules.coordinates[0].name.as_str());
        if !self.shape.splits.is_empty() {
            return Ok(self.by_the_larger_part(n, context));
        }
        let mut lines = Vec::new();
        if shows_outcomes
            && sequence.measure == Measure::Grundy
            && let Some(outcomes) = sequence.outcomes(1 << 16, context)?
        {
            lines.extend(self.by_classes(&outcomes, rules, context)?);
            lines.push(String::new());
        }
        lines.extend(self.by_classes(sequence, rules, context)?);
        Ok(lines)
    }

    /// An induction on the heap, with one step for each remainder.
    fn by_classes(&self, sequence: &PeriodicSequence, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        let (n, &PeriodicSequence { measure, preperiod, period, .. }) = (&rules.coordinates[0].name, sequence);
        let base = self.shape.window_end(preperiod, period).max(1);
        let mut lines = vec![match measure {
            Measure::Outcome if rules.conventions().partizan => format!(
                "Who wins, by induction on {n}. L and R mean that Left or Right wins whoever starts, N that the \
                 player to move wins, and P that they lose. A player wins by leaving a heap that is P, or their own."
            ),
            Measure::Outcome => format!(
                "Who wins, by induction on {n}. A heap is winning (N) if some move leaves a losing heap, \
                 and losing (P) if every move leaves a winning one. A player with no move {}.",
                if rules.play == Play::Misere { "wins" } else { "loses" }
            ),
            Measure::Grundy => {
                format!("The Grundy values, by induction on {n}. G({n}) is the least value that no option of {n} has.")
            }
            Measure::Lead => format!(
                "The lead, by induction on {n}. The mover picks the greatest score less the opponent's lead after it."
            ),
        }];
        let checked = match (period <= MOST_CLASSES).then(|| Induction::new(rules, measure, preperiod, period, context))
        {
            Some(Err(Failure::Error(error))) if !error.is_out_of_reach() => return Err(error),
            checked => checked.and_then(Result::ok),
        };
        let sequence = checked.as_ref().map_or(sequence, Induction::sequence);
        lines.extend(base_case(sequence, base, context));
        let least = if preperiod > 0 { format!(" of at least {preperiod}") } else { String::new() };
        let cases =
            if period > 1 { format!(" So only the remainder of {n} modulo {period} matters.") } else { String::new() };
        lines.push(format!(
            "Step. Let {n} >= {base}. Every move is possible and leaves a smaller heap{least}, \
             where the pattern holds by induction.{cases}"
        ));
        let Some(checked) = &checked else {
            let last = base + period - 1;
            let checks =
                format!("Each of the {period} remainders is a finite check, which the heaps up to {last} make.");
            lines.push(checks);
            return Ok(lines);
        };
        for (remainder, step) in (0..).zip(checked.steps()) {
            let reasons = match step {
                InductionStep::Outcome(prospects) if rules.conventions().partizan => Player::BOTH
                    .map(|player| format!("for {}, {}", player.name(), reply(&prospects[player], period)))
                    .join("; "),
                InductionStep::Outcome(prospects) => reply(&prospects[Player::Left], period),
                InductionStep::Grundy(values) => option_values(values),
                InductionStep::Lead(moves) => leads(moves),
            };
            let number = number_name(measure, sequence.table.get(sequence.representative(remainder)));
            let f = function_name(measure);
            let verdict = if measure == Measure::Outcome { format!("{n} is") } else { format!("{f}({n}) =") };
            let case = if period > 1 { format!("{n} % {period} = {remainder}") } else { format!("Every such {n}") };
            lines.push(format!("  {case}: {reasons}. So {verdict} {number}."));
        }
        Ok(lines)
    }

    /// The argument of Guy and Smith, with this game's numbers.
    fn by_the_larger_part(&self, n: &str, context: &Context) -> Vec<String> {
        let PeriodicSequence { preperiod, period, .. } = self.sequence;
        let (end, reach) = (self.shape.window_end(preperiod, period), self.shape.reach());
        let parts = self.shape.most_parts();
        let larger = (end - reach - (parts - 1) * period) / parts;
        let others = if parts == 2 { "a heap a <= b" } else { "one or two heaps of at most b" };
        let mut lines = vec![format!(
            "We show G({n} + {period}) = G({n}) for all {n} >= {preperiod}, by induction on {n}. \
             G({n}) is the least value that no option of {n} has, and two heaps a and b have the value G(a) xor G(b)."
        )];
        lines.extend(base_case(&self.sequence, end + period, context));
        lines.push(format!("That settles every {n} below {end}."));
        lines.push(format!(
            "Step. Let {n} >= {end}. A move takes at most {reach}. So a move from {n} leaves a heap b >= {larger}, \
             alone or beside {others}, and a move from {n} + {period} leaves a heap b + {period} with b >= {larger}. \
             Adding {period} to b therefore matches the moves from {n} with those from {n} + {period}."
        ));
        lines.push(format!(
            "Since {preperiod} <= b < {n}, induction gives G(b + {period}) = G(b). The options of {n} and of \
             {n} + {period} have the same values, and so G({n} + {period}) = G({n})."
        ));
        lines.push("To win, move so that the xor of the values of all the heaps is 0.".into());
        lines
    }
}

impl ProvedRise {
    /// The proof of the window, with this game's numbers. There are `blocks` if it splits heaps.
    pub(super) fn explanation(&self, n: &str, blocks: Option<&Blocks>, context: &Context) -> Vec<String> {
        let (&RisingSequence { preperiod, period, saltus, ref first }, window) = (&self.sequence, self.window);
        let mut lines = vec![format!(
            "We show G({n} + {period}) = G({n}) + {saltus} for all {n} >= {preperiod}, by induction on {n}. \
             G({n}) is the least value that no option of {n} has{}.",
            if blocks.is_some() { ", and several heaps have the xor of their values" } else { "" }
        )];
        lines.extend(table(|heap| self.sequence.get(heap).to_string(), period, window, context));
        let Some(&Blocks { size, odd, .. }) = blocks else {
            let (low, reach) = (first.iter().max().unwrap_or(&0), self.shape.reach());
            let (start, high) = (window - period, low + saltus);
            let heap = start - reach;
            lines.push(format!(
                "Step. Let {n} >= {start}. Heap {heap} has the value {}, so each value up to {high} belongs to some \
                 heap below {heap}. A move may take any amount from {reach} on, so both {n} and {n} + {period} reach \
                 all those values.",
                self.sequence.get(heap)
            ));
            lines.push(format!(
                "The heaps below {} have values of at most {low}. So a move from {n} that leaves a value v > {low} \
                 leaves a heap b >= {preperiod}, and the same move from {n} + {period} leaves b + {period}, which by \
                 induction has the value v + {saltus}; and the other way round. The least value that {n} + {period} \
                 does not reach is therefore G({n}) + {saltus}.",
                preperiod + period
            ));
            return lines;
        };
        let shift = u128::from(period) * u128::from(size * odd) / u128::from(saltus);
        let remainder = if odd > 1 { format!(", their remainders modulo {odd}") } else { String::new() };
        lines.push(format!(
            "Step. Say that the pattern puts a heap in block X if it gives it a value from {size}*X to {size}*X + {}. \
             For X >= 1, adding {shift} to a heap adds {odd} to its block, and keeps its value modulo {size}.",
            size - 1
        ));
        lines.push(format!(
            "Let a move from a heap in block W leave parts in the blocks X, Y and Z, where a missing part counts as \
             heap 0. Its value lies in the block V = X xor Y xor Z, and X + Y + Z - W is small. Which values of block \
             V the heap reaches thus depends only on the ways to write V so, where a way tells which blocks are 0\
             {remainder} and that difference."
        ));
        lines.push(
            "The ways for W and V follow from those for W/2 and V/2, and there are finitely many. Following them one \
             binary digit at a time, the checker finds that every V <= W has all the ways of some like pair in the \
             base, so that every smaller value is reached; and that every way with V = W occurs in the base, so that \
             a heap's own value is not."
                .into(),
        );
        lines.push("To win, move so that the xor of the values of all the heaps is 0.".into());
        lines
    }
}

fn base_case(sequence: &PeriodicSequence, heaps: u64, context: &Context) -> Vec<String> {
    table(|heap| number_name(sequence.measure, sequence.get(heap)), sequence.period, heaps, context)
}

fn table(entry: impl Fn(u64) -> String, period: u64, heaps: u64, context: &Context) -> Vec<String> {
    let opening = format!("Base. Working up from heap 0 by the rules gives the pattern up to heap {}", heaps - 1);
    if heaps > MOST_HEAPS {
        return vec![context.say(message!("{}; {Table} prints these heaps.", opening))];
    }
    let width = if (8..=40).contains(&period) { period } else { 20 };
    let entries: Vec<_> = (0..heaps).map(entry).collect();
    let digits = entries.iter().map(String::len).max().unwrap_or(1);
    let rows = (0..).step_by(width as usize).zip(entries.chunks(width as usize)).map(|(first, row)| {
        format!("{first:>6}:{}", row.iter().map(|entry| format!(" {entry:>digits$}")).collect::<String>())
    });
    std::iter::once(format!("{opening}:")).chain(rows).collect()
}

fn reply(prospect: &Prospect, period: u64) -> String {
    let show = |outcome: &i64| number_name(Measure::Outcome, *outcome);
    let heap =
        |remainders: String| if period == 1 { "a heap that".into() } else { format!("remainder {remainders}, which") };
    match prospect {
        Prospect::Wins { amount, remainder, outcome } => {
            format!("take {amount}, leaving {} is {}", heap(remainder.to_string()), show(outcome))
        }
        Prospect::Loses { remainders, outcomes } => {
            let outcomes = Vec::from_iter(BTreeSet::from_iter(outcomes.iter().map(show))).join(" or ");
            format!("every move leaves {} is {outcomes}", heap(either(&stretches(remainders.iter().copied()))))
        }
        Prospect::HasNoMove => "there is no move".into(),
    }
}

fn option_values(values: &BTreeSet<i64>) -> String {
    match stretches(values.iter().map(|value| value.unsigned_abs())).as_slice() {
        [] => "there is no move".into(),
        values => format!("the options have the values {{{}}}", either(values).replace(" or", ",")),
    }
}

fn leads(moves: &[(Take, i64)]) -> String {
    let lead = |(take, reply): &(Take, i64)| take.score - reply;
    let worked = |each: &(Take, i64)| match (each.0.first, each.0.score, each.1) {
        (amount, score, reply @ 0..) => format!("taking {amount} gives {score} - {reply} = {}", lead(each)),
        (amount, score, reply) => format!("taking {amount} gives {score} + {} = {}", -reply, lead(each)),
    };
    match moves.iter().max_by_key(|each| lead(each)) {
        None => "there is no move".into(),
        Some(best) if moves.len() as u64 > MOST_MOVES => format!("{}, and no move gives more", worked(best)),
        Some(_) => moves.iter().map(worked).collect::<Vec<_>>().join(", "),
    }
}

fn stretches(numbers: impl Iterator<Item = u64>) -> Vec<Range<u64>> {
    let mut numbers: Vec<u64> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a + 1 >= *b).map(|chunk| chunk[0]..chunk[chunk.len() - 1] + 1).collect()
}
