//! Finds flaky probes, whose verdict on one case keeps changing.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use specprobe_types::record::{Rubric, Run, Tally};

use super::records::RunRecords;
use crate::compare::by_case;

/// Only this many runs are read case by case, so the cost does not grow with the history.
pub const RECENT_RUNS: usize = 10;

#[derive(Debug, Serialize)]
pub struct Flaky {
    pub spec: String,
    pub case: String,
    pub criterion: String,
    pub text: String,
    pub question: String,
    /// The tally in each recent run that scored the probe.
    pub tallies: Vec<Tally>,
    /// The number of changes between passing and failing. A run whose repeats disagree counts as one.
    pub turns: usize,
}

/// One probe of one case.
struct Track {
    rubric: Arc<Rubric>,
    criterion: usize,
    probe: usize,
    tallies: Vec<Tally>,
}

impl Flaky {
    /// Finds the flaky probes. Runs with a different model or graders than the newest run are skipped, since a
    /// difference between those is not flakiness.
    pub(super) fn find<R: RunRecords>(
        records: &R,
        runs: &[Run],
        wanted: impl Fn(&str, &str, &str) -> bool,
    ) -> Result<Vec<Self>, R::Error> {
        let is_alike = |run: &Run, newest: &Run| {
            run.setup.model == newest.setup.model && run.provenance.graders() == newest.provenance.graders()
        };
        let alike: Vec<_> = runs.iter().filter(|run| runs.last().is_some_and(|newest| is_alike(run, newest))).collect();
        let mut cases = HashMap::<(String, String), Vec<Track>>::new();
        for run in &alike[alike.len().saturating_sub(RECENT_RUNS)..] {
            for outputs in by_case(&records.trials(run.id)?) {
                let rubric = &outputs[0].rubric;
                let tracks = cases.entry((outputs[0].spec.to_string(), outputs[0].case.to_string())).or_default();
                let places = rubric.criteria.iter().enumerate();
                let places =
                    places.flat_map(|(at, criterion)| (0..criterion.probes.len()).map(move |probe| (at, probe)));
                for (usual, (criterion, probe)) in places.enumerate() {
                    let verdicts = outputs.iter().map(|trial| trial.answers[criterion][probe].graded().verdict);
                    let track = Track { rubric: rubric.clone(), criterion, probe, tallies: Vec::new() };
                    track
                        .among(tracks, usual)
                        .tallies
                        .extend(Some(verdicts.collect::<Tally>()).filter(|tally| tally.scored() > 0));
                }
            }
        }
        let mut flaky: Vec<_> = (cases.into_iter())
            .flat_map(|((spec, case), tracks)| tracks.into_iter().filter_map(move |track| track.flaky(&spec, &case)))
            .filter(|flaky| wanted(&flaky.spec, &flaky.criterion, &flaky.text))
            .collect();
        flaky.sort_by(|a, b| b.turns.cmp(&a.turns).then_with(|| (&a.spec, &a.case).cmp(&(&b.spec, &b.case))));
        Ok(flaky)
    }
}

impl Track {
    fn is_same(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|track| &track.rubric.criteria[track.criterion]);
        own.id == others.id && own.probes[self.probe].is_same(&others.probes[other.probe])
    }

    /// Returns the existing track for the same probe, or adds this one. Index `usual` is tried first.
    fn among(self, tracks: &mut Vec<Self>, usual: usize) -> &mut Self {
        let is_same = |at: &usize| tracks.get(*at).is_some_and(|track| track.is_same(&self));
        let position = std::iter::once(usual).chain(0..tracks.len()).find(is_same).unwrap_or(tracks.len());
        if position == tracks.len() {
            tracks.push(self);
        }
        &mut tracks[position]
    }

    fn flaky(self, spec: &str, case: &str) -> Option<Flaky> {
        let is_steady = |tally: &&Tally| tally.pass == 0 || tally.fail == 0;
        let steady: Vec<_> = self.tallies.iter().filter(is_steady).map(|tally| tally.fail == 0).collect();
        let mixed = self.tallies.len() - steady.len();
        let turns = mixed + steady.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let criterion = &self.rubric.criteria[self.criterion];
        // A single change of verdict is not flakiness.
        (mixed > 0 || turns > 1).then(|| Flaky {
            spec: spec.into(),
            case: case.into(),
            criterion: criterion.id.clone(),
            text: criterion.text.clone(),
            question: criterion.probes[self.probe].question.clone(),
            tallies: self.tallies,
            turns,
        })
    }
}
