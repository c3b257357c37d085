//! Searching the library's specs, and showing one.

use std::time::Instant;

use serde::Deserialize;
use specprobe_app::Result;
use specprobe_app::library::FindRequest;
use specprobe_messages::tr;
use specprobe_report::html::site::spec;
use specprobe_report::html::site::specs::{self, Search};
use specprobe_report::html::{PAGE_SIZE, Screen};

use crate::request::Request;
use crate::site::Site;

#[derive(Deserialize)]
struct SearchQuery {
    #[serde(default)]
    q: String,
    page: Option<usize>,
}

#[derive(Deserialize)]
struct SpecQuery {
    id: String,
    /// The goal of a new spec that uses this one as its template.
    #[serde(default)]
    goal: String,
}

/// Searches the specs. The index may take minutes to build, so they are matched by name until it is ready.
pub fn search(site: &Site, request: &Request) -> Result<Screen> {
    let (SearchQuery { q, page }, [indexer, lister]) = (request.query()?, [site.job(), site.job()]);
    let skip = page.unwrap_or(1).saturating_sub(1).saturating_mul(PAGE_SIZE);
    let find =
        |catalogue: &_| site.job().find_specs(catalogue, FindRequest { query: q.clone(), skip, take: PAGE_SIZE });
    let by_name = || find(&*site.names.get("", Instant::now(), move || lister.catalogue_of_names())?.value);
    let indexed = site.catalogue.get_if_ready("", Instant::now(), move || Ok(indexer.catalogue()))?;
    let (found, limitation) = match indexed.as_ref().map(|served| &*served.value) {
        Some(Ok(catalogue)) => (find(catalogue)?, None),
        Some(Err(error)) => (by_name()?, Some(tr!(site_index_failed, cause = &error.message))),
        None => (by_name()?, Some(tr!(site_index_not_ready))),
    };
    let search = Search { query: &q, page, found, limitation: limitation.filter(|_| !q.is_empty()) };
    Ok(Screen { is_live: indexed.is_none(), ..specs::screen(&search, &site.links)? })
}

pub fn show(site: &Site, request: &Request) -> Result<Screen> {
    let (job, SpecQuery { id, goal }) = (site.job(), request.query()?);
    let library = job.library_to_read()?;
    let had_it = library.runs_of_spec(&id)?;
    let stamp =
        (job.spec_revision(&id)?, site.stamp(&library, library.runs()?.iter().filter(|it| had_it.contains(&it.id)))?);
    let served = site.specs.get(&id.clone(), stamp, move || job.spec_details(&id))?;
    let draft = (!goal.trim().is_empty()).then(|| site.job().draft_from(&served.value.spec, &goal)).transpose()?;
    Ok(Screen { is_stale: served.is_stale, ..spec::screen(&served.value, (&goal, draft.as_deref()), &site.links)? })
}
