//! Ctrl-C, which by itself would not reach the programs that stand in for models.

use std::time::Duration;

use specprobe_app::Error;
use specprobe_types::{Cancel, Cancelled};

use crate::{exit, terminal};

/// How long a cancelled job has to end by itself. One that is waiting for input or for a connection cannot.
const GRACE: Duration = Duration::from_secs(1);

/// From now on, Ctrl-C cancels the job, which ends its programs and exits as incomplete.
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
