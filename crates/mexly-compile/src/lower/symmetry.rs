//! Which declared symmetries hold of the whole game. `symmetric` mirrors only the moves and the endings.

use mexly_rules::{Cond, Expr, LinearExpr, NodeMut, Relation, Rules};

/// Whether every order of these coordinates has the same requirements and the same final score.
pub(super) fn is_whole(rules: &Rules, class: &[usize]) -> bool {
    let required = Vec::from_iter(rules.requirements.iter().flat_map(|each| each.condition.conjuncts()));
    class.windows(2).all(|pair| {
        let swap = |node: NodeMut<'_>| {
            let other = |axis| pair.contains(&axis).then(|| Expr::Coordinate(pair[0] + pair[1] - axis));
            node.substitute(&|expr| if let Expr::Coordinate(axis) = *expr { other(axis) } else { None })
        };
        let is_mirrored = |&condition: &&Cond| {
            let mut image = condition.clone();
            swap(NodeMut::Cond(&mut image));
            required.iter().any(|other| say_the_same(&image, other))
        };
        let is_even = |(score, _): &(Expr, _)| {
            let mut image = score.clone();
            swap(NodeMut::Expr(&mut image));
            are_equal(&image, score)
        };
        required.len() <= 64 && required.iter().all(is_mirrored) && rules.final_score.iter().all(is_even)
    })
}

fn say_the_same(first: &Cond, second: &Cond) -> bool {
    let (Cond::Compare(relation, a, b), Cond::Compare(other, c, d)) = (first, second) else { return first == second };
    let has_no_sides = matches!(relation, Relation::Equal | Relation::NotEqual);
    relation == other && (are_equal(a, c) && are_equal(b, d) || has_no_sides && are_equal(a, d) && are_equal(b, c))
}

fn are_equal(a: &Expr, b: &Expr) -> bool {
    a == b || LinearExpr::of(a).zip(LinearExpr::of(b)).is_some_and(|(a, b)| a.minus(&b).is_zero())
}
