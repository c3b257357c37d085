//! Labels one result, or withdraws its label.

use jiff::{SignedDuration, Timestamp};
use specprobe_messages::{line, tr};
use specprobe_store::Library;
use specprobe_types::record::{Label, LabelVerdict, ResultId, Run, Verdict};
use specprobe_types::text::fold;

use super::listing::ListedLabel;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::runs::lookup::find_run;

/// The length limits of a note and of a name, in characters.
const LONGEST_NOTE: usize = 4000;
const LONGEST_NAME: usize = 100;
/// Environment variables that name the labeller. The first that is set is used, unless the request gives a name.
const NAMING_VARIABLES: [&str; 4] = ["SPECPROBE_USER", "USER", "LOGNAME", "USERNAME"];

/// A person's opinion of a result. `Agree` and `Disagree` refer to the graders' verdict, not to an earlier label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opinion {
    Agree,
    Disagree,
    Pass,
    Fail,
    Unsure,
    Withdraw,
}

#[derive(Clone, Debug)]
pub struct LabelRequest {
    /// A baseline, a run's label or its id.
    pub run: String,
    pub result: ResultId,
    pub opinion: Opinion,
    pub note: String,
    /// The labeller's name. It defaults to the user's login name.
    pub by: Option<String>,
    /// Whether the result came from [`Job::draw`]. If this is set for a result that was not drawn, the request is
    /// refused.
    pub is_drawn: bool,
}

/// The parts of a result's name that the user gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResultQuery {
    pub spec: Option<String>,
    pub case: Option<String>,
    pub repeat: Option<u32>,
    /// An id, or some of the criterion's words.
    pub criterion: Option<String>,
}

impl Job {
    /// Stores a label. It reads only that result's trial, so it is quick in a run of any size.
    pub fn label(&self, request: LabelRequest) -> Result<ListedLabel> {
        let LabelRequest { run, result, opinion, note, by, is_drawn } = request;
        let (note, by) = (self.storable_note(&note)?, self.labeller(by)?);
        let library = self.library_to_read()?;
        let run = find_run(&library, &run)?;
        let drawn_with = is_drawn.then(|| self.seed_that_drew(&library, &run, &result)).transpose()?;

        let writer = library.writer()?;
        let trial = library.trial(run.id, &result)?;
        let outcome = trial.as_ref().and_then(|trial| Some((trial, result.outcome_in(trial)?)));
        let Some((trial, outcome)) = outcome else { return Err(no_such_result(&run)) };
        if !trial.has_output() {
            return Err(Error::bad_input(tr!(label_lacks_output), tr!(label_lacks_output_help)));
        }
        let earlier = library.labels_of(run.id, trial)?.into_iter().rfind(|label| label.result == result);
        let is_labelled = earlier.as_ref().is_some_and(|label| label.verdict != LabelVerdict::Withdrawn);
        if opinion == Opinion::Withdraw && !is_labelled {
            return Err(Error::nothing_to_do(tr!(label_none_to_withdraw), tr!(label_see_labels)));
        }
        // The earlier label may come from a machine whose clock is ahead.
        let soonest = earlier.as_ref().and_then(|label| label.at.checked_add(SignedDuration::from_nanos(1)).ok());
        let label = Label {
            wording: outcome.criterion.wording(),
            verdict: opinion.verdict_given(outcome.graded())?,
            at: Timestamp::now().max(soonest.unwrap_or_default()),
            // A drawn result stays in the random sample, however it is labelled later.
            seed: drawn_with.or(earlier.and_then(|label| label.seed)),
            result,
            note,
            by,
        };
        writer.add_labels(&run, std::slice::from_ref(&label))?;
        writer.commit()?;
        Ok(ListedLabel::new(label, Some(trial), true))
    }

