use mexly_check::{Claim, ProvedQuantity};
use mexly_prove::Finding;

use crate::{checked, find, obstacle, patient, position, rules};

pub fn claim(losing: &str, value: &str, restriction: &str) -> Claim {
    let [losing, value, restriction] = [losing, value, restriction].map(|text| (!text.is_empty()).then(|| text.into()));
    Claim { losing, value, restriction, grundy: None }
}

const WYTHOFF_PAIRS: &str = "min(x, y) == floor(abs(x - y)*phi)";

#[test]
fn true_claims_are_proved_as_stated() {
    for (game, claim) in [
        ("wythoff", claim(WYTHOFF_PAIRS, "", "")),
        ("wythoff", claim("x == 0", "", "x == y")),
        ("wythoff", claim("", "(y - 2 if y % 3 == 2 else y + 1)", "x == 1")),
        ("fibonacci-nim", claim("n in fibonacci", "", "limit == n - 1")),
        ("euclid", claim("y < phi*x", "", "0 < x < y")),
        ("larsson-fox", claim("n == 0 or n in beatty(phi^2)", "", "")),
        ("laskers-nim", claim("n == 0", "(n + 1 if n % 4 == 3 else (n - 1 if n % 4 == 0 and n > 0 else n))", "")),
        ("distinct-nim", claim("(a + 1) xor (b + 1) == c + 1", "", "")),
        ("subtraction", claim("", "n % 4", "n > 10^30")),
    ] {
        let rules = rules(game);
        let (checked, _) =
            checked(&rules, Some(&claim), find(&rules, ProvedQuantity::Outcomes, Some(&claim), &patient()));
        assert_eq!(serde_json::json!(checked.theorem().statement), serde_json::json!({"claim": claim}));
    }
}

#[test]
fn false_claims_fail_at_their_least_counterexample() {
    for (game, claim, least) in [
        ("wythoff", claim("min(x, y) == 8*abs(x - y)/5", "", ""), &[20, 33][..]),
        ("wythoff", claim(&format!("{WYTHOFF_PAIRS} or x == 10^9 and y > 6"), "", ""), &[1_000_000_000, 7]),
        ("laskers-nim", claim("", "n", "n > 10^15"), &[1_000_000_000_000_003]),
        ("wythoff", claim("", "y", "x == 1 and y > 1000"), &[1, 1001]),
    ] {
        match find(&rules(game), ProvedQuantity::Outcomes, Some(&claim), &patient()) {
            Finding::Refuted { counterexample, .. } => assert_eq!(Some(&counterexample), position(least).single()),
            other => panic!("{claim:?} is not refuted: {}", obstacle(&other)),
        }
    }
}

#[test]
fn a_claim_out_of_reach_is_named() {
    let finding = find(&rules("wythoff"), ProvedQuantity::Outcomes, Some(&claim("x*y == 2", "", "")), &patient());
    assert_eq!(obstacle(&finding), "Automata cannot express a product of two variables, in the claim.");
}
