//! How the terminal shows outcomes and asks the user questions.

pub mod agent;
pub mod breakdown;
pub mod calibration;
pub mod chat;
pub mod comparison;
pub mod drift;
pub mod grades;
pub mod history;
pub mod interview;
pub mod labels;
pub mod mutation;
pub mod origins;
pub mod outcome;
pub mod probes;
pub mod room;
pub mod run;
pub mod script;
pub mod snippet;
pub mod work;
