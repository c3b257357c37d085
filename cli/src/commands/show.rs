use console::style;
use specprobe_app::specs::show::{ShowRequest, ShownSpec};
use specprobe_app::{Result, Status};
use specprobe_formats::native;
use specprobe_messages::tr;
use specprobe_report::text::{line, plain};
use specprobe_types::{Criterion, Item, Spec, Task, TaskStatus};

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};
use crate::views::script;

const CASES_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(about = help!(help_show), after_help = help!(help_show_examples))]
pub struct Args {
    #[arg(help = help!(help_show_spec))]
    spec: String,
    #[arg(long, conflicts_with = "json", help = help!(help_show_yaml))]
    yaml: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let specs = context.show(ShowRequest { spec: args.spec, as_native: args.yaml })?;
    if context.json {
        terminal::json_lines(&specs);
    } else if args.yaml {
        let documents: Vec<_> = specs.iter().map(|shown| native::to_yaml(&shown.spec)).collect();
        say(documents.join("---\n").strip_suffix('\n').unwrap_or_default());
    } else {
        specs.iter().for_each(print);
    }
    Ok(Status::Done)
}

fn print(ShownSpec { spec, path }: &ShownSpec) {
    let language = spec.language();
    let draft = if spec.draft { language.pick(", draft", "，草稿") } else { "" };
    let place = format!("{}  {path} ({}{draft})", spec.id, spec.source.format.name());
    say(format_args!("{}\n{}", style(line(&spec.title, 200)).bold(), style(plain(&place)).dim()));
    let section = |english: &str, chinese: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            say(format_args!("\n{}", style(language.pick(english, chinese)).bold()));
            lines.iter().for_each(|text| say(format_args!("  {}", plain(text).replace('\n', "\n    "))));
        }
    };
    let items = |items: &[Item]| items.iter().map(|item| format!("- {item}")).collect();
    section("Goal", "目标", spec.goal.lines().map(String::from).collect());
    section("Inputs", "输入", items(&spec.inputs));
    section("Outputs", "输出", items(&spec.outputs));
    section("Constraints", "约束", items(&spec.constraints));
    section("Acceptance criteria", "验收标准", spec.acceptance.iter().map(criterion).collect());
    section("Risks", "风险", items(&spec.risks));
    section("Tasks", "任务", spec.tasks.iter().map(task).collect());
    let lines = |text: &Option<String>| text.iter().flat_map(|text| text.lines()).map(String::from).collect::<Vec<_>>();
    section("System prompt", "系统提示词", lines(&spec.system));
    section(
        "Prompt",
        "提示词",
        lines(&spec.prompt).into_iter().chain(spec.messages.iter().map(script::message)).collect(),
    );
    section("Tools", "工具", spec.tools.iter().map(|tool| format!("- {}", script::tool(tool))).collect());
    section("Schema of the reply", "回复结构", spec.reply_schema.iter().map(ToString::to_string).collect());
    section("Cases", "用例", cases(spec));
    say("");
}

fn criterion(criterion: &Criterion) -> String {
    let id = if criterion.has_explicit_id() { format!("[{}] ", criterion.id) } else { String::new() };
    let check = criterion.written_check().map(ToString::to_string).or(criterion.grader.clone());
    let check = check.map(|check| format!("  {check}")).unwrap_or_default();
    let text = format!("- {id}{}{check}", criterion.text);
    if criterion.must { tr!(show_must_criterion, criterion = text).to_string() } else { text }
}

fn task(task: &Task) -> String {
    let mark = match task.status {
        TaskStatus::Pending => ' ',
        TaskStatus::InProgress => '-',
        TaskStatus::Done => 'x',
        TaskStatus::Blocked => '!',
    };
    let depends_on =
        (!task.depends_on.is_empty()).then(|| tr!(task_depends_on, others = task.depends_on.join(", ")).to_string());
    let notes = depends_on
        .iter()
        .chain(&task.reason)
        .chain(&task.result)
        .chain(&task.lessons)
        .map(|note| format!("\n  - {note}"));
    format!("[{mark}] {} {}{}", task.id, task.name, notes.collect::<String>())
}

fn cases(spec: &Spec) -> Vec<String> {
    let shown = spec.cases.iter().take(CASES_SHOWN).map(|case| {
        let vars = case.vars.iter().map(|(name, value)| format!("{name}={value}"));
        let logged = case.dialogue().is_logged.then(|| spec.prompt_for(case));
        let about = logged.into_iter().chain(vars).chain(case.prompt.clone()).collect::<Vec<_>>().join(", ");
        let criteria = case.acceptance.iter().map(|own| format!("\n{}", criterion(own)));
        format!("- {}  {}{}", case.id, line(&about, 100), criteria.collect::<String>())
    });
    let more = spec.cases.len().saturating_sub(CASES_SHOWN);
    let rest = spec.language().pick(format!("… and {more} more"), format!("……另有 {more} 个"));
    shown.chain((more > 0).then_some(rest)).collect()
}