    /// Finds the single result in a run that matches `query`.
    pub fn find_result(&self, run: &str, query: &ResultQuery) -> Result<ResultId> {
        let library = self.library_to_read()?;
        let run = find_run(&library, run)?;
        let trials = library.trials(run.id)?;
        let trials = trials.iter().filter(|trial| {
            query.spec.as_ref().is_none_or(|spec| *spec == *trial.spec)
                && query.case.as_ref().is_none_or(|case| *case == trial.case)
                && query.repeat.is_none_or(|repeat| repeat == trial.repeat)
        });
        let mut found: Vec<_> =
            trials.flat_map(|trial| trial.outcomes().map(move |outcome| (trial, outcome.criterion))).collect();
        if let Some(wanted) = &query.criterion {
            let (words, is_exact) = (fold(wanted), |id: &str, text: &str| id == wanted || text == wanted);
            match found.iter().any(|(_, criterion)| is_exact(&criterion.id, &criterion.text)) {
                true => found.retain(|(_, criterion)| is_exact(&criterion.id, &criterion.text)),
                false => found.retain(|(_, criterion)| fold(&criterion.text).contains(&words)),
            }
        }
        let name = |&(trial, criterion): &_| ResultId::of(trial, criterion);
        match found.as_slice() {
            [] => Err(no_such_result(&run)),
            [only] => Ok(name(only)),
            [first, second, ..] => {
                let (a, b) = (name(first), name(second));
                let (flag, values) = match () {
                    () if a.spec != b.spec => ("--spec", [a.spec, b.spec]),
                    () if a.case != b.case => ("--case", [a.case, b.case]),
                    () if a.repeat != b.repeat => ("--repeat", [a.repeat, b.repeat].map(|at| at.to_string())),
                    () => ("--criterion", [first.1.text.clone(), second.1.text.clone()]),
                };
                let [first, second] = values.map(|value| line(&value, 60));
                let help = tr!(label_ambiguous_help, flag, first, second);
                Err(Error::bad_input(tr!(label_ambiguous, count = found.len()), help))
            }
        }
    }

    fn seed_that_drew(&self, library: &Library, run: &Run, result: &ResultId) -> Result<u32> {
        let sample = self.random_sample(library, run)?;
        match sample.has_drawn(result) {
            true => Ok(sample.seed()),
            false => Err(Error::bad_input(tr!(label_not_drawn), tr!(label_not_drawn_help))),
        }
    }

    fn storable_note(&self, note: &str) -> Result<String> {
        if note.chars().count() > LONGEST_NOTE {
            return Err(tr!(label_note_too_long, limit = LONGEST_NOTE).into());
        }
        let mut note = note.trim().to_owned();
        self.secrets([]).hide(&mut note);
        Ok(note)
    }

    fn labeller(&self, named: Option<String>) -> Result<String> {
        let usual = NAMING_VARIABLES.iter().filter_map(|variable| self.environment.get(*variable));
        let name = named.iter().chain(usual).map(|name| name.trim()).find(|name| !name.is_empty());
        let mut name = name.unwrap_or("unknown").to_owned();
        if name.chars().count() > LONGEST_NAME {
            return Err(tr!(label_name_too_long, limit = LONGEST_NAME).into());
        }
        self.secrets([]).hide(&mut name);
        Ok(name)
    }
}

impl Opinion {
    fn verdict_given(self, graded: Verdict) -> Result<LabelVerdict> {
        Ok(match (self, graded) {
            (Self::Pass, _) | (Self::Agree, Verdict::Pass) | (Self::Disagree, Verdict::Fail) => LabelVerdict::Pass,
            (Self::Fail, _) | (Self::Agree, Verdict::Fail) | (Self::Disagree, Verdict::Pass) => LabelVerdict::Fail,
            (Self::Unsure, _) => LabelVerdict::Unsure,
            (Self::Withdraw, _) => LabelVerdict::Withdrawn,
            (Self::Agree | Self::Disagree, Verdict::Unscored | Verdict::Skipped) => {
                return Err(Error::bad_input(tr!(label_no_verdict), tr!(label_no_verdict_help)));
            }
        })
    }
}

fn no_such_result(run: &Run) -> Error {
    let help = tr!(label_no_such_result_help, id = run.id);
    Error::bad_input(tr!(label_no_such_result, label = &run.label, id = run.id), help)
}
