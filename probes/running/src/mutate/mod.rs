//! Mutation testing for probes: a mutated output should fail them, and a mutated check should fail a good output.

mod conduct;
mod damage;

use std::collections::BTreeSet;

use conduct::Spoiled;
use damage::Damage;

pub use damage::Harm;
use rayon::prelude::*;
use serde::Serialize;
use specprobe_checks::{Check, Document, Layout, Probe};
use specprobe_types::record::{Trial, Verdict};
use specprobe_types::{Sample, without_reasoning};

use crate::case::PlannedCase;

#[derive(Debug, Serialize)]
pub struct Mutation {
    pub mutants: Vec<Mutant>,
    pub alterations: Vec<Alteration>,
    /// Criteria that passed, and that no mutant failed.
    pub never_failed: Vec<String>,
    /// Criteria that could not be tested because they were unscored on the good output.
    pub untested: Vec<String>,
}

/// A mutated copy of the output.
#[derive(Debug, Serialize)]
pub struct Mutant {
    pub harm: Harm,
    pub subject: String,
    /// The name of the mutated file, or `None` if the mutation is not in a file.
    pub file: Option<String>,
    /// The mutated line, or `None` if the mutation is outside the output, such as in a tool call.
    pub line: Option<usize>,
    /// The criteria that the mutant failed. It is empty if the mutant survived.
    pub caught_by: Vec<String>,
}

/// A check that was tightened or negated.
#[derive(Debug, Serialize)]
pub struct Alteration {
    pub criterion: String,
    pub check: String,
    pub changed_verdict: bool,
}

/// The reply or one file of an output.
struct Part<'a> {
    sample: &'a Sample,
    file: Option<usize>,
    whole: &'a str,
    /// The text after any reasoning. Reasoning is never scored, so mutating it would prove nothing.
    text: &'a str,
    layout: Layout,
}

impl Mutation {
    /// Runs the mutation tests. `good` is the trial of `sample` and has no failures. `score` scores a mutated copy.
    pub fn of<E: Send>(
        case: PlannedCase,
        sample: &Sample,
        good: &Trial,
        score: impl Fn(&Sample) -> Result<Trial, E> + Sync,
    ) -> Result<Self, E> {
        let passed = passed_checks(case, good);
        let parts = Part::all(sample);
        let mut damages = Vec::new();
        for part in &parts {
            damages.extend(damage::damages(part.text, &part.layout).into_iter().map(|damage| (part, damage)));
        }
        let forbidden: Vec<_> = passed
            .iter()
            .filter(|(_, check)| check.reads_only_words())
            .flat_map(|&(_, check)| check.forbidden_texts().into_iter().map(move |text| (check, text)))
            .collect();
        damages.par_extend(forbidden.par_iter().filter_map(|(check, text)| best_insertion(case, &parts, check, text)));
        let mut mutants: Vec<_> = damages
            .into_par_iter()
            .map(|(part, damage)| score(&part.damaged(&damage)).map(|trial| part.mutant(&trial, damage)))
            .collect::<Result<_, _>>()?;
        let checks: Vec<_> = passed.iter().map(|&(_, check)| check).collect();
        for Spoiled { harm, subject, sample } in conduct::spoiled(sample, &checks) {
            mutants.push(Mutant { harm, subject, file: None, line: None, caught_by: failed(&score(&sample)?) });
        }

        let caught: BTreeSet<_> = mutants.iter().flat_map(|mutant| &mutant.caught_by).collect();
        let with_verdict = |verdict| {
            good.outcomes()
                .filter(move |outcome| outcome.verdict() == verdict)
                .map(|outcome| outcome.criterion.text.clone())
        };
        let half_checked = |text: &String| passed.iter().any(|(criterion, _)| criterion == text);
        let (half_tested, untested): (Vec<_>, _) = with_verdict(Verdict::Unscored).partition(half_checked);
        let never_failed =
            with_verdict(Verdict::Pass).chain(half_tested).filter(|text| !caught.contains(text)).collect();
        Ok(Self { alterations: alterations(case, sample, &passed), never_failed, untested, mutants })
    }

    pub fn survivors(&self) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(|mutant| mutant.caught_by.is_empty())
    }

    pub fn share_caught(&self) -> Option<f64> {
        (!self.mutants.is_empty()).then(|| 1.0 - self.survivors().count() as f64 / self.mutants.len() as f64)
    }
}

impl<'a> Part<'a> {
    fn all(sample: &'a Sample) -> Vec<Self> {
        let files = sample.files.iter().enumerate();
        let files = files.filter_map(|(index, file)| Some((Some(index), file.text.as_deref()?)));
        let part = |(file, whole)| {
            let text = without_reasoning(whole);
            Self { sample, file, whole, text, layout: Layout::of(text) }
        };
        files.chain([(None, sample.answer())]).map(part).collect()
    }

    fn damaged(&self, damage: &Damage) -> Sample {
        let mut sample = self.sample.clone();
        match self.file {
            Some(index) => sample.files[index].text = Some(damage.apply(self.text)),
            None => sample.set_answer(damage.apply(self.text)),
        }
        sample
    }

    fn mutant(&self, trial: &Trial, damage: Damage) -> Mutant {
        let start = self.text.as_ptr().addr() - self.whole.as_ptr().addr() + damage.range.start;
        Mutant {
            harm: damage.harm,
            subject: damage.subject,
            file: self.file.map(|index| self.sample.files[index].name.clone()),
            line: Some(self.whole[..start].matches('\n').count() + 1),
            caught_by: failed(trial),
        }
    }
}

fn failed(trial: &Trial) -> Vec<String> {
    let failed = trial.outcomes().filter(|outcome| outcome.verdict() == Verdict::Fail);
    failed.map(|outcome| outcome.criterion.text.clone()).collect()
}

fn passed_checks<'a>(case: PlannedCase<'a>, good: &'a Trial) -> Vec<(&'a str, &'a Check)> {
    let mut passed = Vec::new();
    for (outcome, probes) in good.outcomes().zip(&case.asked.probes) {
        for (probe, answer) in probes.iter().zip(outcome.answers) {
            if let (Probe::Check(check), Verdict::Pass) = (probe, answer.verdict) {
                passed.push((outcome.criterion.text.as_str(), check));
            }
        }
    }
    passed
}

/// Picks an insertion of `forbidden` that `check` catches. If it catches none, picks the first, which will survive.
fn best_insertion<'p>(
    case: PlannedCase,
    parts: &'p [Part],
    check: &Check,
    forbidden: &str,
) -> Option<(&'p Part<'p>, Damage)> {
    let candidates = || {
        parts.iter().flat_map(|part| {
            damage::insertions(part.text, &part.layout, forbidden).into_iter().map(move |damage| (part, damage))
        })
    };
    let is_seen = |(part, damage): &(&Part, Damage)| {
        check.answer(&Document::new(&part.damaged(damage)), case.spec.language()).verdict == Verdict::Fail
    };
    candidates().find(is_seen).or_else(|| candidates().next())
}

fn alterations(case: PlannedCase, sample: &Sample, passed: &[(&str, &Check)]) -> Vec<Alteration> {
    let (document, language) = (Document::new(sample), case.spec.language());
    let mut alterations = Vec::new();
    for (criterion, check) in passed {
        for altered in check.tightened(&document).into_iter().chain([check.negated()]) {
            let changed_verdict = altered.answer(&document, language).verdict == Verdict::Fail;
            alterations.push(Alteration {
                criterion: criterion.to_string(),
                check: altered.describe(language),
                changed_verdict,
            });
        }
    }
    alterations
}
