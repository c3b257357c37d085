//! The domain types: specs, cases, messages, samples, verdicts and runs. Nothing here does I/O.

mod cancel;
pub mod effort;
mod problem;
pub mod record;
mod spec;
pub mod text;

pub use cancel::{Cancel, Cancelled};
pub use problem::Problem;
pub use spec::{Case, Criterion, Format, Item, Origin, Source, Spec, Task, TaskStatus, Vars, find_by_id, substitute};
