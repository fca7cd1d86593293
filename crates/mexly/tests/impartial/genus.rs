//! Genera and misere forms against published values, and against the plain solver.

use fastrand::Rng;
use mexly::eval::{CalculatorSettings, calculator};
use mexly::solve::search::Solver;
use mexly::table::Column;
use mexly::{Context, Fate, Player};

use crate::{entries, game, misere, position};

fn answer(line: &str) -> String {
    let mut calculator = calculator(CalculatorSettings { misere: true, ..Default::default() });
    calculator.evaluate(line, &Context::default()).map_or_else(|error| error.to_string(), |reply| reply.text)
}

#[test]
fn published_genera() {
    for line in include_str!("genus.tsv").lines().skip(1) {
        let [code, heap, genus] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let spec = if code == "grundy" { "grundys-game" } else { code };
        assert_eq!(entries(&game(spec), heap.parse().unwrap(), Column::Genus).last().unwrap().1, genus, "{line}");
        assert_eq!(answer(&format!("genus(canonical('{spec}'({heap})))")), genus, "{line}");
    }
}

#[test]
fn tame_sums_need_no_forms() {
    assert_eq!(answer("genus(nim(1000 + 999 + 1))"), "14^(14)(12)");
    assert_eq!(answer("kayles(5)"), "*2_2321");
}

#[test]
fn only_trees_of_moves_have_a_genus() {
    for (rules, cause) in [
        ("move (n - 1); move (n + 1) if n < 5", "for ever"),
        ("left (n - 1)", "partizan"),
        ("move (n - 1); block 1", "blocking"),
        ("move (n - 1); win if n == 0", "whole sum"),
    ] {
        assert!(answer(&format!("genus('game g(n); {rules}'(3))")).contains(cause), "{rules}");
    }
}

/// The misere value of G + 2 + ... + 2 is the one Nim heap that makes the sum lost. Here (x, 1) is a Nim heap.
#[test]
fn random_rules_agree_with_the_plain_solver() {
    let (mut rng, context, mut wild) = (Rng::with_seed(8), Context::default(), 0);
    for _ in 0..40 {
        let mut rules = "game g(n, is_nim = 0); move (n - k, 1) for k in 1.. if is_nim == 1".to_owned();
        for _ in 0..rng.usize(2..5) {
            let (k, m) = (rng.u8(1..4), rng.u8(2..4));
            let results = [
                format!("(n - {k}, 0) if"),
                format!("(n - {k}, 0) if n % {m} > 0 and"),
                format!("(n - j, 0) for j in 1..n/{m} if"),
                format!("(a, 0) + (n - {k} - a, 0) for a in 1..n - {k} - 1 if"),
                format!("3 * (n/4, 0) if n > {k} and"),
                format!("sum((i, 0) for i in 1..j) for j in 0..n/{m} if n > 1 and"),
            ];
            let most = if rng.bool() { 3 } else { results.len() };
            rules += &format!("; move {} is_nim == 0", results[rng.usize(..most)]);
        }
        let (normal, reversed) = (game(&rules), misere(&rules));
        let mut solver = Solver::new(reversed.ruleset());
        for (heap, (sum, genus)) in entries(&normal, 9, Column::Genus).into_iter().enumerate() {
            let (grundy, exponents) = genus.split_once('^').unwrap();
            assert_eq!(normal.solve(&sum, false, &context).unwrap().solution.grundy.unwrap().to_string(), grundy);
            wild += usize::from(exponents.len() > 3);
            let tail = exponents[exponents.len() - 2..].chars();
            for (twos, value) in exponents.chars().chain(tail).enumerate().filter(|_| !genus.contains('(')) {
                let text = format!("{heap} + {value} is_nim=1{}", " + 2 is_nim=1".repeat(twos));
                let fate = solver.fate(&position(&reversed, &text), Player::Left, &context).unwrap();
                assert_eq!(fate, Fate::Lose, "{rules}: {genus} at {text}");
            }
            let text = format!("{heap} + {}", rng.u8(..8));
            let is_lost = solver.fate(&position(&reversed, &text), Player::Left, &context).unwrap() == Fate::Lose;
            let both = answer(&format!("x = '{rules}'({text}); [outcome(x), outcome(canonical(x))]"));
            assert_eq!(both, if is_lost { "[P, P]" } else { "[N, N]" }, "{rules} at {text}");
        }
    }
    assert!(wild > 0);
}
