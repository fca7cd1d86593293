//! Finds why no move by one rule leads from a good position to a good one.
//!
//! The plainest reason is one quantity that leaves its good values. Next comes a test that fails in each case of the
//! condition. Where no reason serves all good positions, they are split into cases, and at last so are the
//! amounts.

use std::cmp::Reverse;

use hashbrown::HashMap;
use mexly_check::automatic::{Change, Exit, Steps};
use mexly_check::{Failure, Verdict, ensure};
use mexly_context::{Player, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::gcd;
use mexly_rules::{Cond, Evaluator, Expr, Loop, LoopSource, MoveRule, Node, Position, Rules, Ruleset};

use super::algebra::{Case, expr_with, minus, negated, test_with};
use super::quantity::{Quantity, Seen, fixed_result, gaps, invariants, within};
use super::sample::{Point, Sample, some_of};
use super::search::{Search, passes};
use crate::fit::{self, Depth};

const MOST_EXITS: usize = 12;
/// The most amounts of one rule that get exits of their own.
const MOST_TURNS: usize = 6;
/// The most ranges in a list of values.
const MOST_RANGES: usize = 8;
/// The moves of so many good positions are listed, or until there are so many moves.
const MOST_SOURCES: usize = 1500;
const MOST_MOVES: usize = 40_000;

struct ExitSearch<'a> {
    sample: &'a Sample<'a>,
    steps: &'a Steps<'a>,
    rule: &'a MoveRule,
    /// For each case of the condition, the opposites of its tests.
    breaches: Vec<Vec<Cond>>,
    quantities: Vec<Quantity>,
    targets: HashMap<&'a Position, Vec<Position>>,
    found: Vec<Exit>,
}

pub fn find(search @ Search { sample, .. }: &Search<'_>, index: usize) -> Verdict<Vec<Exit>> {
    let (rule, blank) = (&sample.rules.moves[index], Exit { rule: index, ..Exit::default() });
    let together = exits_of(search, rule, blank.clone());
    let (Err(Failure::Rejected(_)), [Loop { slots, source: LoopSource::Set(set) }]) = (&together, &rule.loops[..])
    else {
        return together;
    };
    let mut turns = Vec::new();
    ensure!(Node::Set(set).is_closed(), "the amounts vary");
    Evaluator::closed(sample.context).for_each_member(set, |member| {
        turns.push(member.to_vec());
        Ok(turns.len() <= MOST_TURNS)
    })?;
    ensure!(turns.len() <= MOST_TURNS, "a move has too many amounts");
    let mut exits = Vec::new();
    for values in turns {
        let turn = Vec::from_iter(slots.iter().copied().map(Expr::Variable).zip(values.iter().cloned().map(Expr::Int)));
        let guard = test_with(&rule.guard, &turn);
        let mut single = MoveRule { loops: Vec::new(), cutoffs: Vec::new(), guard, ..rule.clone() };
        single.result[0].coordinates.iter_mut().for_each(|heap| *heap = expr_with(heap, &turn));
        let amounts = values.iter().map(Int::to_string).collect();
        exits.extend(exits_of(search, &single, Exit { amounts, ..blank.clone() })?);
    }
    Ok(exits)
}

/// `blank` names the moves that `rule` makes.
fn exits_of(&Search { sample, cases, steps }: &Search<'_>, rule: &MoveRule, blank: Exit) -> Verdict<Vec<Exit>> {
    let alone = Rules { moves: vec![rule.clone()], ..sample.rules.clone() };
    let good = Vec::from_iter(sample.points.iter().filter(|point| point.is_good && point.has_lost.is_none()));
    let (mut sources, mut targets, mut count) = (Vec::new(), HashMap::new(), 0);
    for point in some_of(&good, MOST_SOURCES) {
        let mut own = Vec::new();
        alone.for_each_move(&point.heaps, Player::Left, sample.context, &mut |option| {
            own.extend(option.to.single().cloned());
            Ok(())
        })?;
        count += own.len();
        targets.insert(&point.heaps, own);
        sources.push(point);
        if count > MOST_MOVES {
            break;
        }
    }
    let breaches = cases.iter().map(|case| case.iter().map(negated).collect()).collect();
    let quantities = quantities(cases, rule);
    let mut search = ExitSearch { sample, steps, rule, breaches, quantities, targets, found: Vec::new() };
    if !search.add_reason(&sources, &blank)? {
        for (kind, case) in cases.iter().enumerate() {
            let [own, others] = sample.split(&sources, &Cond::And(case.clone()))?;
            let blank = Exit { kind: (cases.len() > 1).then_some(kind), ..blank.clone() };
            if !own.is_empty() && (blank.kind.is_none() || !search.add_reason(&own, &blank)?) {
                search.add_parts(&own, &blank)?;
            }
            sources = others;
        }
    }
    ensure!(search.found.len() <= MOST_EXITS, "a move has too many cases");
    Ok(search.found)
}

