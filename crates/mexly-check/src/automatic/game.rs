//! A game's positions and moves as automata, and the proof that its play ends.

use std::collections::BTreeSet;

use mexly_numbers::Int;
use mexly_rules::Expr::{Binary, Coordinate, Variable};
use mexly_rules::{Cond, Ending, Expr, Function, MoveRule, Node, Operator, Play, Relation, Requirement, Rules};

use super::bounding::{Lemma, MoveBounds, SmallerRule};
use super::machine::{Machine, Track};
use super::reader::{Built, ExprReader, TrackScope, TrackSum, unreadable};
use crate::{Verdict, ensure};

/// A reason for rejection that lies in the rules, whatever the proof.
pub const RUNAWAY_LOOP: &str = "at some position, an endless loop is never cut off";

const MOST_PARTS: usize = 4;

/// The moves of one rule.
pub struct MoveRelation {
    /// Relates a position to its parts. For a move like Euclid's, any amount may stand for k*y.
    pub relation: Machine,
    /// If there are any, `relation` is only the larger bound on the moves, and these are the smaller ones.
    pub sure: Vec<SureMoves>,
    pub lemmas: BTreeSet<Lemma>,
    /// Each part's tracks, and whether it has an odd number of copies.
    pub parts: Vec<(Vec<Track>, bool)>,
    /// In a move like Euclid's, the coordinate that falls and the coordinate y.
    pub multiple: Option<(usize, usize)>,
}

/// A [`SmallerRule`] as automata.
pub struct SureMoves {
    pub rule: SmallerRule,
    pub applies: Machine,
    pub choices: Machine,
    pub relation: Machine,
}

/// The positions, endings and moves of a game, as automata.
pub struct GameAutomata<'a> {
    pub reader: &'a ExprReader<'a>,
    pub rules: &'a Rules,
    pub here: &'a [Track],
    /// The tracks of a result's first part.
    pub there: Vec<Track>,
    /// The positions that the proof is about. No move leaves them.
    pub domain: Machine,
    /// Those of them where no ending applies.
    pub open: Machine,
    /// Those where an ending has made the player to move lose.
    pub lost: Machine,
    pub moves: Vec<MoveRelation>,
    /// The track of a prime factor, if the bounds on the moves have any.
    pub factor: Vec<Track>,
}

impl<'a> GameAutomata<'a> {
    /// `bounded` holds the positions to which the proof limits itself.
    pub fn new(reader: &'a ExprReader<'a>, rules: &'a Rules, here: &'a [Track], bounded: &Machine) -> Verdict<Self> {
        Self::with_bounds(reader, rules, here, bounded, None)
    }

    pub fn with_bounds(
        reader: &'a ExprReader<'a>,
        rules: &'a Rules,
        here: &'a [Track],
        bounded: &Machine,
        move_bounds: Option<&MoveBounds>,
    ) -> Verdict<Self> {
        let (builder, scope, existing) = (reader.builder, reader.at(here), existing(reader, rules, here)?);
        let (mut game, parts) = Self::without_moves(reader, rules, here, &builder.and(&existing, bounded)?)?;
        game.factor = reader.fresh_tracks(move_bounds.is_some_and(|bounds| !bounds.factors.is_empty()).into())?;
        let is_result = reader.intersection(&parts, |part| reader.is_position(part))?;
        for rule in &rules.moves {
            let legal = |rule, sources: &Machine| {
                let read = || reader.assuming(&is_result, true, || game.read_moves(rule, &parts));
                let mut moves = reader.assuming(sources, true, read)?;
                moves.relation = builder.and(&moves.relation, sources)?;
                for (part, _) in &moves.parts {
                    moves.relation = builder.and(&moves.relation, &builder.moved(&existing, here, part))?;
                }
                Verdict::Ok(moves)
            };
            let sides = move_bounds.map(|bounds| bounds.of(rules, rule, builder.system, builder.context));
            let sides = sides.transpose()?.flatten();
            let mut moves = legal(sides.as_ref().map_or(rule, |sides| &sides.larger), &game.open)?;
            moves.lemmas.extend(sides.iter().flat_map(|sides| &sides.lemmas));
            for rule in sides.iter().flat_map(|sides| &sides.smaller) {
                let applies = reader.condition(&rule.applies, &scope)?;
                let choices = reader.provided(&applies, || reader.condition(&rule.choices, &game.scope()))?;
                let relation = legal(&rule.rule, &builder.and(&game.open, &choices)?)?.relation;
                moves.sure.push(SureMoves { rule: rule.clone(), applies, choices, relation });
            }
            for (part, _) in &moves.parts {
                let stays = builder.is_within(&moves.relation, &builder.moved(bounded, here, part))?;
                ensure!(stays, "a move leaves the bounds within which the proof works");
            }
            game.moves.push(moves);
        }
        Ok(game)
    }

