//! Periods that must be proved. The octal periods are the published ones; the rest are from the
//! problems that each test names, or follow from a line of argument.

use mexly::analyze::{ProvedQuantity, Request, Status, analyze};
use mexly::{Basis, Context, Int, Outcome, Player, Question};

use crate::{analysis, game, subtraction};

#[track_caller]
fn proved(spec: &str, about: ProvedQuantity, preperiod: u64, period: u64) -> String {
    let found = analysis(spec);
    assert_eq!((found.status, found.about, found.kind), (Status::Proved, about, Some("periodic")), "{spec}: {found}");
    assert_eq!(found.period.map(|found| (found.preperiod, found.period)), Some((preperiod, period)), "{spec}");
    crate::words(&found)
}

#[test]
fn match_games() {
    for (set, period, losing) in
        [("1..3", 4, "n % 4 is 0."), ("{1, 3, 7}", 2, "n % 2 is 0."), ("{1, 4}", 5, "n % 5 is 0 or 2.")]
    {
        let statement = proved(&subtraction(set), ProvedQuantity::Values, 0, period);
        assert!(statement.starts_with(&format!("The player to move loses exactly when {losing}")), "{statement}");
    }
    proved(&subtraction("{1, 2}"), ProvedQuantity::Values, 0, 3);
    proved(&subtraction("{2, 5, 7}"), ProvedQuantity::Values, 0, 22);
    assert!(proved("game g(n); move (n - k) for k in 1..0", ProvedQuantity::Values, 0, 1).contains("always loses"));
    let misere = proved(&(subtraction("1..3") + "; play misere"), ProvedQuantity::Outcomes, 0, 4);
    assert!(misere.contains("n % 4 is 1."), "{misere}");
}

#[test]
fn large_amounts_need_no_large_table() {
    let statement = proved(&subtraction("{4000000000}"), ProvedQuantity::Values, 0, 8_000_000_000);
    assert!(statement.contains("n % 8000000000 is 0..3999999999."), "{statement}");
    proved(&subtraction("1..20000"), ProvedQuantity::Values, 0, 20_001);
    proved(&subtraction("10^12..3*10^12"), ProvedQuantity::Values, 0, 4_000_000_000_000);
    proved(&subtraction("1..10^15"), ProvedQuantity::Outcomes, 0, 1_000_000_000_000_001);
    // Codeforces 1194D: the period is 3, or k + 1 when 3 divides k.
    proved(&subtraction("{1, 2, 5000}"), ProvedQuantity::Values, 0, 3);
    proved(&subtraction("{1, 2, 6000}"), ProvedQuantity::Values, 0, 6001);
}

#[test]
fn octal_games() {
    let published = [("0.07", 53, 34), ("0.137", 52, 34), ("0.4", 54, 34), ("0.45", 498, 20), ("0.156", 3479, 349)];
    for (code, preperiod, period) in published.into_iter().chain([("0.644", 3256, 442), ("0.127", 46578, 4)]) {
        proved(code, ProvedQuantity::Values, preperiod, period);
    }
}

#[test]
#[ignore = "takes a minute"]
fn long_octal_games() {
    for (code, preperiod, period) in [("0.16", 105_351, 149_459), ("0.376", 2_268_248, 4), ("0.354", 10_061_916, 1180)]
    {
        // A busy machine would spend the default effort first.
        let found = analyze(&game(code), &Request::default(), &Context::default().with_patience(true)).unwrap();
        let proved = found.period.map(|period| (found.status, period.preperiod, period.period));
        assert_eq!(proved, Some((Status::Proved, preperiod, period)), "{code}: {found}");
    }
}

