//! The conditions that make an automaton *the* P-positions, or *the* Grundy values, of a game.

use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Cond, Ending, Expr, MoveRule, Node, Operator, Play, Relation, Rules, Set, Source};

use super::machine::{Machine, Track};
use super::reader::{Linear, Reader, Scope, unreadable};
use crate::{Verdict, ensure};

const MOST_PARTS: usize = 4;
/// Outside base 2, xor is listed pair by pair for the values below this power of two.
const LISTED_XOR: i32 = 16;

/// The moves of one rule.
struct Moves {
    /// Relates a position to its parts. For a move like Euclid's, any amount may stand for k*y.
    relation: Machine,
    /// Each part's tracks, and whether it has an odd number of copies.
    parts: Vec<(Vec<Track>, bool)>,
    /// In a move like Euclid's, the coordinate that falls and the coordinate y.
    multiple: Option<(usize, usize)>,
}

pub struct Game<'a> {
    reader: &'a Reader<'a>,
    rules: &'a Rules,
    here: &'a [Track],
    /// The tracks of a result's first part.
    there: Vec<Track>,
    /// The positions that the proof is about. No move leaves them.
    pub domain: Machine,
    /// Those of them where no ending applies.
    open: Machine,
    /// Those where an ending has made the player to move lose.
    lost: Machine,
    moves: Vec<Moves>,
}

impl<'a> Game<'a> {
    /// `bounded` holds the positions to which the proof limits itself.
    pub fn new(reader: &'a Reader<'a>, rules: &'a Rules, here: &'a [Track], bounded: &Machine) -> Verdict<Self> {
        let shop = reader.shop;
        let scope = Scope::at(here);
        let existing = existing(reader, rules, here)?;
        let domain = shop.and(&existing, bounded)?;
        let (mut open, mut lost) = (domain.clone(), Machine::constant(false));
        for rule in &rules.endings {
            let ended = shop.and(&open, &reader.condition(&rule.condition, &scope)?)?;
            if (rule.ending == Ending::Exhausted) == (rules.play == Play::Normal) {
                lost = shop.or(&lost, &ended)?;
            }
            open = shop.minus(&open, &ended)?;
        }
        let most_parts = rules.moves.iter().map(|rule| rule.result.len()).max().unwrap_or(1);
        ensure!((1..=MOST_PARTS).contains(&most_parts), "a move leaves more than {MOST_PARTS} parts");
        let parts = (0..most_parts).map(|_| reader.fresh_tracks(here.len())).collect::<Verdict<Vec<_>>>()?;
        let mut game = Self { reader, rules, here, there: parts[0].clone(), domain, open, lost, moves: Vec::new() };
        for rule in &rules.moves {
            let mut moves = game.read_moves(rule, &parts)?;
            moves.relation = shop.and(&moves.relation, &game.open)?;
            for (part, _) in &moves.parts {
                moves.relation = shop.and(&moves.relation, &shop.moved(&existing, here, part))?;
            }
            for (part, _) in &moves.parts {
                let stays = shop.is_within(&moves.relation, &shop.moved(bounded, here, part))?;
                ensure!(stays, "a move leaves the bounds within which the proof works");
            }
            game.moves.push(moves);
        }
        Ok(game)
    }

    pub fn takes_multiples(&self) -> bool {
        self.moves.iter().any(|moves| moves.multiple.is_some())
    }