    /// On existing positions; and the tracks for each part of a result.
    pub fn without_moves(
        reader: &'a ExprReader<'a>,
        rules: &'a Rules,
        here: &'a [Track],
        domain: &Machine,
    ) -> Verdict<(Self, Vec<Vec<Track>>)> {
        let builder = reader.builder;
        let scope = reader.at(here);
        let (mut open, mut lost) = (domain.clone(), Machine::constant(false));
        for rule in &rules.endings {
            let ended =
                builder.and(&open, &reader.assuming(&open, true, || reader.condition(&rule.condition, &scope))?)?;
            if (rule.ending == Ending::Exhausted) == (rules.play == Play::Normal) {
                lost = builder.or(&lost, &ended)?;
            }
            open = builder.minus(&open, &ended)?;
        }
        let most_parts = rules.moves.iter().map(|rule| rule.result.len()).max().unwrap_or(1);
        ensure!((1..=MOST_PARTS).contains(&most_parts), "a move leaves more than {MOST_PARTS} parts");
        let parts = (0..most_parts).map(|_| reader.fresh_tracks(here.len())).collect::<Verdict<Vec<_>>>()?;
        let (there, domain, moves, factor) = (parts[0].clone(), domain.clone(), Vec::new(), Vec::new());
        Ok((Self { reader, rules, here, there, domain, open, lost, moves, factor }, parts))
    }

    pub fn takes_multiples(&self) -> bool {
        self.moves.iter().any(|moves| moves.multiple.is_some())
    }

    /// The position, and any prime factor in its slot.
    pub fn scope(&self) -> TrackScope {
        self.reader.at(self.here).with(&[self.rules.slots], &TrackSum::all(&self.factor))
    }

    /// Holds where `reach` surely does of the true moves. It must only grow with the relation that it is given.
    pub fn surely(&self, moves: &MoveRelation, reach: impl Fn(&Machine) -> Built) -> Built {
        if moves.sure.is_empty() {
            return reach(&moves.relation);
        }
        self.reader.union(&moves.sure, |sure| self.whatever_factor(sure, &reach(&sure.relation)?))
    }

    /// Where there is a prime factor as `sure` has it, and `event` holds whichever it may be.
    pub fn whatever_factor(&self, sure: &SureMoves, event: &Machine) -> Built {
        let builder = self.reader.builder;
        Ok(builder.minus(&sure.applies, &builder.exists(&self.factor, &builder.minus(&sure.choices, event)?)?)?)
    }

    pub fn read_moves(&self, rule: &MoveRule, tracks: &[Vec<Track>]) -> Verdict<MoveRelation> {
        self.read_moves_within(rule, tracks, &Machine::constant(true))
    }

