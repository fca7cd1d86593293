//! The checker's octal values, against the definition.

use mexly_check::sparse::octal_values;
use mexly_context::Context;

fn by_definition(digits: &[(u64, u8)], count: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for heap in 0..count {
        let mut reached = vec![false; 1 << 12];
        for &(removed, digit) in digits {
            let Some(left) = heap.checked_sub(removed as usize) else { continue };
            if digit & if left == 0 { 1 } else { 2 } != 0 {
                reached[values[left] as usize] = true;
            }
            for part in (1..=left / 2).filter(|_| digit & 4 != 0) {
                reached[(values[part] ^ values[left - part]) as usize] = true;
            }
        }
        values.push(reached.iter().take_while(|&&reached| reached).count() as u32);
    }
    values
}

fn recomputed(digits: &[(u64, u8)], count: usize) -> Vec<u32> {
    let values = octal_values(digits, count, &Context::default()).unwrap();
    (0..count).map(|heap| values.get(heap)).collect()
}

#[test]
fn random_codes_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..150 {
        let mut digits: Vec<_> = (1..=random.u64(1..6)).map(|removed| (removed, random.u8(0..8))).collect();
        digits.push((0, [0, 0, 4][random.usize(0..3)]));
        digits.push((random.u64(6..900), random.u8(0..8)));
        assert_eq!(recomputed(&digits, 700), by_definition(&digits, 700), "{digits:?}");
    }
}

#[test]
fn values_may_outgrow_a_byte() {
    let digits: Vec<_> = (1..=300).map(|removed| (removed, 3)).chain([(0, 4)]).collect();
    let values = recomputed(&digits, 900);
    assert!(values.iter().any(|&value| value > 255));
    assert_eq!(values, by_definition(&digits, 900));
}

#[test]
fn impossible_requests_are_refused() {
    let context = Context::default();
    assert!(octal_values(&[(0, 2)], 10, &context).is_err());
    assert!(octal_values(&[(1, 8)], 10, &context).is_err());
    assert!(octal_values(&[(1, 7)], usize::MAX, &context).is_err_and(|error| error.is_out_of_reach()));
}
