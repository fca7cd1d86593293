//! Theorems for all values of some parameters, against the plain solver on members that no fit has seen.

use std::sync::Arc;

use fastrand::Rng;
use mexly::analyze::{Analysis, Claim, ProvedQuantity, Request, Status, analyze_family, check_certificate};
use mexly::check::Proof;
use mexly::engine::strategies::PlainSearch;
use mexly::prove::Pattern;
use mexly::prove::family::FamilyPattern;
use mexly::prove::statement::with_values;
use mexly::rules::{Rules, RulesFamily, RulesSource, Ruleset};
use mexly::{Basis, Context, Family, Fate, Game, Int, Need, Outcome, Player, Question, Solution, Spec, Sum};
use serde_json::{Value, json};

use crate::certificates::{is_accepted, rejects_changes};
use crate::{analysis, game};

const MATCHES: &str = "game g(n); param K = 3; move (n - k) for k in 1..K";
const TWO_HEAPS: &str = "game g(x, y); param K = 3; symmetric x, y; move (x - k, y) for k in 1..K";
const ONE_OR_B: &str = "game g(n); param b = 4; move (n - k) for k in {1, b}";

/// The rules, the unknowns and their range.
type Asked<'a> = [&'a str; 3];

fn ask([spec, names, range]: Asked<'_>, claim: Claim, about: Option<ProvedQuantity>) -> mexly::Result<Analysis> {
    let (context, names) = (&Context::default(), Vec::from_iter(names.split(',')));
    let family = Family::from_spec(&Spec::parse(spec)?, &names, Default::default(), context)?;
    let claim = Some(Claim { restriction: Some(range.into()), ..claim });
    analyze_family(&family, &Request { claim, about, ..Request::default() }, context)
}

fn pattern(asked: Asked<'_>) -> Analysis {
    ask(asked, Claim::default(), None).unwrap()
}

fn losing(asked: Asked<'_>, condition: &str) -> Analysis {
    ask(asked, Claim { losing: Some(condition.into()), ..Claim::default() }, None).unwrap()
}

fn family([text, names, _]: Asked<'_>) -> RulesFamily {
    let source = RulesSource { text: text.into(), ..RulesSource::default() };
    RulesFamily::compile(source, &Vec::from_iter(names.split(',')), "rules", &Context::default()).unwrap()
}

/// Members in the range, most of them larger than any that is fitted.
fn members(asked: Asked<'_>, count: usize, rng: &mut Rng) -> Vec<(Vec<Int>, Rules)> {
    let (family, context) = (family(asked), &Context::default());
    let (names, heaps) = (&family.symbolic.unknowns.names, family.symbolic.coordinates.len());
    let largest = if heaps == 1 { 90 } else { 14 };
    let tuples = std::iter::repeat_with(|| Vec::from_iter(names.iter().map(|_| Int::from(rng.u32(..largest)))));
    let admits = |values: &Vec<Int>| {
        let range = family.symbolic.compile_condition(&with_values(asked[2], names, values), "", &[], context);
        range.unwrap().holds(&family.symbolic, &[], &[], context).unwrap()
    };
    tuples.filter(admits).take(count).map(|own| (own.clone(), family.instantiate(&own, context).unwrap())).collect()
}

fn by_search(rules: &Rules) -> impl Fn(&Sum) -> Solution + use<> {
    let session = Game::from_ruleset("member", Arc::new(rules.clone())).session().with_strategies([&PlainSearch as _]);
    let need = if rules.conventions().has_grundy_values() { Need::Grundy } else { Need::Winner };
    move |position| {
        let question =
            Question { game: session.ruleset(), position, need, explain: false, context: &Context::default() };
        session.position(question).unwrap().solution
    }
}

fn random_position(rules: &Rules, rng: &mut Rng) -> mexly::Position {
    let side = if rules.coordinates.len() == 1 { 500 } else { 45 };
    let any = || mexly::Position::from_iter(rules.coordinates.iter().map(|_| Int::from(rng.u32(..side))));
    let exists = |position: &mexly::Position| rules.has_position(position, &Context::default()).unwrap();
    std::iter::repeat_with(any).find(exists).unwrap()
}

