//! Making two runs comparable when different versions of specprobe, or different judges, scored them.
//!
//! An upgrade must never look like a change in the model. So what an older version read or answered otherwise is
//! asked again of the stored outputs. Where the judges differ, a `rescore` of one run by the other's judges stands in
//! for it. The stored runs are not changed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use specprobe_messages::{UiText, tr};
use specprobe_running::case::PlannedCase;
use specprobe_running::plan::{CaseIndex, Plan};
use specprobe_running::revision::{Revision, Staleness, current_provenance, readings_differ};
use specprobe_running::trial_job::TrialJob;
use specprobe_statistics::compare::{Comparison, Gap, RescoreCause, Rescored, Results, Rules};
use specprobe_store::{BASELINE, Library, Pin};
use specprobe_types::record::{CaseNames, Provenance, Rubric, Run, RunResults, Setup, Trial, Unscored};
use specprobe_types::{Case, Spec};

use super::lookup::{score_samples, with_trials};
use super::model_set::ModelSet;
use super::regrading::{regrade, stale_trials};
use super::subset::narrowed;
use crate::error::Result;
use crate::host::Notice;
use crate::job::Job;
use crate::labels::carrying::{keep_labels, level};

/// The judges and graders of the command that compares, with the plans that give them each case's goal.
pub type Judging<'a> = (&'a ModelSet<'a>, &'a [Plan]);

/// A base and a new run, each as this comparison takes it.
pub struct Alignment<'a> {
    pub sides: [Cow<'a, RunResults>; 2],
    rescored: Vec<Rescored>,
    /// How many of the base's results took the new run's label, or lack of one.
    levelled: u64,
}

struct Aligner<'a> {
    job: &'a Job,
    library: &'a Library,
    judging: Option<Judging<'a>>,
    checks_only: bool,
}

