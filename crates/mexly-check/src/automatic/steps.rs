//! Decides the steps of an [`Argument`] for all positions at once.

use std::collections::BTreeSet;

use mexly_context::Context;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Cond, Expr, Loop, LoopSource, MoveRule, NodeMut, Operator, Play, Relation, Rules, Ruleset};

use super::game::{GameAutomata, SureMoves};
use super::machine::{AutomatonBuilder, Machine, Track};
use super::reader::{Built, ExprReader, TrackScope, TrackSum, unreadable};
use super::statements::{self, expression};
use super::symmetry::Symmetry;
use super::{Argument, Automaton, Change, Exit, Lemma, MoveBounds, PrimeFactor, Reply, load};
use crate::{Failure, Verdict, ensure};

/// In a move like Euclid's, each k below this is told apart. Larger ones stand for any amount from there on.
const MULTIPLES: u8 = 4;
/// Slots that no loop has: for the fall of a quantity, and from there down for remainders.
const SPARE_SLOT: usize = usize::MAX;

/// An argument of which every step has been verified. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct CheckedArgument {
    condition: String,
    kinds: Vec<String>,
    symmetry: Vec<Vec<usize>>,
    argument: Argument,
    move_bounds: Option<MoveBounds>,
    lemmas: Vec<BTreeSet<Lemma>>,
}

/// A game and its good positions, of which single steps can be asked.
pub struct Steps<'a> {
    game: GameAutomata<'a>,
    good: Machine,
    kinds: Vec<Machine>,
    /// The positions that have a move.
    playing: Machine,
    /// For each rule: all its moves, and for a bounded move or one like Euclid's perhaps more.
    possible: Vec<Machine>,
    symmetry: Symmetry,
    /// For each move like Euclid's, its coordinates x and y, and a track that stands for x % y in replies.
    remainders: Vec<((usize, usize), Track)>,
}

