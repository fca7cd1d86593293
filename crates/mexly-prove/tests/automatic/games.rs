//! Whole games. The formulas for catalog games are the published ones. The automaton for blocking
//! Wythoff with k = 4 was compared with an independent program on heaps below 3000.

use mexly_check::ProvedQuantity;
use mexly_context::Context;
use mexly_prove::Finding;

use crate::{assert_agrees, find, in_words, obstacle, position, prove, rules};

fn assert_proved(games: &[(&str, ProvedQuantity, &str)]) {
    let mut random = fastrand::Rng::with_seed(1);
    for &(game, about, words) in games {
        let rules = rules(game);
        let (checked, pattern) = prove(&rules, about);
        let statement = in_words(&rules, &checked.theorem().statement);
        assert!(statement.contains(words), "{game}: {statement}");
        let (size, mut heap) = (rules.coordinates.len(), |most| random.u64(1..most));
        assert_agrees(
            &rules,
            &*pattern,
            (0..3).map(|_| position(&Vec::from_iter((0..size).map(|_| heap(36 / size as u64))))),
        );
    }
}

#[test]
fn published_theorems_are_found_and_proved() {
    assert_proved(&[
        ("wythoff", ProvedQuantity::Outcomes, "(floor(n*phi), floor(n*phi) + n), n >= 0, and their mirror images"),
        ("wythoff:2", ProvedQuantity::Outcomes, "(floor(n*sqrt(2)), floor(n*sqrt(2)) + 2*n)"),
        ("wythoff-stopping:1", ProvedQuantity::Outcomes, "(floor((n + 1)*phi) - 1, floor((n + 1)*phi) + n)"),
        ("wythoff-stopping:2", ProvedQuantity::Outcomes, "Zeckendorf"),
        ("wythoff-stopping:3", ProvedQuantity::Outcomes, "Zeckendorf"),
        ("wythoff-stopping:4", ProvedQuantity::Outcomes, "Zeckendorf"),
        ("blocking-wythoff:3", ProvedQuantity::Outcomes, "(0, 0), (n, 2*n + 1), (n, 2*n + 2)"),
        ("fibonacci-nim", ProvedQuantity::Outcomes, "its least Zeckendorf part is above limit"),
        ("larsson-fox", ProvedQuantity::Outcomes, "floor(k*phi^2), k >= 0"),
        ("larsson-fox", ProvedQuantity::Values, "2 exactly at n = 2*floor((k + 1)*phi) + k + 2"),
        ("distinct-nim", ProvedQuantity::Outcomes, "(a + 1) xor (b + 1) xor (c + 1) == 0"),
        ("laskers-nim", ProvedQuantity::Values, "G(n + 4) = G(n) + 4 for every n >= 1"),
        ("euclid", ProvedQuantity::Outcomes, "x != y and max(x, y) < phi*min(x, y)"),
        ("grossman-euclid", ProvedQuantity::Outcomes, "when max(x, y) < phi*min(x, y)."),
    ]);
}

#[test]
#[ignore = "takes some seconds"]
fn harder_theorems_are_found_and_proved() {
    assert_proved(&[
        ("wythoff:3", ProvedQuantity::Outcomes, "floor(n*(-1 + sqrt(13))/2) + 3*n"),
        ("blocking-wythoff:2", ProvedQuantity::Outcomes, "(2*floor(n*phi) + 2, 2*floor(n*phi) + 2*n + 2)"),
        ("beatty-invariant:2", ProvedQuantity::Outcomes, "(floor(n*(1 + sqrt(3))/2), floor(n*(2 + sqrt(3))))"),
        ("blocking-wythoff:4", ProvedQuantity::Outcomes, "26 states accepts the Ostrowski [0; 2, 2, ...] digits"),
        ("fraenkel-ozery:2", ProvedQuantity::Outcomes, "(4*n + 1, 12*n + 4)"),
        ("global-fibonacci-nim", ProvedQuantity::Outcomes, "Zeckendorf"),
    ]);
}

#[test]
fn unlisted_games_are_proved() {
    assert_proved(&[
        ("wythoff-misere", ProvedQuantity::Outcomes, "(0, 1),\n  (2, 2),"),
        ("wythoff-short-diagonal", ProvedQuantity::Outcomes, "(4*n, 4*n)"),
        ("wythoff-larger-heap", ProvedQuantity::Outcomes, "(floor(n*phi), floor(n*phi) + n)"),
        ("nim-misere", ProvedQuantity::Outcomes, "a xor b xor c == 0"),
        ("nim-moore", ProvedQuantity::Outcomes, "a + b + c + d == 3*(a xor b xor c xor d)"),
        ("nim-greedy", ProvedQuantity::Outcomes, "min(a, b, c) + 2*max(a, b, c) == a + b + c"),
        ("fibonacci-nim-no-more", ProvedQuantity::Outcomes, "limit < 2^valuation(n, 2)"),
        ("fibonacci-nim-misere", ProvedQuantity::Outcomes, "n - 1 is positive and its least Zeckendorf part"),
        ("halve-or-take-one", ProvedQuantity::Outcomes, "valuation(n, 2) % 2 == 1"),
        ("halve-at-most", ProvedQuantity::Outcomes, "n + 1 in {2^k for k in 0..}"),
        ("pass-down-the-stairs", ProvedQuantity::Values, "is a xor c."),
        ("pass-half", ProvedQuantity::Outcomes, "abs(x - y) <= 1"),
        ("nim-up-to-four", ProvedQuantity::Outcomes, "(a % 5) xor (b % 5) xor (c % 5) == 0"),
        ("vectors-three", ProvedQuantity::Outcomes, "an automaton of 43 states"),
        ("vectors-knight", ProvedQuantity::Outcomes, "x % 4 <= 1 and y % 4 <= 1"),
    ]);
}

