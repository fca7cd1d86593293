//! Misere sums: their quotients, the tame rule, and what the checker rejects of either.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use mexly::analyze::{Analysis, Claim, Request, Status, analyze};
use mexly::{Context, Game, Settings};
use mexly_check::Proof;
use mexly_context::{Player, Work};
use mexly_prove::quotient::{Presentation, Word};
use mexly_rules::{Position, Sum};
use mexly_solve::Solution;
use mexly_solve::search::Solver;
use serde_json::{Value, json};

use crate::certificates::{is_accepted, rejects_changes};

fn misere(spec: &str) -> Game {
    Game::new(spec, Settings { misere: true, no_theorems: true }, &Context::default()).unwrap()
}

fn sums(game: &Game, to: Option<u64>) -> Analysis {
    analyze(game, &Request { sums: true, to, ..Request::default() }, &Context::default()).unwrap()
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn heaps(sizes: impl IntoIterator<Item = u64>) -> Sum {
    sizes.into_iter().map(|size| Position::from_iter([size.into()])).collect()
}

fn sorted(mut sum: Sum) -> Sum {
    sum.sort();
    sum
}

/// Who wins, and the moves that do, without regard to the order of the heaps.
fn gist(solution: &Solution) -> (String, BTreeSet<Sum>) {
    let moves = solution.moves[Player::Left].iter().map(|winning| sorted(winning.to.clone()));
    (solution.outcome().unwrap().to_string(), moves.collect())
}

fn random_code(rng: &mut Rng) -> String {
    let digits = String::from_iter((0..rng.u32(1..=4)).map(|_| rng.digit(8)));
    let last = if rng.u32(..4) == 0 { rng.digit(16) } else { '1' };
    format!("{}.{digits}{last}", if rng.u32(..8) == 0 { 4 } else { 0 })
}

fn random_rules(rng: &mut Rng) -> String {
    let forms = [
        "move (n - #)",
        "move (n - #) if n % 2 == 0",
        "move (n/2) if n > 0",
        "move (n - k) for k in 1..n/3",
        "move (a) + (n - a) for a in 1..(n - 1)/2",
        "move (a) + (n - # - a) for a in 1..n",
        "move 2*(n/3) if n >= #",
        "move (n - d) for d in divisors(n) if d < n",
        "move 0*(n) if n == 0",
        "lose if n == #",
        "require n != #",
    ];
    let mut line = |forms: &[&str]| forms[rng.usize(..forms.len())].replace('#', &rng.u32(1..5).to_string());
    format!("game g(n); {}; {}; {}", line(&forms[..7]), line(&forms), line(&forms))
        .replace("divisors(n)", "divisors(n + 1)")
}

/// The figures are those of Aaron Siegel's MisereSolver.
#[test]
fn published_quotients_are_found() {
    for row in rows(include_str!("misere-quotients.tsv")) {
        let found = sums(&misere(row[0]), row[1].parse().ok()).to_json();
        let fields = ["order", "p_size", "period", "preperiod"].map(|name| found[name].as_str().unwrap_or("-"));
        assert_eq!((&found["status"], &found["kind"]), (&json!("proved"), &json!("quotient")), "{row:?}: {found}");
        assert_eq!(fields, row[2..], "{row:?}");
    }
}

/// By a search in another program, or from the quotients above.
#[test]
fn known_sums_have_their_winners() {
    let (context, mut games) = (Context::default(), BTreeMap::new());
    for row in rows(include_str!("misere-outcomes.tsv")) {
        let game = games.entry(row[0]).or_insert_with(|| misere(row[0]));
        let position = game.parse_position(row[1], &context).unwrap();
        let answer = game.solve(&position, false, &context).unwrap();
        let has_move =
            || !mexly_rules::sum_options(game.ruleset(), &position, Player::Left, &context).unwrap().is_empty();
        assert_eq!(gist(&answer.solution).0, row[2], "{row:?}");
        assert!(row[2] == "P" || !answer.solution.moves[Player::Left].is_empty() || !has_move(), "{row:?}");
        for winning in answer.solution.moves[Player::Left].iter().take(2) {
            assert_eq!(gist(&game.solve(&winning.to, false, &context).unwrap().solution).0, "P", "{row:?}");
        }
    }
}

#[test]
fn quotients_of_random_rules_agree_with_the_plain_solver() {
    let (mut rng, context, mut compared) = (Rng::with_seed(20), Context::default(), 0);
    for turn in 0..120 {
        let spec = if turn % 2 == 0 { random_code(&mut rng) } else { random_rules(&mut rng) };
        let (game, brief) = (misere(&spec), Context::default().with_work_limit(Work::millis(30)));
        let found = analyze(&game, &Request { sums: true, to: Some(60), ..Request::default() }, &brief).unwrap();
        let Some(pattern) = found.pattern() else {
            assert!(found.to_string().contains("an ending stops the whole sum"), "{spec}: {found}");
            continue;
        };
        let (rules, mut solver) = (game.rules().unwrap(), Solver::new(game.ruleset()));
        for _ in 0..12 {
            let (count, last) = (rng.u64(1..=5), found.checked_to.unwrap_or(u64::MAX));
            let sum = heaps((0..count).map(|_| rng.u64(0..=last.min(20 / count + 1))));
            if sum.parts.iter().all(|part| rules.has_position(&part.position, &context).unwrap()) {
                let solution = pattern.solve(rules, &sum, &context).unwrap().unwrap();
                assert_eq!(gist(&solution), gist(&solver.solve(&sum, &context).unwrap()), "{spec}: {sum:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn a_split_in_two_leaves_no_third_heap_of_0() {
    let game = misere("game g(n); move 0*(n) if n == 0; move (n - 1); move (a) + (n - 1 - a) for a in 1..n - 2");
    let found = sums(&game, Some(6)).to_json();
    assert!(found["statement"].as_str().unwrap().contains("loses exactly when n in {0, 2, 5}"), "{found}");
}

#[test]
fn only_a_whole_game_is_called_tame() {
    assert!(sums(&misere("kayles"), Some(4)).to_string().contains("These heaps are tame"));
    assert!(!sums(&misere("kayles"), Some(5)).to_string().contains("tame"));
}

#[test]
fn a_period_gives_the_images_that_a_longer_search_does() {
    for code in ["0.77", "0.123", "0.71", "0.34", "4.74"] {
        let (whole, context) = (sums(&misere(code), None), Context::default());
        // With a requirement, the heaps have no window, and each is worked out from the rules.
        let text = format!("{}\nrequire n != 10^9", misere(code).rules().unwrap().source.text);
        let (game, last) = (misere(&text), 230);
        let (long, rules) = (sums(&game, Some(last)), game.rules().unwrap());
        assert_eq!((long.checked_to, &long.to_json()["order"]), (Some(last), &whole.to_json()["order"]));
        for sum in (0..=last).flat_map(|heap| [0, 1, 2, 5, 9].map(|other| heaps([heap, other]))) {
            let solved =
                |found: &Analysis| gist(&found.pattern().unwrap().solve(rules, &sum, &context).unwrap().unwrap());
            assert_eq!(solved(&whole), solved(&long), "{code}: {sum:?}");
        }
    }
}

#[test]
fn the_relations_take_every_word_to_its_element() {
    let mut rng = Rng::with_seed(7);
    for (code, to) in [("0.77", None), ("0.71", None), ("0.07", Some(30))] {
        let Proof::Quotient(quotient) = sums(&misere(code), to).certificate().unwrap().proof.clone() else { panic!() };
        let (Presentation { words, relations, .. }, maps) = (Presentation::of(&quotient), &quotient.generators);
        let powers = |word: &Word| {
            Vec::from_iter((0..maps.len()).map(|it| word.iter().find(|own| own.0 == it).map_or(0, |own| own.1)))
        };
        let rules = Vec::from_iter(relations.iter().map(|(word, element)| (powers(word), powers(&words[*element]))));
        for _ in 0..200 {
            let (mut word, mut element) = (vec![0; maps.len()], 0);
            for generator in Vec::from_iter((0..rng.u32(..9)).map(|_| rng.usize(..maps.len()))) {
                (word[generator], element) = (word[generator] + 1, usize::from(maps[generator][element]));
            }
            while let Some((from, to)) = rules.iter().find(|(from, _)| from.iter().zip(&word).all(|(a, b)| a <= b)) {
                (0..word.len()).for_each(|at| word[at] = word[at] - from[at] + to[at]);
            }
            assert_eq!(word, powers(&words[element]), "{code}");
        }
    }
}

#[test]
fn an_altered_quotient_is_rejected_even_if_the_statement_follows_it() {
    let original = serde_json::to_value(sums(&misere("0.123"), None).certificate().unwrap()).unwrap();
    let quotient = &original["proof"]["quotient"];
    let accepts = |change: &dyn Fn(&mut Value)| {
        let mut forged = original.clone();
        change(&mut forged["proof"]["quotient"]);
        forged["theorem"]["statement"]["quotient"] = forged["proof"]["quotient"].clone();
        is_accepted(&forged)
    };
    assert!(accepts(&|_| ()));
    let list = |value: &Value| Vec::from_iter(value.as_array().unwrap().iter().map(|it| it.as_u64().unwrap()));
    for (generator, map) in quotient["generators"].as_array().unwrap().iter().enumerate() {
        for (element, product) in list(map).into_iter().enumerate() {
            assert!(!accepts(&|it| it["generators"][generator][element] = json!((product + 1) % 20)));
        }
    }
    for element in 0..21 {
        let losing = &BTreeSet::from_iter(list(&quotient["losing"])) ^ &BTreeSet::from([element]);
        assert!(!accepts(&|it| it["losing"] = json!(losing)), "{element}");
        for (heap, _) in list(&quotient["pretension"]).into_iter().enumerate().filter(|it| it.1 != element) {
            assert!(!accepts(&|it| it["pretension"][heap] = json!(element)), "{heap} {element}");
        }
    }
    for period in [0, 1, 4, 6, 10, 11, u64::MAX] {
        assert!(!accepts(&|it| it["period"] = json!(period)), "{period}");
    }
    assert!(!accepts(&|it| it["normal_values"][3] = json!(7)));
    assert!(!accepts(&|it| it["normal_values"] = json!(vec![0; 20])));
    let text = original["rules"]["text"].as_str().unwrap();
    let far = json!(format!("{text}move (0) if n == 500\nmove (1) if n == 500\nmove (3) if n == 500"));
    rejects_changes(&original, &[("/rules/misere", json!(false)), ("/rules/text", far)]);
}

#[test]
fn a_quotient_that_is_right_but_not_reduced_or_too_coarse_is_rejected() {
    let original = serde_json::to_value(sums(&misere("subtraction:1"), None).certificate().unwrap()).unwrap();
    let forged = |generators: Value, losing: Value, pretension: Value| {
        let quotient = json!({"generators": generators, "losing": losing, "pretension": pretension, "period": 2, "normal_values": null});
        let mut forged = original.clone();
        (forged["proof"]["quotient"], forged["theorem"]["statement"]["quotient"]) = (quotient.clone(), quotient);
        is_accepted(&forged)
    };
    assert!(forged(json!([[1, 0]]), json!([1]), json!([0, 1])));
    assert!(!forged(json!([[1, 2, 3, 0]]), json!([1, 3]), json!([0, 1])));
    assert!(!forged(json!([]), json!([]), json!([0, 0])));
}

#[test]
fn a_quotient_without_a_period_is_kept_but_not_called_proved() {
    let brief = Context::default().with_work_limit(Work::millis(400));
    let found = analyze(&misere("0.07"), &Request::default(), &brief).unwrap();
    assert_eq!((found.status, found.checked_to, found.period), (Status::Observed, Some(33), None));
    assert!(found.to_string().starts_with("Proved only for all sums of heaps up to 33:"), "{found}");
    assert!(is_accepted(&serde_json::to_value(found.certificate()).unwrap()));
}

#[test]
fn a_claim_about_one_heap_is_settled_by_the_quotient() {
    let settle = |losing: &str| {
        let claim = Some(Claim { losing: Some(losing.into()), ..Claim::default() });
        analyze(&misere("kayles"), &Request { claim, ..Request::default() }, &Context::default()).unwrap()
    };
    assert_eq!(sums(&misere("kayles"), None).to_json()["formula"], "n in {1, 4, 9, 12, 20}");
    assert_eq!(settle("n in {1, 4, 9, 12, 20}").status, Status::Proved);
    assert_eq!(settle("n in {1, 4, 9, 12, 20, 5000}").counterexample.as_deref(), Some("5000"));
}

#[test]
fn the_tame_rule_agrees_with_the_plain_solver() {
    let (mut rng, context) = (Rng::with_seed(3), Context::default());
    for moves in ["k in 1..", "k in 1.. if k != 2", "k in 1..300", "k in 1.. if k % 3 != 0", "k in 1.. if k != 1"] {
        let game = misere(&format!("game g(n); move (n - k) for {moves}"));
        let (found, mut solver) = (sums(&game, None), Solver::new(game.ruleset()));
        assert_eq!(found.kind, Some("tame"), "{moves}: {found}");
        for _ in 0..60 {
            let most = rng.u64(1..9);
            let sum = heaps(Vec::from_iter((0..rng.u32(1..5)).map(|_| rng.u64(0..=most))));
            let solution = found.pattern().unwrap().solve(game.rules().unwrap(), &sum, &context).unwrap().unwrap();
            assert_eq!(gist(&solution), gist(&solver.solve(&sum, &context).unwrap()), "{moves}: {sum:?}");
        }
    }
}

#[test]
fn the_tame_rule_needs_both_its_proofs() {
    let game = misere("game g(n); move (n - k) for k in 1..");
    let original = serde_json::to_value(sums(&game, None).certificate().unwrap()).unwrap();
    let proof = &original["proof"]["tame"];
    let changes = [
        ("/proof/tame/ones", json!("n == 2")),
        ("/proof/tame/normal", proof["misere"].clone()),
        ("/proof/tame/misere", proof["normal"].clone()),
        ("/rules/misere", json!(false)),
        ("/rules/text", json!("game g(n); move (n - k) for k in 1..; move (1) + (1) if n > 5")),
    ];
    rejects_changes(&original, &changes);
    assert_eq!(sums(&misere("game g(n); move (n - 1); move (n/2) if n > 0"), None).kind, Some("quotient"));
}

#[test]
fn huge_heaps_of_a_tame_game_are_answered() {
    let (game, context) = (misere("game g(n); move (n - k) for k in 1.."), Context::default());
    for (position, moves) in
        [("10^30 10^30 1 5", vec!["10^30 10^30 1 1"]), ("1 10^30 1", vec!["1 1 1"]), ("10^30 10^30", vec![])]
    {
        let read = |text: &str| game.parse_position(text, &context).unwrap();
        let solution = game.solve(&read(position), false, &context).unwrap().solution;
        assert_eq!(gist(&solution).1, moves.into_iter().map(|to| sorted(read(to))).collect());
    }
}

#[test]
fn tables_come_from_the_quotient() {
    use mexly::table::{Bounds, Heaps, Table};
    let (game, context) = (misere("kayles"), Context::default());
    let losing = |to: &str, heaps: Option<Heaps>| {
        let request = Bounds::parse(&game, Some(to), &[], &context).unwrap().into();
        let table = Table::new(&game, &request, &context).unwrap();
        let summary = heaps.map_or_else(|| table.summary(None, &context), |heaps| table.count_sums(heaps, &context));
        summary.unwrap().p_positions.unwrap()
    };
    assert_eq!([losing("100", None), losing("10^15", None)], [5.into(), 5.into()]);
    let request = Bounds::parse(&game, Some("60"), &[], &context).unwrap().into();
    let report = Table::new(&game, &request, &context).unwrap().rows(&context).unwrap().for_each(&mut |_| Ok(()));
    assert_eq!(report.unwrap().basis, mexly_engine::Basis::Proof);
    let mut solver = Solver::new(game.ruleset());
    let triples = (0..8 * 8 * 8).map(|code| heaps([code % 8, code / 8 % 8, code / 64]));
    let searched = triples.filter(|sum| gist(&solver.solve(sum, &context).unwrap()).0 == "P").count();
    assert_eq!(losing("7", Some(Heaps { count: 3, unordered: false })), searched.into());
}

#[test]
fn tame_parts_are_searched_one_by_one() {
    let (mut rng, context) = (Rng::with_seed(5), Context::default());
    let lasker = "game g(n); move (n - k) for k in 1..; move (a) + (n - a) for a in 1..n/2";
    for (spec, coordinates, most) in [(lasker, 1, 6), ("wythoff", 2, 4), ("euclid", 2, 6), ("0.77", 1, 7)] {
        let game = misere(spec);
        let by_parts = game.session().with_strategies([&mexly_engine::strategies::TameSums as _]);
        let (mut solver, mut answered) = (Solver::new(game.ruleset()), 0);
        for _ in 0..40 {
            let part = |_| Position::from_iter((0..coordinates).map(|_| rng.u64(1..=most).into()));
            let position = &Sum::from_iter((0..3).map(part));
            let need = mexly_engine::Need::Usual;
            let question =
                mexly_engine::Question { game: game.ruleset(), position, need, explain: false, context: &context };
            if let Ok(answer) = by_parts.position(question) {
                assert_eq!(
                    gist(&answer.solution),
                    gist(&solver.solve(position, &context).unwrap()),
                    "{spec}: {position:?}"
                );
                answered += 1;
            }
        }
        assert!(if spec == "0.77" { (1..40).contains(&answered) } else { answered == 40 }, "{spec}: {answered}");
    }
}
