use std::collections::BTreeSet;

use mexly_context::{Context, Player};
use mexly_numbers::Int;
use mexly_prove::layers::{layer_pairs, read_position};
use mexly_rules::{Position, Rules, Sum};
use mexly_solve::search::Solver;

type Cells = Vec<(usize, usize)>;

fn winning_moves(heaps: &[Int]) -> Vec<Vec<Int>> {
    read_position(heaps, &mut Default::default(), |_| Ok(()), &Context::default()).unwrap().winning_moves
}

fn is_move(from: &[Int], to: &[Int]) -> bool {
    let amounts: Vec<Int> = from.iter().zip(to).map(|(from, to)| from - to).filter(|a| !a.is_zero()).collect();
    let xor = amounts.iter().fold(Int::ZERO, |xor, amount| xor ^ amount);
    amounts.iter().chain(to).all(|n| *n >= Int::ZERO) && (amounts.len() == 1 || !amounts.is_empty() && xor.is_zero())
}

#[test]
fn winning_moves_are_those_of_the_plain_solver() {
    let (rules, context) = (Rules::parse(super::RULES).unwrap(), Context::default());
    let mut solver = Solver::new(&rules);
    let mut random = fastrand::Rng::with_seed(5);
    for bounds in [&[9][..], &[20, 20], &[6, 15, 15], &[3, 9, 3, 9], &[2, 2, 5, 1, 5]] {
        for _ in 0..60 {
            let heaps: Position = bounds.iter().map(|&bound| random.u32(..=bound).into()).collect();
            let solution = solver.solve(&Sum::from(heaps.clone()), &context).unwrap();
            let expected = solution.moves[Player::Left].iter().map(|to| to.to.single().unwrap().to_vec());
            let sorted = |mut heaps: Vec<Int>| {
                heaps.sort();
                heaps
            };
            let found: BTreeSet<_> = winning_moves(&heaps).into_iter().map(sorted).collect();
            assert_eq!(found, expected.map(sorted).collect(), "{heaps:?}");
        }
    }
}

/// The P-positions of one layer by a sieve over the whole square, given the lower ones as (xor, one heap, cells).
fn sieve(side: usize, lower: &[(usize, bool, &Cells)]) -> Cells {
    let mut wins = vec![vec![false; side]; side];
    let ray = |wins: &mut Vec<Vec<bool>>, (x, y): (usize, usize), xor: usize| {
        (0..side - x).filter(|b| y + (b ^ xor) < side).for_each(|b| wins[x + b][y + (b ^ xor)] = true);
    };
    for &(xor, one_heap, cells) in lower {
        for &(x, y) in cells {
            ray(&mut wins, (x, y), xor);
            wins[x][y] |= one_heap;
        }
    }
    let mut cells = Vec::new();
    for x in 0..side {
        if let Some(y) = wins[x].iter().position(|wins| !wins) {
            cells.push((x, y));
            ray(&mut wins, (x, y), 0);
            wins.iter_mut().for_each(|row| row[y] = true);
        }
    }
    cells
}

/// The squares reach well past the windows, so this tests the proved continuation too.
#[test]
fn layers_agree_with_a_sieve_far_past_their_windows() {
    for (top, side) in [([0, 6], 2000), ([2, 3], 1200)] {
        let mut layers: Vec<([usize; 2], Cells)> = Vec::new();
        for [a, b] in (0..=top[0]).flat_map(|a| (0..=top[1]).map(move |b| [a, b])) {
            let lower = layers.iter().filter(|([_, low], _)| *low <= b);
            let lower: Vec<_> = lower.map(|([p, q], cells)| ((a - p) ^ (b - q), *p == a || *q == b, cells)).collect();
            let cells = sieve(side, &lower);
            let listed = cells.iter().filter(|(x, y)| a.max(b) <= *x && x <= y).map(|&(x, y)| (x as u64, y as u64));
            let mut pairs = layer_pairs(&[a as u32, b as u32], side as u32, &Context::default()).unwrap();
            pairs.retain(|&(_, y)| y < side as u64);
            assert_eq!(pairs, listed.collect::<Vec<_>>(), "{a},{b}");
            layers.push(([a, b], cells));
        }
    }
}

#[test]
fn huge_positions_move_to_positions_without_a_winning_move() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut found = 0;
    for digits in [3, 4, 6, 11, 19, 20, 100] {
        for fixed in [&[0][..], &[1], &[7], &[2, 3]] {
            let mut large = || Int::from(10).pow(digits) * random.u32(1..9) + random.u32(..1000);
            let mut heaps: Vec<Int> = fixed.iter().map(|&heap| Int::from(heap)).chain([large(), large()]).collect();
            random.shuffle(&mut heaps);
            for target in winning_moves(&heaps) {
                assert!(is_move(&heaps, &target), "{heaps:?} to {target:?}");
                assert_eq!(winning_moves(&target), [[]; 0], "{target:?}");
                // Every way of adding to a P-position must be found again as a winning move.
                let mut above = target.clone();
                let amounts = [random.u8(..4), random.u8(1..4)];
                let heap = random.usize(..above.len());
                let xor_move = [amounts[0], amounts[1], amounts[0] ^ amounts[1]];
                if random.bool() {
                    above[heap] += amounts[1];
                } else {
                    above.iter_mut().zip(xor_move).for_each(|(heap, amount)| *heap += amount);
                }
                assert!(winning_moves(&above).contains(&target), "{above:?} to {target:?}");
                found += 1;
            }
        }
    }
    assert!(found >= 28);
}
