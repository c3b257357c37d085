//! The sandbox and the coding agent that works in it.

/// Declares a regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident = $text:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
    };
}

pub mod authorship;
mod error;
pub mod mutants;
pub mod patch;
mod repository;
pub mod sandbox;
mod secret_files;
pub mod steps;
pub mod testing;
pub mod work;

pub use error::HarnessError;
pub use repository::{Edits, Repository};
