//! Measuring judges against people's labels.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use specprobe_formats::file::Encoding;
use specprobe_formats::native::keys::{GOAL, Key};
use specprobe_formats::table::{self, Row};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Answer, Outcome, RunId, Trial, Verdict};
use specprobe_types::{Criterion, Problem, Sample, Spec, text};

use crate::plan::Plan;
use crate::trial_job::TrialJob;

const CRITERION: Key = &["criterion", "acceptance", "标准", "验收标准"];
const OUTPUT: Key = &["output", "response", "输出"];
const LABEL: Key = &["label", "expected", "verdict", "标签", "结论"];
const PROMPT: Key = &["prompt", "task", "提示词", "任务"];
/// The z-score of a 95% interval.
const Z: f64 = 1.959964;

/// Labelled outputs. Criteria about one output are judged together, as in a run.
pub struct Labels {
    outputs: Vec<(Plan, Sample)>,
    labels: Vec<Label>,
    pub problems: Vec<Problem>,
}

struct Label {
    /// An index into [`Labels::outputs`].
    output: usize,
    criterion: Criterion,
    is_met: bool,
}

#[derive(Default, Serialize)]
pub struct Calibration {
    /// Rows that say nothing about the judge, because a check decided them or their condition did not hold.
    pub left_out: u64,
    /// The judge's verdicts on the outputs that people labelled as passing.
    pub labelled_pass: Counts,
    pub labelled_fail: Counts,
    pub disagreements: Vec<Disagreement>,
    /// Each reason for an unscored row, with its count.
    pub unscored_reasons: std::collections::BTreeMap<String, Reason>,
}

/// A reason for unscored rows. It is serialized as just its count, keyed by the stored evidence.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Reason {
    pub count: u64,
    #[serde(skip)]
    pub shown: UiText,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub pass: u64,
    pub fail: u64,
    pub unscored: u64,
}

#[derive(Serialize)]
pub struct Disagreement {
    #[serde(flatten)]
    pub origin: LabelOrigin,
    pub criterion: String,
    #[serde(flatten)]
    pub answer: Answer,
}

/// Where a label was given.
#[derive(Serialize)]
#[serde(untagged)]
pub enum LabelOrigin {
    Row { line: u32 },
    Stored { run: RunId, spec: String, case: String, repeat: u32 },
}

impl Labels {
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let (mut specs, mut labels, mut problems) = (Vec::<(Spec, Sample)>::new(), Vec::new(), Vec::new());
        let mut positions = HashMap::new();
        for row in table::read(path, encoding, &[CRITERION, OUTPUT, LABEL])? {
            match row.and_then(|row| read_row(path, row)) {
                Ok((goal, sample, criterion, is_met)) => {
                    let key = text::digest([goal.as_str(), sample.prompt(), sample.answer()].join("\0"));
                    let output = *positions.entry(key).or_insert_with(|| {
                        specs.push((Spec { goal, ..Spec::default() }, sample));
                        specs.len() - 1
                    });
                    specs[output].0.acceptance.push(criterion.clone());
                    labels.push(Label { output, criterion, is_met });
                }
                Err(problem) => problems.push(problem),
            }
        }
        let plan = |(spec, sample)| Ok((Plan::derived(spec)?, sample));
        Ok(Self { outputs: specs.into_par_iter().map(plan).collect::<Result<_, _>>()?, labels, problems })
    }

    /// Creates one trial per output, ready to be judged.
    pub fn jobs(&self) -> Vec<TrialJob<'_>> {
        let cases = self.outputs.iter().filter_map(|(plan, sample)| Some((plan.cases().next()?, sample)));
        let jobs = cases
            .zip(0..)
            .map(|((case, sample), id)| TrialJob { case, trial: Trial { sample: Some(id), ..case.score(0, sample) } });
        let mut jobs: Vec<_> = jobs.collect();
        jobs.iter_mut().for_each(TrialJob::await_judge);
        jobs
    }

    /// Returns the sample of one of [`Self::jobs`].
    pub fn sample(&self, trial: &Trial) -> Option<Sample> {
        Some(self.outputs.get(usize::try_from(trial.sample?).ok()?)?.1.clone())
    }

    /// Compares the labels with [`Self::jobs`] after they have been judged.
    pub fn compare(&self, jobs: &[TrialJob]) -> Calibration {
        let mut calibration = Calibration::default();
        for Label { output, criterion, is_met } in &self.labels {
            let outcome = jobs[*output].trial.outcomes().find(|outcome| outcome.criterion.id == criterion.id);
            calibration.count(LabelOrigin::Row { line: criterion.line }, *is_met, outcome);
        }
        calibration
    }
}

