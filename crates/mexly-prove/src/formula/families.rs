//! Fits a thin set with a few families, whose coordinates are linear in n and in floor(n * slope).

use std::cmp::Reverse;

use hashbrown::HashSet;
use mexly_check::automatic::PositionSet;
use mexly_context::{Context, Result};
use mexly_numbers::{Int, Quadratic};

use super::{Fitter, Point};
use crate::automata::{Dfa, times};
use crate::fit::{factor, free_index, offset, slopes};
use crate::statement::Glossary;

/// The set is sampled up to at least this size of heap.
const REACH: i64 = 500;
/// A set with more members for each unit of that size is not thin.
const MOST_DENSITY: usize = 10;
const MOST_FAMILIES: usize = 12;
/// A family's next member is looked for among this many.
const LOOKAHEAD: usize = 24;
/// A Beatty family may start this far into its sequence.
const MOST_SHIFT: i64 = 4;
const FEWEST_MEMBERS: usize = 8;

/// The sampled members.
struct ThinSet<'a> {
    /// By their largest coordinate.
    members: Vec<Point>,
    set: HashSet<Point>,
    /// Every member whose coordinates are all below this is there.
    side: i64,
    index: String,
    glossary: &'a Glossary,
}

/// floor((n + shift) * slope), for n from 0 to the sample's side.
struct Beatty {
    slope: Quadratic,
    shift: i64,
    terms: Vec<i64>,
}

struct Family {
    texts: Vec<String>,
    members: Vec<Point>,
    is_beatty: bool,
}

impl Fitter<'_> {
    /// Lists of families that fit the sample, the shortest first, each with whether no cases could be plainer.
    pub(super) fn families(&self, dfa: &Dfa) -> Result<Vec<(PositionSet, bool)>> {
        let places = self.engine.system.places().map_while(|place| i64::try_from(place).ok());
        let (length, side) = places.enumerate().find(|&(_, place)| place >= REACH).expect("places grow");
        let most = MOST_DENSITY * side as usize;
        let mut members = self.points(dfa, length, most)?;
        if members.len() == most {
            return Ok(Vec::new());
        }
        let all: HashSet<Point> = members.iter().cloned().collect();
        let is_pair = dfa.vars.len() == 2;
        let has_mirror = |at: &Point| all.contains(&vec![at[1], at[0]]);
        let mirrored = is_pair && members.iter().all(has_mirror) && members.iter().any(|at| at[0] != at[1]);
        members.retain(|at| !mirrored || at[0] <= at[1]);
        members.sort_by_cached_key(|at| (at.iter().copied().max(), at.clone()));
        let (glossary, index) = (&self.vocabulary.glossary, free_index(&self.vocabulary.glossary));
        let thin = ThinSet { set: members.iter().cloned().collect(), members, side, index, glossary };
        let slopes = slopes(self.engine.system);
        let beatty = |slope: &Quadratic, shift: i64| {
            let terms = (shift..=shift + side).map_while(|n| i64::try_from(slope.floor_times(&n.into())).ok());
            Beatty { slope: slope.clone(), shift, terms: terms.collect() }
        };
        let cover = |slopes: &[Quadratic]| {
            let shifted = |slope| (0..=MOST_SHIFT).map(move |shift| beatty(slope, shift));
            thin.cover(&Vec::from_iter(slopes.iter().flat_map(shifted)), self.engine.context)
        };
        let first_cover = cover(&slopes[..slopes.len().min(1)])?;
        let tuples = slopes.first().and_then(|slope| thin.beatty_tuples(slope)).map(|family| vec![family]);
        let mut found = Vec::from_iter(first_cover.into_iter().chain(tuples));
        if found.is_empty() && !slopes.is_empty() {
            found.extend(cover(&slopes)?);
        }
        found.sort_by_key(Vec::len);
        let formula = |families: Vec<Family>| {
            let is_finite = is_pair && families.len() > 1 && families.iter().all(|family| family.members.len() == 1);
            let is_plainest = is_finite || families.iter().any(|family| family.is_beatty);
            let families = families.into_iter().map(|family| family.texts).collect();
            (PositionSet::Families { families, mirrored }, is_plainest)
        };
        Ok(found.into_iter().map(formula).collect())
    }
}

