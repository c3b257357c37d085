//! The user's own graders: Python functions and programs that a criterion names, and promptfoo's scripts.

mod assertions;
mod briefing;
mod code;
mod exchange;
mod graders;
mod name;
mod roster;

pub use briefing::Briefed;
pub use code::CodeFingerprints;
pub use graders::OwnGraders;
pub(crate) use name::ensure_grader_is_named;
pub use name::{folder_of, probe_of, with_code};
pub use roster::Roster;
