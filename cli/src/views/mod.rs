//! Outcomes as the terminal shows them.

pub mod agent;
pub mod calibration;
pub mod comparison;
pub mod drift;
pub mod history;
pub mod mutation;
pub mod outcome;
pub mod room;
pub mod run;
pub mod work;
