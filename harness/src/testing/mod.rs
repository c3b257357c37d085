//! Runs tests in clean copies of a repository and interprets their results.

mod baseline;
mod bench;
mod junit;
pub(crate) mod log;
mod outcome;
pub(crate) mod protection;
mod run;

pub use self::baseline::{Baseline, Verification};
pub use self::bench::TestBench;
pub use self::junit::{CaseStatus, TestCase};
pub use self::outcome::{Evidence, TestOutcome};
pub use self::protection::Protection;
pub use self::run::TestRun;
