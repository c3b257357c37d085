//! Finding the library's specs by id, as their files are now.

use std::path::Path;

use specprobe_formats::source::Loader;
use specprobe_messages::tr;
use specprobe_store::{Entry, Library};
use specprobe_types::{Spec, find_by_id};

use crate::error::{Error, Result};
use crate::job::Job;

const IDS_SHOWN: usize = 8;

/// The entries as their files are now, with a warning if some files' specs are not among them.
pub fn current_entries(job: &Job, library: &Library) -> Result<Vec<Entry>> {
    let is_stale = library.refresh(&job.loader, &job.cancel).is_err();
    job.cancel.check()?;
    let copy = is_stale.then(|| library.refreshed_copy(&job.loader, &job.cancel)).transpose()?;
    let current = copy.as_ref().unwrap_or(library);
    let broken = current.broken_files()?.len();
    if broken > 0 {
        job.warn(tr!(files_partly_unread, count = broken));
    }
    Ok(current.entries()?)
}

/// The entry that an id, or a part of one, names.
pub fn entry(job: &Job, library: &Library, name: &str) -> Result<Entry> {
    let stored = match library.entry_by_id(name)? {
        None if let Ok(Some(id)) = id_among(&library.ids()?, name) => library.entry_by_id(id)?,
        exact => exact,
    };
    if let Some(entry) = stored {
        let is_current = library.refresh_entries(&job.loader, &[entry.key]).is_ok();
        if let Some(entry) = library.entry(entry.key)?.filter(|_| is_current) {
            return Ok(entry);
        }
    }
    // What failed once may be readable now, as with another --encoding. A read-only library cannot try.
    let _ = library.refresh_files(&job.loader, &library.broken_files()?);
    let entries = current_entries(job, library)?;
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.clone()).collect();
    let id = id_among(&ids, name)?;
    entries.into_iter().find(|entry| Some(entry.id.as_str()) == id).map_or_else(|| Err(absent(job, library, name)?), Ok)
}

/// The specs that files, folders and ids name. The bad ones among them are reported.
pub fn named_specs(job: &Job, names: &[String]) -> Result<Vec<Spec>> {
    let library = Library::exists(&job.loader.library).then(|| job.library()).transpose()?;
    let loader = library.as_ref().map_or_else(|| Ok(job.loader.clone()), |library| library.loader(&job.loader))?;
    let mut specs = Vec::new();
    for name in names {
        let found = Path::new(name).exists().then(|| loader.load(name.as_ref()));
        match (found, &library) {
            (None, Some(library)) => specs.push(spec(job, library, &loader, name)?),
            (None, None) => return Err(unknown(name)),
            // A folder of outputs is often named after its spec.
            (Some(found), Some(library)) if found.is_empty() && library.entry_by_id(name)?.is_some() => {
                specs.push(spec(job, library, &loader, name)?);
            }
            (Some(found), _) => specs.extend(job.keep_good(found)),
        }
    }
    Ok(specs)
}

/// The spec with this id, read from its file as it is now.
fn spec(job: &Job, library: &Library, loader: &Loader, name: &str) -> Result<Spec> {
    let entry = entry(job, library, name)?;
    if entry.reference {
        return Err(Error::bad_input(tr!(reference_is_no_spec, id = &entry.id), tr!(reference_is_no_spec_help)));
    }
    let mut problem = None;
    for spec in loader.load(job.display(&entry.path).as_ref()) {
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
        several => {
            let ids: String = several.iter().take(IDS_SHOWN).map(|id| format!("\n  {id}")).collect();
            Err(Error::bad_input(
                tr!(spec_name_ambiguous, name, count = several.len()),
                tr!(spec_name_ambiguous_help, ids),
            ))
        }
    }
}

/// Says what became of a spec that the library once held.
fn absent(job: &Job, library: &Library, name: &str) -> Result<Error> {
    let known = library.versioned_ids()?;
    let Some(last) = id_among(&known, name)?.map(|id| library.latest_version(id)).transpose()?.flatten() else {
        return Ok(unknown(name));
    };
    let path = job.display(&last.path);
    if !last.path.exists() {
        let help = tr!(spec_file_gone_help, id = &last.spec.id);
        return Ok(Error::bad_input(tr!(spec_file_gone, name, path), help));
    }
    let problem = job.loader.load(path.as_ref()).into_iter().find_map(Result::err);
    Ok(problem.map_or_else(
        || Error::bad_input(tr!(spec_left_library, name), tr!(spec_left_library_help, path = &path)),
        Into::into,
    ))
}

fn unknown(name: &str) -> Error {
    Error::bad_input(tr!(spec_unknown, name), tr!(spec_unknown_help))
}
