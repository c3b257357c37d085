//! Specs, their file formats, and the SQLite file that keeps them and their runs.

pub mod archive;
pub mod effort;
pub mod import;
pub mod native;
pub mod output;
mod problem;
pub mod record;
pub mod source;
mod spec;
pub mod store;
pub mod table;
pub mod text;
mod typed;
mod workbook;
pub mod yaml;

pub use problem::Problem;
pub use spec::{Case, Criterion, Format, Item, Origin, Source, Spec, Task, TaskStatus, Vars, find_by_id, substitute};
pub use store::{Library, StoreError};
