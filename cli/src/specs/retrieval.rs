//! What the library has for someone who is writing: a template, or passages to draw on.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use specprobe_authoring::scenarios::Passage;
use specprobe_formats::source::resolved;
use specprobe_indexer::{Filter, Found, Index};
use specprobe_store::Library;
use specprobe_types::Spec;

use crate::context::Context;
use specprobe_app::specs::index;

const PASSAGES: usize = 5;

/// The nearest spec that is close and is not itself a draft.
pub fn template(context: &Context, request: &str) -> Result<Option<Spec>> {
    let library = context.library_to_read()?;
    let found = index::open(context, &library)?.search(&library, &[request], &confirmed(), 1)?;
    let Some(hit) = found.iter().flat_map(|found| &found.hits).find(|hit| hit.close) else { return Ok(None) };
    Ok(library.document(hit.entry.key)?.map(|document| document.spec))
}

fn confirmed() -> Filter {
    Filter { confirmed: true, ..Filter::default() }
}

pub struct Topic<'a> {
    pub text: &'a str,
    /// Files whose passages are not wanted.
    pub except: &'a [PathBuf],
}

pub struct Passages {
    library: Library,
    index: std::sync::Arc<Index>,
}

impl Passages {
    pub fn open(context: &Context) -> Result<Self> {
        let library = context.library_to_read()?;
        Ok(Self { index: index::open(context, &library)?, library })
    }

    /// For each topic, the five nearest that do not come from a draft.
    pub fn nearest(&self, topics: &[Topic]) -> Result<Vec<Vec<Passage>>> {
        let texts: Vec<_> = topics.iter().map(|topic| topic.text).collect();
        let spare = topics.iter().map(|topic| topic.except.len()).max().unwrap_or(0);
        let found = self.index.passages(&self.library, &texts, &confirmed(), PASSAGES + spare)?;
        let passages = |(Found { hits }, topic): (_, &Topic)| {
            let except: HashSet<_> = topic.except.iter().map(|path| resolved(path)).collect();
            let wanted = hits.into_iter().filter(|hit| !except.contains(&hit.entry.path)).take(PASSAGES);
            wanted.map(|hit| Passage { source: hit.entry.id, text: hit.passage.text }).collect()
        };
        Ok(found.into_iter().zip(topics).map(passages).collect())
    }
}
