//! `calibrate`: measuring judges against people's labels.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;
use specprobe_messages::tr;
use specprobe_running::calibrate::{Calibration, LabelOrigin, Labels};
use specprobe_running::engine::Halt;
use specprobe_running::plan::Plan;
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{Library, StoreError};
use specprobe_types::Sample;
use specprobe_types::record::{Label, Run, RunId, Trial, Verdict};
use specprobe_types::text::slashed;

use super::lookup::find_run;
use super::model_set::{CallOptions, CallTracker, ModelSet, halt_error};
use crate::error::{Error, Result, Status};
use crate::host::Notice;
use crate::job::Job;
use crate::labels::carrying::counterpart;

#[derive(Clone, Debug)]
pub struct CalibrateRequest {
    pub labels: LabelSource,
    pub calls: CallOptions,
}

#[derive(Clone, Debug)]
pub enum LabelSource {
    /// A table of criteria, outputs and labels.
    File(PathBuf),
    /// The labels of these runs, or of all. Judges that the request names are asked afresh, and otherwise the runs' own
    /// verdicts are measured.
    Runs(Vec<String>),
}

/// A label that gives a verdict, with its trial as the graders answered it.
struct StoredLabel {
    run: RunId,
    trial: Trial,
    /// The position of its criterion.
    position: usize,
    is_met: bool,
    is_random: bool,
}

#[derive(Serialize)]
pub struct CalibrateOutcome {
    #[serde(flatten)]
    pub calibration: Calibration,
    pub balanced_accuracy: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub kappa: Option<f64>,
    pub unscored_share: Option<f64>,
    /// To be shown after the figures.
    #[serde(skip)]
    pub notices: Vec<Notice>,
    #[serde(skip)]
    pub status: Status,
}

impl Job {
    pub fn calibrate(&self, CalibrateRequest { labels, calls }: CalibrateRequest) -> Result<CalibrateOutcome> {
        match labels {
            LabelSource::File(path) => self.calibrate_on_file(&path, &calls),
            LabelSource::Runs(names) => self.calibrate_on_runs(&names, &calls),
        }
    }

    fn calibrate_on_file(&self, path: &Path, calls: &CallOptions) -> Result<CalibrateOutcome> {
        let models = ModelSet::new(self, calls, None, Some(&self.settings.judges))?;
        if models.judges.is_empty() {
            return Err(Error::bad_input(tr!(no_judge_to_measure), tr!(no_judge_to_measure_help)));
        }
        let labels = Labels::read(path, self.loader.encoding)?;
        labels.problems.iter().for_each(|problem| self.report(problem));
        let mut trials = labels.jobs();
        if !trials.iter().any(TrialJob::is_pending) {
            return Err(Error::nothing_to_do(
                tr!(no_row_needs_judge, path = slashed(path)),
                tr!(no_row_needs_judge_help),
            ));
        }
        let stop = self.judge_labelled(&models, &mut trials, |trial| Ok(labels.sample(trial)))?;
        Ok(CalibrateOutcome::new(labels.compare(&trials), &trials, stop))
    }

    fn calibrate_on_runs(&self, names: &[String], calls: &CallOptions) -> Result<CalibrateOutcome> {
        let library = self.library_to_read()?;
        let runs = match names {
            [] => library.runs()?,
            names => names.iter().map(|name| find_run(&library, name)).collect::<Result<_>>()?,
        };
        let labels = stored_labels(&library, &runs)?;
        if labels.is_empty() {
            return Err(Error::nothing_to_do(tr!(no_stored_labels), tr!(no_stored_labels_help)));
        }
        let models = ModelSet::new(self, calls, None, Some(&[]))?;
        let mut outcome = match models.judges.is_empty() {
            true => CalibrateOutcome::new(compare(&labels, |label| Some(&label.trial)), &[], None),
            false => self.judge_again(&library, &models, &runs, &labels)?,
        };
        if outcome.calibration.left_out == labels.len() as u64 {
            return Err(Error::nothing_to_do(tr!(no_stored_label_is_judged), tr!(no_stored_labels_help)));
        }
        let chosen = labels.iter().filter(|label| !label.is_random).count();
        outcome.notices.extend((chosen > 0).then(|| Notice::note(tr!(calibration_on_chosen_labels, count = chosen))));
        Ok(outcome)
    }

