//! Arguments that a person can follow: what is found, that its moves win, and what the checker rejects.

use fastrand::Rng;
use mexly_check::automatic::{Argument, Change, CheckedArgument, Reply};
use mexly_check::periodic::{Induction, Measure};
use mexly_check::{Checked, Failure, ProvedQuantity, Verdict};
use mexly_context::{Context, Player, Work};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_prove::statement::FullStatement;
use mexly_prove::{Finding, argument};
use mexly_rules::{Position, Rules, options};
use mexly_solve::Fate;
use mexly_solve::search::Solver;

use crate::{checked, find, patient, prove, rules};

const KING: &str = "game g(x, y); symmetric x, y; move (x - 1, y); move (x - 1, y - 1)";
const MISERE_ROOK: &str = "game g(x, y); symmetric x, y; play misere; move (x - k, y) for k in 1..";
const YAMA: &str = "game g(x, y); symmetric x, y; move (x - k, y + 1) for k in 2..";

fn argument_for(rules: &Rules, checked: &Checked) -> Option<CheckedArgument> {
    let statement = FullStatement::of_theorem(rules, checked.theorem()).unwrap();
    match argument::find(rules, &statement, &checked.certificate().proof, &patient().with_work_limit(Work::seconds(5)))
    {
        Err(error) if error.is_out_of_reach() => None,
        found => found.unwrap(),
    }
}

fn argued(game: &str) -> (Rules, CheckedArgument) {
    let rules = rules(game);
    let found = argument_for(&rules, &prove(&rules, ProvedQuantity::Outcomes).0);
    (rules, found.unwrap_or_else(|| panic!("{game}\nhas no argument")))
}

/// Plays by the argument's own texts, at positions up to `most`, and returns how many winning moves that made.
fn moves_that_win(rules: &Rules, checked: &CheckedArgument, most: u64, random: &mut Rng) -> usize {
    let (context, mut solver, mut wins) = (&patient(), Solver::new(rules), 0);
    let mut loses =
        |heaps: &Position| solver.solve(&heaps.clone().into(), context).unwrap().first[Player::Left] == Fate::Lose;
    for _ in 0..40 {
        let mut heaps = Position::from_iter(rules.coordinates.iter().map(|_| Int::from(random.u64(..=most))));
        for class in checked.symmetry() {
            let mut falling = Vec::from_iter(class.iter().map(|&axis| heaps[axis].clone()));
            falling.sort_by(|a, b| b.cmp(a));
            class.iter().zip(falling).for_each(|(&axis, heap)| heaps[axis] = heap);
        }
        if !rules.exists(&heaps, context).unwrap() {
            continue;
        }
        let place = format!("{}\nat {heaps:?}", rules.source.text);
        let holds = |text: &str| rules.compile_condition(text, "", &[], context)?.holds(rules, &heaps, &[], context);
        let value =
            |text: &String| rules.compile_expression(text, "", &[], context)?.value(rules, &heaps, &[], context);
        let (is_good, moves) =
            (holds(checked.condition()).unwrap(), options(rules, &heaps, Player::Left, context).unwrap());
        assert_eq!(is_good, loses(&heaps), "{place}");
        let Argument { lost, won, replies, .. } = checked.argument();
        assert_eq!(moves.is_empty(), lost.iter().chain(won).any(|end| holds(end).unwrap()), "{place}");
        if !is_good && !moves.is_empty() {
            let reply = replies.iter().find(|reply| reply.when.iter().all(|when| holds(when).unwrap())).unwrap();
            let target = Position::from_iter(reply.target.iter().map(|text| value(text).unwrap()));
            assert!(moves.iter().any(|option| option.to.single() == Some(&target)) && loses(&target), "{place}");
            assert!(reply.facts.iter().all(|fact| holds(fact).unwrap()), "{place}");
            wins += 1;
        }
    }
    wins
}

#[test]
fn games_of_each_shape_get_the_expected_reasons() {
    let boxes = "game g(a, b); symmetric a, b; require a > 0 and b > 0; move (k, a - k) for k in 1..a - 1";
    let ryuo = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - 1, y - 1)";
    let cycle = "game g(a, b, c); symmetric a, b, c; move (a - i, b - j, c) for i in 1.., j in 0..";
    for (game, words) in [
        (YAMA, "The move lowers x - y by at least 3, so x' - y' <= -2, which is not good."),
        (KING, "If x % 2 == 1 and y % 2 == 1: move to (x - 1, y - 1)."),
        (MISERE_ROOK, "play is over and the player to move has won."),
        (boxes, "The move makes a' + b' == a, so (a' + b') % 2 == 1"),
        (ryuo, "The move lowers x + y by 2, so (x' + y') % 3 == 1"),
        (cycle, "Take i = a - c and j = b - c in (a - i, b - j, c), which leads to (c, c, c)."),
        ("game g(n); move (n - 2^k) for k in 0..", "The move lowers n by 1 or 2 modulo 3"),
        (
            "game g(x, y); move (x, y - k) for k in 1..3; move (x - 1, y); move (x - 2, y - 1); lose if x + y <= 2",
            "for k in 1..3, with k = 2:",
        ),
        ("euclid", "x % y + y <= y/phi + y == phi*y < x"),
        ("euclid:misere", "Recall that phi^2 == phi + 1"),
        (
            "game g(p, q); require p > 0 and q > 0; move (p - q*m, q) for m in 1..; move (p, q - m*p) for m in 1..",
            "p - q < (phi - 1)*q == q/phi",
        ),
    ] {
        let (rules, checked) = argued(game);
        let text = argument::in_words(&rules, &checked).unwrap().join("\n");
        assert!(Vec::from_iter(text.split_whitespace()).join(" ").contains(words), "{text}");
        let most = if rules.coordinates.len() > 2 { 15 } else { 70 };
        assert!(moves_that_win(&rules, &checked, most, &mut Rng::with_seed(0)) > 0, "{game}");
    }
}

