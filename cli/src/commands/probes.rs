use std::path::Path;

use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_library::Problem;
use specprobe_library::record::Kind;
use specprobe_probes::file::ProbesFile;
use specprobe_probes::plan::Plan;

use crate::context::Context;
use crate::exit::Exit;
use crate::plans::Selection;
use crate::terminal::{self, line, say};

/// Show how each acceptance criterion is understood
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe probes specs/review.yaml
  specprobe probes specs/review.yaml --write    saves specs/review.probes.yaml, to edit and commit")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Save the probes beside each spec as <spec>.probes.yaml, unless that file has been edited
    #[arg(long)]
    write: bool,
    /// Print what --write would save if there were no probes file yet
    #[arg(long, conflicts_with_all = ["write", "json"])]
    yaml: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let constraints = args.selection.constraints;
    let mut paths = Vec::new();
    for plan in args.selection.plans(context)? {
        match (args.yaml, context.json) {
            (true, _) => {}
            (_, true) => print_json(&plan),
            _ => print(&plan),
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
    Ok(Exit::Done)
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

fn print_json(plan: &Plan) {
    let language = plan.spec.language();
    terminal::json_lines(plan.criteria.iter().map(|probed| {
        let probes = probed
            .probes
            .iter()
            .map(|probe| json!({"kind": probe.kind(), "question": probe.describe(language), "definition": probe}));
        json!({
            "spec": plan.spec.id,
            "criterion": probed.criterion.id,
            "text": probed.criterion.text,
            "saved": probed.saved,
            "probes": probes.collect::<Vec<_>>(),
        })
    }));
}

fn print(plan: &Plan) {
    let language = plan.spec.language();
    say(format_args!("{}  {}", style(line(&plan.spec.id, 100)).bold(), style(line(&plan.spec.title, 100)).dim()));
    for probed in &plan.criteria {
        let source =
            style(if probed.saved { language.pick(" (from the probes file)", "（来自探针文件）") } else { "" }).dim();
        say(format_args!("\n  {}{source}", line(&probed.criterion.text, 400)));
        for probe in &probed.probes {
            let kind = match probe.kind() {
                Kind::Check => style("check   ").green(),
                Kind::Question => style("question").yellow(),
                Kind::Command => style("command ").cyan(),
            };
            say(format_args!("    {kind}  {}", line(&probe.describe(language), 600)));
        }
    }
    say("");
}