    fn read_moves(&self, rule: &MoveRule, tracks: &[Vec<Track>]) -> Verdict<Moves> {
        let reader = self.reader;
        let mut parts = Vec::new();
        for (part, tracks) in rule.result.iter().zip(tracks) {
            let copies =
                part.copies.constant().and_then(|copies| u32::try_from(copies).ok()).filter(|&copies| copies > 0);
            parts.push((tracks.clone(), copies.ok_or_else(|| unreadable("a varying number of copies"))? % 2 == 1));
        }
        let mut leads_to_parts = |turn: &Scope| {
            let results =
                rule.result.iter().zip(&parts).flat_map(|(part, (tracks, _))| part.coordinates.iter().zip(tracks));
            reader.provided(&reader.condition(&rule.guard, turn)?, || {
                reader.intersection(results, |(expr, &track)| {
                    reader.relate(expr, turn, Relation::Equal, &Linear::of(track))
                })
            })
        };
        let mut scope = Scope::at(self.here);
        let Some(Multiples { slot, falling, unit, least, most }) = Multiples::of(rule) else {
            self.check_cutoffs(rule)?;
            let relation = reader.with_turns(&rule.loops, &scope, &mut leads_to_parts)?;
            return Ok(Moves { relation, parts, multiple: None });
        };
        let y = scope.position[unit].clone();
        let loop_runs = if most.is_none() { self.guard_before(rule, 0, &scope)? } else { Machine::constant(true) };
        let stuck = reader.shop.and(&loop_runs, &reader.compare(&y, Relation::Equal, &Linear::default())?)?;
        ensure!(reader.shop.and(&self.open, &stuck)?.is_empty(), "a move subtracts multiples of 0");
        let amount = scope.position[falling].minus(&Linear::of(self.there[falling]));
        let enough = reader.compare(&amount, Relation::GreaterOrEqual, &y.times(least.clone()))?;
        let in_range = reader.provided(&enough, || {
            reader.intersection(most, |most| reader.relate(most, &scope, Relation::GreaterOrEqual, &amount))
        })?;
        scope.multiple = Some((slot, unit, amount));
        let relation = reader.provided(&in_range, || leads_to_parts(&scope))?;
        Ok(Moves { relation, parts, multiple: Some((falling, unit)) })
    }

    /// The parts of a guard that can be tested before the loop at `depth` starts.
    fn guard_before(&self, rule: &MoveRule, depth: usize, scope: &Scope) -> Verdict<Machine> {
        let unbound: Vec<usize> = rule.loops[depth..].iter().flat_map(|each| each.slots.iter().copied()).collect();
        let conditions = if let Cond::And(all) = &rule.guard { all } else { std::slice::from_ref(&rule.guard) };
        let known = conditions.iter().filter(|condition| !Node::Cond(condition).reads_any(&unbound));
        self.reader.intersection(known, |condition| self.reader.condition(condition, scope))
    }

