//! Upgrades format 1 trials to the current format, for both libraries and exports.
//!
//! Format 1 stored a prompt and an output instead of a sample, and gave the reason for an unscored answer only as a
//! sentence. The sentences here are the ones that it wrote, so they must never change.

use serde::Deserialize;
use serde_json::{Value, json};
use specprobe_types::record::{Activity, ProbeKind, Purpose, Trial, Unscored, Verdict};
use specprobe_types::secrets::Secrets;
use specprobe_types::{OutputFile, Sample, Usage};

/// The start of each sentence, with its reason. The first match wins.
const OPENINGS: [(&str, Unscored); 18] = [
    ("the model has not been called yet", Unscored::NotCalled),
    ("the call failed", Unscored::CallFailed),
    ("there is no output for this case", Unscored::NoOutput),
    ("the output was cut off", Unscored::CutOff),
    ("the provider's filter", Unscored::Filtered),
    ("the server gave up", Unscored::Aborted),
    ("the case's variables have changed", Unscored::VariablesChanged),
    ("needs a judge", Unscored::NoJudge),
    ("needs a repository", Unscored::NoRepository),
    ("the judge has not been called yet", Unscored::NotJudged),
    ("the judge could not tell", Unscored::JudgeUnsure),
    ("the judges disagree", Unscored::JudgesDisagree),
    ("the judge gave no answer", Unscored::JudgeFailed),
    ("the output is too long for the judge", Unscored::JudgeFailed),
    ("the judge failed a control", Unscored::Unverified),
    ("the judge left this question out", Unscored::Unverified),
    ("the judge gave no quote", Unscored::Unverified),
    ("the judge's ", Unscored::Unverified),
];

#[derive(Deserialize)]
pub struct Exchange {
    pub prompt: String,
    pub output: Output,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Output {
    pub text: String,
    pub files: Vec<OutputFile>,
}

impl Exchange {
    /// Builds the trial's sample, and records in `activity` whether it is blank.
    pub fn into_sample(self, activity: &mut Activity) -> Sample {
        let Self { prompt, output: Output { text, files } } = self;
        let call = activity.calls.iter().rfind(|call| call.purpose == Purpose::Subject);
        // Coding work has many calls, and no single one produced the output.
        let usage = call.filter(|_| activity.steps.is_empty()).map(Usage::from).unwrap_or_default();
        // An output that is a folder has only files and no reply.
        let reply = if text.is_empty() && !files.is_empty() { Sample::default() } else { Sample::of_answer(text) };
        let sample = Sample { files, usage, ..reply.with_prompt(prompt) };
        activity.blank = activity.missing.is_none() && activity.steps.is_empty() && sample.is_blank();
        sample
    }
}

/// Finds the tokens in the commands of a run's setup or of a rubric, which format 1 stored unmasked.
pub fn typed_secrets(stored: &Value) -> Secrets {
    let within =
        |parts: Vec<&Value>| parts.into_iter().fold(Secrets::default(), |all, part| all.and(&typed_secrets(part)));
    match stored {
        Value::String(name) => name.strip_prefix("exec:").map(Secrets::in_command).unwrap_or_default(),
        Value::Array(items) => within(items.iter().collect()),
        Value::Object(fields) => {
            // A command probe's description has its command line between backticks.
            let described = stored["question"].as_str().filter(|_| stored["kind"] == "command");
            let line = described.and_then(|question| Some(question.split_once('`')?.1.rsplit_once('`')?.0));
            let own = line.or(stored["program"].as_str()).map(Secrets::in_command).unwrap_or_default();
            own.and(&within(fields.values().collect()))
        }
        _ => Secrets::default(),
    }
}

/// Rewrites the JSON of an activity, so that it can be read as an [`Activity`].
pub fn upgrade_activity(activity: &mut Value) {
    if let Some(missing) = activity.get_mut("missing")
        && let Some(sentence) = missing.as_str()
    {
        *missing = json!(reason_in(sentence).unwrap_or(Unscored::WorkStopped));
    }
}

/// Sets the reason of each unscored answer from its sentence.
pub fn add_reasons(trial: &mut Trial) {
    let probes = trial.rubric.criteria.iter().flat_map(|criterion| &criterion.probes);
    for (probe, answer) in probes.zip(trial.answers.iter_mut().flatten()) {
        let usual = match probe.kind {
            ProbeKind::Check | ProbeKind::Grader => Unscored::Undecided,
            ProbeKind::Question => Unscored::JudgeFailed,
            ProbeKind::Command => Unscored::TestsNotRun,
        };
        if answer.verdict == Verdict::Unscored {
            answer.reason = trial.activity.missing.or_else(|| reason_in(&answer.evidence)).or(Some(usual));
        }
    }
}

fn reason_in(sentence: &str) -> Option<Unscored> {
    OPENINGS.iter().find(|(opening, _)| sentence.starts_with(opening)).map(|&(_, reason)| reason)
}
