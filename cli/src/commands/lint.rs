use console::style;
use rayon::prelude::*;
use specprobe_app::specs::lint::{LintOutcome, LintRequest, LocatedDiagnostic};
use specprobe_app::{Result, Status};
use specprobe_lint::{Coverage, RULES, Rule, SourceText};
use specprobe_messages::{UiText, tr};
use specprobe_types::text::Language;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};
use crate::views::snippet;

#[derive(clap::Args)]
#[command(about = help!(help_lint), after_help = help!(help_lint_examples))]
pub struct Args {
    #[arg(required_unless_present = "explain", value_name = "SPEC", help = help!(help_lint_specs))]
    specs: Vec<String>,
    #[arg(long, value_name = "CODE", value_parser = rule, conflicts_with = "specs", help = help!(help_lint_explain))]
    explain: Option<&'static Rule>,
    #[arg(long, value_name = "CODE", value_parser = rule, value_delimiter = ',', help = help!(help_lint_allow))]
    allow: Vec<&'static Rule>,
}

fn rule(name: &str) -> Result<&'static Rule, UiText> {
    let listed = || RULES.iter().map(|rule| format!("\n  {} {}", rule.code, rule.name)).collect::<String>();
    Rule::named(name).ok_or_else(|| tr!(lint_unknown_rule, rules = listed()))
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    if let Some(rule) = args.explain {
        if context.json {
            terminal::json(rule);
        } else {
            say(format_args!("{} {}\n\n{}\n\n{}", style(rule.code).bold(), rule.name, rule.english, rule.chinese));
        }
        return Ok(Status::Done);
    }
    let allow = args.allow.iter().map(|rule| rule.code.into()).collect();
    let outcome = context.lint(LintRequest { specs: args.specs, allow })?;
    if context.json {
        terminal::json(&outcome);
    } else {
        let files = outcome.diagnostics.par_chunk_by(|a, b| a.path == b.path);
        files.flat_map_iter(draw).collect::<Vec<_>>().iter().for_each(|drawn| say(format_args!("{drawn}\n")));
        say(summary(&outcome));
    }
    Ok(outcome.status)
}

/// Draws the diagnostics of one file.
fn draw(of_file: &[LocatedDiagnostic]) -> impl Iterator<Item = String> {
    let source = SourceText::new(&of_file[0].source);
    of_file.iter().map(move |found| snippet::draw(&found.diagnostic, &found.path, &source, found.language))
}

fn summary(&LintOutcome { specs, errors, warnings, criteria, ref diagnostics, language, .. }: &LintOutcome) -> String {
    let faults = match diagnostics.first() {
        None => tr!(lint_no_faults, specs),
        Some(first) => tr!(lint_faults, errors, warnings, specs, code = first.diagnostic.code),
    };
    let total = criteria.total();
    let coverage = match criteria {
        Coverage { code, both: 0, judge: 0 } => tr!(lint_code_settles_all, code, total),
        Coverage { code, both: 0, .. } => tr!(lint_code_settles_some, code, total),
        Coverage { code, both, .. } => tr!(lint_code_settles_parts, code, total, both),
    };
    // If all the specs are Chinese, the summary is in Chinese to match their diagnostics.
    let language = language.pick(Language::of_interface(), Language::Chinese);
    [faults, coverage].map(|line| line.in_language(language)).join("\n")
}