#[test]
fn a_pattern_that_is_not_linear_gets_none() {
    for game in ["wythoff", "halve-at-most", "laskers-nim"].map(rules) {
        let about =
            if game.moves.iter().any(|rule| rule.splits()) { ProvedQuantity::Values } else { ProvedQuantity::Outcomes };
        assert!(argument_for(&game, &prove(&game, about).0).is_none(), "{}", game.name);
    }
}

#[test]
fn the_moves_of_random_arguments_win() {
    let moves = [
        "move (x - #, y)",
        "move (x, y - #)",
        "move (x - #, y - #)",
        "move (x - k, y) for k in 1..",
        "move (x - k, y) for k in 1..#",
        "move (x, y - k) for k in #..",
        "move (x - # - 1, y + 1)",
        "move (x - 2*k - 1, y) for k in 0..",
        "move (x - k, y) for k in 1.. if x > y",
    ];
    let extras = ["", "", "", "play misere", "lose if x + y <= #", "win if x == 0", "require x != y"];
    let (mut found, mut wins) = (0, 0);
    for seed in 0..16 {
        let mut random = Rng::with_seed(seed);
        let mut lines =
            vec!["game g(x, y)", ["", "symmetric x, y"][random.usize(..2)], extras[random.usize(..extras.len())]];
        lines.extend((0..2).map(|_| moves[random.usize(..moves.len())]));
        let text =
            String::from_iter(lines.join("\n").chars().map(|c| if c == '#' { random.char('1'..='3') } else { c }));
        let game = rules(&text);
        let finding =
            find(&game, ProvedQuantity::Outcomes, None, &Context::default().with_work_limit(Work::seconds(1)));
        let Finding::Proof { .. } = finding else { continue };
        let Some(argument) = argument_for(&game, &checked(&game, None, finding).0) else { continue };
        (found, wins) = (found + 1, wins + moves_that_win(&game, &argument, 80, &mut random));
    }
    assert!(found >= 10 && wins >= 150, "{found} arguments made {wins} moves");
}

/// What the checker says of the honest argument after a change, with the condition and its kinds as given.
fn verdict(rules: &Rules, good: (&str, &[String]), argument: Argument) -> Verdict<CheckedArgument> {
    let system = if good.0.contains("phi") { Numeration::ZECKENDORF } else { Numeration::BINARY };
    CheckedArgument::new(rules, (system, &[], None), good, &patient(), |_| Ok(argument))
}

