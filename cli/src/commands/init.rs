use std::num::NonZeroU16;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use specprobe_app::{Status, settings};
use specprobe_formats::file::write_atomically;

use crate::context::Context;
use crate::terminal;

const SETTINGS: &str = include_str!("../../templates/init/specprobe.toml");
const SCRIPT: &str = include_str!("../../templates/init/nightly.sh");
const GITHUB: &str = include_str!("../../templates/init/github.yml");
const GITLAB: &str = include_str!("../../templates/init/gitlab.yml");
const GITLAB_FILE: &str = ".gitlab-ci.yml";
const GITLAB_INCLUDE: &str = ".gitlab/specprobe-nightly.yml";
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
    #[arg(long, requires = "ci", value_parser = literal)]
    model: Option<String>,
    /// The model that answers the job's questions [default: `judges` in specprobe.toml]
    #[arg(long, value_name = "MODEL", requires = "ci", value_parser = literal)]
    judge: Option<String>,
    /// How many outputs the job asks for, for each case
    #[arg(long, value_name = "N", default_value = "1", requires = "ci")]
    repeats: NonZeroU16,
    /// The Git repository from which the job builds specprobe
    #[arg(long, value_name = "URL", requires = "ci", value_parser = literal)]
    install_from: Option<String>,
    /// The job's spec file or folder
    #[arg(long, value_name = "PATH", default_value = "specs", requires = "ci", value_parser = literal)]
    specs: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Service {
    Github,
    Gitlab,
}

fn literal(text: &str) -> Result<String, &'static str> {
    let is_literal = !text.is_empty() && !text.contains(|c: char| c == '$' || c.is_control());
    if is_literal { Ok(text.into()) } else { Err("expected one line without `$`, which CI services would expand") }
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let mut files = vec![(settings::FILE, SETTINGS.to_owned())];
    let keys = key_variables(context, args.model.iter().chain(args.judges(context)));
    let has_other_pipeline =
        std::fs::read_to_string(GITLAB_FILE).is_ok_and(|text| !text.contains("specprobe-nightly:"));
    files.extend(args.ci.map(|service| match service {
        Service::Github => (".github/workflows/specprobe-nightly.yml", args.job(GITHUB, &keys)),
        Service::Gitlab => (if has_other_pipeline { GITLAB_INCLUDE } else { GITLAB_FILE }, args.job(GITLAB, &keys)),
    }));
    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (name, contents) in files {
        if Path::new(name).symlink_metadata().is_ok() {
            kept.push(name);
        } else {
            write_atomically(Path::new(name), contents.as_bytes())?;
            written.push(name);
        }
    }
    if context.json {
        terminal::json(&json!({"written": written, "kept": kept}));
    } else {
        written.iter().for_each(|name| terminal::say(format_args!("Wrote {name}")));
        kept.iter().for_each(|name| terminal::say(format_args!("Kept {name}, which exists already")));
    }
    if written.contains(&GITLAB_INCLUDE) {
        terminal::note(format!("add `include: {GITLAB_INCLUDE}` to {GITLAB_FILE}"));
    }
    if args.ci.is_some() && !keys.is_empty() {
        terminal::note(format!("give the job {} among the project's secrets", keys.join(" and ")));
    }
    if args.ci.is_some() && args.judges(context).is_empty() {
        terminal::note("the job has no judge; if a criterion needs one, set its SPECPROBE_JUDGE, or it will exit 3");
    }
    if args.ci.is_some() && !Path::new(&args.specs).exists() {
        terminal::warn(format!("the job's SPECS is `{}`, which does not exist here", args.specs));
    }
    Ok(Status::Done)
}

/// The variables that hold these models' keys.
fn key_variables<'a>(context: &Context, models: impl Iterator<Item = &'a String>) -> Vec<String> {
    let settings = &context.settings;
    let variable = |name: &String| {
        let named = settings.models.get(name);
        let usual = || specprobe_models::key_variable(named.map_or(name, |named| &named.model)).map(String::from);
        named.and_then(|named| named.key_env.clone()).or_else(usual)
    };
    let is_name = |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let mut variables: Vec<_> = models.filter_map(variable).filter(is_name).collect();
    variables.sort();
    variables.dedup();
    variables
}

impl Args {
    fn judges<'a>(&'a self, context: &'a Context) -> &'a [String] {
        self.judge.as_ref().map_or(&context.settings.judges, std::slice::from_ref)
    }

    /// A line that ends with a placeholder for several lines is repeated for each of them.
    fn job(&self, template: &str, keys: &[String]) -> String {
        let mut secrets: Vec<_> = keys.iter().map(|key| format!("{key}: ${{{{ secrets.{key} }}}}")).collect();
        secrets.push("NO_COLOR: \"1\"".into());
        let values = [
            ("@SCRIPT@", SCRIPT.into()),
            ("@SECRETS@", secrets.join("\n")),
            ("@VERSION@", env!("CARGO_PKG_VERSION").into()),
            ("@SPECS@", json!(self.specs).to_string()),
            ("@MODEL@", json!(self.model).to_string()),
            ("@JUDGE@", json!(self.judge.as_deref().unwrap_or_default()).to_string()),
            ("@REPEATS@", json!(self.repeats.to_string()).to_string()),
            ("@SOURCE@", json!(self.install_from).to_string()),
        ];
        let fill = |line: &str| match values.iter().find(|(placeholder, _)| line.contains(placeholder)) {
            Some((placeholder, value)) => value.lines().map(|part| line.replace(placeholder, part) + "\n").collect(),
            None => format!("{line}\n"),
        };
        template.lines().map(fill).collect()
    }
}
