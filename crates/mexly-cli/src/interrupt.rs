//! Ctrl-C asks the work to stop, so that it can tidy up. A second one ends the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use crate::Status;

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    // If this fails, Ctrl-C keeps its usual effect, which loses nothing that was saved.
    ctrlc::set_handler(move || {
        if raised.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Interrupted as i32);
        }
    })
    .ok();
    flag
});

/// The flag that Ctrl-C raises. A prompt lowers it again before its next line.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&FLAG)
}