/// Those of the condition first. Then the heaps, what the rule fixes and differences, also by each of its moduli.
fn quantities(cases: &[Case], rule: &MoveRule) -> Vec<Quantity> {
    let tested = Vec::from_iter(cases.iter().flatten().flat_map(Quantity::in_test));
    let heaps = Vec::from_iter((0..rule.result[0].coordinates.len()).map(Expr::Coordinate));
    let differences = heaps.iter().enumerate().flat_map(|(at, a)| heaps[at + 1..].iter().map(move |b| minus(a, b)));
    let moduli = || [None].into_iter().chain(tested.iter().map(|each| each.modulus));
    let others = heaps
        .iter()
        .cloned()
        .chain(invariants(rule))
        .chain(differences)
        .flat_map(|it| moduli().map(move |modulus| Quantity { whole: it.clone(), modulus }));
    distinct(tested.iter().cloned().chain(others))
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

impl ExitSearch<'_> {
    fn moves<'s>(&'s self, sources: &'s [&Point]) -> impl Iterator<Item = (&'s Point, &'s Position)> {
        sources.iter().flat_map(|&source| self.targets[&source.heaps].iter().map(move |target| (source, target)))
    }

    /// Keeps the exit if the checker accepts it.
    fn add(&mut self, exit: Exit) -> Verdict<bool> {
        let is_right = passes(self.steps.check_exit(&self.found, &exit))?;
        self.found.extend(is_right.then_some(exit));
        Ok(is_right)
    }

    /// Whether one reason serves all of `sources`, which are the good positions to which `blank` applies.
    fn add_reason(&mut self, sources: &[&Point], blank: &Exit) -> Verdict<bool> {
        if self.moves(sources).next().is_none() {
            return self.add(blank.clone());
        }
        for quantity in self.quantities.clone() {
            for exit in self.by_quantity(&quantity, sources, blank)? {
                if self.add(exit)? {
                    return Ok(true);
                }
            }
        }
        let Some(breaches) = self.breaches_after(sources)? else { return Ok(false) };
        let tested = self.changes(distinct(breaches.iter().flat_map(Quantity::in_test)), sources)?;
        let heaps = self.changes_of_heaps(sources)?;
        let both = distinct([&heaps[..], &tested].concat());
        let texts = breaches.iter().map(|test| self.sample.speller().condition(test));
        let Some(after) = texts.collect::<Option<Vec<_>>>() else { return Ok(false) };
        for changes in
            distinct([self.only_move(sources)?, tested, heaps, both]).into_iter().filter(|all| !all.is_empty())
        {
            if self.add(Exit { changes, after: after.clone(), ..blank.clone() })? {
                return Ok(true);
            }
        }
        // Without a change to show for it, that only restates the claim, unless it picks the test that fails.
        Ok(self.breaches.iter().any(|case| case.len() > 1) && self.add(Exit { after, ..blank.clone() })?)
    }

    /// Splits a case by the tests that its moves break. Failing that, shows that what they keep decides the rest.
    fn add_parts(&mut self, sources: &[&Point], blank: &Exit) -> Verdict<()> {
        let earlier = self.found.len();
        if passes(self.add_by_breaches(sources, blank))? {
            return Ok(());
        }
        self.found.truncate(earlier);
        let heaps = self.rule.result[0].coordinates.iter().enumerate();
        let changed = Vec::from_iter(heaps.filter(|(axis, heap)| **heap != Expr::Coordinate(*axis)).map(|pair| pair.0));
        let mut changes = self.changes_of_heaps(sources)?;
        changes.retain(|change| !matches!(change, Change::Falls { by, .. } if *by != [[Some(0); 2]]));
        for &axis in &changed {
            let falls = self.moves(sources).map(|(source, target)| &source.heaps[axis] - &target[axis]);
            let step = i64::try_from(falls.fold(Int::ZERO, |step, fall| gcd(&step, &fall))).ok();
            let (quantity, by) = (self.sample.vocabulary.names[axis].clone(), vec![[Some(0); 2]]);
            changes.extend((step > Some(1)).then_some(Change::Falls { quantity, modulus: step, by }));
        }
        ensure!(!changes.is_empty(), "a move keeps nothing");
        let (exit, equations) = (Exit { changes, ..blank.clone() }, self.equations_for(&changed)?);
        let each = |relation| equations.iter().map(move |(heap, value)| format!("{heap} {relation} {value}"));
        let after = vec![Vec::from_iter(each("!=")).join(" or "); self.breaches.len()];
        let with_equations = Exit { facts: each("==").collect(), after, ..exit.clone() };
        let is_explained = !equations.is_empty() && self.add(with_equations)? || self.add(exit)?;
        ensure!(is_explained, "no reason was found why a move leaves the good positions");
        Ok(())
    }

    fn add_by_breaches(&mut self, sources: &[&Point], blank: &Exit) -> Verdict<()> {
        let mut left = sources.to_vec();
        while !left.is_empty() {
            ensure!(self.found.len() < MOST_EXITS, "a move has too many cases");
            let moving = Vec::from_iter(left.iter().copied().filter(|point| !self.targets[&point.heaps].is_empty()));
            let own = moving.iter().map(|&point| self.breaches_after(&[point]));
            let reasons = own.collect::<Result<Option<Vec<_>>>>()?.ok_or(Failure::rejected("no test always fails"))?;
            let mut best: [Vec<&Point>; 2] = Default::default();
            for reason in distinct(reasons).into_iter().map(Cond::And) {
                let mut parts: [Vec<&Point>; 2] = Default::default();
                for &point in &moving {
                    parts[usize::from(!self.holds_after(&reason, &[point])?)].push(point);
                }
                best = std::cmp::max_by_key(parts, best, |parts| parts[0].len());
            }
            let part = self.sample.describe(&best[0], &best[1], &[])?;
            let [own, others] = self.sample.split(&left, &part.condition)?;
            ensure!(self.add_reason(&own, &Exit { when: part.text, ..blank.clone() })?, "a case was described wrongly");
            left = others;
        }
        Ok(())
    }

    /// Exits that follow one quantity from the values that it has at good positions to others.
    fn by_quantity(&self, quantity: &Quantity, sources: &[&Point], blank: &Exit) -> Verdict<Vec<Exit>> {
        let (sample, expr, is_bounded) = (self.sample, quantity.expr(), quantity.modulus.is_some());
        let good = self.seen(&expr, sample.points.iter().filter(|point| point.is_good))?;
        let mut after = Seen::default();
        for (source, target) in self.moves(sources) {
            let value = sample.value(&expr, target)?;
            if good.all.contains(&value) {
                return Ok(Vec::new());
            }
            after.add(value, source.is_inner);
        }
        let stated = |expr: &Expr, spread| {
            within(&sample.speller().expr(expr)?, &spread).filter(|_| spread.len() <= MOST_RANGES)
        };
        let changes = self.changes(vec![quantity.clone()], sources)?;
        let mut before = vec![expr.clone()];
        if let [Change::Becomes { .. }] = changes[..] {
            before.extend(fixed_result(&expr, self.rule));
        }
        let mut facts = Vec::new();
        for expr in before.iter().filter(|expr| expr.constant().is_none()) {
            facts.extend(stated(expr, self.seen(expr, sources.iter().copied())?.spread(is_bounded)));
        }
        let afters =
            [after.spread(is_bounded), gaps(&good.spread(is_bounded))].into_iter().filter_map(|it| stated(&expr, it));
        let exit = |after| Exit {
            facts: facts.clone(),
            changes: changes.clone(),
            after: vec![after; self.breaches.len()],
            ..blank.clone()
        };
        Ok(afters.filter(|_| !changes.is_empty()).map(exit).collect())
    }

    fn seen<'p>(&self, expr: &Expr, points: impl Iterator<Item = &'p Point>) -> Verdict<Seen> {
        let mut seen = Seen::default();
        for point in points {
            seen.add(self.sample.value(expr, &point.heaps)?, point.is_inner);
        }
        Ok(seen)
    }

    fn holds_after(&self, test: &Cond, sources: &[&Point]) -> Result<bool> {
        for (_, target) in self.moves(sources) {
            if !self.sample.holds(test, target)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For each case of the condition, a test that rules it out and holds after every move. One may serve several.
    fn breaches_after(&self, sources: &[&Point]) -> Result<Option<Vec<Cond>>> {
        let mut chosen = Vec::new();
        for case in &self.breaches {
            let mut widest_first = Vec::from_iter(case);
            widest_first.sort_by_key(|test| Reverse(self.breaches.iter().filter(|case| case.contains(test)).count()));
            let mut holding = widest_first.into_iter().map(|test| Ok(self.holds_after(test, sources)?.then_some(test)));
            let Some(test) = holding.find_map(Result::transpose) else { return Ok(None) };
            chosen.push(test?.clone());
        }
        Ok(Some(chosen))
    }

    /// Where the move leads, if each variable must have its least value.
    fn only_move(&self, sources: &[&Point]) -> Verdict<Vec<Change>> {
        let least = |each: &Loop| Some((Expr::Variable(each.slots[0]), each.only_range()?.first.clone()));
        let Some(turn) = self.rule.loops.iter().map(least).collect::<Option<Vec<_>>>() else { return Ok(Vec::new()) };
        let mut changes = Vec::new();
        for (axis, heap) in self.rule.result[0].coordinates.iter().enumerate() {
            let value = expr_with(heap, &turn);
            let Some(text) = self.sample.speller().expr(&value) else { return Ok(Vec::new()) };
            for (source, target) in self.moves(sources) {
                if target[axis] != self.sample.value(&value, &source.heaps)?.into() {
                    return Ok(Vec::new());
                }
            }
            changes.push(Change::Becomes { quantity: self.sample.rules.coordinates[axis].name.clone(), value: text });
        }
        Ok(changes)
    }

    fn changes_of_heaps(&self, sources: &[&Point]) -> Verdict<Vec<Change>> {
        let heaps = (0..self.sample.rules.coordinates.len()).map(Expr::Coordinate);
        self.changes(heaps.chain(invariants(self.rule)).map(Quantity::plain).collect(), sources)
    }

    /// What the moves do to those of the quantities of which there is something short to say.
    fn changes(&self, quantities: Vec<Quantity>, sources: &[&Point]) -> Verdict<Vec<Change>> {
        let (sample, mut changes) = (self.sample, Vec::new());
        for Quantity { whole, modulus } in quantities {
            let Some(quantity) = sample.speller().expr(&whole) else { continue };
            let (mut falls, mut reduced) = (Seen::default(), Seen::default());
            for (source, target) in self.moves(sources) {
                let fall = sample.value(&whole, &source.heaps)? - sample.value(&whole, target)?;
                falls.add(fall, source.is_inner);
                modulus.iter().for_each(|&modulus| reduced.add(fall.rem_euclid(modulus), true));
            }
            let (by, is_constant) = (falls.spread(false), falls.all.len() == 1);
            let result =
                fixed_result(&whole, self.rule).filter(|it| !is_constant && minus(it, &whole).constant().is_none());
            if let Some(value) = result.and_then(|result| sample.speller().expr(&result)) {
                changes.push(Change::Becomes { quantity, value });
            } else if modulus.is_some_and(|modulus| reduced.all.len() < modulus as usize)
                && (by.len() > MOST_RANGES || by.iter().flatten().any(Option::is_none))
            {
                let by = Some(reduced.spread(true)).filter(|by| by.len() <= MOST_RANGES);
                changes.extend(by.map(|by| Change::Falls { quantity, modulus, by }));
            } else if by.len() <= MOST_RANGES && !gaps(&by).is_empty() {
                changes.push(Change::Falls { quantity, modulus: None, by });
            }
        }
        Ok(distinct(changes))
    }

    /// Each of those heaps, and a formula that gives it from the others at all good positions. Empty if one has none.
    fn equations_for(&self, axes: &[usize]) -> Verdict<Vec<(String, String)>> {
        let (sample, mut equations) = (self.sample, Vec::new());
        for &axis in axes {
            let mut labelled = Vec::new();
            for Point { heaps, .. } in sample.points.iter().filter(|point| point.is_good) {
                let mut others = heaps.clone();
                axes.iter().for_each(|&hidden| others[hidden] = Int::ZERO);
                labelled.push((others, sample.value(&Expr::Coordinate(axis), heaps)?));
            }
            let data = sample.data(labelled.iter().map(|(others, heap)| (&others[..], *heap)));
            let Some(term) = fit::values(sample.vocabulary, &data, Depth::THOROUGH, sample.context)? else {
                return Ok(Vec::new());
            };
            equations.push((sample.vocabulary.names[axis].clone(), sample.vocabulary.term(&term)));
        }
        Ok(equations)
    }
}