    /// If the rule is read without its loops, then only the moves `within` are.
    pub fn read_moves_within(&self, rule: &MoveRule, tracks: &[Vec<Track>], within: &Machine) -> Verdict<MoveRelation> {
        let reader = self.reader;
        let mut parts = Vec::new();
        for (part, tracks) in rule.result.iter().zip(tracks) {
            let copies =
                part.copies.constant().and_then(|copies| u32::try_from(copies).ok()).filter(|&copies| copies > 0);
            parts.push((tracks.clone(), copies.ok_or_else(|| unreadable("a varying number of copies"))? % 2 == 1));
        }
        let targets = Vec::from_iter(tracks.iter().flat_map(|part| reader.at(part).position));
        let mut leads_to_parts = |turn: &TrackScope| {
            let results = rule.result.iter().flat_map(|part| &part.coordinates).zip(&targets);
            let equal = |(expr, target)| reader.relate(expr, turn, Relation::Equal, target);
            reader.provided(&reader.condition(&rule.guard, turn)?, || {
                // Play computes every coordinate, even beside one that is negative, so all must be readable.
                reader.intersection(results.map(equal).collect::<Verdict<Vec<_>>>()?, Ok)
            })
        };
        let mut scope = self.scope().before_loops(&rule.loops, &Node::parts_of(rule));
        let Some(Multiples { slot, falling, unit, least, most }) = Multiples::of(rule) else {
            self.check_cutoffs(rule)?;
            // Split numbers take many tracks, so k in `x - k` is read off the result. That skips the turns with k > x.
            if !reader.layout.scales.is_empty() && cannot_fail(rule) {
                for (expr, target) in rule.result[0].coordinates.iter().zip(&targets) {
                    if let Binary(Operator::Subtract, x, k) = expr
                        && let (Coordinate(x), Variable(k)) = (&**x, &**k)
                    {
                        scope.solved.insert(*k, scope.position[*x].minus(target));
                    }
                }
            }
            let is_costly = rule.loops.len() > 1 || !reader.builder.system.is_classical();
            let relation = match rule.loop_free().filter(|_| is_costly && reader.layout.scales.is_empty()) {
                Some(tests) => self.passing(&tests, [scope.position, targets.clone()].concat(), within)?,
                None => reader.with_turns(&rule.loops, &scope, &mut leads_to_parts)?,
            };
            return Ok(MoveRelation { relation, sure: Vec::new(), lemmas: BTreeSet::new(), parts, multiple: None });
        };
        // The amounts below are not those that play tries, so they cannot show that an operation succeeds.
        ensure!(cannot_fail(rule), "a move that subtracts multiples counts digits or looks in a list");
        let y = scope.position[unit].clone();
        let loop_runs = if most.is_none() { self.guard_before(rule, 0, &scope)? } else { Machine::constant(true) };
        let stuck = reader.builder.and(&loop_runs, &reader.compare(&y, Relation::Equal, &TrackSum::default())?)?;
        ensure!(reader.builder.and(&self.open, &stuck)?.is_empty(), "a move subtracts multiples of 0");
        let amount = scope.position[falling].minus(&TrackSum::of(self.there[falling]));
        let enough = reader.compare(&amount, Relation::GreaterOrEqual, &y.times(least.clone()))?;
        let is_within = |most| reader.relate(most, &scope, Relation::GreaterOrEqual, &amount);
        let in_range = reader.provided(&enough, || reader.intersection(most, is_within))?;
        scope.multiple = Some((slot, unit, amount));
        let relation = reader.provided(&in_range, || leads_to_parts(&scope))?;
        Ok(MoveRelation { relation, sure: Vec::new(), lemmas: BTreeSet::new(), parts, multiple: Some((falling, unit)) })
    }

    /// The part of `within` that passes all the tests. Each comparison is made only on what the earlier ones leave.
    fn passing(&self, tests: &[Cond], position: Vec<TrackSum>, within: &Machine) -> Built {
        let (reader, scope) = (self.reader, &TrackScope { position, ..TrackScope::default() });
        tests.iter().try_fold(within.clone(), |so_far, test| match test {
            Cond::Compare(relation, a, b) => reader
                .with_values([a, b], scope, &mut |both| reader.compare_within(&so_far, &both[0], *relation, &both[1])),
            _ => reader.provided(&so_far, || reader.condition(test, scope)),
        })
    }

    /// The parts of a guard that can be tested before the loop at `depth` starts.
    fn guard_before(&self, rule: &MoveRule, depth: usize, scope: &TrackScope) -> Built {
        let unbound: Vec<usize> = rule.loops[depth..].iter().flat_map(|each| each.slots.iter().copied()).collect();
        let conditions = if let Cond::And(all) = &rule.guard { all } else { std::slice::from_ref(&rule.guard) };
        let known = conditions.iter().filter(|condition| !Node::Cond(condition).reads_any(&unbound));
        self.reader.intersection(known, |condition| self.reader.condition(condition, scope))
    }

