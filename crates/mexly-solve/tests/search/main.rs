//! The plain solver, against known results and against literal play.

mod resumed_forms;
mod theories;

use std::collections::{BTreeSet, HashMap};

use mexly_context::{Cause, Context, Player, Work};
use mexly_rules::{Play, Rules, Ruleset, Sum, sum_options};
use mexly_solve::search::{Solver, solve};
use mexly_solve::{Fate, Solution};

fn solved(text: &str, position: &str) -> (Rules, Solution) {
    let (rules, context) = (Rules::parse(text).unwrap(), Context::default());
    let solution = solve(&rules, &rules.parse_position(position, &context).unwrap(), &context).unwrap();
    (rules, solution)
}

/// The outcome, the Grundy value or the stops, and Left's moves.
fn summary(text: &str, position: &str) -> String {
    let (rules, solution) = solved(text, position);
    let mut words = vec![solution.outcome().map_or("?".to_owned(), |outcome| outcome.to_string())];
    words.extend(solution.grundy.iter().chain(solution.stops.iter().flat_map(|stops| &stops.0)).map(|n| n.to_string()));
    let moves: Vec<_> = solution.moves[Player::Left].iter().map(|winning| rules.format_position(&winning.to)).collect();
    format!("{}: {}", words.join(" "), moves.join(" | "))
}

const NIM: &str = "game nim(n); move (n - k) for k in 1..";
const KAYLES: &str = "game kayles(n); move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k";
const EPSTEIN: &str = "game g(n); lose if n == 0; move (n - isqrt(n)^2); move (n + isqrt(n)^2)";

#[test]
fn known_positions() {
    let misere_nim = format!("{NIM}; play misere");
    for (text, position, expected) in [
        (NIM, "3 5 7", "N 1: 2 + 5 + 7 | 3 + 4 + 7 | 3 + 5 + 6"),
        (NIM, "3 3 3", "N 3: 0 + 3 + 3"),
        (&misere_nim, "1 1 1", "P: "),
        (&misere_nim, "1 1 5", "N: 1 + 1 + 1"),
        (KAYLES, "6 2 1", "P 0: "),
        (&format!("{KAYLES}; play misere"), "9", "P: "),
        ("game g(x, y); symmetric x, y; lose if x == 0; move (x - k*y, y) for k in 1..", "8 3", "N 2: 2 3"),
        ("game g(n); move (n/2) if n > 0", "2^70", "N 1: 590295810358705651712"),
        ("game g(n); move (n - 1)", "300000", "P 0: "),
        ("game g(n); move (n + 1) if n < 5000", "1", "N 1: 2"),
        ("game g(n); move k * (n/k) for k in divisors(n) if k > 1", "(10^9+7)", "N 1: 1000000007 copies of 1"),
        ("game g(n); win if n == 0; move (n - 1)", "1 5", "P: "),
        ("game g(n); lose if n == 0; move (n - 1)", "2 + 0", "P 0: "),
        ("game g(n); left (n - 1); right (n - 2)", "1", "L: 0"),
        ("game g(n); right wins if n == 0; move (n - 1)", "4", "R: "),
        ("game g(n); play scoring; move (n - k) score k for k in {2, 3}", "7", "N 1 -1: 5"),
        ("game g(n); play scoring; end score n; move (n - 2)", "3 5", "L 2 2: 1 + 5 | 3 + 3"),
        (EPSTEIN, "2", "D: "),
        (EPSTEIN, "5", "P: "),
        (EPSTEIN, "4", "N: 0"),
        ("game g(n); move (n) repeats; move (0) if n == 2", "1 + 2", "D: "),
    ] {
        assert_eq!(summary(text, position), expected, "{text} at {position}");
    }
}

#[test]
fn endless_growth_is_unknown_and_not_a_draw() {
    assert_eq!(summary("game g(n); move (n*n)", "2"), "?: ");
}

#[test]
fn a_blocking_move_comes_with_its_blocks() {
    let text = "game g(x, y); symmetric x, y; block 1; move (x - t, y) for t in 1..; move (x - t, y - t) for t in 1..";
    let (rules, solution) = solved(text, "0 2");
    let moves: Vec<_> = (solution.moves[Player::Left].iter())
        .map(|winning| {
            (rules.format_position(&winning.to), winning.block.iter().map(|sum| rules.format_position(sum)).collect())
        })
        .collect();
    assert_eq!(moves, [("0 0".to_owned(), vec![]), ("0 1".to_owned(), vec!["0 0".to_owned()])]);
}

#[test]
fn limits_stop_the_search() {
    let rules = Rules::parse("game g(n); move (n - 1)").unwrap();
    let context = Context::default().with_memory_limit(1_000_000);
    let error = solve(&rules, &rules.parse_position("10^18", &context).unwrap(), &context).unwrap_err();
    assert!(error.is_out_of_reach() && error.to_string().contains("positions seen"), "{error}");
}

