//! One piece of work on a project, with the front end that asked for it.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use specprobe_messages::UiText;
use specprobe_types::{Cancel, Cancelled, Problem};

use crate::error::{Error, Status};
use crate::host::{Event, Host, Notice, Progress, Unit};
use crate::project::Project;

/// Serves one request. A server makes a new one for each, over the same [`Project`].
pub struct Job {
    pub(crate) project: Arc<Project>,
    pub(crate) host: Arc<dyn Host>,
    pub cancel: Cancel,
    has_problems: AtomicBool,
}

/// Tells the host how a slow stage is going, and that it has ended when this is dropped.
pub struct Tracker<'a> {
    host: &'a dyn Host,
    progress: Mutex<Progress>,
}

impl Deref for Job {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Job {
    pub fn new(project: Arc<Project>, host: Arc<dyn Host>, cancel: Cancel) -> Self {
        Self { project, host, cancel, has_problems: AtomicBool::new(false) }
    }

    /// Gives the status of the whole job: its outcome's, unless a part of its input was bad.
    pub fn status(&self, of_outcome: Status) -> Status {
        if self.has_problems() { Status::BadInput } else { of_outcome }
    }

    pub fn has_problems(&self) -> bool {
        self.has_problems.load(Ordering::Relaxed)
    }

    pub fn note(&self, message: UiText) {
        self.host.event(Event::Notice(Notice::note(message)));
    }

    pub fn warn(&self, message: UiText) {
        self.host.event(Event::Notice(Notice::warning(message)));
    }

    /// Names a bad part of the input. The job goes on with the rest, and ends as bad input.
    pub fn report(&self, problem: &Problem) {
        self.has_problems.store(true, Ordering::Relaxed);
        self.host.event(Event::Problem(problem.clone()));
    }

    /// Tells of an error that ends only a part of the job, and returns the status that it earns.
    pub fn report_error(&self, Error { status, message, help }: Error) -> Status {
        self.has_problems.fetch_or(status == Status::BadInput, Ordering::Relaxed);
        self.host.event(Event::Notice(Notice::error(message, help)));
        status
    }

    /// Returns the good parts, and reports the others.
    pub fn keep_good<T>(&self, parts: impl IntoIterator<Item = Result<T, Problem>>) -> Vec<T> {
        parts.into_iter().filter_map(|part| part.inspect_err(|problem| self.report(problem)).ok()).collect()
    }

    /// Begins a slow stage.
    pub fn track(&self, stage: UiText, unit: Unit, total: u64) -> Tracker<'_> {
        let progress = Progress { stage, unit, done: 0, total, remark: None };
        self.host.event(Event::Progress(progress.clone()));
        Tracker { host: &*self.host, progress: Mutex::new(progress) }
    }

    /// Runs `work` as a slow stage of unknown length. Its result is dropped if the job was cancelled meanwhile.
    pub(crate) fn wait<T>(&self, stage: UiText, work: impl FnOnce() -> T) -> Result<T, Cancelled> {
        let _tracker = self.track(stage, Unit::Unknown, 0);
        let done = work();
        self.cancel.check().map(|()| done)
    }
}

impl Tracker<'_> {
    pub fn advance(&self, amount: u64) {
        self.update(|progress| progress.done += amount);
    }

    pub fn update(&self, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        self.host.event(Event::Progress(progress.clone()));
    }
}

impl Drop for Tracker<'_> {
    fn drop(&mut self) {
        self.host.event(Event::ProgressEnded);
    }
}
