//! What the library has for someone who is writing: a template, or passages to draw on.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use specprobe_authoring::scenarios::Passage;
use specprobe_indexer::{Filter, Found, Index};
use specprobe_library::source::resolved;
use specprobe_library::{Library, Spec};

use crate::context::Context;
use crate::specs::searching;

const PASSAGES: usize = 5;
/// How many hits are looked through, since some will be passed over.
const CANDIDATES: usize = 20;

/// The nearest spec that is close and is not itself a draft.
pub fn template(context: &Context, request: &str) -> Result<Option<Spec>> {
    let library = context.library_to_read()?;
    let found = searching::open(context, &library)?.search(&library, &[request], &Filter::default(), CANDIDATES)?;
    for hit in found.iter().flat_map(|found| &found.hits).filter(|hit| hit.close) {
        if let Some(document) = library.document(hit.entry.key)?.filter(|document| !document.spec.draft) {
            return Ok(Some(document.spec));
        }
    }
    Ok(None)
}

pub struct Passages {
    library: Library,
    index: Index,
}

impl Passages {
    pub fn open(context: &Context) -> Result<Self> {
        let library = context.library_to_read()?;
        Ok(Self { index: searching::open(context, &library)?, library })
    }

    /// The five nearest that come neither from these files nor from a draft, whose names nobody has vouched for.
    pub fn nearest(&self, topic: &str, except: &[PathBuf]) -> Result<Vec<Passage>> {
        let except: HashSet<_> = except.iter().map(|path| resolved(path)).collect();
        let found = self.index.passages(&self.library, &[topic], &Filter::default(), CANDIDATES + except.len())?;
        let mut passages = Vec::new();
        for hit in found.into_iter().flat_map(|Found { hits }| hits).filter(|hit| !except.contains(&hit.entry.path)) {
            if passages.len() < PASSAGES && self.library.document(hit.entry.key)?.is_some_and(|found| !found.spec.draft)
            {
                passages.push(Passage { source: hit.entry.id, text: hit.passage.text });
            }
        }
        Ok(passages)
    }
}
