//! The proof of a period as a student would write it.

use std::collections::BTreeSet;
use std::ops::Range;

use mexly_check::periodic::{Measure, PeriodicSequence, Take};
use mexly_context::{Context, Player, Result};
use mexly_rules::{Play, Rules, Ruleset};

use super::ProvedPeriod;
use crate::statement::{either, function_name, number_name};

/// The most heaps in a table, the most classes, and the most moves in a class, that are written out.
const MOST_HEAPS: u64 = 2000;
const MOST_CLASSES: u64 = 400;
const MOST_MOVES: u64 = 24;

impl ProvedPeriod {
    pub(super) fn induction(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        let (sequence, n) = (&self.sequence, rules.coordinates[0].name.as_str());
        if !self.shape.splits.is_empty() {
            return Ok(self.by_the_larger_part(n));
        }
        let mut lines = Vec::new();
        if sequence.measure == Measure::Grundy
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
        lines.extend(base_case(sequence, base));
        let least = if preperiod > 0 { format!(" of at least {preperiod}") } else { String::new() };
        let cases =
            if period > 1 { format!(" So only the remainder of {n} modulo {period} matters.") } else { String::new() };
        lines.push(format!(
            "Step. Let {n} >= {base}. Every move is possible and leaves a smaller heap{least}, \
             where the pattern holds by induction.{cases}"
        ));
        if period > MOST_CLASSES {
            let last = base + period - 1;
            let checks =
                format!("Each of the {period} remainders is a finite check, which the heaps up to {last} make.");
            lines.push(checks);
            return Ok(lines);
        }
        for remainder in 0..period {
            context.check()?;
            let class = ResidueClass { sequence, remainder };
            let reasons = match measure {
                Measure::Outcome if rules.conventions().partizan => Player::BOTH
                    .map(|player| format!("for {}, {}", player.name(), class.reply(&self.shape.takes[player], player)))
                    .join("; "),
                Measure::Outcome => class.reply(&self.shape.takes[Player::Left], Player::Left),
                Measure::Grundy => class.option_values(&self.shape.takes[Player::Left]),
                Measure::Lead => class.leads(&self.shape.takes[Player::Left]),
            };
            let (number, f) = (number_name(measure, class.after(0).1), function_name(measure));
            let verdict = if measure == Measure::Outcome { format!("{n} is") } else { format!("{f}({n}) =") };
            let case = if period > 1 { format!("{n} % {period} = {remainder}") } else { format!("Every such {n}") };
            lines.push(format!("  {case}: {reasons}. So {verdict} {number}."));
        }
        Ok(lines)
    }

    /// The argument of Guy and Smith, with this game's numbers.
    fn by_the_larger_part(&self, n: &str) -> Vec<String> {
        let PeriodicSequence { preperiod, period, .. } = self.sequence;
        let (end, reach) = (self.shape.window_end(preperiod, period), self.shape.reach());
        let larger = (end - reach - period) / 2;
        let mut lines = vec![format!(
            "We show G({n} + {period}) = G({n}) for all {n} >= {preperiod}, by induction on {n}. \
             G({n}) is the least value that no option of {n} has, and two heaps a and b have the value G(a) xor G(b)."
        )];
        lines.extend(base_case(&self.sequence, end + period));
        lines.push(format!("That settles every {n} below {end}."));
        lines.push(format!(
            "Step. Let {n} >= {end}. A move takes at most {reach}. So a move from {n} leaves a heap b >= {larger}, \
             alone or beside a heap a <= b, and a move from {n} + {period} leaves a heap b + {period} with b >= {larger}. \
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

fn base_case(sequence: &PeriodicSequence, heaps: u64) -> Vec<String> {
    let opening = format!("Base. Working up from heap 0 by the rules gives the pattern up to heap {}", heaps - 1);
    if heaps > MOST_HEAPS {
        return vec![format!("{opening}; `mexly table` prints these heaps.")];
    }
    let width = if (8..=40).contains(&sequence.period) { sequence.period } else { 20 };
    let entries: Vec<_> = (0..heaps).map(|heap| number_name(sequence.measure, sequence.get(heap))).collect();
    let digits = entries.iter().map(String::len).max().unwrap_or(1);
    let rows = (0..).step_by(width as usize).zip(entries.chunks(width as usize)).map(|(first, row)| {
        format!("{first:>6}:{}", row.iter().map(|entry| format!(" {entry:>digits$}")).collect::<String>())
    });
    std::iter::once(format!("{opening}:")).chain(rows).collect()
}

/// The large heaps with one remainder.
struct ResidueClass<'a> {
    sequence: &'a PeriodicSequence,
    remainder: u64,
}

impl ResidueClass<'_> {
    /// The remainder and the number of the heap that taking `amount` leaves.
    fn after(&self, amount: u64) -> (u64, i64) {
        let period = self.sequence.period;
        let remainder = (self.remainder + period - amount % period) % period;
        (remainder, self.sequence.table.get(self.sequence.representative(remainder)))
    }

    /// The amounts of `takes`, without those that only repeat a remainder within their range.
    fn amounts<'a>(&self, takes: &'a [Take]) -> impl Iterator<Item = u64> + 'a {
        let period = self.sequence.period;
        takes.iter().flat_map(move |take| take.first..=take.last.min(take.first + period - 1))
    }

    fn reply(&self, takes: &[Take], player: Player) -> String {
        let wins = |&amount: &u64| !Measure::wins_first(self.after(amount).1, player.opponent());
        let show = |number| number_name(self.sequence.measure, number);
        let heap = |remainders: String| match self.sequence.period {
            1 => "a heap that".to_owned(),
            _ => format!("remainder {remainders}, which"),
        };
        if let Some(amount) = self.amounts(takes).find(wins) {
            let (remainder, number) = self.after(amount);
            return format!("take {amount}, leaving {} is {}", heap(remainder.to_string()), show(number));
        }
        let left = stretches(self.amounts(takes).map(|amount| self.after(amount).0));
        let outcomes = BTreeSet::from_iter(self.amounts(takes).map(|amount| show(self.after(amount).1)));
        if left.is_empty() {
            return "there is no move".into();
        }
        format!("every move leaves {} is {}", heap(either(&left)), Vec::from_iter(outcomes).join(" or "))
    }

    fn option_values(&self, takes: &[Take]) -> String {
        match stretches(self.amounts(takes).map(|amount| self.after(amount).1 as u64)).as_slice() {
            [] => "there is no move".into(),
            values => format!("the options have the values {{{}}}", either(values).replace(" or", ",")),
        }
    }

    fn leads(&self, takes: &[Take]) -> String {
        let lead = |take: &Take| take.score - self.after(take.first).1;
        let worked = |take: &Take| match (take.first, take.score, self.after(take.first).1) {
            (amount, score, reply @ 0..) => format!("taking {amount} gives {score} - {reply} = {}", lead(take)),
            (amount, score, reply) => format!("taking {amount} gives {score} + {} = {}", -reply, lead(take)),
        };
        match takes.iter().max_by_key(|take| lead(take)) {
            None => "there is no move".into(),
            Some(best) if takes.len() as u64 > MOST_MOVES => format!("{}, and no move gives more", worked(best)),
            Some(_) => takes.iter().map(worked).collect::<Vec<_>>().join(", "),
        }
    }
}

fn stretches(numbers: impl Iterator<Item = u64>) -> Vec<Range<u64>> {
    let mut numbers: Vec<u64> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a + 1 >= *b).map(|chunk| chunk[0]..chunk[chunk.len() - 1] + 1).collect()
}
