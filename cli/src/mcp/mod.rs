//! The MCP server. Each call is a new job on a project that is confined to its folder.

mod host;
mod tools;

use std::sync::Arc;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::Value;
use specprobe_app::{Error, Job, Project, ProjectOptions, Result};
use specprobe_messages::{UiText, tr};
use specprobe_types::Cancel;
use tokio::sync::Mutex;

use self::host::McpHost;
use self::tools::{CheckArgs, ContextArgs, SearchArgs, SpecArgs, TaskArgs};

/// Jobs get as much stack as a main thread, as they do on the command line.
const STACK_BYTES: usize = 8 << 20;

/// Serves on standard input and output until the client disconnects.
pub fn serve(options: ProjectOptions) -> Result<()> {
    let project = Mutex::new(Arc::new(Project::open(ProjectOptions { confine: true, ..options })?));
    let runtime = tokio::runtime::Builder::new_current_thread().thread_stack_size(STACK_BYTES).enable_time().build();
    let runtime = runtime.map_err(UiText::verbatim)?;
    let served = runtime.block_on(Server { project: Arc::new(project) }.run());
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    Ok(served?)
}

struct Server {
    /// A call holds the lock while its job runs, so that calls take effect in the order that they came in.
    project: Arc<Mutex<Arc<Project>>>,
}

#[tool_router]
impl Server {
    /// Find the past specs nearest to a task, in English or Chinese. `close` says whether one is a fit template.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn search(&self, Parameters(args): Parameters<SearchArgs>) -> CallToolResult {
        self.call(tools::search, args).await
    }

    /// Read a whole spec: goal, inputs, outputs, constraints, acceptance criteria, risks and tasks.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn show(&self, Parameters(args): Parameters<SpecArgs>) -> CallToolResult {
        self.call(tools::show, args).await
    }

    /// List what is missing, vague or contradictory in a spec.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn lint(&self, Parameters(args): Parameters<SpecArgs>) -> CallToolResult {
        self.call(tools::lint, args).await
    }

    /// Get the short prompt for your next step: goal, constraints, task, progress and lessons. Call it every turn.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn context(&self, Parameters(args): Parameters<ContextArgs>) -> CallToolResult {
        self.call(tools::context, args).await
    }

    /// Move a task to another state in the spec's file. If you cannot go on, mark it blocked; do not invent data.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    async fn task(&self, Parameters(args): Parameters<TaskArgs>) -> CallToolResult {
        self.call(tools::task, args).await
    }

    /// Check an output against a spec's acceptance criteria. What code cannot answer is unscored, which is not a pass.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn check(&self, Parameters(args): Parameters<CheckArgs>) -> CallToolResult {
        self.call(tools::check, args).await
    }
}

#[tool_handler(
    name = "specprobe",
    instructions = "Specs say what a piece of work must achieve. Call `context` before each step, `task` when a task \
                    starts, ends or is blocked, and `check` before you hand over a result."
)]
impl ServerHandler for Server {}

impl Server {
    async fn run(self) -> Result<(), UiText> {
        let project = self.project.clone();
        let served = match self.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(UiText::verbatim),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(UiText::verbatim(error)),
        };
        // Finish the calls that arrived before the client disconnected.
        drop(project.lock().await);
        served
    }

    /// Runs a tool as a job. A failure is returned as a result, so that the agent can read it and correct its call.
    async fn call<A: Send + 'static>(&self, tool: fn(&Job, A) -> Result<Value>, args: A) -> CallToolResult {
        let project = self.project.clone().lock_owned().await;
        let running = tokio::task::spawn_blocking(move || {
            let host = Arc::new(McpHost::default());
            let result = tool(&Job::new(Arc::clone(&project), host.clone(), Cancel::default()), args);
            host.first_problem.get().map_or(result, |problem| Err(problem.clone().into()))
        });
        match running.await.unwrap_or_else(|panic| Err(UiText::verbatim(panic).into())) {
            Ok(value) => CallToolResult::structured(value),
            Err(Error { message, help, .. }) => {
                let text = help.map_or(message.clone(), |help| tr!(mcp_error_with_help, message, help));
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        }
    }
}