#[test]
fn kayles_in_any_spelling() {
    for spec in [
        "0.77",
        "game kayles(n); move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k",
        "game kayles(n); move (a) + (n - a - k) for a in 0..n, k in 1..2",
        "game kayles(n); move (i - 1) + (n - i) for i in 1..n; move (i - 1) + (n - i - 1) for i in 1..n - 1",
        "game kayles(n); move (a) + (n - k - a) for k in 1..2, a in 0.. if 2*a <= n - k",
        "game kayles(n); move (n - k) for k in 1..2; move (n - k - a) + (a) for k in 1..2, a in 1..n - k - 1",
    ] {
        proved(spec, ProvedQuantity::Values, 71, 12);
        let exceptions = [0, 3, 6, 9, 11, 15, 18, 21, 22, 28, 34, 39, 57, 70];
        assert_eq!(analysis(spec).exceptions().unwrap(), exceptions);
    }
}

#[test]
fn a_subtraction_set_in_any_spelling() {
    for moves in [
        "move (n - 1); move (n - 4) if n >= 4",
        "move (n - k) for k in 1..n if k in {1, 4}",
        "move (n - k) for k in 1..min(n, 4) if k % 3 == 1",
        "move (n - k) for k in squares if k < 9",
        "move (n - k*k) for k in 1..2",
        "move (n - k) for k in {4^i for i in 0..1}",
        "move (m) for m in 0..n - 1 if m == n - 1 or n - m == 4",
        "move (n - k) for k in 1.. if k <= 4 and not (2 <= k <= 3)",
    ] {
        assert!(
            proved(&format!("game g(n); {moves}"), ProvedQuantity::Values, 0, 5).contains("n % 5 is 0 or 2."),
            "{moves}"
        );
    }
}

#[test]
fn project_euler_888() {
    let rules = "game g(n); move (n - k) for k in {1, 2, 4, 9}; move (a) + (n - a) for a in 1..n - 1";
    proved(rules, ProvedQuantity::Values, 322, 11060);
}

#[test]
fn amc_12b_2013_problem_18() {
    let rules = "game g(n); left (n - k) for k in {2, 4}; left (n) if n == 1 repeats; right (n - k) for k in {1, 3}";
    let statement = proved(rules, ProvedQuantity::Outcomes, 0, 5);
    for line in ["(R) when n % 5 is 1 or 3.", "(N) when n % 5 is 2 or 4.", "(P) when n % 5 is 0."] {
        assert!(statement.contains(line), "{statement}");
    }
}

/// Cohensius, Larsson, Meir and Wahlstedt showed that twice the largest amount is a period.
#[test]
fn the_lead_in_cumulative_subtraction() {
    for (a, b) in (1..=7).flat_map(|a| (a + 1..=8).map(move |b| (a, b))) {
        let found = analysis(&format!("game g(n); play scoring; move (n - k) score k for k in {{{a}, {b}}}"));
        assert_eq!((found.status, found.about), (Status::Proved, ProvedQuantity::Values), "{found}");
        assert_eq!(2 * b % found.period.unwrap().period, 0, "{found}");
    }
}

#[test]
fn a_proof_answers_heaps_of_a_thousand_digits() {
    let context = Context::default();
    let answer = |spec: &str, position: &str| {
        let game = game(spec);
        let position = game.ruleset().parse_position(position, &context).unwrap();
        let question = Question {
            game: game.ruleset(),
            position: &position,
            need: mexly::Need::Usual,
            explain: true,
            context: &context,
        };
        let answer =
            game.session().with_strategies(mexly::engine::STRATEGIES.iter().copied()).position(question).unwrap();
        assert_eq!(answer.basis, Basis::Proof);
        answer.solution
    };
    // 10^1000 leaves 4 modulo 12, where Kayles has value 1.
    assert_eq!(answer("0.77", "10^1000").grundy, Some(Int::ONE));
    assert_eq!(answer("0.77", "10^1000 + 1").outcome(), Some(Outcome::P));
    let solution = answer(&subtraction("1..10^15"), "(10^1000 * (10^15 + 1) + 77)");
    let left = Int::from(10).pow(1000) * (Int::from(10).pow(15) + 1);
    let moves: Vec<_> = solution.moves[Player::Left].iter().map(|found| &found.to.single().unwrap()[0]).collect();
    assert_eq!(moves, [&left]);
}