#[track_caller]
fn agrees_with_search(asked: Asked<'_>, found: &Analysis, rng: &mut Rng) {
    let (json, context, names) =
        (found.to_json(), &Context::default(), Vec::from_iter(asked[1].split(',').map(Into::into)));
    for (values, rules) in members(asked, 8, rng) {
        let text = |field: &str| Some(with_values(json[field].as_str()?, &names, &values));
        let condition = |field| text(field).map(|text| rules.compile_condition(&text, "", &[], context).unwrap());
        let [both, left, right] = ["formula", "left_loses", "right_loses"].map(condition);
        let value = text("value_formula").map(|text| rules.compile_expression(&text, "", &[], context).unwrap());
        let search = by_search(&rules);
        for position in (0..40).map(|_| random_position(&rules, rng)) {
            let truth = search(&position.clone().into());
            let loses = Player::BOTH.map(|player| truth.first[player] == Fate::Lose);
            for (formula, is_true) in [(&both, loses == [true; 2]), (&left, loses[0]), (&right, loses[1])] {
                let holds = formula.as_ref().map(|formula| formula.holds(&rules, &position, &[], context).unwrap());
                assert!(holds.is_none_or(|holds| holds == is_true), "{asked:?} at {values:?}, {position:?}: {found}");
            }
            let value = value.as_ref().map(|formula| formula.value(&rules, &position, &[], context).unwrap());
            assert!(value.is_none() || value == truth.grundy, "{asked:?} at {values:?}, {position:?}: {found}");
        }
    }
}

#[test]
fn known_families_are_proved_by_short_formulas() {
    let rng = &mut Rng::with_seed(1);
    for row in include_str!("../../../../examples/families/known.tsv").lines().skip(1) {
        let [name, about, names, range, rules, known] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        let (asked, has_values) = ([rules, names, range], about == "values");
        let found = ask(asked, Claim::default(), (!has_values).then_some(ProvedQuantity::Outcomes)).unwrap();
        assert_eq!(found.status, Status::Proved, "{name}: {found}");
        let formula = found.to_json()[if has_values { "value_formula" } else { "formula" }].clone();
        assert!(formula.as_str().is_some_and(|formula| formula.len() <= 2 * known.len()), "{name}: {formula}");
        agrees_with_search(asked, &found, rng);
        if formula != known {
            let (losing, value) = ((!has_values).then(|| known.into()), has_values.then(|| known.into()));
            let claimed = ask(asked, Claim { losing, value, ..Claim::default() }, None).unwrap();
            assert_eq!(claimed.status, Status::Proved, "{name}: {claimed}");
        }
    }
}

fn random_family(rng: &mut Rng) -> String {
    let mut amounts = || {
        let fixed = rng.u32(1..4);
        rng.choice(["#, K", "#..K", "K, K + #", "1, #, K", "K, 2*K", "K..2*K + #"])
            .unwrap()
            .replace('#', &fixed.to_string())
    };
    let (first, second) = (amounts(), amounts());
    let moves = format!("(n - k) for k in {{{first}}}");
    let rest = match rng.u32(..6) {
        0 => format!("move {moves}; play misere"),
        1 => format!("move {moves}; block 1"),
        2 => format!("left {moves}; right (n - k) for k in {{{second}}}"),
        3 => format!("move {moves}; win if n == 1"),
        4 => format!("move {moves}; lose if n < K"),
        _ => format!("move {moves}"),
    };
    format!("game g(n); param K = 5; {rest}")
}

