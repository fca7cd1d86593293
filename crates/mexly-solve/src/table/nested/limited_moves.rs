//! Recognises rules that read their last coordinate only as a limit.

use mexly_numbers::Int;
use mexly_rules::{Cond, Expr, LinearExpr, MoveRule, Node, Operator, Rules, Ruleset};

/// Rules in which the last coordinate only limits the next move, as in Fibonacci nim.
pub struct LimitedMoves {
    /// The game, with each move's threshold as its score: the move is allowed where `limit` reaches it.
    pub rules: Rules,
    /// It reads the last coordinate and nothing else.
    pub limit: Expr,
    pub next_state: Option<NextState>,
}

/// The only move is `(n - k, state) for k in least_amount..limit`, and `state` reads only `k`.
pub struct NextState {
    pub slot: usize,
    pub least_amount: u32,
    pub state: Expr,
    /// The limit is the state itself, and the rules cut it to the heap, which changes no option.
    pub is_capped: bool,
}

impl LimitedMoves {
    pub fn of(rules: &Rules) -> Option<Self> {
        let conventions = rules.conventions();
        let state = Expr::Coordinate(rules.coordinates.len().checked_sub(1).filter(|&last| last > 0)?);
        let reads = |node: Node<'_>| {
            node.descendants().filter(|node| matches!(node, Node::Expr(expr) if **expr == state)).count()
        };
        let mut tests = rules.position_tests();
        let is_impartial = conventions.players().len() == 1;
        if !is_impartial || conventions.splits || rules.block > 0 || tests.any(|test| reads(test) > 0) {
            return None;
        }
        let (mut limit, mut thresholds) = (None, Vec::new());
        for rule in &rules.moves {
            let in_rule: usize = Node::parts_of(rule).into_iter().map(reads).sum();
            if in_rule == 0 {
                thresholds.push(Int::from(i64::MIN).into());
                continue;
            }
            let [big, small] = bounds(rule).into_iter().find(|[big, _]| reads(Node::Expr(big)) == in_rule)?;
            let is_other =
                |node| matches!(node, Node::Expr(expr @ (Expr::Coordinate(_) | Expr::Variable(_))) if *expr != state);
            if Node::Expr(&big).descendants().any(is_other) || *limit.get_or_insert_with(|| big.clone()) != big {
                return None;
            }
            thresholds.push(small);
        }
        let (limit, mut rules) = (limit?, rules.clone());
        rules.moves.iter_mut().zip(thresholds).for_each(|(rule, threshold)| rule.score = threshold);
        Some(Self { next_state: NextState::of(&rules, &limit), rules, limit })
    }

    /// Whether each threshold is an amount taken from a heap. A limit that is at least every heap
    /// then allows all the moves that a larger one does.
    pub fn thresholds_are_amounts(&self) -> bool {
        self.rules.moves.iter().all(|rule| {
            let is_taken = |(axis, left): (usize, &Expr)| {
                let taken = LinearExpr::atom(Expr::Coordinate(axis)).minus(&LinearExpr::of(left)?);
                Some(taken.minus(&LinearExpr::of(&rule.score)?).is_zero())
            };
            let heaps = rule.result.iter().flat_map(|part| part.coordinates.iter().enumerate());
            rule.score.constant() == Some(&i64::MIN.into())
                || heaps.take(self.rules.coordinates.len() - 1).any(|heap| is_taken(heap) == Some(true))
        })
    }
}

impl NextState {
    fn of(rules: &Rules, limit: &Expr) -> Option<Self> {
        let [rule] = &rules.moves[..] else { return None };
        let ([each], [heap, state]) = (&rule.loops[..], &rule.result[0].coordinates[..]) else { return None };
        let (slot, whole) = (each.slots[0], Expr::Coordinate(0));
        let least_amount = u32::try_from(each.only_range()?.first.constant()?).ok().filter(|&least| least > 0)?;
        let left = LinearExpr::atom(whole.clone()).minus(&LinearExpr::atom(Expr::Variable(slot)));
        let is_left = |expr: &Expr| LinearExpr::of(expr).is_some_and(|linear| linear.minus(&left).is_zero());
        let is_usual = |[big, small]: &[Expr; 2]| (big == limit || *big == whole) && *small == Expr::Variable(slot);
        let is_guarded_plainly = rule.guard.conjuncts().into_iter().all(|condition| inequality(condition).is_some());
        // A loop has a cutoff only if no turn past the heap can raise an error.
        let is_plain =
            is_left(heap) && !rule.cutoffs[0].is_empty() && is_guarded_plainly && bounds(rule).iter().all(is_usual);
        let (caps, others): (Vec<_>, Vec<_>) =
            least_of(state).into_iter().partition(|arm| is_left(arm) || **arm == whole);
        let state = others.into_iter().cloned().reduce(|a, b| Expr::binary(Operator::Min, a, b))?;
        let is_capped = !caps.is_empty();
        (is_plain && !Node::Expr(&state).reads_position() && (!is_capped || *limit == Expr::Coordinate(1)))
            .then_some(Self { slot, least_amount, state, is_capped })
    }
}

/// Pairs `[big, small]` such that the ends of the rule's ranges, and its guard, demand `big >= small`.
fn bounds(rule: &MoveRule) -> Vec<[Expr; 2]> {
    let ends =
        rule.loops.iter().filter_map(|each| Some([each.only_range()?.last.clone()?, Expr::Variable(each.slots[0])]));
    let guards = rule.guard.conjuncts().into_iter().filter_map(inequality);
    let split = |[big, small]: [Expr; 2]| {
        least_of(&big).into_iter().map(|arm| [arm.clone(), small.clone()]).collect::<Vec<_>>()
    };
    ends.chain(guards).flat_map(split).collect()
}

/// `[big, small]`, if the condition is just `big >= small`.
fn inequality(condition: &Cond) -> Option<[Expr; 2]> {
    condition.inequalities().filter(|pairs| pairs.len() == 1)?.pop()
}

/// The expressions of which this is the least.
fn least_of(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(Operator::Min, a, b) => [least_of(a), least_of(b)].concat(),
        _ => vec![expr],
    }
}
