//! What a dry run shows of one output that is still to be made, and about how many tokens it would take.

use serde::Serialize;
use serde_json::Value;
use specprobe_models::estimate_tokens;
use specprobe_running::redaction::redact_sample;
use specprobe_running::trial_job::TrialJob;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Extras, Message, Sample, Script};

/// What a tool call is taken to cost, and a picture or a PDF. The real figures depend on the model.
const TOOL_CALL_TOKENS: u64 = 50;
const ATTACHMENT_TOKENS: u64 = 1500;

#[derive(Clone, Debug, Serialize)]
pub struct PlannedCall {
    pub spec: String,
    pub case: String,
    pub repeat: u32,
    /// The user's last message.
    pub prompt: String,
    /// The messages of the first request. They are left out where the prompt is all that is sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(flatten)]
    pub extras: Extras,
    /// How many of the user's turns are still to be answered.
    #[serde(skip)]
    pub turns: usize,
}

impl PlannedCall {
    pub(super) fn of(TrialJob { case, trial }: &TrialJob, secrets: &Secrets) -> Self {
        let script = case.script();
        let underway = trial.activity.underway.as_ref().filter(|earlier| earlier.follows(&script));
        let turns = 1 + underway.map_or(script.extras.later_turns.len(), |earlier| earlier.turns_left().len());
        let given = Sample { input: script.opening, extras: script.extras, ..Sample::default() };
        let Sample { input: opening, extras, .. } = redact_sample(secrets, &given).unwrap_or(given);
        let script = Script { opening, extras };
        let (spec, case, prompt) = (trial.spec.to_string(), trial.case.to_string(), script.prompt().into());
        let messages = if script.is_plain() { Vec::new() } else { script.opening };
        Self { spec, case, repeat: trial.repeat, prompt, messages, extras: script.extras, turns }
    }

    /// Returns the tokens in and out of each request, if every answer has `output` tokens and follows one tool call,
    /// where there are tools to answer one. `system` is the length of the model's own system prompt.
    pub(super) fn requests(&self, system: u64, output: u64) -> Vec<[u64; 2]> {
        let Extras { later_turns, tools, reply_schema, attachments } = &self.extras;
        let schemas = tools.iter().map(|tool| &tool.parameters).chain(reply_schema).map(Value::to_string);
        let texts = self.messages.iter().map(Message::text).chain(self.messages.is_empty().then_some(&*self.prompt));
        let texts = texts.chain(tools.iter().flat_map(|tool| [&*tool.name, &*tool.description]));
        let mut input = system + texts.map(estimate_tokens).sum::<u64>() + ATTACHMENT_TOKENS * attachments.len() as u64;
        input += schemas.map(|schema| estimate_tokens(&schema)).sum::<u64>();
        let result = tools.iter().filter_map(|tool| tool.result.as_deref()).map(estimate_tokens).max();
        let mut requests = Vec::new();
        for next in later_turns.iter().map(|turn| estimate_tokens(turn)).chain([0]) {
            if let Some(result) = result {
                requests.push([input, TOOL_CALL_TOKENS]);
                input += TOOL_CALL_TOKENS + result;
            }
            requests.push([input, output]);
            input += output + next;
        }
        let for_each_turn = 1 + usize::from(result.is_some());
        requests.split_off(requests.len() - self.turns * for_each_turn)
    }
}
