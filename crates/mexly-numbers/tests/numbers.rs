//! Each kind of number, against a plainer definition.

use std::ops::{Bound, RangeBounds};

use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::fibonacci::{fibonacci, is_fibonacci, zeckendorf};
use mexly_numbers::integer::{floor_div_rem, is_prime};
use mexly_numbers::ostrowski::Numeration;
use mexly_numbers::{Int, Quadratic, Rational};

#[test]
fn division_rounds_down() {
    for (a, b, q, r) in [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (6, -2, -3, 0)] {
        assert_eq!(floor_div_rem(&a.into(), &b.into()), Some((q.into(), r.into())));
    }
    assert_eq!(floor_div_rem(&Int::ONE, &Int::ZERO), None);
}

#[test]
fn primality_matches_trial_division() {
    for n in 0..20_000u64 {
        assert_eq!(is_prime(n), n > 1 && (2..=n.isqrt()).all(|d| n % d != 0), "{n}");
    }
    assert!(!is_prime(3_215_031_751));
    assert!(is_prime(u64::MAX - 58));
}

#[test]
fn zeckendorf_parts_are_apart_and_add_up() {
    assert_eq!(zeckendorf(&17.into()), [2, 4, 7]);
    for n in (0..3000).map(Int::from).chain([Int::from(10).pow(300)]) {
        let indices = zeckendorf(&n);
        assert_eq!(is_fibonacci(&n), indices.len() == 1);
        assert!(indices.windows(2).all(|pair| pair[1] > pair[0] + 1));
        assert_eq!(indices.into_iter().map(fibonacci).sum::<Int>(), n);
    }
}

#[test]
fn arithmetic_matches_fractions() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| Dyadic::new(random.i64(-99..99).into(), random.usize(..70)));
        assert_eq!((&a - &b).to_rational(), a.to_rational() - b.to_rational());
        assert_eq!(a.cmp(&b), a.to_rational().cmp(&b.to_rational()));
        assert_eq!(a.floor(), a.to_rational().floor());
        assert_eq!(Dyadic::from_rational(&a.to_rational()), Some(a));
    }
    assert_eq!(Dyadic::from_rational(&Rational::from_parts(1.into(), 6u8.into())), None);
}

#[test]
fn the_simplest_number_has_the_least_denominator_and_then_the_least_size() {
    let mut by_simplicity: Vec<_> = (-64..=64).map(|n| Dyadic::new(n.into(), 4)).collect();
    by_simplicity.sort_by_key(|x| (x.exponent(), x.abs()));
    let ends: Vec<_> = (-20..=20).map(|n| Dyadic::new(n.into(), 3)).collect();
    let bounds = || ends.iter().flat_map(|x| [Bound::Included(x), Bound::Excluded(x)]).chain([Bound::Unbounded]);
    for (low, high) in bounds().flat_map(|low| bounds().map(move |high| (low, high))) {
        if let Some(expected) = by_simplicity.iter().find(|&x| (low, high).contains(x)) {
            assert_eq!(&Dyadic::simplest_between(low, high), expected, "{low:?} {high:?}");
        }
    }
}

#[test]
fn floor_is_exact_where_doubles_fail() {
    assert_eq!(Quadratic::phi().floor_times(&102_334_155.into()), 165_580_140.into());
    assert_eq!(Quadratic::phi().floor_times(&Int::NEG_ONE), (-2).into());
}

#[test]
fn floor_brackets_random_numbers() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let root = Quadratic::sqrt(&random.i32(0..50).into()).unwrap().scaled(&random.i32(-9..9).into());
        let divisor = Quadratic::from(Int::from(random.i32(1..9))).reciprocal().unwrap();
        let x = root.plus(&Int::from(random.i32(-30..30)).into()).unwrap().times(&divisor).unwrap();
        assert!(x.minus(&x.floor().into()).unwrap().sign().is_ge(), "{x}");
        assert!(x.minus(&(x.floor() + Int::ONE).into()).unwrap().sign().is_lt(), "{x}");
    }
}

#[test]
fn beatty_index_inverts_the_sequence() {
    let phi = Quadratic::phi();
    let members: Vec<i32> = (-3..12).filter(|&n| phi.beatty_index(&n.into()).is_some()).collect();
    assert_eq!(members, [1, 3, 4, 6, 8, 9, 11]);
}