fn read_row(path: &Path, mut row: Row) -> Result<(String, Sample, Criterion, bool), Problem> {
    let line = row.line;
    let problem = |message: UiText| Problem::new(path, message).on_line(line).help(tr!(label_row_help));
    let lacks = |key: Key| problem(tr!(label_row_lacks, column = key[0]));
    let criterion = row.take_label(CRITERION).ok_or_else(|| lacks(CRITERION))?;
    let output = row.take(OUTPUT).map(table::cell_text).ok_or_else(|| lacks(OUTPUT))?;
    let is_met = match text::fold(&row.take_label(LABEL).ok_or_else(|| lacks(LABEL))?).as_str() {
        "pass" | "true" | "yes" | "1" | "通过" | "是" => true,
        "fail" | "false" | "no" | "0" | "不通过" | "未通过" | "否" => false,
        other => return Err(problem(tr!(label_unknown, label = other))),
    };
    let [prompt, goal] = [PROMPT, GOAL].map(|key| row.take(key).map(table::cell_text).unwrap_or_default());
    Ok((goal, Sample::of_answer(output).with_prompt(prompt), Criterion::new(criterion, line), is_met))
}

impl Calibration {
    /// Compares one label with the graders' result. `outcome` must not have a label applied.
    pub fn count(&mut self, origin: LabelOrigin, is_met: bool, outcome: Option<Outcome>) {
        let judged = outcome.filter(Outcome::is_judged);
        let Some((criterion, answer)) = judged.and_then(|outcome| Some((outcome.criterion, outcome.deciding()?)))
        else {
            self.left_out += 1;
            return;
        };
        let counts = if is_met { &mut self.labelled_pass } else { &mut self.labelled_fail };
        match answer.verdict {
            Verdict::Pass => counts.pass += 1,
            Verdict::Fail => counts.fail += 1,
            Verdict::Skipped => self.left_out += 1,
            Verdict::Unscored => {
                counts.unscored += 1;
                let reason = self.unscored_reasons.entry(answer.evidence.clone());
                reason.or_insert_with(|| Reason { count: 0, shown: answer.shown() }).count += 1;
            }
        }
        if answer.verdict.is_scored() && (answer.verdict == Verdict::Pass) != is_met {
            self.disagreements.push(Disagreement { origin, criterion: criterion.text.clone(), answer: answer.clone() });
        }
    }

    pub fn unscored_share(&self) -> Option<f64> {
        let unscored = (self.labelled_pass.unscored + self.labelled_fail.unscored) as f64;
        let all = unscored + self.labelled_pass.scored() + self.labelled_fail.scored();
        (all > 0.0).then(|| unscored / all)
    }

    /// Returns the mean of the agreement rates on passes and on failures, with a 95% interval. The interval combines
    /// the two Wilson intervals by Newcombe's method.
    pub fn balanced_accuracy(&self) -> Option<(f64, [f64; 2])> {
        let [a, a_below, a_above] = wilson(self.labelled_pass.pass as f64, self.labelled_pass.scored())?;
        let [b, b_below, b_above] = wilson(self.labelled_fail.fail as f64, self.labelled_fail.scored())?;
        let mean = (a + b) / 2.0;
        Some((mean, [mean - a_below.hypot(b_below) / 2.0, mean + a_above.hypot(b_above) / 2.0]))
    }

    /// Returns Cohen's kappa, which is 0 for chance agreement and 1 for full agreement.
    pub fn kappa(&self) -> Option<f64> {
        let (met, unmet) = (self.labelled_pass, self.labelled_fail);
        let (passed, failed) = ((met.pass + unmet.pass) as f64, (met.fail + unmet.fail) as f64);
        let by_chance = (passed * unmet.scored() + failed * met.scored()) / (passed + failed);
        (by_chance > 0.0).then(|| 1.0 - (met.fail + unmet.pass) as f64 / by_chance)
    }
}

impl Counts {
    fn scored(self) -> f64 {
        (self.pass + self.fail) as f64
    }
}

/// Returns a proportion and the distances to the lower and upper ends of its Wilson interval.
fn wilson(hits: f64, count: f64) -> Option<[f64; 3]> {
    let centre = (hits + Z * Z / 2.0) / (count + Z * Z);
    let reach = Z * (hits * (count - hits) / count + Z * Z / 4.0).sqrt() / (count + Z * Z);
    let share = hits / count;
    (count > 0.0).then_some([share, share - (centre - reach), centre + reach - share])
}
