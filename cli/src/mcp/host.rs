//! The MCP server as the host of a job. It cannot ask for consent, and any bad input fails the whole call.

use std::sync::OnceLock;

use specprobe_app::{Event, Host};
use specprobe_types::Problem;

use crate::terminal;

#[derive(Default)]
pub struct McpHost {
    pub first_problem: OnceLock<Problem>,
}

impl Host for McpHost {
    fn event(&self, event: Event) {
        match event {
            Event::Problem(problem) => drop(self.first_problem.set(problem)),
            // Standard error is the server's log.
            Event::Notice(notice) => terminal::notice(&notice),
            _ => {}
        }
    }
}
