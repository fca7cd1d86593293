//! The Fraenkel-Zusman game, whose P-positions sit on the triangular numbers.

use mexly_context::Result;
use mexly_numbers::Int;
use mexly_numbers::integer::isqrt;

use super::moves::{Moves, Verdict};
use super::normal_single;
use super::words::{brief, either};
use mexly_engine::{Answer, Question};

fn triangular(n: &Int) -> Int {
    n * (n + Int::ONE) / 2
}

pub(super) fn answer(question: Question) -> Result<Option<Answer>> {
    let Some(heaps) = normal_single(question).filter(|heaps| heaps.len() >= 3) else { return Ok(None) };
    let mut order: Vec<usize> = (0..heaps.len()).collect();
    order.sort_by_key(|&place| &heaps[place]);
    let smallest = &heaps[order[0]];
    let n = (isqrt(&(smallest * 8 + 1)).expect("heaps are not negative") - Int::ONE) / 2;
    let base = triangular(&n);
    let excess: Int = heaps.iter().map(|heap| heap - smallest).sum();
    let wins = base != *smallest || excess != n;

    let mut moves = Moves::new(question);
    if wins {
        let step = smallest - triangular(&excess);
        if step > Int::ZERO {
            moves.add(heaps.iter().map(|heap| heap - &step));
        }
        add_moves_that_keep_a_heap(heaps, &order, &n, &mut moves)?;
    }

    let (least, over, index) = (brief(smallest), brief(&excess), brief(&n));
    let link = either(wins, "but", "and");
    let others = format!("the others exceed it by {over} in all");
    let why = match base == *smallest {
        true => format!("The smallest heap is triangular number {index}, {link} {others}."),
        false => format!("The smallest heap, {least}, is not a triangular number."),
    };
    let theorem = "The triangular P-positions (our reading of Fraenkel and Zusman, 2001)";
    let explain = || {
        let rule =
            "A position is lost when its smallest heap is T(n) = n(n + 1)/2 and the others exceed it by n in all.";
        let plan = match (wins, excess <= n) {
            (false, _) => "Taking from all heaps keeps the excess but lowers the smallest heap. Any other move keeps \
                           a heap, so it cannot reach an earlier triangular number, and lowers the total."
                .into(),
            (true, true) => format!("Take the same from all heaps, until the smallest is T({over})."),
            _ => format!("Keep one heap, and lower the rest to a smallest heap of T({index}) and excess {index}."),
        };
        Ok(vec![
            rule.into(),
            format!("Here the smallest heap is {least}, and the excess is {over}."),
            format!("The last triangular number up to that heap is T({index}) = {}.", brief(&base)),
            plan,
        ])
    };
    moves.into_answer(Verdict::of_outcome(wins, theorem, why), explain).map(Some)
}

/// A heap that stays is at least T(n), so the P-position has that base. One heap drops to it, and the
/// rest share out what the kept heap leaves of the excess n.
fn add_moves_that_keep_a_heap(heaps: &[Int], order: &[usize], n: &Int, moves: &mut Moves) -> Result<()> {
    let base = triangular(n);
    let room: Vec<Int> = heaps.iter().map(|heap| heap - &base).collect();
    let all_room: Int = room.iter().sum();
    for &kept in order.iter().take_while(|&&kept| room[kept] <= *n) {
        for &dropped in order.iter().filter(|&&dropped| dropped != kept || room[kept].is_zero()) {
            let shared = n - &room[kept];
            // Later heaps are larger, so dropping one of them leaves less room still.
            if &all_room - &room[kept] - &room[dropped] < shared {
                break;
            }
            let mut caps = room.clone();
            (caps[kept], caps[dropped]) = (Int::ZERO, Int::ZERO);
            let mut shares = vec![Int::ZERO; heaps.len()];
            fill(&mut shares, &caps, shared);
            loop {
                if moves.are_enough()? {
                    return Ok(());
                }
                let heap = |place: usize| if place == kept { heaps[kept].clone() } else { &base + &shares[place] };
                moves.add((0..heaps.len()).map(heap));
                if !share_next(&mut shares, &caps) {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// Shares out `amount`, as far to the front as the caps allow.
fn fill(shares: &mut [Int], caps: &[Int], mut amount: Int) {
    for (share, cap) in shares.iter_mut().zip(caps) {
        *share = cap.min(&amount).clone();
        amount -= &*share;
    }
}

/// Steps to the next way of sharing the same amount, like an odometer. False after the last.
fn share_next(shares: &mut [Int], caps: &[Int]) -> bool {
    let mut before = Int::ZERO;
    for place in 0..shares.len() {
        if !before.is_zero() && shares[place] < caps[place] {
            shares[place] += Int::ONE;
            fill(&mut shares[..place], caps, before - Int::ONE);
            return true;
        }
        before += &shares[place];
    }
    false
}
