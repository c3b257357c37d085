//! `specprobe mutate`.

use std::path::PathBuf;

use specprobe_app::coding::MutatePatchRequest;
use specprobe_app::mutate::MutateOutputRequest;
use specprobe_app::{Result, Status};

use crate::args::patterns::PatternArgs;
use crate::args::sandbox::SandboxArgs;
use crate::args::specs::CaseArgs;
use crate::args::values::share;
use crate::context::Context;
use crate::terminal;
use crate::views::mutation;

/// Test the probes: damage a passing output or patch, and see what they miss
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe mutate specs/review.yaml good-review.md --min-caught 60%
  specprobe mutate specs/paging.yaml --repo . --patch paging.patch --test pytest")]
pub struct Args {
    #[command(flatten)]
    chosen: CaseArgs,
    /// An output that passes: a file, a folder of files, or - for standard input
    #[arg(required_unless_present = "repo")]
    output: Option<PathBuf>,
    /// Exit 1 if less than this share of the damage is caught
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    min_caught: f64,
    #[command(flatten)]
    code: CodeArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Code")]
struct CodeArgs {
    /// Change the lines that --patch adds to this repository, in a sandboxed copy, and run its tests
    #[arg(long, value_name = "DIR", requires = "patch", conflicts_with = "output")]
    repo: Option<PathBuf>,
    /// A unified diff, such as `work` writes; it may be applied already
    #[arg(long, value_name = "FILE", requires = "repo")]
    patch: Option<PathBuf>,
    /// A shell line that runs the tests, beside the spec's command probes
    #[arg(long, value_name = "CMD", requires = "repo")]
    test: Option<String>,
    /// The most changes to try
    #[arg(long, value_name = "N", default_value_t = 50, requires = "repo")]
    max_mutants: usize,
    #[command(flatten)]
    patterns: PatternArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn run(Args { chosen, output, min_caught, code }: Args, context: &Context) -> Result<Status> {
    let CaseArgs { spec, case, constraints } = chosen;
    let Some((repo, patch)) = code.repo.zip(code.patch) else {
        let output = output.unwrap_or_default();
        return mutate_output(MutateOutputRequest { spec, case, constraints, output, min_caught }, context);
    };
    let (test, max_mutants) = (code.test, code.max_mutants);
    let (patterns, sandbox) = (code.patterns.into(), code.sandbox.into());
    let request =
        MutatePatchRequest { spec, case, constraints, repo, patch, test, patterns, sandbox, max_mutants, min_caught };
    mutate_patch(request, context)
}

fn mutate_output(request: MutateOutputRequest, context: &Context) -> Result<Status> {
    let outcome = context.mutate_output(request)?;
    if context.json {
        terminal::json(&mutation::output_json(&outcome.mutation));
    } else {
        mutation::print_output(&outcome.mutation);
    }
    Ok(outcome.status)
}

fn mutate_patch(request: MutatePatchRequest, context: &Context) -> Result<Status> {
    let outcome = context.mutate_patch(request)?;
    if context.json {
        terminal::json(&mutation::patch_json(&outcome));
    } else {
        mutation::print_patch(&outcome);
    }
    Ok(outcome.status)
}
