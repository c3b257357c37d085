use specprobe_app::probes::{ProbesFileRequest, ProbesRequest, ProposalOptions, Resolution};
use specprobe_app::{Result, Status};
use specprobe_report::text::plain;

use crate::args::specs::Selection;
use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};
use crate::views::probes::ProbePrinter;

#[derive(clap::Args)]
#[command(about = help!(help_probes), after_help = help!(help_probes_examples))]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, help = help!(help_probes_write))]
    write: bool,
    #[arg(long, conflicts_with_all = ["write", "json"], help = help!(help_probes_yaml))]
    yaml: bool,
    #[arg(long, conflicts_with = "yaml", help = help!(help_probes_explain))]
    explain: bool,
    #[command(flatten)]
    proposals: ProposalArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = help!(help_heading_proposals_by_a_model))]
struct ProposalArgs {
    #[arg(long, conflicts_with_all = ["write", "yaml", "reject"], help = help!(help_probes_model))]
    model: Option<String>,
    #[arg(long, group = "decision", conflicts_with_all = ["yaml", "json"], help = help!(help_probes_review))]
    review: bool,
    #[arg(long, group = "decision", help = help!(help_probes_accept))]
    accept: bool,
    #[arg(long, group = "decision", help = help!(help_probes_reject))]
    reject: bool,
    #[arg(long, value_name = "TEXT", help = help!(help_probes_criterion))]
    criterion: Option<String>,
}

impl From<ProposalArgs> for ProposalOptions {
    fn from(ProposalArgs { model, review, accept, reject, criterion }: ProposalArgs) -> Self {
        let flags = [(review, Resolution::Review), (accept, Resolution::AcceptAll), (reject, Resolution::RejectAll)];
        let resolution = flags.into_iter().find_map(|(is_set, resolution)| is_set.then_some(resolution));
        Self { model, resolution, criterion }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Selection { specs, constraints } = args.selection;
    let outcome = context.probes(ProbesRequest {
        specs,
        constraints,
        explain: args.explain,
        proposals: args.proposals.into(),
    })?;
    match (args.yaml, context.json) {
        (true, _) => {}
        (_, true) => terminal::json_lines(outcome.rows()),
        _ => {
            let printer = ProbePrinter::new();
            outcome.specs.iter().for_each(|spec| printer.print(spec));
        }
    }
    let status = outcome.status;
    for file in outcome.files() {
        let request = ProbesFileRequest { file, constraints };
        if args.yaml {
            say(plain(context.fresh_probes(request)?.trim_end()));
        } else if args.write {
            context.save_probes(request)?;
        }
    }
    Ok(status)
}
