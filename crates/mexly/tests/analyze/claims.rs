//! Users' own conjectures.

use mexly::Context;
use mexly::analyze::{Claim, ProvedQuantity, Request, Status, analyze, check_certificate};

use crate::{game, settle, subtraction, within};

const QUEEN: &str = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..";
const FIBONACCI_NIM: &str = "game g(n, limit = max(n - 1, 0)); move (n - k, 2*k) for k in 1..limit";

#[test]
fn false_claims_get_their_least_counterexample() {
    for (spec, claim, least) in [
        (subtraction("{1, 4}").as_str(), ["n % 5 == 0", "", ""], "2"),
        (&subtraction("{1, 4}"), ["n % 5 in {0, 2} or n == 100001", "", ""], "100001"),
        (&subtraction("1..3"), ["", "n", ""], "4"),
        (&subtraction("1..3"), ["", "n % 4 + n / 70000", "n > 2"], "70000"),
        (&subtraction("1..2"), ["n % 3 == 0 and n != 6000", "", "sum(i for i in 1..n) > 20"], "6000"),
        (&subtraction("squares"), ["n % 5 in {0, 2}", "", ""], "25"),
        (QUEEN, ["x == y and x == 0 or x + y == 3 and x*y == 2", "", ""], "3 5"),
        (FIBONACCI_NIM, ["n <= 3 or n == 5", "", ""], "8"),
    ] {
        let found = settle(spec, claim, &Context::default()).unwrap();
        assert_eq!(
            (found.status, found.counterexample.as_deref()),
            (Status::Refuted, Some(least)),
            "{claim:?}: {found}"
        );
        assert_eq!(found.checked_to, None);
    }
}

#[test]
fn true_claims_are_proved_and_stated() {
    let cumulative = "game g(n); play scoring; move (n - k) score k for k in 1..2";
    for (spec, claim, statement) in [
        (subtraction("{1, 4}").as_str(), ["n % 5 in {0, 2}", "", ""], "loses exactly when n % 5 in {0, 2}."),
        (&subtraction("1..3"), ["", "n % 4 # so simple", ""], "the Grundy value is n % 4."),
        ("0.77", ["n == 0", "4", "n % 12 == 0 and n > 0"], "Wherever n % 12 == 0 and n > 0,"),
        (cumulative, ["", "2", "n % 4 == 2"], "the first player's lead is 2."),
    ] {
        let found = settle(spec, claim, &Context::default()).unwrap();
        assert!(found.status == Status::Proved && crate::words(&found).contains(statement), "{claim:?}: {found}");
    }
}

/// No method proves anything of it.
const SQUARES: &str = "game g(x, y); move (x - k, y) for k in squares; move (x, y - 1)";

#[test]
fn an_observation_counts_its_positions() {
    let found = settle(SQUARES, ["y*y % 2 == 0", "", "x == 5 and 100 <= y < 130"], &Context::default()).unwrap();
    assert_eq!((found.status, found.tested), (Status::Observed, Some(30)), "{found}");
    assert!(found.to_string().contains("for x = 5, y = 100..129") && found.to_string().contains("on 30 positions"));
    assert_eq!(found.to_json()["tested"], "30");
}

#[test]
fn no_position_is_no_observation() {
    for restriction in ["x*x < 0", "x == 10^30", "x in primes and x % 4 == 0"] {
        let found = settle(SQUARES, ["", "0", restriction], &within(300)).unwrap();
        assert_eq!((found.status, found.tested), (Status::None, None), "{found}");
        assert!(found.to_string().contains("\nThe claim was tested on no position"), "{found}");
    }
}

#[test]
fn a_theorem_about_no_position_says_so() {
    for (spec, restriction, is_vacuous) in [
        ("0.77", "n < 0", true),
        ("0.77", "n == 0", false),
        (QUEEN, "2*x == 2*y + 1", true),
        (QUEEN, "x + y < 1", false),
    ] {
        let found = settle(spec, ["0 == 0", "", restriction], &Context::default()).unwrap();
        assert_eq!((found.status, found.to_string().contains("vacuously")), (Status::Proved, is_vacuous), "{found}");
    }
}

#[test]
fn a_restriction_steers_the_table() {
    for (restriction, least) in [("x == 5000", "5000 0"), ("y > 700 and x == y", "701 701"), ("x/7 == 300", "2100 0")] {
        let found = settle("wythoff", ["", "0", restriction], &Context::default()).unwrap();
        assert_eq!(found.counterexample.as_deref(), Some(least), "{found}");
    }
}

