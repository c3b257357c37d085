//! Rescores a stored trial so that it can be compared with one that another version of specprobe scored.
//!
//! An upgrade can change how a sentence is parsed, how a check is evaluated, or how a judge is asked. None of those is
//! a change in the model, so the affected probes are rerun on the stored output. The user's own changes are left alone,
//! and the comparison reports them.

use std::sync::Arc;

use specprobe_checks::Probe;
use specprobe_types::record::{
    Answer, ProbeKind, Provenance, Rubric, RubricCriterion, RubricProbe, Trial, Unscored, Verdict,
};

use crate::case::CaseProbes;
use crate::judge::{PROMPT_VERSION, may_need_judge};

/// Returns the versions that this build of specprobe scores with.
pub fn current_provenance() -> Provenance {
    let specprobe = env!("CARGO_PKG_VERSION").into();
    Provenance { specprobe, checks: specprobe_checks::VERSION, judge_prompt: PROMPT_VERSION, ..Provenance::default() }
}

/// What is out of date in one of two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Staleness {
    /// Whether this run should adopt the other's probes where the two parsed a sentence differently.
    pub reading: bool,
    pub checks: bool,
    pub judge_prompt: bool,
}

/// A plan for revising the trials that share one rubric.
pub struct Revision {
    /// The rubric of the revised trials.
    rubric: Arc<Rubric>,
    /// `sources[criterion][probe]`, in the order of that rubric.
    sources: Vec<Vec<Source>>,
    /// The probes to rerun.
    pub asked: CaseProbes,
}

/// Where an answer of a revised trial comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The stored answer at this position in the same criterion.
    Kept(usize),
    Asked,
    /// Neither run stored the probe in a form that can be rerun.
    Lost,
}

/// Returns whether two rubrics have a criterion that differs only in how specprobe parsed it.
pub fn readings_differ(own: &Rubric, other: &Rubric) -> bool {
    own.criteria.iter().any(|criterion| other_reading(criterion, other).is_some())
}

/// Finds the same criterion in `other`, if specprobe parsed it differently there.
fn other_reading<'a>(own: &RubricCriterion, other: &'a Rubric) -> Option<&'a RubricCriterion> {
    let other = other.criteria.iter().find(|other| other.id == own.id)?;
    let is_only_reading = !own.has_same_probes(other)
        && own.text == other.text
        && !own.custom
        && !other.custom
        && other.probes.iter().all(|probe| probe.body.is_some())
        && has_same_values(own, other);
    is_only_reading.then_some(other)
}

/// Returns whether two criteria had the same variable values. Format 1 did not record the values, so they are searched
/// for in its probes' descriptions.
fn has_same_values(own: &RubricCriterion, other: &RubricCriterion) -> bool {
    if own.probes.iter().any(|probe| probe.body.is_some()) {
        return own.vars == other.vars;
    }
    let is_word_part = |c: char| c.is_ascii_alphanumeric();
    let shows = |asked: &str, value: &str| {
        let mut found = asked.match_indices(value);
        found
            .any(|(at, _)| !asked[..at].ends_with(is_word_part) && !asked[at + value.len()..].starts_with(is_word_part))
    };
    other.vars.values().all(|value| own.probes.iter().any(|probe| shows(&probe.question, value.trim())))
}

impl Revision {
    /// Plans how to revise trials with the rubric `own` for comparison with trials that have `other`. Returns `None` if
    /// no revision is needed.
    pub fn plan(own: &Rubric, other: &Rubric, stale: Staleness) -> Option<Self> {
        let (mut criteria, mut sources, mut is_changed) = (Vec::new(), Vec::new(), false);
        let (mut asked_criteria, mut asked_probes) = (Vec::new(), Vec::new());
        for stored in &own.criteria {
            let reading = other_reading(stored, other).filter(|_| stale.reading);
            let criterion = RubricCriterion { must: stored.must, ..RubricCriterion::clone(reading.unwrap_or(stored)) };
            let (mut of_criterion, mut records, mut probes) = (Vec::new(), Vec::new(), Vec::new());
            for record in &criterion.probes {
                let (source, probe) = source_of(record, stored, other, stale);
                of_criterion.push(source);
                records.extend(probe.is_some().then(|| record.clone()));
                probes.extend(probe);
            }
            is_changed |= reading.is_some() || of_criterion.iter().any(|source| !matches!(source, Source::Kept(_)));
            asked_criteria.push(RubricCriterion { probes: records, ..criterion.clone() }.into());
            asked_probes.push(probes.into());
            criteria.push(criterion.into());
            sources.push(of_criterion);
        }
        let rubric = |criteria| Arc::new(Rubric { criteria, language: other.language, tags: own.tags.clone() });
        let asked = CaseProbes { rubric: rubric(asked_criteria), probes: asked_probes };
        is_changed.then(|| Self { rubric: rubric(criteria), sources, asked })
    }

    /// Builds the revised trial from the stored one and `fresh`, which is a trial of [`Self::asked`].
    ///
    /// A probe that could not be rerun, because there is no output or no judge, becomes [`Unscored::Outdated`] if it
    /// would replace a stored verdict.
    pub fn apply(&self, stored: &Trial, fresh: Trial) -> Trial {
        let could_not_ask = |answer: &Answer| match answer.reason {
            Some(Unscored::NoOutput | Unscored::NoJudge | Unscored::NotJudged) => true,
            Some(Unscored::JudgeFailed) => fresh.activity.pending,
            _ => false,
        };
        let mut answers = Vec::new();
        for ((sources, old), asked) in
            self.sources.iter().zip(stored.answers.whole().iter()).zip(fresh.answers.whole().iter())
        {
            let was_judged = old.iter().all(|answer| answer.reason != Some(Unscored::NoJudge));
            let had_verdict = old.iter().any(|answer| answer.verdict != Verdict::Unscored);
            let is_loss = |answer: &Answer| {
                could_not_ask(answer) && had_verdict && (was_judged || answer.reason == Some(Unscored::NoOutput))
            };
            let mut asked = asked.iter();
            let answer = |source: &Source| {
                let answer = match *source {
                    Source::Kept(position) => return old[position].clone(),
                    Source::Asked => asked.next().filter(|answer| !is_loss(answer)),
                    Source::Lost => None,
                };
                answer.cloned().unwrap_or_else(|| Answer::unscored(Unscored::Outdated))
            };
            answers.push(sources.iter().map(answer).collect());
        }
        Trial { rubric: self.rubric.clone(), answers: answers.into(), ..stored.clone() }
    }
}

/// Decides where a probe's answer comes from. Also returns the probe if it has to be rerun.
fn source_of(
    record: &RubricProbe,
    stored: &RubricCriterion,
    other: &Rubric,
    stale: Staleness,
) -> (Source, Option<Probe>) {
    let position = stored.probes.iter().position(|old| old.is_same(record));
    let counterpart = other.criteria.iter().flat_map(|criterion| &criterion.probes).find(|probe| probe.is_same(record));
    let read = || counterpart.and_then(Probe::from_record).or_else(|| Probe::from_record(record));
    let is_stale = match record.kind {
        ProbeKind::Check => stale.checks || (stale.judge_prompt && read().is_some_and(|probe| may_need_judge(&probe))),
        ProbeKind::Question => stale.judge_prompt,
        ProbeKind::Command | ProbeKind::Grader => false,
    };
    match position {
        // A probe that the other run lacks is not compared, so its answer can be kept.
        Some(position) if !is_stale || counterpart.is_none() => (Source::Kept(position), None),
        _ => read().map_or((Source::Lost, None), |probe| (Source::Asked, Some(probe))),
    }
}
