//! Thin sets of numbers: those that the language names, and those that a recurrence lists.

use std::iter::successors;
use std::rc::Rc;

use mexly_numbers::ostrowski::Numeration;

use super::column::{LARGEST, gcd};
use super::spelling::{free_index, offset};
use super::term::{NumberSet, Term, Test};
use super::vocabulary::{Needs, Vocabulary};

/// A recurrence must account for this many members: if it multiplies by a whole number, and if it rounds.
const FEWEST_MEMBERS: [usize; 2] = [4, 8];
/// So many sequences may lie among one another.
const MOST_INTERLEAVED: usize = 3;
const LARGEST_DIVISOR: i64 = 12;

/// p -> floor((times*p + plus)/over).
#[derive(Clone, Copy)]
struct Step {
    times: i64,
    plus: i64,
    over: i64,
}

fn up_to(most: i32, members: impl Iterator<Item = i64>) -> Vec<i32> {
    members.take_while(|&member| member <= most.into()).map(|member| member as i32).collect()
}

/// Each is listed as far as `most`, or further.
pub fn named_sets(vocabulary: &Vocabulary, most: i32) -> Vec<Rc<NumberSet>> {
    let named = |text: &str, needs, members| NumberSet { text: text.into(), members, cost: 6, needs };
    let fibonacci = successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).map(|pair| pair.0);
    let mut sets = vec![named("fibonacci", Needs::System(Numeration::ZECKENDORF), up_to(LARGEST, fibonacci))];
    if vocabulary.is_free {
        let is_prime = |n: &i64| (2..=n.isqrt()).all(|divisor| n % divisor != 0);
        sets.push(named("squares", Needs::NoAutomaton, up_to(LARGEST, (1..).map(|n| n * n))));
        sets.push(named("primes", Needs::NoAutomaton, up_to(most, (2..).filter(is_prime))));
    }
    sets.retain(|set| !vocabulary.glossary.has(&set.text));
    sets.extend(vocabulary.bases().into_iter().map(|base| powers(vocabulary, 1, base.into())));
    sets.into_iter().map(Rc::new).collect()
}

fn powers(vocabulary: &Vocabulary, first: i64, base: i64) -> NumberSet {
    let (index, factor) =
        (free_index(&vocabulary.glossary), if first == 1 { String::new() } else { format!("{first}*") });
    NumberSet {
        text: format!("{{{factor}{base}^{index} for {index} in 0..}}"),
        members: up_to(LARGEST, successors(Some(first), |power| Some(power * base))),
        cost: 6 + vocabulary.cost(first as i32 - 1),
        needs: Needs::base(base as i32),
    }
}

/// Tests that `term` lies in a recurrence which ends at the largest of `numbers`. These increase.
pub fn recurrences(vocabulary: &Vocabulary, term: &Term, numbers: &[i32]) -> Vec<Test> {
    let numbers = Vec::from_iter(numbers.iter().map(|&n| i64::from(n)));
    let mut tests = Vec::new();
    for stride in 1..=MOST_INTERLEAVED {
        let [last, before, earlier] = Vec::from_iter(numbers.iter().copied().rev().step_by(stride).take(3))[..] else {
            break;
        };
        let step_over = |over: i64| {
            let times = ((last - before) * over * 2 + before - earlier) / (2 * (before - earlier));
            let steps = (0..over).map(|rest| Step { times, plus: last * over + rest - times * before, over });
            let traced = steps
                .filter(|step| step.times > over && step.plus.abs() <= 20 * over)
                .map(|step| (step, step.trace(&numbers)));
            traced
                .filter(|(_, chain)| chain.len() >= FEWEST_MEMBERS[usize::from(over > 1)])
                .max_by_key(|(step, chain)| (chain.len(), step.plus % over == 0))
        };
        let found = (1..=if vocabulary.is_free { LARGEST_DIVISOR } else { 1 }).filter_map(step_over);
        let longest = found.max_by_key(|(step, chain)| (chain.len(), -step.over));
        tests.extend(longest.and_then(|(step, chain)| step.test(vocabulary, term, *chain.last()?)));
    }
    tests
}

impl Step {
    fn of(self, p: i64) -> i64 {
        (self.times * p + self.plus).div_euclid(self.over)
    }

    /// From the largest number back, for as long as each comes from a smaller one.
    fn trace(self, numbers: &[i64]) -> Vec<i64> {
        let source = |&later: &i64| numbers.iter().copied().find(|&p| p < later && self.of(p) == later);
        successors(numbers.last().copied(), source).collect()
    }

    fn test(self, vocabulary: &Vocabulary, term: &Term, first: i64) -> Option<Test> {
        let Self { times, plus, over } = self;
        if over == 1 {
            // (times - 1)*p + plus is multiplied by `times` at each step.
            let common = gcd(times - 1, plus);
            let (factor, constant) = ((times - 1) / common, plus / common);
            let scaled = vocabulary.sum([(factor.try_into().ok()?, term)], constant as i32);
            let start = Some(factor * first + constant).filter(|start| (1..=LARGEST.into()).contains(start))?;
            return Some(Test::InSet { term: scaled, set: powers(vocabulary, start, times).into(), is_member: true });
        }
        let p = free_index(&vocabulary.glossary);
        let next = match plus % over {
            0 => offset(&format!("{times}*{p}/{over}"), plus / over),
            _ => format!("({})/{over}", offset(&format!("{times}*{p}"), plus)),
        };
        let members = up_to(LARGEST, successors(Some(first), |&p| Some(self.of(p)).filter(|&next| next > p)));
        let text = format!("{{{p} from {first} then {next}}}");
        let set = NumberSet { text, members, cost: 14, needs: Needs::NoAutomaton }.into();
        Some(Test::InSet { term: term.clone(), set, is_member: true })
    }
}
