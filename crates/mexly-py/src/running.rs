//! Runs work without the interpreter's lock, obeys Ctrl-C, and turns errors into exceptions.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use mexly::{Context, Control, Error, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

pyo3::import_exception!(mexly._common, InputError);
pyo3::import_exception!(mexly._common, LimitError);

const SIGNAL_INTERVAL: Duration = Duration::from_millis(30);

/// What a main thread has, whichever Python thread calls.
const STACK_BYTES: usize = 8 << 20;

/// `mexly.Limits`, which has checked its own fields.
#[derive(FromPyObject, Clone, Copy, Default)]
pub struct Limits {
    pub time: Option<f64>,
    pub memory: Option<u64>,
    pub threads: Option<usize>,
}

impl Limits {
    pub fn time(self) -> Option<Duration> {
        self.time.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    pub fn context(self) -> Context {
        let mut context = Context::default().with_spelling(keywords);
        if let Some(limit) = self.time() {
            context = context.with_time_limit(limit).with_patience(true);
        }
        if let Some(bytes) = self.memory {
            context = context.with_memory_limit(bytes);
        }
        self.threads.into_iter().fold(context, Context::with_threads)
    }
}

/// Python runs signal handlers only on its main thread, so that thread waits while another works.
pub fn run<T: Send>(py: Python<'_>, limits: Limits, work: impl FnOnce(&Context) -> Result<T> + Send) -> PyResult<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let context = limits.context().with_cancellation(Arc::clone(&cancelled));
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let worker = move || sender.send(catch_unwind(AssertUnwindSafe(|| work(&context)))).ok();
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)?;
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(Ok(result)) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
                    }
                    _ => return Err(PyRuntimeError::new_err("mexly failed; please report it")),
                }
            }
        })
    })
}

/// What Python calls the settings and commands that messages name.
fn keywords(control: Control) -> &'static str {
    match control {
        Control::TimeLimit | Control::MoreTime => "Limits(time=...)",
        Control::MemoryLimit | Control::MoreMemory => "Limits(memory=...)",
        Control::Misere => "misere=True",
        Control::Scoring => "scoring=True",
        Control::Outcomes => "outcomes=True",
        Control::Json => "`winning_moves` and `fields`",
        Control::Bound => "to=",
        Control::Filter => "where=",
        Control::Sum => "sum=",
        Control::HeapCount => "heaps=",
        Control::Claim => "claim=",
        Control::ValueClaim => "value=",
        Control::GrundyValue => "grundy=",
        Control::GameFilter => "only=",
        Control::Shard => "shard=",
        Control::Solve => "`Game.solve`",
        Control::Table => "`Game.table`",
        Control::Analyze | Control::Certify => "`Game.analyze`",
        // The package installs the command too.
        Control::Catalog => "`mexly games`",
        Control::Layers => "`mexly analyze --layers M`",
        _ => control.words(),
    }
}

pub fn exception(error: Error) -> PyErr {
    let error = error.spelled(keywords);
    let message = error.to_string();
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Limit(_) => LimitError::new_err(message),
        Error::Io(failure) => io::Error::new(failure.1.kind(), message).into(),
    }
}
