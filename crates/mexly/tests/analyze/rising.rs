//! Arithmetic periods, and plain periods of games that split in three, against the plain solver.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly::analyze::{Analysis, Request, Status, analyze};
use mexly::check::periodic::{HeapMoves, HeapNumbers, PeriodProof, RisingSequence};
use mexly::check::{Checked, Failure, Proof, ProvedQuantity};
use mexly::prove::CountQuery;
use mexly::rules::{Evaluator, Rules, options};
use mexly::solve::search::solve;
use mexly::solve::table::{Axis, Cell, Cells, Kernel, Plan, Quantity, Region};
use mexly::{Context, Int, Player, Position, Sum};
use serde_json::json;

use crate::certificates::rejects_changes;
use crate::{analysis, game, settle, subtraction};

const ALL_BUT: &str = "game g(n); move (n - k) for k in 1.. if k not in {8, 21, 29}";

fn heaps(sizes: &[Int]) -> Sum {
    sizes.iter().map(|size| Position::from_iter([size.clone()])).collect()
}

fn values(rules: &Rules, kernel: Kernel, count: u64) -> Option<Vec<u64>> {
    let (context, mut values) = (Context::default(), Vec::new());
    let plan = Plan::with_kernel(kernel, rules, &Region::up_to(&[count - 1]), Quantity::Values, &context).unwrap()?;
    let mut keep = |cells: Cells<'_>| {
        values.extend(cells.iter().map(|cell| if let Cell::Grundy(value) = cell { value } else { panic!("{cell:?}") }));
        Ok(())
    };
    plan.stream(&mut keep, &context).unwrap();
    Some(values)
}

fn law(found: &Analysis) -> Option<(Status, u64, u64, i64)> {
    found.period.map(|law| (found.status, law.preperiod, law.period, law.saltus))
}

/// A split in three, spelled rightly or not, beside other moves.
fn three_way_rules(rng: &mut Rng) -> String {
    let (taken, least) = (rng.u32(1..4), rng.u32(0..3));
    let mut near = || least + u32::from(rng.u32(0..6) == 0);
    let (a, b, c, rest) = (near(), near(), near(), format!("n - {taken}"));
    let loops = [
        format!("a in {a}..({rest})/3, b in a..({rest} - a)/2"),
        format!("a in {a}..n, b in {b}..n if a + b + {c} <= {rest}"),
        format!("a in {a}.., b in {b}..{rest} - a - {c}"),
        format!("a in 0..n, b in {b}..a if {rest} - a - b >= a + {}", c - least),
        format!("a in {a}..({rest})/{}, b in a..n if 2*b <= {rest} - a", rng.u32(2..5)),
    ];
    let others = ["", "; lose if n == 9", "; move (n - 2) if n > 11", "; move (a) + (n - 1 - a) for a in 1..n - 2"];
    let (loops, other) = (rng.choice(loops).unwrap(), rng.choice(others).unwrap());
    format!("game g(n); move (n - {}); move (a) + ({rest} - a - b) + (b) for {loops}{other}", rng.u32(1..4))
}

#[test]
fn splits_in_three_are_recognised_by_their_moves() {
    let (mut rng, context, mut recognised) = (Rng::with_seed(3), Context::default(), 0);
    for _ in 0..150 {
        let text = three_way_rules(&mut rng);
        let mut rules = Rules::parse(&text).unwrap();
        let Some(splits) = rules.moves[1].three_way_splits() else { continue };
        recognised += 1;
        assert_eq!(values(&rules, Kernel::ThreeWay, 45), values(&rules, Kernel::Plain, 45), "{text}");
        (rules.moves, rules.endings) = (vec![rules.moves[1].clone()], Vec::new());
        let (rest, least) = (25 - splits[0].taken, splits[0].least_part);
        let triples = (least..=rest / 3).flat_map(|a| (a..=(rest - a) / 2).map(move |b| [a, b, rest - a - b]));
        let parts = |sum: &Sum| {
            let all = sum.parts.iter().flat_map(|part| vec![part.position[0].clone(); part.copies as usize]);
            let mut sizes = Vec::from_iter(all.filter(|size| !size.is_zero()));
            sizes.sort();
            sizes
        };
        let listed = options(&rules, &[25.into()], Player::Left, &context).unwrap();
        let expected = BTreeSet::from_iter(triples.map(|triple| parts(&heaps(&triple.map(Int::from)))));
        assert_eq!(BTreeSet::from_iter(listed.iter().map(|option| parts(&option.to))), expected, "{text}");
    }
    assert!((60..140).contains(&recognised), "{recognised}");
}

