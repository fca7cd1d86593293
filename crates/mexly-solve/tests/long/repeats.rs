//! The period finder, against a comparison at every shift.

use fastrand::Rng;
use mexly_solve::repeat::{Repeat, find_repeat};

#[test]
fn the_least_period_and_preperiod_are_found_whatever_the_hash() {
    let (mut rng, mut found) = (Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let mut items = Vec::new();
        for _ in 0..rng.u32(0..4) {
            let cycle = Vec::from_iter((0..rng.u32(1..12)).map(|_| rng.u8(..3)));
            items.extend(cycle.iter().cycle().take(rng.usize(..60)));
        }
        let (window, tried) = (rng.usize(1..20), rng.choice([0, 0, 1, 7]).unwrap());
        let with_period = |period: usize| {
            let preperiod =
                (0..=items.len() - period).find(|&start| items[start..].starts_with(&items[start + period..]))?;
            (preperiod + period + window <= items.len()).then_some(Repeat { preperiod, period })
        };
        let expected = (tried + 1..items.len()).find_map(with_period);
        found += usize::from(expected.is_some());
        for code in [u64::from, |_: u8| 0] {
            assert_eq!(find_repeat(&items, code, window, tried, || Ok(())).unwrap(), expected, "{items:?} {window}");
        }
    }
    assert!(found > 1500, "{found}");
}
