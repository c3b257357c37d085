//! The words of `--help`, which are taken from the catalogue only when help is to be shown.

use std::sync::atomic::{AtomicBool, Ordering};

use specprobe_messages::UiText;

/// clap's derived code takes no arguments, so this cannot be passed to it.
static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// Gives clap a message of the catalogue, as in `#[arg(help = help!(help_run_label))]`.
macro_rules! help {
    ($id:ident) => {
        $crate::help::words(|| specprobe_messages::tr!($id))
    };
}
pub(crate) use help;

/// Puts the help into every command line that is built from now on.
pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Returns the message's words, or `None` until help is enabled. They are leaked because clap keeps headings for good.
pub fn words(message: fn() -> UiText) -> Option<&'static str> {
    IS_ENABLED.load(Ordering::Relaxed).then(|| &*message().to_string().leak())
}
