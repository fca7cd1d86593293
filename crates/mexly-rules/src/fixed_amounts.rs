//! Recognises moves that subtract the same amounts at every position, however they are spelt.

use mexly_numbers::Int;

use crate::{Cond, Expr, LinearExpr, Loop, LoopSource, MoveRule, Node, NodeMut, Operator, Play, Rules, Ruleset, Set};

impl Rules {
    /// Whether each player's moves subtract vectors that do not depend on the position. The options of a large
    /// position then show all the vectors that fit in it.
    pub fn has_fixed_amounts(&self) -> bool {
        self.row.is_none() && self.moves.iter().all(|rule| is_invariant(rule).is_some())
    }

    /// Whether the game has fixed amounts, one heap, and no requirement or ending, and each move reads `(n - AMOUNT)`.
    /// The players' amounts may differ, and be endless.
    pub fn is_subtraction_game(&self) -> bool {
        let is_one_free_heap = self.coordinates.len() == 1 && self.requirements.is_empty() && self.endings.is_empty();
        is_one_free_heap && self.moves.iter().all(|rule| stated_amount(rule).is_some()) && self.has_fixed_amounts()
    }

    /// The first and last amount of each range, if this is an impartial subtraction game that lists its amounts, and
    /// has no scores or blocking. In a family, they may depend on the unknowns.
    pub fn subtraction_ranges(&self) -> Option<Vec<(Expr, Expr)>> {
        let is_plain = self.block == 0 && self.play != Play::Scoring && !self.conventions().partizan;
        let ranges = self.moves.iter().map(listed_amounts).collect::<Option<Vec<_>>>()?;
        (is_plain && self.is_subtraction_game()).then(|| ranges.concat())
    }
}

/// The amount in `move (n - AMOUNT)`, unless it or the move's condition reads the heap.
fn stated_amount(rule: &MoveRule) -> Option<&Expr> {
    let [Expr::Binary(Operator::Subtract, heap, amount)] = &rule.result.first()?.coordinates[..] else { return None };
    let reads_heap = [Node::Expr(amount), Node::Cond(&rule.guard)].into_iter().any(Node::reads_position);
    (**heap == Expr::Coordinate(0) && !reads_heap).then_some(amount)
}

/// The ranges of `move (n - k) for k in SET`, or the one amount of `move (n - 5)`.
fn listed_amounts(rule: &MoveRule) -> Option<Vec<(Expr, Expr)>> {
    match (stated_amount(rule).filter(|_| rule.guard == Cond::Constant(true))?, &rule.loops[..]) {
        (amount, []) => Some(vec![(amount.clone(), amount.clone())]),
        (&Expr::Variable(slot), [Loop { slots, source: LoopSource::Set(set @ Set::Ranges(ranges)) }]) => {
            let ends = ranges.iter().map(|range| Some((range.first.clone(), range.last.clone()?)));
            (*slots == [slot] && !Node::Set(set).reads_position()).then(|| ends.collect())?
        }
        _ => None,
    }
}

/// Whether the rule's turns at any position are among those at each larger one, and subtract the same.
fn is_invariant(rule: &MoveRule) -> Option<()> {
    let written = &rule.result.first().filter(|_| !rule.splits())?.coordinates;
    // `move (a) for a in 0..n - 1` names what is left. With `n - a` for `a` it names what is taken.
    let mut absolute: Vec<(Expr, usize)> = Vec::new();
    for (axis, coordinate) in written.iter().enumerate() {
        if let [(variable @ Expr::Variable(slot), factor)] = &LinearExpr::of(coordinate)?.terms[..]
            && *factor == Int::ONE
            && rule.loops.iter().any(|each| each.slots == [*slot] && each.only_range().is_some())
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
    let result = rule.result[0].coordinates.iter().map(LinearExpr::of).collect::<Option<Vec<_>>>()?;
    for (axis, coordinate) in result.iter().enumerate() {
        (!coordinate.clone().minus(&LinearExpr::atom(Expr::Coordinate(axis))).reads_position()).then_some(())?;
    }
    let mut bounds = Vec::new();
    for each in &rule.loops {
        let variable = Expr::Variable(each.slots[0]);
        match (&each.source, as_taken(&variable)) {
            (LoopSource::Set(set), None) if !Node::Set(set).reads_position() => {}
            (LoopSource::Row(row), _) if !Node::Row(row).reads_position() => {}
            (LoopSource::Set(Set::Ranges(ranges)), taken) => {
                let variable = taken.unwrap_or(variable);
                for range in ranges.iter() {
                    bounds.push([variable.clone(), range.first.clone()]);
                    bounds.extend(range.last.clone().map(|last| [last, variable.clone()]));
                }
            }
            _ => return None,
        }
    }
    for condition in rule.guard.conjuncts().into_iter().filter(|condition| Node::Cond(condition).reads_position()) {
        bounds.extend(condition.inequalities()?);
    }
    bounds.iter().try_for_each(|[big, small]| is_harmless(big, small, &result)?.then_some(()))
}

/// Whether `big >= small` is the same at all positions, or holds whenever `result` is not negative.
/// `None` unless it is at least as true at larger positions.
fn is_harmless(big: &Expr, small: &Expr, result: &[LinearExpr]) -> Option<bool> {
    let (moves, holds) = (|expr| Node::Expr(expr).reads_position(), |big, small| is_harmless(big, small, result));
    match (big, small) {
        (Expr::Binary(Operator::Min, a, b), _) if moves(big) => Some(holds(a, small)? & holds(b, small)?),
        (_, Expr::Binary(Operator::Max, a, b)) if moves(small) => Some(holds(big, a)? & holds(big, b)?),
        (Expr::Binary(Operator::Max, a, b), _) if moves(big) => {
            let small = LinearExpr::of(small)?;
            let (a, b) = (LinearExpr::of(a)?.minus(&small), LinearExpr::of(b)?.minus(&small));
            (a.rises() && b.rises()).then(|| is_implied(&a, result) || is_implied(&b, result))
        }
        (Expr::Binary(Operator::Divide, a, b), _) if moves(big) && b.constant().is_some_and(|by| *by > Int::ZERO) => {
            is_harmless(a, &Expr::binary(Operator::Multiply, (**b).clone(), small.clone()), result)
        }
        _ => {
            let margin = LinearExpr::of(big)?.minus(&LinearExpr::of(small)?);
            margin.rises().then(|| !margin.reads_position() || is_implied(&margin, result))
        }
    }
}

/// Whether some small multiple of `margin` is at least a coordinate of the result.
fn is_implied(margin: &LinearExpr, result: &[LinearExpr]) -> bool {
    let exceeds =
        |times: u8, coordinate| LinearExpr::default().plus(margin, &times.into()).minus(coordinate).is_natural();
    (1..=16).any(|times| result.iter().any(|coordinate| exceeds(times, coordinate)))
}
