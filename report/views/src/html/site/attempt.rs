//! Trying one sentence on one output: the reading, the verdict and the evidence.

use askama::Template;
use specprobe_app::Result;
use specprobe_app::probes::{Explanation, TryOutcome, TryRequest};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Answer, ProbeKind, RubricProbe, Unscored, Verdict};

use crate::explanation::explained;
use crate::html::finding::grader;
use crate::html::frame::{Screen, Section};
use crate::html::links::Links;
use crate::html::transcript::{Block, Transcript};
use crate::text::line;

/// The prefix of a variable's name in the form and in the address.
pub const VARIABLE: &str = "var.";
/// In bytes.
const LONGEST_SHOWN: usize = 100_000;

#[derive(Template)]
#[template(path = "site/attempt.html")]
struct Page<'a> {
    request: &'a TryRequest,
    links: &'a Links,
    tried: Option<Result<Tried<'a>>>,
}

struct Tried<'a> {
    /// `None` until there is an output.
    verdict: Option<(Verdict, UiText)>,
    probes: Vec<(&'a RubricProbe, &'a Answer)>,
    explanation: Vec<UiText>,
    /// The address that tries a suggested wording, which code can check.
    suggestion: Option<String>,
    /// The output, if some of it is marked.
    marked: Vec<Block>,
}

/// `outcome` is `None` until there is a sentence.
pub fn screen(request: &TryRequest, outcome: Option<&Result<TryOutcome>>, links: &Links) -> Result<Screen> {
    let tried = outcome.map(|outcome| Ok(Tried::of(outcome.as_ref().map_err(Clone::clone)?, request, links)));
    Screen::new(Section::Try, tr!(site_try_title), &Page { request, links, tried })
}

impl<'a> Tried<'a> {
    fn of(TryOutcome { explanation, sample, trial }: &'a TryOutcome, request: &TryRequest, links: &Links) -> Self {
        let probes: Vec<_> = trial.outcomes().flat_map(|outcome| outcome.probes()).collect();
        let verdict = Verdict::of_all(probes.iter().map(|(_, answer)| answer.verdict));
        let needs_judge = probes.iter().any(|(_, answer)| answer.reason == Some(Unscored::NoJudge));
        let name = if verdict == Verdict::Unscored && needs_judge { "judge" } else { verdict.name() };
        let mut marked = Transcript::of(sample, trial, LONGEST_SHOWN).turns;
        marked.retain(|block| block.parts.len() > 1);
        let suggestion = match explanation {
            Explanation::Stopped { suggestion: Some(wording), .. } => {
                Some(links.to("/try", &[("criterion", wording), ("output", short(&request.output))]))
            }
            _ => None,
        };
        Self {
            verdict: (!request.output.is_empty()).then(|| (verdict, tr!(site_try_verdict, verdict = name))),
            explanation: explained(explanation, trial.rubric.language),
            probes,
            suggestion,
            marked,
        }
    }

    /// Returns the evidence of the probes that code answered or could not answer. A judge is not asked here.
    fn evidence(&self) -> Vec<String> {
        let answered = self.probes.iter().filter(|(_, answer)| answer.reason != Some(Unscored::NoJudge));
        answered.map(|(_, answer)| line(&answer.shown().to_string(), 1200)).collect()
    }

    fn has_question(&self) -> bool {
        self.probes.iter().any(|(probe, _)| probe.kind == ProbeKind::Question)
    }
}

/// Returns an output if it fits in an address.
fn short(output: &str) -> &str {
    if output.len() <= 2500 { output } else { "" }
}

impl Page<'_> {
    fn value(&self, name: &str) -> &str {
        self.request.vars.get(name).map_or("", |value| value.as_str())
    }

    fn examples(&self) -> [(String, String); 3] {
        [
            (tr!(site_try_example_length), tr!(site_try_example_reply)),
            (tr!(site_try_example_ban), tr!(site_try_example_reply)),
            (tr!(site_try_example_json), tr!(site_try_example_object)),
        ]
        .map(|(criterion, output)| (criterion.to_string(), output.to_string()))
        .map(|(criterion, output)| {
            (self.links.to("/try", &[("criterion", &criterion), ("output", &output)]), criterion)
        })
    }
}
