//! Graders answer probes about a sample. Code answers checks, judges answer questions, and programs answer the rest.

use specprobe_checks::{Document, Probe};
use specprobe_models::CallError;
use specprobe_types::record::{Answer, Call, ProbeKind, RubricCriterion, Unscored, Verdict};
use specprobe_types::text::Language;
use specprobe_types::{Case, Sample, Spec};

pub trait Grader: Sync {
    /// Returns whether this grader can answer an open probe.
    fn takes(&self, probe: &Probe) -> bool;

    /// Answers `probes`, which is not empty and holds only probes that [`Self::takes`] accepts.
    fn grade(&self, submission: Submission, probes: &[OpenProbe]) -> Grades;
}

/// A sample to be graded, with its case.
#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub spec: &'a Spec,
    pub case: &'a Case,
    pub sample: &'a Sample,
    /// The probes that have passed or failed already.
    pub settled: &'a [(OpenProbe<'a>, Verdict)],
    /// The language in which to write evidence.
    pub language: Language,
}

/// A probe, with the criterion that it belongs to.
#[derive(Clone, Copy)]
pub struct OpenProbe<'a> {
    pub criterion: &'a RubricCriterion,
    pub probe: &'a Probe,
}

#[derive(Default)]
pub struct Grades {
    /// One answer per probe, in the same order.
    pub answers: Vec<Answer>,
    pub calls: Vec<Call>,
    /// The error of a failed call that may work later, in which case grading again may give verdicts.
    pub outage: Option<CallError>,
}

/// Answers checks, by code alone.
pub struct Checks;

impl Grader for Checks {
    fn takes(&self, probe: &Probe) -> bool {
        probe.kind() == ProbeKind::Check
    }

    fn grade(&self, Submission { sample, language, .. }: Submission, probes: &[OpenProbe]) -> Grades {
        let document = Document::new(sample);
        let answer = |open: &OpenProbe| match open.probe {
            Probe::Check(check) if sample.unanswered_call().is_some() && check.reads_words() => {
                check.lasting_failure(&document, language).or(Some(Answer::unscored(Unscored::ToolUnanswered)))
            }
            Probe::Check(check) => Some(check.answer(&document, language)),
            Probe::Assertion(assertion) => specprobe_assertions::answer(assertion, sample, language),
            _ => None,
        };
        probes.iter().filter_map(answer).collect()
    }
}

/// Wraps a grader to leave a sample with a masked secret unscored, since the mask could pass where the secret would
/// fail.
pub struct Redacted<'a>(pub &'a dyn Grader);

impl Grader for Redacted<'_> {
    fn takes(&self, probe: &Probe) -> bool {
        self.0.takes(probe)
    }

    fn grade(&self, _: Submission, probes: &[OpenProbe]) -> Grades {
        probes.iter().map(|_| Answer::unscored(Unscored::Redacted)).collect()
    }
}

impl FromIterator<Answer> for Grades {
    fn from_iter<I: IntoIterator<Item = Answer>>(answers: I) -> Self {
        Self { answers: answers.into_iter().collect(), ..Self::default() }
    }
}