#[test]
fn the_kernel_agrees_with_compiled_moves() {
    for code in ["0.3F3", "0.F6", "C.8", "0.2048", "0.e"] {
        let game = game(code);
        let [fast, general] = [Kernel::ThreeWay, Kernel::Compiled].map(|by| values(game.rules().unwrap(), by, 260));
        assert_eq!(fast.unwrap(), general.unwrap(), "{code}");
    }
}

#[test]
fn arithmetic_periods_are_proved() {
    for (spec, preperiod, period, saltus) in
        [("0.3F3", 0, 10, 5), ("0.39C", 8, 5, 4), ("0.3f", 0, 6, 3), ("0.338", 1, 17, 6), (ALL_BUT, 0, 2784, 928)]
    {
        let found = analysis(spec);
        assert_eq!(law(&found), Some((Status::Proved, preperiod, period, saltus)), "{spec}: {found}");
        let json = found.to_json();
        assert!(json["kind"] == "arithmetic-periodic" && found.latex().unwrap().contains("saltus"), "{spec}");
        let formulas = [json["formula"].as_str().unwrap(), json["value_formula"].as_str().unwrap(), ""];
        assert_eq!(settle(spec, formulas, &Context::default()).unwrap().status, Status::Proved, "{spec}");
    }
    assert_eq!(analysis("0.3F3").to_json()["value_formula"], "n % 5 + 5*(n/10)");
    assert_eq!(law(&analysis("0.B79")), Some((Status::Proved, 304, 4, 0)));
}

#[test]
fn claims_are_settled_far_out() {
    let refuted = |claim| settle("0.39C", claim, &Context::default()).unwrap().counterexample;
    assert_eq!(refuted(["n in {0, 3, 6, 10^6}", "", ""]).as_deref(), Some("1000000"));
    assert_eq!(refuted(["", "4*(n/5) - 2 + n/10^6", "n % 5 == 2 and n > 8"]).as_deref(), Some("1000002"));
    let with_value = |losing: &str| {
        let claim = mexly::analyze::Claim { losing: Some(losing.into()), grundy: Some(5000), ..Default::default() };
        analyze(&game("0.3F"), &Request { claim: Some(claim), ..Request::default() }, &Context::default()).unwrap()
    };
    assert_eq!(with_value("n in {9998, 10001}").status, Status::Proved);
    assert_eq!(with_value("n < 0").counterexample.as_deref(), Some("9998"));
}

/// These were found by a search of the codes with three digits.
#[test]
fn a_pattern_that_breaks_late_is_never_proved() {
    let context = Context::default();
    for (code, preperiod, period, saltus, breaks) in
        [("0.F6", 604, 43, 32, 1929), ("0.7B8", 228, 17, 16, 649), ("0.BF9", 154, 1, 1, 429), ("0.68", 94, 59, 32, 338)]
    {
        let game = game(code);
        let rules = game.rules().unwrap();
        let table = values(rules, Kernel::ThreeWay, 2000).unwrap();
        let first = HeapNumbers::Runs((1..).zip(table.iter().map(|&value| value as i64)).collect());
        let sequence = RisingSequence::new(&first, preperiod, period, saltus).unwrap();
        assert_eq!((0..2000).find(|&heap| sequence.get(heap) != table[heap as usize]), Some(breaks), "{code}");
        assert!(sequence.window(&HeapMoves::of(rules, &context).unwrap(), &context).unwrap() > breaks, "{code}");
        if breaks < 500 {
            let (about, digest) = (ProvedQuantity::Values, sequence.digest(&context).unwrap());
            let proof = Proof::Periodic(PeriodProof { about, preperiod, period, saltus, digest });
            let Err(Failure::Rejected(why)) = Checked::new(rules, None, proof, &context) else { panic!("{code}") };
            assert!(why.contains(&format!("heap {breaks} has another")), "{code}: {why}");
        }
    }
    let found =
        analyze(&game("0.F6"), &Request::default(), &context.with_work_limit(mexly::Work::millis(900))).unwrap();
    assert!(found.status != Status::Proved && found.checked_to > Some(1929), "{found}");
}

