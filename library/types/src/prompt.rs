//! An alternative prompt that replaces a spec's own for one run.

use serde::{Deserialize, Serialize};

use crate::message::Message;
use crate::spec::Spec;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPrompt {
    /// The prompt's file path, or its name in a spec. Used to label runs.
    pub name: String,
    /// The prompt's messages, as templates. A plain text prompt is a single user message.
    pub messages: Vec<Message>,
}

impl NamedPrompt {
    /// Returns, for each case, whether any of this prompt would be sent. A case's own messages override the spec's.
    pub fn reaches(&self, spec: &Spec) -> Vec<bool> {
        const MARK: &str = "\0";
        let marked = |message: &Message| match message {
            Message::System(_) => Message::System(MARK.into()),
            Message::User(_) => Message::User(MARK.into()),
            _ => Message::assistant(MARK),
        };
        let mut trial = Spec::default();
        Self { name: String::new(), messages: self.messages.iter().map(marked).collect() }.put_in(&mut trial);
        let is_sent = |case| trial.script_for(case).opening.iter().any(|said| said.text().starts_with(MARK));
        spec.cases_or_default().iter().map(is_sent).collect()
    }

    /// Applies this prompt to a spec. Leading system messages replace the spec's system prompt, and any remaining
    /// messages replace its prompt.
    pub fn put_in(&self, spec: &mut Spec) {
        let opening = self.messages.iter().take_while(|message| matches!(message, Message::System(_))).count();
        let (system, rest) = self.messages.split_at(opening);
        if !system.is_empty() {
            spec.system = Some(Vec::from_iter(system.iter().map(Message::text)).join("\n\n"));
            spec.messages.retain(|message| !matches!(message, Message::System(_)));
        }
        match rest {
            [] => {}
            [Message::User(text)] => (spec.prompt, spec.messages) = (Some(text.clone()), Vec::new()),
            messages => (spec.prompt, spec.messages) = (None, messages.into()),
        }
    }
}