impl CheckedArgument {
    /// Verifies the argument that `propose` makes for `condition` and its `kinds`. The `sets` and the
    /// `move_bounds` are as in a proof by automata.
    pub fn new(
        rules: &Rules,
        (system, sets, move_bounds): (Numeration, &[Automaton], Option<&MoveBounds>),
        (condition, kinds): (&str, &[String]),
        context: &Context,
        propose: impl FnOnce(&Steps<'_>) -> Verdict<Argument>,
    ) -> Verdict<Self> {
        ensure!(Self::suits(rules), "no argument is about such a game");
        let builder = AutomatonBuilder { system, context };
        let sets = sets.iter().map(|set| Ok((set.tracks, load(set, builder)?))).collect::<Verdict<_>>()?;
        let reader = ExprReader::new(builder, sets);
        let here = reader.fresh_tracks(rules.coordinates.len())?;
        let game = GameAutomata::with_bounds(&reader, rules, &here, &Machine::constant(true), move_bounds)?;
        let steps = Steps::new(game, condition, kinds)?;
        let argument = propose(&steps)?;
        steps.check_facts(&steps.game.domain, &argument.identities)?;
        steps.check_rank(&argument.rank)?;
        steps.check_ends(argument.lost.as_deref(), argument.won.as_deref())?;
        steps.check_exits(&argument.exits)?;
        steps.check_replies(&argument.replies)?;
        let (lemmas, move_bounds) =
            (steps.game.moves.into_iter().map(|moves| moves.lemmas).collect(), move_bounds.cloned());
        let (condition, kinds, symmetry) = (condition.into(), kinds.to_vec(), steps.symmetry.classes);
        Ok(Self { condition, kinds, symmetry, argument, move_bounds, lemmas })
    }

    /// Whether a position is a fixed number of heaps, and is lost just if no move leads to a lost one.
    pub fn suits(rules: &Rules) -> bool {
        let is_plain = !rules.conventions().partizan && rules.play != Play::Scoring && rules.block == 0;
        is_plain && rules.row.is_none() && !rules.moves.iter().any(MoveRule::splits)
    }

    pub fn condition(&self) -> &str {
        &self.condition
    }

    /// The condition holds just where one of these does.
    pub fn kinds(&self) -> &[String] {
        &self.kinds
    }

    /// See [`Steps::symmetry`].
    pub fn symmetry(&self) -> &[Vec<usize>] {
        &self.symmetry
    }

    /// What the steps about a rule rest on, if its moves are only bounded.
    pub fn lemmas(&self, rule: usize) -> Option<(&MoveBounds, &BTreeSet<Lemma>)> {
        self.move_bounds.as_ref().zip(self.lemmas.get(rule))
    }

    pub fn argument(&self) -> &Argument {
        &self.argument
    }
}

fn condition(game: &GameAutomata<'_>, text: &str) -> Verdict<Cond> {
    statements::condition(game.rules, text, game.reader.builder.context)
}

impl<'a> Steps<'a> {
    fn new(game: GameAutomata<'a>, good: &str, kinds: &[String]) -> Verdict<Self> {
        let (reader, builder, scope) = (game.reader, game.reader.builder, TrackScope::at(game.here));
        let members = |text: &str| Ok(builder.and(&reader.condition(&condition(&game, text)?, &scope)?, &game.domain)?);
        let (good, kinds) = (members(good)?, kinds.iter().map(|kind| members(kind)).collect::<Verdict<Vec<_>>>()?);
        let of_some_kind = reader.union(&kinds, |kind| Ok(kind.clone()))?;
        ensure!(builder.is_same(&good, &of_some_kind)?, "the kinds are not the good positions");
        let (mut possible, mut playing, mut remainders) = (Vec::new(), Machine::constant(false), Vec::new());
        for moves in &game.moves {
            let uncertain = reader.union(moves.multiple, |multiple| {
                let (amount, unit) = game.amount_and_unit(multiple);
                reader.compare(&amount, Relation::GreaterOrEqual, &unit.times(MULTIPLES))
            })?;
            let certain = reader.intersection(moves.multiple, |multiple| game.takes_few(multiple, MULTIPLES))?;
            possible.push(builder.and(&moves.relation, &builder.or(&certain, &uncertain)?)?);
            let has_move = |relation: &Machine| Ok(builder.exists(&game.there, &builder.and(relation, &certain)?)?);
            playing = builder.or(&playing, &game.surely(moves, has_move)?)?;
            if let Some(pair) = moves.multiple.filter(|pair| remainders.iter().all(|(known, _)| known != pair)) {
                remainders.push((pair, reader.fresh()?));
            }
        }
        for moves in &possible {
            ensure!(builder.is_within(moves, &playing)?, "it is not clear which positions have a move");
        }
        let symmetry = game.symmetry(&good)?;
        Ok(Self { game, good, kinds, playing, possible, symmetry, remainders })
    }

    /// Classes of coordinates whose order matters neither to the rules nor to the condition. Replies are needed only
    /// where the heaps of each class are in falling order.
    pub fn symmetry(&self) -> &[Vec<usize>] {
        &self.symmetry.classes
    }

    /// The rules that need exits. The others are mirror images of these.
    pub fn rules_with_exits(&self) -> &[usize] {
        &self.symmetry.rules
    }

    /// In a move like Euclid's, the coordinate that falls and the one whose multiples it loses.
    pub fn multiple(&self, rule: usize) -> Option<(usize, usize)> {
        self.game.moves.get(rule)?.multiple
    }

    /// Each rule with the prime factors that a reply by it may take.
    pub fn factors(&self) -> impl Iterator<Item = (usize, &PrimeFactor)> {
        let all = self
            .game
            .moves
            .iter()
            .enumerate()
            .flat_map(|(rule, moves)| moves.sure.iter().map(move |sure| (rule, sure)));
        all.filter_map(|(rule, sure)| Some((rule, sure.rule.factor.as_ref()?)))
    }

