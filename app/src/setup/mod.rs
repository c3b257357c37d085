//! Jobs that set a project up: its first files, and the schemas for an editor.

mod dependencies;
mod init;
mod schema;
mod source;
mod stages;

pub use init::{CiService, CiValue, InitOutcome, InitRequest, NightlyJob};
pub use schema::SchemaRequest;
pub use source::InstallSource;
