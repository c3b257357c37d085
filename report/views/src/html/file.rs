//! A report as one file, which holds the site's own views. Its cases are written one at a time, the worst first, until
//! the file is full.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use askama::Template;
use specprobe_app::Result;
use specprobe_app::runs::history::trend_to;
use specprobe_formats::file::{unwritable, write_atomically_with};
use specprobe_messages::tr;
use specprobe_statistics::compare::Results;
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::record::{Run, RunId};
use specprobe_types::text::MIB;

use super::frame::{closing, markup};
use super::history;
use super::links::{Links, Place};
use super::results::ResultsView;
use crate::report::{Report, Topic};

const MOST_CASES: usize = 20_000;
/// The size budget in bytes for the cases of the report's own runs.
const ROOM: usize = 40 * MIB as usize;
/// The size budget in bytes for the cases of all the nights of a history together.
const NIGHTS_ROOM: usize = 12 * MIB as usize;
const MOST_NIGHTS: usize = 30;
/// No further night is read once the nights have this many outputs.
const NIGHTS_OUTPUTS: usize = 200_000;

/// One case as the file's script finds it. Its markup is not parsed until it is shown.
#[derive(Template)]
#[template(path = "stored_case.html")]
struct StoredCase<'a> {
    /// The night that the case belongs to. It is empty for the report's own runs.
    page: &'a str,
    /// JSON for the filter.
    facts: String,
    row: String,
    body: String,
}

struct File<'a> {
    out: &'a mut dyn Write,
    path: &'a Path,
    library: &'a Library,
}

pub fn write(report: Report, path: &Path) -> Result<()> {
    write_atomically_with(path, |out| {
        let mut file = File { out, path, library: report.library };
        let links = match report.topic {
            Topic::History(history) => file.history(history)?,
            Topic::Run | Topic::Comparison => file.results(report)?,
        };
        file.put(&closing(&links))
    })
}

impl File<'_> {
    fn put(&mut self, text: &str) -> Result<()> {
        Ok(self.out.write_all(text.as_bytes()).map_err(|error| unwritable(self.path, &error))?)
    }

    fn results(&mut self, report: Report) -> Result<Links> {
        let trend = match report.subjects() {
            [only] if only.run.setup.only.is_none() => trend_to(self.library, only.run)?,
            _ => None,
        };
        let runs = report.runs.iter().map(|results| results.run.id).collect();
        let links = Links::File { runs, nights: BTreeSet::new() };
        let view = ResultsView::of(report, trend.as_ref(), &links)?;
        self.put(&view.shell(&[])?.opening(&links))?;
        self.cases(&view, "", ROOM)?;
        Ok(links)
    }

    fn history(&mut self, history: &History) -> Result<Links> {
        let nights = nights(history);
        let links = Links::File { runs: Vec::new(), nights: nights.iter().map(|run| run.id).collect() };
        self.put(&history::screen(history, "", &[], &links)?.opening(&links))?;
        let mut room = NIGHTS_ROOM;
        for (done, &run) in nights.iter().enumerate() {
            let trials = self.library.trials(run.id)?;
            let runs = [Results { run, trials: &trials }];
            let view = ResultsView::of(Report::new(self.library, Topic::Run, &runs), None, &links)?;
            let shell = view.shell(&[(tr!(page_back_to_history), "#".into())])?;
            self.put(&format!("<template data-page=\"{}\">{}</template>\n", run.id, shell.body))?;
            // The bad nights come first, and each may use a large share of the remaining budget.
            let share = room / (nights.len() - done).min(4);
            room = room.saturating_sub(self.cases(&view, &run.id.to_string(), share)?);
        }
        Ok(links)
    }

    /// Writes cases until they have taken `room` bytes, and returns how many they took.
    fn cases(&mut self, view: &ResultsView, page: &str, room: usize) -> Result<usize> {
        let (place, mut taken) = (Place::default(), 0);
        let filter = view.index.filter(&place);
        for case in view.index.cases.iter().take(MOST_CASES) {
            let line = |&(at, traits): &(u32, _)| {
                let criterion = &view.index.criteria[at as usize];
                (&criterion.id, &criterion.text, traits)
            };
            let lines: Vec<_> = case.lines.iter().map(line).collect();
            let stored = markup(&StoredCase {
                page,
                facts: serde_json::json!([&*case.spec, case.id, case.tags, lines]).to_string(),
                row: markup(&view.row(self.library, case, &filter, &place)?)?,
                body: markup(&view.case(self.library, (&case.spec, &case.id), Some(case), &place)?)?,
            })?;
            self.put(&stored)?;
            taken += stored.len();
            if taken >= room {
                break;
            }
        }
        Ok(taken)
    }
}

/// Chooses the nights whose cases are included: the first bad one, the newest, the other bad ones, and then the rest
/// from newest to oldest.
fn nights(history: &History) -> Vec<&Run> {
    let newest_first = history.runs.iter().rev().map(|point| point.run.id);
    let firsts = history::bad_nights(history).take(1).chain(newest_first.clone().take(1));
    let wanted = firsts.chain(history::bad_nights(history)).chain(newest_first);
    let (mut seen, mut outputs) = (BTreeSet::<RunId>::new(), 0);
    let points = wanted.filter(|&run| seen.insert(run)).filter_map(|run| history.point(run));
    let points = points.take_while(|point| {
        let has_room = outputs < NIGHTS_OUTPUTS;
        outputs += point.summary.effort.outputs;
        has_room
    });
    points.take(MOST_NIGHTS).map(|point| &point.run).collect()
}
