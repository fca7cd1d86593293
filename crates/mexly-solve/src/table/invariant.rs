//! Recognises moves that subtract the same amounts at every position, however they are spelt.
//!
//! The amounts are then read off the options of the board's far corner, which has them all.

use mexly_context::{Context, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Expr, MoveRule, Node, NodeMut, Operator, Rules, Ruleset, Source};

use super::batch::{MOST_LISTED, Run, Walker, conjuncts, inequalities, only_range};
use super::board::Board;
use super::linear::Linear;

/// A run, and its copies in the lists from which kernels are planned.
const BYTES_PER_RUN: u128 = 80;

/// What can be subtracted within a board. An amount is named by the cell with its coordinates.
pub struct Amounts {
    /// They may overlap.
    pub runs: Vec<Run>,
}

impl Amounts {
    /// `None` unless the game is impartial and every move subtracts, without errors, a vector that
    /// does not depend on the position, and the amounts fit in memory.
    pub fn of(rules: &Rules, board: &Board, context: &Context) -> Result<Option<Self>> {
        if rules.conventions().players().len() > 1 || !rules.moves.iter().all(|rule| is_invariant(rule).is_some()) {
            return Ok(None);
        }
        let unrestricted =
            (!rules.requirements.is_empty()).then(|| Rules { requirements: Vec::new(), ..rules.clone() });
        let mut walker = Walker::new(unrestricted.as_ref().unwrap_or(rules), board, false, context);
        let Some(lots) = walker.options_at(&board.corner(), Player::Left)? else { return Ok(None) };
        if context.check_memory(lots.iter().map(|lot| lot.listed() as u128 * BYTES_PER_RUN).sum()).is_err() {
            return Ok(None);
        }
        let singles = lots
            .iter()
            .flat_map(|lot| &lot.cells)
            .filter(|&&cell| cell != board.nowhere())
            .map(|&first| Run { first, stride: 1, count: 1 });
        // Neither the corner itself nor a position off the board is reached by subtracting.
        let amounts = |run: Run| {
            let first = (board.cells() - 1).checked_sub(run.last()).filter(|&first| first > 0)?;
            Some(Run { first, ..run })
        };
        let runs = singles.chain(lots.iter().flat_map(|lot| lot.runs.iter().copied())).map(amounts);
        Ok(runs.collect::<Option<_>>().map(|runs| Self { runs }))
    }

    /// With repeats.
    pub fn count(&self) -> u128 {
        self.runs.iter().map(|run| run.count as u128).sum()
    }

    /// Increasing and distinct. `None` if there are too many to list.
    pub fn listed(&self) -> Option<Vec<usize>> {
        if self.count() > MOST_LISTED as u128 {
            return None;
        }
        let mut amounts: Vec<usize> = self.runs.iter().flat_map(|run| run.cells()).collect();
        amounts.sort();
        amounts.dedup();
        Some(amounts)
    }

    /// The first and last amount of each range, in order. `None` if there are too many to list.
    pub fn ranges(&self) -> Option<Vec<(usize, usize)>> {
        let (solid, scattered): (Vec<_>, Vec<_>) = self.runs.iter().partition(|run| run.stride <= 1);
        let singles = Self { runs: scattered }.listed()?.into_iter().map(|amount| (amount, amount));
        let mut ranges: Vec<_> = solid.iter().map(|run| (run.first, run.last())).chain(singles).collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Some(ranges)
    }
}

/// Whether the rule's turns at any position are among those at each larger one, and subtract the same.
fn is_invariant(rule: &MoveRule) -> Option<()> {
    let written = &rule.result.first().filter(|_| !rule.splits())?.coordinates;
    // `move (a) for a in 0..n - 1` names what is left. With `n - a` for `a` it names what is taken.
    let mut absolute: Vec<(Expr, usize)> = Vec::new();
    for (axis, coordinate) in written.iter().enumerate() {
        if let [(variable @ Expr::Variable(slot), factor)] = Linear::of(coordinate)?.terms()
            && *factor == Int::ONE
            && rule.loops.iter().any(|each| each.slots == [*slot] && only_range(each).is_some())
        {
            absolute.push((variable.clone(), axis));
        }
    }
    let as_taken = |expr: &Expr| {
        let (variable, axis) = absolute.iter().find(|(variable, _)| variable == expr)?;
        Some(Expr::binary(Operator::Subtract, Expr::Coordinate(*axis), variable.clone()))
    };
    let mut rule = std::borrow::Cow::Borrowed(rule);
    if !absolute.is_empty() {
        NodeMut::parts_of(rule.to_mut()).into_iter().for_each(|node| node.substitute(&as_taken));
    }
    let result = rule.result[0].coordinates.iter().map(Linear::of).collect::<Option<Vec<_>>>()?;
    for (axis, coordinate) in result.iter().enumerate() {
        (!coordinate.clone().minus(&Linear::atom(Expr::Coordinate(axis))).reads_position()).then_some(())?;
    }
    let mut bounds = Vec::new();
    for each in &rule.loops {
        match (only_range(each), &each.source) {
            (Some(range), _) => {
                let variable = Expr::Variable(each.slots[0]);
                let variable = as_taken(&variable).unwrap_or(variable);
                bounds.push([variable.clone(), range.first.clone()]);
                bounds.extend(range.last.clone().map(|last| [last, variable]));
            }
            (None, Source::Set(set)) if !Node::Set(set).reads_position() => {}
            _ => return None,
        }
    }
    for condition in conjuncts(&rule.guard).into_iter().filter(|condition| Node::Cond(condition).reads_position()) {
        bounds.extend(inequalities(condition)?);
    }
    bounds.iter().try_for_each(|[big, small]| is_harmless(big, small, &result)?.then_some(()))
}

/// Whether `big >= small` is the same at all positions, or holds whenever `result` is not negative.
/// `None` unless it is at least as true at larger positions.
fn is_harmless(big: &Expr, small: &Expr, result: &[Linear]) -> Option<bool> {
    let (moves, both) = (|expr| Node::Expr(expr).reads_position(), |a: Option<bool>, b: Option<bool>| Some(a? & b?));
    match (big, small) {
        (Expr::Binary(Operator::Min, a, b), _) if moves(big) => {
            both(is_harmless(a, small, result), is_harmless(b, small, result))
        }
        (_, Expr::Binary(Operator::Max, a, b)) if moves(small) => {
            both(is_harmless(big, a, result), is_harmless(big, b, result))
        }
        (Expr::Binary(Operator::Max, a, b), _) if moves(big) => {
            let small = Linear::of(small)?;
            let (a, b) = (Linear::of(a)?.minus(&small), Linear::of(b)?.minus(&small));
            (a.rises() && b.rises()).then(|| is_implied(&a, result) || is_implied(&b, result))
        }
        (Expr::Binary(Operator::Divide, a, b), _) if moves(big) && b.constant().is_some_and(|by| *by > Int::ZERO) => {
            is_harmless(a, &Expr::binary(Operator::Multiply, (**b).clone(), small.clone()), result)
        }
        _ => {
            let margin = Linear::of(big)?.minus(&Linear::of(small)?);
            margin.rises().then(|| !margin.reads_position() || is_implied(&margin, result))
        }
    }
}

/// Whether some small multiple of `margin` is at least a coordinate of the result.
fn is_implied(margin: &Linear, result: &[Linear]) -> bool {
    let exceeds = |times: u8, coordinate| Linear::default().plus(margin, &times.into()).minus(coordinate).is_natural();
    (1..=16).any(|times| result.iter().any(|coordinate| exceeds(times, coordinate)))
}
