//! A compact index of the cases of some runs, worst first. It has enough to count, filter and list them.

use std::collections::HashMap;
use std::sync::Arc;

use specprobe_statistics::compare::{Comparison, Direction, Flip, Results};
use specprobe_types::record::{RubricCriterion, SampleId, Trial, Verdict};
use specprobe_types::text;

use super::kinds::{self, BETTER, FAILED, LABELLED, MUST, PASSED, Traits, UNSCORED, UNSTEADY, WORSE};
use super::links::Place;
use crate::wording;

pub struct CaseIndex {
    pub criteria: Vec<IndexedCriterion>,
    pub cases: Vec<IndexedCase>,
    /// How many runs there are.
    width: usize,
}

/// A criterion of one spec.
pub struct IndexedCriterion {
    pub spec: Arc<str>,
    pub id: String,
    pub text: String,
    /// Its text as the filter reads it.
    pub words: String,
    /// Whether some output has a verdict for only some of its probes.
    pub is_partly_scored: bool,
}

pub struct IndexedCase {
    pub spec: Arc<str>,
    pub id: Box<str>,
    pub tags: Box<[String]>,
    /// Its name and tags as the filter reads them.
    pub words: Box<str>,
    /// Each criterion's position in the index, with its traits.
    pub lines: Box<[(u32, Traits)]>,
    /// The counts for each line, one per run.
    counts: Box<[Counts]>,
    /// For each run, the sample that shows it at its worst.
    pub samples: Box<[Option<SampleId>]>,
}

/// The verdicts on one criterion of one case in one run, over its repeats.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub pass: u16,
    pub fail: u16,
    pub unscored: u16,
    /// How it changed since the base.
    pub change: Option<Direction>,
}

/// Chooses criteria within cases. A case is found if any of its criteria is.
pub struct Filter<'a> {
    place: &'a Place,
    words: Vec<String>,
    /// For each criterion of the index, a bit per filter word that it contains, or `None` if it is filtered out.
    criteria: Vec<Option<u64>>,
}

/// Removes the differences that a reader does not type: case, width, and the style of quotation marks.
pub fn fold(text: &str) -> String {
    text::fold(text).replace(['“', '”', '「', '」'], "\"").replace(['‘', '’'], "'")
}

impl CaseIndex {
    /// With comparisons, the first run is their base.
    pub fn of(runs: &[Results], comparisons: &[Comparison]) -> Self {
        let mut positions = HashMap::new();
        let mut outputs = Vec::new();
        for (column, Results { trials, .. }) in runs.iter().enumerate() {
            for trial in *trials {
                let next = positions.len();
                outputs.push((*positions.entry(trial.case_name()).or_insert(next), column, trial));
            }
        }
        outputs.sort_by_key(|&(case, ..)| case);
        let mut flips = Vec::new();
        for (column, comparison) in (1u32..).zip(comparisons) {
            for (rank, flip) in (0u32..).zip(comparison.changes.flips.iter()) {
                let (spec, case, _) = flip.name();
                flips.extend(positions.get(&(spec, case)).map(|&case| (case, column, rank, flip)));
            }
        }
        flips.sort_unstable_by_key(|&(case, column, rank, _)| (case, column, rank));
        drop(positions);

        let first_judged = usize::from(!comparisons.is_empty());
        let mut builder =
            Builder { runs, first_judged, criteria: Vec::new(), positions: HashMap::new(), specs: HashMap::new() };
        let ranked = |outputs: &[(usize, usize, _)]| {
            let flips = &flips[flips.partition_point(|flip| flip.0 < outputs[0].0)..];
            let flips = &flips[..flips.iter().take_while(|flip| flip.0 == outputs[0].0).count()];
            let case = builder.case(outputs, flips.iter().map(|&(_, column, _, flip)| (column as usize, flip)));
            let traits = case.lines.iter().fold(0, |all, (_, traits)| all | traits);
            ((traits.trailing_zeros().min(UNSTEADY.trailing_zeros()), flips.first().map(|&(.., rank, _)| rank)), case)
        };
        let mut cases: Vec<_> = outputs.chunk_by(|a, b| a.0 == b.0).map(ranked).collect();
        cases.sort_by_cached_key(|&(rank, _)| rank);
        Self { criteria: builder.criteria, cases: cases.into_iter().map(|(_, case)| case).collect(), width: runs.len() }
    }

