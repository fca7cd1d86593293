//! Chooses the moves, by the star operator wherever it works.
//!
//! A vector may be a move exactly when it is no difference of two wanted positions. The positions are
//! visited in order, and an unwanted one that has no move to a wanted one yet is given one. Trying
//! the move to the origin first is the star operator. Trying the others next makes the method
//! complete: if all are ruled out, they are ruled out in every invariant game.

use mexly_context::{Context, Result};

use super::board::{Point, Wanted, minus};

pub(super) struct InvariantMoves {
    /// In increasing order.
    pub vectors: Vec<Point>,
    /// The order of the heaps matters neither to the wanted positions nor to the moves.
    pub symmetric: bool,
    /// The star operator gave every move.
    pub by_star: bool,
}

/// The moves, or else an unwanted position that cannot be given a winning move.
pub(super) fn choose(wanted: &Wanted, context: &Context) -> Result<Result<InvariantMoves, Point>> {
    let Wanted { board, points, .. } = wanted;
    context.check_memory(2 * board.size() as u128)?;
    let mut ruled_out = vec![false; board.size()];
    let mut settled = vec![false; board.size()];
    for (count, from) in points.iter().enumerate() {
        context.advance("wanted positions", count as u64, Some(points.len() as u64))?;
        settled[board.index(from)] = true;
        for difference in points[..count].iter().filter_map(|to| minus(from, to)) {
            ruled_out[board.index(&difference)] = true;
        }
    }
    let is_wanted = |point: &Point| points.binary_search(point).is_ok();
    let mut symmetric = board.heaps > 1 && board.last[..board.heaps].iter().all(|&last| last == board.last[0]);
    let mut ticker = context.ticker();
    for point in points {
        ticker.tick()?;
        symmetric = symmetric && board.arrangements(point).iter().all(is_wanted);
    }

    let mut moves = InvariantMoves { vectors: Vec::new(), symmetric, by_star: true };
    for index in 0..board.size() {
        if settled[index] {
            continue;
        }
        context.advance("positions", index as u64, Some(board.size() as u64))?;
        context.check_memory(2 * board.size() as u128 + 64 * moves.vectors.len() as u128)?;
        let from = board.point(index);
        let mut candidates = points.iter().filter_map(|to| minus(&from, to));
        let Some(chosen) = candidates.find(|vector| !ruled_out[board.index(vector)]) else { return Ok(Err(from)) };
        moves.by_star &= chosen == from;
        for vector in if symmetric { board.arrangements(&chosen) } else { vec![chosen] } {
            let room: Point = std::array::from_fn(|heap| board.last[heap] - vector[heap]);
            let step = board.index(&vector);
            for to in points.iter().take_while(|to| to[0] <= room[0]).filter(|to| minus(&room, to).is_some()) {
                settled[board.index(to) + step] = true;
            }
            moves.vectors.push(vector);
        }
    }
    moves.vectors.sort_unstable();
    moves.vectors.dedup();
    Ok(Ok(moves))
}
