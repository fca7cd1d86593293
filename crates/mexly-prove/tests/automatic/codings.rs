//! Values that are logarithms, and values that are proved only up to a cap.

use fastrand::Rng;
use mexly_check::automatic::{AutomatonProof, Description, ValueCoding};
use mexly_check::{Claim, Proof, ProvedQuantity};
use mexly_context::{Context, Work};
use mexly_prove::{CountQuery, Finding};
use mexly_rules::Sum;
use mexly_solve::table::{Cell, Grid, Quantity, Region};
use serde_json::json;

use crate::claims::claim;
use crate::counts::{proof_of, settle};
use crate::forgeries::{altered, rejection};
use crate::random::{filled, pick};
use crate::{assert_agrees, checked, find, obstacle, patient, position, rules};

const DELETE_NIM: &str = "game delete_nim(x, y); symmetric x, y; move (k, x - 1 - k) for k in 0..x - 1";
const DELETE_NIM_VALUE: &str = "valuation(bitor(x, y) + 1, 2)";
/// Wythoff's game, in which the smaller heap cannot be lowered alone.
const R_WYTHOFF: &str =
    "game g(x, y); symmetric x, y; move (x - k, y) for k in 1.. if x >= y; move (x - k, y - k) for k in 1..";
const AT_LEAST_HALF: &str = "game g(n); move (k) for k in 0..n/2 if n > 0";

fn class(value: u64, condition: &str) -> Claim {
    Claim { grundy: Some(value), ..claim(condition, "", "") }
}

#[test]
fn values_that_count_digits_answer_as_search_does() {
    for (game, value, coding) in [
        (DELETE_NIM, DELETE_NIM_VALUE, ValueCoding::Ones(1)),
        (AT_LEAST_HALF, "bit_length(n)", ValueCoding::Ones(1)),
        ("game g(n); require n > 0; move (k) for k in 1..n/2", "bit_length(n) - 1", ValueCoding::Ones(1)),
        ("game g(n); move (n - 2^valuation(n, 2)) if n > 0", "digit_sum(n, 2) % 2", ValueCoding::Numeral),
        (
            "game g(n); require n > 0; move (4^k) for k in 0..valuation(n, 4) - 1",
            "valuation(n, 4)",
            ValueCoding::Ones(2),
        ),
    ] {
        let (rules, claim, context) = (rules(game), claim("", value, ""), patient());
        let (checked, pattern) = checked(&rules, Some(&claim), settle(game, &claim));
        assert!(matches!(&checked.certificate().proof, Proof::Automatic(proof) if proof.coding == coding), "{game}");
        let (size, mut random) = (rules.coordinates.len(), Rng::with_seed(3));
        let mut near = || position(&Vec::from_iter((0..size).map(|_| random.u64(..70))));
        let sums = (0..40).map(|round| Sum { parts: (0..=round % 2).flat_map(|_| near().parts).collect() });
        assert_agrees(&rules, &*pattern, sums);

        let region = Region::up_to(&vec![70; size]);
        let grid = Grid::compute(&rules, &region, Quantity::Values, &context).unwrap();
        for (at, cell) in region.positions(&rules, &context).zip(grid.cells()).filter(|pair| pair.1 != Cell::Absent) {
            assert_eq!(pattern.cell(&at.unwrap(), &context).unwrap(), Some(cell), "{game}");
        }
        let census = CountQuery { region: &region, filter: None, p_positions_only: false, sum: None };
        let counts = pattern.count(&rules, &census, &context).unwrap().unwrap();
        let values = || grid.cells().filter_map(|cell| cell.number());
        let expected = (Some(values().sum::<u64>().into()), values().max().map(Into::into));
        assert_eq!((counts.sum_of_values, counts.max_value), expected, "{game}");
    }
}

#[test]
fn logarithms_are_learned_for_a_claim_that_is_partial_or_false() {
    let partial = claim("", "valuation(x + 1, 2)", "y == 0 or x == y");
    assert_eq!(proof_of(DELETE_NIM, &partial).coding, ValueCoding::Ones(1));
    let finding = settle(AT_LEAST_HALF, &claim("", "bit_length(n) - (1 if n > 10^12 else 0)", ""));
    let Finding::Refuted { counterexample, reason } = finding else { panic!("{}", obstacle(&finding)) };
    assert_eq!(Some(&counterexample), position(&[10u64.pow(12) + 1]).single());
    assert_eq!(reason, "the Grundy value is 40, but the formula gives 39");
}

#[test]
fn one_value_is_proved_without_the_larger_ones() {
    let ones = "(min(x, y), max(x, y)) in {(2, 2), (4, 6)} or (min(x, y), max(x, y)) in \
        {(floor(n*phi) - 1, floor(n*phi) + n - 1) for n in 1.. if n != 2}";
    assert_eq!(proof_of(R_WYTHOFF, &class(1, ones)).coding, ValueCoding::Capped(2));
    assert_eq!(proof_of(AT_LEAST_HALF, &class(3, "n in 4..7")).coding, ValueCoding::Capped(4));
    assert_eq!(proof_of("laskers-nim", &class(3, "n == 4")).coding, ValueCoding::Numeral);
    let zero = Claim { restriction: Some("0 < x < y".into()), ..class(0, "y < phi*x") };
    assert_eq!(proof_of("euclid", &zero).about, ProvedQuantity::Outcomes);
    let finding = settle(DELETE_NIM, &class(1, "bitor(x, y) % 4 == 1 and x < 10^9"));
    let Finding::Refuted { counterexample, reason } = finding else { panic!("{}", obstacle(&finding)) };
    assert_eq!(Some(&counterexample), position(&[10u64.pow(9), 1]).single());
    assert_eq!(reason, "the Grundy value is 1, but the condition is false");
}

