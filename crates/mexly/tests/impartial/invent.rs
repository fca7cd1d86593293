//! Invented rules are read back and solved plainly.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly::invent::{Invention, Wanted};
use mexly::rules::Rules;
use mexly::solve::search::Solver;
use mexly::{Context, Int, Result, Ruleset};

type Positions = BTreeSet<Vec<u32>>;

fn board(heaps: usize, last: u32) -> Vec<Vec<u32>> {
    let side = last + 1;
    (0..side.pow(heaps as u32))
        .map(|index| (0..heaps as u32).map(|heap| index / side.pow(heap) % side).collect())
        .collect()
}

fn text_of(wanted: Result<Wanted>) -> Option<String> {
    match wanted.unwrap().invent(&Context::default()).unwrap() {
        Invention::Rules { text, .. } => Some(text),
        Invention::Impossible { .. } => None,
    }
}

fn p_positions(text: &str, heaps: usize, last: u32) -> Positions {
    let rules = Rules::parse(text).unwrap();
    let mut solver = Solver::new(&rules);
    let mut is_lost = |position: &Vec<u32>| {
        let position: Vec<Int> = position.iter().map(|&heap| heap.into()).collect();
        solver.grundy(&position, &Context::default()).unwrap() == Some(0)
    };
    board(heaps, last).into_iter().filter(|position| is_lost(position)).collect()
}

fn from_list(list: &str) -> Result<Wanted> {
    Wanted::from_list(list, "wanted.txt", None, false, &Context::default())
}

#[test]
fn slopes_give_their_beatty_pairs() {
    use std::f64::consts::{E, FRAC_PI_2, SQRT_2};
    let context = Context::default();
    let slopes = [("sqrt(2)", SQRT_2), ("2 + sqrt(2)", SQRT_2), ("1.5707963", FRAC_PI_2), ("1.718281...", E - 1.0)];
    for (slope, alpha) in slopes {
        let text = text_of(Wanted::from_slope_text(slope, 30, &context)).unwrap();
        let pairs = (0..30).map(|n| [alpha, alpha / (alpha - 1.0)].map(|slope| (f64::from(n) * slope) as u32));
        let expected = pairs.filter(|[_, y]| *y <= 30).flat_map(|[x, y]| [vec![x, y], vec![y, x]]);
        assert_eq!(p_positions(&text, 2, 30), expected.collect(), "{slope}");
        assert!(text.contains("by the star operator.\n"));
        assert!(Rules::parse(&text).unwrap().parse_position("31 3", &context).is_err());
    }
}

#[test]
fn the_star_of_the_wythoff_pairs_is_the_known_one() {
    let text = text_of(Wanted::from_slope_text("phi", 12, &Context::default())).unwrap();
    assert!(text.contains("(1, 1), (3, 3), (3, 4), (4, 4), (6, 6), (8, 8), (8, 9), (8, 12),"), "{text}");
}

#[test]
fn unusable_slopes_are_refused() {
    for slope in ["3/2", "2", "1.5", "1.41", "sqrt(4)", "phi - 1", "0.7071", "-1.5", "pi/2", "", "1.2.3"] {
        assert!(Wanted::from_slope_text(slope, 100, &Context::default()).is_err(), "{slope}");
    }
    assert!(Wanted::from_slope_text("phi", u64::MAX, &Context::default()).is_err());
}

/// On a tiny board every set of moves can be tried, which shows exactly what is possible.
#[test]
fn rules_are_found_exactly_when_some_exist() {
    for (heaps, last) in [(1, 7), (2, 2), (3, 1)] {
        let board = board(heaps, last);
        let subset = |mask: usize| {
            board[1..].iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 == 1).map(|(_, one)| one)
        };
        let lost_with = |moves: usize| {
            board.iter().fold(Positions::new(), |mut lost, from| {
                let after = |vector: &Vec<u32>| from.iter().zip(vector).map(|(a, b)| a.checked_sub(*b)).collect();
                if !subset(moves).filter_map(after).any(|to: Vec<u32>| lost.contains(&to)) {
                    lost.insert(from.clone());
                }
                lost
            })
        };
        let masks = 0..1 << (board.len() - 1);
        let possible: BTreeSet<Positions> = masks.clone().map(lost_with).collect();
        for mask in masks {
            let wanted: Positions = subset(mask).chain(&board[..1]).cloned().collect();
            let list: String = wanted.iter().map(|position| format!("{position:?}\n")).collect();
            let text = text_of(Wanted::from_list(&list, "wanted.txt", Some(last.into()), true, &Context::default()));
            assert_eq!(text.is_some(), possible.contains(&wanted), "{list}");
            text.inspect(|text| assert_eq!(p_positions(text, heaps, last), wanted, "{text}"));
        }
    }
}

