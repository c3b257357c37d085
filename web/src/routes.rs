//! The site's addresses, and how an outcome becomes a response.

use std::sync::Arc;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{self, State};
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use specprobe_app::{Error, Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_report::html::Screen;

use crate::guard::{Guard, admit};
use crate::pages::{attempt, history, labels, runs, specs};
use crate::request::Request;
use crate::site::Site;

/// The size limit of a form, in MiB. A browser encodes a Chinese character as nine bytes.
const LARGEST_FORM: usize = 16;

type Page = fn(&Site, &Request) -> Result<Screen>;

pub fn router(site: Site, guard: Guard) -> Router {
    Router::new()
        .route("/", page(runs::list))
        .route("/runs/{ids}", page(runs::results).merge(labelling()))
        .route("/history", page(history::show))
        .route("/labels", page(labels::list).merge(labelling()))
        .route("/sample", page(labels::sample).merge(labelling()))
        .route("/specs", page(specs::search))
        .route("/spec", page(specs::show))
        .route("/try", showing(MethodFilter::GET.or(MethodFilter::POST), attempt::show))
        .fallback(page(|_, _| Err(Error::nothing_to_do(tr!(site_no_such_page), tr!(site_use_menu)))))
        .layer(from_fn_with_state(Arc::new(guard), admit))
        .with_state(Arc::new(site))
}

fn page(show: Page) -> MethodRouter<Arc<Site>> {
    showing(MethodFilter::GET, show)
}

fn showing(methods: MethodFilter, show: Page) -> MethodRouter<Arc<Site>> {
    let job = move |site: &Site, request: &Request| Ok(Html(show(site, request)?.page(&site.links)).into_response());
    on(methods, move |State(site), request| respond(site, request, job))
}

/// Handles a label that is posted to a page, then redirects the browser back to that page.
fn labelling() -> MethodRouter<Arc<Site>> {
    let job = |site: &Site, request: &Request| {
        labels::give(site, request)?;
        let here = request.uri.path_and_query().map_or("/", |here| here.as_str());
        Ok(Redirect::to(here).into_response())
    };
    on(MethodFilter::POST, move |State(site), request| respond(site, request, job))
}

/// Runs a job on its own thread, so that a slow page does not block others.
async fn respond(
    site: Arc<Site>,
    request: extract::Request,
    job: impl FnOnce(&Site, &Request) -> Result<Response> + Send + 'static,
) -> Response {
    let (head, body) = request.into_parts();
    let failure = |status, error: Error| (status, Html(Screen::of_error(&error).page(&site.links))).into_response();
    let Ok(body) = to_bytes(body, LARGEST_FORM << 20).await else {
        return failure(StatusCode::PAYLOAD_TOO_LARGE, tr!(site_form_too_large, limit = LARGEST_FORM).into());
    };
    let shared = site.clone();
    match tokio::task::spawn_blocking(move || job(&shared, &Request { uri: head.uri, body })).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) if error.status == Status::NothingToDo => failure(StatusCode::NOT_FOUND, error),
        Ok(Err(error)) => failure(StatusCode::BAD_REQUEST, error),
        Err(panic) => failure(StatusCode::INTERNAL_SERVER_ERROR, UiText::verbatim(panic).into()),
    }
}
