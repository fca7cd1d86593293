//! Plays checked rules: which positions exist, where play ends, and what the moves are.

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};

use mexly_context::{Context, Error, Player, Result, Span};
use mexly_numbers::Int;
use mexly_numbers::integer::{bytes_of, is_negative};
use smallvec::SmallVec;

use crate::eval::SetStep;
use crate::limits::check_members;
use crate::walk::slots_of;
use crate::{
    Cond, Conventions, Ending, Evaluator, Move, MoveRule, MoveVisitor, Node, Part, PartRule, Position, Rules, Ruleset,
    Sum,
};

impl Ruleset for Rules {
    fn conventions(&self) -> Conventions {
        let endings = || self.endings.iter().map(|rule| rule.ending);
        Conventions {
            play: self.play,
            partizan: self.moves.iter().any(|rule| rule.player.is_some())
                || endings().any(|ending| matches!(ending, Ending::Winner(_))),
            block: self.block,
            splits: self.moves.iter().any(MoveRule::splits),
            ends_whole_sum: endings().any(|ending| ending != Ending::Exhausted),
        }
    }

    fn ending(&self, position: &[Int], context: &Context) -> Result<Option<Ending>> {
        let seen = self.as_seen(position);
        for rule in &self.endings {
            if self.test(&rule.condition, rule.span, &seen, context)? {
                return Ok(Some(rule.ending));
            }
        }
        Ok(None)
    }

    fn for_each_move(&self, position: &[Int], player: Player, context: &Context, visit: MoveVisitor<'_>) -> Result<()> {
        let seen = self.as_seen(position);
        let mut given_order: Vec<usize> = Vec::new();
        if *seen != *position {
            given_order.extend(0..position.len());
            given_order[self.coordinates.len()..].sort_by_key(|&index| &position[index]);
        }
        let (seen, given_order) = (&*seen, &*given_order);
        let mut evaluator = Evaluator::new(self, seen, context);
        for rule in self.moves.iter().filter(|rule| rule.player.is_none_or(|owner| owner == player)) {
            let mut walk = RuleWalk { rules: self, rule, seen, given_order, context, visit, moves: 0, foreign: false };
            walk.turns(&mut evaluator, 0)
                .map_err(|error| if walk.foreign { error } else { self.blame(error, rule.span, position) })?;
        }
        Ok(())
    }

    fn final_score(&self, position: &[Int], _stuck: Player, context: &Context) -> Result<Int> {
        let Some((score, span)) = &self.final_score else { return Ok(Int::ZERO) };
        let seen = self.as_seen(position);
        Evaluator::new(self, &seen, context).int(score).map_err(|error| self.blame(error, *span, position))
    }

    fn normalize(&self, position: &mut Position) {
        // Blocking counts options, and a reordered row is another option, as a mirror image is.
        if self.sorts_row() && self.block == 0 {
            position[self.coordinates.len()..].sort_unstable();
        }
    }

    fn parse_position(&self, text: &str, context: &Context) -> Result<Sum> {
        crate::notation::read(self, text, context)
    }

    fn format_position(&self, sum: &Sum) -> String {
        crate::notation::write(self, sum)
    }

    fn describe_move(&self, from: &Sum, to: &Sum, _mover: Player) -> Option<String> {
        crate::notation::describe(self, from, to)
    }

    fn rules(&self) -> Option<&Rules> {
        Some(self)
    }
}

impl MoveRule {
    /// Whether the result can be other than one single position.
    pub fn splits(&self) -> bool {
        !matches!(&self.result[..], [only] if only.copies.constant() == Some(&Int::ONE))
    }

    /// Whether the result has a `sum(... for ...)`, and so any number of different parts.
    pub fn sums_over_loops(&self) -> bool {
        self.result.iter().any(|part| part.copies.count().is_none())
    }
}

impl Rules {
    /// Whether a position of non-negative numbers meets every requirement.
    pub fn exists(&self, position: &[Int], context: &Context) -> Result<bool> {
        Ok(self.broken_requirement(position, context)?.is_none())
    }