#[test]
fn the_p_positions_of_random_invariant_games_are_recovered() {
    let mut random = Rng::with_seed(7);
    for round in 0..40 {
        let moves: Vec<String> = (0..4).map(|_| format!("({}, {})", random.u32(1..6), random.u32(0..6))).collect();
        let symmetry = if round % 2 == 0 { "symmetric x, y;" } else { "" };
        let rules = format!("game g(x, y); {symmetry} move (x - a, y - b) for (a, b) in {{{}}}", moves.join(", "));
        let wanted = p_positions(&rules, 2, 14);
        let list: String = wanted.iter().map(|position| format!("{} {}\n", position[0], position[1])).collect();
        let text = text_of(Wanted::from_list(&list, "wanted.txt", Some(14), true, &Context::default())).unwrap();
        assert_eq!(p_positions(&text, 2, 14), wanted, "{rules}");
    }
}

#[test]
fn lists_read_alike_however_they_are_written() {
    let clean = text_of(from_list("1 2\n3 5\n"));
    for list in [
        "(0, 0), (1, 2), (3, 5)",
        "2 1\r\n\r\n5 3 # the second pair\r\n",
        "Wythoff pairs (up to 5)\nx;y\n\"1\";\"2\"\n;\n3;5",
        "#!\n#Pairs!\n1 2 #OK\n#4 7\n3 5",
        "[[1.0, 2.0], [3.0, 5.0]]",
        "x,y,value\n0,0,0\n0,1,1\n1,2,0\n3,5,0\n",
        "value,y,x\n0,0,0\n1,1,0\n0,2,1\n0,5,3\n",
        "x,y,grundy\n1,2,0\n1,1,2\n3,5,0.0\n",
        ",x,y\n0,1,2\n7,3,5\n",
        "1.000000000000000000e+00 2E+00\n3.00 5",
        "row,col,value\n1,2,0\n3,5,0\n",
        "index_,value_,outcome\n1,2,P\n3,5,P\n",
        "Unnamed: 0;Heap 1;Heap 2;Grundy value;\n0;1;2;0;\n1;3;5;0\n",
        "# x y value\n1 2 0\n2 2 1\n3 5 0",
        "position  value\n1 2  0\n2 2  1\n3 5  0",
        "x,y\n1,2\nx,y\n3,5",
        "1 2 # first\u{b}3 5",
        "x\ty\tOutcome\n1\t1\tN\n1\t2\tP\n3\t5\tP\n",
    ] {
        assert_eq!(text_of(from_list(list)), clean, "{list}");
    }
    assert_eq!(text_of(from_list("0 0\n1 1\n2 2")), text_of(from_list("(0, 0), (1, 1), (2, 2)")));
}

#[test]
fn bad_lists_are_refused_at_the_place() {
    for (list, place) in [
        ("1 2\n3 5 8", ":2:1"),
        ("1 2\n3 -5", ":2:3"),
        ("x,y\nNaN,2\n3,5", ":2:1"),
        ("1 2\n3 5x", ":2:3"),
        ("1,2\n#DIV/0!,5\n4,7", ":2:1"),
        ("x,y\n#N/A,#N/A\n3,5", ":2:1"),
        ("1\t#NAME?\n", ":1:3"),
        ("x,y,remoteness\n1,2,2", ":1:5"),
        ("x,y,g\n1,2,0", ":1:5"),
        ("x,y,P\n1,2,1", ":1:5"),
        ("x,y,steps,value\n1,2,2,0", ":1:5"),
        ("left,right,remoteness\n1,2,2", ":1:12"),
        ("x,y,value\ntokens,tokens,number\n1,2,0", ":2:15"),
        ("1 2\n3 5.000", ":2:3"),
        ("id,x,y,value\n7,1,2,0", ":1:1"),
        ("x,grundy,outcome\n1,2,P", ":2:1"),
        ("1 0\n2 2", ":1:1"),
        ("1. (0,0)\n2. (1,2)", ":1:1"),
        ("    x  y\n0   0  0\n8   1  2", ":1:1"),
        ("x,y,\n1,2,0", ":2:1"),
        ("x,y,value\n1,2,0\n3,5,", ":3:5"),
        ("x,y,value\n1,2\n3,5", ":1:1"),
        ("n,left_stop,right_stop,value\n1,0,0,0", ":1:3"),
        ("1 0\n2 2\n3 5\n4 7", ":1:1"),
        ("n A B\n0 0 0\n1 1 2\n2 3 5", ":2:1"),
        ("0, 2, 5, 7, 10", ":1:1"),
    ] {
        let message = from_list(list).err().unwrap().to_string();
        assert!(message.contains(&format!("wanted.txt{place}")), "{message}");
    }
    assert!(from_list("x,y\n").is_err());
    assert!(from_list("1 99999999999").err().unwrap().is_out_of_reach());
}

#[test]
fn the_reason_names_a_position_and_its_clashes() {
    let Ok(Invention::Impossible { reason }) = from_list("2\n3\n").unwrap().invent(&Context::default()) else {
        panic!()
    };
    assert!(
        reason.contains("position 1 is not wanted") && reason.contains("from the wanted 3 to the wanted 2"),
        "{reason}"
    );
}
