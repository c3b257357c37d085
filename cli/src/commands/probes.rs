use specprobe_app::probes::{ProbesFileRequest, ProbesRequest, ProposalOptions, Resolution};
use specprobe_app::{Result, Status};
use specprobe_report::text::plain;

use crate::args::specs::Selection;
use crate::context::Context;
use crate::terminal::{self, say};
use crate::writing::probes::ProbePrinter;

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

#[derive(clap::Args)]
#[command(next_help_heading = "Proposals by a model")]
struct ProposalArgs {
    /// Have this model propose checks or sharper questions for each criterion that needs a judge
    #[arg(long, conflicts_with_all = ["write", "yaml", "reject"])]
    model: Option<String>,
    /// Go through the waiting proposals, accepting or rejecting each
    #[arg(long, group = "decision", conflicts_with_all = ["yaml", "json"])]
    review: bool,
    /// Accept the waiting proposals
    #[arg(long, group = "decision")]
    accept: bool,
    /// Delete the waiting proposals
    #[arg(long, group = "decision")]
    reject: bool,
    /// Propose or decide only for the criteria that have this id or these words
    #[arg(long, value_name = "TEXT")]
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
    let outcome = context.probes(ProbesRequest { specs, constraints, proposals: args.proposals.into() })?;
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
