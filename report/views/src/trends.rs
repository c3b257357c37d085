//! A history in words, for every format.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::history::{Decline, Flaky, History, ModelChange, Point};
use specprobe_types::record::{RunId, Tally};

use crate::text::{numeric, percent};
use crate::wording::{figure, listed, local_time, quoted, rate, run_name, run_subject, seconds};

const SPARKLINE_WIDTH: usize = 24;

pub fn headline(history: &History) -> UiText {
    let mut declines = history.criteria.iter().filter_map(|trend| Some((trend, trend.decline.as_ref()?)));
    match declines.next() {
        Some((trend, decline)) => {
            let (criterion, spec, run) = (quoted(&trend.text, 100), &trend.spec, dated(history, decline.first_bad_run));
            let (before, since) = (rate(decline.before), rate(decline.since));
            let first = match decline.significant {
                true => tr!(history_criterion_fell, criterion, spec, before, since, run),
                false => tr!(history_criterion_failed, criterion, spec, run),
            };
            tr!(history_others_declined, first, others = declines.count())
        }
        None if history.runs.len() == 1 => tr!(history_only_one_run),
        None => tr!(history_no_decline, count = history.runs.len()),
    }
}

fn dated(history: &History, run: RunId) -> String {
    let name = |Point { run, .. }: &Point| tr!(run_with_date, run = run_name(run), date = local_time(run.started));
    history.point(run).map(name).map(String::from).unwrap_or_default()
}

/// Describes a decline, for a row that names its criterion.
pub fn decline(history: &History, decline: &Decline) -> UiText {
    let run = dated(history, decline.first_bad_run);
    match decline.significant {
        true => tr!(history_cell_fell, before = rate(decline.before), since = rate(decline.since), run),
        false => tr!(history_cell_failed, run),
    }
}

pub fn model_changes(history: &History) -> impl DoubleEndedIterator<Item = UiText> {
    history.model_changes.iter().map(|ModelChange { run, fingerprint_only, from, to }| {
        let (from, to, run) = (listed(from), listed(to), dated(history, *run));
        match fingerprint_only {
            true => tr!(history_fingerprint_changed, from, to, run),
            false => tr!(history_model_changed, from, to, run),
        }
    })
}

/// Averages neighbouring values, so that there are at most `most`.
pub fn condensed(rates: &[Option<f64>], most: usize) -> Vec<Option<f64>> {
    let mean = |rates: &[Option<f64>]| {
        let known = rates.iter().flatten();
        (known.clone().count() > 0).then(|| known.clone().sum::<f64>() / known.count() as f64)
    };
    rates.rchunks(rates.len().div_ceil(most).max(1)).rev().map(mean).collect()
}

/// Draws rates from 0% to 100%, with the full block kept for 100%.
pub fn sparkline(rates: &[Option<f64>]) -> String {
    let block = |rate: f64| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(rate * 7.0) as usize];
    condensed(rates, SPARKLINE_WIDTH).into_iter().map(|rate| rate.map_or('·', block)).collect()
}

pub struct Flake<'a> {
    pub spec: &'a str,
    pub case: &'a str,
    pub text: &'a str,
    /// One mark per run.
    pub marks: String,
}

/// Lists the flaky probes. Probes of one criterion that always flip together are listed once, under the criterion.
pub fn flakes(history: &History) -> Vec<Flake<'_>> {
    let mark = |tally: &Tally| match (tally.pass, tally.fail) {
        (_, 0) => '✓',
        (0, _) => '✗',
        _ => '±',
    };
    let is_alike = |a: &Flaky, b: &Flaky| {
        (&a.spec, &a.case, &a.criterion, &a.tallies) == (&b.spec, &b.case, &b.criterion, &b.tallies)
    };
    let flakes = history.flaky.chunk_by(is_alike).map(|alike| {
        let Flaky { spec, case, text, question, tallies, .. } = &alike[0];
        Flake {
            spec,
            case,
            text: if alike.len() > 1 || question.contains(text.as_str()) { text } else { question },
            marks: tallies.iter().map(mark).collect(),
        }
    });
    flakes.collect()
}

/// Returns the headings of [`run_row`]'s cells.
pub fn run_headings() -> Vec<String> {
    let figures = [tr!(column_pass_rate), tr!(column_unscored), tr!(column_cost), tr!(column_latency)].map(numeric);
    [tr!(column_run), tr!(column_started), tr!(column_source)].map(String::from).into_iter().chain(figures).collect()
}

pub fn run_row(Point { run, summary }: &Point) -> Vec<String> {
    let effort = &summary.effort;
    vec![
        run_name(run),
        local_time(run.started),
        if effort.served_models.is_empty() { run_subject(run).into() } else { listed(&effort.served_models) },
        percent(summary.totals.pass_rate()),
        summary.totals.unscored.to_string(),
        effort.cost.map_or("–".into(), figure),
        effort.median_seconds.map_or("–".into(), seconds),
    ]
}
