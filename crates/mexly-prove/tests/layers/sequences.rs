use mexly_context::Context;
use mexly_numbers::fibonacci::fibonacci;
use mexly_numbers::{Int, Quadratic};
use mexly_prove::layers::WythoffSequence;

fn by_mex(excluded: &[u64], first_index: u64, count: u64) -> Vec<u64> {
    let mut taken: std::collections::HashSet<u64> = excluded.iter().copied().collect();
    let mut least = 0;
    let term = |index| {
        least = (least..).find(|number| !taken.contains(number)).unwrap();
        taken.extend([least, least + index]);
        least
    };
    (first_index..first_index + count).map(term).collect()
}

#[test]
fn terms_constant_and_threshold_follow_the_definition() {
    let (mut random, context) = (fastrand::Rng::with_seed(3), Context::default());
    for _ in 0..40 {
        let mut excluded: Vec<u64> = (0..random.usize(..30)).map(|_| random.u64(..60)).collect();
        excluded.sort_unstable();
        excluded.dedup();
        let first = random.u64(..25);
        let expected = by_mex(&excluded, first, 20_000);
        let mut sequence = WythoffSequence::new(&excluded, first, &context).unwrap();
        for skip in (0..30).map(|_| random.usize(..19_000) >> random.u32(..8)).chain([0]).collect::<Vec<_>>() {
            let count = random.u32(1..40);
            let terms = sequence.terms(&(first + skip as u64).into(), count, &context).unwrap();
            assert_eq!(terms, expected[skip..][..count as usize].iter().map(|&term| term.into()).collect::<Vec<Int>>());
        }
        let alpha = (excluded.len() - sequence.redundant.len()) as i64 + i64::from(first > 0) - 2 * first as i64;
        assert_eq!(sequence.alpha(), alpha, "{excluded:?} from {first}");
        let floor = |n: u64| ((n + (5 * n * n).isqrt()) / 2) as i64;
        let strays = (first..).zip(&expected).filter(|&(n, &term)| (term as i64 - floor(n) - alpha).abs() > 1);
        assert_eq!(sequence.within_one_from(&context).unwrap(), strays.last().map_or(first, |(n, _)| n + 1));
    }
}

#[test]
fn huge_terms_obey_the_mex_rule() {
    let context = Context::default();
    let phi = Quadratic::phi();
    let indices = [Int::from(10).pow(100), fibonacci(480), fibonacci(481) - 1, fibonacci(55), Int::from(1) << 39];
    for index in indices {
        let mut classic = WythoffSequence::new(&[], 0, &context).unwrap();
        assert_eq!(classic.terms(&index, 1, &context).unwrap(), [phi.floor_times(&index)]);
        for (excluded, first) in [(&[1, 5, 6][..], 9), (&[], 3000)] {
            // Around B(index), the numbers are shared out between the A's and the B's.
            let mut sequence = WythoffSequence::new(excluded, first, &context).unwrap();
            let smaller = sequence.terms(&index, 20, &context).unwrap();
            let larger: Vec<Int> = smaller.iter().zip(0..).map(|(term, step)| term + &index + step).collect();
            let between = sequence.terms(&(&smaller[0] - sequence.alpha()), 60, &context).unwrap();
            let mut all: Vec<&Int> =
                larger.iter().chain(&between).filter(|n| (&larger[1]..&larger[19]).contains(n)).collect();
            all.sort();
            assert!(all.len() > 36 && all.windows(2).all(|two| two[0] + 1 == *two[1]), "{index}");
        }
    }
}
