//! The page for trying a criterion, either typed in or taken from a stored result with its output.

use std::num::NonZeroU32;

use serde::Deserialize;
use specprobe_app::Result;
use specprobe_app::probes::TryRequest;
use specprobe_report::html::Screen;
use specprobe_report::html::site::attempt::{self, VARIABLE};
use specprobe_types::record::{ResultId, RunId};

use crate::request::Request;
use crate::site::Site;

#[derive(Deserialize)]
struct StoredResult {
    run: RunId,
    spec: String,
    case: String,
    /// Counted from 1.
    repeat: NonZeroU32,
    id: String,
}

pub fn show(site: &Site, request: &Request) -> Result<Screen> {
    let job = site.job();
    let tried = match request.query() {
        Ok(StoredResult { run, spec, case, repeat, id }) => {
            job.stored_attempt(run, &ResultId { spec, case, repeat: repeat.get() - 1, criterion: id })?
        }
        Err(_) => typed(if request.body.is_empty() { request.query()? } else { request.form()? }),
    };
    let outcome = (!tried.criterion.trim().is_empty()).then(|| job.try_criterion(&tried));
    attempt::screen(&tried, outcome.as_ref(), &site.links)
}

fn typed(fields: Vec<(String, String)>) -> TryRequest {
    let mut request = TryRequest::default();
    for (name, value) in fields {
        match (name.as_str(), name.strip_prefix(VARIABLE)) {
            ("criterion", _) => request.criterion = value,
            ("output", _) => request.output = value,
            (_, Some(variable)) if !value.is_empty() => drop(request.vars.insert(variable.into(), value.into())),
            _ => {}
        }
    }
    request
}
