use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use mexly_context::{Context, Progress};
use mexly_solve::resume::claim;

use crate::parts::Parts;
use crate::sieve::squares;
use crate::{GRUNDYS_GAME, assert_same, losing, rules, splitting, values};

/// A checkpoint, and what cancels each run once that has passed `stop_at` heaps.
#[derive(Default)]
struct Memory {
    parts: Arc<Parts>,
    stop_at: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Memory {
    fn context(self: &Arc<Self>, stop_at: u64) -> Context {
        self.stop_at.store(stop_at, Ordering::Relaxed);
        self.cancelled.store(false, Ordering::Relaxed);
        Context::default()
            .with_checkpoint(self.parts.clone())
            .with_progress(self.clone())
            .with_cancellation(self.cancelled.clone())
    }

    fn state(&self) -> Vec<u8> {
        self.parts.state()
    }
}

impl Progress for Memory {
    fn update(&self, _task: &str, done: u64, _total: Option<u64>) {
        self.cancelled.fetch_or(done >= self.stop_at.load(Ordering::Relaxed), Ordering::Relaxed);
    }
}

#[test]
fn a_run_that_is_stopped_again_and_again_gives_the_same_values() {
    let lasker = "game g(n); move (n - k) for k in 1..; move (a) + (n - a) for a in 1..n - 1";
    for (game, heaps, is_always_due) in [("0.007", 9000, false), (GRUNDYS_GAME, 9000, true), (lasker, 3000, false)] {
        let parts = Arc::new(Parts { is_always_due, ..Parts::default() });
        let (splitting, memory) = (splitting(game), Arc::new(Memory { parts, ..Memory::default() }));
        let mut held = 0;
        for stop_at in (1..5).map(|fifth| heaps as u64 * fifth / 5) {
            values(&splitting, heaps, &memory.context(stop_at)).unwrap_err();
            assert!(std::mem::replace(&mut held, memory.state().len()) < held, "{game} saved nothing new");
        }
        let expected = values(&splitting, heaps, &Context::default()).unwrap();
        assert_same(&values(&splitting, heaps, &memory.context(u64::MAX)).unwrap(), &expected, game);
        // A run that may compute nothing can still read what is held, and does not cut it short.
        let state = memory.state();
        assert_same(&values(&splitting, heaps - 7, &memory.context(0)).unwrap(), &expected[..heaps - 7], game);
        assert_eq!(memory.state(), state);
    }
}

#[test]
fn a_sieve_resumes_extends_and_shrinks() {
    let memory = Arc::new(Memory::default());
    let expected = losing(&squares(), false, 700_000, &Context::default()).unwrap();
    losing(&squares(), false, 700_000, &memory.context(200_000)).unwrap_err();
    assert!(memory.state().len() > 200_000 / 8);
    for heaps in [300_000, 300_000, 300_001, 700_000, 1000, 699_999] {
        let losing = losing(&squares(), false, heaps, &memory.context(u64::MAX)).unwrap();
        assert_same(&losing, &expected[..heaps], "squares");
    }
    assert!(memory.state().len() > 700_000 / 8);
}

#[test]
fn the_state_of_other_rules_is_refused() {
    let is_refused = |error: mexly_context::Error| error.to_string().contains("belongs to other rules");
    let memory = Arc::new(Memory::default());
    losing(&[1, 4, 900], false, 1000, &memory.context(u64::MAX)).unwrap();
    let state = memory.state();
    for amounts in [&[1, 4][..], &[1, 4, 900, 999]] {
        assert!(losing(amounts, false, 2000, &memory.context(u64::MAX)).is_err_and(is_refused));
    }
    let enter = |rest| {
        claim(&rules(&format!("game g(n); move (n - k) for k in {rest}")), &|_| false, &memory.context(u64::MAX))
    };
    for other in ["{1, 4}", "{1, 4, 900, 999}", "{1, 4, 900}; play misere", "{1, 4, 900}; lose if n == 7"] {
        assert!(enter(other).is_err_and(is_refused), "{other}");
    }
    assert!(enter("{1, 4, 900}").is_ok() && enter("{4, 900}; move (n - 1)").is_ok());
    assert_eq!(memory.state(), state);

    let memory = Arc::new(Memory::default());
    values(&splitting(GRUNDYS_GAME), 1000, &memory.context(u64::MAX)).unwrap();
    for other in
        ["4.0", &format!("{GRUNDYS_GAME}; lose if n == 60"), &format!("{GRUNDYS_GAME} and a > 1 and a < n - 1")]
    {
        assert!(claim(&rules(other), &|_| false, &memory.context(u64::MAX)).is_err_and(is_refused), "{other}");
    }
}

#[test]
fn a_state_that_is_cut_short_or_inconsistent_is_refused() {
    let (officers, memory) = (splitting("0.6"), Arc::new(Memory::default()));
    values(&officers, 100, &memory.context(u64::MAX)).unwrap();
    let state = memory.state();
    let with = |index: usize, byte| [&state[..index], &[byte], &state[index + 1..]].concat();
    for spoiled in [state[..50].to_vec(), Vec::new(), with(0, 3), with(7, 1), with(15, 1), with(40, 200)] {
        *memory.parts.held.lock().unwrap().values_mut().next().unwrap() = spoiled;
        assert!(values(&officers, 200, &memory.context(u64::MAX)).is_err());
    }
}
