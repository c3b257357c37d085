//! One step of a trace, in no convention's terms.

use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_types::Usage;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// It has nothing to do with a model, or does not say.
    #[default]
    Other,
    Model,
    Tool,
    Retriever,
    Reranker,
    /// A part of the application, or all of it.
    Step,
}

/// A span, or what one event adds to the span of that id.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Span {
    #[serde(skip)]
    pub trace: String,
    pub id: String,
    pub parent: Option<String>,
    pub is_root: bool,
    #[serde(skip)]
    pub line: u32,
    /// Its start and end, in microseconds.
    pub period: Option<[i64; 2]>,
    pub kind: Kind,
    pub name: String,
    /// The id of the call that a tool answers.
    pub call_id: Option<String>,
    /// Each of these may be JSON within a text.
    pub input: Value,
    pub output: Value,
    pub system: Value,
    pub tools: Value,
    /// The input's messages, where each came as an event.
    pub events: Vec<Value>,
    pub finish_reason: Option<String>,
    pub error: Option<String>,
    pub usage: Usage,
    pub spec: Option<String>,
    pub case: Option<String>,
}

impl Span {
    /// Fills in what it lacks from another record of the same span.
    pub fn merge(&mut self, other: Self) {
        let fill = |own: &mut Value, other: Value| *own = if own.is_null() { other } else { own.take() };
        fill(&mut self.input, other.input);
        fill(&mut self.output, other.output);
        fill(&mut self.system, other.system);
        fill(&mut self.tools, other.tools);
        self.events.extend(other.events);
        self.finish_reason = self.finish_reason.take().or(other.finish_reason);
        self.error = self.error.take().or(other.error);
        if self.kind == Kind::Other {
            self.kind = other.kind;
        }
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.period.zip(other.period).is_some_and(|(own, other)| own[0] <= other[0] && other[1] <= own[1])
    }
}

/// Reads two times, each a date or a count since 1970.
pub(super) fn period(start: &Value, end: &Value) -> Option<[i64; 2]> {
    let start = microseconds(start)?;
    Some([start, microseconds(end).unwrap_or(start)])
}

fn microseconds(time: &Value) -> Option<i64> {
    // Any day since 1973 has more digits in one unit than any day in the next five millennia has in the unit above.
    let counted = time.as_i64().or_else(|| time.as_str()?.parse().ok()).map(|count| match count {
        100_000_000_000_000_000.. => count / 1000,
        100_000_000_000_000.. => count,
        _ => count.saturating_mul(1000),
    });
    counted.or_else(|| {
        let in_utc = |text: &str| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
        let text = time.as_str()?.trim_matches('"');
        text.parse().ok().or_else(|| in_utc(text)).map(Timestamp::as_microsecond)
    })
}
