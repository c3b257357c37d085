//! Ctrl-C, which by itself would not reach the programs that stand in for models.

use std::sync::OnceLock;

use specprobe_app::Status;

use crate::terminal;

static NEXT_STEP: OnceLock<&str> = OnceLock::new();

/// From now on, Ctrl-C ends those programs and exits as incomplete. Nothing is waited for.
pub fn watch(next_step: Option<&'static str>) {
    if let Some(next_step) = next_step {
        NEXT_STEP.get_or_init(|| next_step);
    }
    // It fails only if the handler is set already.
    let _ = ctrlc::set_handler(|| {
        specprobe_models::stop_programs();
        if console::Term::stderr().is_term() {
            terminal::tell("");
        }
        terminal::error("interrupted", NEXT_STEP.get().copied());
        std::process::exit(crate::exit::code(Status::Incomplete).into());
    });
}