/// Every string of `length` digits that the automaton of the numerals accepts, in order.
fn allowed(system: Numeration, length: usize) -> Vec<Vec<u8>> {
    let (states, mut words) = (system.numerals(), vec![(0, Vec::new())]);
    for _ in 0..length {
        let longer = |(state, word): (u8, Vec<u8>)| {
            let edges = states[usize::from(state)].next.iter().zip(0..);
            edges.map(move |(&next, digit)| (next, [word.as_slice(), &[digit]].concat()))
        };
        words = words.into_iter().flat_map(longer).collect();
    }
    words.into_iter().filter(|word| states[usize::from(word.0)].may_end).map(|word| word.1).collect()
}

/// Every system with small first places and coefficients, whether or not its root is a Pisot number.
fn small_systems() -> Vec<Numeration> {
    let starts: [&[u16]; 7] = [&[1, 2], &[1, 3], &[1, 5], &[1, 2, 4], &[1, 3, 4], &[1, 2, 3, 5], &[1, 2, 3, 4, 6]];
    let coefficients = (0..625).map(|code: i16| [1, 5, 25, 125].map(|unit| (code / unit % 5 - 1) as i8));
    let with = |all: [i8; 4]| starts.map(|first| Numeration::with_places(first, &all[..first.len().min(4)]));
    let mut seen = std::collections::HashSet::new();
    coefficients.flat_map(with).flatten().filter(|&system| seen.insert(system)).collect()
}

#[test]
fn systems_are_made_from_their_places() {
    let name = |first: &[u16], by: &[i8]| Numeration::with_places(first, by).map(|system| system.to_string());
    assert_eq!(name(&[1, 2], &[1, 1]).unwrap(), "Zeckendorf");
    assert_eq!(name(&[1], &[10]).unwrap(), "base 10");
    assert_eq!(name(&[1, 2, 4], &[1, 1, 1]).unwrap(), "Tribonacci");
    assert_eq!(name(&[1, 3], &[2, 2]).unwrap(), "greedy [1, 3, 8, 22, ...; U(i) = 2 U(i - 1) + 2 U(i - 2)]");
    let triple = Numeration::with_places(&[1, 2, 3, 4, 6], &[1, 0, 0, 1]).unwrap();
    assert_eq!(triple.to_string(), "greedy [1, 2, 3, 4, 6, 8, 11, ...; U(i) = U(i - 1) + U(i - 4)]");
    let huge = Int::from(7).pow(300);
    assert_eq!(triple.value(&triple.numeral(&huge)), huge);
    for (first, by) in [(&[2, 3][..], &[1, 1][..]), (&[1, 1], &[1, 1]), (&[1], &[17]), (&[1, 2], &[0, 3]), (&[], &[])] {
        assert_eq!(name(first, by), None);
    }
    for wrong in ["greedy [1, 3, 8, 23, ...; U(i) = 2 U(i - 1) + 2 U(i - 2)]", "greedy [1, ...; U(i) = ]", "greedy ["] {
        assert_eq!(Numeration::named(wrong), None);
    }
}

#[test]
fn allowed_strings_count_the_numbers_in_order() {
    let small = small_systems();
    assert!(small.len() > 200, "{}", small.len());
    for system in Numeration::all().chain(small) {
        let length = system.places().position(|place| place > 200.into()).unwrap();
        let words = allowed(system, length);
        assert_eq!(Some(words.len().into()), system.places().nth(length), "{system}");
        for (n, word) in words.iter().enumerate() {
            assert_eq!(system.value(word), n.into(), "{system}");
            let zeros = word.iter().take_while(|&&digit| digit == 0).count();
            assert_eq!(system.numeral(&n.into()), word[zeros..], "{system}");
        }
        assert_eq!(Numeration::named(&system.to_string()), Some(system));
    }
}

#[test]
fn appending_a_zero_multiplies_by_the_root() {
    for system in Numeration::all().chain(small_systems()) {
        let Some(root) = system.root() else { continue };
        for n in (1..300).map(Int::from).chain([Int::from(7).pow(90)]) {
            let shifted = [system.numeral(&(&n - 1)), vec![0]].concat();
            assert_eq!(system.value(&shifted) + root.floor(), root.floor_times(&n), "{system}");
        }
    }
}

#[test]
fn numbers_are_written_in_terms_of_the_root() {
    let sqrt = |n: i32| Quadratic::sqrt(&n.into()).unwrap();
    assert_eq!(Numeration::ZECKENDORF.in_terms_of_root(&sqrt(5)), Some([-1, 2, 1].map(Int::from)));
    assert_eq!(Numeration::ZECKENDORF.in_terms_of_root(&sqrt(2)), None);
    assert_eq!(Numeration::BINARY.in_terms_of_root(&sqrt(2)), None);
}
