//! The flags that say which of a repository's files are tests.

use specprobe_app::coding::TestPatterns;

/// Which files are tests.
#[derive(clap::Args)]
pub struct PatternArgs {
    /// Protect these files as tests too, written as in .gitignore; may be repeated
    #[arg(long, value_name = "PATTERN")]
    protect: Vec<String>,
    /// Treat these files as code, though they look like tests or their settings; may be repeated
    #[arg(long, value_name = "PATTERN")]
    unprotect: Vec<String>,
}

impl From<PatternArgs> for TestPatterns {
    fn from(PatternArgs { protect, unprotect }: PatternArgs) -> Self {
        Self { protect, unprotect }
    }
}