/// Every law that a beginning of a table suggests is either true of a long table, or fails within its window.
#[test]
fn no_window_ends_before_its_law_breaks() {
    let (mut rng, context, mut broken) = (Rng::with_seed(5), Context::default(), 0);
    for round in 0..60 {
        let gaps = Vec::from_iter((0..3).map(|_| rng.u32(1..14).to_string())).join(", ");
        let (spec, kernel) = match round % 3 {
            0 => (subtraction(&format!("1.. if k not in {{{gaps}}}")), Kernel::Compiled),
            _ => (format!("0.{:X}{:X}{:X}", rng.u8(..16), rng.u8(8..16), rng.u8(..16)), Kernel::ThreeWay),
        };
        let game = game(&spec);
        let shape = HeapMoves::with_endless_takes(game.rules().unwrap(), &context).unwrap();
        let table = values(game.rules().unwrap(), kernel, 500).unwrap();
        let numbers = HeapNumbers::Runs((1..).zip(table.iter().map(|&value| value as i64)).collect());
        for (preperiod, period) in (0..40).step_by(3).flat_map(|start| (1..20).map(move |period| (start, period))) {
            let saltus = table[preperiod + period].saturating_sub(table[preperiod]);
            let Ok(sequence) = RisingSequence::new(&numbers, preperiod as u64, period as u64, saltus) else { continue };
            let breaks = (0..500).find(|&heap| sequence.get(heap) != table[heap as usize]);
            let Some(breaks) = breaks.filter(|&heap| heap > (preperiod + 2 * period + 4) as u64) else { continue };
            broken += 1;
            assert!(
                sequence.window(&shape, &context).is_ok_and(|end| end > breaks) || saltus > 15,
                "{spec}: {sequence:?}"
            );
        }
    }
    assert!(broken > 50, "{broken}");
}

#[test]
fn altered_proofs_are_rejected() {
    for (spec, text) in [("0.39C", "game g(n); move (n - 1)"), (ALL_BUT, "game g(n); move (n - k) for k in 1..")] {
        let (found, at) = (analysis(spec), |field| format!("/proof/periodic/{field}"));
        let (_, preperiod, period, saltus) = law(&found).unwrap();
        let fields = ["preperiod", "period", "saltus", "saltus", "saltus", "period", "about", "digest"].map(at);
        let altered = json!([preperiod + 1, 2 * period, saltus + 1, 0, u64::MAX, u64::MAX, "outcomes", "0"]);
        let mut changes = Vec::from_iter(fields.iter().map(String::as_str).zip(altered.as_array().unwrap().clone()));
        changes.extend([("/theorem/statement/arithmetic-periodic/first/2", json!(9)), ("/rules/text", json!(text))]);
        changes.push(("/rules/misere", json!(true)));
        rejects_changes(&serde_json::to_value(found.certificate().unwrap()).unwrap(), &changes);
    }
}

