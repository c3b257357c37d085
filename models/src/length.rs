//! Detects requests that exceed a model's context. A server that silently truncates one answers a different prompt.

use specprobe_messages::tr;
use specprobe_types::record::Call;

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::tokens::{estimate_tokens, fewest_tokens, most_tokens};

/// No server has a smaller context, so a token count below this does not suggest truncation.
const SMALLEST_CONTEXT: u64 = 1000;
/// How far a truncated request's token count may be from half the context, since its first few tokens are kept too.
const KEPT_TOKENS: u64 = 8;
const OLLAMA_FINGERPRINT: &str = "fp_ollama";

/// A request's texts, and what is known of the server's context.
pub(crate) struct Length<'a> {
    pub texts: Vec<&'a str>,
    pub context: Option<u64>,
    /// Whether the server is known to silently truncate a request that does not fit.
    pub is_cut_silently: bool,
}

impl Length<'_> {
    /// Fails if the request's estimated length exceeds the context.
    pub fn check_fits(&self) -> Result<(), Complaint> {
        match self.context {
            Some(tokens) if self.total(estimate_tokens).max(self.total(fewest_tokens)) > tokens => {
                Err(Complaint::new(Cause::TooLong, tr!(request_exceeds_context, tokens)))
            }
            _ => Ok(()),
        }
    }

    /// Fails if the server's token count shows that it truncated the request.
    pub fn check_read(&self, call: &Call) -> Result<(), Complaint> {
        let Some(tokens) = call.input_tokens.filter(|&tokens| tokens >= SMALLEST_CONTEXT) else { return Ok(()) };
        let may_cut = self.is_cut_silently || call.system_fingerprint.as_deref() == Some(OLLAMA_FINGERPRINT);
        if tokens < self.total(fewest_tokens) || (may_cut && self.is_left_by_cut(tokens)) {
            return Err(Complaint::new(Cause::TooLong, tr!(server_cut_request, tokens)));
        }
        Ok(())
    }

    /// Returns whether `tokens` is a length that Ollama truncates to: half of the context or, in older versions, all of
    /// it. The real context may differ from the settings, so the usual sizes are tried too.
    fn is_left_by_cut(&self, tokens: u64) -> bool {
        let most = self.total(most_tokens);
        let mut overflowed = (11..=20).map(|power| 1 << power).chain(self.context).filter(|&context| most > context);
        overflowed.any(|context| tokens.abs_diff(context / 2) <= KEPT_TOKENS || tokens == context)
    }

    fn total(&self, count: fn(&str) -> u64) -> u64 {
        self.texts.iter().copied().map(count).sum()
    }
}
