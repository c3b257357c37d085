//! Coding work as a person watches it. All of it goes to standard error, and none of it is trusted text.

use anyhow::Result;
use console::{Style, style};
use specprobe_harness::work::{ATTEMPTS, Progress};
use specprobe_types::record::Verdict;

use crate::terminal::{can_ask, counted, line, mark, plain, tell};

const DIFF_LINES_SHOWN: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    GoOn,
    Accept,
    GiveUp,
}

/// The latest step.
pub fn step(progress: &Progress) {
    let Some(step) = progress.ledger.steps.last() else { return };
    let failure = progress.findings.iter().find(|finding| !finding.is_pass());
    let result = match (&step.refusal, step.tool.as_str(), failure) {
        (Some(refusal), _, _) => format!("{} {}", style("refused:").for_stderr().yellow(), line(refusal, 120)),
        (_, "run_tests", Some(failure)) => {
            format!("{} {}", mark(Verdict::Fail).for_stderr(), line(failure.evidence(), 120))
        }
        (_, "run_tests", None) => {
            format!("{} {}", mark(Verdict::Pass).for_stderr(), line(progress.findings[0].evidence(), 120))
        }
        _ => String::new(),
    };
    let target = step.target.as_deref().map_or(String::new(), |target| line(target, 60) + "  ");
    let number = style(format!("{:>3}", progress.ledger.steps.len())).for_stderr().dim();
    tell(format!("{number} {:<10}  {target}{result}", step.tool).trim_end());
}

/// What a person needs in order to decide: the diff, then a summary.
pub fn checkpoint(progress: &Progress, patch: &str) {
    tell("");
    for text in patch.lines().take(DIFF_LINES_SHOWN) {
        let look = match text.get(..1) {
            _ if text.starts_with("--- ") || text.starts_with("+++ ") => Style::new().bold(),
            Some("+") => Style::new().green(),
            Some("-") => Style::new().red(),
            Some("@") => Style::new().cyan(),
            _ => Style::new(),
        };
        tell(look.for_stderr().apply_to(console::truncate_str(&plain(text), 300, "…")));
    }
    if let hidden @ 1.. = patch.lines().count().saturating_sub(DIFF_LINES_SHOWN) {
        tell(format!("… and {}", counted(hidden, "more line")));
    }
    tell(format!(
        "\n{} {} of {ATTEMPTS} attempts failed, after {} with {} changed.",
        style("Checkpoint:").for_stderr().bold(),
        progress.attempts.len(),
        counted(progress.ledger.steps.len(), "step"),
        counted(progress.edits.len(), "file"),
    ));
    for (number, failure) in (1..).zip(&progress.attempts) {
        tell(format!("  {number}. {}", line(failure, 300)));
    }
    if let Some(remark) = progress.remark() {
        tell(format!("  The model said: {}", line(remark, 300)));
    }
}

/// Nothing if there is nobody to ask, or they leave it for later.
pub fn ask() -> Result<Option<Decision>> {
    if !can_ask() {
        return Ok(None);
    }
    let choices = [
        ("Go on to the last attempt", Some(Decision::GoOn)),
        ("Accept the patch, though tests fail", Some(Decision::Accept)),
        ("Give up", Some(Decision::GiveUp)),
        ("Decide later", None),
    ];
    let menu = dialoguer::Select::new().with_prompt("Your choice").items(choices.map(|(label, _)| label)).default(0);
    Ok(menu.interact_opt()?.and_then(|chosen| choices[chosen].1))
}