#[test]
fn proofs_agree_with_the_plain_solver() {
    let (mut rng, context, mut proved) = (Rng::with_seed(7), Context::default(), 0);
    for round in 0..45 {
        let spec = match round % 3 {
            0 => subtraction(&format!("1.. if k not in {{{}, {}}}; lose if n == 7", rng.u32(1..30), rng.u32(17..30))),
            1 => three_way_rules(&mut rng),
            _ => format!("0.{:X}{:X}", rng.u8(8..16), rng.u8(..16)),
        };
        let game = game(&spec);
        let rules = game.rules().unwrap();
        let Ok(shape) = HeapMoves::with_endless_takes(rules, &context) else { continue };
        let goal = mexly::prove::Goal { rules, about: ProvedQuantity::Values, claim: None };
        let finding =
            mexly::prove::periodic::prove(goal, &shape, &context.clone().with_work_limit(mexly::Work::millis(10)));
        let mexly::prove::Finding::Proof { proof, pattern, .. } = finding.unwrap() else { continue };
        proved += 1;
        Checked::new(rules, None, proof, &context).unwrap();
        let position = heaps(&[rng.u32(20..36).into(), rng.u32(0..20).into()]);
        let (by_proof, by_search) = (pattern.solve(rules, &position, &context), solve(rules, &position, &context));
        let (by_proof, by_search) = (by_proof.unwrap().unwrap(), by_search.unwrap());
        assert_eq!(by_proof.grundy, by_search.grundy, "{spec}");
        assert!(by_proof.more_moves || by_proof.moves.0[0].len() == by_search.moves.0[0].len(), "{spec}");

        let (first, last) = (rng.u64(0..30), rng.u64(30..90));
        let table = &values(rules, Kernel::Compiled, last + 1).unwrap()[first as usize..];
        let region = Region { axes: vec![Axis::Range { first, last }] };
        let census = CountQuery { region: &region, filter: None, p_positions_only: false, sum: None };
        let counts = pattern.count(rules, &census, &context).unwrap().unwrap();
        assert_eq!(counts.sum_of_values, Some(table.iter().sum::<u64>().into()), "{spec}");
        assert_eq!(counts.max_value, table.iter().max().map(|&value| value.into()), "{spec}");
        assert_eq!(counts.p_positions, table.iter().filter(|&&value| value == 0).count().into(), "{spec}");
    }
    assert!(proved >= 25, "{proved}");
}

#[test]
fn huge_sums_get_legal_winning_moves() {
    let (mut rng, context) = (Rng::with_seed(9), Context::default());
    for code in ["0.3F3", "0.28", "0.39C", "0.338", "0.8", "0.B2C", "0.81"] {
        let (game, found) = (game(code), analysis(code));
        let (rules, digits) =
            (game.rules().unwrap(), Vec::from_iter(code[2..].chars().map(|it| it.to_digit(16).unwrap())));
        let formula =
            rules.compile_expression(found.to_json()["value_formula"].as_str().unwrap(), "", &[], &context).unwrap();
        let value =
            |heap: &Int| Evaluator::new(rules, std::slice::from_ref(heap), &context).int(&formula.term).unwrap();
        for _ in 0..20 {
            let large = Int::from(rng.u128(..)) + 400u32;
            let small = if rng.bool() { Int::from(rng.u128(..) >> rng.u32(0..128)) } else { &large - rng.u32(1..30) };
            let total = value(&large) ^ value(&small);
            let position = heaps(&[large.clone(), small.clone()]);
            let solution = found.pattern().unwrap().solve(rules, &position, &context).unwrap().unwrap();
            assert_eq!(solution.moves.0[0].is_empty(), total.is_zero(), "{code}: {large} + {small}");
            for to in solution.moves.0[0].iter().map(|winning| &winning.to).take(5) {
                let sizes = to.parts.iter().flat_map(|part| vec![part.position[0].clone(); part.copies as usize]);
                let sizes = Vec::from_iter(sizes.filter(|size| !size.is_zero()));
                let taken = usize::try_from(&large + &small - sizes.iter().sum::<Int>()).unwrap();
                let parts = sizes.len() - usize::from(!small.is_zero());
                assert!(
                    digits[taken - 1] >> parts & 1 == 1
                        && (sizes.contains(&large) || sizes.contains(&small) || small.is_zero())
                );
                assert!(sizes.iter().fold(Int::ZERO, |total, size| total ^ value(size)).is_zero(), "{code}");
            }
        }
    }
}