impl ThinSet<'_> {
    fn floor_text(&self, slope: &Quadratic, shift: i64) -> String {
        let index = if shift == 0 { self.index.clone() } else { format!("({})", offset(&self.index, shift)) };
        format!("floor({index}*{})", factor(slope, self.glossary))
    }

    /// Takes, for the least member that is left, the family from it that covers the most of the others.
    fn cover(&self, sequences: &[Beatty], context: &Context) -> Result<Option<Vec<Family>>> {
        let (mut covered, mut families) = (HashSet::new(), Vec::new());
        while let Some(start) = self.members.iter().find(|&member| !covered.contains(member)) {
            context.check()?;
            let gain = |family: &Family| family.members.iter().filter(|&member| !covered.contains(member)).count();
            let awkwardness = |family: &Family| (Reverse(gain(family)), family.texts.concat().len());
            let best = self.families_from(start, sequences).into_iter().min_by_key(awkwardness);
            let family = best.filter(|family| gain(family) > 1).unwrap_or_else(|| single(start));
            covered.extend(family.members.iter().cloned());
            families.push(family);
            if families.len() > MOST_FAMILIES {
                return Ok(None);
            }
        }
        // A later family may have taken over all, or all but one, of an earlier one's members.
        for index in (0..families.len()).rev() {
            let others = families[..index].iter().chain(&families[index + 1..]);
            let others: HashSet<Point> = others.flat_map(|other| other.members.clone()).collect();
            let own = Vec::from_iter(families[index].members.iter().filter(|&at| !others.contains(at)).cloned());
            match &own[..] {
                [] => drop(families.remove(index)),
                [only] => families[index] = single(only),
                _ => {}
            }
        }
        families.sort_by_key(|family| family.members.len() > 1);
        Ok(Some(families))
    }

    /// The steps from `point` to the next few members that are at least as large in every coordinate.
    fn steps_from<'s>(&'s self, point: &'s Point) -> impl Iterator<Item = Point> + 's {
        let passed = self.members.partition_point(|member| member.iter().max() < point.iter().max());
        let steps = self.members[passed..].iter().map(move |member| plus(member, point, -1));
        steps.filter(|step| step.iter().all(|&n| n >= 0) && step.iter().any(|&n| n > 0)).take(LOOKAHEAD)
    }

    /// A Beatty family takes one step for as long as its sequence does, then another.
    fn families_from(&self, start: &Point, sequences: &[Beatty]) -> Vec<Family> {
        let none = vec![0; start.len()];
        let mut found: Vec<Family> =
            self.steps_from(start).filter_map(|step| self.family(start, &step, &none, None)).collect();
        for sequence in sequences {
            let rise = |n: usize| sequence.terms[n + 1] - sequence.terms[n];
            let Some(turn) = (1..sequence.terms.len() - 1).find(|&n| rise(n) != rise(0)) else { continue };
            for step in self.steps_from(start) {
                let corner = plus(start, &step, turn as i64);
                for other in self.steps_from(&corner).filter(|other| *other != step && self.set.contains(&corner)) {
                    let floors = plus(&none, &plus(&other, &step, -1), rise(turn) - rise(0));
                    let linear = plus(&step, &floors, -rise(0));
                    found.extend(self.family(start, &linear, &floors, Some(sequence)));
                }
            }
        }
        found
    }

    /// The family from `start` with these multiples of n and of the sequence, if it stays in the set.
    fn family(&self, start: &Point, linear: &Point, floors: &Point, sequence: Option<&Beatty>) -> Option<Family> {
        let term = |n: i64| sequence.map_or(0, |sequence| sequence.terms[n as usize]);
        let constant = |axis: usize| start[axis] - floors[axis] * term(0);
        let member = |n: i64| {
            Vec::from_iter((0..start.len()).map(|axis| constant(axis) + linear[axis] * n + floors[axis] * term(n)))
        };
        let sampled = (0..self.side).map(member).take_while(|member| member.iter().all(|&n| n < self.side));
        let members: Vec<Point> =
            sampled.map(|member| self.set.contains(&member).then_some(member)).collect::<Option<_>>()?;
        let is_long = members.len() >= FEWEST_MEMBERS;
        let text = |axis: usize| match sequence {
            Some(Beatty { slope, shift: 0, .. })
                if (start.len(), floors[0], linear[0]) == (1, 1, 1) && self.glossary.spell(slope) == "phi" =>
            {
                offset(&format!("floor({}*phi^2)", self.index), constant(axis))
            }
            _ => {
                let floor = sequence.map(|sequence| (floors[axis], self.floor_text(&sequence.slope, sequence.shift)));
                sum(floor.into_iter().chain([(linear[axis], self.index.clone())]), constant(axis))
            }
        };
        let family = || Family { texts: (0..start.len()).map(text).collect(), members, is_beatty: sequence.is_some() };
        is_long.then(family)
    }

    /// The whole set as one family, with a slope of its own for each coordinate.
    fn beatty_tuples(&self, sample: &Quadratic) -> Option<Family> {
        let root = Quadratic::sqrt(sample.parts()[2])?;
        let last = self.members.len().checked_sub(1).filter(|&last| last >= FEWEST_MEMBERS)?;
        let coordinate = |axis: usize| {
            let rises = Vec::from_iter(self.members.iter().map(|member| member[axis] - self.members[0][axis]));
            let slope_with = |(surd, denominator): (i64, i64)| {
                // The whole part that brings the slope nearest to the one observed.
                let surd = root.scaled(&surd.into());
                let gap = i64::try_from(surd.floor_times(&(last as i64).into())).ok()?;
                let whole = (rises[last] * denominator - gap + last as i64 / 2).div_euclid(last as i64);
                let share = Quadratic::from(Int::from(denominator)).reciprocal()?;
                let slope = surd.plus(&Int::from(whole).into())?.times(&share)?;
                (0..).zip(&rises).all(|(n, &rise)| slope.floor_times(&n.into()) == rise.into()).then_some(slope)
            };
            let mut choices = (1..=12).flat_map(|denominator| [1, -1, 2, -2, 3, -3].map(|surd| (surd, denominator)));
            let slope = choices.find_map(slope_with)?;
            Some(offset(&self.floor_text(&slope, 0), self.members[0][axis]))
        };
        let texts = (0..self.members[0].len()).map(coordinate).collect::<Option<_>>()?;
        Some(Family { texts, members: self.members.clone(), is_beatty: true })
    }
}

/// `point + factor * step`.
fn plus(point: &Point, step: &Point, factor: i64) -> Point {
    point.iter().zip(step).map(|(at, step)| at + factor * step).collect()
}

fn single(point: &Point) -> Family {
    Family { texts: point.iter().map(i64::to_string).collect(), members: vec![point.clone()], is_beatty: false }
}

/// Multiples of some terms, those that are added first, and a constant.
fn sum(terms: impl Iterator<Item = (i64, String)>, constant: i64) -> String {
    let mut terms: Vec<_> = terms.filter(|term| term.0 != 0).collect();
    terms.sort_by_key(|term| term.0 < 0);
    let Some(((first_factor, first), rest)) = terms.split_first() else { return constant.to_string() };
    let term = |(by, text): &(i64, String)| format!(" {} {}", if *by < 0 { '-' } else { '+' }, times(by.abs(), text));
    offset(&(times(*first_factor, first) + &rest.iter().map(term).collect::<String>()), constant)
}
