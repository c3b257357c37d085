//! Draws a random sample of a run's results, and estimates from its labels how accurate the whole run is.
//!
//! The run's seed puts the results in a fixed order, and the sample is a prefix of that order. So only the labels need
//! to be stored, sampling can continue in any library, and nobody can choose what is in the sample.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

use serde::Serialize;
use specprobe_messages::tr;
use specprobe_statistics::audit::{Audit, Share};
use specprobe_statistics::compare::Rules;
use specprobe_store::Library;
use specprobe_types::record::{Label, LabelVerdict, Outcome, ResultId, Run, Trial, Verdict};
use specprobe_types::{Sample, Variable, Vars, text};

use super::population::Population;
use crate::error::{Error, Result};
use crate::host::{Event, Host};
use crate::job::Job;
use crate::runs::lookup::find_run;

#[derive(Clone, Debug)]
pub struct DrawOutcome {
    pub run: Run,
    /// The number of results in the sample that have a label.
    pub labelled: usize,
    /// The number of results that the sample is drawn from.
    pub results: u64,
    /// `None` once there is nothing left to draw.
    pub next: Option<Drawn>,
}

/// The next result to label. Hide its verdict until the person has answered, so that it cannot sway them.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub result: ResultId,
    pub trial: Trial,
    pub sample: Sample,
    /// The values that the criterion uses, and the case's answer keys if its spec can still be read.
    pub vars: Vars,
}

/// What the labels of a random sample show about their run. The intervals are 95% confidence intervals.
#[derive(Clone, Debug, Serialize)]
pub struct SampleFindings {
    pub seed: u32,
    /// Whether the sample is drawn only from results that a judge decided. If a run has none, all scored results are
    /// used.
    pub of_judge: bool,
    pub drawn: u64,
    #[serde(flatten)]
    pub audit: Audit,
    /// The estimated share of those verdicts that people would agree with.
    pub agreement: Option<Share>,
    /// The run's pass rate according to its graders alone.
    pub graded_rate: f64,
    /// The pass rate after correcting for the errors that the sample shows.
    pub corrected_rate: Option<Share>,
}

pub(super) struct RandomSample {
    population: Arc<Population>,
    /// The latest label on each result, in the order of drawing, up to the last result that was labelled.
    said: Vec<Option<LabelVerdict>>,
}

/// A host that discards events, for a job whose problems the user need not see.
struct Unheard;

impl Host for Unheard {
    fn event(&self, _: Event) {}
}

impl Job {
    /// Returns the next result in a run's random sample. It stays the same until it is labelled.
    pub fn draw(&self, run: &str) -> Result<DrawOutcome> {
        let library = self.library_to_read()?;
        let run = find_run(&library, run)?;
        let sample = self.random_sample(&library, &run)?;
        let (population, label, id) = (&sample.population, &run.label, run.id);
        if population.order.is_empty() {
            return Err(Error::nothing_to_do(tr!(sample_nothing_scored, label, id), tr!(sample_nothing_scored_help)));
        }
        let lacks_text = || Error::bad_input(tr!(sample_lacks_outputs, label, id), tr!(sample_lacks_outputs_help));
        let drawn = |result: &ResultId| -> Result<Drawn> {
            let trial = library.trial(id, result)?.ok_or_else(lacks_text)?;
            let keys = population.answer_keys.get_or_init(|| self.answer_keys(&run));
            let mut vars = keys.get(&(result.spec.clone(), result.case.clone())).cloned().unwrap_or_default();
            vars.extend(result.outcome_in(&trial).map(|outcome| outcome.criterion.vars.clone()).unwrap_or_default());
            Ok(Drawn { result: result.clone(), sample: library.sample(&trial)?.ok_or_else(lacks_text)?, trial, vars })
        };
        let next = sample.next().map(drawn).transpose()?;
        let labelled = sample.said.iter().filter(|said| is_answered(**said)).count();
        let results = population.audit.passed.results + population.audit.failed.results;
        Ok(DrawOutcome { labelled, results, next, run })
    }

