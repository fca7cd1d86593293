//! The theorems against the searches, and the searches against the plain solver and an independent program.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use mexly_context::{Context, Player};
use mexly_numbers::Int;
use mexly_rules::{Argument, Ruleset, Sum};
use mexly_solve::Fate;
use mexly_solve::search::Solver;

use super::board::{Hanoi, State, Step, Turn};
use super::verdict::{Bound, Line, Verdict};

fn game(disks: usize, pegs: usize, ending: usize, weights: &str, misere: bool) -> Hanoi {
    let values = [disks.to_string(), pegs.to_string(), ending.to_string(), weights.to_owned()];
    Hanoi::new(&values.map(|value| Argument { name: None, value }), misere, &Context::default()).unwrap()
}

fn start(hanoi: &Hanoi) -> Turn {
    Turn { state: hanoi.start(), lead: Int::ZERO }
}

/// Every state that play reaches, and each of them again with no disk just moved.
fn all_states(hanoi: &Hanoi) -> Vec<State> {
    let (mut states, mut seen, mut done) = (vec![hanoi.start()], HashSet::new(), 0);
    while let Some(state) = states.get(done).cloned() {
        let fresh = (!state.is_tower()).then(|| State { last: None, ..state.clone() });
        states.extend(hanoi.moves(&state).map(|(_, next)| next).chain(fresh).filter(|next| seen.insert(next.clone())));
        done += 1;
    }
    states
}

/// Plays a line out, to see that it is legal, as long as it says, and ends as `fate` says.
fn replay(hanoi: &Hanoi, turn: &Turn, line: Line, fate: Fate) -> usize {
    let (mut turn, mut length) = (turn.clone(), 0);
    for step in line.steps {
        assert!(hanoi.moves(&turn.state).any(|(legal, _)| legal == step), "{step} at {turn:?}");
        (turn, length) = (hanoi.play(&turn, step), length + 1);
    }
    assert!(turn.state.is_over() && line.length == length.into());
    let ending = hanoi.ending(Sum::from(&turn).single().unwrap(), &Context::default()).unwrap();
    let wins = ending.map(|ending| ending.is_win_for(Player::Left, hanoi.conventions().play) == (length % 2 == 0));
    assert_eq!(wins.map_or(Fate::Draw, Fate::from_win), fate);
    length
}

/// What two correct methods must agree on: the fate, the length, the best lead and the winning moves.
type Essence = (Fate, Option<usize>, Option<Bound>, Vec<(u8, u8)>);

fn essence(hanoi: &Hanoi, turn: &Turn, verdict: Verdict) -> Essence {
    let Verdict { fate, winning, mut line, best_lead } = verdict;
    if let (Fate::Win, Some(first)) = (fate, line.as_mut().and_then(Line::first)) {
        assert_eq!(first, winning[0]);
    }
    let mut moves: Vec<_> = winning.iter().map(|step| (step.from, step.to)).collect();
    moves.sort_unstable();
    (fate, line.map(|line| replay(hanoi, turn, line, fate)), best_lead, moves)
}

/// The table was computed by an independent Python program.
#[test]
fn search_and_theorems_give_the_expected_table() {
    let context = Context::default();
    for row in include_str!("expected.tsv").lines().skip(1) {
        let fields: Vec<&str> = row.split('\t').collect();
        let weights = if fields[0] == "scoring" { fields[4..7].join(",") } else { "none".to_owned() };
        let [pegs, disks, ending] = [fields[1], fields[2], &fields[3][2..]].map(|field| field.parse().unwrap());
        let hanoi = game(disks, pegs, ending, &weights, false);
        let turn = start(&hanoi);
        let verdicts = [Some(hanoi.by_search(&turn, &context).unwrap()), hanoi.by_theorem(&turn, &context).unwrap()];
        assert!(verdicts[1].is_some() || disks < 3);
        for verdict in verdicts.into_iter().flatten() {
            let (fate, length, best_lead, _) = essence(&hanoi, &turn, verdict);
            let outcome = match (fate, length) {
                (Fate::Win, _) => "first",
                (Fate::Lose, _) => "second",
                (_, Some(_)) => "tie",
                (_, None) => "draw",
            };
            let lead = best_lead.map(|lead| if let Bound::At(lead) = lead { lead.to_string() } else { "inf".into() });
            let [length, lead] = [length.map(|length| length.to_string()), lead].map(|text| text.unwrap_or("-".into()));
            assert_eq!([outcome, &length, &lead], fields[7..], "{row}");
        }
    }
}

#[test]
fn the_theorems_hold_from_every_position_on_three_pegs() {
    let (mut random, context) = (fastrand::Rng::with_seed(1), Context::default());
    for (disks, ending) in (2..=5).flat_map(|disks| (1..=5).map(move |ending| (disks, ending))) {
        let weights = [(); 3].map(|()| random.i32(-3..=3).to_string()).join(",");
        for weights in ["none", "-1,-1,-1", &weights] {
            let hanoi = game(disks, 3, ending, weights, false);
            let mut states = all_states(&hanoi);
            random.shuffle(&mut states);
            for state in states.into_iter().take(if weights == "none" { 150 } else { 25 }) {
                let turn = Turn { state, lead: if weights == "none" { Int::ZERO } else { random.i32(-6..=6).into() } };
                let Some(theorem) = hanoi.by_theorem(&turn, &context).unwrap() else { continue };
                let search = hanoi.by_search(&turn, &context).unwrap();
                assert_eq!(essence(&hanoi, &turn, theorem), essence(&hanoi, &turn, search), "{hanoi:?} {turn:?}");
            }
        }
    }
}