    fn moved_there(&self, set: &Machine) -> Machine {
        self.game.reader.builder.moved(set, self.game.here, &self.game.there)
    }

    fn expression(&self, text: &str) -> Verdict<Expr> {
        expression(self.game.rules, text, self.game.reader.builder.context)
    }

    /// Where a condition holds, or without one everywhere.
    fn holding(&self, text: Option<&str>) -> Built {
        let (game, reader) = (&self.game, self.game.reader);
        reader.intersection(text, |text| reader.condition(&condition(game, text)?, &TrackScope::at(game.here)))
    }

    fn check_facts(&self, positions: &Machine, facts: &[String]) -> Verdict<()> {
        for fact in facts {
            ensure!(self.game.reader.builder.is_within(positions, &self.holding(Some(fact))?)?, "a fact is false");
        }
        Ok(())
    }

    pub fn check_rank(&self, rank: &[String]) -> Verdict<()> {
        self.game.check_termination(&rank.iter().map(|text| self.expression(text)).collect::<Verdict<Vec<_>>>()?)
    }

    fn check_ends(&self, lost: Option<&str>, won: Option<&str>) -> Verdict<()> {
        let (game, builder) = (&self.game, self.game.reader.builder);
        let stuck = builder.minus(&game.open, &self.playing)?;
        let losses = if game.rules.play == Play::Normal { builder.or(&game.lost, &stuck)? } else { game.lost.clone() };
        let wins = builder.minus(&builder.minus(&game.domain, &self.playing)?, &losses)?;
        for (text, ends) in [(lost, &losses), (won, &wins)] {
            let stated = game.reader.union(text, |text| self.holding(Some(text)))?;
            ensure!(builder.is_same(&builder.and(&stated, &game.domain)?, ends)?, "play ends elsewhere");
        }
        let is_right = builder.is_within(&losses, &self.good)? && builder.and(&wins, &self.good)?.is_empty();
        ensure!(is_right, "the condition is wrong where play is over");
        Ok(())
    }

    fn check_exits(&self, exits: &[Exit]) -> Verdict<()> {
        let (reader, builder) = (self.game.reader, self.game.reader.builder);
        (0..exits.len()).try_for_each(|at| self.check_exit(&exits[..at], &exits[at]))?;
        for &rule in self.rules_with_exits() {
            let own = exits.iter().filter(|exit| exit.rule == rule);
            let explained = reader.union(own, |exit| Ok(builder.and(&self.scope_of(exit)?, &self.moves_of(exit)?)?))?;
            let moves = builder.and(&self.good, &self.possible[rule])?;
            ensure!(builder.is_within(&moves, &explained)?, "the exits miss a move");
        }
        Ok(())
    }

    fn moves_of(&self, Exit { rule, amounts, .. }: &Exit) -> Built {
        let moves = self.possible.get(*rule).ok_or_else(|| Failure::rejected("there is no such rule"))?;
        let chosen = self.game.reader.intersection(amounts.first(), |_| self.certain(*rule, amounts))?;
        Ok(self.game.reader.builder.and(moves, &chosen)?)
    }

    fn kind(&self, number: usize) -> Verdict<&Machine> {
        self.kinds.get(number).ok_or_else(|| Failure::rejected("there is no such kind"))
    }

    fn scope_of(&self, exit: &Exit) -> Built {
        let of_kind = self.game.reader.intersection(exit.kind, |kind| self.kind(kind).cloned())?;
        Ok(self.game.reader.builder.and(&of_kind, &self.holding(exit.when.as_deref())?)?)
    }