/// The claim lists some positions of one value, and is about a few heaps alone. Its proof is about all.
#[test]
fn capped_values_of_random_rules_agree_with_search() {
    let moves = [
        "move (n - #)",
        "move (n - # - #)",
        "move (n/(# + 1)) if n > 0",
        "move (k) for k in 0..n/2 if n > #",
        "move (n - k) for k in 1..n/2",
        "move (n - 2*k - #) for k in 0..",
        "move (n - 2^valuation(n, 2)) if n > 0",
    ];
    let (mut random, mut proved, context) = (Rng::with_seed(5), 0, patient());
    for _ in 0..16 {
        let text = format!("game g(n); {}; {}", pick(&mut random, &moves), pick(&mut random, &moves));
        let (rules, value) = (rules(&filled(&mut random, &text)), random.u64(1..4));
        let grid = Grid::compute(&rules, &Region::up_to(&[1500]), Quantity::Values, &context).unwrap();
        let cells = Vec::from_iter(grid.cells());
        let members = (65..100).filter(|&n| cells[n] == Cell::Grundy(value)).map(|n| format!(" or n == {n}"));
        let condition = format!("n < 0{}", String::from_iter(members));
        let claim = Claim { restriction: Some("n in 65..99".into()), ..class(value, &condition) };
        let finding =
            find(&rules, ProvedQuantity::Values, Some(&claim), &Context::default().with_work_limit(Work::millis(300)));
        assert!(!matches!(finding, Finding::Refuted { .. }), "{}", rules.source.text);
        let Finding::Proof { .. } = finding else { continue };
        let (_, pattern) = checked(&rules, Some(&claim), finding);
        for (n, cell) in cells.into_iter().enumerate() {
            let known = if cell.number() > Some(value) { Cell::from_losing(false) } else { cell };
            assert_eq!(pattern.cell(&[n.into()], &context).unwrap(), Some(known), "{} at {n}", rules.source.text);
        }
        assert_agrees(&rules, &*pattern, (0..20).map(|n| position(&[n])));
        proved += 1;
    }
    assert!(proved >= 8, "{proved}");
}

#[test]
fn forged_codings_and_claims_are_rejected() {
    let (all, one) = (claim("", DELETE_NIM_VALUE, ""), class(1, "bitor(x, y) % 4 == 1"));
    let (ones, capped) = (proof_of(DELETE_NIM, &all), proof_of(DELETE_NIM, &one));
    let recoded = |proof: &AutomatonProof, coding| AutomatonProof { coding, ..proof.clone() };
    let formula: Description = serde_json::from_value(json!({"values": {"expression": DELETE_NIM_VALUE}})).unwrap();
    let described = |proof: &AutomatonProof| AutomatonProof { description: formula.clone(), ..proof.clone() };
    let even = "bitor(x, y) % 2 == 0";
    assert_eq!(rejection(DELETE_NIM, Some(&one), ones.clone()), None);
    assert_eq!(rejection(DELETE_NIM, None, described(&ones)), None);
    for (claim, proof, reason) in [
        (Some(&all), recoded(&ones, ValueCoding::Numeral), "lacks an option"),
        (Some(&all), recoded(&ones, ValueCoding::Ones(2)), "stands for no value"),
        (Some(&all), recoded(&ones, ValueCoding::Ones(0)), "digits of this base"),
        (Some(&all), recoded(&ones, ValueCoding::Ones(u32::MAX)), "digits of this base"),
        (Some(&claim("", "valuation(bitor(x, y) + 1, 2) + 1", "")), ones.clone(), "values are wrong"),
        (Some(&claim("", "min(valuation(bitor(x, y) + 1, 2), 60)", "")), ones.clone(), "values are wrong"),
        (Some(&claim("", "2^valuation(bitor(x, y) + 1, 2) - 1", "")), ones.clone(), "this comparison"),
        (None, ones.clone(), "need a claim or a formula"),
        (Some(&one), recoded(&capped, ValueCoding::Numeral), "value of one of its options"),
        (Some(&one), recoded(&capped, ValueCoding::Capped(1)), "stands for no value"),
        (Some(&one), recoded(&capped, ValueCoding::Capped(3)), "value of one of its options"),
        (Some(&class(2, "bitor(x, y) % 4 == 3")), capped.clone(), "large values apart"),
        (Some(&class(3, "x < 0")), capped.clone(), "large values apart"),
        (Some(&claim("", "min(valuation(bitor(x, y) + 1, 2), 2)", "")), capped.clone(), "large values apart"),
        (None, described(&capped), "large values apart"),
        (Some(&class(1, even)), capped.clone(), "of value 1 are wrong"),
        (Some(&Claim { grundy: Some(1), ..all.clone() }), ones.clone(), "no positions"),
        (Some(&class(1, even)), proof_of(DELETE_NIM, &class(0, even)), "nothing of values"),
    ] {
        let found = rejection(DELETE_NIM, claim, proof);
        assert!(found.as_ref().is_some_and(|found| found.contains(reason)), "{claim:?}: {found:?}, not {reason}");
    }
    let (mut random, lasker) = (Rng::with_seed(6), class(1, "n == 1"));
    let forged = recoded(&proof_of("laskers-nim", &lasker), ValueCoding::Capped(2));
    assert!(rejection("laskers-nim", Some(&lasker), forged).unwrap().contains("value of their sum"));
    for (claim, proof) in [(&all, &ones), (&one, &capped)] {
        for _ in 0..25 {
            let forged = AutomatonProof { automaton: altered(&proof.automaton, &mut random), ..proof.clone() };
            assert!(rejection(DELETE_NIM, Some(claim), forged.clone()).is_some(), "{forged:?}");
        }
    }
}
