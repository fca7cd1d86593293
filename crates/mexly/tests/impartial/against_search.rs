//! Each theorem gives the plain solver's outcome, value and moves, and declines what it is not about.

use fastrand::Rng;
use mexly::solve::search::Solver;
use mexly::{Context, Game, Outcome, Player};

use crate::{by_theorem, game, misere, position};

/// How many positions the theorem answered, and how many of those with every winning move.
#[derive(Debug, PartialEq)]
struct Coverage {
    asked: usize,
    answered: usize,
    complete: usize,
}

fn compare(game: &Game, positions: impl IntoIterator<Item = String>) -> Coverage {
    let mut solver = Solver::new(game.ruleset());
    let mut coverage = Coverage { asked: 0, answered: 0, complete: 0 };
    for text in positions {
        coverage.asked += 1;
        let sum = position(game, &text);
        let Some(answer) = by_theorem(game, &sum) else { continue };
        let (claimed, searched) = (answer.solution, solver.solve(&sum, &Context::default()).unwrap());
        let place = format!("{text} in {:?}", game.rules().unwrap().source);
        assert_eq!(claimed.outcome(), searched.outcome(), "{place}");
        assert!(claimed.grundy.is_none() || claimed.grundy == searched.grundy, "{place}");
        assert!(answer.why.is_some() && !answer.explanation.is_empty(), "{place}");
        let (listed, all) = (&claimed.moves[Player::Left], &searched.moves[Player::Left]);
        if claimed.more_moves {
            assert!(!listed.is_empty() && listed.iter().all(|one| all.contains(one)), "{place}");
        } else {
            assert_eq!(listed, all, "{place}");
        }
        coverage.answered += 1;
        coverage.complete += usize::from(!claimed.more_moves);
    }
    coverage
}

#[track_caller]
fn answers_all(game: &Game, positions: impl IntoIterator<Item = String>) {
    let coverage = compare(game, positions);
    assert_eq!((coverage.answered, coverage.complete), (coverage.asked, coverage.asked));
}

#[track_caller]
fn answers_most(game: &Game, positions: impl IntoIterator<Item = String>) {
    let coverage = compare(game, positions);
    assert!(2 * coverage.answered > coverage.asked, "{coverage:?}");
}

fn heaps(last: u32) -> impl Iterator<Item = String> {
    (0..=last).map(|n| n.to_string())
}

fn boxed(first: u32, [last_x, last_y]: [u32; 2]) -> impl Iterator<Item = String> {
    (first..=last_x).flat_map(move |x| (first..=last_y).map(move |y| format!("{x} {y}")))
}

fn sampled(count: usize, mut draw: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    let mut random = Rng::with_seed(3);
    (0..count).map(|_| draw(&mut random)).collect()
}

fn row(random: &mut Rng, length: usize, last: u32) -> String {
    (0..length).map(|_| random.u32(..=last).to_string()).collect::<Vec<_>>().join(" ")
}

fn sums(count: usize, mut component: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    sampled(count, |random| (0..random.usize(2..=3)).map(|_| component(random)).collect::<Vec<_>>().join(" + "))
}

#[test]
fn nim_in_both_conventions() {
    let positions = sampled(600, |random| {
        let (length, last) = (random.usize(1..=5), random.u32(1..=6));
        row(random, length, last)
    });
    for game in [game("nim"), misere("nim"), game("subtraction:1.."), misere("subtraction:1..")] {
        answers_all(
            &game,
            positions.clone().into_iter().chain(["3 copies of 2 + 1".into(), "4 copies of 1 + 1".into()]),
        );
    }
}

#[test]
fn match_games() {
    for spec in ["subtraction:1", "subtraction:2,1", "subtraction", "subtraction:1..7", "subtraction:1..100"] {
        answers_all(&game(spec), heaps(40).chain(sums(100, |random| row(random, 1, 30))));
        answers_all(&misere(spec), heaps(40));
    }
}

#[test]
fn euclid_values_and_sums() {
    for (spec, least) in [("euclid", 0), ("grossman-euclid", 1)] {
        let pairs = sums(400, |random| format!("{} {}", random.u32(least..60), random.u32(least..15)));
        answers_all(&game(spec), boxed(least, [70, 70]).chain(pairs));
    }
}

#[test]
fn fibonacci_nim_moves_and_small_values() {
    let game = game("fibonacci-nim");
    let all = || (0..=70).flat_map(|n| (0..=n + 1).map(move |limit| format!("{n} limit={limit}")));
    answers_all(&game, all());
    answers_most(&game, sums(1500, |random| format!("{} limit={}", random.u32(..70), random.u32(..12))));
    let mut solver = Solver::new(game.ruleset());
    for sum in all().map(|text| position(&game, &text)) {
        let small = solver.grundy_of_sum(&sum, &Context::default()).unwrap().filter(|&value| value <= 3);
        assert_eq!(by_theorem(&game, &sum).unwrap().solution.grundy, small.map(Into::into));
    }
}

#[test]
fn global_fibonacci_nim() {
    let limited =
        |length, last| move |random: &mut Rng| format!("{} limit={}", row(random, length, last), random.u32(..14));
    let zeros = ["7", "0", "0 0 5", "3 0 8 limit=1", "9 0 4 0"].map(String::from);
    answers_all(&game("global-fibonacci-nim"), boxed(0, [36, 36]).chain(sampled(3000, limited(2, 36))).chain(zeros));
    answers_all(&game("global-fibonacci-nim"), [sampled(300, limited(3, 10)), sampled(100, limited(4, 5))].concat());
    let power_of_two = game("global-fibonacci-nim:factor=1");
    answers_all(
        &power_of_two,
        boxed(0, [18, 18]).chain(sampled(500, limited(3, 10))).chain(sampled(200, limited(4, 5))),
    );
}

