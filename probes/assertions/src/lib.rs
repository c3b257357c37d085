//! Running a promptfoo configuration: its assertions, its scripts and its providers, each with the meaning that it has there.

mod assess;
mod context;
mod details;
mod direct;
mod fact;
mod json;
mod memo;
mod pattern;
mod providers;
mod refusal;
mod result;
mod scripts;
mod stage;
mod tools;

pub use assess::{Assessed, Assessment, answer, foregone, scripts_of};
pub use scripts::{Script, Scripts};
pub use stage::{Rendered, Stage, Staged};
