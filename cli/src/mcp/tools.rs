//! What each MCP tool does: the command of the same name, held to the project's folder.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use specprobe_app::specs::lookup;
use specprobe_app::specs::plans::choose_case;
use specprobe_authoring::context::{View, Wanted, brief};
use specprobe_authoring::task::{self, Change};
use specprobe_formats::output::{Exchange, Output};
use specprobe_indexer::{Filter, IfBusy, Index};
use specprobe_report::RunJson;
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::TaskStatus;
use specprobe_types::record::{Run, Setup};

use super::confine;
use crate::commands;
use crate::context::Context;
use crate::exit::Stop;
use crate::specs::searching;

const MOST_HITS: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchArgs {
    /// The task, in a sentence or a few words.
    query: String,
    /// How many specs to return; 5 by default.
    top: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpecArgs {
    /// A spec file, relative to the project's folder, or an id from `search`.
    spec: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ContextArgs {
    /// A spec file, relative to the project's folder, or an id from `search`.
    spec: String,
    /// The id of the task at hand; by default the first in progress, else the first pending.
    task: Option<String>,
    /// Your part: gatherer (inputs), writer (outputs) or reviewer (acceptance).
    view: Option<View>,
    /// The most tokens to return. The goal and the constraints are never dropped.
    budget: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskArgs {
    /// A spec file, relative to the project's folder, or an id from `search`.
    spec: String,
    /// The task's id.
    id: String,
    #[schemars(extend("enum" = ["pending", "in_progress", "done", "blocked"]))]
    state: String,
    /// Why it is blocked; required for that state.
    reason: Option<String>,
    /// What was tried and did not work.
    lesson: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckArgs {
    /// A spec file, relative to the project's folder, or an id from `search`.
    spec: String,
    /// The output's text. Give this or `path`.
    output: Option<String>,
    /// The file or folder that holds the output, relative to the project's folder.
    path: Option<String>,
    /// The case that the output answers, where the spec has several.
    case: Option<String>,
}

pub struct Tools<'a> {
    context: &'a Context,
    /// Kept between searches, which saves loading the embedding model for each.
    index: Option<Index>,
}

impl<'a> Tools<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, index: None }
    }

    pub fn search(&mut self, args: &SearchArgs) -> Result<Value> {
        let (context, query) = (self.context, args.query.trim());
        if query.is_empty() {
            return Err(Stop::nothing_to_do("there is nothing to search for", "say what the spec is about"));
        }
        let library = context.library_to_read()?;
        let entries = lookup::current_entries(context, &library)?;
        let is_whole = |index: &Index| index.embedder().is_none() || index.without_vectors() == 0;
        let index = match self.index.take().filter(|index| index.entries() == entries && is_whole(index)) {
            Some(current) => current,
            None => searching::update(context, &library, entries, IfBusy::GoOn)?.0,
        };
        let index = self.index.insert(index);
        let filter = Filter { folders: vec![context.loader.root.clone()], ..Filter::default() };
        let mut found = index.search(&library, &[query], &filter, args.top.unwrap_or(5).clamp(1, MOST_HITS))?.remove(0);
        found.hits.retain(|hit| context.is_inside(&hit.entry.path));
        searching::to_json(context, &library, index, query, &found)
    }

    pub fn show(&self, args: &SpecArgs) -> Result<Value> {
        Ok(commands::show::to_json(self.context, &confine::spec(self.context, &args.spec)?))
    }

    pub fn lint(&self, args: &SpecArgs) -> Result<Value> {
        let spec = confine::spec(self.context, &args.spec)?;
        // The report would tell of a broken probes file only on standard error.
        ProbesFile::open(&spec.source.path, self.context.loader.encoding)?;
        Ok(json!(commands::lint::report(self.context, &[spec], &[])))
    }

    pub fn context(&self, args: &ContextArgs) -> Result<Value> {
        let wanted = Wanted { task: args.task.as_deref(), view: args.view, budget: args.budget };
        Ok(json!(brief(&confine::spec(self.context, &args.spec)?, &wanted)?))
    }

    pub fn task(&self, args: &TaskArgs) -> Result<Value> {
        let state: TaskStatus = args.state.parse().map_err(anyhow::Error::msg)?;
        let change = Change::new(state, args.reason.as_deref(), args.lesson.as_slice())?;
        let spec = confine::spec(self.context, &args.spec)?;
        Ok(commands::task::to_json(&spec, &task::update(&self.context.loader, &spec, &args.id, &change)?))
    }

    pub fn check(&self, args: CheckArgs) -> Result<Value> {
        let plan = self.context.lone_plan(confine::spec(self.context, &args.spec)?, false)?;
        if plan.criteria.is_empty() {
            return Err(Stop::nothing_to_do("there are no criteria to probe", "list them under `acceptance`"));
        }
        let output = match (args.output, args.path) {
            (Some(text), None) => Output::from(text),
            (None, Some(name)) => Output::read(&confine::path(self.context, &name)?, self.context.loader.encoding)?,
            _ => return Err(Stop::bad_input("there must be one output", "give either `output` or `path`")),
        };
        let case = choose_case(&plan, args.case.as_deref())?;
        let trials = [case.score(0, &Exchange { prompt: case.prompt(), output })];
        Ok(json!(RunJson::new(&Run::starting("check", Setup::default()), &trials)))
    }
}