#[test]
fn the_search_agrees_with_the_plain_solver() {
    let context = Context::default();
    let sizes = [(1, 3), (2, 3), (3, 3), (2, 4), (3, 4), (2, 5)];
    // With one or two disks no cycle changes the lead, so the plain solver can finish scoring games too.
    for (weights, misere) in [("none", false), ("none", true), ("2,-1,1/2", false), ("0,0,0", false)] {
        for ((disks, pegs), ending) in sizes.into_iter().flat_map(|size| (1..=5).map(move |ending| (size, ending))) {
            if disks == 1 && (2..=3).contains(&ending) || weights != "none" && (disks > 2 || pegs > 3) {
                continue;
            }
            let hanoi = game(disks, pegs, ending, weights, misere);
            let mut solver = Solver::new(&hanoi);
            for state in all_states(&hanoi).into_iter().step_by(disks) {
                let turn = Turn { state, lead: Int::ZERO };
                let plain = solver.solve(&Sum::from(&turn), &context).unwrap();
                let (fate, _, _, winning) = essence(&hanoi, &turn, hanoi.by_search(&turn, &context).unwrap());
                assert_eq!(
                    (fate, winning.len()),
                    (plain.first[Player::Left], plain.moves[Player::Left].len()),
                    "{turn:?}"
                );
            }
        }
    }
}

/// The formulas are Chappelon, Larsson and Matsuura's.
#[test]
fn lengths_and_leads_follow_the_published_formulas() {
    let context = Context::default();
    let power = Int::ONE << 3000;
    for (ending, length) in (1..).zip([&power - 1, &power + 7, 7.into(), &power - 1, 7.into()]) {
        let hanoi = game(3000, 3, ending, "none", false);
        assert_eq!(hanoi.by_theorem(&start(&hanoi), &context).unwrap().unwrap().line.unwrap().length, length);
    }
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let [a, b, c] = [(); 3].map(|()| random.i32(-9..=9));
        let hanoi = game(2, 3, 1, &format!("{a},{b},{c}"), false);
        let best = Bound::At((a + c - b).max(3 * b - a - c).into());
        assert_eq!(hanoi.by_search(&start(&hanoi), &context).unwrap().best_lead, Some(best));
    }
}

#[test]
fn positions_read_back_and_impossible_ones_are_refused() {
    let (hanoi, context) = (game(4, 3, 2, "1/2,0.25,-3", false), Context::default());
    for (state, lead) in all_states(&hanoi).into_iter().zip(-20..) {
        let sum = Sum::from(&Turn { state, lead: lead.into() });
        assert_eq!(hanoi.parse_position(&hanoi.format_position(&sum), &context).unwrap(), sum);
    }
    let read = |text: &str| hanoi.parse_position(text, &context).map(|sum| hanoi.format_position(&sum));
    assert_eq!(read(" 4 3 2 | - | 1\r\nlast=1 lead=0.5").unwrap(), "2..4/0/1 last=1 lead=1/2");
    let faults = [
        ("1..4/0", "3 pegs"),
        ("1..3/0/0", "disk 4 is on no peg"),
        ("1..4/2/0", "twice"),
        ("1..5/0/0", "not one of the disks"),
        ("2..4/0/1 last=3", "cannot just have moved"),
        ("0/1..4/0", "does not allow"),
        ("lead=1/3", "multiple of 1/4"),
        ("lead=1/0", "not a number"),
        ("last=1 last=1", "twice"),
        ("first=1", "no part"),
    ];
    for (text, cause) in faults {
        assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

/// By Dijkstra's method: the least cost of the transfer, and the fewest moves at that cost.
fn cheapest_by_search(hanoi: &Hanoi) -> (Int, usize) {
    let mut queue = BinaryHeap::from([Reverse((Int::ZERO, 0, hanoi.start().pegs))]);
    let mut seen = HashSet::new();
    loop {
        let Reverse((cost, length, pegs)) = queue.pop().unwrap();
        if pegs.iter().all(|&peg| peg == 3) {
            return (cost, length);
        }
        if seen.insert(pegs.clone()) {
            let state = State { pegs, ..hanoi.start() };
            let after = |step: Step| Reverse((&cost + hanoi.score(step), length + 1, state.after(step).pegs));
            queue.extend(hanoi.shifts(&state).into_iter().map(after));
        }
    }
}

#[test]
fn puzzles_are_solved_as_well_as_a_search_can() {
    let (mut random, context) = (fastrand::Rng::with_seed(3), Context::default());
    let plain = (1..=6).flat_map(|disks| (3..=5).map(move |pegs| (disks, pegs, "none".to_owned())));
    let mut weights = || [(); 3].map(|()| (random.u32(..40) >> random.u32(..5)).to_string()).join(",");
    for (disks, pegs, weights) in plain.chain((0..100).map(|index| (1 + index % 5, 3, weights()))) {
        let hanoi = game(disks, pegs, 1, &weights, false);
        let transfer = hanoi.puzzle(&context).unwrap().unwrap();
        let (mut state, mut cost, mut length) = (hanoi.start(), Int::ZERO, 0);
        for step in transfer.line.steps {
            assert!(hanoi.shifts(&state).contains(&step));
            (state, cost, length) = (state.after(step), cost + hanoi.score(step), length + 1);
        }
        assert!(state.pegs.iter().all(|&peg| peg == 3) && transfer.line.length == length.into());
        assert_eq!(transfer.cost.unwrap_or_default(), cost.clone().into());
        assert_eq!((cost, length), cheapest_by_search(&hanoi), "{hanoi:?}");
    }
    // OEIS A007664.
    let line = game(20, 4, 1, "none", false).puzzle(&context).unwrap().unwrap().line;
    assert_eq!((line.length, line.steps.count()), (289.into(), 289));
    assert!(game(2, 3, 1, "1,-1,1", false).puzzle(&context).unwrap().is_none());
}
