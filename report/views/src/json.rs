//! A run as JSON.

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use specprobe_statistics::confusion::Confusion;
use specprobe_statistics::scores::{MeanScore, mean_scores};
use specprobe_statistics::tags::{TagResults, by_tag};
use specprobe_store::Library;
use specprobe_types::record::{Answer, Labelled, Labels, ProbeKind, Run, RunId, Subset, Tally, Trial, Verdict};

use crate::transcript::Transcript;

/// The JSON Schema of a run, and of a comparison, as `--json` prints them.
pub const RESULTS_SCHEMA: &str = include_str!("results.schema.json");

#[derive(Serialize)]
pub struct RunJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<RunId>,
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<&'a Subset>,
    totals: Tally,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<TagResults<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    confusion: Vec<Confusion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<MeanScore<'a>>,
    #[serde(serialize_with = "results")]
    results: &'a [Trial],
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<Samples<'a>>,
}

/// The samples that hold more than a prompt and an answer. Each is read as it is written.
struct Samples<'a>(&'a Library, &'a [Trial]);

impl<'a> RunJson<'a> {
    pub fn new(run: &'a Run, trials: &'a [Trial]) -> Self {
        let (id, only) = (Some(run.id).filter(|&id| id != 0), run.setup.only.as_ref());
        let (tags, confusion, scores) = (by_tag(trials), Confusion::all(trials), mean_scores(trials));
        let totals = Tally::of(trials);
        Self { id, label: &run.label, only, totals, tags, confusion, scores, results: trials, samples: None }
    }

    /// Adds the conversations, tool calls and context that the library has.
    pub fn with_samples(self, library: &'a Library) -> Self {
        let has_any = self.results.iter().any(|trial| trial.activity.detailed);
        Self { samples: has_any.then_some(Samples(library, self.results)), ..self }
    }
}

impl Serialize for Samples<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct SampleJson<'a> {
            spec: &'a str,
            case: &'a str,
            repeat: u32,
            #[serde(flatten)]
            transcript: Transcript,
        }
        let (Self(library, trials), mut list) = (self, serializer.serialize_seq(None)?);
        for trial in *trials {
            if let Some(transcript) = Transcript::if_detailed(library, trial).map_err(S::Error::custom)? {
                let (spec, case, repeat) = trial.name();
                list.serialize_element(&SampleJson { spec, case, repeat, transcript })?;
            }
        }
        list.end()
    }
}

/// The part of an answer that reports show.
#[derive(Serialize)]
struct AnswerJson<'a> {
    verdict: Verdict,
    evidence: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<&'a Labels>,
}

impl<'a> From<&'a Answer> for AnswerJson<'a> {
    fn from(Answer { verdict, evidence, quote, score, labels, .. }: &'a Answer) -> Self {
        Self { verdict: *verdict, evidence, quote: quote.as_deref(), score: *score, labels: labels.as_deref() }
    }
}

fn results<S: Serializer>(trials: &[Trial], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct ResultJson<'a> {
        spec: &'a str,
        case: &'a str,
        repeat: u32,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        tags: &'a [String],
        criterion: &'a str,
        text: &'a str,
        must: bool,
        verdict: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        reading: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a Labelled>,
        probes: Vec<ProbeJson<'a>>,
    }
    #[derive(Serialize)]
    struct ProbeJson<'a> {
        kind: ProbeKind,
        question: &'a str,
        #[serde(flatten)]
        answer: AnswerJson<'a>,
    }
    let mut list = serializer.serialize_seq(None)?;
    for trial in trials.iter().map(Trial::with_evidence) {
        let results = trial.outcomes().map(|outcome| ResultJson {
            spec: &trial.spec,
            case: &trial.case,
            repeat: trial.repeat,
            tags: &trial.rubric.tags,
            criterion: &outcome.criterion.id,
            text: &outcome.criterion.text,
            must: outcome.criterion.must,
            verdict: outcome.verdict(),
            reading: outcome.reading(),
            label: outcome.label(),
            probes: outcome
                .probes()
                .map(|(probe, answer)| ProbeJson { kind: probe.kind, question: &probe.question, answer: answer.into() })
                .collect(),
        });
        for result in results {
            list.serialize_element(&result)?;
        }
    }
    list.end()
}
