//! The general form of a subtraction theorem.

use fastrand::Rng;
use mexly::check::periodic::{GeneralForm, LosingHeaps};

use crate::{analysis, subtraction};

fn sentence(spec: &str) -> Option<String> {
    analysis(spec).generalisation.map(|general| general.sentence())
}

fn losing_heaps(amounts: &[u64], is_misere: bool) -> Vec<bool> {
    let mut loses: Vec<bool> = Vec::new();
    for heap in 0..300u64 {
        let options =
            Vec::from_iter(amounts.iter().filter_map(|&amount| Some(loses[heap.checked_sub(amount)? as usize])));
        loses.push(if options.is_empty() { !is_misere } else { !options.contains(&true) });
    }
    loses
}

#[test]
fn a_theorem_names_the_other_sets_that_it_covers() {
    let odd = "The same heaps are lost with every set of odd amounts that holds 1.";
    assert!(analysis("subtraction:1,3,7").to_string().ends_with(odd));
    assert_eq!(analysis("subtraction:1,3,7").to_json()["general_form"], odd);
    assert!(sentence("subtraction:1,2,4,8").unwrap().ends_with("holds 1 and 2, and no multiple of 3."));
    assert!(
        sentence("subtraction:1,4").unwrap().ends_with("holds 1 and 4, and only amounts that are 1 or 4 modulo 5.")
    );
    for spec in [
        "subtraction:2,4,7",
        "0.77",
        "game g(n); left (n - 1); right (n - 3)",
        "game g(n); move (n - 1); lose if n == 6",
    ] {
        assert_eq!(sentence(spec), None, "{spec}");
    }
}

#[test]
fn every_set_of_the_general_form_has_the_same_losing_heaps() {
    let (mut rng, mut found) = (Rng::with_seed(19), 0);
    for _ in 0..60 {
        let (amounts, is_misere) = (Vec::from_iter((0..rng.usize(1..4)).map(|_| rng.u64(1..9))), rng.bool());
        let set = format!("{amounts:?}").replace('[', "{").replace(']', "}");
        let spec = subtraction(&set) + if is_misere { "; play misere" } else { "" };
        let Some(form) = analysis(&spec).generalisation.map(|general| general.form) else { continue };
        found += 1;
        for _ in 0..20 {
            let others = (1..100).filter(|amount| form.allowed().contains(&(amount % form.period())) && rng.bool());
            let larger = Vec::from_iter(others.chain(form.needed().iter().copied()));
            assert_eq!(losing_heaps(&larger, is_misere), losing_heaps(&amounts, is_misere), "{spec}: {larger:?}");
        }
    }
    assert!(found > 30, "{found}");
}

#[test]
fn a_false_general_form_is_rejected() {
    let losing = LosingHeaps { period: Some(5), remainders: vec![0..1, 2..3], ..LosingHeaps::default() };
    assert!(GeneralForm::new(&losing, false, &[1, 4]).is_ok());
    for (is_misere, needed) in [(false, &[1][..]), (false, &[1, 9]), (false, &[1, 3, 4]), (true, &[1, 4])] {
        assert!(GeneralForm::new(&losing, is_misere, needed).is_err(), "{needed:?}");
    }
}
