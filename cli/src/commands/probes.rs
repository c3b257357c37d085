use std::path::Path;

use anyhow::Result;
use console::style;
use serde_json::{Value, json};
use specprobe_app::Status;
use specprobe_checks::Probe;
use specprobe_running::plan::{Plan, Probed};
use specprobe_running::probes_file::{Entry, ProbesFile};
use specprobe_types::Problem;
use specprobe_types::record::Kind;
use specprobe_types::text::Language;

use crate::context::Context;
use crate::specs::plans::Selection;
use crate::terminal::{self, line, say};
use crate::writing::proposals::{ProposalArgs, Waiting};

/// Show how each acceptance criterion is understood
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe probes specs/review.yaml
  specprobe probes specs/review.yaml --write    # saves specs/review.probes.yaml, to edit
  specprobe probes specs/review.yaml --model openai:gpt-5 --review")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Save the probes beside each spec as <spec>.probes.yaml, unless that file has been edited
    #[arg(long)]
    write: bool,
    /// Print what --write would save if there were no probes file yet
    #[arg(long, conflicts_with_all = ["write", "json"])]
    yaml: bool,
    #[command(flatten)]
    proposals: ProposalArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let constraints = args.selection.constraints;
    let mut paths = Vec::new();
    let (mut plans, mut exit) = (args.selection.plans(context)?, Status::Done);
    if args.proposals.changes_files() {
        exit = args.proposals.apply(context, &plans)?;
        if args.proposals.review || exit == Status::NothingToDo {
            return Ok(exit);
        }
        plans = context.plans(plans.into_iter().map(|plan| plan.spec).collect(), constraints)?;
    }
    let mut waiting = Waiting::default();
    for plan in plans {
        waiting.turn_to(context, &plan.spec)?;
        match (args.yaml, context.json) {
            (true, _) => {}
            (_, true) => print_json(&plan, &waiting),
            _ => print(&plan, &waiting),
        }
        if !plan.criteria.is_empty() {
            paths.push(plan.spec.source.path);
        }
    }
    paths.dedup();
    for path in &paths {
        if args.yaml {
            say(terminal::plain(renewed(context, path, ProbesFile::empty(path), constraints)?.to_yaml().trim_end()));
        } else if args.write {
            write(context, path, constraints).unwrap_or_else(|problem| context.report(&problem));
        }
    }
    Ok(exit)
}

/// Covers every spec of the file, also when only one of them was named.
fn renewed(
    context: &Context,
    spec_path: &Path,
    mut file: ProbesFile,
    constraints: bool,
) -> Result<ProbesFile, Problem> {
    let specs = context.loader.load(spec_path).into_iter().collect::<Result<_, _>>()?;
    let plans: Vec<_> = Plan::for_file(specs, &file, constraints).into_iter().collect::<Result<_, _>>()?;
    file.renew(&plans);
    Ok(file)
}

fn write(context: &Context, spec_path: &Path, constraints: bool) -> Result<(), Problem> {
    let file = ProbesFile::open(spec_path, context.loader.encoding)?;
    if file.is_edited() {
        return Err(Problem::new(file.path(), "has been edited, so it is left as it is")
            .help("`specprobe probes --yaml` prints fresh entries to copy from; delete the file to start again"));
    }
    let file = renewed(context, spec_path, file, constraints)?;
    file.save()?;
    terminal::note(format!("saved {}", context.display(file.path())));
    Ok(())
}

fn print_json(plan: &Plan, waiting: &Waiting) {
    let language = plan.spec.language();
    let listed = |probes: &[Probe]| -> Value {
        let fields =
            |probe: &Probe| json!({"kind": probe.kind(), "question": probe.describe(language), "definition": probe});
        probes.iter().map(fields).collect()
    };
    terminal::json_lines(plan.criteria.iter().map(|probed| {
        let proposal = waiting.of(&probed.criterion);
        json!({
            "spec": plan.spec.id,
            "criterion": probed.criterion.id,
            "text": probed.criterion.text,
            "saved": probed.saved,
            "probes": listed(&probed.probes),
            "proposal": proposal.map(|entry| json!({"origin": entry.origin, "probes": listed(&entry.probes)})),
        })
    }));
}

fn print(plan: &Plan, waiting: &Waiting) {
    let (id, title) = (style(line(&plan.spec.id, 100)).bold(), style(line(&plan.spec.title, 100)).dim());
    let language = plan.spec.language();
    let criteria = plan.criteria.iter().map(|probed| describe(probed, waiting.of(&probed.criterion), language));
    say(format!("{id}  {title}\n{}", criteria.map(|lines| lines + "\n").collect::<String>()));
}

/// A criterion with its probes, after an empty line.
pub fn describe(probed: &Probed, proposal: Option<&Entry>, language: Language) -> String {
    let source = if probed.saved { language.pick(" (from the probes file)", "（来自探针文件）") } else { "" };
    let mut lines = vec![format!("\n  {}{}", line(&probed.criterion.text, 400), style(source).dim())];
    lines.extend(probed.probes.iter().map(|probe| describe_probe(probe, language)));
    if let Some(Entry { origin, probes, .. }) = proposal {
        let origin = line(origin.as_deref().unwrap_or("?"), 80);
        let heading =
            language.pick(format!("proposed by {origin}, not yet in use:"), format!("{origin} 的建议，尚未采用："));
        lines.push(format!("    {}", style(heading).magenta()));
        lines.extend(probes.iter().map(|probe| describe_probe(probe, language)));
    }
    lines.join("\n")
}

fn describe_probe(probe: &Probe, language: Language) -> String {
    let kind = match probe.kind() {
        Kind::Check => style("check   ").green(),
        Kind::Question => style("question").yellow(),
        Kind::Command => style("command ").cyan(),
    };
    format!("    {kind}  {}", line(&probe.describe(language), 600))
}
