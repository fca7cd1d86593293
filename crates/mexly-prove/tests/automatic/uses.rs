use mexly_check::ProvedQuantity;
use mexly_context::Player;
use mexly_numbers::{Int, Quadratic};
use mexly_prove::{CountQuery, Period};
use mexly_rules::{Position, Ruleset, Sum};
use mexly_solve::Outcome;
use mexly_solve::table::{Axis, Region};

use crate::{assert_agrees, patient, position, prove, rules};

#[test]
fn thousand_digit_heaps_get_their_winning_moves() {
    let (game, context) = (rules("wythoff"), patient());
    let (_, pattern) = prove(&game, ProvedQuantity::Outcomes);
    let gap = Int::from(10).pow(1000);
    let pair = |more: i32| {
        let smaller = Quadratic::phi().floor_times(&gap) + more;
        Sum::from(Position::from_iter([smaller.clone(), smaller + &gap]))
    };
    assert_eq!(pattern.solve(&game, &pair(0), &context).unwrap().unwrap().outcome(), Some(Outcome::P));
    let solution = pattern.solve(&game, &pair(5), &context).unwrap().unwrap();
    assert!(solution.moves[Player::Left].iter().any(|winning| winning.to == pair(0)) && !solution.more_moves);

    let game = rules("euclid");
    let from = game.parse_position("(10^1000 + 1) 10^500", &context).unwrap();
    let solution = prove(&game, ProvedQuantity::Outcomes).1.solve(&game, &from, &context).unwrap().unwrap();
    let targets = Vec::from_iter(solution.moves[Player::Left].iter().map(|winning| winning.to.clone()));
    assert_eq!(targets, [game.parse_position("(10^500 + 1) 10^500", &context).unwrap()]);
}

#[test]
fn values_answer_sums_and_splits() {
    let game = rules("laskers-nim");
    let (_, pattern) = prove(&game, ProvedQuantity::Values);
    assert_eq!(pattern.period(), Some(Period { preperiod: 1, period: 4, saltus: 4 }));
    let sums = ["3", "2 + 5 + 7", "4 + 4", "11 + 11 + 11 + 6", "1 + 2 + 4"];
    assert_agrees(&game, &*pattern, sums.map(|text| game.parse_position(text, &patient()).unwrap()));
}

#[test]
fn outcomes_do_not_answer_sums() {
    let game = rules("wythoff");
    let sum = game.parse_position("1 2 + 3 4", &patient()).unwrap();
    assert!(prove(&game, ProvedQuantity::Outcomes).1.solve(&game, &sum, &patient()).unwrap().is_none());
}

#[test]
fn blocking_moves_name_the_options_to_forbid() {
    let game = rules("blocking-wythoff:3");
    assert_agrees(
        &game,
        &*prove(&game, ProvedQuantity::Outcomes).1,
        [[3, 3], [9, 20], [14, 5], [0, 7]].map(|at| position(&at)),
    );
}

#[test]
fn huge_boxes_are_counted_and_summed() {
    let (game, context, last) = (rules("wythoff"), patient(), 10u64.pow(18));
    let (_, pattern) = prove(&game, ProvedQuantity::Outcomes);
    let whole = CountQuery { region: &Region::up_to(&[last, last]), filter: None, p_positions_only: false, sum: None };
    let counts = pattern.count(&game, &whole, &context).unwrap().unwrap();
    // The n-th pair has the gap n, and fits when floor(n * phi^2) <= last.
    let pairs =
        Quadratic::phi().times(&Quadratic::phi()).unwrap().reciprocal().unwrap().floor_times(&(last + 1).into());
    assert_eq!((counts.positions, counts.p_positions), (Int::from(last + 1).pow(2), &pairs * 2 + 1));
    let filter = game.compile_condition("x > y", "filter", &[], &context).unwrap().term;
    let gap = game.compile_expression("y - x", "sum", &[], &context).unwrap().term;
    let gaps = CountQuery { filter: Some(&filter), p_positions_only: true, sum: Some(&gap), ..whole };
    assert_eq!(pattern.count(&game, &gaps, &context).unwrap().unwrap().sum, Some(-&pairs * (&pairs + 1) / 2));

    // A fresh heap loses exactly at the Fibonacci numbers, of which F(7) = 13 to F(87) lie in this range.
    let game = rules("fibonacci-nim");
    let fresh = CountQuery { region: &Region { axes: vec![Axis::Range { first: 9, last }, Axis::Fresh] }, ..whole };
    assert_eq!(
        prove(&game, ProvedQuantity::Outcomes).1.count(&game, &fresh, &context).unwrap().unwrap().p_positions,
        81.into()
    );

    let game = rules("subtraction");
    let heaps = CountQuery { region: &Region::up_to(&[last]), ..whole };
    let classes =
        prove(&game, ProvedQuantity::Values).1.count(&game, &heaps, &context).unwrap().unwrap().by_value.unwrap();
    assert_eq!(Vec::from_iter(classes.into_values()), [last / 4 + 1, last / 4, last / 4, last / 4].map(Int::from));
}

#[test]
fn the_walnut_export_is_stable() {
    let game = rules("game g(n); move (n - k) for k in 1..2");
    let (checked, pattern) = prove(&game, ProvedQuantity::Outcomes);
    let files = pattern.walnut(&game, &checked.theorem().statement, &patient()).unwrap().unwrap();
    let text: String = files.iter().map(|(path, text)| format!("== {path}\n{text}")).collect();
    assert_eq!(text, include_str!("walnut.txt"));
}
