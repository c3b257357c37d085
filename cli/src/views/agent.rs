//! Shows a coding agent's progress on standard error. Everything that the agent writes is untrusted text.

use console::{Style, style};
use specprobe_app::coding::{Checkpoint, CheckpointDecision, WorkEvent};
use specprobe_harness::testing::TestOutcome;
use specprobe_messages::tr;
use specprobe_types::record::{AgentStep, Verdict};

use crate::terminal::{line, mark, plain, tell};

const DIFF_LINES_SHOWN: usize = 400;

pub fn print_event(event: WorkEvent) {
    match event {
        WorkEvent::Try { of: ..=1, .. } => {}
        WorkEvent::Try { number, of } => tell(style(tr!(work_try_number, number, of)).for_stderr().bold()),
        WorkEvent::Step { number, step, tests } => print_step(number, &step, tests),
        WorkEvent::Paused(checkpoint) => print_checkpoint(&checkpoint),
    }
}

fn print_step(number: usize, step: &AgentStep, tests: Option<TestOutcome>) {
    let result = match (&step.refusal, tests) {
        (Some(refusal), _) => {
            format!("{} {}", style(tr!(work_refused_label)).for_stderr().yellow(), line(refusal, 120))
        }
        (_, Some(tests)) => {
            let verdict = if tests.is_pass() { Verdict::Pass } else { Verdict::Fail };
            format!("{} {}", mark(verdict).for_stderr(), line(&tests.evidence().to_string(), 120))
        }
        _ => String::new(),
    };
    let target = step.target.as_deref().map_or(String::new(), |target| line(target, 60) + "  ");
    let number = style(format!("{number:>3}")).for_stderr().dim();
    tell(format!("{number} {:<10}  {target}{result}", step.tool).trim_end());
}

/// Shows a checkpoint and asks what to do. Leaving the menu postpones the decision.
pub fn ask(checkpoint: &Checkpoint) -> CheckpointDecision {
    print_checkpoint(checkpoint);
    let choices = [
        (tr!(checkpoint_go_on), CheckpointDecision::GoOn),
        (tr!(checkpoint_accept), CheckpointDecision::Accept),
        (tr!(checkpoint_give_up), CheckpointDecision::GiveUp),
        (tr!(checkpoint_later), CheckpointDecision::Later),
    ];
    let menu = dialoguer::Select::new().with_prompt(tr!(checkpoint_question)).default(0);
    let chosen = menu.items(choices.iter().map(|(label, _)| label)).interact_opt();
    chosen.ok().flatten().map_or(CheckpointDecision::Later, |chosen| choices[chosen].1)
}

fn print_checkpoint(Checkpoint { patch, steps, changed_files, failures, allowed_attempts, remark }: &Checkpoint) {
    tell("");
    print_diff(patch);
    let (failed, allowed, steps, files) = (failures.len(), *allowed_attempts, *steps, *changed_files);
    let summary = tr!(checkpoint_summary, failed, allowed, steps, files);
    tell(format_args!("\n{} {summary}", style(tr!(checkpoint_label)).for_stderr().bold()));
    for (number, failure) in (1..).zip(failures) {
        tell(format_args!("  {number}. {}", line(failure, 300)));
    }
    if let Some(remark) = remark {
        tell(format_args!("  {}", tr!(checkpoint_remark, remark = line(remark, 300))));
    }
}

fn print_diff(patch: &str) {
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
    if let count @ 1.. = patch.lines().count().saturating_sub(DIFF_LINES_SHOWN) {
        tell(tr!(checkpoint_more_lines, count));
    }
}
