//! Outcomes as the terminal shows them.

pub mod comparison;
pub mod history;
pub mod room;
pub mod run;
