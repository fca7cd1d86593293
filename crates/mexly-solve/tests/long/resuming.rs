use std::io::{self, Cursor, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use mexly_context::{Checkpoint, Context, Progress, Result};

use crate::sieve::squares;
use crate::{GRUNDYS_GAME, assert_same, losing, splitting, values};

/// A checkpoint in memory, which also cancels each run once that has passed `stop_at` heaps.
#[derive(Default)]
struct Memory {
    held: Mutex<Option<(String, Vec<u8>)>>,
    is_always_due: bool,
    stop_at: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Memory {
    fn context(self: &Arc<Self>, stop_at: u64) -> Context {
        self.stop_at.store(stop_at, Ordering::Relaxed);
        self.cancelled.store(false, Ordering::Relaxed);
        Context::default()
            .with_checkpoint(self.clone())
            .with_progress(self.clone())
            .with_cancellation(self.cancelled.clone())
    }

    fn state(&self) -> Vec<u8> {
        self.held.lock().unwrap().clone().unwrap().1
    }
}

impl Checkpoint for Memory {
    fn name(&self) -> String {
        "memory".to_owned()
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        match self.held.lock().unwrap().clone() {
            Some((held, _)) if held != subject => Err(self.of_other_work()),
            held => Ok(held.map(|(_, state)| Box::new(Cursor::new(state)) as Box<dyn Read>)),
        }
    }

    fn is_due(&self) -> bool {
        self.is_always_due
    }

    fn save(&self, subject: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        let mut state = Vec::new();
        write(&mut state).unwrap();
        *self.held.lock().unwrap() = Some((subject.to_owned(), state));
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
        let (splitting, memory) = (splitting(game), Arc::new(Memory { is_always_due, ..Memory::default() }));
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
    for (amounts, misere) in [(&[1, 4][..], false), (&[1, 4, 900, 999], false), (&[1, 4, 900], true)] {
        assert!(losing(amounts, misere, 2000, &memory.context(u64::MAX)).is_err_and(is_refused));
    }
    assert_eq!(memory.state(), state);

    let memory = Arc::new(Memory::default());
    values(&splitting(GRUNDYS_GAME), 1000, &memory.context(u64::MAX)).unwrap();
    for other in
        ["4.0", &format!("{GRUNDYS_GAME}; lose if n == 60"), &format!("{GRUNDYS_GAME} and a > 1 and a < n - 1")]
    {
        assert!(values(&splitting(other), 50, &memory.context(u64::MAX)).is_err_and(is_refused), "{other}");
    }
}

#[test]
fn a_state_that_is_cut_short_or_inconsistent_is_refused() {
    let (officers, memory) = (splitting("0.6"), Arc::new(Memory::default()));
    values(&officers, 100, &memory.context(u64::MAX)).unwrap();
    let state = memory.state();
    let with = |index: usize, byte| [&state[..index], &[byte], &state[index + 1..]].concat();
    for spoiled in [state[..50].to_vec(), Vec::new(), with(0, 3), with(7, 1), with(15, 1), with(40, 200)] {
        memory.held.lock().unwrap().as_mut().unwrap().1 = spoiled;
        assert!(values(&officers, 200, &memory.context(u64::MAX)).is_err());
    }
}