impl<'a> Alignment<'a> {
    pub fn of(
        job: &Job,
        library: &Library,
        runs: [&'a RunResults; 2],
        rules: Rules,
        judging: Option<Judging>,
    ) -> Result<Self> {
        let mut alignment = Self::of_graders(job, library, runs, rules, judging)?;
        for side in [0, 1] {
            let [own, other] = [side, 1 - side].map(|side| &*alignment.sides[side]);
            if let Some((mut trials, outputs)) = regrade(library, [own, other], judging)? {
                keep_labels(&own.trials, &mut trials);
                alignment.rescored.push(Rescored { run: own.run.id, outputs, cause: RescoreCause::Grader });
                alignment.sides[side] = Cow::Owned(RunResults { run: own.run.clone(), trials });
            }
        }
        let [base, new] = &mut alignment.sides;
        alignment.levelled = level(library, base, new)?;
        Ok(alignment)
    }

    fn of_graders(
        job: &Job,
        library: &Library,
        runs: [&'a RunResults; 2],
        rules: Rules,
        judging: Option<Judging>,
    ) -> Result<Self> {
        let mut alignment = Self { sides: runs.map(Cow::Borrowed), rescored: Vec::new(), levelled: 0 };
        let [base, new] = runs;
        let aligner = Aligner { job, library, judging, checks_only: rules.checks_only };
        if !is_stale(base, new) && !is_stale(new, base) && !aligner.has_other_judges(base, new) {
            return Ok(alignment);
        }
        // The earlier side takes the later one's readings. The later one may still have older graders than today's.
        let age = |results: &RunResults| (has_bodies(results), results.run.provenance.graders(), results.run.started);
        let earlier = usize::from(age(new) < age(base));
        for side in [earlier, 1 - earlier] {
            let (own, other) = (runs[side], &alignment.sides[1 - side]);
            let rescoring = aligner.stored_rescoring(own, other)?;
            let for_judges = rescoring.as_ref().is_some_and(|rescoring| !is_stale(own, rescoring));
            let (mut revised, outputs) =
                match aligner.revise(rescoring.as_ref().unwrap_or(own), other, side == earlier)? {
                    Some(revised) => revised,
                    None if let Some(rescoring) = rescoring => {
                        let outputs = rescoring.trials.len();
                        (rescoring, outputs)
                    }
                    None => continue,
                };
            let cause = if for_judges { RescoreCause::Judges } else { RescoreCause::Version };
            alignment.rescored.extend((outputs > 0).then_some(Rescored { run: own.run.id, outputs, cause }));
            keep_labels(&own.trials, &mut revised.trials);
            alignment.sides[side] = Cow::Owned(revised);
        }
        Ok(alignment)
    }

    /// Keeps only these cases of both runs, if any are given.
    pub fn within(mut self, cases: Option<&CaseNames>) -> Self {
        if let Some(cases) = cases {
            self.sides = self.sides.map(|side| Cow::Owned(narrowed(&side, cases)));
        }
        self
    }

    pub fn compare(&self, rules: Rules) -> Comparison {
        let [base, new] = self.sides.each_ref().map(|side| Results::from(&**side));
        let mut comparison = Comparison { rescored: self.rescored.clone(), ..Comparison::of(base, new, rules) };
        comparison.weigh_labels([base, new], self.levelled);
        comparison
    }

    /// Says what kept a run from being scored again, with the one command that mends it.
    pub fn obstacle(&self, library: &Library, comparison: &Comparison) -> Result<Option<Notice>> {
        let [base, new] = &self.sides;
        let lacks_judge = base.run.setup.judges.is_empty() && !new.run.setup.judges.is_empty();
        let needs_judge =
            comparison.has_other_judge() || (lacks_judge && comparison.gap == Some(Gap::UnmatchedFailures));
        if comparison.has_outdated() {
            return self.outdated(library);
        } else if !needs_judge {
            return self.other_grader(library);
        }
        let (label, id) = (&base.run.label, base.run.id);
        Ok(Some(match base.trials.iter().all(|trial| trial.sample.is_none()) {
            true => Notice::error(
                tr!(other_judge_without_outputs, label, id),
                Some(replacing_help(library, &base.run, &new.run)?),
            ),
            false => Notice::error(tr!(other_judge_scored, label, id), Some(judging_help(&base.run, new))),
        }))
    }

    fn other_grader(&self, library: &Library) -> Result<Option<Notice>> {
        let [base, new] = &self.sides;
        let (earlier, later) = if new.run.started < base.run.started { (new, base) } else { (base, new) };
        let (label, id) = (&earlier.run.label, earlier.run.id);
        if stale_trials(earlier, later).is_empty() {
            return Ok(None);
        }
        Ok(Some(if earlier.trials.iter().all(|trial| trial.sample.is_none()) {
            let help = replacing_help(library, &earlier.run, &later.run)?;
            Notice::error(tr!(grader_changed_without_outputs, label, id), Some(help))
        } else {
            let command = command_line(["rescore".into(), format!("#{id}")].into_iter());
            Notice::error(tr!(grader_changed, label, id), Some(tr!(outdated_judge_help, command)))
        }))
    }

    fn outdated(&self, library: &Library) -> Result<Option<Notice>> {
        let is_outdated =
            |trial: &&Trial| trial.answers.iter().flatten().any(|answer| answer.reason == Some(Unscored::Outdated));
        let [base, new] = &self.sides;
        let Some((own, other)) =
            [(base, new), (new, base)].into_iter().find(|(own, _)| own.trials.iter().any(|trial| is_outdated(&trial)))
        else {
            return Ok(None);
        };
        let (label, id) = (&own.run.label, own.run.id);
        Ok(Some(if own.trials.iter().filter(is_outdated).any(|trial| trial.sample.is_none()) {
            Notice::error(
                tr!(outdated_without_outputs, label, id),
                Some(replacing_help(library, &own.run, &other.run)?),
            )
        } else {
            Notice::error(tr!(outdated_without_judge, label, id), Some(judging_help(&own.run, other)))
        }))
    }
}

/// Tells whether `own` was scored by other graders than `other`, or has a sentence that it read otherwise.
fn is_stale(own: &RunResults, other: &RunResults) -> bool {
    let rubrics = rubrics_by_case(other);
    let differs =
        |trial: &Trial| rubrics.get(&trial.case_name()).is_some_and(|other| readings_differ(&trial.rubric, other));
    own.run.provenance.graders() != other.run.provenance.graders() || own.trials.iter().any(differs)
}

fn rubrics_by_case(results: &RunResults) -> HashMap<(&str, &str), &Arc<Rubric>> {
    results.trials.iter().map(|trial| (trial.case_name(), &trial.rubric)).collect()
}

fn has_bodies(results: &RunResults) -> bool {
    let mut probes =
        results.trials.iter().flat_map(|trial| &trial.rubric.criteria).flat_map(|criterion| &criterion.probes);
    probes.next().is_some_and(|probe| probe.body.is_some())
}

impl Aligner<'_> {
    fn has_other_judges(&self, own: &RunResults, other: &RunResults) -> bool {
        !self.checks_only && !own.run.has_judges_of(&other.run)
    }

    /// Finds a whole `rescore` of `own` by this version and by the judges of `other`. It stands in under the name of `own`.
    fn stored_rescoring(&self, own: &RunResults, other: &RunResults) -> Result<Option<RunResults>> {
        let is_fit = |run: &Run| {
            run.provenance.rescores == Some(own.run.started)
                && run.provenance.graders() == current_provenance().graders()
                && run.finished.is_some()
                && run.id != other.run.id
                && !run.setup.judges.is_empty()
                && run.has_judges_of(&other.run)
        };
        for run in self.library.runs()?.into_iter().rev().filter(is_fit) {
            let RunResults { run, trials } = with_trials(self.library, run)?;
            let as_own = Run {
                setup: with_judges_of(&own.run.setup, &run.setup),
                provenance: run.provenance,
                ..own.run.clone()
            };
            let rescoring = RunResults { run: as_own, trials };
            let is_whole = rescoring.trials.len() == own.trials.len()
                && rescoring.trials.iter().all(|trial| !trial.activity.pending);
            let is_needed = is_stale(own, &rescoring) || self.has_other_judges(own, &rescoring);
            if is_whole && is_needed && !is_stale(&rescoring, other) {
                return Ok(Some(rescoring));
            }
        }
        Ok(None)
    }

    /// Asks again what is out of date in `own`. Returns the result and how many outputs were scored, if anything was.
    fn revise(&self, own: &RunResults, other: &RunResults, takes_reading: bool) -> Result<Option<(RunResults, usize)>> {
        let (was, now) = (&own.run.provenance, current_provenance());
        let stale = Staleness {
            reading: takes_reading,
            checks: was.checks != now.checks,
            judge_prompt: was.judge_prompt != now.judge_prompt,
        };
        let (rubrics, mut planned) = (rubrics_by_case(other), HashMap::new());
        let mut revision = |trial: &Trial| {
            let other = rubrics.get(&trial.case_name())?;
            let pair = (Arc::as_ptr(&trial.rubric), Arc::as_ptr(other));
            planned.entry(pair).or_insert_with(|| Revision::plan(&trial.rubric, other, stale).map(Arc::new)).clone()
        };
        let revisions: Vec<_> = own.trials.iter().map(&mut revision).collect();
        if revisions.iter().all(Option::is_none) {
            return Ok(None);
        }

        // Answers by two judges cannot be compared, so there is no use in asking this command's about the other's.
        let has_other_judges = !own.run.setup.judges.is_empty() && !own.run.has_judges_of(&other.run);
        let judging = self.judging.filter(|(models, _)| !models.judges.is_empty() && !has_other_judges);
        let plans = judging.map_or(&[][..], |(_, plans)| plans);
        let cases = CaseIndex::of(plans);
        // Checks need nothing of the spec or the case, since their variables are filled in.
        let (no_spec, no_case) = (Spec::default(), Case::default());
        let due = own.trials.iter().zip(&revisions).filter_map(|(trial, revision)| {
            let (spec, case) = cases.find(trial).map_or((&no_spec, &no_case), |found| (found.spec, found.case));
            Some((PlannedCase { spec, case, asked: &revision.as_ref()?.asked }, trial.clone()))
        });
        let mut jobs = score_samples(self.job, self.library, due, |case, stored, sample| TrialJob {
            case,
            trial: case.score_stored(&stored, sample),
        })?;
        if !self.checks_only && !other.run.setup.judges.is_empty() {
            jobs.iter_mut().for_each(TrialJob::await_judge);
        }
        if let Some((models, _)) = judging {
            // Their judgments are cached, so the next comparison with this run costs no call.
            models.ask_again(&mut jobs, true)?;
        }

        let outputs = jobs.iter().filter(|job| job.trial.sample.is_some()).count();
        let mut fresh = jobs.into_iter().map(|job| job.trial);
        let revised = |(stored, revision): (&Trial, &Option<Arc<Revision>>)| match revision
            .as_ref()
            .and_then(|revision| Some((revision, fresh.next()?)))
        {
            Some((revision, fresh)) => revision.apply(stored, fresh),
            None => stored.clone(),
        };
        let trials = own.trials.iter().zip(&revisions).map(revised).collect();
        let setup =
            if judging.is_some() { with_judges_of(&own.run.setup, &other.run.setup) } else { own.run.setup.clone() };
        let judged_by = if stale.judge_prompt { &other.run.provenance.judged_by } else { &was.judged_by };
        let provenance = Provenance { judged_by: judged_by.clone(), ..now };
        Ok(Some((RunResults { run: Run { setup, provenance, ..own.run.clone() }, trials }, outputs)))
    }
}

fn with_judges_of(own: &Setup, other: &Setup) -> Setup {
    let mut setup = Setup { judges: other.judges.clone(), judge_code: other.judge_code.clone(), ..own.clone() };
    for name in &other.judges {
        let apart = Setup::judge_apart(name);
        let Some(definition) = other.definitions.get(&apart).or(other.definitions.get(name)) else { continue };
        let key = if own.model.as_ref() == Some(name) { apart } else { name.clone() };
        setup.definitions.insert(key, definition.clone());
    }
    setup
}

/// Gives the command that replaces a run whose outputs are gone.
fn replacing_help(library: &Library, outdated: &Run, other: &Run) -> Result<UiText> {
    if let Some(Pin { name, .. }) = library.baselines()?.into_iter().find(|pin| pin.run == outdated.id) {
        let name = (name != BASELINE).then(|| ["--name".into(), name]);
        let words = ["baseline".into(), format!("#{}", other.id)].into_iter().chain(name.into_iter().flatten());
        return Ok(tr!(outdated_pin_help, command = command_line(words)));
    }
    let Setup { specs, model, outputs, judges, constraints, checks_only, .. } = &outdated.setup;
    let valued = [
        ("--outputs", outputs.as_ref()),
        ("--model", model.as_ref().filter(|_| outputs.is_none())),
        ("--label", Some(&outdated.label)),
    ];
    let valued = valued.into_iter().chain(judges.iter().map(|judge| ("--judge", Some(judge))));
    let valued = valued.filter_map(|(flag, value)| Some([flag.into(), value?.clone()])).flatten();
    let switches = [("--constraints", constraints), ("--checks-only", checks_only)];
    let switches = switches.into_iter().filter(|&(_, &is_on)| is_on).map(|(flag, _)| flag.into());
    let words = ["run".into()].into_iter().chain(specs.iter().cloned()).chain(valued).chain(switches);
    Ok(tr!(outdated_run_help, command = command_line(words)))
}

/// Gives the command that has a judge answer what an outdated run is now asked.
fn judging_help(outdated: &Run, other: &RunResults) -> UiText {
    let named = if other.run.setup.judges.is_empty() { &outdated.setup.judges } else { &other.run.setup.judges };
    let judges = named.iter().cloned().chain(named.is_empty().then(|| "MODEL".into()));
    let judges = judges.flat_map(|judge| ["--judge".into(), judge]);
    // If the other run was not judged either, one command judges both and compares them.
    let (rescored, against) = match other.run.setup.judges.is_empty() {
        true => (other.run.id, Some(["--against".into(), format!("#{}", outdated.id)])),
        false => (outdated.id, None),
    };
    let words =
        ["rescore".into(), format!("#{rescored}")].into_iter().chain(judges).chain(against.into_iter().flatten());
    tr!(outdated_judge_help, command = command_line(words))
}

fn command_line(words: impl Iterator<Item = String>) -> String {
    shell_words::join(["specprobe".into()].into_iter().chain(words))
}
