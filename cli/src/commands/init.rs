use std::num::NonZeroU16;

use specprobe_app::setup::{CiService, CiValue, InitRequest, NightlyJob};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::context::Context;
use crate::terminal::{self, say};

const EXAMPLES: &str = "\
Examples:
  specprobe init
  specprobe init --ci github --model openai:gpt-5-mini --judge openai:gpt-5 --repeats 3 \\
    --install-from https://git.example.com/tools/specprobe.git

A file that exists is never changed.";

/// Write a commented specprobe.toml here and, on request, a nightly CI job
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also write a nightly job for this service
    #[arg(long, value_name = "SERVICE", requires_all = ["model", "install_from"])]
    ci: Option<Service>,
    /// The model that the job tests
    #[arg(long, requires = "ci")]
    model: Option<CiValue>,
    /// The model that answers the job's questions [default: `judges` in specprobe.toml]
    #[arg(long, value_name = "MODEL", requires = "ci")]
    judge: Option<CiValue>,
    /// How many outputs the job asks for, for each case
    #[arg(long, value_name = "N", default_value = "1", requires = "ci")]
    repeats: NonZeroU16,
    /// The Git repository from which the job builds specprobe
    #[arg(long, value_name = "URL", requires = "ci")]
    install_from: Option<CiValue>,
    /// The job's spec file or folder
    #[arg(long, value_name = "PATH", default_value = "specs", requires = "ci")]
    specs: CiValue,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Service {
    Github,
    Gitlab,
}

pub fn run(Args { ci, model, judge, repeats, install_from, specs }: Args, context: &Context) -> Result<Status> {
    let service = ci.map(|service| match service {
        Service::Github => CiService::Github,
        Service::Gitlab => CiService::Gitlab,
    });
    let nightly =
        || Some(NightlyJob { service: service?, model: model?, judge, repeats, install_from: install_from?, specs });
    let outcome = context.init(InitRequest { nightly: nightly() })?;
    if context.json {
        terminal::json(&outcome);
    } else {
        outcome.written.iter().for_each(|&name| say(tr!(init_wrote_file, name)));
        outcome.kept.iter().for_each(|&name| say(tr!(init_kept_file, name)));
    }
    outcome.notices.iter().for_each(terminal::notice);
    Ok(Status::Done)
}
