//! A history: the pass rate night by night, each criterion's trend, the flaky probes and the runs.

use askama::Template;
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::history::{History, Trend};
use specprobe_types::record::{Run, RunId};

use super::chart::{self, Chart, Night};
use super::frame::{Screen, Section};
use super::links::{Links, Place};
use super::summary::Banner;
use super::tables::{self, ROWS};
use crate::text::percent;
use crate::trends::{self, Flake};

#[derive(Template)]
#[template(path = "trends.html")]
pub struct Trends<'a> {
    history: &'a History,
    links: &'a Links,
    chart: Chart,
    flakes: Vec<Flake<'a>>,
}

/// One of several lists that a page can show, such as the runs of one label.
pub struct Tab {
    pub name: String,
    pub count: Option<usize>,
    pub href: String,
    pub is_open: bool,
}

#[derive(Template)]
#[template(path = "history.html")]
struct Page<'a> {
    title: &'a UiText,
    /// The runs' label, where the address names it.
    label: &'a str,
    tabs: &'a [Tab],
    banner: Banner,
    /// A link to the first night of the worst decline.
    lead: Option<(UiText, String)>,
    trends: Trends<'a>,
}

pub fn screen(history: &History, label: &str, tabs: &[Tab], links: &Links) -> Result<Screen> {
    let (title, trends) = (tr!(title_of_history, count = history.runs.len()), Trends::of(history, links));
    let declined = history.criteria.iter().find(|trend| trend.decline.is_some());
    let lead = declined.and_then(|trend| Some((tr!(page_open_bad_night), trends.criterion_link(trend)?)));
    Screen::new(
        Section::History,
        &title,
        &Page { title: &title, label, tabs, banner: Banner::of_history(history), lead, trends },
    )
}

/// Lists the runs in which a criterion first declined, those of significant declines first.
pub fn bad_nights(history: &History) -> impl Iterator<Item = RunId> {
    history.criteria.iter().filter_map(|trend| Some(trend.decline.as_ref()?.first_bad_run))
}

/// Returns the class and the word that mark a run whose series raised an alarm.
pub fn alarm(run: &Run) -> Option<(&'static str, UiText)> {
    run.night.as_ref().filter(|night| !night.alarms.is_empty()).map(|_| ("drop", tr!(page_night_alarm)))
}

impl<'a> Trends<'a> {
    pub fn of(history: &'a History, links: &'a Links) -> Self {
        let night = |point: &'a specprobe_statistics::history::Point| Night {
            run: &point.run,
            rate: point.summary.totals.pass_rate(),
            href: links.place(&[point.run.id], &Place::cases()),
            mark: mark(history, &point.run),
            has_new_model: history.model_changes.iter().any(|it| it.run == point.run.id && !it.fingerprint_only),
        };
        let chart = Chart::of_nights(&history.runs.iter().map(night).collect::<Vec<_>>());
        Self { history, links, chart, flakes: trends::flakes(history) }
    }

    fn has_cost(&self) -> bool {
        self.history.runs.iter().any(|point| point.summary.effort.cost.is_some())
    }

    fn has_latency(&self) -> bool {
        self.history.runs.iter().any(|point| point.summary.effort.median_seconds.is_some())
    }

    fn is_first_bad(&self, run: &Run) -> bool {
        mark(self.history, run).is_some_and(|(tone, _)| tone.ends_with("first"))
    }

    fn night_link(&self, run: &Run) -> Option<String> {
        self.links.place(&[run.id], &Place::cases())
    }

    /// Returns a link to a criterion's cases: its first bad night compared with the night before, or else the latest
    /// night.
    fn criterion_link(&self, trend: &Trend) -> Option<String> {
        let had = self.history.runs.iter().zip(&trend.tallies).filter(|(_, tally)| tally.is_some());
        let runs: Vec<_> = had.map(|(point, _)| point.run.id).collect();
        let place = Place::cases_of(Some(&trend.spec), Some(&trend.criterion));
        let bad = trend.decline.as_ref().and_then(|decline| runs.iter().position(|&run| run == decline.first_bad_run));
        let beside = bad.and_then(|at| self.links.place(runs.get(at.checked_sub(1)?..=at)?, &place));
        beside.or_else(|| self.links.place(&[*runs.get(bad.unwrap_or(runs.len().checked_sub(1)?))?], &place))
    }

    fn flake_link(&self, flake: &Flake) -> Option<String> {
        let newest = self.history.runs.last()?;
        self.links.place(&[newest.run.id], &Place::default().at_case(flake.spec, flake.case))
    }

    /// Returns where on its sparkline a trend first declined.
    fn decline_place(&self, trend: &Trend) -> Option<f64> {
        let bad = trend.decline.as_ref()?.first_bad_run;
        Some(chart::spread(self.history.runs.iter().position(|point| point.run.id == bad)?, self.history.runs.len()))
    }
}

/// Returns the class and the word that mark a bad night.
fn mark(history: &History, run: &Run) -> Option<(&'static str, UiText)> {
    let declines = history.criteria.iter().filter_map(|trend| trend.decline.as_ref());
    match declines.filter(|decline| decline.first_bad_run == run.id).map(|decline| decline.significant).max() {
        Some(true) => Some(("drop first", tr!(page_night_first_bad))),
        Some(false) => alarm(run).or(Some(("open", tr!(page_night_new_failure)))),
        None => alarm(run),
    }
}