    /// The same for any numbers, since a default may be negative.
    pub fn has_position(&self, position: &[Int], context: &Context) -> Result<bool> {
        Ok(!position.iter().any(is_negative) && self.exists(position, context)?)
    }

    pub(crate) fn broken_requirement(&self, position: &[Int], context: &Context) -> Result<Option<Span>> {
        for requirement in &self.requirements {
            if !self.test(&requirement.condition, requirement.span, &self.as_seen(position), context)? {
                return Ok(Some(requirement.span));
            }
        }
        Ok(None)
    }

    /// The default of the single coordinate `index`, from the rest of `position`.
    pub fn default_at(&self, index: usize, position: &[Int], context: &Context) -> Result<Option<Int>> {
        let coordinate = &self.coordinates[index];
        let Some(default) = &coordinate.default else { return Ok(None) };
        let value = Evaluator::new(self, &self.as_seen(position), context).int(default);
        value.map(Some).map_err(|error| error.at(coordinate.span).in_text(&self.origin, &self.source.text))
    }

    /// Whether that coordinate is at its default, as far as a few steps can tell.
    pub(crate) fn is_plainly_default(&self, index: usize, position: &[Int]) -> bool {
        let (seen, context) = (self.as_seen(position), Context::default());
        let Some(default) = &self.coordinates[index].default else { return false };
        let value = Evaluator::new(self, &seen, &context).within_steps(4096, |evaluator| evaluator.int(default));
        value.is_ok_and(|value| value == position[index])
    }

    fn test(&self, condition: &Cond, span: Span, position: &[Int], context: &Context) -> Result<bool> {
        Evaluator::new(self, position, context).holds(condition).map_err(|error| self.blame(error, span, position))
    }

    fn sorts_row(&self) -> bool {
        self.row.as_ref().is_some_and(|row| row.sorted)
    }

    /// The position as the rules see it.
    fn as_seen<'p>(&self, position: &'p [Int]) -> Cow<'p, [Int]> {
        let mut seen = Cow::Borrowed(position);
        if self.sorts_row() && !position[self.coordinates.len()..].is_sorted() {
            seen.to_mut()[self.coordinates.len()..].sort_unstable();
        }
        seen
    }

    /// Adds the statement and the position to an error that the rules raised.
    pub fn blame(&self, mut error: Error, span: Span, position: &[Int]) -> Error {
        if let Error::Input(bad) = &mut error
            && bad.place.is_none()
        {
            bad.message.push_str(&format!(" at position {}", self.format_position(&Position::from(position).into())));
        }
        error.at(span).in_text(&self.origin, &self.source.text)
    }
}

/// The moves of one rule from one position.
struct RuleWalk<'a> {
    rules: &'a Rules,
    rule: &'a MoveRule,
    seen: &'a [Int],
    /// Where each number of `seen` stood in the position as given. Empty if nothing was reordered.
    given_order: &'a [usize],
    context: &'a Context,
    visit: MoveVisitor<'a>,
    moves: u64,
    /// The error in flight came from `visit`, and is no fault of the rule.
    foreign: bool,
}