    pub fn check_exit(&self, earlier: &[Exit], exit @ Exit { facts, changes, after, .. }: &Exit) -> Verdict<()> {
        let (GameAutomata { reader, here, there, domain, .. }, builder) = (&self.game, self.game.reader.builder);
        let alike = earlier.iter().filter(|other| (other.rule, &other.amounts) == (exit.rule, &exit.amounts));
        let left =
            builder.minus(&builder.and(&self.good, &self.playing)?, &reader.union(alike, |it| self.scope_of(it))?)?;
        let sources = builder.and(&left, &self.scope_of(exit)?)?;
        self.check_facts(&sources, facts)?;
        let mut pairs = builder.and(&sources, &self.moves_of(exit)?)?;
        if changes.is_empty() {
            ensure!(!after.is_empty() || pairs.is_empty(), "a move is possible");
        } else {
            let changed = changes.iter().try_fold(sources, |so_far, each| self.changing(&so_far, each))?;
            let changed = builder.minus(&changed, &reader.equal(&TrackSum::all(here), &TrackSum::all(there))?)?;
            ensure!(builder.is_within(&pairs, &changed)?, "a move makes another change");
            pairs = builder.and(&changed, &self.moved_there(domain))?;
        }
        ensure!(builder.and(&pairs, &self.moved_there(&self.good))?.is_empty(), "a move may keep the condition");
        ensure!(after.is_empty() || after.len() == self.kinds.len(), "a kind is not ruled out");
        for (text, kind) in after.iter().zip(&self.kinds) {
            let holding = self.holding(Some(text))?;
            ensure!(builder.is_within(&pairs, &self.moved_there(&holding))?, "a move may lead elsewhere");
            ensure!(builder.and(&holding, kind)?.is_empty(), "what holds after a move does not rule out its kind");
        }
        Ok(())
    }

    /// Those of `pairs` whose positions differ as `change` says.
    fn changing(&self, pairs: &Machine, change: &Change) -> Built {
        let GameAutomata { reader, here, there, .. } = &self.game;
        let fall = Expr::Variable(SPARE_SLOT);
        let (old, new, test) = match change {
            Change::Becomes { quantity, value } => {
                (value, quantity, Cond::Compare(Relation::Equal, fall, Expr::Int(0.into())))
            }
            Change::Falls { quantity, modulus, by } => {
                let number = |n: i64| Expr::Int(n.into());
                let reduced = |modulus| Expr::Binary(Operator::Remainder, fall.clone().into(), number(modulus).into());
                let fall = modulus.map_or(fall.clone(), reduced);
                let within = |ends: &[Option<i64>; 2]| {
                    let sides = ends.iter().zip([Relation::GreaterOrEqual, Relation::LessOrEqual]);
                    let bound =
                        |(end, side): (&Option<i64>, _)| Some(Cond::Compare(side, fall.clone(), number((*end)?)));
                    Cond::And(sides.filter_map(bound).collect())
                };
                (quantity, quantity, Cond::Or(by.iter().map(within).collect()))
            }
        };
        let (old, new) = (self.expression(old)?, self.expression(new)?);
        let changing = reader.with_values([&old], &TrackScope::at(here), &mut |old| {
            reader.with_values([&new], &TrackScope::at(there), &mut |new| {
                reader.condition(&test, &TrackScope::default().with(&[SPARE_SLOT], &[old[0].minus(&new[0])]))
            })
        })?;
        Ok(reader.builder.and(pairs, &changing)?)
    }

    pub fn check_replies(&self, replies: &[Reply]) -> Verdict<()> {
        let (GameAutomata { reader, here, .. }, builder) = (&self.game, self.game.reader.builder);
        let in_order = reader.intersection(self.symmetry().iter().flat_map(|class| class.windows(2)), |pair| {
            reader.compare(&TrackSum::of(here[pair[0]]), Relation::GreaterOrEqual, &TrackSum::of(here[pair[1]]))
        })?;
        let mut left = builder.and(&builder.minus(&self.playing, &self.good)?, &in_order)?;
        // Whatever may be the remainder is served, and so the true one is.
        for &(pair, track) in &self.remainders {
            left = builder.and(&left, &self.may_be_remainder(pair, &TrackSum::of(track))?)?;
        }
        for reply in replies {
            let applies = reader.intersection(&reply.when, |when| self.holding_among(&left, when))?;
            self.check_reply(&builder.and(&left, &applies)?, reply)?;
            left = builder.minus(&left, &applies)?;
        }
        ensure!(left.is_empty(), "the replies miss a position");
        Ok(())
    }

