//! For seeded random rules, whatever is proved agrees with the plain solver far beyond its window.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly::analyze::{Analysis, Request, Status, analyze};
use mexly::prove::CountQuery;
use mexly::rules::{Evaluator, Rules};
use mexly::solve::search::solve;
use mexly::solve::table::{Axis, Region};
use mexly::{Context, Int, Outcome, Player, Position, Solution, Sum};

use crate::{game, within};

fn amounts(rng: &mut Rng) -> String {
    let member = |rng: &mut Rng| match (rng.u32(1..10), rng.u32(0..4)) {
        (first, 0) => format!("{first}..{}", first + rng.u32(1..4)),
        (first, _) => first.to_string(),
    };
    format!("{{{}}}", (0..rng.u32(1..4)).map(|_| member(rng)).collect::<Vec<_>>().join(", "))
}

fn quirk(rng: &mut Rng) -> String {
    let (heap, amount) = (rng.u32(0..25), rng.u32(1..6));
    match rng.u32(0..8) {
        0 => format!("; lose if n == {heap}"),
        1 => format!("; move (n - {amount}) if n > {heap}"),
        2 => format!("; move (n / 2) if 0 < n < {heap}"),
        3 => format!("; move (n - k) for k in 1..{heap} - n"),
        _ => String::new(),
    }
}

fn subtraction_rules(rng: &mut Rng) -> String {
    let (set, other) = (amounts(rng), amounts(rng));
    let moves = match rng.u32(0..7) {
        0 => format!("move (n - k) for k in {set}; play misere"),
        1 => format!("move (n - k) for k in {set}; win if n == {}", rng.u32(0..9)),
        2 => format!("left (n - k) for k in {set}; right (n - k) for k in {other}"),
        3 => format!("left (n - k) for k in {set}; right (n - k) for k in {other}; play misere"),
        4 => format!("play scoring; move (n - k) score k for k in {set}"),
        5 => format!("play scoring; move (n - k) score 3 - k for k in {set}; move (n - k) score 1 for k in {other}"),
        _ => format!("move (n - k) for k in {set}"),
    };
    format!("game g(n); {moves}{}", quirk(rng))
}

fn splitting_rules(rng: &mut Rng) -> String {
    let (taken, least) = (rng.u32(1..4), rng.u32(0..4));
    let range = match rng.u32(0..5) {
        0 => format!("{least}..n - {taken} - {least}"),
        1 => format!("{least}..(n - {taken})/2"),
        2 => format!("(n - {taken})/2..n - {taken} - {least}"),
        3 => format!("{least}..n if 2*a <= n - {taken}"),
        _ => format!("{least}..n - {taken} - {}", rng.u32(0..4)),
    };
    let take = format!("move (n - k) for k in {}", amounts(rng));
    format!("game g(n); {take}; move (a) + (n - {taken} - a) for a in {range}{}", quirk(rng))
}

fn moves(solution: &Solution, player: Player) -> BTreeSet<Sum> {
    let sorted = |mut to: Sum| {
        to.sort();
        to
    };
    solution.moves[player].iter().map(|found| sorted(found.to.clone())).collect()
}

fn agrees(rules: &Rules, found: &Analysis, heaps: &[u64]) {
    let context = Context::default();
    let position: Sum = heaps.iter().map(|&heap| Position::from_iter([Int::from(heap)])).collect();
    let Some(by_proof) = found.pattern().unwrap().solve(rules, &position, &context).unwrap() else {
        return assert!(heaps.len() > 1);
    };
    let by_search = solve(rules, &position, &context).unwrap();
    let facts = |solution: &Solution| (solution.first, solution.grundy.clone(), solution.stops.clone());
    assert_eq!(facts(&by_proof), facts(&by_search), "{} at {heaps:?}", rules.source.text);
    for player in Player::BOTH {
        let (listed, all) = (moves(&by_proof, player), moves(&by_search, player));
        let is_right = listed == all || (by_proof.more_moves && !listed.is_empty() && listed.is_subset(&all));
        assert!(is_right, "{} at {heaps:?}: {listed:?} against {all:?}", rules.source.text);
    }
}