impl RuleWalk<'_> {
    fn turns(&mut self, evaluator: &mut Evaluator<'_>, depth: usize) -> Result<()> {
        let rule = self.rule;
        let Some(each) = rule.loops.get(depth) else { return self.attempt(evaluator) };
        let cutoffs: SmallVec<[_; 4]> =
            rule.cutoffs[depth].iter().filter(|cutoff| cutoff.applies(evaluator).unwrap_or(false)).collect();
        let lacks_cutoff = cutoffs.is_empty() && each.is_endless();
        if lacks_cutoff && !self.runs_without_cutoff(evaluator, depth)? {
            return Ok(());
        }
        let flow = evaluator.run_loop(each, &mut |evaluator, step| {
            let moves_before = self.moves;
            let turn = if let SetStep::Member(_) = step { self.turns(evaluator, depth + 1) } else { Ok(()) };
            // A turn that made a move cannot be past the cutoff, so most turns skip the test.
            // One that is past it does not count, even if it failed.
            let (SetStep::Member(values) | SetStep::Floor(values)) = step;
            let is_over = self.moves == moves_before
                && !matches!(turn, Err(Error::Limit(_)))
                && (cutoffs.iter().any(|cutoff| cutoff.is_reached(evaluator).unwrap_or(false))
                    || lacks_cutoff && rule.is_spent_from(depth, values, evaluator));
            if is_over { Ok(Break(())) } else { turn.map(Continue) }
        });
        flow.map(drop)
    }

    /// Whether to run an endless loop that has no cutoff here. It is an error unless the guard rules the move out, or
    /// its turns can be shown to run out all the same.
    fn runs_without_cutoff(&self, evaluator: &mut Evaluator<'_>, depth: usize) -> Result<bool> {
        let unbound = slots_of(&self.rule.loops[depth..]);
        for condition in self.rule.guard.conjuncts().into_iter().filter(|it| !Node::Cond(it).reads_any(&unbound)) {
            if !evaluator.holds(condition)? {
                return Ok(false);
            }
        }
        self.rule.cutoffs[depth].iter().try_for_each(|cutoff| cutoff.applies(evaluator).map(drop))?;
        if self.rule.gets_spent(depth, evaluator) {
            return Ok(true);
        }
        // An enclosure that a limit cut short shows nothing.
        evaluator.step().and_then(|()| self.context.check())?;
        Err(Error::input("this endless loop drives no coordinate below zero")
            .help("end play there with `lose if`, rule the move out with `if`, or give the loop an end"))
    }

    fn attempt(&mut self, evaluator: &mut Evaluator<'_>) -> Result<()> {
        if !evaluator.holds(&self.rule.guard)? {
            return Ok(());
        }
        let Some(mut to) = evaluator.holding(|evaluator| self.result(evaluator))? else { return Ok(()) };
        for part in &to.parts {
            if !self.rules.exists(&part.position, self.context)? {
                return Ok(());
            }
        }
        if !self.rule.repeats && to.parts.iter().any(|part| *self.rules.as_seen(&part.position) == *self.seen) {
            return Err(Error::input("this move leaves the position unchanged")
                .help("rule it out with `if`, or end the move with `repeats` if a pass is meant"));
        }
        for part in to.parts.iter_mut().filter(|part| part.position.len() == self.given_order.len()) {
            let sorted = part.position.clone();
            self.given_order.iter().zip(sorted).for_each(|(&index, heap)| part.position[index] = heap);
        }
        let score = evaluator.int(&self.rule.score)?;
        self.moves += 1;
        (self.visit)(Move { to, score }).inspect_err(|_| self.foreign = true)
    }

    /// `None` if it has a negative coordinate.
    fn result(&self, evaluator: &mut Evaluator<'_>) -> Result<Option<Sum>> {
        let mut sum = Sum::default();
        let (mut is_legal, mut bad_copies) = (true, None);
        let mut add = |evaluator: &mut Evaluator<'_>, part: &PartRule| {
            let copies = evaluator.int(&part.copies.count)?;
            let mut position: Position = evaluator.ints(&part.coordinates)?;
            if let Some(row) = &part.row {
                position.extend(evaluator.row(row)?);
            }
            is_legal &= !position.iter().any(is_negative);
            if part.copies.turns.is_some() {
                check_members(sum.parts.len() + 1)?;
                evaluator.hold(size_of::<Part>() + position.iter().map(bytes_of).sum::<usize>())?;
            }
            match u64::try_from(&copies) {
                Ok(0) => {}
                Ok(copies) => sum.parts.push(Part { position, copies }),
                Err(_) => bad_copies = Some(copies),
            }
            Ok(())
        };
        for part in &self.rule.result {
            match &part.copies.turns {
                None => add(evaluator, part)?,
                Some((loops, filter)) => evaluator.for_each_turn(loops, filter, &mut |turn| add(turn, part))?,
            }
        }
        match bad_copies.filter(|_| is_legal) {
            None => Ok(is_legal.then_some(sum)),
            Some(copies) if is_negative(&copies) => {
                Err(Error::input(format!("a result has {copies} copies")).help("rule the case out with `if`"))
            }
            Some(_) => Err(Error::too_large("a result has 2^64 copies of a position, or more")),
        }
    }
}
