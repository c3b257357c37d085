//! Giving a label, listing a run's labels, and working through its random sample.

use std::num::NonZeroU32;

use serde::Deserialize;
use specprobe_app::Result;
use specprobe_app::labels::giving::{LabelRequest, Opinion};
use specprobe_app::labels::listing::LabelsRequest;
use specprobe_messages::tr;
use specprobe_report::html::site::{labels, sample};
use specprobe_report::html::{Screen, Section};
use specprobe_types::record::{ResultId, RunId};

use crate::request::Request;
use crate::site::Site;

/// The maximum number of labelled runs that are offered as tabs.
const TABS: usize = 12;

#[derive(Deserialize)]
struct ListQuery {
    run: Option<RunId>,
    page: Option<usize>,
}

#[derive(Deserialize)]
struct SampleQuery {
    run: RunId,
}

#[derive(Deserialize)]
struct LabelForm {
    run: RunId,
    #[serde(default)]
    spec: String,
    #[serde(default)]
    case: String,
    /// Counted from 1.
    repeat: NonZeroU32,
    criterion: String,
    opinion: Opinion,
    #[serde(default)]
    note: String,
    #[serde(default)]
    drawn: bool,
}

pub fn give(site: &Site, request: &Request) -> Result<()> {
    let LabelForm { run, spec, case, repeat, criterion, opinion, note, drawn } = request.form()?;
    let result = ResultId { spec, case, repeat: repeat.get() - 1, criterion };
    site.job().label(LabelRequest { run: format!("#{run}"), result, opinion, note, by: None, is_drawn: drawn })?;
    Ok(())
}

/// Lists a run's labels. The default is the newest run that has labels, or else the newest complete run.
pub fn list(site: &Site, request: &Request) -> Result<Screen> {
    let (job, ListQuery { run, page }) = (site.job(), request.query()?);
    let library = job.library_to_read()?;
    let (runs, counts) = (library.runs()?, library.label_counts()?);
    let newest = runs.iter().rfind(|run| run.is_whole()).map(|run| run.id);
    let labelled: Vec<_> =
        runs.iter().rev().map(|run| run.id).filter(|id| counts.contains_key(id)).take(TABS).collect();
    let Some(id) = run.or(labelled.first().copied()).or(newest) else {
        return Screen::of_nothing(Section::Labels, tr!(site_menu_labels), tr!(site_no_runs));
    };
    let offered = runs.iter().rev().filter(|run| run.id == id || Some(run.id) == newest || labelled.contains(&run.id));
    let outcome = job.labels(LabelsRequest { run: format!("#{id}"), all: false })?;
    labels::screen(&outcome, &Vec::from_iter(offered), page, &site.links)
}

pub fn sample(site: &Site, request: &Request) -> Result<Screen> {
    let (job, run) = (site.job(), format!("#{}", request.query::<SampleQuery>()?.run));
    sample::screen(&job.draw(&run)?, &job.labels(LabelsRequest { run, all: false })?, &site.links)
}
