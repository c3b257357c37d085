//! Finding a spec's stored versions, for `log`, `diff` and `restore`.

use std::path::Path;

use anyhow::Result;
use specprobe_app::specs::lookup;
use specprobe_store::{Library, Version};

use crate::context::Context;
use crate::exit::Stop;

/// Never empty, and oldest first. The last is the file as it is now, unless that is gone or broken.
pub struct History(pub Vec<Version>);

impl History {
    pub fn of(context: &Context, library: &Library, name: &str) -> Result<Self> {
        let none = || {
            let help = "versions are kept from the time that a spec is added: `specprobe add FILE`";
            Stop::nothing_to_do(format!("`{name}` has no stored versions"), help)
        };
        let id = identify(library, name)?.ok_or_else(none)?;
        if let Some(entry) = library.entry_by_id(&id)? {
            // A library that cannot be written still has its history to show.
            library.refresh_entries(&context.loader, &[entry.key]).ok();
        }
        Some(library.versions(&id)?).filter(|versions| !versions.is_empty()).map(Self).ok_or_else(none)
    }

    pub fn latest(&self) -> &Version {
        &self.0[self.0.len() - 1]
    }

    pub fn version(&self, number: u32) -> Result<&Version> {
        let Version { spec, number: last, .. } = self.latest();
        self.0.iter().find(|version| version.number == number).ok_or_else(|| {
            Stop::bad_input(format!("`{}` has no version {number}", spec.id), format!("it has versions 1 to {last}"))
        })
    }
}

/// The file may be gone or broken, so it is only its path that is looked for.
fn identify(library: &Library, name: &str) -> Result<Option<String>> {
    let path = Path::new(name);
    if !path.is_file() && library.latest_version(name)?.is_some() {
        return Ok(Some(name.into()));
    }
    match &library.versioned_ids_at(path)?[..] {
        [] => Ok(lookup::id_among(&library.versioned_ids()?, name)?.map(String::from)),
        [id] => Ok(Some(id.clone())),
        several => Err(Stop::bad_input(
            format!("{name} has held {} specs", several.len()),
            format!("name one by its id: {}", several[..several.len().min(8)].join(", ")),
        )),
    }
}

/// Reads `3` or `v3`.
pub fn number(text: &str) -> Result<u32, &'static str> {
    text.trim_start_matches(['v', 'V']).parse().map_err(|_| "expected a version's number, as `specprobe log` shows it")
}
