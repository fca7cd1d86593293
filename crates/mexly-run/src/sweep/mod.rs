//! Runs a sweep on all cores, and keeps its rows in a file from which it can resume.

mod format;
mod memory;
mod queue;
mod results;
mod stored;

use std::collections::btree_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use format::RowFormat;
use mexly::sweep::{Member, RowFailure, Shard, Sweep, SweepDefinition};
use mexly::{Context, Result, Source, Spec};
pub use queue::{Failures, Sink};
pub use results::ResultsFile;

use self::format::LineTemplate;
use self::memory::MemoryPool;
use self::queue::GameQueue;

/// How many games a thread takes at once while the shortcut proves them.
const QUICK_BATCH: usize = 128;

/// What the name of a rules file takes, with its place in a map.
const BYTES_PER_FILE: usize = 200;

/// Reads the rules files, if the games have any. Each is read once, so no row is of other rules.
pub fn open(mut definition: SweepDefinition, context: &Context) -> Result<Sweep> {
    let rules_in = |name: &str| match crate::files::read_spec(name)?.source {
        Source::Text { text, .. } => Ok(Some(text)),
        Source::Name(name) => mexly::catalog::find(&name).map(|_| None),
    };
    match Spec::parse(&definition.game)?.unknown_name() {
        Some(name) if !name.contains('{') => definition.file_text = rules_in(&definition.game)?,
        Some(_) => {
            let (sweep, mut bytes) = (Sweep::new(definition.clone())?, 0);
            // Such a name may also be an octal code or a catalog name.
            if sweep.file_name(&vec![0; sweep.variables().len()]).is_none() {
                return Ok(sweep);
            }
            for name in sweep.members(Shard::default(), context)?.iter().filter_map(|member| sweep.file_name(member)) {
                context.check()?;
                if let Entry::Vacant(entry) = definition.files.entry(name) {
                    let rules = rules_in(entry.key()).map(Option::unwrap_or_default);
                    let (Ok(text) | Err(text)) = entry.insert(rules.map_err(|error| error.to_string()));
                    bytes += text.len() + BYTES_PER_FILE;
                    context.check_memory(bytes as u128)?;
                }
            }
        }
        None => {}
    }
    Sweep::new(definition)
}

/// The context of a whole sweep, and the memory limit of each game. By default a game may have all
/// the usual memory, which those that run at once share. A limit that is given is each game's own.
pub fn share_memory(context: Context, each: Option<u64>) -> (Context, u64) {
    let usual = Context::default().memory_limit();
    let pool = each.map_or(usual, |each| each.saturating_mul(context.threads() as u64).max(usual));
    (context.with_memory_limit(pool), each.unwrap_or(usual))
}

/// Gives `sink` the row of each member, in order. The games that run at once share the memory of `context`.
pub fn run(
    sweep: &Sweep,
    members: &[Member],
    format: RowFormat,
    context: &Context,
    sink: &mut Sink<'_>,
) -> Result<Failures> {
    // With more games than cores, each would get less done within its time.
    let threads = context.threads().min(Context::default().threads()).min(members.len()).max(1);
    let pool = MemoryPool::new(context.memory_limit(), sweep.definition().memory_limit, threads);
    let shortcut = guarded(|| sweep.shortcut(context)).flatten();
    let template = shortcut.as_ref().map(|shortcut| LineTemplate::new(format, sweep, shortcut));
    let queue = GameQueue::new(members.len(), context, sink);
    let work = || {
        let mut shortcut = shortcut.clone().zip(template.as_ref());
        let (mut lines, mut at_once) = (Vec::new(), 1);
        while let Some(games) = queue.take(at_once) {
            lines.clear();
            let is_quick = |&game: &usize| {
                let Some((shortcut, template)) = &mut shortcut else { return false };
                let start = lines.len();
                let write = || shortcut.prove(&members[game], context).map(|game| template.fill(&game, &mut lines));
                let is_written = guarded(write).flatten().is_some();
                if !is_written {
                    lines.truncate(start);
                }
                is_written
            };
            let slow = games.start + games.clone().take_while(is_quick).count();
            at_once = if slow == games.end { QUICK_BATCH.min(2 * at_once) } else { 1 };
            // Neither the rows before a slow game nor the games after it wait for it.
            queue.hand_in(games.start..slow, None, &lines);
            queue.give_back(slow + 1..games.end);
            if slow < games.end {
                let member = &members[slow];
                let fault = || Ok(sweep.failed_row(member, "mexly failed on this game; please report it"));
                let row = |context: &Context| {
                    context.check().and_then(|()| guarded(|| sweep.row(member, context)).unwrap_or_else(fault))
                };
                match pool.run(context, row) {
                    Ok(row) => queue.hand_in(slow..slow + 1, RowFailure::of(&row), &format.line(&row)),
                    Err(error) => queue.stop(error),
                }
            }
        }
    };
    std::thread::scope(|scope| {
        // A thread that the system refuses only makes the sweep slower.
        for _ in 1..threads {
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        }
        work();
    });
    queue.finish()
}

/// Even a fault in mexly costs only its own row.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