#[test]
fn wythoff_and_games_with_more_moves() {
    let ozery = ["a=2", "a=2:pairs=1", "a=3:pairs=1", "a=5:pairs=1"].map(|case| format!("fraenkel-ozery:{case}"));
    let others = [1, 2, 3, 5].into_iter().flat_map(|a| [format!("wythoff:a={a}"), format!("beatty-invariant:k={a}")]);
    for spec in ozery.into_iter().chain(others) {
        answers_all(&game(&spec), boxed(0, [14, 44]).chain(boxed(0, [16, 12])));
    }
    let mut parts = ["3 5", "2 1", "4 7", "4 6", "0 3"].into_iter().cycle();
    answers_most(&game("wythoff"), sums(100, |random| parts.nth(random.usize(..5)).unwrap().into()));
}

#[test]
fn blocking_wythoff_with_the_squares_to_block() {
    for k in 1..=3 {
        answers_all(&game(&format!("blocking-wythoff:k={k}")), boxed(0, [32, 32]));
    }
}

#[test]
fn larsson_fox_with_both_sets() {
    for spec in ["larsson-fox", "fox"] {
        answers_all(&game(spec), heaps(400).chain(sums(200, |random| row(random, 1, 100))));
    }
}

#[test]
fn fraenkel_zusman() {
    let rows = [(3, 11, 700), (4, 5, 200), (5, 3, 100)];
    let positions = rows.map(|(length, last, count)| sampled(count, |random| row(random, length, last)));
    answers_all(&game("fraenkel-zusman"), positions.concat());
}

#[test]
fn building_nim_in_both_stages() {
    let game = game("building-nim");
    let starts =
        (1..=7).flat_map(|stacks| (0..=16).map(move |tokens| format!("{}unplaced={tokens}", "0 ".repeat(stacks))));
    let later = sampled(800, |random| {
        let length = random.usize(1..=5);
        format!("{} unplaced={}", row(random, length, 3), random.u32(..7))
    });
    answers_all(&game, starts.chain(later));
}

#[test]
fn theorems_decline_other_games() {
    let normal = [
        ("subtraction:1,3", "9"),
        ("subtraction:2..4", "9"),
        ("subtraction:{}", "9"),
        ("wythoff:a=0", "3 5"),
        ("wythoff", "4 6 + 2 2"),
        ("beatty-invariant:k=0", "3 5"),
        ("blocking-wythoff:k=4", "3 5"),
        ("blocking-wythoff", "1 3 + 2 2"),
        ("fraenkel-ozery", "3 5"),
        ("fraenkel-ozery:a=3", "3 5"),
        ("fraenkel-ozery:a=1:pairs=1", "3 5"),
        ("fraenkel-ozery:a=2:pairs=2", "3 5"),
        ("fibonacci-nim", "17 + 20"),
        ("global-fibonacci-nim", "1 2 3 4 5"),
        ("global-fibonacci-nim:factor=3", "1 2"),
        ("fraenkel-zusman", "1 2 3 + 1 1 1"),
        ("building-nim", "1 0 unplaced=2 + 1 1 unplaced=1"),
    ];
    let reversed = [
        ("subtraction", "4 5"),
        ("euclid", "8 3"),
        ("grossman-euclid", "8 3"),
        ("wythoff", "1 2"),
        ("beatty-invariant", "1 3"),
        ("fraenkel-ozery:a=2", "1 4"),
        ("blocking-wythoff:k=1", "1 2"),
        ("blocking-wythoff", "1 3"),
        ("fibonacci-nim", "17"),
        ("global-fibonacci-nim", "1 2"),
        ("global-fibonacci-nim:factor=1", "1 2"),
        ("larsson-fox", "5"),
        ("fox", "5"),
        ("fraenkel-zusman", "1 1 2"),
        ("building-nim", ""),
    ];
    let games = normal.map(|(spec, text)| (game(spec), text)).into_iter();
    for (game, text) in games.chain(reversed.map(|(spec, text)| (misere(spec), text))) {
        assert!(by_theorem(&game, &position(&game, text)).is_none(), "{text} in {:?}", game.rules().unwrap().source);
    }
}

#[test]
fn known_positions() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("subtraction:1..3", "15", &["12"]),
        ("euclid", "8 3", &["2 3"]),
        ("euclid", "5 2", &["3 2"]),
        ("fibonacci-nim", "17", &["13 limit=8", "16 limit=2"]),
        ("global-fibonacci-nim", "3 5 limit=1", &[]),
        ("global-fibonacci-nim", "2 93 345", &[]),
        ("fraenkel-zusman", "6 7 8", &[]),
    ];
    for (spec, text, expected) in cases {
        let game = game(spec);
        let solution = by_theorem(&game, &position(&game, text)).unwrap().solution;
        let moves = solution.moves[Player::Left].iter().map(|one| game.format_position(&one.to));
        assert_eq!(moves.collect::<Vec<_>>(), expected);
        assert_eq!(solution.outcome() == Some(Outcome::P), expected.is_empty());
    }
}
