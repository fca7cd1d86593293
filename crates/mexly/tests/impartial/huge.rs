//! Beyond the reach of search, a won position must offer moves to positions that are lost.

use fastrand::Rng;
use mexly::numbers::Quadratic;
use mexly::{Game, Int, Outcome, Player, Sum};

use crate::{by_theorem, game, misere, position};

fn digits(random: &mut Rng, count: usize) -> String {
    std::iter::once('7').chain((1..count).map(|_| random.digit(10))).collect()
}

/// Returns whether the position is won.
fn is_consistent(game: &Game, sum: &Sum) -> bool {
    let solution = by_theorem(game, sum).unwrap().solution;
    let moves = &solution.moves[Player::Left];
    let wins = solution.outcome() == Some(Outcome::N);
    assert_eq!(moves.is_empty(), !wins, "{:?}", game.rules().unwrap().source);
    for one in moves.first().into_iter().chain(moves.last()) {
        assert_eq!(by_theorem(game, &one.to).unwrap().solution.outcome(), Some(Outcome::P));
    }
    wins
}

#[test]
fn heaps_of_a_thousand_digits() {
    let mut random = Rng::with_seed(5);
    let cases = [
        (game("nim"), "# # #"),
        (misere("nim"), "# # 1"),
        (game("subtraction:1..10^500"), "# #"),
        (game("euclid"), "1# # + # 3#"),
        (game("grossman-euclid"), "1# # + # 3#"),
        (game("fibonacci-nim"), "#"),
        (game("global-fibonacci-nim"), "# #"),
        (game("global-fibonacci-nim:factor=1"), "# # #"),
        (game("wythoff"), "# #"),
        (game("wythoff:a=10^200"), "# #"),
        (game("beatty-invariant:k=7"), "# #"),
        (game("fraenkel-ozery:a=2"), "# #"),
        (game("blocking-wythoff:k=2"), "# #"),
        (game("blocking-wythoff:k=3"), "# #"),
        (game("larsson-fox"), "# 1 #"),
        (game("fox"), "# 1 #"),
        (game("fraenkel-zusman"), "# # # # #"),
        (game("building-nim"), "0 0 0 unplaced=#0"),
    ];
    for (game, shape) in &cases[..] {
        let mut won = 0;
        for _ in 0..2 {
            let text: String =
                shape.split_inclusive('#').map(|piece| piece.replace('#', &digits(&mut random, 1000))).collect();
            let sum = position(game, &text);
            // After the first token, no theorem covers Building Nim on three stacks.
            let wins = match game.entry().unwrap().name {
                "building-nim" => by_theorem(game, &sum).unwrap().solution.outcome() == Some(Outcome::N),
                _ => is_consistent(game, &sum),
            };
            won += usize::from(wins);
        }
        assert!(won > 0, "{shape} in {}", game.entry().unwrap().name);
    }
}

/// One below a Beatty pair is where only the added moves can win.
#[test]
fn added_moves_are_found_beside_huge_beatty_pairs() {
    let mut random = Rng::with_seed(6);
    for k in 2..=6 {
        let game = game(&format!("beatty-invariant:k={k}"));
        let root = Quadratic::sqrt(&(k * k + 4 * k).into()).unwrap();
        for _ in 0..20 {
            let n: Int = digits(&mut random, 50).parse().unwrap();
            let q = root.floor_times(&n);
            let (x, y) = ((&n * k + &q) / (2 * k), (&n * (k + 2) + &q) / 2);
            assert!(!is_consistent(&game, &position(&game, &format!("{x} {y}"))));
            assert!(is_consistent(&game, &position(&game, &format!("{x} {}", y - 1))));
        }
    }
}

#[test]
fn a_long_sum_lists_some_moves_and_says_so() {
    let game = game("nim");
    let sum: Sum = (0..30_001).map(|n| [Int::from((1 << 20) + n)].into_iter().collect()).collect();
    assert!(is_consistent(&game, &sum));
    assert!(by_theorem(&game, &sum).unwrap().solution.more_moves);
}

#[test]
fn zeckendorf_sums_have_a_stated_limit() {
    let game = game("fibonacci-nim");
    assert!(crate::try_theorem(&game, &position(&game, "10^20001")).unwrap_err().is_out_of_reach());
}

#[test]
fn a_hopeless_building_stage_is_refused_at_once() {
    let ask = |spec: &str, text: &str| {
        let game = game(spec);
        crate::try_theorem(&game, &position(&game, text))
    };
    for size in ["tokens=10^20:stacks=20001", "tokens=30000:stacks=20001", "tokens=1000:stacks=7"] {
        assert!(ask(&format!("building-nim:{size}"), "").unwrap_err().is_out_of_reach(), "{size}");
    }
    assert!(ask("building-nim", "300 2 unplaced=4").unwrap().is_none());
}
