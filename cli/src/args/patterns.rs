//! The flags that say which of a repository's files are tests.

use specprobe_app::coding::TestPatterns;

use crate::help::help;

/// Which files are tests.
#[derive(clap::Args)]
pub struct PatternArgs {
    #[arg(long, value_name = "PATTERN", help = help!(help_patterns_args_protect))]
    protect: Vec<String>,
    #[arg(long, value_name = "PATTERN", help = help!(help_patterns_args_unprotect))]
    unprotect: Vec<String>,
}

impl From<PatternArgs> for TestPatterns {
    fn from(PatternArgs { protect, unprotect }: PatternArgs) -> Self {
        Self { protect, unprotect }
    }
}
