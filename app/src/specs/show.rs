//! Showing specs as specprobe understands them.

use serde::{Serialize, Serializer};
use specprobe_types::{Format, Spec};

use crate::error::Result;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ShowRequest {
    /// A spec file, a folder, or an id in the library.
    pub spec: String,
    /// Give specs that stand without their files. A promptfoo configuration makes one for each of its prompts.
    pub as_native: bool,
}

#[derive(Debug)]
pub struct ShownSpec {
    pub spec: Spec,
    /// The spec's file, as the user would type it.
    pub path: String,
}

impl Job {
    pub fn show(&self, request: ShowRequest) -> Result<Vec<ShownSpec>> {
        let shown = |spec: Spec| ShownSpec { path: self.display(&spec.source.path), spec };
        let mut specs = Vec::new();
        for spec in self.specs(&[request.spec])? {
            match request.as_native && spec.source.format == Format::Promptfoo {
                true => specs.extend(self.loader.suite(&spec, &[])?.converted(&spec.id)),
                false => specs.push(spec.masked()),
            }
        }
        Ok(specs.into_iter().map(shown).collect())
    }
}

impl Serialize for ShownSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serde_json::json!(self.spec);
        json["source"]["path"] = self.path.as_str().into();
        json["language"] = serde_json::json!(self.spec.language());
        json.serialize(serializer)
    }
}
