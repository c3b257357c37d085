//! One criterion's result on one output: its verdict, the evidence, and any label.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::Direction;
use specprobe_types::Template;
use specprobe_types::record::{
    Answer, LabelVerdict, Labelled, Outcome, ProbeKind, RubricCriterion, RubricProbe, Verdict,
};

use crate::text::line;
use crate::wording::{self, local_time, read_as, with_score};

/// The maximum width of the text in columns, since a variable may hold a whole document.
const TEXT_WIDTH: usize = 400;
const EVIDENCE_WIDTH: usize = 1200;
const PROBES_SHOWN: usize = 4;

pub struct Finding {
    /// Its position in the rubric.
    pub position: usize,
    pub criterion: String,
    /// The criterion's text, with the case's values filled in.
    pub text: String,
    pub is_must: bool,
    /// Whether the user wrote its probes, instead of the grammar deriving them from its text.
    pub is_custom: bool,
    pub verdict: Verdict,
    /// The verdict before any label.
    pub graded: Verdict,
    /// How it changed since the base.
    pub change: Option<Direction>,
    pub grounds: Vec<Ground>,
    pub label: Option<ShownLabel>,
}

/// What one probe found.
pub struct Ground {
    pub grader: UiText,
    pub evidence: String,
    /// What a probe that failed required.
    pub reading: Option<UiText>,
}

pub struct ShownLabel {
    pub sentence: UiText,
    pub note: String,
    pub overrides: bool,
    /// The opinion that gave it, as a form sends it.
    pub opinion: &'static str,
}

impl Finding {
    pub fn of(position: usize, outcome: Outcome) -> Self {
        let (criterion, graded) = (outcome.criterion, outcome.graded());
        let answers: Vec<_> = outcome.answers.iter().map(|answer| answer.graded().clone()).collect();
        let as_graded = Outcome { criterion, answers: &answers };
        let tells = |(_, answer): &(_, &Answer)| answer.verdict == graded || answer.verdict == Verdict::Unscored;
        let ground = |(probe, answer): (&RubricProbe, &Answer)| Ground {
            grader: grader(probe.kind),
            evidence: with_score(&line(&answer.shown().to_string(), EVIDENCE_WIDTH), answer),
            reading: as_graded.reading_for(answer).map(read_as),
        };
        let mut probes: Vec<_> = as_graded.probes().filter(tells).collect();
        probes.sort_by_key(|(_, answer)| answer.verdict != graded);
        Self {
            position,
            criterion: criterion.id.clone(),
            text: filled(criterion),
            is_must: criterion.must,
            is_custom: criterion.custom,
            verdict: outcome.verdict(),
            graded,
            change: None,
            grounds: probes.into_iter().take(PROBES_SHOWN).map(ground).collect(),
            label: outcome.label().map(ShownLabel::of),
        }
    }

    /// Lists the labels that a person can give, each with its form value, button text and shortcut key.
    pub fn opinions(&self) -> [(&'static str, UiText, char); 2] {
        let [pass, fail] = ["pass", "fail"];
        match self.graded {
            Verdict::Pass => [(pass, tr!(label_button_agree), 'a'), (fail, tr!(label_button_disagree), 'd')],
            Verdict::Fail => [(fail, tr!(label_button_agree), 'a'), (pass, tr!(label_button_disagree), 'd')],
            _ => [(pass, tr!(label_button_pass), 'p'), (fail, tr!(label_button_fail), 'f')],
        }
    }

    pub fn change_word(&self) -> Option<UiText> {
        self.change.map(|change| if change == Direction::Drop { tr!(page_badge_worse) } else { tr!(page_badge_better) })
    }

    pub fn has_opinion(&self, opinion: &str) -> bool {
        self.label.as_ref().is_some_and(|label| label.opinion == opinion)
    }

    pub fn note(&self) -> &str {
        self.label.as_ref().map_or("", |label| &label.note)
    }
}

impl ShownLabel {
    fn of(labelled: &Labelled) -> Self {
        let label = &labelled.label;
        let (by, time, overrides) = (&label.by, local_time(label.at), labelled.overrides());
        let opinion = match label.verdict {
            LabelVerdict::Pass => "pass",
            LabelVerdict::Fail => "fail",
            LabelVerdict::Unsure | LabelVerdict::Withdrawn => "unsure",
        };
        let sentence = match label.verdict.given() {
            Some(_) if overrides => tr!(page_label_overrides, by, time, verdict = opinion, was = labelled.was.name()),
            Some(_) => tr!(page_label_agrees, by, time),
            None => tr!(page_label_unsure, by, time),
        };
        Self { sentence, note: label.note.clone(), overrides, opinion }
    }
}

/// Writes a criterion with its case's values.
pub fn filled(criterion: &RubricCriterion) -> String {
    line(&Template(&wording::criterion(&criterion.text)).fill(&criterion.vars), TEXT_WIDTH)
}

/// Names who answers a kind of probe.
pub fn grader(kind: ProbeKind) -> UiText {
    match kind {
        ProbeKind::Check => tr!(page_grader_code),
        ProbeKind::Question => tr!(page_grader_judge),
        ProbeKind::Command | ProbeKind::Grader => tr!(page_grader_program),
    }
}
