//! The terminal as the host of a job: it prints events, draws progress and asks for consent.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use specprobe_app::coding::{Checkpoint, CheckpointDecision};
use specprobe_app::writing::InterviewQuestion;
use specprobe_app::{Consent, Decision, Event, Host, Notice, Progress, Unit};
use specprobe_messages::{UiText, plain, tr};
use specprobe_running::examples::Mistake;
use specprobe_running::plan::Probed;
use specprobe_running::probes_file::Entry;
use specprobe_types::text::Language;

use crate::terminal;
use crate::views::{agent, interview, probes};

/// After this many problems, further ones are printed without their help line.
const PROBLEMS_WITH_HELP: usize = 5;

#[derive(Default)]
pub struct TerminalHost {
    problems: AtomicUsize,
    /// The progress bar. It is drawn only on a terminal, and cleared when dropped.
    bar: Mutex<Option<ProgressBar>>,
}

impl Host for TerminalHost {
    fn event(&self, event: Event) {
        match event {
            Event::Notice(notice) => self.print(&notice),
            Event::Problem(problem) => {
                let earlier = self.problems.fetch_add(1, Ordering::Relaxed);
                self.print(&Notice::error(problem.located(), problem.help.filter(|_| earlier < PROBLEMS_WITH_HELP)));
            }
            Event::Progress(progress) => self.draw(&progress),
            Event::ProgressEnded => *self.bar() = None,
            Event::Work(event) => agent::print_event(event),
            Event::Interview(event) => interview::print(&event),
            Event::Unsaved(text) => terminal::say(plain(&text)),
        }
    }

    fn checkpoint(&self, checkpoint: &Checkpoint) -> Option<CheckpointDecision> {
        terminal::can_ask().then(|| agent::ask(checkpoint))
    }

    /// Sends all of the command's output to standard error, so that it cannot corrupt `--json` output.
    #[expect(clippy::disallowed_methods, reason = "the child writes to the stream itself")]
    fn attach(&self, command: &mut Command) {
        command.stdin(Stdio::inherit()).stdout(io::stderr()).stderr(Stdio::inherit());
    }

    fn approve(&self, request: &UiText) -> Consent {
        if !terminal::can_ask() {
            return Consent::NobodyToAsk;
        }
        terminal::warn(request.clone());
        if terminal::confirm(tr!(consent_question)) { Consent::Given } else { Consent::Refused }
    }

    fn can_ask(&self) -> bool {
        terminal::can_ask()
    }

    fn answer(&self, number: usize, question: &InterviewQuestion, language: Language) -> io::Result<Option<String>> {
        interview::ask(number, question, language)
    }

    fn review(
        &self,
        current: &Probed,
        proposal: &Entry,
        mistakes: &[Mistake],
        language: Language,
    ) -> io::Result<Decision> {
        probes::review(current, proposal, mistakes, language)
    }
}

impl TerminalHost {
    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn print(&self, notice: &Notice) {
        match &*self.bar() {
            Some(bar) => bar.suspend(|| terminal::notice(notice)),
            None => terminal::notice(notice),
        }
    }

    fn draw(&self, progress: &Progress) {
        let mut bar = self.bar();
        let bar = bar.get_or_insert_with(|| new_bar(progress));
        if !bar.is_hidden() {
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            progress.remark.iter().for_each(|remark| bar.set_message(remark.to_string()));
        }
    }
}

fn new_bar(Progress { stage, unit, total, .. }: &Progress) -> ProgressBar {
    let bar = ProgressBar::new(*total).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        return bar;
    }
    let time_left = tr!(progress_time_left, time = "{eta}");
    let template = match unit {
        Unit::Items => format!("{{prefix}} {{bar:30.cyan/dim}} {{pos}}/{{len}} {time_left} {{wide_msg}}"),
        Unit::Bytes => format!("{{prefix}} {{bar:30.cyan/dim}} {{bytes}}/{{total_bytes}} {time_left}"),
        Unit::Unknown => "{prefix} {spinner} {wide_msg}".into(),
    };
    bar.set_style(ProgressStyle::with_template(&template).expect("the template is valid"));
    bar.set_prefix(stage.to_string());
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
