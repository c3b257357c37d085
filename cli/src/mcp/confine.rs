//! What an agent may name: only what lies in the project's folder once every link is followed.

use std::path::PathBuf;

use anyhow::Result;
use specprobe_app::specs::lookup;
use specprobe_app::specs::selection::only;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_formats::source::{companions, probes_path, resolved};
use specprobe_store::Library;
use specprobe_types::Spec;

use crate::context::Context;
use crate::exit::Stop;

/// A relative path starts at the project's folder. The answer is the same whether or not a file outside exists.
pub fn path(context: &Context, name: &str) -> Result<PathBuf> {
    let path = context.loader.root.join(name);
    if !context.is_inside(&path) {
        return Err(outside(name));
    }
    // Reading a pipe or a device could hold up the server for ever.
    if path.exists() && !path.is_file() && !path.is_dir() {
        return Err(Stop::bad_input(format!("`{name}` is not a file or a folder"), "name one that is"));
    }
    Ok(resolved(&path))
}

/// The spec that a path or an id names, with nothing of it read from outside.
pub fn spec(context: &Context, name: &str) -> Result<Spec> {
    let library = context.library_to_read()?;
    let (file, id) = locate(context, &library, name)?;
    if !context.is_inside(&file) || !context.is_inside(&probes_path(&file)) {
        return Err(outside(name));
    }
    let text = file::read(&file, context.loader.encoding, DOCUMENT_LIMIT)?;
    let found = library.loader(&context.loader)?.parse(&file, &text);
    let other_files = |found: &Result<Spec, _>| match found {
        Ok(spec) => companions(spec),
        Err(specprobe_types::Problem { path, .. }) => vec![path.clone()],
    };
    if !found.iter().flat_map(other_files).all(|other| context.is_inside(&other)) {
        return Err(outside(name));
    }
    match found.iter().flatten().find(|spec| Some(&spec.id) == id.as_ref()) {
        Some(spec) => Ok(spec.clone()),
        None => Ok(only(name, found.into_iter().collect::<Result<_, _>>()?)?),
    }
}

fn locate(context: &Context, library: &Library, name: &str) -> Result<(PathBuf, Option<String>)> {
    let file = path(context, name)?;
    if file.is_file() {
        return Ok((file, None));
    }
    // Looked at before the entry is brought up to date, whose errors quote its file.
    let mut last = library.latest_version(name)?;
    if last.is_none()
        && let Ok(Some(id)) = lookup::id_among(&library.versioned_ids()?, name)
    {
        last = library.latest_version(id)?;
    }
    if last.is_some_and(|version| !context.is_inside(&version.path)) {
        return Err(outside(name));
    }
    let entry = lookup::entry(context, library, name)?;
    Ok((entry.path, Some(entry.id)))
}

fn outside(name: &str) -> anyhow::Error {
    Stop::bad_input(format!("`{name}` leads outside the project's folder"), "name a file inside it, by a relative path")
}
