//! Changes a task's status in the user's own file.

mod change;
mod checklist;
mod list;
mod yaml;

use specprobe_formats::import;
use specprobe_formats::source::Loader;
use specprobe_types::{Format, Problem, Spec};

pub use change::{TaskChange, TaskChangeError, TaskUpdate};
pub use list::find;
pub(crate) use list::status_name;

use crate::edit::LockedFile;

/// Changes a task in its file. The file is read again under a lock, so that concurrent changes are kept.
pub fn update(loader: &Loader, spec: &Spec, id: &str, change: &TaskChange) -> Result<TaskUpdate, Problem> {
    let path = import::tasks_file(spec);
    let file = LockedFile::open(&path, loader.encoding)?;
    let edit = if spec.source.format == Format::Native { yaml::edit } else { checklist::edit };
    file.change(|text| edit(loader, spec, text, id, change))
}