    /// Reads the answer keys of a run's cases from its specs, since runs do not store them. Missing specs are skipped.
    fn answer_keys(&self, run: &Run) -> HashMap<(String, String), Vars> {
        let (quiet, secrets) =
            (Job::new(self.project.clone(), Arc::new(Unheard), self.cancel.clone()), self.secrets([]));
        let masked = |(name, value): (String, Variable)| {
            let mut text = value.as_str().to_owned();
            secrets.hide(&mut text);
            (name, text.into())
        };
        let specs = quiet.specs(&run.setup.specs).unwrap_or_default();
        let cases = specs.iter().flat_map(|spec| spec.cases.iter().map(move |case| (spec, case)));
        cases
            .map(|(spec, case)| ((spec.id.clone(), case.id.clone()), spec.answer_keys(case).map(masked).collect()))
            .collect()
    }

    pub(super) fn random_sample(&self, library: &Library, run: &Run) -> Result<RandomSample> {
        if !run.is_whole() {
            let message = tr!(sample_of_partial_run, label = &run.label, id = run.id);
            return Err(Error::bad_input(message, tr!(sample_of_partial_run_help)));
        }
        let labels = library.labels(run.id)?;
        // A rescored run inherits its source's labels, and so continues their sample.
        let seed = labels.iter().find_map(|label| label.seed).unwrap_or_else(|| seed_of(run));
        let mut last = self.last_population.lock().unwrap_or_else(PoisonError::into_inner);
        let population = match last.as_ref().filter(|known| known.run == *run && known.seed == seed) {
            Some(known) => known.clone(),
            None => last.insert(Arc::new(Population::of(run, seed, &library.trials(run.id)?))).clone(),
        };
        let drawn = Label::latest(&labels).into_iter().filter(|(_, label)| label.seed == Some(seed));
        let drawn: HashMap<_, _> = drawn.map(|(result, label)| (result, label.verdict)).collect();
        let mut said: Vec<_> = population.order.iter().map(|(result, _)| drawn.get(result).copied()).collect();
        said.truncate(said.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        Ok(RandomSample { population, said })
    }
}

impl Drawn {
    pub fn outcome(&self) -> Outcome<'_> {
        self.result.outcome_in(&self.trial).expect("it was drawn from this trial")
    }
}

/// Derives the seed from the run's start time, which is the same in every library and which nobody chose.
fn seed_of(run: &Run) -> u32 {
    let started = run.provenance.rescores.unwrap_or(run.started);
    u32::from_str_radix(&text::fingerprint(started.to_string())[..8], 16).expect("a fingerprint is hexadecimal")
}

fn is_answered(said: Option<LabelVerdict>) -> bool {
    said.is_some_and(|said| said != LabelVerdict::Withdrawn)
}

impl RandomSample {
    pub fn seed(&self) -> u32 {
        self.population.seed
    }

    /// Returns the first result that has no label. One whose label was withdrawn comes up again.
    fn next(&self) -> Option<&ResultId> {
        let position = self.said.iter().position(|&said| !is_answered(said)).unwrap_or(self.said.len());
        self.population.order.get(position).map(|(result, _)| result)
    }

    /// Returns whether a result is the next to be drawn, or was drawn earlier.
    pub fn has_drawn(&self, result: &ResultId) -> bool {
        self.next() == Some(result) || self.population.order[..self.said.len()].iter().any(|(drawn, _)| drawn == result)
    }

    pub fn findings(&self) -> Option<SampleFindings> {
        let Population { seed, of_judge, mut audit, .. } = *self.population;
        for ((_, graded), said) in self.population.order.iter().zip(&self.said) {
            let stratum = if *graded == Verdict::Pass { &mut audit.passed } else { &mut audit.failed };
            *match said.and_then(LabelVerdict::given) {
                Some(given) if given == *graded => &mut stratum.agreed,
                Some(_) => &mut stratum.disagreed,
                None => &mut stratum.undecided,
            } += 1;
        }
        (audit.drawn() > 0).then(|| SampleFindings {
            seed,
            of_judge,
            drawn: audit.drawn(),
            agreement: audit.agreement(Rules::ALPHA),
            graded_rate: audit.graded_rate(),
            corrected_rate: audit.corrected_rate(Rules::ALPHA),
            audit,
        })
    }
}