#[test]
fn proved_random_families_agree_with_search() {
    let (rng, mut proved) = (&mut Rng::with_seed(2), 0);
    for _ in 0..14 {
        let rules = random_family(rng);
        let asked = [&*rules, "K", "K >= 4"];
        let found = ask(asked, Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap();
        if found.status == Status::Proved {
            agrees_with_search(asked, &found, rng);
            assert!(is_accepted(&serde_json::to_value(found.certificate()).unwrap()), "{rules}");
            proved += 1;
        }
    }
    assert!(proved >= 10, "{proved}");
}

#[test]
fn a_proof_answers_a_member_as_search_does() {
    let (rng, context) = (&mut Rng::with_seed(3), &Context::default());
    for asked in [
        [ONE_OR_B, "b", "b >= 2"],
        [TWO_HEAPS, "K", "K >= 1"],
        ["game g(n); param K = 3; move (n - k) for k in K..2*K; play misere", "K", "K >= 1"],
        ["game g(n); param K = 3; move (n - k) for k in 1..K; block 2", "K", "K >= 3"],
        ["game g(n); param K = 3; left (n - k) for k in 1..K; right (n - K)", "K", "K >= 1"],
    ] {
        let found = pattern(asked);
        let Some(Proof::Family(proof)) = found.certificate().map(|file| &file.proof) else { panic!("{found}") };
        for (values, rules) in members(asked, 3, rng) {
            let pattern = FamilyPattern::new(family(asked).into(), proof.clone(), Some(&values), context).unwrap();
            let search = by_search(&rules);
            for turn in 0..12 {
                let parts = if found.about == ProvedQuantity::Values { 1 + turn % 3 } else { 1 };
                let sum = Sum::from_iter((0..parts).map(|_| random_position(&rules, rng)));
                let said = |solution: Solution| {
                    let sorted = |mut sums: Vec<Sum>| {
                        sums.iter_mut().for_each(Sum::sort);
                        std::collections::BTreeSet::from_iter(sums.iter().map(|sum| format!("{sum:?}")))
                    };
                    let each = |one: &mexly::WinningMove| (sorted(vec![one.to.clone()]), sorted(one.block.clone()));
                    let moves =
                        solution.moves.0.map(|moves| std::collections::BTreeSet::from_iter(moves.iter().map(each)));
                    (solution.first, solution.grundy, moves)
                };
                let ours = pattern.solve(&rules, &sum, context).unwrap().unwrap();
                assert_eq!(said(ours), said(search(&sum)), "{asked:?} at {values:?}, {sum:?}");
            }
        }
    }
}

#[test]
fn solve_proves_the_family_of_a_huge_number() {
    let context = &Context::default();
    // 10^30 is 1 more than a multiple of 3, and 10^40 is 10^30 + 1 times 10^10, less 10^10.
    for (spec, position, outcome, targets) in [
        ("subtraction:1,2,10^30", "10^40", Outcome::N, &["10^40 - 10^30", "10^40 - 1"][..]),
        ("subtraction:1,2,3*10^30", "(3*10^30)", Outcome::N, &["0"]),
        ("subtraction:1,2,3*10^30", "(3*10^30+1)", Outcome::P, &[]),
        ("game g(n); move (n - k) for k in 1..10^30", "10^40", Outcome::N, &["(10^30 + 1)*(10^10 - 1)"]),
    ] {
        let game = game(spec);
        let answer = game.solve(&game.parse_position(position, context).unwrap(), false, context).unwrap();
        let targets =
            Vec::from_iter(targets.iter().map(|text| game.parse_position(&format!("({text})"), context).unwrap()));
        assert_eq!((answer.basis, answer.solution.outcome()), (Basis::Proof, Some(outcome)), "{spec}");
        assert_eq!(answer.solution.winning_moves(Player::Left), Vec::from_iter(&targets), "{spec}");
    }
    let ended = analysis("game g(n); move (n - k) for k in 1..2; lose if n == 3*10^12").to_string();
    assert!(ended.contains("The family has `lose if n == 3*K`."), "{ended}");
    let found = analysis("subtraction:1..10^20");
    assert_eq!(found.to_json()["value_formula"], "n % (100000000000000000000 + 1)");
    assert!(found.to_string().contains("In this game, K is 100000000000000000000."), "{found}");
}

#[test]
fn a_false_claim_gets_its_least_counterexample() {
    let interval = ["subtraction:a..b", "a,b", "1 <= a <= b"];
    for (asked, claim, least) in [
        ([MATCHES, "K", "K >= 1"], "n % 2 == 0", "2 with K = 2"),
        ([MATCHES, "K", "K >= 1"], "n % (K + 1) == 0 or n == 100003", "100003 with K = 1"),
        ([MATCHES, "K", "K >= 1"], "n % (K + 1) == 0 or K == 100003 and n > K + 1", "100005 with K = 100003"),
        (
            [MATCHES, "K", "K >= 1"],
            "(n % (K + 1) == 0 if K < 10^12 else n % K == 0)",
            "1000000000000 with K = 1000000000000",
        ),
        ([MATCHES, "K", "K >= 1 and n > K"], "n % (K + 1) == 0 and K != 700", "701 with K = 700"),
        (
            [TWO_HEAPS, "K", "K >= 1"],
            "x % (K + 1) == y % (K + 1) and (K != 100003 or x != K)",
            "100003 100003 with K = 100003",
        ),
        (interval, "n % (a + b) < a or a == 1000 and b == 1003 and n == a", "1000 with a = 1000, b = 1003"),
    ] {
        let json = losing(asked, claim).to_json();
        assert_eq!((&json["counterexample"], &json["least"]), (&json!(least), &json!(true)), "{claim}: {json}");
    }
}

/// Automata leave out a part of the range that they cannot read, so a fault that they find may lie outside it.
#[test]
fn a_fault_outside_the_range_refutes_nothing() {
    let found = losing([MATCHES, "K", "K in primes and K > 2"], "n % (K + 1) == 0 and K % 2 == 1");
    assert_eq!(found.status, Status::Observed, "{found}");
    let found = losing([MATCHES, "K", "K in primes"], "n % (K + 1) == 0");
    assert!(found.to_string().starts_with("Proved for all K >= 0 and all heap sizes with K in primes:"), "{found}");
}

#[test]
fn small_parameters_are_listed_as_exceptions() {
    let asked = ["game g(n); param K = 5; move (n - k) for k in {1, 4, K}", "K", "K >= 5"];
    let found = ask(asked, Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap();
    assert_eq!((found.status, &found.to_json()["exceptions"]), (Status::Proved, &json!(["K == 5"])), "{found}");
    assert!(
        found.to_string().contains("For the exception K == 5, the player to move loses exactly when n % 8 in {0, 2}.")
    );
    agrees_with_search(asked, &found, &mut Rng::with_seed(4));
}

#[test]
fn parts_of_a_family_get_formulas_of_their_own() {
    let slice = ask([TWO_HEAPS, "K", "K >= 2 and y == 1"], Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap();
    assert_eq!(
        (slice.status, crate::words(&slice)),
        (Status::Proved, "The player to move loses exactly when x % (K + 1) == 1.".into())
    );
    let ones = ask([MATCHES, "K", "K >= 2"], Claim { grundy: Some(2), ..Claim::default() }, None).unwrap();
    assert_eq!(
        (ones.status, crate::words(&ones)),
        (Status::Proved, "The Grundy value is 2 exactly when n % (K + 1) == 2.".into())
    );
}

#[test]
fn a_period_of_higher_degree_is_observed_and_holds_for_later_members() {
    for (set, names, range, later) in [
        ("a,b,a+b", "a,b", "1 <= a < b", [vec![17, 60], vec![14, 33], vec![12, 42]]),
        ("s,4*s,12*s+1,16*s+1", "s", "s >= 1", [vec![2], vec![19], vec![21]]),
    ] {
        let found = pattern([&format!("subtraction:{set}"), names, range]);
        let (json, names) = (found.to_json(), Vec::from_iter(names.split(',').map(Into::into)));
        assert_eq!((found.status, found.certificate().is_some()), (Status::Observed, false), "{found}");
        assert!(json["members"].as_array().unwrap().len() >= 8 && json["where"] == range, "{json}");
        for values in later.map(|values| Vec::from_iter(values.into_iter().map(Int::from))) {
            let number = |field: &str| {
                let text = with_values(json[field].as_str().unwrap(), &names, &values);
                let (rules, context) = (Rules::parse("game g(n); move (n - 1)").unwrap(), &Context::default());
                rules.compile_expression(&text, "", &[], context).unwrap().value(&rules, &[], &[], context).unwrap()
            };
            let proved = analysis(&format!("subtraction:{}", with_values(set, &names, &values))).period.unwrap();
            assert_eq!(
                [number("period_formula"), number("preperiod_formula")],
                [proved.period, proved.preperiod].map(Int::from)
            );
        }
    }
}

#[test]
fn a_member_that_is_no_game_is_named() {
    let message = ask([ONE_OR_B, "b", "b >= 0"], Claim::default(), None).unwrap_err().to_string();
    assert!(message.contains("leaves the position unchanged") && message.contains("for b = 0"), "{message}");
    for (names, cause) in [("K,K", "given twice"), ("K+1", "not a name"), ("L", "no parameter")] {
        assert!(
            ask([MATCHES, names, "true"], Claim::default(), None).unwrap_err().to_string().contains(cause),
            "{names}"
        );
    }
}

#[test]
fn a_large_member_that_is_no_game_stops_the_proof() {
    for (rules, claim) in [
        ("game g(n); param K = 3; move (n - 1); block 1000 - K", "(n % 2 == 0 if K == 1000 else K < 1000)"),
        (
            "game g(n); param K = 3; param d = 5 % (1 if K != 1000 else 0); move (n - k) for k in 1..K",
            "n % (K + 1) == 0",
        ),
    ] {
        assert_eq!(losing([rules, "K", "K >= 1"], claim).status, Status::Observed, "{rules}");
    }
}

/// The search for the values takes in K = 120, after the outcomes were fitted without it.
#[test]
fn an_observation_holds_for_every_member_that_it_lists() {
    let found = pattern([&format!("{MATCHES}; move (n - K - 1) if K*K == 14400"), "K", "K >= 1"]).to_json();
    assert!(found["members"].as_array().unwrap().contains(&json!("K = 120")), "{found}");
    let (member, context) = (game("subtraction:1..121"), &Context::default());
    let condition = with_values(found["formula"].as_str().unwrap(), &["K".into()], &[120.into()]);
    let condition = member.rules().unwrap().compile_condition(&condition, "", &[], context).unwrap();
    assert!(!condition.holds(member.rules().unwrap(), &[121.into()], &[], context).unwrap(), "{found}");
}

#[test]
fn heaps_that_do_not_exist_have_no_period() {
    let rules = "game g(n); param N = 30; require n <= N; move (n - k*k) for k in 1..";
    let found = ask([rules, "N", "N >= 0"], Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap();
    assert_eq!(found.status, Status::None, "{found}");
}

#[test]
fn no_period_is_observed_where_a_large_member_is_known_to_differ() {
    let found = pattern([&format!("{MATCHES}; move (n - K - 1) if K == 100003"), "K", "K >= 1"]);
    assert!(found.status == Status::None && found.to_string().contains("fails for K = 100003"), "{found}");
}

#[test]
fn an_observed_period_is_only_for_heaps_that_exist() {
    let rules = "game g(n); param s = 2; require n <= 1000*s; move (n - k) for k in {s, s*s + 1}";
    let text = ask([rules, "s", "s >= 2"], Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap().to_string();
    assert!(text.contains("least period") && text.contains("meet the rules' requirements"), "{text}");
}

#[test]
fn a_race_ends_however_its_smallest_members_do() {
    let rules = "game g(n); param N = 9; param a = 2; param b = 3; require n <= N; move (n + k) for k in a..b";
    let found = losing([rules, "N,a,b", "1 <= a <= b"], "(N - n) % (a + b) < a");
    assert_eq!(found.status, Status::Proved, "{found}");
}

#[test]
fn a_set_of_one_unknown_keeps_its_braces() {
    let rules = "game g(n); param K = 3; param S = {j for j in 1..2*K if j not in {K}}; move (n - k) for k in S";
    let found = losing([rules, "K", "K >= 2"], "n == 0");
    assert!(found.to_string().contains("j not in {K}}"), "{found}");
}

/// Its cases depend on a remainder of one parameter by another, and lists of small members would fit too.
#[test]
fn a_formula_holds_beyond_the_members_that_it_was_fitted_to() {
    let asked = ["game g(n); param K = 1; param L = 2; move (n - k) for k in {1..K, L}", "K,L", "1 <= K < L"];
    let found = ask(asked, Claim::default(), Some(ProvedQuantity::Outcomes)).unwrap();
    assert_eq!(found.status, Status::Proved, "{found}");
    agrees_with_search(asked, &found, &mut Rng::with_seed(5));
}

#[test]
fn the_explanation_has_the_change_of_coordinates_and_a_checked_move() {
    let asked = [MATCHES, "K", "K >= 1"];
    let lines = pattern(asked).explanation(&family(asked).symbolic, &Context::default()).unwrap().unwrap().join("\n");
    assert!(lines.contains("the move to n - n % (K + 1) leads") && lines.contains("n as q*(K + 1) + r"), "{lines}");
}

#[test]
fn an_altered_modulus_range_or_case_is_rejected() {
    let claim = "(n % 2 == 0 if b % 2 == 1 else n % (b + 1) % 2 == 0 and n % (b + 1) != b)";
    let original = serde_json::to_value(losing([ONE_OR_B, "b", "b >= 2"], claim).certificate()).unwrap();
    let (cases, scale) = ("/proof/family/laws/0/cases", "/proof/family/laws/0/cases/1/scales/0/formula");
    let kept = |at: usize| json!([original.pointer(cases).unwrap()[at]]);
    let mut changes = vec![
        (cases, kept(0)),
        (cases, json!([])),
        ("/proof/family/laws", json!([])),
        ("/proof/family/laws/0/rank", json!(["b"])),
        ("/proof/family/laws/0/cases/0/when", json!("b % 2 == 0")),
        ("/proof/family/laws/0/cases/0/when", json!("n >= 0")),
        ("/proof/family/laws/0/cases/1/when", json!("b == 2")),
        ("/proof/family/laws/0/law", json!({"losing": "n % 2 == 0"})),
        ("/proof/family/where", json!("b % 2 == 1")),
        ("/rules/arguments", json!([["b", "4"]])),
        ("/rules/misere", json!(true)),
        ("/rules/unknowns", json!([])),
        ("/version", json!(3)),
    ];
    changes.extend(["b", "b + 2", "b - 2", "0", "n + 1"].map(|formula| (scale, json!(formula))));
    rejects_changes(&original, &changes);
    // These are altered in the claim, the statement and the proof alike.
    for (old, new) in [
        ("b + 1", "b + 3"),
        ("b >= 2", "b >= 0"),
        ("b % 2 == 1", "b % 4 != 0"),
        ("b % 2 == 1", "b % 2 == 1 or b == 10^9"),
    ] {
        assert!(!is_accepted(&serde_json::from_str(&original.to_string().replace(old, new)).unwrap()), "{new}");
    }
}

/// With the scale K, no heap has a remainder for K = 0, and a careless checker would find no fault there.
#[test]
fn a_scale_may_not_lose_a_member() {
    let rules = "game g(n); param K = 3; move (n - k) for k in 1..K - 1; move (n - 1) if K == 0";
    let claim = "n % K == 0";
    let original = serde_json::to_value(losing([rules, "K", "K >= 1"], claim).certificate()).unwrap();
    let widened: Value = serde_json::from_str(&original.to_string().replace("K >= 1", "K >= 0")).unwrap();
    let ruling = check_certificate(&widened.to_string(), "test", &Context::default()).unwrap();
    assert!(is_accepted(&original) && ruling.to_string().contains("may be less than 1"), "{ruling}");
}

#[test]
fn stored_certificates_of_version_4_are_accepted() {
    for line in include_str!("certificates-4.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        assert!(stored["version"] == 4 && is_accepted(&stored), "{}", stored["rules"]);
    }
}
