//! The job that builds a briefing: the short prompt that keeps a model on course for its next turn.

use serde::Serialize;
use specprobe_authoring::context::{Briefing, BriefingOptions, brief};
use specprobe_messages::tr;

pub use specprobe_authoring::context::View;

use crate::error::Result;
use crate::host::Notice;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ContextRequest {
    /// A spec file, or an id in the library.
    pub spec: String,
    /// The id of the current task. It defaults to the first in progress, or else the first that can start.
    pub task: Option<String>,
    pub view: Option<View>,
    /// The most tokens that the prompt should take.
    pub budget: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct ContextOutcome {
    #[serde(flatten)]
    pub briefing: Briefing,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Job {
    pub fn context(&self, ContextRequest { spec, task, view, budget }: ContextRequest) -> Result<ContextOutcome> {
        let briefing = brief(
            &self.spec(&spec)?.masked(),
            &BriefingOptions { task: task.as_deref(), view, budget, is_whole: false },
        )?;
        let notice = if briefing.over_budget {
            Some(Notice::warning(tr!(context_over_budget, tokens = briefing.tokens)))
        } else {
            (briefing.left_out > 0).then(|| Notice::note(tr!(context_lines_left_out, count = briefing.left_out)))
        };
        Ok(ContextOutcome { briefing, notices: notice.into_iter().collect() })
    }
}