    /// Returns the counts of one of a case's lines, for each run.
    pub fn counts<'a>(&self, case: &'a IndexedCase, line: usize) -> &'a [Counts] {
        &case.counts[line * self.width..][..self.width]
    }

    pub fn criterion(&self, spec: Option<&str>, id: &str) -> Option<&IndexedCriterion> {
        self.criteria.iter().find(|criterion| criterion.id == id && spec.is_none_or(|spec| *criterion.spec == *spec))
    }

    pub fn filter<'a>(&self, place: &'a Place) -> Filter<'a> {
        let query = fold(place.q.as_deref().unwrap_or_default()).replace('/', " ");
        let words: Vec<_> = query.split_whitespace().take(u64::BITS as usize - 1).map(String::from).collect();
        let bits = |criterion: &IndexedCriterion| {
            let is_asked = place.criterion.as_ref().is_none_or(|id| *id == criterion.id)
                && place.within.as_ref().is_none_or(|spec| **spec == *criterion.spec);
            is_asked.then(|| bits_of(&words, &criterion.words))
        };
        Filter { place, criteria: self.criteria.iter().map(bits).collect(), words }
    }
}

impl Filter<'_> {
    /// Yields the positions among a case's lines of those that are chosen.
    pub fn lines<'c>(&'c self, case: &'c IndexedCase) -> impl Iterator<Item = usize> + 'c {
        let has_tag = self.place.tag.as_ref().is_none_or(|tag| case.tags.contains(tag));
        let (in_name, all) = (bits_of(&self.words, &case.words), (1 << self.words.len()) - 1);
        let is_chosen = move |&line: &usize| {
            has_tag && self.criteria[case.lines[line].0 as usize].is_some_and(|in_text| in_name | in_text == all)
        };
        (0..case.lines.len()).filter(is_chosen)
    }

    /// Returns the combined traits of a case's matching lines, or `None` if the case does not match.
    pub fn traits(&self, case: &IndexedCase) -> Option<Traits> {
        self.lines(case).map(|line| case.lines[line].1).reduce(|all, traits| all | traits)
    }
}

fn bits_of(words: &[String], text: &str) -> u64 {
    words.iter().enumerate().filter(|(_, word)| text.contains(*word)).map(|(bit, _)| 1 << bit).sum()
}

struct Builder<'a> {
    runs: &'a [Results<'a>],
    /// The column of the first run that is not a base.
    first_judged: usize,
    criteria: Vec<IndexedCriterion>,
    positions: HashMap<(&'a str, &'a str), u32>,
    specs: HashMap<&'a str, Arc<str>>,
}

