//! Matches saved outputs to their cases, and scores them in batches.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use rayon::prelude::*;
use specprobe_formats::ending::Ending;
use specprobe_formats::file::Encoding;
use specprobe_formats::output::{self, Batch, SavedOutput};
use specprobe_messages::{UiText, tr};
use specprobe_models::Finish;
use specprobe_types::record::{Answer, CaseNames, Unscored};
use specprobe_types::{Problem, Sample};

use crate::case::PlannedCase;
use crate::directory::{Answered, Directory, Place};
use crate::plan::Plan;
use crate::trial_job::TrialJob;

/// How many outputs of a folder are read at once.
const FILES_AT_ONCE: usize = 32;
/// The maximum number of problems reported. A log in the wrong format may have one on each of a million lines.
const PROBLEMS_KEPT: usize = 100;

/// Matches saved outputs, which may come in any order. A case's outputs become its repeats in order of arrival.
pub struct Matcher<'a> {
    directory: Directory<'a>,
    /// Each case of the plans with its number of outputs so far, or `None` if the case is not being scored.
    cases: Vec<Option<(PlannedCase<'a>, u32)>>,
    /// A cache of resolved spec names, since resolving a partial id searches all the specs.
    specs: HashMap<Option<String>, Result<&'a str, UiText>>,
    /// A hash of the name of each case that came from a log.
    brought: BTreeSet<u64>,
    /// The last repeat number of those cases that have had more than one output.
    repeats: HashMap<u64, u32>,
    hasher: RandomState,
    /// The first few invalid rows and unmatched outputs. `more_problems` counts the rest.
    pub problems: Vec<Problem>,
    pub more_problems: usize,
    /// The number of traces that did not say which of their conversations gave the answer.
    pub guessed: usize,
    /// The number of outputs that matched a case, whether or not that case is being scored.
    pub matched: usize,
}

/// An output whose checks are answered.
pub struct ScoredOutput<'a> {
    /// The index of the output's case among all the cases of the plans.
    pub position: usize,
    pub job: TrialJob<'a>,
    pub sample: Sample,
}

impl<'a> Matcher<'a> {
    /// Creates a matcher. If `only` is given, outputs for other cases are skipped.
    pub fn new(plans: &'a [Plan], only: Option<&CaseNames>) -> Self {
        let is_wanted = |case: &PlannedCase| case.has_criteria() && only.is_none_or(|only| only.contains(&case.name()));
        let cases = plans.iter().flat_map(Plan::cases).map(|case| is_wanted(&case).then_some((case, 0))).collect();
        let directory = Directory::of(plans);
        let (specs, brought, repeats, hasher, problems) = Default::default();
        Self { directory, cases, specs, brought, repeats, hasher, problems, more_problems: 0, guessed: 0, matched: 0 }
    }

    /// Reads a folder that is laid out as `[SPEC/]CASE`, a batch at a time.
    pub fn read_folder(
        &self,
        folder: &Path,
        encoding: Encoding,
    ) -> Result<impl Iterator<Item = Batch> + Send + use<>, Problem> {
        let (mut places, folder) = (self.directory.places_in(folder)?.into_iter(), folder.to_owned());
        let read = move |(spec, case, entries): Place| {
            let path = entries[0].clone();
            let sample = match entries.len() {
                1 => output::read(&path, encoding)?,
                _ => output::read_files(path.parent().unwrap_or(&folder), &entries, encoding)?,
            };
            Ok(SavedOutput { spec: Some(spec), case, sample, path, ..SavedOutput::default() })
        };
        Ok(std::iter::from_fn(move || {
            let batch: Vec<_> = places.by_ref().take(FILES_AT_ONCE).collect();
            (!batch.is_empty()).then(|| Ok(batch.into_par_iter().map(&read).collect()))
        }))
    }

    /// Matches a batch of outputs and answers their checks in parallel.
    pub fn score(&mut self, outputs: Vec<Result<SavedOutput, Problem>>) -> Vec<ScoredOutput<'a>> {
        let mut placed = Vec::new();
        for output in outputs {
            match output.and_then(|output| Ok((self.answered(&output)?, output))) {
                Ok((answered, output)) => {
                    self.matched += 1;
                    self.guessed += usize::from(output.is_guessed);
                    placed.extend(self.count(&answered).map(|(case, repeat)| (answered, case, repeat, output)));
                }
                Err(problem) if self.problems.len() < PROBLEMS_KEPT => self.problems.push(problem),
                Err(_) => self.more_problems += 1,
            }
        }
        let score = |(answered, case, repeat, output): (Answered, PlannedCase<'a>, u32, SavedOutput)| {
            let (Answered { position, own_id }, Ending { finish, error }) = (answered, output.ending);
            let sample = match (&own_id, output.question) {
                (None, _) => output.sample.with_script(case.script()),
                (_, Some(question)) if output.sample.input.is_empty() => output.sample.with_prompt(question),
                _ => output.sample,
            };
            let mut trial = match error.filter(|_| finish == Finish::Complete) {
                Some(cause) => {
                    let why = tr!(call_failed_because, cause).in_language(case.asked.rubric.language);
                    let why = Answer::unscored_with(Unscored::CallFailed, why);
                    case.score_partial(repeat, &sample, &why)
                }
                None => case.score_if_whole(repeat, &sample, finish),
            };
            trial.case = own_id.map_or(trial.case, |id| id.as_str().into());
            ScoredOutput { position, job: TrialJob { case, trial }, sample }
        };
        placed.into_par_iter().map(score).collect()
    }

    /// Returns the cases that have had no output, each with its position.
    pub fn absent(&self) -> impl Iterator<Item = (usize, PlannedCase<'a>)> {
        let cases = self.cases.iter().enumerate();
        cases.filter_map(|(position, case)| case.filter(|&(_, count)| count == 0).map(|(case, _)| (position, case)))
    }

    fn answered(&mut self, output: &SavedOutput) -> Result<Answered, Problem> {
        let spec = self.specs.entry(output.spec.clone()).or_insert_with(|| self.directory.spec(output.spec.as_deref()));
        let answered = spec.clone().and_then(|spec| self.directory.answered_by(spec, output));
        answered.map_err(|message| Problem { line: output.line, ..Problem::new(&output.path, message) })
    }

    /// Counts an output, and returns its case and repeat number, or `None` if the case is not being scored.
    fn count(&mut self, Answered { position, own_id }: &Answered) -> Option<(PlannedCase<'a>, u32)> {
        let (case, count) = self.cases[*position].as_mut()?;
        *count += 1;
        if !case.spec.cases.is_empty() {
            return Some((*case, *count - 1));
        }
        let name = self.hasher.hash_one((position, own_id.as_ref().unwrap_or(&case.case.id)));
        if self.brought.insert(name) {
            return Some((*case, 0));
        }
        Some((*case, *self.repeats.entry(name).and_modify(|repeat| *repeat += 1).or_insert(1)))
    }
}
