//! A history in words, for every format.

use specprobe_statistics::history::{Decline, Flaky, History, ModelChange, Point};
use specprobe_types::record::{RunId, Tally};

use crate::text::percent;
use crate::wording::{self, figure, listed, local_time, rate, run_name, run_subject};

const SPARKLINE_WIDTH: usize = 24;
pub const MARKS_NOTE: &str = "Oldest first. ± is a run whose repeats disagreed.";
pub const RUN_HEADINGS: [&str; 7] = ["Run", "Started", "Source", ">Pass rate", ">Unscored", ">Cost", ">Latency"];

pub fn headline(history: &History) -> String {
    let mut declines = history.criteria.iter().filter_map(|trend| Some((trend, trend.decline.as_ref()?)));
    match declines.next() {
        Some((trend, first)) => {
            let others = match declines.count() {
                0 => String::new(),
                more => format!(" {} declined too.", wording::more(more, "criterion")),
            };
            format!("{} in {} {}.{others}", wording::quoted(&trend.text, 100), trend.spec, decline(history, first))
        }
        None if history.runs.len() == 1 => "There is only one run so far, so there is no trend yet.".into(),
        None => format!("No criterion has fallen and stayed down over these {} runs.", history.runs.len()),
    }
}

fn dated(history: &History, run: RunId) -> String {
    history
        .point(run)
        .map(|Point { run, .. }| format!("{} of {}", run_name(run), local_time(run.started)))
        .unwrap_or_default()
}

pub fn decline(history: &History, decline: &Decline) -> String {
    let run = dated(history, decline.first_bad_run);
    match decline.significant {
        true => format!("fell from {} to {}, first in {run}", rate(decline.before), rate(decline.since)),
        false => format!("first failed in {run}, and has not recovered"),
    }
}

pub fn model_changes(history: &History) -> impl DoubleEndedIterator<Item = String> {
    history.model_changes.iter().map(|ModelChange { run, fingerprint_only, from, to }| {
        let what = if *fingerprint_only { "server's fingerprint" } else { "served model" };
        format!("The {what} changed from {} to {} in {}.", listed(from), listed(to), dated(history, *run))
    })
}

/// Neighbouring values are averaged, so that there are at most `most`.
pub fn condensed(rates: &[Option<f64>], most: usize) -> Vec<Option<f64>> {
    let mean = |rates: &[Option<f64>]| {
        let known = rates.iter().flatten();
        (known.clone().count() > 0).then(|| known.clone().sum::<f64>() / known.count() as f64)
    };
    rates.rchunks(rates.len().div_ceil(most).max(1)).rev().map(mean).collect()
}

/// From 0% to 100%, with the full block kept for 100%.
pub fn sparkline(rates: &[Option<f64>]) -> String {
    let block = |rate: f64| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(rate * 7.0) as usize];
    condensed(rates, SPARKLINE_WIDTH).into_iter().map(|rate| rate.map_or('·', block)).collect()
}

pub struct Flake<'a> {
    pub spec: &'a str,
    pub case: &'a str,
    pub text: &'a str,
    /// One for each run.
    pub marks: String,
}

/// The probes of one criterion that come and go together are one flake, under the criterion's words.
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
            text: if alike.len() > 1 { text } else { question },
            marks: tallies.iter().map(mark).collect(),
        }
    });
    flakes.collect()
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
        effort.median_seconds.map_or("–".into(), |seconds| figure(seconds) + " s"),
    ]
}
