//! Ctrl-C, which by itself would not reach the programs that stand in for models.

use std::sync::OnceLock;

use specprobe_app::Status;
use specprobe_types::Cancel;

use crate::terminal;

static NEXT_STEP: OnceLock<&str> = OnceLock::new();

/// From now on, Ctrl-C ends those programs and exits as incomplete.
pub fn watch(cancel: Cancel, next_step: Option<&'static str>) {
    if let Some(next_step) = next_step {
        NEXT_STEP.get_or_init(|| next_step);
    }
    // It fails only if the handler is set already.
    let _ = ctrlc::set_handler(move || {
        if console::Term::stderr().is_term() {
            terminal::tell("");
        }
        terminal::error("interrupted", NEXT_STEP.get().copied());
        cancel.cancel();
        std::thread::sleep(4 * Cancel::POLL_INTERVAL);
        std::process::exit(crate::exit::code(Status::Incomplete).into());
    });
}
