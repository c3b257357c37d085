//! The text of `--help`, which is loaded from the catalogue only when help is shown.

use std::sync::atomic::{AtomicBool, Ordering};

use specprobe_messages::UiText;

/// This is a global because clap's derived code takes no arguments.
static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// Gives clap a message of the catalogue, as in `#[arg(help = help!(help_run_label))]`.
macro_rules! help {
    ($id:ident) => {
        $crate::help::words(|| specprobe_messages::tr!($id))
    };
}
pub(crate) use help;

/// Makes every `clap::Command` built from now on include its help text.
pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Returns the message's text, or `None` until help is enabled. It is leaked because clap needs `'static` headings.
pub fn words(message: fn() -> UiText) -> Option<&'static str> {
    IS_ENABLED.load(Ordering::Relaxed).then(|| &*message().to_string().leak())
}
