//! How a pass rate changed between two runs, and how certain that is. `docs/statistics.md` gives the methods.

pub mod audit;
mod betting;
pub mod compare;
pub mod confusion;
mod correction;
mod distribution;
pub mod history;
mod interval;
mod marks;
mod outlook;
mod permutation;
pub mod scores;
pub mod tags;
#[cfg(test)]
mod tests;

pub use correction::{Correction, WHOLE};
pub use interval::{Confidence, Estimate};
pub use marks::{Case, Marks};
pub use outlook::Outlook;
pub use permutation::Test;
