use fastrand::Rng;
use mexly::table::Column;
use mexly::{Context, Game, Question, eval};

use crate::{ask, assert_as_plain_solver, game, position, solve, tabulated, try_ask};

fn random_rules(random: &mut Rng, owners: [&str; 2], scored: bool) -> String {
    let rule = |owner| {
        let (a, b) = (random.u8(1..5), random.u8(1..7));
        let score = if scored { ["", "score k", "score 2 - k"][random.usize(..3)] } else { "" };
        match random.u8(..6) {
            0 => format!("{owner} (n - k) {score} for k in 1..n if k % {} == 1", a + 1),
            1 => format!("{owner} (n - k) {score} for k in {{{a}, {b}}} if n % 3 != 0"),
            2 => format!("{owner} (j) + (n - k - j) {score} for k in {{{}}}, j in 0..n", a + 1),
            3 => format!("{owner} (n - k) {score} for k in {a}..n/2"),
            _ => format!("{owner} (n - k) {score} for k in {{{a}, {b}}}"),
        }
    };
    format!("game g(n); {}", owners.map(rule).join("; "))
}

fn assert_hook_agrees(game: &Game, random: &mut Rng) {
    let heaps: Vec<_> = (0..random.usize(1..4)).map(|place| random.usize(..10 - 2 * place).to_string()).collect();
    let position = position(game, &heaps.join(" + "));
    let answer = mexly::engine::strategies::answer_by_forms(
        game.session(),
        Question {
            game: game.ruleset(),
            position: &position,
            need: mexly::Need::Usual,
            explain: true,
            context: &Context::default(),
        },
    );
    assert_as_plain_solver(game, &position, &answer.unwrap().unwrap().solution);
}

#[test]
fn values_decide_random_partizan_sums_as_the_plain_solver_does() {
    let mut random = Rng::with_seed(1);
    for round in 0..150 {
        let ending = if round % 7 == 0 { "; lose if n == 4" } else { "" };
        assert_hook_agrees(&game(&(random_rules(&mut random, ["left", "right"], false) + ending)), &mut random);
    }
}

#[test]
fn forms_give_the_stops_and_best_moves_of_the_plain_solver() {
    let mut random = Rng::with_seed(2);
    for round in 0..100 {
        let owners = if round % 3 == 0 { ["move", "move"] } else { ["left", "right"] };
        let ending = if round % 2 == 0 { "; end score n - 1" } else { "" };
        assert_hook_agrees(
            &game(&format!("{}; play scoring{ending}", random_rules(&mut random, owners, true))),
            &mut random,
        );
    }
}

#[test]
fn columns_agree_with_the_general_search_and_reduced_forms_with_canonical_ones() {
    let (mut random, context) = (Rng::with_seed(3), Context::default());
    for _ in 0..40 {
        let rules = random_rules(&mut random, ["left", "right"], false);
        let columns = [Column::Canonical, Column::Reduced].map(|column| tabulated(&game(&rules), column, 11));
        let mut calculator = eval::calculator(eval::CalculatorSettings::default());
        for heap in 0..12 {
            // A requirement that always holds hides the shape of a subtraction game.
            let general = format!("\"{rules}; require n < 99\"({heap})");
            let expected = [general.clone(), format!("reduced(canonical({general}))")];
            for (column, line) in columns.iter().zip(expected) {
                assert_eq!(column[heap], calculator.evaluate(&line, &context).unwrap().text, "{line}");
            }
        }
    }
}

#[test]
fn a_long_partizan_heap_has_few_subpositions() {
    let heap = "partizan_subtraction:left=1,3,7:right=2,4,5(2000)";
    assert_eq!(ask(&format!("[outcome({heap}), subpositions({heap})]")), "[L, 1996]");
    let text = ask(heap);
    assert!(text.len() < 100_000);
    assert_eq!(ask(&format!("{text} == {heap}")), "true");
}

#[test]
fn positions_of_different_games_add_up() {
    assert_eq!(
        ask("wythoff(3, 5) + golden-nugget(3) + nim(10^30) + \"0.77\"(4)"),
        "1/2*1000000000000000000000000000001"
    );
    assert_eq!(ask("complementary_subtraction:beatty(phi)(10) - golden_nugget(10)"), "0");
    assert_eq!(ask("wythoff(3, 4)"), "*2");
    assert_eq!(ask("cumulative_subtraction(4) + 1/2"), "<7/2,<9/2|1/2>|-5/2,<1/2|-7/2>>");
}

#[test]
fn games_without_values_say_so_and_are_still_solved() {
    let loopy = "game g(n); left (n - 1); right (1) if n == 0";
    for (line, cause) in [
        (format!("\"{loopy}\"(2)"), "for ever"),
        (format!("x = \"{loopy}\"(2); x - x"), "for ever"),
        ("\"game g(n); move (n - 1); win if n == 0\"(2)".to_owned(), "have no values"),
        ("partizan_subtraction(10^30)".to_owned(), "by search only"),
        ("wythoff(-1, 3)".to_owned(), "negative"),
    ] {
        let error = try_ask(&line, false).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
    let answer = solve(&game(loopy), "2");
    assert!(answer.value.is_none() && answer.solution.outcome().is_some());
    let answer = solve(&game("partizan-subtraction"), "1000000");
    assert!(answer.value.is_none() && answer.solution.outcome().is_some());
}