    fn check_reply(
        &self,
        sources: &Machine,
        Reply { facts, rule, amounts, factor, target, kind, .. }: &Reply,
    ) -> Verdict<()> {
        let (game, reader, builder) = (&self.game, self.game.reader, self.game.reader.builder);
        for fact in facts {
            ensure!(builder.is_within(sources, &self.holding_among(sources, fact)?)?, "a fact is false");
        }
        if factor.is_some() {
            let sure =
                game.moves.get(*rule).and_then(|moves| moves.sure.iter().find(|sure| sure.rule.factor == *factor));
            let sure = sure.ok_or_else(|| Failure::rejected("there is no such prime factor"))?;
            let moves = self.sure_with(*rule, sure, vec![Expr::Variable(game.rules.slots)])?;
            let served = builder.exists(&game.there, &builder.and(&moves, &self.moved_there(self.kind(*kind)?))?)?;
            ensure!(builder.is_within(sources, &game.whatever_factor(sure, &served)?)?, "a reply is not as stated");
            return Ok(());
        }
        ensure!(target.len() == game.there.len(), "a target has the wrong number of coordinates");
        let mut pairs = sources.clone();
        for (text, &track) in target.iter().zip(&game.there) {
            let mut expr = self.expression(text)?;
            let scope = self.name_remainders(NodeMut::Expr(&mut expr), sources)?;
            pairs = builder.and(&pairs, &reader.relate(&expr, &scope, Relation::Equal, &TrackSum::of(track))?)?;
        }
        let served =
            builder.and(&builder.and(&pairs, &self.moved_there(self.kind(*kind)?))?, &self.certain(*rule, amounts)?)?;
        ensure!(builder.is_within(sources, &builder.exists(&game.there, &served)?)?, "a reply is not as stated");
        Ok(())
    }

    /// Moves that the rule surely allows, with these values for its variables.
    fn certain(&self, rule: usize, amounts: &[String]) -> Built {
        let (game, reader, builder) = (&self.game, self.game.reader, self.game.reader.builder);
        let moves = game.moves.get(rule).ok_or_else(|| Failure::rejected("there is no such rule"))?;
        if let Some(&((falling, unit), track)) = self.remainders.iter().find(|each| Some(each.0) == moves.multiple) {
            ensure!(amounts.is_empty(), "the number of multiples cannot be read");
            let (left, y) = (TrackSum::of(game.there[falling]), TrackSum::of(game.here[unit]));
            let leaves = |j| reader.compare(&left, Relation::Equal, &TrackSum::of(track).plus(&y.times(j)));
            let few = game.takes_few((falling, unit), MULTIPLES)?;
            return Ok(builder.and(&moves.relation, &builder.or(&few, &reader.union(0..MULTIPLES, leaves)?)?)?);
        }
        let MoveRule { loops, guard, result, .. } = &game.rules.moves[rule];
        let slots = Vec::from_iter(loops.iter().flat_map(|each| each.slots.iter().copied()));
        ensure!(amounts.len() == slots.len(), "a reply has the wrong number of amounts");
        let amounts = amounts.iter().map(|text| self.expression(text)).collect::<Verdict<Vec<_>>>()?;
        if let Some(sure) = moves.sure.first() {
            return self.sure_with(rule, sure, amounts);
        }
        let scope = TrackScope::at(game.here);
        reader.with_values(&amounts, &scope, &mut |values| {
            let turn = scope.with(&slots, values);
            let is_turn = reader.intersection(loops, |Loop { slots, source }| {
                let LoopSource::Set(set) = source else { return Err(unreadable("a row")) };
                let own = Vec::from_iter(slots.iter().map(|slot| turn.variables[slot].clone()));
                reader.with_members(set, &turn, &mut |member| reader.equal(member, &own))
            })?;
            let is_result = |(expr, &track)| reader.relate(expr, &turn, Relation::Equal, &TrackSum::of(track));
            let passes = reader.provided(&is_turn, || reader.condition(guard, &turn))?;
            reader.provided(&passes, || reader.intersection(result[0].coordinates.iter().zip(&game.there), is_result))
        })
    }

