//! The studies against the engine, and against values from an independent program.

use mexly::catalog::impartial::BuildingSearch;
use mexly::solve::search::Solver;
use mexly::solve::table::{Grid, Quantity, Region};
use mexly::{Context, Fate, Outcome, Player};

use crate::computations::{automaton_mismatch, complementary_values, fibonacci_growth};
use crate::{by_theorem, game, position};

#[test]
fn the_automaton_is_the_game() {
    for (k, last) in [(1, 30), (2, 30), (5, 40), (40, 120), (1000, 800)] {
        assert_eq!(automaton_mismatch(k, last, &Context::default()).unwrap(), None, "k = {k}");
    }
}

#[test]
fn palaces_for_a_hundred_blocks() {
    let (game, region) = (game("blocking-wythoff:k=100"), Region::up_to(&[299, 299]));
    let grid = Grid::compute(game.ruleset(), &region, Quantity::LosingOptions, &Context::default()).unwrap();
    let numbers = Vec::from_iter(grid.cells().map(|cell| cell.number().unwrap() as u32));
    assert_eq!(numbers.iter().filter(|&&number| number < 100).count(), 16_670);
    assert_eq!(numbers.iter().sum::<u32>(), 8_898_180);
}

#[test]
fn fibonacci_nim_values_grow_within_their_bounds() {
    let growth = fibonacci_growth(1100, &Context::default()).unwrap();
    let expected =
        [0, 1, 2, 3, 5, 8, 12, 16, 22, 33, 42, 58, 85, 104, 142, 172, 240, 310, 373, 489, 606, 707, 830, 1066];
    assert_eq!(growth.first_heaps, expected);
    for claim in growth.claims {
        assert_eq!(claim.counterexample, None, "{}", claim.statement);
    }
}

#[test]
fn complementary_values_are_lost_positions() {
    let context = Context::default();
    let table = complementary_values(9, 300, &context).unwrap();
    assert_eq!(table[5][..8], [5, 9, 10, 11, 7, 0, 35, 4].map(Some));
    assert_eq!((table[3][4], table[8][9]), (None, Some(53)));
    let game = game("global-fibonacci-nim");
    let mut solver = Solver::new(game.ruleset());
    for (a, b, c) in (0..=6).flat_map(|a| (0..=a).flat_map(move |b| (0..=12).map(move |c| (a, b, c)))) {
        let fate = solver.fate(&position(&game, &format!("{a} {b} {c}")), Player::Left, &context).unwrap();
        assert_eq!(fate == Fate::Lose, table[a][b] == Some(c), "{a} {b} {c}");
    }
}

#[test]
fn building_nim_theorems_and_conjecture_agree_with_its_search() {
    let (game, context) = (game("building-nim"), Context::default());
    for (stacks, most) in [(2, 40), (3, 250), (4, 40), (5, 140), (7, 80), (9, 60), (15, 40)] {
        for tokens in (2..=most).step_by(2) {
            let wins = BuildingSearch::new(tokens, stacks, &context).unwrap().mover_wins(&vec![0; stacks]).unwrap();
            if stacks >= 7 && tokens > stacks as u64 + 3 {
                assert!(wins, "{tokens} tokens on {stacks} stacks");
            } else {
                let start = position(&game, &format!("{}unplaced={tokens}", "0 ".repeat(stacks)));
                assert_eq!(by_theorem(&game, &start).unwrap().solution.outcome() == Some(Outcome::N), wins);
            }
        }
    }
}
