//! Jobs that write specs and scenarios with the user, grade them, and confirm drafts.

mod asking;
mod confirm;
mod grading;
mod interview;
mod new;
mod origins;
pub(crate) mod output;
pub(crate) mod retrieval;
mod revise;
mod scenarios;
mod steps;

pub use confirm::{ConfirmOutcome, ConfirmRequest};
pub use grading::{GradeOutcome, GradeRequest, GradedFile};
pub use new::{NewOutcome, NewRequest, TemplateChoice};
pub use origins::{Credit, DraftItem, OriginKind};
pub use output::free_path;
pub use revise::{ReviseRequest, RevisionOutcome, ShownEdit};
pub use scenarios::{ScenariosOutcome, ScenariosRequest};

pub use specprobe_authoring::draft::InterviewQuestion;
pub use specprobe_authoring::scenarios::{Grade, Share};
