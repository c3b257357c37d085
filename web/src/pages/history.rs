//! The history of the runs that share a label.

use serde::Deserialize;
use specprobe_app::Result;
use specprobe_app::runs::history::HistoryRequest;
use specprobe_app::runs::keeping::RunFilter;
use specprobe_messages::tr;
use specprobe_report::html::history::{self, Tab};
use specprobe_report::html::{Screen, Section};
use specprobe_report::text::line;

use crate::request::Request;
use crate::site::Site;

/// The maximum number of run labels that are offered as tabs.
const TABS: usize = 12;

#[derive(Deserialize)]
struct Query {
    label: Option<String>,
}

pub fn show(site: &Site, request: &Request) -> Result<Screen> {
    let (job, Query { label }) = (site.job(), request.query()?);
    let (library, labels) = (job.library_to_read()?, job.run_labels(None)?);
    let Some(label) = label.or_else(|| labels.first().map(|(label, _)| label.clone())) else {
        return Screen::of_nothing(Section::History, tr!(site_menu_history), tr!(site_no_runs));
    };
    let tab = |(name, count): &(String, usize)| Tab {
        name: line(name, 40),
        count: Some(*count),
        href: site.links.to("/history", &[("label", name)]),
        is_open: *name == label,
    };
    let tabs: Vec<_> = labels.iter().take(TABS).map(tab).collect();
    let filter = RunFilter { labels: vec![label.clone()], last: None };
    let stamp = site.stamp(&library, filter.apply(library.runs()?).iter().filter(|run| run.is_whole()))?;
    let request = HistoryRequest { runs: filter, ..HistoryRequest::default() };
    let served = site.histories.get(&label, stamp, move || Ok(job.run_history(request)?.history))?;
    Ok(Screen { is_stale: served.is_stale, ..history::screen(&served.value, &label, &tabs, &site.links)? })
}
