//! The library's specs as commands see them: by id, and never stale.

use std::path::Path;

use anyhow::Result;
use specprobe_formats::source::Loader;
use specprobe_store::{Entry, Library};
use specprobe_types::{Spec, find_by_id};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, counted};

const IDS_SHOWN: usize = 8;

/// The entries as their files are now, with a warning if some files' specs are not among them.
pub fn current_entries(context: &Context, library: &Library) -> Result<Vec<Entry>> {
    let copy =
        library.refresh(&context.loader).is_err().then(|| library.refreshed_copy(&context.loader)).transpose()?;
    let current = copy.as_ref().unwrap_or(library);
    let broken = current.broken_files()?.len();
    if broken > 0 {
        terminal::warn(format!("{} could not be read in full; `specprobe add` says why", counted(broken, "file")));
    }
    Ok(current.entries()?)
}

/// The entry that an id, or a part of one, names.
pub fn entry(context: &Context, library: &Library, name: &str) -> Result<Entry> {
    let stored = match library.entry_by_id(name)? {
        None if let Ok(Some(id)) = id_among(&library.ids()?, name) => library.entry_by_id(id)?,
        exact => exact,
    };
    if let Some(entry) = stored {
        let is_current = library.refresh_entries(&context.loader, &[entry.key]).is_ok();
        if let Some(entry) = library.entry(entry.key)?.filter(|_| is_current) {
            return Ok(entry);
        }
    }
    // What failed once may be readable now, as with another --encoding. A read-only library cannot try.
    let _ = library.refresh_files(&context.loader, &library.broken_files()?);
    let entries = current_entries(context, library)?;
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.clone()).collect();
    let id = id_among(&ids, name)?;
    entries
        .into_iter()
        .find(|entry| Some(entry.id.as_str()) == id)
        .map_or_else(|| Err(absent(context, library, name)?), Ok)
}

/// The specs that files, folders and ids name. The bad ones among them are reported.
pub fn named_specs(context: &Context, names: &[String]) -> Result<Vec<Spec>> {
    let library = Library::exists(&context.loader.library).then(|| context.library()).transpose()?;
    let loader =
        library.as_ref().map_or_else(|| Ok(context.loader.clone()), |library| library.loader(&context.loader))?;
    let mut specs = Vec::new();
    for name in names {
        let found = Path::new(name).exists().then(|| loader.load(name.as_ref()));
        match (found, &library) {
            (None, Some(library)) => specs.push(spec(context, library, &loader, name)?),
            (None, None) => return Err(unknown(name)),
            // A folder of outputs is often named after its spec.
            (Some(found), Some(library)) if found.is_empty() && library.entry_by_id(name)?.is_some() => {
                specs.push(spec(context, library, &loader, name)?);
            }
            (Some(found), _) => specs.extend(context.keep_good(found)),
        }
    }
    Ok(specs)
}

/// The spec with this id, read from its file as it is now.
fn spec(context: &Context, library: &Library, loader: &Loader, name: &str) -> Result<Spec> {
    let entry = entry(context, library, name)?;
    if entry.reference {
        return Err(Stop::bad_input(
            format!("`{}` is a reference document, not a spec", entry.id),
            "to use it as a spec, add its file without --reference",
        ));
    }
    let mut problem = None;
    for spec in loader.load(context.display(&entry.path).as_ref()) {
        match spec {
            Ok(spec) if spec.id == entry.id => return Ok(spec),
            other => problem = problem.or(other.err()),
        }
    }
    Err(problem.map_or_else(|| unknown(name), Into::into))
}

/// The one of `ids` that `name` means, if any. It is an error if it could mean several.
pub fn id_among<'a>(ids: &'a [String], name: &str) -> Result<Option<&'a str>> {
    match find_by_id(ids.iter().map(String::as_str), name).as_slice() {
        [] => Ok(None),
        [id] => Ok(Some(id)),
        several => Err(Stop::bad_input(
            format!("`{name}` could mean {} specs", several.len()),
            format!("name one in full:\n  {}", several[..several.len().min(IDS_SHOWN)].join("\n  ")),
        )),
    }
}

/// Says what became of a spec that the library once held.
fn absent(context: &Context, library: &Library, name: &str) -> Result<anyhow::Error> {
    let known = library.versioned_ids()?;
    let Some(last) = id_among(&known, name)?.map(|id| library.latest_version(id)).transpose()?.flatten() else {
        return Ok(unknown(name));
    };
    let path = context.display(&last.path);
    if !last.path.exists() {
        let help = format!("`specprobe log {}` lists its stored versions", last.spec.id);
        return Ok(Stop::bad_input(format!("`{name}` was in {path}, which is gone"), help));
    }
    let problem = context.loader.load(path.as_ref()).into_iter().find_map(Result::err);
    Ok(problem.map_or_else(
        || Stop::bad_input(format!("`{name}` is no longer in the library"), format!("it was last in {path}")),
        Into::into,
    ))
}

fn unknown(name: &str) -> anyhow::Error {
    Stop::bad_input(format!("`{name}` is not a file, a folder or an id in the library"), "see `specprobe list`")
}
