//! The top of the page: banners that give the verdicts, and tiles with the main figures.

use std::collections::BTreeSet;

use specprobe_app::Status;
use specprobe_app::labels::sampling::SampleFindings;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::audit::Share;
use specprobe_statistics::compare::{Comparison, Conclusion, Direction, Results, must_failures};
use specprobe_statistics::history::History;
use specprobe_types::record::Tally;

use crate::comparison::{conclusion, headline, is_reassuring, lasting_drops, left_out, remarks};
use crate::shortfall::WordedShortfall;
use crate::text::percent;
use crate::trends;
use crate::wording::{self, interval, interval_heading, points, rate};

pub struct Banner {
    /// The CSS class that colours it.
    pub tone: &'static str,
    pub word: UiText,
    pub sentence: UiText,
    pub remarks: Vec<UiText>,
    pub left_out: Vec<UiText>,
}

pub struct Tile {
    pub name: UiText,
    pub value: String,
    pub note: UiText,
}

impl Banner {
    fn new(tone: &'static str, word: UiText, sentence: UiText) -> Self {
        Self { tone, word, sentence, remarks: Vec::new(), left_out: Vec::new() }
    }

    /// Says which of several runs it is about.
    pub fn about(self, label: &str) -> Self {
        let conclusion = self.word.to_string().to_lowercase();
        Self { word: tr!(banner_named_conclusion, run = label, conclusion), ..self }
    }

    pub fn of_shortfall(WordedShortfall { status, title, sentence, .. }: &WordedShortfall) -> Self {
        Self::new(if *status == Status::GateFailed { "drop" } else { "open" }, title.clone(), sentence.clone())
    }

    pub fn of_comparison(comparison: &Comparison, named: bool) -> Self {
        let tone = match comparison.verdict {
            Conclusion::Regressed => "drop",
            _ if is_reassuring(comparison) => "gain",
            _ => "open",
        };
        let (word, left_out) = (conclusion(comparison), comparison.left_out.iter().map(left_out).collect());
        let banner = Self { tone, word, sentence: headline(comparison), remarks: remarks(comparison), left_out };
        if named { banner.about(&comparison.new.run.label) } else { banner }
    }

    pub fn of_run(results: Results) -> Self {
        let (tone, word) = match Tally::of(results.trials) {
            _ if must_failures(results.trials).next().is_some() => ("drop", tr!(banner_must_failed)),
            _ if results.run.finished.is_none() => ("open", tr!(banner_unfinished)),
            Tally { unscored: 1.., .. } | Tally { pass: 0, fail: 0, .. } => ("open", tr!(banner_not_all_scored)),
            Tally { fail: 1.., .. } => ("", tr!(banner_some_failed)),
            _ => ("gain", tr!(banner_all_passed)),
        };
        Self { remarks: wording::run_remarks(results), ..Self::new(tone, word, wording::run_headline(results)) }
    }

    pub fn of_history(history: &History) -> Self {
        let (tone, word) = match history.criteria.first().and_then(|trend| trend.decline.as_ref()) {
            Some(decline) if decline.significant => ("drop", tr!(banner_declined)),
            Some(_) => ("open", tr!(banner_new_failures)),
            None => ("", tr!(banner_no_decline)),
        };
        let remarks = Vec::from_iter(crate::labelling::history_remark(history));
        Self { remarks, ..Self::new(tone, word, trends::headline(history)) }
    }
}

impl Tile {
    fn new(name: UiText, value: impl ToString, note: UiText) -> Self {
        Self { name, value: value.to_string(), note }
    }

    pub fn of_run(Results { trials, .. }: Results) -> Vec<Self> {
        let tally = Tally::of(trials);
        let outputs = trials.iter().filter(|trial| trial.activity.missing.is_none()).count();
        vec![
            Self::new(tr!(tile_pass_rate), percent(tally.pass_rate()), tr!(tile_of_scored)),
            Self::new(tr!(tile_passed), tally.pass, tr!(tile_over_outputs, count = outputs)),
            Self::new(tr!(tile_failed), tally.fail, tr!(tile_on_a_must, count = must_failures(trials).count())),
            Self::new(tr!(tile_unscored), tally.unscored, tr!(tile_and_skipped, count = tally.skipped)),
        ]
    }

    pub fn of_sample(sample: &SampleFindings) -> Vec<Self> {
        let estimated = |name, Share { estimate, interval: [low, high] }| {
            let interval = tr!(interval_range, low = rate(low), high = rate(high));
            Self::new(name, rate(estimate), tr!(tile_interval, heading = tr!(interval_heading, percent = 95), interval))
        };
        let of = if sample.of_judge { "judge" } else { "checks" };
        let all = sample.audit.passed.results + sample.audit.failed.results;
        let tiles = [
            Some(Self::new(tr!(tile_drawn), sample.drawn, tr!(tile_of_results, all))),
            sample.agreement.map(|share| estimated(tr!(tile_agreement, of), share)),
            Some(Self::new(tr!(tile_pass_rate), rate(sample.graded_rate), tr!(tile_by_graders))),
            sample.corrected_rate.map(|share| estimated(tr!(tile_corrected_rate), share)),
        ];
        tiles.into_iter().flatten().collect()
    }

    pub fn of_comparison(comparison: &Comparison) -> Vec<Self> {
        let changes = &comparison.changes;
        let Some(estimate) = changes.overall.as_ref().map(|overall| &overall.estimate) else { return Vec::new() };
        let rates = format!("{} → {}", rate(estimate.base), rate(estimate.new));
        let range = tr!(tile_interval, heading = interval_heading(comparison), interval = interval(estimate.interval));
        let drops = changes.drops().chain(lasting_drops(comparison).map(|alarm| &alarm.change));
        let fallen = BTreeSet::from_iter(drops.map(|drop| drop.subject.ids()).filter(|(_, id, _)| id.is_some())).len();
        let fallen = tr!(tile_some_of_all, count = fallen, all = changes.criteria.len());
        let change = if comparison.watch.is_some() { tr!(tile_change_tonight) } else { tr!(tile_change) };
        let worse = changes.flips.iter().filter(|flip| flip.direction == Direction::Drop).count();
        let better = changes.flips.len() - worse;
        vec![
            Self::new(tr!(tile_pass_rate), rates, tr!(tile_over_cases, count = estimate.cases)),
            Self::new(change, tr!(amount_in_points, amount = points(estimate.difference)), range),
            Self::new(tr!(tile_criteria_fell), fallen, tr!(tile_beyond_chance)),
            Self::new(tr!(tile_flips), tr!(tile_worse, count = worse), tr!(tile_better, count = better)),
        ]
    }
}
