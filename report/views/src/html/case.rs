//! One case, with each run's output and results side by side.

use std::collections::HashSet;

use askama::Template;
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::Direction;
use specprobe_store::Library;
use specprobe_types::Usage;
use specprobe_types::record::{Outcome, RubricCriterion, Run, RunId, Tally, Trial, Verdict};

use super::finding::Finding;
use super::index::Counts;
use super::links::{Address, Links, Place};
use super::tables;
use super::transcript::{self, Block, Transcript};
use crate::wording::{figure, seconds};

/// The most repeats of one run that are offered, on the site and in a file. Those with the most failures are kept.
const REPEATS: [usize; 2] = [100, 10];
/// The most bytes of one output, on the site and in a file.
const LONGEST_TEXT: [usize; 2] = [400_000, 40_000];

/// What a case's view needs to know of the page that it is on.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub library: &'a Library,
    pub links: &'a Links,
    pub address: &'a Address,
    pub runs: &'a [Run],
    pub columns: &'a [String],
    /// Whether the first run is the base of the others.
    pub has_base: bool,
    /// The runs that a comparison scored again.
    pub rescored: &'a [RunId],
}

#[derive(Template)]
#[template(path = "case.html")]
pub struct CaseView<'a> {
    setting: Setting<'a>,
    place: Place,
    name: (&'a str, &'a str),
    tags: Vec<String>,
    /// The address of the case's spec, if the site has a page for it.
    spec_link: Option<String>,
    /// The tag of the spec's language.
    language: &'static str,
    /// The input, if it was the same for all the outputs.
    input: Vec<Block>,
    columns: Vec<Column<'a>>,
}

struct Column<'a> {
    run: &'a Run,
    name: &'a str,
    /// Each repeat's number, counted from 1, and its worst verdict.
    repeats: Vec<(u32, Verdict)>,
    /// How many more repeats there are.
    more: usize,
    /// One pane per repeat in a file; only the open repeat's pane on the site.
    panes: Vec<Pane>,
}

struct Pane {
    /// Counted from 1.
    repeat: u32,
    is_open: bool,
    tally: Tally,
    usage: Vec<String>,
    transcript: Transcript,
    /// Why the output is missing or incomplete.
    note: Option<String>,
    has_output: bool,
    /// The most relevant results, which are shown above the output.
    notable: Vec<Finding>,
    others: Vec<Finding>,
}

impl<'a> CaseView<'a> {
    /// Makes the view. `counts` has each criterion's counts, by id and then by run. `place` is the case's address.
    pub fn of(
        setting: Setting<'a>,
        name: (&'a str, &'a str),
        counts: &[(&str, &[Counts])],
        place: Place,
    ) -> Result<Self> {
        let medium = usize::from(!setting.links.is_site());
        let counts_of = |id: &str| counts.iter().find(|(own, _)| *own == id).map_or(&[][..], |&(_, counts)| counts);
        let has_changed = |id: &str| counts_of(id).iter().any(|counts| counts.change.is_some());
        let changes: Vec<_> =
            counts.iter().flat_map(|&(_, counts)| counts).filter_map(|counts| counts.change).collect();
        let is_gain = !changes.is_empty() && !changes.contains(&Direction::Drop);
        let mut outputs = Vec::new();
        for (column, run) in setting.runs.iter().enumerate() {
            let mut trials = setting.library.trials_of_case(run.id, name)?;
            // A drop shows best as the base's best repeat beside the new run's worst, and a gain the other way round.
            let shows_best = (setting.has_base && column == 0) != is_gain;
            trials.sort_by_cached_key(|trial| {
                let failed = Tally::of(std::slice::from_ref(trial)).fail.cast_signed();
                (place.repeat != Some(trial.repeat + 1), if shows_best { failed } else { -failed })
            });
            outputs.push(trials);
        }
        let is_notable = |run: &Run, outcome: &Outcome| {
            [Some(outcome.graded()), Some(outcome.verdict())].contains(&Some(Verdict::Fail))
                || outcome.as_asked(run.setup.checks_only) == Some(Verdict::Unscored)
                || outcome.label().is_some_and(|label| label.was == Verdict::Unscored)
        };
        let all = || setting.runs.iter().zip(&outputs).flat_map(|(run, own)| own.iter().map(move |trial| (run, trial)));
        let notable = all().flat_map(|(run, trial)| trial.outcomes().filter(move |outcome| is_notable(run, outcome)));
        let notable: HashSet<_> = notable.map(|outcome| outcome.criterion.id.as_str()).collect();

        let mut columns = Vec::new();
        for (position, (run, trials)) in setting.runs.iter().zip(&outputs).enumerate() {
            let chosen = &trials[..trials.len().min(REPEATS[medium])];
            let worst = |trial: &Trial| {
                Verdict::of_all(trial.outcomes().filter_map(|outcome| outcome.as_asked(run.setup.checks_only)))
            };
            let mut repeats: Vec<_> = chosen.iter().map(|trial| (trial.repeat + 1, worst(trial))).collect();
            repeats.sort_by_key(|&(number, _)| number);

            let mut panes = Vec::new();
            for trial in chosen.iter().take(if setting.links.is_site() { 1 } else { usize::MAX }) {
                let mut pane = Pane::of(trial, setting.library, LONGEST_TEXT[medium])?;
                let answering = [trial.answering()];
                let answering = Outcome { criterion: RubricCriterion::answering(), answers: &answering };
                let answering = has_changed(&answering.criterion.id).then_some(answering);
                for (at, outcome) in trial.outcomes().chain(answering).enumerate() {
                    let id = outcome.criterion.id.as_str();
                    let list =
                        if notable.contains(id) || has_changed(id) { &mut pane.notable } else { &mut pane.others };
                    let change = counts_of(id).get(position).and_then(|counts| counts.change);
                    list.push(Finding { change, ..Finding::of(at, outcome) });
                }
                pane.is_open = panes.is_empty();
                panes.push(pane);
            }
            let more = trials.len() - chosen.len();
            columns.push(Column { run, name: &setting.columns[position], repeats, more, panes });
        }
        let rubric = all().map(|(_, trial)| trial.rubric.clone()).next_back().unwrap_or_default();
        let input = shared_input(&mut columns);
        let has_spec = setting.links.is_site() && setting.library.entry_by_id(name.0)?.is_some();
        let spec_link = has_spec.then(|| setting.links.to("/spec", &[("id", name.0)]));
        Ok(Self {
            setting,
            place,
            name,
            spec_link,
            tags: rubric.tags.clone(),
            language: rubric.language.tag(),
            input,
            columns,
        })
    }

