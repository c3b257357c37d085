//! The state that all requests share: the project and the caches.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use specprobe_app::library::SpecCatalogue;
use specprobe_app::specs::details::{SpecDetails, SpecRevision};
use specprobe_app::{Host, Job, Project, Result};
use specprobe_report::html::{Links, ResultsView};
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::Cancel;
use specprobe_types::record::{Run, RunId};

use crate::cache::{Cache, locked};

const PAGE_PATIENCE: Duration = Duration::from_millis(100);
const SEARCH_PATIENCE: Duration = Duration::from_millis(15);

pub struct Site {
    project: Arc<Project>,
    host: Arc<dyn Host>,
    pub links: Links,
    /// A connection that stays open, because only an open connection can detect writes to the library.
    watcher: Mutex<Option<Library>>,
    pub results: Cache<Stamp, ResultsView>,
    pub histories: Cache<Stamp, History>,
    pub specs: Cache<(SpecRevision, Stamp), SpecDetails>,
    /// Spec files may change at any moment, so this cache and the next are stamped with the time.
    pub names: Cache<Instant, SpecCatalogue>,
    pub catalogue: Cache<Instant, Result<SpecCatalogue>>,
}

/// Identifies the state of some runs. While they are all finished, writes to other runs do not change it.
#[derive(PartialEq)]
pub struct Stamp {
    /// Each run with its number of labels.
    runs: Vec<(Run, u32)>,
    pins: Vec<(String, RunId)>,
    /// Changes with every write, if one of the runs is unfinished.
    writes: Option<i64>,
}

impl Site {
    pub fn new(project: Project, host: Arc<dyn Host>, token: &str) -> Self {
        Self {
            project: Arc::new(project),
            host,
            links: Links::Site { token: token.into() },
            watcher: Mutex::default(),
            results: Cache::new(16, PAGE_PATIENCE),
            histories: Cache::new(8, PAGE_PATIENCE),
            specs: Cache::new(16, PAGE_PATIENCE),
            names: Cache::new(1, SEARCH_PATIENCE),
            catalogue: Cache::new(1, SEARCH_PATIENCE),
        }
    }

    pub fn job(&self) -> Job {
        Job::new(self.project.clone(), self.host.clone(), Cancel::default())
    }

    pub fn stamp<'a>(&self, library: &Library, runs: impl Iterator<Item = &'a Run>) -> Result<Stamp> {
        let labels: HashMap<_, _> = library.label_counts()?;
        let runs: Vec<_> = runs.map(|run| (run.clone(), labels.get(&run.id).copied().unwrap_or(0))).collect();
        let pins = library.baselines()?.into_iter().filter(|pin| runs.iter().any(|(run, _)| run.id == pin.run));
        let pins = pins.map(|pin| (pin.name, pin.run)).collect();
        let writes = runs.iter().any(|(run, _)| run.finished.is_none()).then(|| self.writes()).transpose()?;
        Ok(Stamp { runs, pins, writes })
    }

    fn writes(&self) -> Result<i64> {
        let mut watcher = locked(&self.watcher);
        let library = watcher.take().map_or_else(|| self.project.library_to_read(), Ok)?;
        Ok(watcher.insert(library).data_version()?)
    }
}
