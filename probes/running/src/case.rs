//! One case with its probes, and the scoring of its samples into trials.

use std::cell::LazyCell;
use std::sync::Arc;

use specprobe_assertions::foregone;
use specprobe_checks::{Assertion, Document, Method, Probe};
use specprobe_models::{CallError, Finish};
use specprobe_types::record::{Activity, Answer, ProbeKind, Rubric, Trial, Unscored, Verdict};
use specprobe_types::{Case, Format, Sample, Script, Shared, Spec};

use crate::grader::{Checks, Grader, OpenProbe, Submission};

/// The probes of one case, with its variables filled in.
pub struct CaseProbes {
    pub rubric: Arc<Rubric>,
    /// `probes[criterion][probe]`, in the order of the rubric.
    pub probes: Vec<Shared<Vec<Probe>>>,
}

#[derive(Clone, Copy)]
pub struct PlannedCase<'a> {
    pub spec: &'a Spec,
    pub case: &'a Case,
    pub asked: &'a CaseProbes,
}

impl<'a> PlannedCase<'a> {
    /// Returns `(spec id, case id)`.
    pub fn name(&self) -> (&'a str, &'a str) {
        (&self.spec.id, &self.case.id)
    }

    pub fn has_criteria(&self) -> bool {
        !self.asked.probes.is_empty()
    }

    /// Returns the reason to skip the model call, if any: no output could change an answer, or the prompt is blank.
    pub fn why_not_sent(&self) -> Option<Unscored> {
        let probes = || self.asked.probes.iter().flatten();
        if Assertion::among(probes()).filter(|it| it.method() == Method::Nobody).count() == probes().count() {
            return Some(Unscored::NotCarriedOver);
        }
        // promptfoo sends an empty prompt, and its tests rely on that.
        (self.spec.source.format != Format::Promptfoo && self.script().has_blank_prompt())
            .then_some(Unscored::BlankPrompt)
    }

    pub fn script(&self) -> Script {
        self.spec.script_for(self.case)
    }

    /// Returns the user's last message.
    pub fn prompt(&self) -> String {
        self.spec.prompt_for(self.case)
    }

    /// Answers the checks. The other probes are left for [`Self::grade`].
    pub fn score(&self, repeat: u32, sample: &Sample) -> Trial {
        if sample.ends_in_reasoning() {
            return self.unanswered(repeat, &Answer::unscored(Unscored::UnfinishedReasoning));
        }
        let mut trial = self.trial(repeat, |probe| match probe {
            Probe::Check(_) => Answer::unscored_with(Unscored::Undecided, String::new()),
            Probe::Question(question) => question.unasked(self.asked.rubric.language),
            Probe::Command(_) => Answer::unscored(Unscored::NoRepository),
            Probe::Assertion(assertion) if assertion.method() == Method::Judge => Answer::unscored(Unscored::NoJudge),
            Probe::Grader(_) | Probe::Assertion(_) => Answer::unscored(Unscored::NotGraded),
        });
        self.grade(&Checks, sample, &mut trial);
        trial.activity.blank = sample.is_blank();
        trial
    }

    /// Scores a reply according to how it finished. An incomplete reply cannot pass, but can fail on what it has said.
    pub fn score_if_whole(&self, repeat: u32, sample: &Sample, finish: Finish) -> Trial {
        let reason = match finish {
            Finish::Complete => return self.score(repeat, sample),
            Finish::CutOff => Unscored::CutOff,
            Finish::Refused => Unscored::Filtered,
            Finish::Aborted => Unscored::Aborted,
        };
        self.score_partial(repeat, sample, &Answer::unscored(reason))
    }

    /// Fails the checks that an incomplete reply already violates. Every other probe gets the unscored answer `why`.
    pub fn score_partial(&self, repeat: u32, sample: &Sample, why: &Answer) -> Trial {
        let (mut trial, document) = (self.unanswered(repeat, why), Document::new(sample));
        for (open, answer) in self.open(&mut trial) {
            if let Probe::Check(check) = open.probe
                && let Some(failure) = check.lasting_failure(&document, self.asked.rubric.language)
            {
                *answer = failure;
            }
        }
        trial
    }

