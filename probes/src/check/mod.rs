//! Probes that code answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_library::Vars;
use specprobe_library::output::Output;
use specprobe_library::record::Answer;
use specprobe_library::text::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Check {}

/// An output, parsed once for all of its checks.
pub struct Document<'a> {
    pub output: &'a Output,
}

impl<'a> Document<'a> {
    pub fn new(output: &'a Output) -> Self {
        Self { output }
    }
}

impl Check {
    /// `prompt` is what the model was asked; the evidence is written in `language`.
    pub fn answer(&self, _document: &Document, _prompt: &str, _language: Language) -> Answer {
        match *self {}
    }

    pub fn describe(&self, _language: Language) -> String {
        match *self {}
    }

    pub fn bind(&self, _vars: &Vars) -> Self {
        match *self {}
    }

    pub fn family(&self) -> &'static str {
        match *self {}
    }
}
