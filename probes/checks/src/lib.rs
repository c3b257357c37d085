//! Probes, and the check language: how a check is written, described and answered.

/// Formats the English or the Chinese string, depending on the language.
#[macro_export]
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            specprobe_types::text::Language::English => format!($english),
            specprobe_types::text::Language::Chinese => format!($chinese),
        }
    };
}

mod answer;
mod arrangement;
mod assertion;
mod binding;
mod bounds;
mod calls;
mod check;
mod command;
mod contradiction;
mod dates;
mod describe;
mod document;
mod exchange;
mod expected_calls;
mod finding;
mod fold;
mod form;
mod json;
mod json_value;
mod label;
mod literal;
mod name;
mod near;
mod numeral;
mod outline;
mod output_language;
mod own_grader;
mod partial;
mod probe;
mod prose;
mod question;
mod scope;
mod sections;
mod sorting;
#[cfg(test)]
mod tests;
mod unit;
mod usage;
mod values;
mod variants;
mod written;

pub use assertion::{Assertion, Method};
pub use bounds::{Bounds, Number};
pub use calls::Calls;
pub use check::{Check, Count, Test};
pub use command::Command;
pub use contradiction::contradiction;
pub use dates::Period;
pub use dates::leading_day;
pub use document::{Document, Layout};
pub use exchange::Recorded;
pub use finding::excerpt;
pub use form::Form;
pub use json_value::Json;
pub use literal::{Pattern, Schema, Text};
pub use near::Near;
pub use own_grader::OwnGrader;
pub use probe::Probe;
pub use question::{Basis, Expected, Question};

/// The version of the rules for evaluating checks. Increase it whenever an unchanged check could give a different
/// verdict on the same output. Stored runs are then rescored before they are compared.
pub const VERSION: u32 = 3;
pub use output_language::OutputLanguage;
pub use scope::Step;
pub use sorting::Order;
pub use unit::Unit;
pub use usage::{Allowance, Measure};