    /// Rescores a stored trial's sample. Probes that cannot be rerun keep their old answers: commands, and every probe
    /// of a sample with a masked secret.
    pub fn score_stored(&self, stored: &Trial, sample: Option<&Sample>) -> Trial {
        let (repeat, is_redacted) = (stored.repeat, sample.is_some_and(|sample| sample.redacted));
        let mut trial = match (stored.why_missing(), sample) {
            (Some(why), Some(sample)) if !is_redacted => self.score_partial(repeat, sample, &why),
            (Some(why), _) => self.unanswered(repeat, &why),
            (None, None) => self.unanswered(repeat, &Answer::unscored(Unscored::NoOutput)),
            (None, Some(_)) if is_redacted => self.trial(repeat, |_| Answer::unscored(Unscored::Redacted)),
            (None, Some(sample)) => self.score(repeat, sample),
        };
        let probes = self.asked.rubric.criteria.iter().flat_map(|criterion| &criterion.probes);
        let whole = LazyCell::new(|| stored.with_evidence());
        for (probe, answer) in probes.zip(trial.answers.iter_mut().flatten()) {
            if (is_redacted || probe.kind == ProbeKind::Command)
                && let Some((_, earlier)) =
                    whole.outcomes().flat_map(|outcome| outcome.probes()).find(|(same, _)| same.is_same(probe))
            {
                answer.clone_from(earlier);
            }
        }
        Trial { case: stored.case.clone(), sample: stored.sample, ..trial }
    }

    /// Creates a trial with no complete output, in which every probe has the unscored answer `why`.
    pub fn unanswered(&self, repeat: u32, why: &Answer) -> Trial {
        Trial {
            activity: Activity { missing: why.reason, ..Activity::default() }.into(),
            ..self.trial(repeat, |_| why.clone())
        }
    }

    /// Has `grader` answer the trial's open probes that it accepts. Returns the error if a retry may work.
    pub fn grade(&self, grader: &dyn Grader, sample: &Sample, trial: &mut Trial) -> Option<CallError> {
        // A case that came from a log has only an id.
        let brought = (trial.case != self.case.id).then(|| Case { id: trial.case.to_string(), ..Case::default() });
        let verdicts = trial.answers.iter().flatten().map(|answer| answer.verdict);
        let settled: Vec<_> = self.probes().zip(verdicts).filter(|(_, verdict)| verdict.is_scored()).collect();
        let (probes, places): (Vec<_>, Vec<_>) = self.open(trial).filter(|(open, _)| grader.takes(open.probe)).unzip();
        if probes.is_empty() || sample.ends_in_reasoning() {
            return None;
        }
        let language = self.asked.rubric.language;
        let submission = Submission {
            spec: self.spec,
            case: brought.as_ref().unwrap_or(self.case),
            sample,
            settled: &settled,
            language,
        };
        let grades = grader.grade(submission, &probes);
        places.into_iter().zip(grades.answers).for_each(|(place, answer)| *place = answer);
        trial.activity.calls.extend(grades.calls);
        grades.outage
    }

    /// Returns a trial's unscored probes with their answers. It skips probes whose data was not recorded, since no
    /// grader can answer those.
    pub fn open<'t>(
        &self,
        trial: &'t mut Trial,
    ) -> impl Iterator<Item = (OpenProbe<'a>, &'t mut Answer)> + use<'a, 't> {
        let criteria = self.asked.rubric.criteria.iter().zip(&self.asked.probes).zip(&mut trial.answers);
        // Skip lists with no open answers, since borrowing a shared list mutably would copy it.
        criteria.filter(move |(_, answers)| answers.iter().any(is_open)).flat_map(
            move |((criterion, probes), answers)| {
                let probes = probes.iter().map(move |probe| OpenProbe { criterion, probe });
                probes.zip(answers).filter(move |(_, answer)| is_open(answer))
            },
        )
    }

    /// Returns whether the trial has an open probe that `is_wanted` accepts. Unlike [`Self::open`], it leaves the trial compact.
    pub fn has_open(&self, trial: &Trial, is_wanted: impl Fn(&Probe) -> bool) -> bool {
        self.probes().zip(trial.answers.iter().flatten()).any(|(open, answer)| is_open(answer) && is_wanted(open.probe))
    }

    fn probes(&self) -> impl Iterator<Item = OpenProbe<'a>> + use<'a> {
        let criteria = self.asked.rubric.criteria.iter().zip(&self.asked.probes);
        criteria.flat_map(|(criterion, probes)| probes.iter().map(move |probe| OpenProbe { criterion, probe }))
    }

    /// Creates a trial whose answers come from `answer`, except for assertions whose result is the same for any output.
    pub fn trial(&self, repeat: u32, answer: impl Fn(&Probe) -> Answer) -> Trial {
        let fixed = |probe| foregone(Assertion::among([probe]).next()?, self.asked.rubric.language);
        let answer = |probe| fixed(probe).unwrap_or_else(|| answer(probe));
        let answers = self.asked.probes.iter().map(|probes| probes.iter().map(&answer).collect()).collect();
        let (spec, case, rubric) =
            (self.spec.id.clone().into(), self.case.id.as_str().into(), self.asked.rubric.clone());
        Trial { spec, case, repeat, rubric, answers, activity: Shared::default(), sample: None }
    }
}

fn is_open(answer: &Answer) -> bool {
    answer.verdict == Verdict::Unscored && answer.reason != Some(Unscored::NotRecorded)
}
