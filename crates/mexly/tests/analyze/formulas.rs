//! The `formula` and `value_formula` of an analysis can be claimed as they stand, and are true.

use mexly::Context;
use mexly::analyze::{ProvedQuantity, Request, Status, analyze};

use crate::{analysis, game, settle, subtraction};

fn formulas(found: &mexly::analyze::Analysis) -> [String; 2] {
    let json = found.to_json();
    ["formula", "value_formula"].map(|field| json[field].as_str().unwrap_or_default().to_owned())
}

#[track_caller]
fn assert_claimable(spec: &str, [losing, value]: &[String; 2], status: Status) {
    let claimed = settle(spec, [losing, value, ""], &Context::default()).unwrap();
    assert_eq!(claimed.status, status, "{spec}\n{losing}\n{value}\n{claimed}");
}

#[test]
fn the_formulas_of_random_periods_are_proved() {
    let (mut random, mut with_exceptions, mut with_values) = (fastrand::Rng::with_seed(3), 0, 0);
    for turn in 0..120 {
        let mut set = || {
            format!("{{{}}}", Vec::from_iter((0..random.u32(1..5)).map(|_| random.u32(1..16).to_string())).join(", "))
        };
        let spec = match turn % 4 {
            0 => subtraction(&set()),
            1 => subtraction(&set()) + "; play misere",
            2 => format!("game g(n); left (n - k) for k in {}; right (n - k) for k in {}", set(), set()),
            _ => format!("game g(n); play scoring; move (n - k) score k - 6 for k in {}", set()),
        };
        let found = analysis(&spec);
        let stated = formulas(&found);
        assert!(found.status == Status::Proved && !stated[0].is_empty(), "{spec}: {found}");
        assert_claimable(&spec, &stated, Status::Proved);
        with_exceptions += u32::from(found.period.unwrap().preperiod > 0);
        with_values += u32::from(!stated[1].is_empty());
    }
    assert!(with_exceptions > 20 && with_values > 50, "{with_exceptions}, {with_values}");
}

#[test]
fn the_formulas_of_each_kind_of_theorem_are_proved() {
    let laskers_nim = "game g(n); move (n - k) for k in 1..; move (a) + (n - a) for a in 1..n - 1";
    let all_but = "game g(n); move (n - k) for k in 1.. if k != 2 and k != 3 and k != 5 and k != 7";
    for (spec, has_values) in [
        ("0.77", true),
        ("subtraction:1..200", true),
        ("game g(n); lose if n == 3; move (n - 1) if n < 9", true),
        (laskers_nim, true),
        (all_but, true),
        ("larsson-fox", true),
        ("wythoff", false),
        ("wythoff:2", false),
        ("blocking-wythoff:3", false),
        ("euclid", false),
        ("game g(n); move (n - k) for k in 1..n/2", false),
    ] {
        let about = (!has_values).then_some(ProvedQuantity::Outcomes);
        let found = analyze(&game(spec), &Request { about, ..Request::default() }, &Context::default()).unwrap();
        let stated = formulas(&found);
        assert!(!stated[0].is_empty() && stated[1].is_empty() != has_values, "{spec}: {stated:?} {found}");
        assert_claimable(spec, &stated, Status::Proved);
    }
    assert_eq!(formulas(&analysis("subtraction:1..3")), ["n % 4 == 0", "n % 4"]);
    assert_eq!(
        formulas(&analysis("subtraction:1,4")),
        ["n % 5 in {0, 2}", "(0 if n % 5 in {0, 2} else 1 if n % 5 in {1, 3} else 2)"]
    );
}

#[test]
fn tests_of_digits_become_valuations() {
    let request = Request { about: Some(ProvedQuantity::Outcomes), ..Request::default() };
    for spec in ["game g(n); move (n - 1); move (n/2) if n > 0", "game g(n, limit); move (n - k, k) for k in 1..limit"]
    {
        let [losing, _] = formulas(&analyze(&game(spec), &request, &Context::default()).unwrap());
        assert!(losing.contains("valuation"), "{spec}: {losing}");
        let claimed = settle(spec, [&losing, "", ""], &Context::default()).unwrap();
        assert_eq!(claimed.status, Status::Proved, "{losing}: {claimed}");
    }
}

#[test]
fn there_is_no_formula_that_would_mislead() {
    let own_phi =
        "game g(x, y); param phi = 2; symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..";
    let request = Request { about: Some(ProvedQuantity::Outcomes), ..Request::default() };
    assert_eq!(formulas(&analyze(&game("fibonacci-nim"), &request, &Context::default()).unwrap()), ["", ""]);
    let spelled_out = formulas(&analyze(&game(own_phi), &request, &Context::default()).unwrap());
    assert_claimable(own_phi, &spelled_out, Status::Proved);
    for (claim, wanted) in [
        (["n % 2 == 1", "", ""], ["", ""]),
        (["n > 0", "", "n % 2 == 1 and n < 0"], ["n % 2 == 1 and n < 0 and n > 0", ""]),
        (["n == 2 or n == 8", "", "n == 2 or n in 7..9"], ["(n == 2 or n in 7..9) and (n == 2 or n == 8)", ""]),
        (["", "1", "n % 4 == 1"], ["n % 4 == 1 and (1) == 0", "1"]),
        (["n % 2 == 0 # even", "", ""], ["n % 2 == 0", ""]),
        (["", "n % 2", ""], ["(n % 2) == 0", "n % 2"]),
    ] {
        assert_eq!(formulas(&settle("subtraction:1", claim, &Context::default()).unwrap()), wanted, "{claim:?}");
    }
}
