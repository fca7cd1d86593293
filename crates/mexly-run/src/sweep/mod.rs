//! Runs a sweep on all cores, and keeps its rows in a file from which it can resume.

mod format;
mod results;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

pub use format::Format;
use mexly::sweep::{Definition, Member, Row, Sweep};
use mexly::{Context, Error, Result, Source, Spec};
pub use results::Results;

/// How far past a slow game the others may run, since their rows wait in memory for its row.
const MOST_WAITING: usize = 20_000;

pub type Sink<'a> = dyn FnMut(Row) -> Result<()> + Send + 'a;

/// Reads the rules file, if the game is one. It is read once, so every row is of the same rules.
pub fn open(mut definition: Definition) -> Result<Sweep> {
    if Spec::parse(&definition.game)?.unknown_name().is_some_and(|name| !name.contains('{')) {
        match crate::games::read_spec(&definition.game)?.source {
            Source::Text { text, .. } => definition.file_text = Some(text),
            Source::Name(name) => drop(mexly::catalog::find(&name)?),
        }
    }
    Sweep::new(definition)
}

/// Rows on their way to the sink, in the order of the games.
struct Queue<'a, 'b> {
    next: usize,
    waiting: BTreeMap<usize, Row>,
    sink: &'a mut Sink<'b>,
    failed_games: usize,
    error: Option<Error>,
}

/// Gives `sink` the row of each member, in order, and returns how many games failed.
pub fn run(sweep: &Sweep, members: &[Member], context: &Context, sink: &mut Sink<'_>) -> Result<usize> {
    let queue = Mutex::new(Queue { next: 0, waiting: BTreeMap::new(), sink, failed_games: 0, error: None });
    let (taken, advanced) = (AtomicUsize::new(0), Condvar::new());
    let work = || {
        loop {
            let index = taken.fetch_add(1, Ordering::Relaxed);
            let Some(member) = members.get(index) else { return };
            let row = context.check().and_then(|()| guarded_row(sweep, member, context));
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            if queue.error.is_none() {
                let done = row.and_then(|row| queue.add(index, row));
                queue.error =
                    done.and_then(|()| context.advance("games", queue.next as u64, Some(members.len() as u64))).err();
            }
            advanced.notify_all();
            let is_full = |queue: &mut Queue<'_, '_>| queue.waiting.len() > MOST_WAITING && queue.error.is_none();
            if advanced.wait_while(queue, is_full).unwrap_or_else(PoisonError::into_inner).error.is_some() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        // A thread that the system refuses only makes the sweep slower.
        for _ in 1..context.threads().min(members.len()) {
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        }
        work();
    });
    let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    queue.error.map_or(Ok(queue.failed_games), Err)
}

/// Even a fault in mexly costs only its own row.
fn guarded_row(sweep: &Sweep, member: &[i64], context: &Context) -> Result<Row> {
    catch_unwind(AssertUnwindSafe(|| sweep.row(member, context)))
        .unwrap_or_else(|_| Ok(sweep.failed_row(member, "mexly failed on this game; please report it")))
}

impl Queue<'_, '_> {
    fn add(&mut self, index: usize, row: Row) -> Result<()> {
        self.waiting.insert(index, row);
        while let Some(row) = self.waiting.remove(&self.next) {
            self.failed_games += usize::from(!row["error"].is_null());
            (self.sink)(row)?;
            self.next += 1;
        }
        Ok(())
    }
}
