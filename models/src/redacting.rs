//! A wrapper that masks secrets in a model's replies.

use specprobe_types::Message;
use specprobe_types::secrets::Secrets;

use crate::{CallError, Model, Reply, Request};

/// Whether secrets are masked in a reply's text. They are always masked in errors and in the record of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    Redacted,
    /// The text is left as the model wrote it, for scoring. The caller must mask whatever it stores.
    Verbatim,
}

pub(crate) struct Redacting {
    pub model: Box<dyn Model>,
    pub secrets: Secrets,
    pub wording: Wording,
}

impl Model for Redacting {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn identity(&self) -> String {
        self.model.identity()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let mut reply = self.model.chat(request)?;
        let Reply { text, tool_calls, steps, context, details, call, .. } = &mut reply;
        for name in
            [&mut call.served_model, &mut call.system_fingerprint, &mut call.finish_reason].into_iter().flatten()
        {
            let mut text = name.to_string();
            self.secrets.hide(&mut text);
            *name = text.into();
        }
        let made = steps.iter_mut().flatten().flat_map(|step| match step {
            Message::Assistant { tool_calls, .. } => tool_calls.as_mut_slice(),
            _ => &mut [],
        });
        let names = tool_calls.iter_mut().chain(made).flat_map(|call| [&mut call.id, &mut call.name]);
        call.response_id.iter_mut().chain(names).for_each(|text| self.secrets.hide(text));
        if self.wording == Wording::Redacted {
            // Only scoring uses these, so drop them instead of masking them.
            (*steps, *context, *details) = (None, None, None);
            tool_calls
                .iter_mut()
                .map(|call| &mut call.arguments)
                .chain([text])
                .for_each(|text| self.secrets.hide(text));
        }
        Ok(reply)
    }

    fn max_tokens(&self) -> Option<u32> {
        self.model.max_tokens()
    }
}
