//! Requests that are longer than a model's context. A server that drops part of one answers something else.

use specprobe_messages::tr;
use specprobe_types::record::Call;

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::tokens::{estimate_tokens, fewest_tokens, most_tokens};

/// No server's context is smaller, so a count below this is not a sign of cutting.
const SMALLEST_CONTEXT: u64 = 1000;
/// By how much a cut request may differ from half of the context, since its first few tokens are kept too.
const KEPT_TOKENS: u64 = 8;
const OLLAMA_FINGERPRINT: &str = "fp_ollama";

/// A request's texts, and what is known of the server's context.
pub(crate) struct Length<'a> {
    pub texts: Vec<&'a str>,
    pub context: Option<u64>,
    /// Whether the server is known to cut a request that does not fit.
    pub is_cut_silently: bool,
}

impl Length<'_> {
    /// Fails if the request seems too long to be sent.
    pub fn check_fits(&self) -> Result<(), Complaint> {
        match self.context {
            Some(tokens) if self.total(estimate_tokens).max(self.total(fewest_tokens)) > tokens => {
                Err(Complaint::new(Cause::TooLong, tr!(request_exceeds_context, tokens)))
            }
            _ => Ok(()),
        }
    }

    /// Fails if the server's count of tokens shows that it cut the request.
    pub fn check_read(&self, call: &Call) -> Result<(), Complaint> {
        let Some(tokens) = call.input_tokens.filter(|&tokens| tokens >= SMALLEST_CONTEXT) else { return Ok(()) };
        let may_cut = self.is_cut_silently || call.system_fingerprint.as_deref() == Some(OLLAMA_FINGERPRINT);
        if tokens < self.total(fewest_tokens) || (may_cut && self.is_left_by_cut(tokens)) {
            return Err(Complaint::new(Cause::TooLong, tr!(server_cut_request, tokens)));
        }
        Ok(())
    }

    /// Ollama cuts a request to half of its context or, in older versions, to all of it. The context may not be what
    /// the settings say, so the usual sizes are tried too.
    fn is_left_by_cut(&self, tokens: u64) -> bool {
        let most = self.total(most_tokens);
        let mut overflowed = (11..=20).map(|power| 1 << power).chain(self.context).filter(|&context| most > context);
        overflowed.any(|context| tokens.abs_diff(context / 2) <= KEPT_TOKENS || tokens == context)
    }

    fn total(&self, count: fn(&str) -> u64) -> u64 {
        self.texts.iter().copied().map(count).sum()
    }
}
