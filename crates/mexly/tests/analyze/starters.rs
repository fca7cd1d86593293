//! Who wins a partizan game, proved by automata and compared with the plain solver.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly::analyze::{Analysis, Request, Status, analyze};
use mexly::rules::Evaluator;
use mexly::solve::Fate;
use mexly::solve::search::solve;
use mexly::solve::table::Cell;
use mexly::{Context, Int, Player, Position, Solution, Sum, Work};
use serde_json::json;

use crate::certificates::rejects_changes;
use crate::{analysis, game, settle, words};

const WYTHOFF: &str = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; left (x - k, y - k) for k in 1..; right (x - 1, y - 2)";

/// At random positions: the fates, the winning moves, and the formulas if there are any.
fn agrees(spec: &str, found: &Analysis, rng: &mut Rng) {
    let (game, context, json) = (game(spec), Context::default(), found.to_json());
    let (rules, pattern) = (game.rules().unwrap(), found.pattern().unwrap());
    for largest in [2, 4, 9, 20, 40] {
        let position = Position::from_iter(rules.coordinates.iter().map(|_| Int::from(rng.u32(..largest))));
        let sum = Sum::from(position.clone());
        let by_search = solve(rules, &sum, &context).unwrap();
        let by_proof = pattern.solve(rules, &sum, &context).unwrap().unwrap();
        assert_eq!(by_proof.first, by_search.first, "{spec} at {position:?}");
        assert_eq!(pattern.cell(&position, &context).unwrap(), Some(Cell::Fates(by_search.first)));
        for (player, field) in Player::BOTH.into_iter().zip(["left_loses", "right_loses"]) {
            let moves =
                |solution: &Solution| BTreeSet::from_iter(solution.moves[player].iter().map(|it| it.to.clone()));
            assert!(by_proof.more_moves || moves(&by_proof) == moves(&by_search), "{spec} at {position:?}");
            let Some(text) = json[field].as_str() else { continue };
            let condition = rules.compile_condition(text, field, &[], &context).unwrap().term;
            let loses = Evaluator::new(rules, &position, &context).holds(&condition).unwrap();
            assert_eq!(loses, by_search.first[player] == Fate::Lose, "{spec}: {text} at {position:?}");
        }
    }
}

#[test]
fn golden_nugget() {
    let found = analysis("golden-nugget");
    assert_eq!((found.status, found.kind), (Status::Proved, Some("automatic")), "{found}");
    let (left, right) =
        ("Left loses by moving first exactly", "Right loses by moving first exactly at n = floor(k*phi)");
    assert!(words(&found).starts_with(left) && words(&found).contains(right), "{found}");
    assert!(found.latex().unwrap().contains(left) && found.to_json()["right_loses"].is_string());
    agrees("golden-nugget", &found, &mut Rng::with_seed(1));
}

#[test]
fn claims_are_about_where_both_players_lose() {
    let verdict = |claim| settle("golden-nugget", claim, &Context::default()).unwrap();
    assert_eq!(verdict(["n == 0", "", ""]).status, Status::Proved);
    assert_eq!(verdict(["n < 0", "", "n > 5"]).status, Status::Proved);
    assert_eq!(verdict(["n == 0 or n == 10^20", "", ""]).counterexample, Some(Int::from(10).pow(20).to_string()));
}

#[test]
fn random_games_agree_with_the_plain_solver() {
    let (mut rng, mut proved) = (Rng::with_seed(2), 0);
    let sets = [
        "{2*j for j in 1..}",
        "{2*j + 1 for j in 0..}",
        "{3*j + 2 for j in 0..}",
        "{1, 4}",
        "3..",
        "{2^j for j in 0..}",
    ];
    let quirks =
        ["", "", "; play misere", "; lose if n == 5", "; win if n == 3", "; left wins if n == 6", "; require n != 2"];
    for _ in 0..14 {
        let [left, right] = [&sets[..3], &sets].map(|sets| rng.choice(sets).unwrap());
        let quirk = rng.choice(quirks).unwrap();
        let spec = format!("game g(n); left (n - k) for k in {left}; right (n - k) for k in {right}{quirk}");
        let context = Context::default().with_work_limit(Work::millis(500));
        let found = analyze(&game(&spec), &Request::default(), &context).unwrap();
        if found.status == Status::Proved && !quirk.contains("require") {
            proved += 1;
            agrees(&spec, &found, &mut rng);
        }
    }
    assert!(proved >= 8, "{proved}");
    agrees(WYTHOFF, &analysis(WYTHOFF), &mut rng);
}

#[test]
fn altered_proofs_are_rejected() {
    let certificate = serde_json::to_value(analysis("golden-nugget").certificate().unwrap()).unwrap();
    let starters = &certificate["proof"]["automatic"]["description"]["starters"];
    let swapped = json!([starters[1], starters[0]]);
    let everywhere = json!({"automaton": {"tracks": 1, "states": [{"accepts": true, "edges": [["0", 0]]}]}});
    let text = certificate["rules"]["text"].as_str().unwrap();
    let mirrored = text.replace("left ", "@").replace("right ", "left ").replace('@', "right ");
    rejects_changes(&certificate, &[("/rules/text", json!(mirrored)), ("/rules/misere", json!(true))]);
    // The proof and its statement are changed alike, so that only the rules can tell.
    for forged in [swapped, json!([starters[0], everywhere]), json!(null)] {
        let mut changed = certificate.clone();
        changed["proof"]["automatic"]["description"]["starters"] = forged.clone();
        changed["theorem"]["statement"]["automatic"]["description"]["starters"] = forged.clone();
        assert!(!crate::certificates::is_accepted(&changed), "{forged}");
    }
}
