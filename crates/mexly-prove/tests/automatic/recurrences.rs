//! Numeration systems that are guessed from a table, moves with several loops, and fitted ranks.

use fastrand::Rng;
use mexly_check::automatic::{AutomatonProof, Description};
use mexly_check::{Checked, Claim, Proof, ProvedQuantity};
use mexly_context::{Context, Player, Work};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_prove::{CountQuery, Finding};
use mexly_rules::{Position, Sum};
use mexly_solve::Outcome;
use mexly_solve::table::Region;
use serde_json::json;

use crate::forgeries::altered;
use crate::random::{filled, pick};
use crate::{assert_agrees, checked, find, in_words, obstacle, patient, position, prove, rules};

fn st_wythoff(s: u32, t: u32) -> String {
    format!(
        "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - l) for k in 1.., l in k..{s}*k + {t} - 1"
    )
}

fn fibonacci_nim(limit: &str) -> String {
    format!("game g(n, limit); move (n - k, {limit}) for k in 1..limit")
}

fn square(side: u64) -> impl Iterator<Item = Sum> {
    (0..side * side).map(move |at| position(&[at / side, at % side]))
}

fn proof_of(checked: &Checked) -> AutomatonProof {
    let Proof::Automatic(proof) = &checked.certificate().proof else { panic!("no automaton") };
    (**proof).clone()
}

/// A wrong automaton may blow up before its fault shows.
fn is_refused(game: &str, proof: AutomatonProof) -> bool {
    let context = Context::default().with_work_limit(Work::millis(500));
    Checked::new(&rules(game), None, Proof::Automatic(Box::new(proof)), &context).is_err()
}

#[test]
fn st_wythoff_is_proved_and_used_in_its_own_places() {
    let (game, context) = (rules(&st_wythoff(2, 1)), patient());
    let (checked, pattern) = prove(&game, ProvedQuantity::Outcomes);
    let words = in_words(&game, &checked.theorem().statement);
    assert!(words.contains("[1, 3, 8, 22, ...;") && words.contains("y is x with a 0 appended"), "{words}");
    assert_agrees(&game, &*pattern, [[4, 11], [9, 20], [14, 5], [30, 31], [7, 40]].map(|at| position(&at)));

    let system = Numeration::with_places(&[1, 3], &[2, 2]).unwrap();
    let places = Vec::from_iter(system.places().skip(2000).take(2));
    let pair = |more: i32| Sum::from(Position::from_iter([places[0].clone(), &places[1] + more]));
    assert_eq!(pattern.solve(&game, &pair(0), &context).unwrap().unwrap().outcome(), Some(Outcome::P));
    assert!(
        pattern.solve(&game, &pair(9), &context).unwrap().unwrap().moves[Player::Left]
            .iter()
            .any(|it| it.to == pair(0))
    );

    // Fraenkel's pairs up to 20 are (1, 3), (2, 6), (4, 11), (5, 14) and (7, 19).
    let sum = game.compile_expression("x", "sum", &[], &context).unwrap().term;
    let query = CountQuery { region: &Region::up_to(&[20, 20]), filter: None, p_positions_only: true, sum: Some(&sum) };
    let counts = pattern.count(&game, &query, &context).unwrap().unwrap();
    assert_eq!((counts.p_positions, counts.sum), (11.into(), Some(Int::from(72))));

    let files = pattern.walnut(&game, &checked.theorem().statement, &context).unwrap().unwrap();
    assert!(files.iter().any(|file| file.0 == "Custom Bases/msd_greedy3x8x22x60_addition.txt"));
}

#[test]
fn altered_proofs_in_a_guessed_system_are_rejected() {
    let game = st_wythoff(2, 1);
    let proof = proof_of(&prove(&rules(&game), ProvedQuantity::Outcomes).0);
    let (bare, mut random) =
        (AutomatonProof { description: Description::default(), ..proof.clone() }, Rng::with_seed(19));
    assert!(!is_refused(&game, bare.clone()) && !is_refused(&game, proof.clone()));
    for _ in 0..10 {
        let forged = AutomatonProof { automaton: altered(&bare.automaton, &mut random), ..bare.clone() };
        assert!(is_refused(&game, forged));
    }
    for other in [st_wythoff(2, 2), st_wythoff(1, 1), format!("{game}; move (x + 1, y) if x == 0 and y == 0")] {
        assert!(is_refused(&other, bare.clone()), "{other}");
    }
    assert!(is_refused(&game, AutomatonProof { rank: vec!["x".into()], ..bare.clone() }));
    let other = Numeration::with_places(&[1, 3], &[2, 1]).unwrap().to_string();
    assert!(is_refused(&game, AutomatonProof { numeration: other, ..bare.clone() }));
    for numbers in [json!([]), json!(["x"]), json!(["x", "y + 1"]), json!(["x", "y", "y"])] {
        let mut forged = json!(proof);
        *forged.pointer_mut("/description/losing/cases/1/digits/shifts/numbers").unwrap() = numbers;
        assert!(is_refused(&game, serde_json::from_value(forged).unwrap()));
    }
}

