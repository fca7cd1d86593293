//! Moves to a sum of any number of parts: their values, and that no proof overlooks them.

use mexly::analyze::{Request, Status, analyze, check_certificate};
use mexly::rules::sum_options;
use mexly::table::Column;
use mexly::{Context, Game, Player, Settings, Work};

use crate::{entries, game, position};

fn values(rules: &str, to: u64) -> Vec<u64> {
    entries(&game(rules), to, Column::Values).iter().map(|(_, entry)| entry.parse().unwrap()).collect()
}

fn options(rules: &str, text: &str) -> Vec<String> {
    let game = game(rules);
    let options = sum_options(game.ruleset(), &position(&game, text), Player::Left, &Context::default()).unwrap();
    options.iter().map(|option| game.format_position(&option.to)).collect()
}

#[test]
fn the_examples_have_their_published_values() {
    let ruler = Vec::from_iter((0..=40u64).map(|n| n & n.wrapping_neg()));
    assert_eq!(values(include_str!("../../../../examples/ruler.game"), 40), ruler);
    let odious = Vec::from_iter((0..42u64).filter(|n| n.count_ones() % 2 == 1));
    assert_eq!(values(include_str!("../../../../examples/mock-turtles.game"), 20), odious);
    let nim_products = [0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 0, 2, 3, 1, 8, 0, 3, 1, 2, 12, 0, 4, 8, 12, 6];
    assert_eq!(values(include_str!("../../../../examples/turning-corners.game"), 4), nim_products);
    assert_eq!(values(include_str!("../../../../examples/unequal-heaps.game"), 10), [0, 0, 0, 1, 0, 2, 3, 4, 0, 5, 6]);
}

#[test]
fn partitions_are_counted_rightly() {
    let count = |set| options(&format!("game g(n); move sum((x) for x in p) for p in {set}(n) repeats"), "20").len();
    assert_eq!([count("partitions"), count("distinct_partitions")], [627, 64]);
}

#[test]
fn a_negative_part_is_no_move_and_no_turn_is_no_part() {
    let rules = "game g(n); move sum((n - i) for i in 1..k) for k in {0, 2, 3}";
    assert_eq!(options(rules, "2"), ["()", "1 + 0"]);
    // The loop over k goes on past the turns with a negative part.
    assert_eq!(options("game g(n); move sum((n - k) for i in 1..1 if k < 5) for k in 3..5", "1"), ["()"]);
    assert_eq!(options("game g(n); move sum(i for i in 1..n) * (0)", "2"), options("game g(n); move 3 * (0)", "2"));
    for bad in [
        "sum((i) for i in 1..)",
        "sum((n - 1))",
        "sum((n - k) for i in 1..n) for k in 1..",
        "sum((i) for i in 1..2) + (i)",
    ] {
        assert!(
            Game::new(&format!("game g(n); move {bad}"), Settings::default(), &Context::default()).is_err(),
            "{bad}"
        );
    }
}

/// The last move changes nothing below heap 300, so each method finds a pattern that is false.
#[test]
fn no_proof_overlooks_a_sum() {
    let context = || Context::default().with_work_limit(Work(300_000_000));
    for (header, plain, late) in [
        ("g(n)", "move (n - k) for k in 1..2", "move sum((n - 1) for i in 1..n/300 + 1)"),
        ("g(n)", "move (n - k) for k in 1..", "move sum((n - 1) for i in 1..n/300 + 1)"),
        ("g(x, y)", "move (x - 1, y); move (x, y - 1)", "move sum((x - 1, y) for i in 1..x/300 + 1)"),
    ] {
        let (plain, all) = (format!("game {header}; {plain}"), format!("game {header}; {plain}; {late}"));
        assert_ne!(analyze(&game(&all), &Request::default(), &context()).unwrap().status, Status::Proved, "{all}");
        let proved = analyze(&game(&plain), &Request::default(), &Context::default()).unwrap();
        let certificate = proved.certificate().unwrap().to_json();
        let is_accepted =
            |text: &str| check_certificate(text, "the text", &context()).unwrap().to_json()["status"] == "accepted";
        assert!(is_accepted(&certificate) && !is_accepted(&certificate.replace(&plain, &all)), "{all}");
    }
}