#[test]
fn exceptions_are_listed_plainly() {
    assert_proved(&[
        ("game g(n); move (n - 1) if n > 1", ProvedQuantity::Outcomes, "n == 0; or\n  n % 2 == 1."),
        (
            "game g(x, y); require x <= 3; symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..",
            ProvedQuantity::Outcomes,
            "(0, 0), (1, 2), (2, 1), (3, 5).",
        ),
    ]);
}

#[test]
fn patternless_games_are_not_proved_and_the_cause_is_named() {
    for (game, cause) in [
        ("subtract-a-square", "the squares, in line"),
        ("game g(n); move (n - p + 1) for p in primes", "the primes, in line 1 (`move (n - p + 1) for p in primes`)"),
        ("game g(n); move (n - k) for k in fibonacci if k xor n > 1", "together with an operation on bits"),
        ("game g(n); move (n - 2); move (n + 1) if n < 9", "Play is not shown to end"),
    ] {
        let finding = find(&rules(game), ProvedQuantity::Outcomes, None, &Context::default());
        assert!(matches!(finding, Finding::Nothing { .. } | Finding::Observed { .. }), "{game}");
        assert!(obstacle(&finding).contains(cause), "{game}: {}", obstacle(&finding));
    }
}

#[test]
fn games_that_translate_but_have_no_pattern_use_up_the_effort() {
    let octal = |code| mexly_rules::octal_rules(code).unwrap();
    for game in ["grundys-game".into(), octal("0.007"), octal("0.6")] {
        let context = Context::default().with_work_limit(mexly_context::Work::millis(300));
        let finding = find(&rules(&game), ProvedQuantity::Outcomes, None, &context);
        assert!(matches!(finding, Finding::Nothing { checked_to: Some(255..), .. }), "{game}");
        assert!(obstacle(&finding).contains("the default effort was spent"), "{game}: {}", obstacle(&finding));
    }
}

#[test]
fn a_pattern_that_breaks_far_out_is_neither_proved_nor_observed() {
    let game = rules("game g(n); move (n - 1); move (n - 2) if n == 10^12");
    assert!(matches!(find(&game, ProvedQuantity::Outcomes, None, &Context::default()), Finding::FalseFarOut));
}

#[test]
fn rules_out_of_reach_leave_a_pattern_observed() {
    let game = rules("game g(n); move (n - 1); move (n - 2) if sum(divisors(n)) == n + 2");
    let Finding::Observed { statement, obstacle, .. } =
        find(&game, ProvedQuantity::Outcomes, None, &Context::default())
    else {
        panic!()
    };
    let statement = in_words(&game, &statement);
    assert!(statement.contains("n % 2 == 0") && obstacle.contains("divisors"), "{statement} {obstacle}");
}

#[test]
fn a_blow_up_ends_in_observed() {
    let game = rules("game g(n); move (n - 1); move (n - 3) if n % 997 == n % 991");
    let Finding::Observed { statement, obstacle, .. } =
        find(&game, ProvedQuantity::Outcomes, None, &Context::default().with_memory_limit(20_000_000))
    else {
        panic!()
    };
    let statement = in_words(&game, &statement);
    assert!(statement.contains("n % 2 == 0") && obstacle.contains("memory"), "{statement} {obstacle}");
}

#[test]
fn names_that_hide_built_in_ones_do_no_harm() {
    assert_proved(&[
        (
            "game g(x, y); param phi = 2; symmetric x, y; lose if x*phi == 0; move (x - k*y, y) for k in 1..",
            ProvedQuantity::Outcomes,
            "max(x, y) < min(x, y)*(1 + sqrt(5))/2",
        ),
        (
            "game g(min, max); symmetric min, max; move (min - 2*k, max + k) for k in 1..",
            ProvedQuantity::Outcomes,
            "abs(min - max) <= 1",
        ),
    ]);
}

#[test]
fn the_deepest_rules_fit_on_the_stack() {
    let nested =
        |depth| (0..depth).fold("n".to_owned(), |inner, _| format!("(0 if {inner} in {{k + 1 for k in 0..}} else 1)"));
    let long = |terms| vec!["1"; terms].join(" + n - n + ");
    let games = (1..70)
        .rev()
        .map(nested)
        .chain((1..200).rev().map(long))
        .map(|term| format!("game g(n); move (n - 1) if {term} >= 0"));
    let compiled = Vec::from_iter(games.filter_map(|game| mexly_rules::Rules::parse(&game).ok()));
    let is_sum = |rules: &&mexly_rules::Rules| !rules.source.text.contains("else");
    for rules in [&compiled[0], compiled.iter().find(is_sum).unwrap()] {
        match find(rules, ProvedQuantity::Outcomes, None, &Context::default()) {
            finding @ Finding::Proof { .. } => drop(crate::checked(rules, None, finding)),
            other => assert!(obstacle(&other).starts_with("Automata cannot express"), "{}", obstacle(&other)),
        }
    }
}
