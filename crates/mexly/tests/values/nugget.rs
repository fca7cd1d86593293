use fastrand::Rng;
use mexly::catalog::partizan::nugget::{Nugget, place_among_switches};
use mexly::numbers::fibonacci::fibonacci;
use mexly::table::Column;
use mexly::{Basis, Context, Game, Int, Outcome, Settings};

use crate::{ask, assert_as_plain_solver, game, position, solve, tabulated, try_ask};

fn reduced_forms(no_theorems: bool, last: u32) -> Vec<String> {
    let context = Context::default();
    let game = Game::new("golden-nugget", Settings { no_theorems, misere: false }, &context).unwrap();
    tabulated(&game, Column::Reduced, last)
}

#[test]
fn the_theorem_the_search_and_an_independent_program_agree() {
    let by_search = reduced_forms(true, 2000);
    assert_eq!(by_search, reduced_forms(false, 2000));
    let expected: Vec<_> =
        include_str!("data/golden-nugget.txt").lines().skip(1).flat_map(str::split_whitespace).collect();
    assert_eq!(by_search[..=500], expected);
}

/// The figures come from an independent program.
#[test]
fn canonical_forms_grow_as_known_and_numbers_are_exact() {
    let context = Context::default();
    let mut calculator =
        mexly::eval::calculator(mexly::eval::CalculatorSettings { no_theorems: true, ..Default::default() });
    let mut sizes = Vec::new();
    for heap in 0..=500 {
        let mut ask = |line: String| calculator.evaluate(&line, &context).unwrap().text;
        sizes.push(ask(format!("size(golden_nugget({heap}))")).parse::<u32>().unwrap());
        if let Nugget::Number(number) = Nugget::of_heap(&heap.into(), &context).unwrap() {
            assert_eq!(ask(format!("golden_nugget({heap})")), number.to_string());
        }
    }
    assert_eq!(
        [10, 20, 50, 100, 200, 500].map(|last| *sizes[..=last].iter().max().unwrap()),
        [16, 50, 85, 329, 658, 2438]
    );
}

#[test]
fn heaps_are_recovered_from_their_forms() {
    let (context, mut random) = (Context::default(), Rng::with_seed(1));
    let mut seen: Vec<Nugget> = Vec::new();
    for heap in (0..1500).map(Int::from) {
        let form = Nugget::of_heap(&heap, &context).unwrap();
        seen.push(form.clone());
        let place = seen.iter().filter(|&earlier| *earlier == form).count();
        assert_eq!(form.heap(&place.into(), &context).unwrap(), heap);
    }
    for _ in 0..100 {
        let heap: Int = (0..random.usize(1..1000)).map(|_| random.digit(10)).collect::<String>().parse().unwrap();
        match Nugget::of_heap(&heap, &context).unwrap() {
            Nugget::Switch(n) => {
                assert_eq!(Nugget::Switch(n).heap(&place_among_switches(&heap, n), &context).unwrap(), heap)
            }
            form @ Nugget::Number(_) => assert_eq!(form.heap(&Int::ONE, &context).unwrap(), heap),
            Nugget::NearOne => {}
        }
    }
    assert_eq!(
        ask("[nugget_heap(51/64), nugget_heap({1|5/8}), nugget_heap({1|1/2}, 3), nugget_heap(1)]"),
        "[116, 24, 21, 1]"
    );
    for form in ["1/4", "21/16", "{1|3/4}", "{2|0}", "-1", "41/64"] {
        assert!(try_ask(&format!("nugget_heap({form})"), false).is_err(), "{form}");
    }
}

#[test]
fn huge_heaps_are_answered_where_reduced_forms_decide() {
    let nugget = game("golden-nugget");
    for (extra, form) in [(1, "{1|5/8}"), (2, "1"), (9, "{1|85/128}")] {
        let answer = solve(&nugget, &format!("(10^999 + {extra})"));
        assert_eq!((answer.basis, &*answer.reduced.unwrap().to_string(), answer.value), (Basis::Theorem, form, None));
    }
    let heap = Int::from(10).pow(999) + Int::ONE;
    let details = solve(&nugget, &heap.to_string()).details;
    for shifted in [details[0].value.parse().unwrap(), &heap + fibonacci(details[1].value.parse().unwrap())] {
        assert_eq!(Nugget::of_heap(&shifted, &Context::default()).unwrap(), Nugget::Switch(2));
    }
    assert_eq!(solve(&nugget, "(10^999 + 1) + (10^999 + 2)").solution.outcome(), Some(Outcome::L));
    assert_eq!(ask("outcome(golden_nugget((10^999 + 1)) - 3/4)"), "N");
    assert_eq!(ask("golden_nugget(10^999) == golden_nugget(10^999)"), "true");
    let undecided = try_ask("outcome(golden_nugget((10^999 + 2)) - 1)", false).unwrap_err();
    assert!(undecided.is_out_of_reach() && undecided.to_string().contains("unknown"));
}

#[test]
fn small_sums_are_solved_as_by_the_plain_solver() {
    let nugget = game("golden-nugget");
    for text in ["0", "7", "9 + 2", "2 + 2 + 0"] {
        assert_as_plain_solver(&nugget, &position(&nugget, text), &solve(&nugget, text).solution);
    }
}

#[test]
fn the_theorems_winners_and_moves_are_those_of_the_values() {
    let searched =
        Game::new("golden-nugget", Settings { no_theorems: true, misere: false }, &Context::default()).unwrap();
    for text in ["1001", "1002 + 0", "1002 + 2"] {
        let [by_theorem, by_values] = [&game("golden-nugget"), &searched].map(|game| solve(game, text));
        assert_eq!((by_theorem.basis, by_values.basis), (Basis::Theorem, Basis::Search));
        assert_eq!(by_theorem.reduced, by_values.reduced);
        assert_eq!(by_theorem.solution.first, by_values.solution.first);
        assert_eq!(by_theorem.solution.moves, by_values.solution.moves);
    }
}
