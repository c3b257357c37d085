//! Lists a run's labels, with the findings from its random sample.

use jiff::Timestamp;
use serde::Serialize;
use specprobe_types::record::{Label, LabelVerdict, ResultId, Run, Trial, Verdict};

use super::sampling::SampleFindings;
use crate::error::Result;
use crate::job::Job;
use crate::runs::lookup::find_run;

#[derive(Clone, Debug, Default)]
pub struct LabelsRequest {
    /// A baseline, a run's label or its id.
    pub run: String,
    /// Whether to also list withdrawals, and labels that later ones replaced.
    pub all: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct LabelsOutcome {
    pub run: Run,
    /// The labels, oldest first.
    pub labels: Vec<ListedLabel>,
    /// `None` until a result that was drawn at random has been labelled.
    pub sample: Option<SampleFindings>,
}

/// A label, with the result that it is about.
#[derive(Clone, Debug, Serialize)]
pub struct ListedLabel {
    #[serde(flatten)]
    pub result: ResultId,
    /// The criterion's text. This and `was` are `None` if the run no longer has the criterion as the labeller saw it.
    pub text: Option<String>,
    pub verdict: LabelVerdict,
    /// The verdict that the graders gave.
    pub was: Option<Verdict>,
    /// Whether the label currently changes its result's verdict.
    pub overrides: bool,
    /// Whether this is the latest label on its result.
    pub latest: bool,
    /// Whether its result was drawn at random.
    pub random: bool,
    pub by: String,
    pub at: Timestamp,
    pub note: String,
}

impl ListedLabel {
    pub(super) fn new(label: Label, trial: Option<&Trial>, latest: bool) -> Self {
        let outcome = trial.filter(|trial| trial.has_output());
        let outcome = outcome.and_then(|trial| trial.outcomes().nth(label.position_in(trial)?));
        let was = outcome.map(|outcome| outcome.graded());
        let overrides = latest && label.verdict.given().zip(was).is_some_and(|(given, was)| given != was);
        let Label { result, verdict, note, by, at, seed, .. } = label;
        let text = outcome.map(|outcome| outcome.criterion.text.clone());
        Self { result, text, verdict, was, overrides, latest, random: seed.is_some(), by, at, note }
    }
}

impl Job {
    pub fn labels(&self, LabelsRequest { run, all }: LabelsRequest) -> Result<LabelsOutcome> {
        let library = self.library_to_read()?;
        library.snapshot(|| {
            let run = find_run(&library, &run)?;
            let stored = library.labels(run.id)?;
            let (latest, mut labels) = (Label::latest(&stored), Vec::new());
            for label in &stored {
                let is_latest = latest[&label.result] == label;
                if all || (is_latest && label.verdict != LabelVerdict::Withdrawn) {
                    let trial = library.trial(run.id, &label.result)?;
                    labels.push(ListedLabel::new(label.clone(), trial.as_ref(), is_latest));
                }
            }
            let has_sample = run.is_whole() && stored.iter().any(|label| label.seed.is_some());
            let sample = has_sample.then(|| self.random_sample(&library, &run)).transpose()?;
            Ok(LabelsOutcome { run, labels, sample: sample.and_then(|sample| sample.findings()) })
        })
    }
}
