use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_library::record::Kind;
use specprobe_probes::plan::Plan;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::{self, line, say};

/// Show how each acceptance criterion is understood
#[derive(clap::Args)]
pub struct Args {
    /// Spec files, folders, or ids in the library
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    for plan in context.plans(&args.specs)? {
        if context.json { print_json(&plan) } else { print(&plan) }
    }
    Ok(Exit::Done)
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
            "stale": probed.stale,
            "probes": probes.collect::<Vec<_>>(),
        })
    }));
}

fn print(plan: &Plan) {
    let language = plan.spec.language();
    say(format_args!("{}  {}", style(line(&plan.spec.id, 100)).bold(), style(line(&plan.spec.title, 100)).dim()));
    for probed in &plan.criteria {
        say(format_args!("\n  {}", line(&probed.criterion.text, 400)));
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
