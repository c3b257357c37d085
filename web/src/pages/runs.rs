//! The list of runs, and the results of one run or of several side by side.

use specprobe_app::runs::compare::CompareRequest;
use specprobe_app::runs::keeping::{ListedRun, RunFilter};
use specprobe_app::{Error, Job, Result};
use specprobe_messages::tr;
use specprobe_report::html::site::runs::{self, Choice};
use specprobe_report::html::{Action, Links, ResultsView, Screen};
use specprobe_report::{Report, Topic};
use specprobe_statistics::compare::Results;
use specprobe_types::record::{Run, RunId};

use crate::request::{Request, malformed};
use crate::site::Site;

/// The maximum number of runs in one comparison, since all of them are held in memory.
const MOST_COMPARED: usize = 12;

pub fn list(site: &Site, request: &Request) -> Result<Screen> {
    let mut choice = Choice::default();
    for (name, value) in request.query::<Vec<(String, String)>>()? {
        match name.as_str() {
            "label" => choice.label = value,
            "page" => choice.page = value.parse().ok(),
            "pick" => choice.picked.push(value.parse().map_err(malformed)?),
            _ => {}
        }
    }
    runs::screen(&site.job().runs(RunFilter::default())?, &choice, &site.links)
}

pub fn results(site: &Site, request: &Request) -> Result<Screen> {
    let named = request.uri.path().rsplit('/').next().unwrap_or_default().split(',');
    let ids = named.map(str::parse).collect::<Result<Vec<RunId>, _>>().map_err(malformed)?;
    if ids.len() > MOST_COMPARED {
        return Err(tr!(site_too_many_runs, limit = MOST_COMPARED).into());
    }
    let (job, links) = (site.job(), site.links.clone());
    let (library, all) = (job.library_to_read()?, job.runs(RunFilter::default())?);
    let find = |&id: &RunId| {
        let missing = || Error::nothing_to_do(tr!(site_no_such_run, id), tr!(site_use_menu));
        all.iter().map(|listed| &listed.run).find(|run| run.id == id).ok_or_else(missing)
    };
    let shown = ids.iter().map(find).collect::<Result<Vec<_>>>()?;
    // A comparison may use a rescored copy of a run instead of the run itself.
    let is_rescoring = |other: &&Run| {
        other.finished.is_some() && shown.iter().any(|run| other.provenance.rescores == Some(run.started))
    };
    let rescorings = all.iter().map(|listed| &listed.run).filter(is_rescoring);
    let stamp = site.stamp(&library, shown.iter().copied().chain(rescorings))?;
    let served = site.results.get(&Links::path_of(&ids), stamp, move || view(&job, &ids, &links))?;
    let screen = served.value.screen(&library, &request.query()?, &actions(&shown, &all, &site.links))?;
    Ok(Screen { is_stale: served.is_stale, ..screen })
}

fn view(job: &Job, ids: &[RunId], links: &Links) -> Result<ResultsView> {
    let (library, mut names) = (job.library_to_read()?, Vec::from_iter(ids.iter().map(|id| format!("#{id}"))));
    let base = names.remove(0);
    if names.is_empty() {
        let stored = job.stored_run(&base, None)?.results;
        return ResultsView::of(Report::new(&library, Topic::Run, &[Results::from(&stored)]), None, links);
    }
    let outcome = job.compare(CompareRequest { base, new: names, ..CompareRequest::default() })?;
    let runs: Vec<_> = outcome.runs.iter().map(Results::from).collect();
    let report = Report { comparisons: &outcome.comparisons, ..Report::new(&library, Topic::Comparison, &runs) };
    Ok(ResultsView::of(report, None, links)?.with_notices(outcome.notices))
}

/// Lists the links to related pages for the last of the runs shown.
fn actions(shown: &[&Run], all: &[ListedRun], links: &Links) -> Vec<Action> {
    let run = shown[shown.len() - 1];
    let mut actions = if shown.len() == 1 { runs::comparisons(run, all, links) } else { Vec::new() };
    if all.iter().filter(|other| other.run.label == run.label && other.run.is_whole()).count() > 1 {
        actions.push((tr!(site_menu_history), links.to("/history", &[("label", &run.label)])));
    }
    actions.extend((shown.len() < 3).then(|| (tr!(site_menu_labels), links.about_run("/labels", run))));
    actions
}