    /// Has other judges answer the labelled outputs, as `rescore` would, and stores no run.
    fn judge_again(
        &self,
        library: &Library,
        models: &ModelSet,
        runs: &[Run],
        labels: &[StoredLabel],
    ) -> Result<CalibrateOutcome> {
        let mut plans = Vec::new();
        for run in runs.iter().filter(|run| labels.iter().any(|label| label.run == run.id)) {
            plans.push((run.id, self.plans(self.specs(&run.setup.specs)?, run.setup.constraints)?));
        }
        let cases =
            plans.iter().flat_map(|(run, plans)| plans.iter().flat_map(Plan::cases).map(move |case| (*run, case)));
        let cases: HashMap<_, _> = cases.map(|(run, case)| ((run, case.name()), case)).collect();
        let (mut jobs, mut positions) = (Vec::new(), HashMap::new());
        for StoredLabel { run, trial, .. } in labels {
            if let Some(&case) = cases.get(&(*run, trial.case_name()))
                && let Entry::Vacant(position) = positions.entry((*run, trial.name()))
            {
                position.insert(jobs.len());
                jobs.push(TrialJob::rescored(case, trial.clone(), library.sample(trial)?.as_ref()));
            }
        }
        jobs.iter_mut().for_each(TrialJob::await_judge);
        let stop = self.judge_labelled(models, &mut jobs, models.loader()?)?;
        let calibration = compare(labels, |label| Some(&jobs[*positions.get(&(label.run, label.trial.name()))?].trial));
        Ok(CalibrateOutcome::new(calibration, &jobs, stop))
    }

    /// Makes the judges' calls. Returns what stopped them early, if anything did.
    fn judge_labelled(
        &self,
        models: &ModelSet,
        trials: &mut [TrialJob],
        load: impl Fn(&Trial) -> Result<Option<Sample>, StoreError> + Sync,
    ) -> Result<Option<Error>> {
        let owed = trials.iter().filter(|trial| trial.is_pending()).count();
        let (engine, mut tracker) = (models.engine()?, CallTracker::new(self, tr!(progress_judging), owed));
        let halt = engine.complete(trials, load, |updates| {
            tracker.count(updates);
            Ok(())
        })?;
        match halt {
            Some(halt @ Halt::Cancelled) => Err(halt_error(&halt, tr!(calibrate_again_help))),
            halt => Ok(halt.map(|halt| halt_error(&halt, tr!(calibrate_again_help)))),
        }
    }
}

impl CalibrateOutcome {
    fn new(calibration: Calibration, judged: &[TrialJob], stop: Option<Error>) -> Self {
        let (balanced_accuracy, interval) = calibration.balanced_accuracy().unzip();
        let is_whole = balanced_accuracy.is_some() && judged.iter().all(|trial| !trial.is_pending());
        Self {
            balanced_accuracy,
            interval,
            kappa: calibration.kappa(),
            unscored_share: calibration.unscored_share(),
            calibration,
            status: stop.as_ref().map_or(if is_whole { Status::Done } else { Status::Incomplete }, |stop| stop.status),
            notices: stop.into_iter().map(Notice::from).collect(),
        }
    }
}

/// Reads the labels that give a verdict. One that a rescored or merged run took over counts once, in the last of `runs`.
fn stored_labels(library: &Library, runs: &[Run]) -> Result<Vec<StoredLabel>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for run in runs.iter().rev() {
        let labels = library.labels(run.id)?;
        for label in
            Label::latest(&labels).into_values().filter(|label| !seen.contains(&(label.result.clone(), label.at)))
        {
            let Some((given, mut trial)) = label.verdict.given().zip(library.trial(run.id, &label.result)?) else {
                continue;
            };
            trial.lift_labels();
            let (is_met, is_random) = (given == Verdict::Pass, label.seed.is_some());
            let position = label.position_in(&trial);
            found.extend(position.map(|position| StoredLabel { run: run.id, trial, position, is_met, is_random }));
        }
        seen.extend(labels.into_iter().map(|label| (label.result, label.at)));
    }
    Ok(found)
}

/// Counts each label against its result in the trial that `judged` gives for it.
fn compare<'a>(labels: &'a [StoredLabel], judged: impl Fn(&'a StoredLabel) -> Option<&'a Trial>) -> Calibration {
    let mut calibration = Calibration::default();
    for label @ StoredLabel { run, trial, position, is_met, .. } in labels {
        let outcome = judged(label)
            .and_then(|judged| judged.outcomes().nth(counterpart(&trial.rubric.criteria[*position], judged)?.0));
        let (spec, case) = (trial.spec.to_string(), trial.case.to_string());
        let origin = LabelOrigin::Stored { run: *run, spec, case, repeat: trial.repeat };
        calibration.count(origin, *is_met, outcome);
    }
    calibration
}