    /// The moves of a smaller bound on the rule, with these values for its variables.
    fn sure_with(&self, rule: usize, sure: &SureMoves, amounts: Vec<Expr>) -> Built {
        let (game, mut chosen) = (&self.game, sure.rule.rule.clone());
        let slots = Vec::from_iter(game.rules.moves[rule].loops.iter().flat_map(|each| each.slots.iter().copied()));
        ensure!(amounts.len() == slots.len(), "a reply has the wrong number of amounts");
        let is_it = |(slot, amount)| Cond::Compare(Relation::Equal, Expr::Variable(slot), amount);
        chosen.guard = Cond::And(slots.into_iter().zip(amounts).map(is_it).chain([chosen.guard]).collect());
        game.reader
            .provided(&sure.relation, || Ok(game.read_moves(&chosen, std::slice::from_ref(&game.there))?.relation))
    }

    /// Where a condition holds that may speak of remainders, as far as it concerns `positions`.
    fn holding_among(&self, positions: &Machine, text: &str) -> Built {
        let mut condition = condition(&self.game, text)?;
        let scope = self.name_remainders(NodeMut::Cond(&mut condition), positions)?;
        self.game.reader.condition(&condition, &scope)
    }

    /// Puts a variable in place of each x % y, provided that y is 0 at none of `positions`.
    fn name_remainders(&self, node: NodeMut<'_>, positions: &Machine) -> Verdict<TrackScope> {
        let (reader, here) = (self.game.reader, self.game.here);
        let (mut scope, mut named) = (TrackScope::at(here), Vec::new());
        for (&((x, y), track), slot) in self.remainders.iter().zip((0..SPARE_SLOT).rev()) {
            let is_zero = reader.compare(&TrackSum::of(here[y]), Relation::Equal, &TrackSum::default())?;
            if reader.builder.and(positions, &is_zero)?.is_empty() {
                named.push((
                    Expr::Binary(Operator::Remainder, Expr::Coordinate(x).into(), Expr::Coordinate(y).into()),
                    slot,
                ));
                scope = scope.with(&[slot], &[TrackSum::of(track)]);
            }
        }
        node.substitute(&|part| named.iter().find(|each| each.0 == *part).map(|each| Expr::Variable(each.1)));
        Ok(scope)
    }

    /// True of r = x % y: it is below y, and x - r is a small multiple of y or at least a large one. Where y is 0, any
    /// r will do, since nothing can name it.
    fn may_be_remainder(&self, (falling, unit): (usize, usize), r: &TrackSum) -> Built {
        let (reader, here) = (self.game.reader, self.game.here);
        let (taken, y) = (TrackSum::of(here[falling]).minus(r), TrackSum::of(here[unit]));
        let relation = |k| if k < MULTIPLES { Relation::Equal } else { Relation::GreaterOrEqual };
        let fits = reader.union(0..=MULTIPLES, |k| reader.compare(&taken, relation(k), &y.times(k)))?;
        let fits = reader.provided(&fits, || reader.compare(r, Relation::Less, &y))?;
        Ok(reader.builder.or(&fits, &reader.compare(&y, Relation::Equal, &TrackSum::default())?)?)
    }
}
