//! How a reply ended.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finish {
    #[default]
    Complete,
    /// Stopped at a token limit.
    CutOff,
    /// The model declined, or a filter stopped it.
    Refused,
    /// The server gave up partway through.
    Aborted,
}

/// The finish reasons that indicate a server fault rather than model behaviour.
pub const SERVER_FAULTS: [&str; 4] = ["error", "abort", "aborted", "insufficient_system_resource"];

impl Finish {
    /// Classifies a server's finish reason. An unknown reason counts as aborted, never as complete.
    pub fn of(reason: Option<&str>) -> Self {
        reason.map_or(Self::Complete, |reason| Self::named(reason).unwrap_or(Self::Aborted))
    }

    /// Classifies a known finish reason, or returns `None`. One table serves all servers, since they share many terms.
    pub fn named(reason: &str) -> Option<Self> {
        // Gemini adds a detail, as in `content_filter: RECITATION`.
        let (reason, _) = reason.split_once(':').unwrap_or((reason, ""));
        Some(match reason.to_lowercase().as_str() {
            "stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token" => Self::Complete,
            "tool_calls" | "tool_call" | "tool_use" | "function_call" => Self::Complete,
            "length" | "max_tokens" | "max_output_tokens" | "model_length" => Self::CutOff,
            "model_context_window_exceeded" => Self::CutOff,
            "content_filter" | "refusal" | "safety" | "recitation" | "prohibited_content" => Self::Refused,
            "repetition" => Self::Aborted,
            reason if SERVER_FAULTS.contains(&reason) => Self::Aborted,
            _ => return None,
        })
    }
}
