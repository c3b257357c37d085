//! OpenTelemetry, OpenInference and Langfuse traces. Each trace is one output.
//!
//! `exports` finds the spans in a row, and `conventions` and `langfuse` say what each means. The spans of a trace may lie
//! anywhere in a file, so `gathering` keeps them until its end. `assembly` then makes an output of them.

mod assembly;
mod attributes;
mod conventions;
mod exports;
mod gathering;
mod langfuse;
mod span;
mod tools;

pub(super) use assembly::output;
pub(super) use exports::{is_trace, spans};
pub(super) use gathering::{Packed, Trace, Traces};
