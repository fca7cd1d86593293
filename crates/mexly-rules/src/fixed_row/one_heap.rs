//! The sums of so many heaps of a one-heap game, as a game in which each heap is a coordinate.

use super::nodes_in;
use super::obstacles::{Obstacle, adds_heaps, too_large};
use crate::limits::MOST_NODES;
use crate::{Cond, Ending, EndingRule, Expr, NodeMut, Play, Requirement, Rules, Ruleset, WrittenRow};

pub(super) fn sums(rules: &Rules, count: usize) -> Result<Rules, Obstacle> {
    if let Some(rule) = rules.moves.iter().find(|rule| rule.splits()) {
        return Err(adds_heaps(rules, rule.span, count));
    } else if rules.conventions().partizan || rules.play == Play::Scoring || rules.block > 0 {
        return Err("Sums of heaps are proved only in impartial games without scores or `block`.".into());
    }
    let tests: usize = rules.position_tests().map(|test| test.descendants().count()).sum();
    let moves: usize = rules.moves.iter().map(|rule| nodes_in(rule) + count + tests).sum();
    if (moves + tests * rules.endings.len()).saturating_mul(count) > MOST_NODES {
        return Err(too_large(count));
    }
    let (name, span) = (rules.coordinates[0].name.clone(), rules.coordinates[0].span);
    let row = WrittenRow { name, heaps: 0..count, span, is_sorted: false, is_sum: true, lengths: vec![count] };
    let (coordinates, symmetry) = (row.declared(), Vec::from_iter((count > 1).then(|| Vec::from_iter(0..count))));
    let (requirements, endings, moves) = Default::default();
    let mut game = Rules { coordinates, symmetry, requirements, endings, moves, ..rules.clone() };
    for heap in 0..count {
        let move_to_heap = |node: NodeMut<'_>| {
            node.substitute(&|expr| matches!(expr, Expr::Coordinate(_)).then_some(Expr::Coordinate(heap)));
        };
        let of_heap = |condition: &Cond| {
            let mut condition = condition.clone();
            move_to_heap(NodeMut::Cond(&mut condition));
            condition
        };
        let required = |each: &Requirement| Requirement { condition: of_heap(&each.condition), span: each.span };
        game.requirements.extend(rules.requirements.iter().map(required));
        // An exhausted heap only has no moves, and play goes on in the others.
        let mut is_open = Vec::new();
        for &EndingRule { ref condition, ending, span } in &rules.endings {
            match ending {
                Ending::Exhausted => is_open.push(Cond::Not(Box::new(of_heap(condition)))),
                _ => game.endings.push(EndingRule { condition: all(&is_open, of_heap(condition)), ending, span }),
            }
        }
        for mut rule in rules.moves.iter().cloned() {
            NodeMut::parts_of(&mut rule).into_iter().for_each(move_to_heap);
            rule.guard = all(&is_open, rule.guard);
            let mut result = row.coordinates(count);
            result.splice(heap..=heap, rule.result[0].coordinates.drain(..));
            rule.result[0].coordinates = result;
            game.moves.push(rule);
        }
    }
    Ok(Rules { written_row: Some(row), ..game })
}

fn all(first: &[Cond], last: Cond) -> Cond {
    if first.is_empty() { last } else { Cond::And(first.iter().chain(last.conjuncts()).cloned().collect()) }
}