/// The fates of all turns, by repeating the definition until nothing changes, with blocks played out.
fn literal_fates(rules: &Rules, start: &Sum) -> HashMap<(Sum, Player), Fate> {
    let context = Context::default();
    let mut graph: HashMap<(Sum, Player), Vec<Sum>> = HashMap::new();
    let mut pending: Vec<_> = Player::BOTH.map(|mover| (start.clone(), mover)).into();
    while let Some((sum, mover)) = pending.pop() {
        if !graph.contains_key(&(sum.clone(), mover)) {
            let options: Vec<Sum> =
                sum_options(rules, &sum, mover, &context).unwrap().into_iter().map(|option| option.to).collect();
            pending.extend(options.iter().map(|option| (option.clone(), mover.opponent())));
            graph.insert((sum, mover), options);
        }
    }
    let mut fates: HashMap<_, _> = graph.keys().map(|turn| (turn.clone(), Fate::Draw)).collect();
    let stuck = if rules.play == Play::Misere { 2 } else { 0 };
    loop {
        let mut changed = false;
        for (turn @ (sum, mover), options) in &graph {
            let worth = |option: &Sum| {
                [Fate::Win, Fate::Draw, Fate::Lose]
                    .iter()
                    .position(|fate| *fate == fates[&(option.clone(), mover.opponent())])
                    .unwrap()
            };
            let blocks = (0..1u32 << options.len()).filter(|blocked| u64::from(blocked.count_ones()) <= rules.block);
            let best = |blocked: u32| {
                options
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| blocked >> index & 1 == 0)
                    .map(|(_, option)| worth(option))
                    .max()
            };
            let mut endings = sum.parts.iter().filter_map(|part| rules.ending(&part.position, &context).unwrap());
            let is_sudden = endings.any(|ending| ending == mexly_rules::Ending::Sudden);
            let worth =
                if is_sudden { 2 - stuck } else { blocks.map(|blocked| best(blocked).unwrap_or(stuck)).min().unwrap() };
            let fate = [Fate::Lose, Fate::Draw, Fate::Win][worth];
            changed |= fates.insert(turn.clone(), fate) != Some(fate);
        }
        if !changed {
            return fates;
        }
    }
}

#[test]
fn random_graphs_agree_with_literal_play() {
    let (mut random, context) = (fastrand::Rng::with_seed(3), Context::default());
    let mut seen = BTreeSet::new();
    for _ in 0..400 {
        let play = ["normal", "misere"][random.usize(..2)];
        let mut text = format!("game g(n); play {play}; block {}", [0, 0, 1, 2][random.usize(..4)]);
        let (is_loopy, is_partizan) = (random.bool(), random.bool());
        for from in 1..7 {
            for _ in 0..random.u8(..4) {
                let who = ["move", "left", "right"][if is_partizan { random.usize(..3) } else { 0 }];
                text += &format!("; {who} ({}) if n == {from} repeats", random.u8(..if is_loopy { 7 } else { from }));
            }
        }
        for ending in ["win", "lose"].into_iter().filter(|_| random.u8(..4) == 0).collect::<Vec<_>>() {
            text += &format!("; {ending} if n == {}", random.u8(..7));
        }
        let rules = Rules::parse(&text).unwrap();
        let start = rules.parse_position(["6", "5", "6 4"][random.usize(..3)], &context).unwrap();
        let mut solver = Solver::new(&rules);
        let mut expected: Vec<_> = literal_fates(&rules, &start).into_iter().collect();
        expected.sort_by(|a, b| b.0.cmp(&a.0));
        for ((sum, mover), fate) in expected {
            assert_eq!(
                solver.fate(&sum, mover, &context).unwrap(),
                fate,
                "{text} at {} for {mover:?}",
                rules.format_position(&sum)
            );
            seen.insert(fate.name());
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn work_is_counted_in_the_context_and_what_was_found_outlives_the_solver() {
    let rules = Rules::parse(&format!("{KAYLES}; play misere")).unwrap();
    let sum = rules.parse_position("14", &Context::default()).unwrap();
    let work_of = |solver: &mut Solver<'_>, limit| {
        let context = Context::default().with_work_limit(limit);
        solver.solve(&sum, &context).map(|solution| (solution.moves, context.work_spent()))
    };
    let (moves, whole) = work_of(&mut Solver::new(&rules), Work::UNLIMITED).unwrap();
    assert_eq!(work_of(&mut Solver::new(&rules), whole).unwrap(), (moves.clone(), whole));
    let mut stopped = Solver::new(&rules);
    assert_eq!(work_of(&mut stopped, whole / 2).unwrap_err().cause(), Some(&Cause::Effort));
    let memory = stopped.memory;
    let memory = std::thread::spawn(move || memory).join().unwrap();
    let (resumed, rest) = work_of(&mut Solver { ruleset: &rules, memory }, whole).unwrap();
    assert!(resumed == moves && rest < whole / 4 * 3, "{rest:?} of {whole:?}");
}

#[test]
fn a_stop_while_an_ending_is_tested_leaves_the_position_open() {
    let rules = Rules::parse(
        "game g(n); block 1; win if count(k == n for k in 1..3000) == 0; move ((n + k) % 4) for k in 1..2",
    );
    let (rules, free) = (rules.unwrap(), Context::default());
    let sum = rules.parse_position("1", &free).unwrap();
    let expected = Solver::new(&rules).fates(&sum, &free).unwrap();
    assert_ne!(expected[Player::Left], Fate::Unknown);
    for limit in (0..400_000).step_by(5000) {
        let mut solver = Solver::new(&rules);
        solver.fates(&sum, &free.clone().with_work_limit(Work(limit))).ok();
        assert_eq!(solver.fates(&sum, &free).unwrap(), expected, "{limit}");
    }
}
