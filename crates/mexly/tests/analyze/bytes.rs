//! Subtraction sets in tables of one byte a heap: the search, and both checks.

use fastrand::Rng;
use mexly::analyze::{ProvedQuantity, Request, Status, analyze};
use mexly::check::periodic::{Measure, ShortChecker, ShortProof};
use mexly::prove::periodic::SubtractionSet;
use mexly::rules::Play;
use mexly::solve::search::solve;
use mexly::{Context, Int, Outcome, Position};

use crate::{game, subtraction};

#[test]
fn tables_agree_with_search_and_no_other_proof_is_accepted() {
    let (mut rng, mut checker, mut numbers) = (Rng::with_seed(1), ShortChecker::default(), Vec::new());
    let ways = [(Play::Normal, Measure::Grundy), (Play::Normal, Measure::Outcome), (Play::Misere, Measure::Outcome)];
    for turn in 0..150 {
        let (least, (play, measure)) = (rng.usize(1..25), ways[turn % 3]);
        let mut amounts: Vec<usize> = (0..rng.u32(1..8)).map(|_| least + rng.usize(..25)).collect();
        amounts.sort_unstable();
        amounts.dedup();
        let amounts = &amounts[..];
        let found = SubtractionSet { amounts, play, measure }.find_period(1 << 20, &mut numbers, |_| Ok(()));
        let (preperiod, period) = found.unwrap().unwrap();
        let window = preperiod + period + amounts[amounts.len() - 1];

        let convention = if play == Play::Misere { "; play misere" } else { "" };
        let game = game(&(subtraction(&format!("{amounts:?}").replace('[', "{").replace(']', "}")) + convention));
        let heap = rng.usize(..window);
        let solution =
            solve(game.ruleset(), &Position::from_iter([Int::from(heap)]).into(), &Context::default()).unwrap();
        assert_eq!(solution.outcome() == Some(Outcome::P), numbers[heap] == 0, "{amounts:?} at {heap}");
        assert!(measure == Measure::Outcome || solution.grundy == Some(numbers[heap].into()), "{amounts:?} at {heap}");

        // The table is made long enough for the wrong claims too.
        (0..window + period).for_each(|_| numbers.push(numbers[numbers.len() - period]));
        let proof = ShortProof { amounts, play, measure, numbers: &numbers, preperiod, period };
        assert!(checker.verify(proof).is_some(), "{proof:?}");
        let mut altered = numbers.clone();
        // Altered in every period alike, it still repeats.
        let (step, wrong) = (if heap < preperiod { usize::MAX } else { period }, numbers[heap] ^ rng.u8(1..8));
        let first = if heap < preperiod { heap } else { preperiod + (heap - preperiod) % period };
        altered[first..].iter_mut().step_by(step).for_each(|number| *number = wrong);
        let other_play = if play == Play::Normal { Play::Misere } else { Play::Normal };
        for forged in [
            ShortProof { numbers: &altered, ..proof },
            ShortProof { numbers: &numbers[..window - 1], ..proof },
            ShortProof { play: other_play, ..proof },
            ShortProof { preperiod: preperiod + 1, ..proof },
            ShortProof { preperiod: preperiod.wrapping_sub(1), ..proof },
            ShortProof { period: period - 1, ..proof },
            ShortProof { period: 2 * period, ..proof },
            ShortProof { period: 0, ..proof },
        ] {
            assert!(checker.verify(forged).is_none(), "{forged:?}");
        }
    }
}

/// Codeforces 1194D: the period of {1, 2, k} is k + 1 when 3 divides k. Multiplying every amount multiplies it.
#[test]
fn values_that_change_often_take_a_byte_a_heap() {
    let context = Context::default().with_memory_limit(4_000_000);
    for (set, about, period) in [
        ("{1, 2, 600000}", ProvedQuantity::Values, 600_001),
        ("{1, 2, 600000}", ProvedQuantity::Outcomes, 600_001),
        ("{40, 80, 1200000}", ProvedQuantity::Values, 1_200_040),
    ] {
        let found =
            analyze(&game(&subtraction(set)), &Request { about: Some(about), ..Request::default() }, &context).unwrap();
        assert_eq!(found.status, Status::Proved, "{set}: {found}");
        assert_eq!(found.period.map(|found| (found.preperiod, found.period)), Some((0, period)), "{set}");
    }
    let found = analyze(&game(&subtraction("{1, 2, 3000000}")), &Request::default(), &context).unwrap();
    assert!(found.status != Status::Proved && found.to_string().contains("memory limit"), "{found}");
}
