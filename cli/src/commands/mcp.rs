use specprobe_app::{Result, Status};

use crate::context::Context;

/// Serve specs to a coding agent over MCP, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Its tools are search, show, lint, context, task and check.
It reads and writes only inside the project's folder, runs no commands and calls no generative model.

Example, in a coding agent's .mcp.json:
  {\"mcpServers\": {\"specprobe\": {\"command\": \"specprobe\", \"args\": [\"mcp\"]}}}")]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Status> {
    crate::mcp::serve(context.options.clone()).map(|()| Status::Done)
}
