//! Reproduces published results on impartial games. The pages under `docs/games/` explain each.

mod computations;

use std::process::ExitCode;

use computations::{automaton_mismatch, complementary_values, fibonacci_growth, wythoff_row_periods};
use mexly::catalog::impartial::BuildingSearch;
use mexly::{Context, Error, Result};

const USAGE: &str = "name a study and its sizes:
  building-nim STACKS TOKENS        test the conjecture for 7, 9, ... stacks
  complementary-values HEAP THIRD   three-heap global Fibonacci nim
  fibonacci-growth HEAP             the bounds on the values of Fibonacci nim
  queen-automaton K HEAP            the automaton against blocking Wythoff, for each k up to K
  wythoff-rows ROW                  the additive periods of Wythoff's values";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), &Context::default()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if error.cause().is_some() { 3 } else { 2 })
        }
    }
}

/// Returns whether every claim held.
fn run(arguments: &[&str], context: &Context) -> Result<bool> {
    match arguments {
        ["building-nim", stacks, tokens] => building_nim(size(stacks)?, size(tokens)?, context),
        ["complementary-values", heap, third] => complementary(size(heap)?, size(third)?, context).map(|()| true),
        ["fibonacci-growth", heap] => growth(size(heap)?, context),
        ["queen-automaton", k, heap] => automaton(size(k)?, size(heap)?, context),
        ["wythoff-rows", row] => rows(size(row)?, context).map(|()| true),
        _ => Err(Error::input("there is no such study").help(USAGE)),
    }
}

fn size<T: std::str::FromStr<Err = std::num::ParseIntError>>(text: &str) -> Result<T> {
    text.parse().map_err(|error| Error::input(format!("cannot use {text} as a size: {error}")).help(USAGE))
}

fn building_nim(most_stacks: usize, most_tokens: u64, context: &Context) -> Result<bool> {
    BuildingSearch::new(most_tokens / 2 * 2, most_stacks, context)?;
    let mut holds = true;
    for stacks in (7..=most_stacks).step_by(2) {
        let mut lost = Vec::new();
        for tokens in (2..=most_tokens).step_by(2) {
            let wins = BuildingSearch::new(tokens, stacks, context)?.mover_wins(&vec![0; stacks])?;
            lost.extend((!wins).then_some(tokens));
            holds &= wins == (tokens > stacks as u64 + 3);
        }
        println!("{stacks} stacks: of the even numbers up to {most_tokens}, the second player wins {lost:?}");
    }
    println!("{}", if holds { "No exception to the conjecture." } else { "The conjecture fails." });
    Ok(holds)
}

fn complementary(most: u16, most_third: u16, context: &Context) -> Result<()> {
    let table = complementary_values(most, most_third, context)?;
    println!("a\\b{}", (0..=most).map(|b| format!("{b:5}")).collect::<String>());
    for (a, row) in table.iter().enumerate() {
        let cell = |third: &Option<u16>| third.map_or("    -".into(), |third| format!("{third:5}"));
        println!("{a:3}{}", row.iter().map(cell).collect::<String>());
    }
    Ok(())
}

fn growth(last: u32, context: &Context) -> Result<bool> {
    let growth = fibonacci_growth(last, context)?;
    println!("The values 0, 1, 2, ... first occur at {:?}", growth.first_heaps);
    for claim in &growth.claims {
        match claim.counterexample {
            None => println!("{} holds for heaps up to {last}", claim.statement),
            Some(n) => println!("{} fails at n = {n}", claim.statement),
        }
    }
    Ok(growth.claims.iter().all(|claim| claim.counterexample.is_none()))
}

fn automaton(most_k: u32, last: u16, context: &Context) -> Result<bool> {
    for k in 1..=most_k {
        if let Some([x, y]) = automaton_mismatch(k, last, context)? {
            println!("For k = {k} the automaton differs from the game at ({x}, {y}).");
            return Ok(false);
        }
    }
    println!("For every k from 1 to {most_k}, the automaton gives every palace number with heaps up to {last}.");
    Ok(true)
}

fn rows(last_row: u16, context: &Context) -> Result<()> {
    println!("  x      p      q");
    for (x, row) in wythoff_row_periods(last_row, context)?.iter().enumerate() {
        println!("{x:3} {:6} {:6}", row.period, row.preperiod);
    }
    Ok(())
}