#[test]
fn places_are_read_off_fibonacci_nim() {
    let game = rules(&fibonacci_nim("5*k/2"));
    let (checked, pattern) = prove(&game, ProvedQuantity::Outcomes);
    assert_eq!(proof_of(&checked).numeration, "greedy [1, 2, 3, 5, 7, 10, ...; U(i) = U(i - 1) + U(i - 3)]");
    assert_agrees(&game, &*pattern, [[15, 14], [17, 1], [17, 2], [40, 39]].map(|at| position(&at)));
}

#[test]
fn a_root_that_is_no_pisot_number_proves_nothing() {
    let game = rules(&fibonacci_nim("4*k"));
    let finding = find(&game, ProvedQuantity::Outcomes, None, &Context::default().with_work_limit(Work::seconds(1)));
    assert!(obstacle(&finding).contains("no Pisot root"), "{}", obstacle(&finding));

    // The checker runs out of work in such a system, and neither accepts nor overflows.
    let game = rules(&st_wythoff(2, 1));
    let numeration = Numeration::with_places(&[1, 2, 3, 4, 5, 7, 9, 12], &[1, 0, 0, 0, 0, 1]).unwrap().to_string();
    let automaton = json!({"tracks": 2, "states": [{"accepts": true, "edges": [["00", 0]]}]});
    let automaton = serde_json::from_value(automaton).unwrap();
    let proof = AutomatonProof { numeration, automaton, ..proof_of(&prove(&game, ProvedQuantity::Outcomes).0) };
    assert!(is_refused(&st_wythoff(2, 1), proof));
}

#[test]
fn moves_with_two_loops_agree_with_search() {
    let results = ["x - i, y - j", "x - i - j, y - j", "x - i - #, j", "x - i, y + # - j", "x - i, # + j - i"];
    let ranges = ["0..", "0..i", "i..i + #", "#..2*i", "0..min(i, #)"];
    let guards =
        ["", "if 2*max(i, j) <= x", "if abs(i - j) < #", "if min(i, y) > j", "if (i + j) % 2 == 1", "if j != #"];
    let (mut random, mut proved) = (Rng::with_seed(19), 0);
    for _ in 0..16 {
        let [result, range, guard] = [&results[..], &ranges, &guards].map(|choices| pick(&mut random, choices));
        let range = if range == "0.." && !result.contains("- j") { "0..y" } else { range };
        let text = format!("game g(x, y); move (x, y - 1); move ({result}) for i in 1..x, j in {range} {guard}");
        let game = rules(&filled(&mut random, &text));
        let finding = find(&game, ProvedQuantity::Outcomes, None, &patient());
        if let Finding::Proof { .. } = finding {
            assert_agrees(&game, &*checked(&game, None, finding).1, square(7));
            proved += 1;
        }
    }
    assert!(proved >= 10, "{proved}");
}

#[test]
fn weights_are_fitted_where_no_listed_rank_falls() {
    for game in [
        "game g(a, b); move (a + k, b) for k in 1..2 if a + k <= 2*b; move (a, b - 1) if 2*(b - 1) >= a",
        "game g(a, b); move (a - 1, b + 5); move (a + 1, b - 7)",
        "game g(a, b, c); symmetric a, b, c; move (a + 1, b, c) if a < b",
    ] {
        let game = rules(game);
        let sums = square(6).map(|sum| {
            sum.parts[0]
                .position
                .iter()
                .cloned()
                .chain([2.into()])
                .take(game.coordinates.len())
                .collect::<Position>()
                .into()
        });
        assert_agrees(&game, &*prove(&game, ProvedQuantity::Outcomes).1, sums);
    }
    let endless = rules("game g(a, b); move (a - 1, b + 5); move (a + 1, b - 5)");
    assert!(!matches!(find(&endless, ProvedQuantity::Outcomes, None, &patient()), Finding::Proof { .. }));
}

#[test]
#[ignore = "slow"]
fn tribonacci_and_circular_nim_are_proved() {
    let game = rules("tribonacci");
    let (proof, pattern) = prove(&game, ProvedQuantity::Outcomes);
    assert_eq!(proof_of(&proof).numeration, "Tribonacci");
    assert_agrees(&game, &*pattern, [[3, 6, 11], [5, 8, 19]].map(|at| position(&at)));

    let game = rules("circular-nim-7-4");
    let claim = Claim { losing: Some("lost".into()), ..Claim::default() };
    checked(&game, Some(&claim), find(&game, ProvedQuantity::Outcomes, Some(&claim), &patient()));
}
