//! Whether some rules are N-heap Wythoff, whatever they and their variables are called.

use mexly_rules::{MoveRule, Play, Rules};

const ONE_HEAP: [&str; 2] =
    ["move (take(h, i, k)) for i in 1..len(h), k in 1..h[i]", "move (take(h, i, k)) for i in 1..len(h), k in 1.."];

const XOR_ZERO: [&str; 2] = [
    "move (h - a) for a in below(h) if nim_sum(a) == 0 and sum(a) > 0",
    "move (h - a) for a in below(h) if sum(a) > 0 and nim_sum(a) == 0",
];

/// True if the position is one row of heaps, play is normal, and the checked moves are exactly those
/// of the definition, in one of its plain spellings. Sorting the heaps changes nothing.
pub fn is_n_heap_wythoff(rules: &Rules) -> bool {
    let is_plain = rules.row.is_some()
        && rules.coordinates.is_empty()
        && rules.requirements.is_empty()
        && rules.endings.is_empty()
        && (rules.play, rules.block, rules.moves.len()) == (Play::Normal, 0, 2);
    let mut spellings = ONE_HEAP.into_iter().flat_map(|a| XOR_ZERO.into_iter().flat_map(move |b| [[a, b], [b, a]]));
    is_plain
        && spellings.any(|[first, second]| {
            Rules::parse(&format!("game g(h[]); {first}; {second}"))
                .is_ok_and(|definition| definition.moves.iter().map(unplaced).eq(rules.moves.iter().map(unplaced)))
        })
}

fn unplaced(rule: &MoveRule) -> MoveRule {
    let mut rule = rule.clone();
    rule.span = Default::default();
    rule
}