    /// An endless loop must drive some coordinate below zero. Compiling the rules has shown that,
    /// unless the rate is itself a variable.
    fn check_cutoffs(&self, rule: &MoveRule) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        let varies = |node| match node {
            Node::Expr(Expr::Binary(Operator::Multiply | Operator::Power, a, b)) => {
                a.constant().or(b.constant()).is_none()
            }
            Node::Expr(Expr::Binary(Operator::Divide, _, divisor)) => divisor.constant().is_none(),
            _ => false,
        };
        if !Node::parts_of(rule).into_iter().flat_map(Node::descendants).any(varies) {
            return Ok(());
        }
        for (depth, each) in rule.loops.iter().enumerate().filter(|(_, each)| each.is_endless()) {
            let runaway = reader.with_turns(&rule.loops[..depth], &Scope::at(self.here), &mut |outer| {
                let runs_out = reader.locally(|| {
                    let bound = Linear::of(reader.fresh()?);
                    let goes_past = reader.with_turns(&rule.loops[depth..], outer, &mut |turn| {
                        let is_past = reader.compare(&turn.variables[&each.slots[0]], Relation::Greater, &bound)?;
                        let results = rule.result.iter().flat_map(|part| &part.coordinates);
                        let natural = |expr| reader.relate(expr, turn, Relation::GreaterOrEqual, &Linear::default());
                        reader.provided(&is_past, || reader.intersection(results, natural))
                    })?;
                    Ok(shop.not(&goes_past)?)
                })?;
                Ok(shop.minus(&self.guard_before(rule, depth, outer)?, &runs_out)?)
            })?;
            ensure!(shop.and(&self.open, &runaway)?.is_empty(), "an endless loop is never cut off");
        }
        Ok(())
    }

    /// Play ends, and no move leaves a position unchanged, if every part of every result comes
    /// before the position in the dictionary order of `ranks`, which are natural numbers.
    pub fn check_termination(&self, ranks: &[Expr]) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        let before = Scope::at(self.here);
        for rank in ranks {
            let negative = reader.relate(rank, &before, Relation::Less, &Linear::default())?;
            ensure!(shop.and(&negative, &self.domain)?.is_empty(), "a rank can be negative");
        }
        for moves in &self.moves {
            for (part, _) in &moves.parts {
                let change = |rank, relation| {
                    reader.with_values([rank], &before, &mut |old| {
                        reader.relate(rank, &Scope::at(part), relation, &old[0])
                    })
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

    /// `losing` is the set of P-positions. Moves like Euclid's are followed for `multiples` steps.
    pub fn check_outcomes(&self, losing: &Machine, multiples: u8) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        ensure!(!self.rules.moves.iter().any(MoveRule::splits), "the outcomes of parts do not decide their sum");
        ensure!(
            shop.is_same(&shop.minus(losing, &self.open)?, &self.lost)?,
            "the automaton is wrong where play is over"
        );
        let target = shop.moved(losing, self.here, &self.there);
        let (open_losing, open_winning) = (shop.and(&self.open, losing)?, shop.minus(&self.open, losing)?);
        let is_misere = self.rules.play == Play::Misere;
        let wins = if self.rules.block == 0 {
            ensure!(!self.may_join(&open_losing, &target, multiples)?, "a move joins two losing positions");
            let wins = self.surely_reach(&target, multiples)?;
            if is_misere {
                let can_move = self.surely_reach(&Machine::constant(true), multiples)?;
                ensure!(shop.is_within(&open_losing, &can_move)?, "a losing position has no move");
                let may_move = reader.union(&self.moves, |moves| Ok(shop.exists(&self.there, &moves.relation)?))?;
                shop.or(&wins, &shop.not(&may_move)?)?
            } else {
                wins
            }
        } else {
            ensure!(!self.takes_multiples(), "multiples cannot be counted for blocking");
            let needed = u32::try_from(self.rules.block).ok().and_then(|block| block.checked_add(1));
            let all_moves = reader.union(&self.moves, |moves| Ok(moves.relation.clone()))?;
            let good_moves = shop.and(&all_moves, &target)?;
            let mut wins =
                shop.at_least(needed.ok_or_else(|| unreadable("so much blocking"))?, &self.there, &good_moves)?;
            if is_misere {
                wins = shop.or(&wins, &shop.not(&shop.exists(&self.there, &shop.minus(&all_moves, &target)?)?)?)?;
            }
            ensure!(shop.and(&open_losing, &wins)?.is_empty(), "a losing position has too many losing options");
            wins
        };
        ensure!(shop.is_within(&open_winning, &wins)?, "a winning position has no winning move");
        Ok(())
    }

    /// The amount that a move like Euclid's takes, and its unit y.
    fn amount_and_unit(&self, (falling, unit): (usize, usize)) -> (Linear, Linear) {
        (Linear::of(self.here[falling]).minus(&Linear::of(self.there[falling])), Linear::of(self.here[unit]))
    }

    fn takes_few(&self, multiple: (usize, usize), multiples: u8) -> Verdict<Machine> {
        let (amount, unit) = self.amount_and_unit(multiple);
        self.reader.union(1..multiples, |k| self.reader.compare(&amount, Relation::Equal, &unit.times(k)))
    }

    /// False only if no move leads from `sources` to `target`.
    fn may_join(&self, sources: &Machine, target: &Machine, multiples: u8) -> Verdict<bool> {
        let (reader, shop) = (self.reader, self.reader.shop);
        for moves in &self.moves {
            let mut joining = shop.and(&shop.and(&moves.relation, sources)?, target)?;
            if let Some(multiple) = moves.multiple {
                let (amount, unit) = self.amount_and_unit(multiple);
                let takes_many = reader.compare(&amount, Relation::GreaterOrEqual, &unit.times(multiples))?;
                joining = shop.and(&joining, &shop.or(&self.takes_few(multiple, multiples)?, &takes_many)?)?;
            }
            if !joining.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Positions that certainly have a move to `target`: all of them, but for moves like Euclid's.
    fn surely_reach(&self, target: &Machine, multiples: u8) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        reader.union(&self.moves, |moves| {
            let good = shop.and(&moves.relation, target)?;
            let Some((falling, unit)) = moves.multiple else { return Ok(shop.exists(&self.there, &good)?) };
            let directly = shop.exists(&self.there, &shop.and(&good, &self.takes_few((falling, unit), multiples)?)?)?;
            // If every r < y has a good move that leaves some r + j*y, so has the true remainder.
            let (left, y) = (Linear::of(self.there[falling]), Linear::of(self.here[unit]));
            let some_remainder_fails = reader.locally(|| {
                let remainder = Linear::of(reader.fresh()?);
                let served = reader.union(0..multiples, |j| {
                    let leaves = reader.compare(&left, Relation::Equal, &remainder.plus(&y.times(j)))?;
                    Ok(shop.exists(&self.there, &shop.and(&good, &leaves)?)?)
                })?;
                Ok(shop.minus(&reader.compare(&remainder, Relation::Less, &y)?, &served)?)
            })?;
            let has_unit = reader.compare(&y, Relation::Greater, &Linear::default())?;
            Ok(shop.or(&directly, &shop.minus(&has_unit, &some_remainder_fails)?)?)
        })
    }

    /// `graph` pairs each position with its Grundy value on the track `value`. Any value that it gives
    /// is shown to be the mex of its options', so by induction it gives no position two.
    pub fn check_values(&self, graph: &Machine, value: Track) -> Verdict<()> {
        let (reader, shop) = (self.reader, self.reader.shop);
        ensure!(!self.takes_multiples(), "multiples give no Grundy values");
        ensure!(shop.is_same(&shop.exists(&[value], graph)?, &self.domain)?, "the automaton gives a position no value");
        let offered = reader.union(&self.moves, |moves| self.values_of_options(moves, graph, value))?;
        ensure!(shop.and(graph, &offered)?.is_empty(), "a position has the value of one of its options");
        let below_value = reader.locally(|| {
            let own = reader.fresh()?;
            let is_below = reader.compare(&Linear::of(value), Relation::Less, &Linear::of(own))?;
            Ok(shop.and(&shop.moved(graph, &[value], &[own]), &is_below)?)
        })?;
        ensure!(shop.is_within(&below_value, &offered)?, "a position lacks an option of some smaller value");
        Ok(())
    }

    /// Pairs each position with the values of the options that `moves` gives it.
    fn values_of_options(&self, moves: &Moves, graph: &Machine, value: Track) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        reader.locally(|| {
            let [so_far, own] = [reader.fresh()?, reader.fresh()?];
            let (mut options, mut has_value) = (moves.relation.clone(), false);
            for (part, counts) in &moves.parts {
                let values = shop.moved(graph, self.here, part);
                if *counts && has_value {
                    let both =
                        shop.and(&shop.moved(&options, &[value], &[so_far]), &shop.moved(&values, &[value], &[own]))?;
                    options = shop.and(&both, &self.xor([so_far, own, value], graph)?)?;
                } else if *counts {
                    (options, has_value) = (shop.and(&options, &values)?, true);
                }
                options = shop.exists(&[part.as_slice(), &[so_far, own]].concat(), &options)?;
            }
            if has_value {
                return Ok(options);
            }
            reader.provided(&options, || reader.compare(&Linear::of(value), Relation::Equal, &Linear::default()))
        })
    }

    /// The third track, on which `graph` has its values, is the xor of the others.
    fn xor(&self, tracks: [Track; 3], graph: &Machine) -> Verdict<Machine> {
        let (reader, shop) = (self.reader, self.reader.shop);
        if shop.system == Numeration::BINARY {
            return Ok(shop.bitwise(tracks, |a, b| a ^ b)?);
        }
        let is_listed = reader.compare(&Linear::of(tracks[2]), Relation::Less, &Linear::number(LISTED_XOR))?;
        ensure!(shop.is_within(graph, &is_listed)?, "the xor of large values needs base 2");
        reader.union(0..LISTED_XOR, |a| {
            reader.union(0..LISTED_XOR, |b| reader.equal(&Linear::all(&tracks), &[a, b, a ^ b].map(Linear::number)))
        })
    }
}

/// The positions that meet the requirements.
pub fn existing(reader: &Reader<'_>, rules: &Rules, here: &[Track]) -> Verdict<Machine> {
    let scope = Scope::at(here);
    reader.intersection(&rules.requirements, |requirement| reader.condition(&requirement.condition, &scope))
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
        let (&[slot], Source::Set(Set::Ranges(ranges))) = (&each.slots[..], &each.source) else { return None };
        let [range] = &ranges[..] else { return None };
        let (falling, unit) = part.coordinates.iter().enumerate().find_map(|(falling, expr)| {
            let Expr::Binary(Operator::Subtract, from, amount) = expr else { return None };
            let Expr::Binary(Operator::Multiply, a, b) = &**amount else { return None };
            let ((&Expr::Variable(k), &Expr::Coordinate(unit)) | (&Expr::Coordinate(unit), &Expr::Variable(k))) =
                (&**a, &**b)
            else {
                return None;
            };
            (k == slot && **from == Expr::Coordinate(falling)).then_some((falling, unit))
        })?;
        let most = match &range.last {
            None => None,
            Some(Expr::Binary(Operator::Divide, most, by)) if **by == Expr::Coordinate(unit) => Some(&**most),
            Some(_) => return None,
        };
        Some(Self { slot, falling, unit, least: range.first.constant().filter(|&least| *least >= Int::ONE)?, most })
    }
}
