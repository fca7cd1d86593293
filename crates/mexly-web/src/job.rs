//! Runs one task on a thread of its own, and streams its progress and its outcome as lines of JSON.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use mexly::{Context, Progress};
use serde_json::{Value, json};

/// How often progress is sent. A line that cannot be sent is also how a cancellation is noticed.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// As much as the main thread has, for which the limits on nesting were chosen.
const STACK_BYTES: usize = 8 << 20;
const PANICKED: &str = "mexly failed on this task, which is a fault of its own";

#[derive(Default)]
struct Latest(Mutex<Option<(String, u64, Option<u64>)>>);

impl Progress for Latest {
    fn update(&self, task: &str, done: u64, total: Option<u64>) {
        if let Ok(mut latest) = self.0.try_lock() {
            *latest = Some((task.to_owned(), done, total));
        }
    }
}

/// Returns only once the task has stopped, so that a cancelled one still counts as running until then.
pub fn run(stream: &mut TcpStream, limits: Context, task: impl FnOnce(&Context) -> Value + Send) -> io::Result<()> {
    let (cancelled, latest) = (Arc::new(AtomicBool::new(false)), Arc::new(Latest::default()));
    let context = limits.with_cancellation(Arc::clone(&cancelled)).with_progress(latest.clone());
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, move || sender.send(task(&context)).ok())?;
        let mut send = |line: Value| stream.write_all(format!("{line}\n").as_bytes());
        let progress = || latest.0.lock().ok().and_then(|latest| latest.clone());
        let to_json = |(task, done, total)| json!({"task": task, "done": done, "total": total});
        let mut report = || loop {
            match receiver.recv_timeout(HEARTBEAT) {
                Ok(outcome) => return send(outcome),
                Err(RecvTimeoutError::Timeout) => send(json!({"progress": progress().map(to_json)}))?,
                Err(RecvTimeoutError::Disconnected) => return send(json!({"error": {"message": PANICKED}})),
            }
        };
        let reported = report();
        cancelled.store(true, Ordering::Relaxed);
        worker.join().ok();
        reported
    })
}
