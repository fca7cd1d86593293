//! Hands games to threads, and their lines to the sink in the order of the games.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use mexly::sweep::RowFailure;
use mexly::{Context, Error, Result};

/// Where some games that are done end, how they failed, and their lines.
type FinishedGames = (usize, Option<RowFailure>, Cow<'static, [u8]>);

/// How far past a slow game the others may run, since their rows wait in memory for its row.
const MOST_AHEAD: usize = 20_000;

/// Receives one or more whole lines.
pub type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

/// How many games have no answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Failures {
    pub all: usize,
    pub at_a_limit: usize,
}

impl Failures {
    pub fn add(&mut self, failure: Option<RowFailure>) {
        self.all += usize::from(failure.is_some());
        self.at_a_limit += usize::from(failure == Some(RowFailure::Limit));
    }
}

pub(super) struct GameQueue<'a, 'b> {
    state: Mutex<QueueState<'a, 'b>>,
    changed: Condvar,
    games: usize,
    context: &'a Context,
}

struct QueueState<'a, 'b> {
    /// The games that no thread has, as the end of each range by its start.
    free: BTreeMap<usize, usize>,
    /// The first game whose row the sink has not had.
    next: usize,
    /// By the first of the games.
    waiting: BTreeMap<usize, FinishedGames>,
    sink: &'a mut Sink<'b>,
    failed: Failures,
    error: Option<Error>,
    idle_threads: usize,
}

impl<'a, 'b> GameQueue<'a, 'b> {
    pub fn new(games: usize, context: &'a Context, sink: &'a mut Sink<'b>) -> Self {
        let (free, waiting, failed) = ([(0, games)].into(), BTreeMap::new(), Failures::default());
        let state = QueueState { free, next: 0, waiting, sink, failed, error: None, idle_threads: 0 };
        Self { state: Mutex::new(state), changed: Condvar::new(), games, context }
    }

    /// Up to `most` games. `None` once the sweep is over, which is when no thread can give any back.
    pub fn take(&self, most: usize) -> Option<Range<usize>> {
        let mut state = self.lock();
        while state.error.is_none() && state.next < self.games {
            let bound = state.next + MOST_AHEAD;
            if let Some(first) = state.free.first_entry().filter(|first| *first.key() <= bound) {
                let (start, end) = first.remove_entry();
                if start + most < end {
                    state.free.insert(start + most, end);
                }
                return Some(start..end.min(start + most));
            }
            state.idle_threads += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.idle_threads -= 1;
        }
        None
    }

    pub fn give_back(&self, games: Range<usize>) {
        if !games.is_empty() {
            self.change(|state| {
                state.free.insert(games.start, games.end);
                Ok(())
            });
        }
    }

    pub fn hand_in(&self, games: Range<usize>, failure: Option<RowFailure>, lines: &[u8]) {
        if games.is_empty() {
            return;
        }
        self.change(|state| {
            let mut due = (games.start == state.next).then_some((games.end, failure, Cow::from(lines)));
            if due.is_none() {
                state.waiting.insert(games.start, (games.end, failure, lines.to_vec().into()));
            }
            while let Some((end, failure, lines)) = due.take().or_else(|| state.waiting.remove(&state.next)) {
                (state.sink)(&lines)?;
                state.next = end;
                state.failed.add(failure);
            }
            self.context.advance("games", state.next as u64, Some(self.games as u64))
        });
    }

    pub fn stop(&self, error: Error) {
        self.change(|_| Err(error));
    }

    /// Returns the games that failed.
    pub fn finish(self) -> Result<Failures> {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.error.map_or(Ok(state.failed), Err)
    }

    fn change(&self, change: impl FnOnce(&mut QueueState<'a, 'b>) -> Result<()>) {
        let mut state = self.lock();
        if state.error.is_none() {
            state.error = change(&mut state).err();
        }
        // Waking costs a system call even if no thread is asleep.
        if state.idle_threads > 0 {
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, QueueState<'a, 'b>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
