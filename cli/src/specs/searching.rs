//! The library's index as commands see it: up to date, and with the embedder that the user chose.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use specprobe_app::models::NamedBy;
use specprobe_app::specs::lookup;
use specprobe_indexer::embedder::{Builtin, Catalogue, EmbedError, Embedder, Hub};
use specprobe_indexer::{Found, Hit, IfBusy, Index, IndexError, Progress, Step};
use specprobe_store::{Entry, Library};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal;

/// The index of the library's files as they are now. Without a model it goes by keyword, and says so.
pub fn open(context: &Context, library: &Library) -> Result<Index> {
    Ok(update(context, library, lookup::current_entries(context, library)?, IfBusy::GoOn)?.0)
}

/// The index of these entries, and the number of texts that had to be embedded.
pub fn update(context: &Context, library: &Library, entries: Vec<Entry>, if_busy: IfBusy) -> Result<(Index, usize)> {
    let bars = Bars::default();
    let progress = |step, done, total| bars.show(step, done, total);
    let mut index = Index::open(library, entries, &progress)?;
    if index.entries().is_empty() {
        return Ok((index, 0));
    }
    if index.left_out() > 0 {
        let changed = terminal::counted(index.left_out(), "changed spec");
        terminal::warn(format!("leaving out {changed} that the library could not store; is it read-only?"));
    }
    let embedded = match embedder(context, &progress)? {
        Some(embedder) => {
            embedder.map_err(IndexError::from).and_then(|it| index.use_embedder(library, it, if_busy, &progress))
        }
        None => return Ok((index, 0)),
    };
    drop(bars);
    match embedded {
        Ok(embedded) => {
            if index.without_vectors() > 0 {
                let lacking = terminal::counted(index.without_vectors(), "text");
                terminal::note(format!(
                    "going by keyword for {lacking} not yet embedded; `specprobe add` fills them in"
                ));
            }
            Ok((index, embedded))
        }
        Err(IndexError::Embed(EmbedError::Setup { message, help })) => Err(Stop::bad_input(message, help)),
        Err(cause) => {
            terminal::note(format!("going by keyword only, until vectors can be filled in: {cause}"));
            Ok((index, 0))
        }
    }
}

/// Nothing if the user wants none.
fn embedder(context: &Context, progress: Progress) -> Result<Option<Result<Box<dyn Embedder>, EmbedError>>> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let (name, named_by) = match variable("SPECPROBE_EMBEDDER") {
        Some(name) => (name, NamedBy::User),
        None => (context.settings.embedder.clone().unwrap_or("builtin".into()), NamedBy::Project),
    };
    let hub = Hub::new(&std::env::home_dir().unwrap_or_else(|| context.loader.library.clone()), variable);
    Ok(Some(match (name.as_str(), name.strip_prefix("fastembed:")) {
        ("none", _) => return Ok(None),
        ("builtin", _) => Builtin::open(&hub, progress).map(|it| Box::new(it) as _),
        (_, Some(model)) => {
            let runtime = variable("ORT_DYLIB_PATH").map(PathBuf::from);
            Catalogue::open(model, runtime.as_deref(), &hub, progress).map(|it| Box::new(it) as _)
        }
        _ if name.contains(':') || context.settings.models.contains_key(&name) => {
            Ok(Box::new(context.choose_model(&name, named_by)?.embedder(context)?))
        }
        _ => {
            let help = "write builtin, none, fastembed:MODEL, provider:MODEL, or a model's name from specprobe.toml";
            return Err(Stop::bad_input(format!("there is no embedder `{name}`"), help));
        }
    }))
}

/// What `search --json` prints for one query.
pub fn to_json(context: &Context, library: &Library, index: &Index, query: &str, found: &Found) -> Result<Value> {
    let hit = |Hit { entry, score, close, passage }: &Hit| {
        let Entry { id, path, title, format, language, .. } = entry;
        Ok(json!({
            "id": id, "path": context.display(path), "title": title, "format": format, "language": language,
            "score": rounded(*score), "close": close, "passage": passage,
            "pass_rate": library.latest_tally(id)?.pass_rate(),
        }))
    };
    let hits = found.hits.iter().map(hit).collect::<Result<Vec<_>>>()?;
    Ok(json!({"query": query, "close": found.is_close(), "by_meaning": index.embedder().is_some(), "hits": hits}))
}

pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}

/// One progress bar at a time, for the step under way.
#[derive(Default)]
struct Bars(Mutex<Option<(Step, ProgressBar)>>);

impl Bars {
    fn show(&self, step: Step, done: u64, total: u64) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shown.take_if(|(current, _)| *current != step);
        let (_, bar) = shown.get_or_insert_with(|| {
            let (action, look) = match step {
                Step::Download => (
                    "Downloading the embedding model",
                    Some("{prefix} {bar:30.cyan/dim} {bytes}/{total_bytes} {eta} left"),
                ),
                Step::Convert => ("Preparing the embedding model", Some("{prefix} {spinner}")),
                Step::Wait => ("Waiting for another specprobe", Some("{prefix} {spinner}")),
                Step::Index => ("Indexing", None),
                Step::Embed => ("Embedding", None),
            };
            let bar = terminal::progress(action, total);
            if let Some(look) = look {
                bar.set_style(indicatif::ProgressStyle::with_template(look).expect("the template is valid"));
            }
            (step, bar)
        });
        bar.set_length(total);
        bar.set_position(done);
    }
}