    /// An endless loop must drive some coordinate below zero. Compiling the rules has shown that,
    /// unless the rate is itself a variable, or they give the loop no cutoff.
    fn check_cutoffs(&self, rule: &MoveRule) -> Verdict<()> {
        let (reader, builder) = (self.reader, self.reader.builder);
        let varies = |node| match node {
            Node::Expr(Binary(Operator::Multiply | Operator::Power, a, b)) => a.constant().or(b.constant()).is_none(),
            Node::Expr(Binary(Operator::Divide, _, divisor)) => divisor.constant().is_none(),
            _ => false,
        };
        let has_cutoffs = rule.loops.iter().zip(&rule.cutoffs).all(|(each, own)| !each.is_endless() || !own.is_empty());
        if has_cutoffs && !Node::parts_of(rule).into_iter().flat_map(Node::descendants).any(varies) {
            return Ok(());
        }
        let results = || rule.result.iter().flat_map(|part| &part.coordinates);
        for depth in (0..rule.loops.len()).filter(|&depth| rule.loops[depth].is_endless()) {
            let (endless, inner) = rule.loops[depth..].split_at(1);
            let runaway = reader.with_turns(&rule.loops[..depth], &reader.at(self.here), &mut |outer| {
                let has_floor = reader.with_counter(&mut |depth| {
                    let floor = depth[0].times(-1);
                    let sinks = reader.with_turns(endless, outer, &mut |turn| {
                        let stays_above = reader.with_turns(inner, turn, &mut |turn| {
                            let is_above = |expr| reader.relate(expr, turn, Relation::GreaterOrEqual, &floor);
                            reader.intersection(results(), is_above)
                        })?;
                        Ok(builder.not(&stays_above)?)
                    })?;
                    Ok(builder.not(&sinks)?)
                })?;
                Ok(builder.and(&has_floor, &self.guard_before(rule, depth, outer)?)?)
            })?;
            ensure!(builder.and(&self.open, &runaway)?.is_empty(), "{RUNAWAY_LOOP}");
        }
        Ok(())
    }

    /// Play ends, and no move leaves a position unchanged, if every part of every result comes
    /// before the position in the dictionary order of `ranks`, which are natural numbers.
    pub fn check_termination(&self, ranks: &[Expr]) -> Verdict<()> {
        let (reader, builder) = (self.reader, self.reader.builder);
        let before = reader.at(self.here);
        for rank in ranks {
            let negative = reader.relate(rank, &before, Relation::Less, &TrackSum::default())?;
            ensure!(builder.and(&negative, &self.domain)?.is_empty(), "a rank can be negative");
        }
        for moves in &self.moves {
            for (part, _) in &moves.parts {
                let after = reader.at(part);
                let change = |rank, relation| {
                    reader.with_values([rank], &before, &mut |old| reader.relate(rank, &after, relation, &old[0]))
                };
                let mut level = moves.relation.clone();
                for rank in ranks {
                    let rises = reader.provided(&level, || change(rank, Relation::Greater))?;
                    ensure!(rises.is_empty(), "a move raises the rank that should end play");
                    level = reader.provided(&level, || change(rank, Relation::Equal))?;
                }
                ensure!(level.is_empty(), "a move does not lower the rank that should end play");
            }
        }
        Ok(())
    }
}

/// Whether the rule is free of the operations that are read only where they are shown to succeed.
fn cannot_fail(rule: &MoveRule) -> bool {
    let may_fail = |node| match node {
        Node::Expr(Binary(operator, ..)) => matches!(operator, Operator::Valuation | Operator::DigitSum),
        other => matches!(other, Node::Expr(Expr::Unary(Function::BitLength, _) | Expr::Element(..))),
    };
    !Node::parts_of(rule).into_iter().flat_map(Node::descendants).any(may_fail)
}

/// The positions that meet the requirements.
pub fn existing(reader: &ExprReader<'_>, rules: &Rules, here: &[Track]) -> Built {
    let meets = |requirement: &Requirement| reader.condition(&requirement.condition, &reader.at(here));
    reader.provided(&reader.is_position(here)?, || reader.intersection(&rules.requirements, meets))
}

/// A move like Euclid's: `x - k*y for k in least..`, or `least..most/y`.
struct Multiples<'r> {
    slot: usize,
    falling: usize,
    unit: usize,
    least: &'r Int,
    most: Option<&'r Expr>,
}

impl<'r> Multiples<'r> {
    fn of(rule: &'r MoveRule) -> Option<Self> {
        let ([each], [part]) = (&rule.loops[..], &rule.result[..]) else { return None };
        let (&[slot], range) = (&each.slots[..], each.only_range()?) else { return None };
        let (falling, unit) = part.coordinates.iter().enumerate().find_map(|(falling, expr)| {
            let Binary(Operator::Subtract, from, amount) = expr else { return None };
            let Binary(Operator::Multiply, a, b) = &**amount else { return None };
            let ((Variable(k), Coordinate(y)) | (Coordinate(y), Variable(k))) = (&**a, &**b) else { return None };
            (*k == slot && **from == Coordinate(falling)).then_some((falling, *y))
        })?;
        let most = match &range.last {
            None => None,
            Some(Binary(Operator::Divide, most, by)) if **by == Coordinate(unit) => Some(&**most),
            Some(_) => return None,
        };
        Some(Self { slot, falling, unit, least: range.first.constant().filter(|&least| *least >= Int::ONE)?, most })
    }
}