    pub fn is_found(&self) -> bool {
        self.columns.iter().any(|column| !column.panes.is_empty())
    }

    fn repeat_link(&self, repeat: &u32) -> String {
        self.setting.address.of(&Place { repeat: Some(*repeat), ..self.place.clone() })
    }

    fn tag_link(&self, tag: &str) -> String {
        self.setting.address.of(&Place { tag: Some(tag.into()), ..Place::cases() })
    }

    /// Returns the address at which one result's criterion is tried on its output.
    fn try_link(&self, run: &Run, pane: &Pane, finding: &Finding) -> Option<String> {
        let (run, repeat, (spec, case)) = (run.id.to_string(), pane.repeat.to_string(), self.name);
        let result = [("run", &*run), ("spec", spec), ("case", case), ("repeat", &repeat), ("id", &finding.criterion)];
        (!finding.is_custom).then(|| self.setting.links.to("/try", &result))
    }

    fn can_label(&self, pane: &Pane, finding: &Finding) -> bool {
        self.setting.links.is_site() && pane.has_output && finding.criterion != RubricCriterion::answering().id
    }

    /// Tells whether keyboard shortcuts act on this result when none has the focus. That is the first failure of the
    /// last non-base run that has one, or else the last run's first result.
    fn is_first(&self, finding: &Finding) -> bool {
        let panes = self.columns.iter().skip(usize::from(self.setting.has_base)).rev().flat_map(|column| &column.panes);
        let mut findings =
            panes.flat_map(|pane| pane.notable.iter().chain(&pane.others).filter(move |it| self.can_label(pane, it)));
        let first = findings.next();
        let failure = first.into_iter().chain(findings).find(|it| it.graded == Verdict::Fail);
        failure.or(first).is_some_and(|first| std::ptr::eq(first, finding))
    }
}

/// Moves the input out of the panes, if all the panes that have an input have the same one.
fn shared_input(columns: &mut [Column]) -> Vec<Block> {
    let inputs = columns.iter_mut().flat_map(|column| &mut column.panes).map(|pane| &mut pane.transcript.input);
    let inputs: Vec<_> = inputs.filter(|input| !input.is_empty()).collect();
    let is_shared = inputs.windows(2).all(|pair| pair[0] == pair[1]);
    inputs.into_iter().filter(|_| is_shared).map(std::mem::take).reduce(|first, _| first).unwrap_or_default()
}

impl Pane {
    fn of(trial: &Trial, library: &Library, longest: usize) -> Result<Self> {
        let sample = library.sample(trial)?;
        let not_stored = sample.is_none().then(|| tr!(page_output_not_stored).into());
        Ok(Self {
            repeat: trial.repeat + 1,
            is_open: false,
            tally: Tally::of(std::slice::from_ref(trial)),
            usage: sample.as_ref().map(|sample| figures(sample.usage)).unwrap_or_default(),
            transcript: sample.map(|sample| Transcript::of(&sample, trial, longest)).unwrap_or_default(),
            note: trial.why_missing().map(|why| why.shown().into()).or(not_stored),
            has_output: trial.has_output(),
            notable: Vec::new(),
            others: Vec::new(),
        })
    }

    fn figures(&self) -> Vec<String> {
        let (passed, scored) = (self.tally.pass, self.tally.scored());
        let standing = (scored > 0).then(|| tr!(page_pane_passed, passed, scored).into());
        standing.into_iter().chain(self.usage.clone()).collect()
    }
}

impl Column<'_> {
    fn more_note(&self) -> UiText {
        tr!(page_more, count = self.more)
    }
}

fn figures(usage: Usage) -> Vec<String> {
    let tokens =
        usage.input_tokens.zip(usage.output_tokens).map(|(input, output)| tr!(page_tokens, input, output).into());
    let cost = usage.cost.map(|cost| tr!(page_cost, cost = figure(cost)).into());
    [usage.seconds.map(seconds), tokens, cost].into_iter().flatten().collect()
}
