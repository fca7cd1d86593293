use mexly_context::Context;

use crate::{assert_same, losing, machines, plain_values};

pub fn squares() -> Vec<u64> {
    (1..2000).map(|root| root * root).collect()
}

fn by_definition(amounts: &[u64], misere: bool, heaps: usize) -> Vec<bool> {
    let mut losing = vec![true; heaps];
    for heap in 0..heaps {
        losing[heap] &= !misere || amounts.first().is_some_and(|&least| least as usize <= heap);
        if losing[heap] {
            let above = amounts.iter().map(|&amount| heap + amount as usize).take_while(|&above| above < heaps);
            above.for_each(|above| losing[above] = false);
        }
    }
    losing
}

#[test]
fn subtract_a_square_agrees_with_the_plain_solver() {
    let plain = plain_values("game g(n); move (n - k) for k in squares", 2000);
    let expected: Vec<bool> = plain.iter().map(|&value| value == 0).collect();
    assert_same(&losing(&squares(), false, 2000, &Context::default()).unwrap(), &expected, "squares");
}

/// The count is from a plain loop in C.
#[test]
fn subtract_a_square_has_its_known_count() {
    for context in machines().into_iter().step_by(4) {
        let losing = losing(&squares(), false, 2_000_001, &context).unwrap();
        assert_eq!(losing.iter().filter(|&&losing| losing).count(), 22547);
    }
}

#[test]
fn random_sets_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(8);
    for (round, context) in machines().into_iter().cycle().take(27).enumerate() {
        let heaps = [1, 64, 1 << 17, (1 << 18) + 1, random.usize(300_000..600_000)][random.usize(0..5)];
        let mut amounts: Vec<u64> = (0..round).map(|_| 1 << random.u32(0..20)).collect();
        amounts.extend((0..round).map(|_| random.u64(1..500_000)));
        amounts.extend(squares().into_iter().take(if round % 3 == 2 { 1000 } else { 0 }));
        amounts.sort_unstable();
        amounts.dedup();
        let misere = random.bool();
        let case = format!("{heaps} heaps, round {round}");
        assert_same(
            &losing(&amounts, misere, heaps, &context).unwrap(),
            &by_definition(&amounts, misere, heaps),
            &case,
        );
    }
}

/// A range of small amounts leaves so few P-positions that some segments list them and others do not.
#[test]
fn sparse_losses_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(9);
    for context in machines() {
        let heaps = random.usize(700_000..900_000);
        let mut amounts: Vec<u64> = (1..random.u64(100..200)).collect();
        amounts.extend((0..3000).map(|_| random.u64(1..heaps as u64)));
        amounts.sort_unstable();
        amounts.dedup();
        let misere = random.bool();
        let expected = by_definition(&amounts, misere, heaps);
        assert_same(&losing(&amounts, misere, heaps, &context).unwrap(), &expected, &format!("{heaps} heaps"));
    }
}