#[test]
fn every_method_has_one_order_of_counterexamples() {
    let falling = "game g(x, y = max(0, 3000000 - 2*x)); move (x - 1, y)";
    let rows = "game g(h[]); move (take(h, i, k)) for i in 1..len(h), k in 1..";
    for (spec, losing, least) in [
        (falling, "x % 2 == 0 and x != 1000000 and x != 1400000", "1000000"),
        (falling, "x % 2 == 0 and x != 10 and x != 14", "10"),
        // The product keeps automata out.
        (falling, "x % 2 == 0 and x*x != 100 and x != 14", "10"),
        (rows, "len(h) > 0 and nim_sum(h) == 0", "[]"),
        (rows, "len(h) != 3 and nim_sum(h) == 0", "0 0 0"),
    ] {
        let found = settle(spec, [losing, "", ""], &Context::default()).unwrap();
        assert_eq!(found.counterexample.as_deref(), Some(least), "{losing}: {found}");
        assert_eq!(found.to_json()["least"], true, "{losing}: {found}");
    }
}

#[test]
fn a_claim_is_refuted_where_it_first_goes_against_the_rules() {
    let late = "game g(n); move (n - 1); move (n - 2) if n == 10^9";
    let found = settle(late, ["n % 2 == 0", "", ""], &Context::default()).unwrap();
    assert_eq!(found.counterexample.as_deref(), Some("1000000000"), "{found}");
    let found = settle(late, ["n % 2 == (0 if n < 10^9 else 1)", "", ""], &Context::default()).unwrap();
    assert_eq!(found.status, Status::Proved, "{found}");
}

#[test]
fn senseless_claims_are_bad_input() {
    for (spec, claim, cause) in [
        ("0.77", ["m == 0", "", ""], "`m`"),
        ("0.77", ["", "1 / n", ""], "no meaning at 0"),
        ("0.77", ["", "", "m > 1"], "`m`"),
        (&(subtraction("1..2") + "; play misere"), ["", "n", ""], "no Grundy values"),
    ] {
        let message = settle(spec, claim, &Context::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn one_grundy_value_goes_only_with_a_question_about_it() {
    let one = Claim { grundy: Some(1), ..Claim::default() };
    for (spec, claim, about, cause) in [
        ("nim", Claim { value: Some("n".into()), ..one.clone() }, None, "gives them all"),
        ("nim", one.clone(), Some(ProvedQuantity::Outcomes), "only who wins"),
        ("game g(n); play scoring; move (n - 1) score 1", one, None, "no Grundy values"),
    ] {
        let request = Request { claim: Some(claim), about, ..Request::default() };
        let message = analyze(&game(spec), &request, &Context::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_method_settles_claims_about_one_value() {
    let halving = "game g(n); move (k) for k in 0..n/2 if n > 0";
    for (spec, value, condition, status, least) in [
        (subtraction("{1, 4}").as_str(), 1, "n % 5 in {1, 3}", Status::Proved, None),
        (&subtraction("{1, 4}"), 0, "n % 5 in {0, 2}", Status::Proved, None),
        (&subtraction("{1, 4}"), 1, "n % 5 in {0, 2}", Status::Refuted, Some("0")),
        (&subtraction("{1, 4}"), 2, "n % 5 == 4 and n != 500004", Status::Refuted, Some("500004")),
        (&subtraction("{1, 4}"), u64::MAX, "n < 0", Status::Proved, None),
        ("0.77", 6, "n in {11, 22, 34, 70}", Status::Proved, None),
        (halving, 3, "n in 4..7", Status::Proved, None),
        (halving, 3, "n in 4..7 or n == 10^20", Status::Refuted, Some("100000000000000000000")),
        (QUEEN, 1, "x + y == 1 or x == 2 and y == 2", Status::Refuted, Some("3 6")),
        ("game g(n); move (n - 1); move (n - p) for p in primes", 2, "n % 4 == 2", Status::Proved, None),
        (&subtraction("1.. if k not in squares"), 2, "n in 4..5", Status::Observed, None),
    ] {
        let claim = Claim { losing: Some(condition.into()), grundy: Some(value), ..Claim::default() };
        let context = if status == Status::Observed { within(1000) } else { Context::default() };
        let found = analyze(&game(spec), &Request { claim: Some(claim), ..Request::default() }, &context).unwrap();
        assert_eq!((found.status, found.counterexample.as_deref()), (status, least), "{condition}: {found}");
        let Some(mut certificate) = found.certificate().cloned() else { continue };
        assert!(check_certificate(&certificate.to_json(), "test", &context).unwrap().is_accepted());
        certificate.claim.iter_mut().for_each(|claim| claim.grundy = Some(if value == 1 { 2 } else { 1 }));
        let ruling = check_certificate(&certificate.to_json(), "test", &context).unwrap().to_json();
        assert!(ruling["reason"].as_str().is_some_and(|reason| reason.contains("claim")), "{condition}: {ruling}");
    }
}