impl<'a> Builder<'a> {
    /// Indexes one case from all its `outputs`. Each output and each flip comes with its column.
    fn case(
        &mut self,
        outputs: &[(usize, usize, &'a Trial)],
        flips: impl Iterator<Item = (usize, &'a Flip)>,
    ) -> IndexedCase {
        let (width, first) = (self.runs.len(), outputs[0].2);
        let spec = self.specs.entry(&first.spec).or_insert_with(|| first.spec.as_str().into()).clone();
        let (mut lines, mut counts) = (Vec::<(u32, Traits)>::new(), Vec::<Counts>::new());
        let mut worst = vec![(None, None); width];
        let is_unanswered =
            self.first_judged > 0 && outputs.iter().any(|(.., trial)| trial.is_answered() == Some(false));
        for &(_, column, trial) in outputs {
            let (checks_only, mut failures) = (self.runs[column].run.setup.checks_only, 0);
            let results = trial.outcomes().map(|outcome| {
                let has = |verdict: fn(Verdict) -> bool| outcome.answers.iter().any(|answer| verdict(answer.verdict));
                let is_partly_scored = has(Verdict::is_scored) && has(|verdict| verdict == Verdict::Unscored);
                let traits = if outcome.label().is_some() { LABELLED } else { 0 };
                (outcome.criterion, outcome.as_asked(checks_only), is_partly_scored, traits)
            });
            let answering =
                is_unanswered.then(|| (RubricCriterion::answering(), Some(trial.answering().verdict), false, 0));
            for (usual, (criterion, verdict, is_partly_scored, traits)) in results.chain(answering).enumerate() {
                let is_it = |&(known, _): &(u32, _)| self.criteria[known as usize].id == criterion.id;
                let known = lines.get(usual).filter(|line| is_it(line)).map(|_| usual);
                let line = known.or_else(|| lines.iter().position(is_it)).unwrap_or(lines.len());
                if line == lines.len() {
                    lines.push((self.position(&first.spec, &spec, criterion), 0));
                    counts.resize(lines.len() * width, Counts::default());
                }
                self.criteria[lines[line].0 as usize].is_partly_scored |= is_partly_scored;
                counts[line * width + column].add(verdict);
                let has_failed = verdict == Some(Verdict::Fail);
                failures += usize::from(has_failed);
                lines[line].1 |=
                    traits | if has_failed && criterion.must && column >= self.first_judged { MUST } else { 0 };
            }
            if trial.sample.is_some() && Some(failures) > worst[column].0 {
                worst[column] = (Some(failures), trial.sample);
            }
        }
        for (column, flip) in flips {
            let line = lines.iter().position(|(known, _)| self.criteria[*known as usize].id == flip.criterion().id);
            line.into_iter().for_each(|line| counts[line * width + column].change = Some(flip.direction));
        }
        for ((_, traits), counts) in lines.iter_mut().zip(counts.chunks(width)) {
            *traits |= traits_of(counts, self.first_judged);
        }
        let tags: Box<[_]> = outputs[outputs.len() - 1].2.rubric.tags.as_slice().into();
        IndexedCase {
            words: fold(&format!("{spec} {} {}", first.case, tags.join(" "))).into(),
            spec,
            id: first.case.as_str().into(),
            tags,
            lines: lines.into(),
            counts: counts.into(),
            samples: worst.into_iter().map(|(_, sample)| sample).collect(),
        }
    }

    fn position(&mut self, name: &'a str, spec: &Arc<str>, criterion: &'a RubricCriterion) -> u32 {
        let RubricCriterion { id, text, .. } = criterion;
        *self.positions.entry((name, id)).or_insert_with(|| {
            let text = wording::criterion(text);
            let (spec, id, words) = (spec.clone(), id.clone(), fold(&text));
            self.criteria.push(IndexedCriterion { spec, id, text, words, is_partly_scored: false });
            self.criteria.len() as u32 - 1
        })
    }
}

fn traits_of(counts: &[Counts], first_judged: usize) -> Traits {
    let of_run = |(column, own): (usize, &Counts)| {
        let is_clean = |other: &&Counts| other.fail == 0 && other.pass > 0;
        let is_alone = own.fail > 0 && counts.iter().filter(is_clean).count() + 1 == counts.len();
        let is_judged = column >= first_judged;
        [
            (is_judged && own.fail > 0, FAILED),
            (is_judged && own.unscored > 0, UNSCORED),
            (is_judged && own.pass > 0, PASSED),
            (own.fail > 0 && own.pass > 0, UNSTEADY),
            (is_alone, kinds::alone(column)),
            (own.change == Some(Direction::Drop), WORSE),
            (own.change == Some(Direction::Gain), BETTER),
        ]
    };
    counts.iter().enumerate().flat_map(of_run).filter(|&(holds, _)| holds).fold(0, |all, (_, traits)| all | traits)
}

impl Counts {
    fn add(&mut self, verdict: Option<Verdict>) {
        let count = match verdict {
            Some(Verdict::Pass) => &mut self.pass,
            Some(Verdict::Fail) => &mut self.fail,
            Some(Verdict::Unscored) => &mut self.unscored,
            Some(Verdict::Skipped) | None => return,
        };
        *count = count.saturating_add(1);
    }
}
