//! Drops an agent's intermediate requests. Its log has one request per round of tool calls, and the last one repeats
//! the others, so only that is an output.

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use specprobe_types::record::Spill;
use specprobe_types::{Message, ToolCall};

use super::identity::user_words;
use crate::file::SpillFile;
use crate::output::SavedOutput;

/// Holds back each output that ends with a tool call, until it is known whether another request answers that call.
#[derive(Default)]
pub(super) struct FollowUps {
    spill: SpillFile,
    waiting: VecDeque<(u64, u64)>,
    answered: HashSet<u64>,
}

impl FollowUps {
    /// Returns the output, or `None` if it is held back.
    pub fn admit(&mut self, output: SavedOutput) -> Option<SavedOutput> {
        let (sample, is_call) = (&output.sample, output.is_logged && !output.sample.input.is_empty());
        let Some((last, earlier)) = sample.turns.split_last().filter(|_| is_call) else { return Some(output) };
        // Some servers number their calls, so an id alone does not identify a conversation.
        let key = |round: usize, call: &ToolCall| {
            let mut hasher = DefaultHasher::new();
            user_words(&sample.input).for_each(|words| words.hash(&mut hasher));
            (round, &call.id, &call.name, &output.case).hash(&mut hasher);
            hasher.finish()
        };
        let rounds: Vec<_> = earlier.iter().map(Message::tool_calls).filter_map(<[_]>::first).collect();
        self.answered.extend(rounds.iter().enumerate().map(|(round, call)| key(round, call)));
        let Some(call) = last.tool_calls().first() else { return Some(output) };
        let record = serde_json::to_string(&output).expect("an output has only JSON's types");
        self.waiting.push_back((key(rounds.len(), call), self.spill.add(&record)));
        None
    }

    /// Returns up to about `bytes` of the outputs whose calls were never answered. The result is empty when none are
    /// left.
    pub fn take(&mut self, mut bytes: usize) -> Vec<SavedOutput> {
        let mut outputs = Vec::new();
        while bytes > 0
            && let Some((key, place)) = self.waiting.pop_front()
        {
            if !self.answered.contains(&key) {
                let record = self.spill.read(place);
                bytes = bytes.saturating_sub(record.len());
                outputs.push(serde_json::from_str(&record).expect("the spill holds only outputs"));
            }
        }
        outputs
    }
}
