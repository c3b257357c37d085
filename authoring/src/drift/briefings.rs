//! Works out which of a spec's rules the model had been given at each turn, since a spec may be revised during a chat.

use specprobe_formats::transcript::Logged;
use specprobe_running::case::PlannedCase;
use specprobe_types::{Message, Template, Vars};

use crate::context::{is_briefing, version};

pub(super) struct Briefings<'a> {
    /// The index of each message in which `chat` gave the spec, with its text if that was another version.
    given: Vec<(usize, Option<&'a str>)>,
    vars: Vars,
}

impl<'a> Briefings<'a> {
    pub fn new(PlannedCase { spec, case, .. }: PlannedCase, messages: &'a [Logged]) -> Self {
        let current = version(spec);
        let briefing = |(index, logged): (usize, &'a Logged)| match &logged.message {
            Message::System(text) if logged.chat_turn.is_some() && is_briefing(text) => {
                Some((index, (!text.contains(&current)).then_some(text.as_str())))
            }
            _ => None,
        };
        Self { given: messages.iter().enumerate().filter_map(briefing).collect(), vars: spec.shown_vars(case) }
    }

    /// Returns the briefing that a message followed, if it was of another version.
    pub fn outdated_at(&self, index: usize) -> Option<&'a str> {
        self.given[..self.given.partition_point(|&(at, _)| at < index)].last()?.1
    }

    /// Returns whether a line of the spec was in force when the message at `index` was written.
    pub fn was_in_force(&self, line: &str, index: usize) -> bool {
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        self.outdated_at(index).is_none_or(|text| squeezed(text).contains(&squeezed(&Template(line).fill(&self.vars))))
    }
}
