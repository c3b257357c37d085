//! The request that opens each turn of a chat.

use specprobe_models::{CaseInput, Request};
use specprobe_types::{Case, Problem, Spec, Template};

use super::memory::recent;
use super::tools::offered;
use super::transcript::Transcript;
use crate::context::{BriefingOptions, brief};
use crate::prompts;

/// What steers the model, apart from the conversation.
pub struct Steering<'a> {
    pub spec: &'a Spec,
    pub case: &'a Case,
    /// The most tokens that the spec's context should take.
    pub budget: u64,
}

impl Steering<'_> {
    /// Returns the context with the case's variables filled in. Its answer keys stay as placeholders.
    pub fn context(&self) -> Result<String, Problem> {
        let options = BriefingOptions { is_whole: true, budget: Some(self.budget), ..BriefingOptions::default() };
        let today = prompts::today(self.spec.language());
        Ok(format!("{}\n\n{today}", self.filled(&brief(self.spec, &options)?.prompt)))
    }

    /// Returns the spec's own system prompt.
    pub fn persona(&self) -> Option<String> {
        self.spec.system.as_deref().map(|system| self.filled(system))
    }

    /// Makes the request for the transcript's last turn. Its parts come in the order of how seldom they change, so
    /// that a provider can cache the start.
    pub fn request(&self, transcript: &Transcript) -> Result<Request, Problem> {
        let (language, has_tasks) = (self.spec.language(), !self.spec.tasks.is_empty());
        let [turns, next] = [transcript.summarised, transcript.summarised + 1].map(|number| number.to_string());
        let values = [("summary", transcript.summary.as_str()), ("turns", &turns), ("next", &next)];
        let out_of_sight = transcript.deliverables().next().map(|(turn, _)| turn);
        let out_of_sight = out_of_sight.filter(|&turn| turn <= transcript.summarised);
        let parts = [
            self.persona(),
            Some(prompts::CHAT.fill(language, &[])),
            has_tasks.then(|| prompts::CHAT_TASKS.fill(language, &[])),
            Some(self.context()?),
            (transcript.summarised > 0).then(|| prompts::CHAT_EARLIER.fill(language, &values)),
            out_of_sight.map(|turn| prompts::CHAT_LATEST.fill(language, &[("turn", &turn.to_string())])),
        ];
        Ok(Request {
            system: Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")),
            messages: recent(transcript),
            tools: offered(has_tasks),
            ..Request::default()
        })
    }

    fn filled(&self, text: &str) -> String {
        Template(text).fill(&CaseInput::of(self.spec, self.case).vars)
    }
}
