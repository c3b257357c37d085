//! Showing criteria with their probes, and asking what to do with a proposal.

use std::io;

use console::{Alignment, pad_str, style};
use specprobe_app::Decision;
use specprobe_app::probes::{ProbedCriterion, ProbedSpec};
use specprobe_checks::Probe;
use specprobe_messages::{UiText, tr};
use specprobe_report::explanation::explained;
use specprobe_report::text::line;
use specprobe_running::examples::{Example, Mistake};
use specprobe_running::plan::Probed;
use specprobe_running::probes_file::Entry;
use specprobe_types::record::ProbeKind;
use specprobe_types::text::Language;

use crate::terminal::say;

/// The width of the longest name of a kind of probe.
const KIND_WIDTH: usize = 8;

/// Formats criteria and their probes. It caches the names of the probe kinds, which a listing repeats very often.
pub struct ProbePrinter {
    check: String,
    question: String,
    command: String,
    grader: String,
}

impl ProbePrinter {
    pub fn new() -> Self {
        let padded = |name: String| pad_str(&name, KIND_WIDTH, Alignment::Left, None).into_owned();
        Self {
            check: style(padded(tr!(probes_kind_check).into())).green().to_string(),
            question: style(padded(tr!(probes_kind_question).into())).yellow().to_string(),
            command: style(padded(tr!(probes_kind_command).into())).cyan().to_string(),
            grader: style(padded(tr!(probes_kind_grader).into())).blue().to_string(),
        }
    }

    pub fn print(&self, spec: &ProbedSpec) {
        let (id, title) = (style(line(&spec.id, 100)).bold(), style(line(&spec.title, 100)).dim());
        let describe = |it: &ProbedCriterion| {
            let explanation = it.explanation.iter().flat_map(|explanation| explained(explanation, spec.language));
            let explanation = explanation.map(|text| format!("    {}\n", style(line(&text.to_string(), 600)).dim()));
            self.criterion(&it.probed, it.proposal.as_deref(), &it.mistakes, spec.language)
                + "\n"
                + &explanation.collect::<String>()
        };
        say(format!("{id}  {title}\n{}", spec.criteria.iter().map(describe).collect::<String>()));
    }

    /// Describes a criterion with its probes, after an empty line.
    fn criterion(&self, probed: &Probed, proposal: Option<&Entry>, mistakes: &[Mistake], language: Language) -> String {
        let source =
            if probed.saved { language.pick(" (from the probes file)", "（来自探针文件）") } else { "" };
        let mut lines = vec![format!("\n  {}{}", line(&probed.criterion.text, 400), style(source).dim())];
        lines.extend(probed.probes.iter().map(|probe| self.probe(probe, language)));
        lines.extend(mistakes.iter().map(|mistake| format!("    {}", style(worded(mistake)).red())));
        if let Some(Entry { origin, probes, .. }) = proposal {
            let origin = line(origin.as_deref().unwrap_or("?"), 80);
            let heading =
                language.pick(format!("proposed by {origin}, not yet in use:"), format!("{origin} 的建议，尚未采用："));
            lines.push(format!("    {}", style(heading).magenta()));
            lines.extend(probes.iter().map(|probe| self.probe(probe, language)));
        }
        lines.join("\n")
    }

    fn probe(&self, probe: &Probe, language: Language) -> String {
        let kind = match probe.kind() {
            ProbeKind::Check => &self.check,
            ProbeKind::Question => &self.question,
            ProbeKind::Command => &self.command,
            ProbeKind::Grader => &self.grader,
        };
        format!("    {kind}  {}", line(&probe.describe(language), 600))
    }
}

fn worded(Mistake { example, failed_by }: &Mistake) -> UiText {
    let text = line(example.text(), 160);
    let example = match example {
        Example::Text(_) => tr!(example_once, text),
        Example::Repeated { times, .. } => tr!(example_repeated, text, times = *times),
    };
    match failed_by {
        Some(check) => tr!(mistake_fails_good, check = line(check, 200), example),
        None => tr!(mistake_passes_bad, example),
    }
}

/// Shows a proposal beside the probes in use, and asks the user to decide.
pub fn review(probed: &Probed, proposal: &Entry, mistakes: &[Mistake], language: Language) -> io::Result<Decision> {
    say(ProbePrinter::new().criterion(probed, Some(proposal), mistakes, language));
    let choices = [
        (tr!(proposal_choice_later), Decision::Later),
        (tr!(proposal_choice_accept), Decision::Accept),
        (tr!(proposal_choice_reject), Decision::Reject),
    ];
    let chosen = dialoguer::Select::new().items(choices.iter().map(|(name, _)| name)).default(0).interact_opt()?;
    Ok(chosen.map_or(Decision::Stop, |position| choices[position].1))
}
