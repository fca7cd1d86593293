//! Runs a sweep on all cores, and keeps its rows in a file from which it can resume.

mod format;
mod queue;
mod results;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use format::Format;
use mexly::sweep::{Definition, Member, Shortcut, Sweep};
use mexly::{Context, Result, Source, Spec};
pub use results::Results;

use self::format::Form;
use self::queue::{Batch, Queue};

/// How many games a thread takes at once while the shortcut proves them.
const QUICK_BATCH: usize = 128;

/// Receives one or more whole lines.
pub type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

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

/// Gives `sink` the row of each member, in order, and returns how many games failed.
pub fn run(sweep: &Sweep, members: &[Member], format: Format, context: &Context, sink: &mut Sink<'_>) -> Result<usize> {
    let shortcut = guarded(|| sweep.shortcut(context)).flatten();
    let form = shortcut.as_ref().map(|shortcut| Form::new(format, shortcut.form()));
    let queue = Queue::new(members.len(), context, sink);
    let work = || {
        let mut shortcut = shortcut.clone().zip(form.as_ref());
        let (mut lines, mut at_once) = (Vec::new(), 1);
        while let Some(games) = queue.take(at_once) {
            lines.clear();
            let is_quick = |&game: &usize| {
                shortcut
                    .as_mut()
                    .is_some_and(|(shortcut, form)| write_quickly(shortcut, form, &members[game], context, &mut lines))
            };
            let slow = games.start + games.clone().take_while(is_quick).count();
            at_once = if slow == games.end { QUICK_BATCH.min(2 * at_once) } else { 1 };
            // Neither the rows before a slow game nor the games after it wait for it.
            queue.hand_in(Batch { games: games.start..slow, failed: 0 }, &lines);
            queue.give_back(slow + 1..games.end);
            if slow < games.end {
                let member = &members[slow];
                let fault = || Ok(sweep.failed_row(member, "mexly failed on this game; please report it"));
                match context.check().and_then(|()| guarded(|| sweep.row(member, context)).unwrap_or_else(fault)) {
                    Ok(row) => {
                        let failed = usize::from(!row["error"].is_null());
                        queue.hand_in(Batch { games: slow..slow + 1, failed }, &format.line(&row));
                    }
                    Err(error) => queue.stop(error),
                }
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
    queue.finish()
}

/// Appends the game's line if the shortcut proves it.
fn write_quickly(shortcut: &mut Shortcut, form: &Form, member: &[i64], context: &Context, lines: &mut Vec<u8>) -> bool {
    let start = lines.len();
    let written = guarded(|| shortcut.prove(member, context).map(|game| form.fill(&game, lines))).flatten();
    if written.is_none() {
        lines.truncate(start);
    }
    written.is_some()
}

/// Even a fault in mexly costs only its own row.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
