//! Misere canonical forms and their notation.

use std::collections::BTreeSet;

use fastrand::Rng;
use mexly_context::Context;
use mexly_values::calculator::Calculator;
use mexly_values::{MisereForm, MisereForms, Style};

use crate::NoGames;

/// The forms that are born by the day after those of `earlier`.
fn next_day(forms: &mut MisereForms, earlier: &[MisereForm]) -> Vec<MisereForm> {
    let subset =
        |mask: u32| Vec::from_iter((0..).zip(earlier).filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, &it)| it));
    Vec::from_iter(BTreeSet::from_iter((0..1 << earlier.len()).map(|mask| forms.game(&subset(mask)).unwrap())))
}

fn counts_by_birthday(days: usize) -> Vec<usize> {
    let (mut forms, mut born) = (MisereForms::default(), Vec::new());
    let mut count = |_| {
        born = next_day(&mut forms, &born);
        born.len()
    };
    (0..days).map(&mut count).collect()
}

#[test]
fn the_counts_by_birthday_are_conways() {
    assert_eq!(counts_by_birthday(5), [1, 2, 3, 5, 22]);
}

#[test]
#[ignore = "slow"]
fn day_five_has_4171780_forms() {
    assert_eq!(counts_by_birthday(6)[5], 4_171_780);
}

fn answer(line: &str) -> String {
    let reply = Calculator::misere(Box::new(NoGames)).evaluate(line, &Context::default());
    reply.map_or_else(|error| error.to_string(), |reply| reply.text)
}

#[test]
fn the_notation_is_conways() {
    for (line, expected) in [
        ("{}", "0"),
        ("* + *", "0"),
        ("*2 + *", "*3"),
        ("*2 + *2", "*2_2"),
        ("*32 == *2₂", "true"),
        ("{*2}", "*2_#"),
        ("*2# == 0", "false"),
        ("{*2_#}", "*2_{##}"),
        ("{*2 + *2, *3, *2, *}", "*2_2321"),
        ("*(2_#0)_1 == {{*2}, 0} + *", "true"),
        ("*210", "*3"),
        ("*[12] + *", "*[13]"),
        ("[outcome(0), outcome(*), outcome(*2 + *2), birthday(*2_#)]", "[N, P, P, 3]"),
        ("[genus(0), genus(*), genus(*2_2), genus(*2_#), genus(*[12])]", "[0^120, 1^031, 0^02, 0^02, 12^(12)(14)]"),
        ("genus(times(pow(10, 30), *2) + *5)", "5^57"),
    ] {
        assert_eq!(answer(line), expected, "{line}");
    }
    for (line, cause) in [
        ("*12", "side by side"),
        ("*(32", "not closed"),
        ("*2_", "subscript"),
        ("*2 - *2", "no negatives"),
        ("*2 < *3", "no order"),
        ("{0|0}", "both players"),
        ("^", "no meaning"),
        ("* + 1", "misere play is needed"),
    ] {
        assert!(answer(line).contains(cause), "{line}: {}", answer(line));
    }
}

#[test]
fn a_normal_value_has_no_genus() {
    let (mut calculator, context) = (Calculator::new(Box::new(NoGames), false), Context::default());
    assert_eq!(calculator.evaluate("[*2 + *2, genus(*2 + *2)]", &context).unwrap().text, "[0, 0^02]");
    assert!(calculator.evaluate("x = *2 + *2; genus(x)", &context).is_err());
}

#[test]
fn forms_read_back_and_add_associatively() {
    let (mut rng, mut forms, mut has_names) = (Rng::with_seed(5), MisereForms::default(), false);
    for _ in 0..40 {
        let mut pool = Vec::from_iter((0..5).map(|size| MisereForm::heap(&size.into()).unwrap()));
        for _ in 0..5 {
            let options = Vec::from_iter((0..rng.usize(1..4)).map(|_| pool[rng.usize(..pool.len())]));
            pool.push(forms.game(&options).unwrap());
        }
        let [a, b, c] = [9, 8, 7].map(|place| pool[place]);
        let total = forms.sum(a, b).and_then(|ab| forms.sum(ab, c)).unwrap();
        assert_eq!(forms.sum(b, c).and_then(|bc| forms.sum(a, bc)).unwrap(), total);
        let [a, b, c, total] = [a, b, c, total].map(|form| forms.write(form, Style::Text).unwrap());
        assert_eq!(answer(&total), total);
        assert_eq!(answer(&format!("{c} + {a} + {b}")), total);
        has_names |= total.contains("g1 = ");
    }
    assert!(has_names);
}
