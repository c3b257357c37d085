//! The parts of a conversation that a spec steers: its transcript, the prompt of each turn, and the model's tools.

mod deliverable;
mod memory;
mod prompt;
mod tools;
mod transcript;

pub use deliverable::feedback;
pub use memory::{recall, summarise};
pub use prompt::Steering;
pub use tools::Action;
pub(crate) use tools::deliverable_in;
pub use transcript::{Deliverable, Entry, Transcript, Turn};
