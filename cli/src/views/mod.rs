//! Outcomes as the terminal shows them.

pub mod calibration;
pub mod comparison;
pub mod history;
pub mod outcome;
pub mod room;
pub mod run;
