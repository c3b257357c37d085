//! Writes Gherkin scenarios with a model, and grades any feature file without one.

mod definitions;
mod files;
mod grade;
mod names;
mod render;
mod writing;

pub use definitions::StepDefinitions;
pub use files::feature_files;
pub use grade::{Grade, GradeFinding, Share, grade, search_query};
pub use names::KnownNames;
pub use writing::{Passage, ScenarioContext, Scenarios, Story};