#[test]
fn subtraction_games_agree_with_search() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let game = game(&subtraction_rules(&mut rng));
        let rules = game.rules().unwrap();
        let found = analyze(&game, &Request::default(), &Context::default()).unwrap();
        assert_eq!(found.status, Status::Proved, "{}: {found}", rules.source.text);
        let far = found.period.map_or(0, |found| 3 * (found.preperiod + found.period)) + 150;
        for heaps in [&[rng.u64(0..12)][..], &[rng.u64(0..40)], &[far + rng.u64(0..50)], &[far, rng.u64(0..30), 7, 7]] {
            if heaps.len() == 1 || mexly::Ruleset::conventions(rules).has_grundy_values() {
                agrees(rules, &found, heaps);
            }
        }
    }
}

#[test]
fn splitting_games_agree_with_search() {
    let mut rng = Rng::with_seed(2);
    let mut proved = 0;
    for _ in 0..60 {
        let game = game(&splitting_rules(&mut rng));
        let found = analyze(&game, &Request::default(), &within(120)).unwrap();
        assert!(!found.to_string().contains("fault in mexly"), "{}: {found}", game.rules().unwrap().source.text);
        let Some(period) = found.period.filter(|found| found.preperiod + found.period < 70) else { continue };
        if found.status == Status::Proved {
            proved += 1;
            let far = 4 * (period.preperiod + period.period) + 60;
            agrees(game.rules().unwrap(), &found, &[far + rng.u64(0..20)]);
            agrees(game.rules().unwrap(), &found, &[rng.u64(0..60), rng.u64(0..20)]);
        }
    }
    assert!(proved >= 5, "{proved}");
}

/// Multiplying every amount by c turns G(n) into G(n / c), and takes the way for large amounts.
#[test]
fn scaled_games_agree_with_small_ones() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let members: Vec<u64> = (0..rng.u32(1..5)).map(|_| rng.u64(1..14)).collect();
        let play = if rng.bool() { "normal" } else { "misere" };
        let period = |scale: u64| {
            let set = members.iter().map(|member| (member * scale).to_string()).collect::<Vec<_>>().join(", ");
            let found = crate::analysis(&format!("game g(n); play {play}; move (n - k) for k in {{{set}}}"));
            assert_eq!(found.status, Status::Proved, "{set}: {found}");
            found.period.map(|found| (found.preperiod / scale, found.period / scale))
        };
        assert_eq!(period(1_000_000_007), period(1), "{members:?}");
    }
}

#[test]
fn counts_agree_with_counting() {
    let (mut rng, context) = (Rng::with_seed(4), Context::default());
    for turn in 0..60 {
        let game = game(&format!("game g(n); move (n - k) for k in {}{}", amounts(&mut rng), quirk(&mut rng)));
        let rules = game.rules().unwrap();
        let found = analyze(&game, &Request::default(), &context).unwrap();
        let pattern = found.pattern().unwrap();
        let filter = rules.compile_condition("n % 3 != 1 or n < 20", "filter", &[], &context).unwrap().term;
        let sum = rules.compile_expression("n / 2 + max(n, 30)", "sum", &[], &context).unwrap().term;
        let (first, last) = (rng.u64(0..60), rng.u64(60..700));
        let census = CountQuery {
            region: &Region { axes: vec![Axis::Range { first, last }] },
            filter: (turn % 3 == 1).then_some(&filter),
            p_positions_only: rng.bool(),
            sum: (turn % 3 != 0).then_some(&sum),
        };
        let (mut positions, mut p_positions, mut values, mut total) = (0, 0, Int::ZERO, Int::ZERO);
        for heap in first..=last {
            let position = Position::from_iter([Int::from(heap)]);
            let solution = pattern.solve(rules, &position.clone().into(), &context).unwrap().unwrap();
            let losing = solution.outcome() == Some(Outcome::P);
            let mut evaluator = Evaluator::new(rules, &position, &context);
            if (losing || !census.p_positions_only)
                && census.filter.is_none_or(|filter| evaluator.holds(filter).unwrap())
            {
                (positions, p_positions) = (positions + 1, p_positions + u32::from(losing));
                (values, total) = (values + solution.grundy.unwrap(), total + evaluator.int(&sum).unwrap());
            }
        }
        let counts = pattern.count(rules, &census, &context).unwrap().unwrap();
        assert_eq!((counts.positions, counts.p_positions), (positions.into(), p_positions.into()));
        assert_eq!((counts.sum_of_values, counts.sum), (Some(values), census.sum.map(|_| total)));
    }
}
