//! A progress bar on standard error, which appears only once work has gone on for a while.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use mexly::Progress;

const QUIET_TIME: Duration = Duration::from_millis(400);

/// There is one terminal, so there is one bar.
static DISPLAY: Mutex<Display> = Mutex::new(Display { quiet_since: None, bar: None });

struct Display {
    quiet_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

pub struct Bar;

impl Progress for Bar {
    fn update(&self, task: &str, done: u64, total: Option<u64>) {
        // A worker never waits for the terminal.
        let Ok(mut display) = DISPLAY.try_lock() else { return };
        if display.quiet_since.get_or_insert_with(Instant::now).elapsed() < QUIET_TIME {
            return;
        }
        if let Some(stale) = display.bar.take_if(|bar| bar.message() != task || bar.length() != total) {
            stale.finish_and_clear();
        }
        display.bar.get_or_insert_with(|| new_bar(task, done, total)).set_position(done);
    }
}

fn new_bar(task: &str, done: u64, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {percent}% {elapsed}"),
        None => (ProgressBar::no_length(), "{spinner} {msg}: {human_pos} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_message(task.to_owned()).with_position(done)
}

/// Takes the bar off the screen. Further work brings it back after the quiet time.
pub fn clear() {
    if let Ok(mut display) = DISPLAY.lock() {
        display.quiet_since = None;
        display.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}
