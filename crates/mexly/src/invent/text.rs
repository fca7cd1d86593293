//! Writes the invented rules, or the reason why there are none.

use mexly_context::wrap;

use super::board::{Point, Wanted, minus};
use super::moves::InvariantMoves;

/// With its indent and its last comma, a line of moves has 100 characters at most.
const LINE_WIDTH: usize = 95;
const MOST_REASONS: usize = 10;

pub(super) fn rules(wanted: &Wanted, moves: &InvariantMoves) -> String {
    let board = &wanted.board;
    let (heaps, amounts) = match board.heaps {
        1 => (&["n"][..], &["k"][..]),
        count => (&["x", "y", "z", "w"][..count], &["a", "b", "c", "d"][..count]),
    };
    let method = if moves.by_star { "the star operator" } else { "the star operator, with other moves where it fails" };
    let mut lines = vec![
        format!("# The P-positions are exactly {}.", wanted.description),
        format!("# Invented by {method}."),
        "# The rules are exact on the board that `require` states, and say nothing beyond it.".into(),
        format!("game invented({})", heaps.join(", ")),
    ];
    lines.extend(moves.symmetric.then(|| format!("symmetric {}", heaps.join(", "))));
    let bounds: Vec<String> = heaps.iter().zip(board.last).map(|(heap, last)| format!("{heap} <= {last}")).collect();
    lines.push(format!("require {}", bounds.join(" and ")));

    // Where every amount may be taken from one heap, that is one rule instead of a list.
    let only_heap = |vector: &Point| (0..board.heaps).find(|&heap| vector[heap] == vector.iter().sum::<u32>());
    let is_free = |heap: usize| {
        let count = moves.vectors.iter().filter(|vector| only_heap(vector) == Some(heap)).count();
        count > 0 && count == board.last[heap] as usize
    };
    let free: Vec<usize> = (0..board.heaps).filter(|&heap| is_free(heap)).collect();
    for &heap in free.iter().take(if moves.symmetric { 1 } else { free.len() }) {
        let mut result: Vec<String> = heaps.iter().map(|&name| name.into()).collect();
        result[heap].push_str(" - k");
        lines.push(format!("move ({}) for k in 1..", result.join(", ")));
    }
    let is_listed = |vector: &&Point| {
        only_heap(vector).is_none_or(|heap| !free.contains(&heap))
            && (!moves.symmetric || vector[..board.heaps].is_sorted())
    };
    let shown = moves.vectors.iter().filter(is_listed).map(|vector| board.show(vector));
    let listed = wrap(shown, ", ", |line| line.len() <= LINE_WIDTH);
    let result: Vec<String> = heaps.iter().zip(amounts).map(|(heap, amount)| format!("{heap} - {amount}")).collect();
    if !listed.is_empty() {
        let variables = if board.heaps == 1 { amounts.concat() } else { format!("({})", amounts.join(", ")) };
        lines.push(format!("set moves = {{\n    {}\n}}", listed.join(",\n    ")));
        lines.push(format!("move ({}) for {variables} in moves", result.join(", ")));
    } else if free.is_empty() {
        lines.push("# Every position is wanted, so there is no move.".into());
        let others: String = heaps[1..].iter().flat_map(|heap| [", ", heap]).collect();
        lines.push(format!("move ({} - k{others}) for k in {{}}", heaps[0]));
    }
    lines.join("\n") + "\n"
}

pub(super) fn impossibility(wanted: &Wanted, stuck: Point) -> String {
    let Wanted { board, points, description } = wanted;
    let mut lines = vec![
        format!("No invariant game has as its P-positions exactly {description}."),
        format!("The position {} is not wanted, so it needs a move to a wanted one, but", board.show(&stuck)),
    ];
    let mut clashes = points.iter().filter_map(|to| {
        let vector = minus(&stuck, to)?;
        let joined = |from: &Point| Some((*from, minus(from, &vector).filter(|to| points.binary_search(to).is_ok())?));
        let (start, end) = points.iter().find_map(joined)?;
        let [to, vector, start, end] = [to, &vector, &start, &end].map(|point| board.show(point));
        Some(format!("  taking {vector} to reach {to} would also lead from the wanted {start} to the wanted {end}"))
    });
    lines.extend(clashes.by_ref().take(MOST_REASONS));
    lines.extend(clashes.next().map(|_| "  and likewise for every other wanted position below it".into()));
    lines.join("\n") + "."
}
