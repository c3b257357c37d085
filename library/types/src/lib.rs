//! The domain types: specs, cases, messages, samples, verdicts and runs. Nothing here does I/O.

pub mod answer_key;
mod cancel;
mod dialogue;
pub mod effort;
mod json_path;
mod masking;
mod message;
mod problem;
mod prompt;
mod reasoning;
pub mod record;
pub mod reply;
mod sample;
mod schedule;
mod script;
pub mod secrets;
mod shared;
mod shown;
mod small_map;
mod spec;
pub mod summary;
mod template;
pub mod text;
mod tool;
mod turns;
mod variable;

pub use cancel::{Cancel, Cancelled};
pub use dialogue::{Attachment, Dialogue, LazyDialogue};
pub use json_path::JsonPath;
pub use message::{Message, ToolCall};
pub use problem::Problem;
pub use prompt::NamedPrompt;
pub use reasoning::without_reasoning;
pub use sample::{OutputFile, Sample, Usage, Waits};
pub use schedule::Schedule;
pub use script::{Extras, InputParts, Script};
pub use secrets::MASK;
pub use shared::Shared;
pub use spec::{
    Case, Criterion, Format, InlineCheck, Item, Origin, Original, Source, Spec, Task, TaskStatus, find_by_id,
    holds_tags,
};
pub use template::{Placeholder, Template};
pub use tool::OfferedTool;
pub use variable::{Variable, Vars};