#[test]
fn forged_steps_are_rejected() {
    type Forgery = (fn(&mut Argument), &'static str);
    fn falls(by: [Option<i64>; 2]) -> Vec<Change> {
        vec![Change::Falls { quantity: "x - y".into(), modulus: None, by: vec![by] }]
    }
    let of_yama: &[Forgery] = &[
        (|it| it.identities.push("x + y > 0".into()), "a fact is false"),
        (|it| it.rank = vec!["x".into()], "raises the rank"),
        (|it| it.lost = Some("x + y <= 1".into()), "play ends elsewhere"),
        (|it| it.won = it.lost.take(), "play ends elsewhere"),
        (|it| it.exits.clear(), "the exits miss"),
        (|it| it.exits[0].when = Some("x != 10^6".into()), "the exits miss"),
        (|it| it.exits[0].amounts = vec!["2".into()], "the exits miss"),
        (|it| it.exits[0].rule = 2, "no such rule"),
        (|it| it.exits[0].kind = Some(1), "no such kind"),
        (|it| it.exits[0].facts = vec!["x == y".into()], "a fact is false"),
        (|it| it.exits[0].changes = falls([Some(4), None]), "another change"),
        (|it| it.exits[0].changes = falls([Some(3), Some(10_000)]), "another change"),
        // True, but too weak to be the reason.
        (|it| it.exits[0].changes = falls([Some(1), None]), "may keep the condition"),
        (|it| it.exits[0].after = vec!["x - y <= -3".into()], "may lead elsewhere"),
        (|it| it.exits[0].after = vec!["x < y".into()], "does not rule out"),
        (|it| (it.exits[0].changes, it.exits[0].after) = Default::default(), "a move is possible"),
        (|it| it.replies[0].when = Some("x != 10^6".into()), "the replies miss"),
        (|it| it.replies[0].facts = vec!["y > 0".into()], "a fact is false"),
        (|it| it.replies[0].amounts = vec!["x - y - 1".into()], "not as stated"),
        (|it| it.replies[0].amounts.clear(), "number of amounts"),
        (|it| it.replies[0].rule = 1, "not as stated"),
        (|it| it.replies[0].target = vec!["y".into(), "y".into()], "not as stated"),
        (|it| it.replies[0].target.truncate(1), "number of coordinates"),
        // It reaches a good position, but k may be 1.
        (
            |it| (it.replies[0].amounts[0], it.replies[0].target[0]) = ("x - y - 1".into(), "y + 1".into()),
            "not as stated",
        ),
        // It is a move, but to a position that is not good.
        (|it| (it.replies[0].amounts[0], it.replies[0].target[0]) = ("2".into(), "x - 2".into()), "not as stated"),
        (|it| it.replies[0].when = Some("x > y # or not".into()), "comment"),
    ];
    let of_rook: &[Forgery] = &[
        (|it| it.replies[0].kind ^= 1, "not as stated"),
        (|it| it.exits.iter_mut().for_each(|exit| exit.after.truncate(1)), "a kind is not ruled out"),
        (|it| it.exits.iter_mut().for_each(|exit| exit.after.reverse()), "does not rule out"),
    ];
    let of_euclid: &[Forgery] = &[
        (|it| it.identities[0] = "phi^2 == phi + 2".into(), "a fact is false"),
        (|it| it.exits[0].facts[0] = "2*x < 3*y".into(), "a fact is false"),
        (|it| it.replies.iter_mut().for_each(|reply| reply.target[0] = "x % y".into()), "not as stated"),
        (|it| it.replies.iter_mut().for_each(|reply| reply.when = None), "not as stated"),
        // It is good, but no multiple of y away.
        (|it| it.replies = vec![Reply { target: vec!["y".into(), "y".into()], ..Reply::default() }], "not as stated"),
        (|it| it.replies[0].amounts = vec!["1".into()], "cannot be read"),
    ];
    for (game, forgeries) in [(YAMA, of_yama), (MISERE_ROOK, of_rook), ("grossman-euclid", of_euclid)] {
        let (rules, honest) = argued(game);
        let good = (honest.condition(), honest.kinds());
        assert!(verdict(&rules, good, honest.argument().clone()).is_ok(), "{game}");
        for (number, (forge, reason)) in forgeries.iter().enumerate() {
            let mut forged = honest.argument().clone();
            forge(&mut forged);
            let verdict = verdict(&rules, good, forged).map(drop);
            assert!(
                matches!(&verdict, Err(Failure::Rejected(why)) if why.contains(reason)),
                "{game}, {number}: {verdict:?}"
            );
        }
    }
}

#[test]
fn an_argument_holds_only_for_its_own_game_and_condition() {
    let (king, honest) = argued(KING);
    let rejects = |rules: &Rules, condition: &str, kind: &str| {
        matches!(verdict(rules, (condition, &[kind.into()]), honest.argument().clone()), Err(Failure::Rejected(_)))
    };
    let (even, lopsided) = (honest.condition(), "x % 2 == 0 and y % 2 == 0 and x >= y");
    assert!(!rejects(&king, even, even));
    assert!(rejects(&king, lopsided, lopsided) && rejects(&king, "x % 2 == 0", even));
    for more in ["play misere", "block 1", "move (x - 2, y) if x == 10^6", "require x <= y + 7"] {
        assert!(rejects(&rules(&format!("{KING}; {more}")), even, even), "{more}");
    }
}

#[test]
fn symmetry_is_read_from_what_the_rules_do() {
    let rook = "game g(x, y); move (x - k, y) for k in 1..; move (x, j) for j in 0..y - 1";
    let shape = |more: &str| {
        let (_, checked) = argued(&format!("{rook}; {more}"));
        (checked.symmetry().to_vec(), checked.argument().exits.len())
    };
    assert_eq!(shape(""), (vec![vec![0, 1]], 1));
    // Each leaves the P-positions as they were.
    assert_eq!([shape("move (x - 2, y - 1)"), shape("win if x == y + 9")], [(vec![], 3), (vec![], 2)]);
}

#[test]
fn a_table_of_remainders_needs_a_true_period() {
    let game = rules("game g(n); move (n - k) for k in {2, 4, 7}");
    let steps = |measure, preperiod, period| {
        Some(Induction::new(&game, measure, preperiod, period, &patient()).ok()?.steps().len())
    };
    assert_eq!(steps(Measure::Grundy, 8, 3), Some(3));
    assert_eq!([steps(Measure::Grundy, 0, 3), steps(Measure::Outcome, 8, 2), steps(Measure::Lead, 8, 3)], [None; 3]);
}
