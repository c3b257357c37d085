//! Handles Ctrl-C, which would otherwise not reach the programs that are run as models.

use std::time::Duration;

use specprobe_app::Error;
use specprobe_types::{Cancel, Cancelled};

use crate::{exit, terminal};

/// How long a cancelled job gets to stop by itself. A job that is blocked on input or on a connection never would.
const GRACE: Duration = Duration::from_secs(1);

/// Installs a Ctrl-C handler that cancels the job, which then stops its programs and exits as incomplete.
pub fn watch(cancel: Cancel) {
    // It fails only if the handler is set already.
    let _ = ctrlc::set_handler(move || {
        if console::Term::stderr().is_term() {
            terminal::tell("");
        }
        cancel.cancel();
        std::thread::sleep(GRACE);
        #[expect(clippy::exit, reason = "the main thread is blocked, so it cannot return")]
        std::process::exit(exit::code(exit::report(Error::from(Cancelled))).into());
    });
}
