//! Bringing each trace's spans together, wherever they lie in a file. Only their places stay in memory.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use specprobe_types::record::Spill;

use super::span::{Kind, Span};
use crate::file::SpillFile;

/// The most spans and events in one trace that bear on its output. Each is compared with the others.
pub(super) const SPAN_LIMIT: usize = 10_000;

/// A span that is ready to be put aside.
pub(in crate::log) struct Packed {
    trace: u64,
    line: u32,
    /// It is `None` for a span that has no bearing on an output.
    json: Option<String>,
}

#[derive(Default)]
pub(in crate::log) struct Traces {
    spill: SpillFile,
    /// Traces are numbered in the order in which they first appear.
    numbers: HashMap<u64, u32>,
    /// The line on which each trace first appears, by its number.
    lines: Vec<u32>,
    /// Each span's trace number, and its place in the spill.
    places: Vec<(u32, u64)>,
    /// How many traces have been taken.
    taken: u32,
}

/// The line on which a trace starts, and those of its spans that bear on an output. It has no more spans than
/// are needed to tell that it is past [`SPAN_LIMIT`].
pub(in crate::log) type Trace = (u32, Vec<String>);

impl From<Span> for Packed {
    fn from(span: Span) -> Self {
        let mut hasher = DefaultHasher::new();
        span.trace.hash(&mut hasher);
        let has_bearing = span.kind != Kind::Other || span.is_root || span.case.is_some();
        let json = has_bearing.then(|| serde_json::to_string(&span).expect("a span has only JSON's types"));
        Self { trace: hasher.finish(), line: span.line, json }
    }
}

impl Traces {
    pub fn add(&mut self, spans: Vec<Packed>) {
        for Packed { trace, line, json } in spans {
            let number = *self.numbers.entry(trace).or_insert_with(|| {
                self.lines.push(line);
                self.lines.len() as u32 - 1
            });
            if let Some(json) = json {
                self.places.push((number, self.spill.add(&json)));
            }
        }
    }

    /// Takes whole traces, up to about `bytes`, once all spans have been added. An empty list means that none is left.
    pub fn take(&mut self, mut bytes: usize) -> Vec<Trace> {
        if !std::mem::take(&mut self.numbers).is_empty() {
            self.places.sort_unstable_by(|a, b| b.cmp(a));
        }
        let mut traces = Vec::new();
        while let Some(&line) = self.lines.get(self.taken as usize).filter(|_| bytes > 0) {
            let mut spans = Vec::new();
            while let Some((_, place)) = self.places.pop_if(|(trace, ..)| *trace == self.taken) {
                if spans.len() <= SPAN_LIMIT {
                    let span = self.spill.read(place);
                    bytes = bytes.saturating_sub(span.len());
                    spans.push(span);
                }
            }
            traces.push((line, spans));
            self.taken += 1;
        }
        self.places.shrink_to(self.places.len().next_multiple_of(1 << 16));
        traces
    }
}
