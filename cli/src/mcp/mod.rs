//! The MCP server. The protocol has a thread of its own, and hands each call to the one that holds the project.

mod confine;
mod tools;

use std::sync::mpsc;

use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::Value;
use tokio::sync::oneshot;

use self::tools::{CheckArgs, ContextArgs, SearchArgs, SpecArgs, TaskArgs, Tools};
use crate::context::Context;
use crate::exit;

type Job = Box<dyn FnOnce(&mut Tools) + Send>;

pub fn serve(context: &Context) -> Result<()> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let protocol = std::thread::spawn(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let served = runtime.block_on(Server { jobs: sender }.run());
        // A read of standard input cannot be cancelled, so it is not waited for.
        runtime.shutdown_background();
        served
    });
    let mut tools = Tools::new(context);
    jobs.into_iter().for_each(|job| job(&mut tools));
    protocol.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

struct Server {
    jobs: mpsc::Sender<Job>,
}

#[tool_router]
impl Server {
    /// Find the past specs nearest to a task, in English or Chinese. `close` says whether one is a fit template.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn search(&self, Parameters(args): Parameters<SearchArgs>) -> CallToolResult {
        self.call(move |tools| tools.search(&args)).await
    }

    /// Read a whole spec: goal, inputs, outputs, constraints, acceptance criteria, risks and tasks.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn show(&self, Parameters(args): Parameters<SpecArgs>) -> CallToolResult {
        self.call(move |tools| tools.show(&args)).await
    }

    /// List what is missing, vague or contradictory in a spec.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn lint(&self, Parameters(args): Parameters<SpecArgs>) -> CallToolResult {
        self.call(move |tools| tools.lint(&args)).await
    }

    /// Get the short prompt for your next step: goal, constraints, task, progress and lessons. Call it every turn.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn context(&self, Parameters(args): Parameters<ContextArgs>) -> CallToolResult {
        self.call(move |tools| tools.context(&args)).await
    }

    /// Move a task to another state in the spec's file. If you cannot go on, mark it blocked; do not invent data.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    async fn task(&self, Parameters(args): Parameters<TaskArgs>) -> CallToolResult {
        self.call(move |tools| tools.task(&args)).await
    }

    /// Check an output against a spec's acceptance criteria. What code cannot answer is unscored, which is not a pass.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn check(&self, Parameters(args): Parameters<CheckArgs>) -> CallToolResult {
        self.call(move |tools| tools.check(args)).await
    }
}

#[tool_handler(
    name = "specprobe",
    instructions = "Specs say what a piece of work must achieve. Call `context` before each step, `task` when a task \
                    starts, ends or is blocked, and `check` before you hand over a result."
)]
impl ServerHandler for Server {}

impl Server {
    async fn run(self) -> Result<()> {
        match self.serve(rmcp::transport::stdio()).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// A failure is a result, so that the agent reads it and can mend its call.
    async fn call(&self, tool: impl FnOnce(&mut Tools) -> Result<Value> + Send + 'static) -> CallToolResult {
        let (reply, replied) = oneshot::channel();
        self.jobs.send(Box::new(|tools| drop(reply.send(tool(tools))))).ok();
        match replied.await.map_err(anyhow::Error::from).flatten() {
            Ok(value) => CallToolResult::structured(value),
            Err(error) => {
                let error = exit::typed(error);
                let help = error.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
                CallToolResult::error(vec![ContentBlock::text(format!("{error:#}{help}"))])
            }
        }
    }
}
