//! The sparse-space kernel once rare heaps have stopped coming: one thread runs ahead on the guess
//! that there are no more, and the others verify each guess before it counts as a value.
//!
//! A guess is the least common value that no option has. It is the mex if every rare value below it
//! is that of an option. The first heap where one is not goes back to `blocks`.

mod guess;
mod verify;

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use mexly_context::{Context, Result};

use self::guess::{Guesser, Halving};
use self::verify::Verifier;
use super::direct::MexFinder;
use super::grundy_list::Nimber;
use super::sparse_space::SparseStats;
use super::witnesses::LANES;
use crate::table::threads::{MOST_FOR_ONE_HEAP, Threads};

/// With more rare parts than this for each thread, marking them on all the threads is faster.
const MOST_SERIAL_WORK: usize = 8192;

/// The guesses for the coming heaps, and the means to verify them.
pub(super) struct Ahead {
    halving: Halving,
    source: GuessSource,
    /// Guesses for the heaps that follow the known ones.
    pending: Vec<u8>,
    verifier: Option<Verifier>,
    threads: Threads,
}

enum GuessSource {
    Here(Guesser),
    /// A thread sends them, and ends when it finds that nobody listens.
    Elsewhere(Receiver<Vec<u8>>),
}

impl Ahead {
    /// At most, besides the values.
    pub fn memory(bound: usize, stats: &SparseStats, context: &Context) -> usize {
        let reach = stats.rare.last().map_or(0, |part| part.distance);
        Verifier::memory(bound) + (most_waiting(context) + 2) * guess::LONGEST_BATCH + 4 * reach
    }

    /// Starts on the heaps after `values`, if the game is ready for it.
    pub fn start<T: Nimber>(finder: &MexFinder, stats: &SparseStats, values: &[T]) -> Option<Self> {
        let threads = finder.context.threads().min(MOST_FOR_ONE_HEAP);
        if finder.heaps < values.len() + 4 * LANES || stats.rare.len() * threads > MOST_SERIAL_WORK {
            return None;
        }
        let halving = Halving::new(stats.colouring, finder.bound)?;
        let guesser = Guesser::new(finder, stats, &halving, values)?;
        let elsewhere = (threads > 1).then(|| GuessSource::spawn(guesser.clone(), finder.context)).flatten();
        let source = elsewhere.unwrap_or(GuessSource::Here(guesser));
        Some(Self { halving, source, pending: Vec::new(), verifier: None, threads: Threads::with_caller(threads) })
    }

    /// Appends values until there are `end`, or it should stop. Returns false at the first heap that it
    /// cannot settle, after which it is of no more use.
    pub fn grow<T: Nimber>(&mut self, finder: &MexFinder, values: &mut Vec<T>, end: usize) -> Result<bool> {
        while values.len() < end {
            let (known, mut is_behind) = (values.len(), true);
            if self.pending.is_empty() {
                let batch = match &mut self.source {
                    GuessSource::Here(guesser) => guesser.next(),
                    GuessSource::Elsewhere(batches) => {
                        batches.try_recv().inspect_err(|_| is_behind = false).or_else(|_| batches.recv()).ok()
                    }
                };
                let Some(batch) = batch else { return Ok(false) };
                self.pending = batch;
            }
            let count = self.pending.len().min(end - known);
            let verifier = match &mut self.verifier {
                Some(verifier) if !verifier.is_outgrown(known) => verifier,
                verifier => verifier.insert(Verifier::new(finder, self.halving.colouring, values)),
            };
            self.halving.expand(&self.pending[..count], values);
            self.pending.drain(..count);
            // While the guesses are awaited, more threads would only take time from the one that makes them.
            let threads = if is_behind { &self.threads } else { &Threads::default() };
            let verified = verifier.verify(&MexFinder { threads, ..*finder }, values, known);
            values.truncate(*verified.as_ref().unwrap_or(&known));
            if verified? < known + count {
                return Ok(false);
            }
            if (finder.should_stop)(values.len()) {
                break;
            }
        }
        Ok(true)
    }
}

/// How many batches of guesses may wait, while the verified values are saved or searched for a period.
fn most_waiting(context: &Context) -> usize {
    (context.memory_limit() / 64 / guess::LONGEST_BATCH as u64).clamp(4, 512) as usize
}

impl GuessSource {
    /// `None` if the system refuses a thread.
    fn spawn(mut guesser: Guesser, context: &Context) -> Option<Self> {
        let (sender, batches) = sync_channel(most_waiting(context));
        let guess = move || drop(guesser.try_for_each(|batch| sender.send(batch)));
        thread::Builder::new().spawn(guess).ok().map(|_| Self::Elsewhere(batches))
    }
}
