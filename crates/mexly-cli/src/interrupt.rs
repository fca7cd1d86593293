//! Signals ask the work to stop, so that it can save and tidy up. Work that does not, as when it waits on a
//! pipe, is ended.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use mexly_run::stop;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::output::Status;

const TICK: Duration = Duration::from_millis(50);
/// How long work may take to stop by itself.
const GRACE: Duration = Duration::from_millis(700);
/// `timeout` sends its signal twice. So soon after the first, that is no second Ctrl-C.
const ECHO: Duration = Duration::from_millis(100);

static HAS_PROMPT: AtomicBool = AtomicBool::new(false);

/// The flag that signals raise. A prompt lowers it again before its next line.
pub fn flag() -> Arc<AtomicBool> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen);
    stop::flag()
}

/// From now on one Ctrl-C stops only the work on a line, however long that takes to notice.
pub fn keep_prompt() {
    HAS_PROMPT.store(true, Ordering::Relaxed);
}

/// If this fails, a signal keeps its usual effect, which loses nothing that was saved.
fn listen() {
    let received = Arc::new(AtomicUsize::new(0));
    let watched = Arc::clone(&received);
    if std::thread::Builder::new().spawn(move || watch(&watched)).is_ok() {
        for signal in [SIGINT, SIGTERM].into_iter().chain(heeded_hangup()) {
            signal_hook::flag::register(signal, stop::flag()).ok();
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize).ok();
        }
    }
}

/// SIGHUP, unless the caller ignores it, as `nohup` does. Only Linux tells, so elsewhere it is left as it was.
fn heeded_hangup() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())?;
    (mask >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}

fn watch(received: &AtomicUsize) {
    let (mut asked, mut must_end) = (None, false);
    loop {
        std::thread::sleep(TICK);
        let (signal, has_prompt) = (received.swap(0, Ordering::SeqCst) as i32, HAS_PROMPT.load(Ordering::Relaxed));
        must_end |= signal != 0 && (signal != SIGINT || !has_prompt);
        if !must_end && !stop::flag().load(Ordering::SeqCst) {
            asked = None;
            continue;
        }
        let waited = asked.get_or_insert_with(Instant::now).elapsed();
        if signal == SIGINT && waited >= ECHO || must_end && waited >= GRACE && !stop::has_unsaved_work() {
            stop::tidy_and(|| {
                // A shell restores the terminal only after a program that a signal has killed.
                if has_prompt && must_end {
                    low_level::emulate_default_handler(SIGTERM).ok();
                }
                low_level::exit(Status::Interrupted as i32)
            });
        }
    }
}
