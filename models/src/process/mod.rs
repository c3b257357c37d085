//! Runs the user's programs, either once per call or as long-lived workers. None outlives specprobe.

mod group;
mod log;
mod pool;
mod shell;
mod supervision;
mod worker;

pub use group::Group;
pub use pool::Pool;
pub use shell::Shell;
pub use supervision::{Fault, Returned, Supervision};
pub use worker::Launch;
