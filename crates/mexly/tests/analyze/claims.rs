//! Users' own conjectures.

use mexly::analyze::{Analysis, Claim, Request, Status, analyze};
use mexly::{Context, Result};

use crate::{game, subtraction, within};

const QUEEN: &str = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..";
const FIBONACCI_NIM: &str = "game g(n, limit = max(n - 1, 0)); move (n - k, 2*k) for k in 1..limit";

fn settle(spec: &str, [losing, value, restriction]: [&str; 3], context: &Context) -> Result<Analysis> {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let claim = Claim { losing: given(losing), value: given(value), restriction: given(restriction) };
    analyze(&game(spec), &Request { claim: Some(claim), ..Request::default() }, context)
}

#[test]
fn false_claims_get_their_least_counterexample() {
    for (spec, claim, least) in [
        (subtraction("{1, 4}").as_str(), ["n % 5 == 0", "", ""], "2"),
        (&subtraction("{1, 4}"), ["n % 5 in {0, 2} or n == 100001", "", ""], "100001"),
        (&subtraction("1..3"), ["", "n", ""], "4"),
        (&subtraction("1..3"), ["", "n % 4 + n / 70000", "n > 2"], "70000"),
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
        assert!(found.status == Status::Proved && found.statement.contains(statement), "{claim:?}: {found}");
    }
}

#[test]
fn a_claim_out_of_reach_is_only_observed() {
    let found = settle("0.6", ["", "0", "n*n < 0"], &within(1200)).unwrap();
    assert!(found.status == Status::Observed && found.checked_to > Some(10), "{found}");
}

#[test]
fn senseless_claims_are_bad_input() {
    for (spec, claim, cause) in [
        ("0.77", ["m == 0", "", ""], "`m`"),
        ("0.77", ["", "1 / n", ""], "no meaning at 0"),
        ("0.77", ["", "", "n > 1"], "there is none"),
        (&(subtraction("1..2") + "; play misere"), ["", "n", ""], "no Grundy values"),
    ] {
        let message = settle(spec, claim, &Context::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
