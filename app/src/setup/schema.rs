//! The JSON Schemas of the files that users write.

use schemars::schema_for;
use specprobe_formats::native;
use specprobe_running::probes_file;

use crate::job::Job;
use crate::settings::Settings;

/// The kind of file whose schema is wanted.
#[derive(Clone, Copy, Debug)]
pub enum SchemaRequest {
    Spec,
    Probes,
    Settings,
}

impl Job {
    /// Returns a schema as indented JSON.
    pub fn schema(&self, request: SchemaRequest) -> String {
        let indented = |schema| serde_json::to_string_pretty(&schema).expect("a schema is JSON");
        match request {
            SchemaRequest::Spec => native::SCHEMA.trim_end().into(),
            SchemaRequest::Probes => indented(probes_file::schema()),
            SchemaRequest::Settings => indented(schema_for!(Settings)),
        }
    }
}
