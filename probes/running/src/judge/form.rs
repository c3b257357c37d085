//! What a judge is sent. All that a spec's outputs share comes first, so that a provider can cache it.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::json;
use specprobe_checks::Expected;
use specprobe_models::Request;
use specprobe_types::text;

use super::basis::instruction;
use super::counts::counts;
use super::inquiry::Inquiry;
use super::material::{Material, Part};
use super::reply::schema;

const ROOM: u32 = 4096;
const ROOM_A_QUESTION: u32 = 200;
/// Marks the parts of any material that does not hold it.
const USUAL_SEAL: &str = "5f0c6e";
/// The positions of two questions whose answers code knows: no, and the output's last words.
pub(super) const DECOY: usize = 0;
pub(super) const CLOSING: usize = 1;

const PARTS_INSTRUCTION: &str = r#"You may quote another marked part: after "quote", add "part", its name or null."#;
const SECOND_TRY: &str = "An earlier reply gave no verdict. Answer every question, and copy each quote exactly.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// Shows the parts that the questions seem to need.
    First,
    /// Shows every part.
    Second,
    /// Shows every part, and is never followed by another call.
    Only,
}

/// The questions of one call, each once, with what they are about. Nothing here tells which answer is required.
pub(super) struct Questionnaire<'a> {
    pub inquiries: &'a [Inquiry<'a>],
    /// For each inquiry: the position of its condition, if it has one, and its own.
    pub positions: Vec<(Option<usize>, usize)>,
    /// The parts as the judge sees them.
    pub shown: Vec<(Part, Cow<'a, str>)>,
    pub withheld: Vec<Part>,
    material: &'a Material<'a>,
    pub round: Round,
    /// No part holds it, so none can forge a mark.
    seal: String,
    fields: Vec<(Type, String)>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Type {
    YesNo,
    Passage,
    Number,
}

pub(super) fn id(position: usize) -> String {
    format!("q{}", position + 1)
}

impl<'a> Questionnaire<'a> {
    pub fn new(material: &'a Material<'a>, inquiries: &'a [Inquiry<'a>], round: Round) -> Self {
        let is_shown =
            |(part, _): &(Part, _)| round != Round::First || inquiries.iter().any(|inquiry| inquiry.may_need(*part));
        let (mut shown, withheld): (Vec<_>, Vec<_>) = material.parts().into_iter().partition(is_shown);
        let texts = || shown.iter().map(|(_, text)| &**text);
        let seal = match texts().any(|text| text.contains(USUAL_SEAL)) {
            true => text::fingerprint(texts().collect::<Vec<_>>().join("\0")),
            false => USUAL_SEAL.into(),
        };

        let mut fields = vec![
            (Type::YesNo, format!("Does the output contain \"plum-{seal}\"?")),
            (Type::Passage, "Quote the output's last words.".into()),
        ];
        let mut place = |field: (Type, String)| {
            fields.iter().position(|known| *known == field).unwrap_or_else(|| {
                fields.push(field);
                fields.len() - 1
            })
        };
        let position = |inquiry: &Inquiry| {
            let lead = inquiry.language.pick("Is this the case here? ", "这里是否属于以下情况：");
            let condition = inquiry.when.as_ref().map(|when| place((Type::YesNo, format!("{lead}{when}"))));
            let kind = match inquiry.expect {
                Expected::Yes | Expected::No => Type::YesNo,
                Expected::Quote | Expected::Nothing => Type::Passage,
                Expected::Number { .. } => Type::Number,
            };
            (condition, place((kind, inquiry.text.clone())))
        };
        let positions: Vec<_> = inquiries.iter().map(position).collect();
        if let Some((_, task)) = shown.iter_mut().find(|(part, _)| *part == Part::Task) {
            *task = without_requirements(task, inquiries, &positions).into();
        }
        let withheld = withheld.into_iter().map(|(part, _)| part).collect();
        Self { inquiries, positions, shown, withheld, material, round, seal, fields }
    }

    /// Returns how many answers a reply must have.
    pub fn answers(&self) -> usize {
        self.fields.len()
    }

    pub fn request(&self) -> Request {
        let question = |(position, (kind, ask)): (usize, &(Type, String))| {
            json!({"id": id(position), "type": kind, "question": ask}).to_string()
        };
        let seal = &self.seal;
        let marked = |(part, text): &(Part, Cow<str>)| format!("<{0} {seal}>\n{text}\n</{0} {seal}>", part.name());
        let lines = ["Questions:".into()].into_iter().chain(self.fields.iter().enumerate().map(question));
        let lines: Vec<_> = lines.chain(self.shown.iter().map(marked)).chain(self.notes()).collect();

        let has_parts = self.inquiries.iter().any(|inquiry| inquiry.when.is_some())
            || self.shown.iter().any(|(part, _)| !matches!(part, Part::Goal | Part::Task | Part::Output));
        let system = [include_str!("prompt.md"), if has_parts { PARTS_INSTRUCTION } else { "" }].concat();
        Request {
            system: Some(system.trim_end().into()),
            schema: Some(schema(has_parts)),
            max_tokens: Some(ROOM.max(ROOM_A_QUESTION.saturating_mul(self.answers() as u32))),
            temperature: Some(0.0),
            ..Request::user(lines.join("\n"))
        }
    }

    /// Returns what code knows and the judge could not: counts, the results of checks, and what is not shown.
    fn notes(&self) -> Vec<String> {
        let texts = || self.inquiries.iter().flat_map(Inquiry::texts);
        let mut notes = counts(self.material.sample, texts());
        for (inquiry, &(_, position)) in self.inquiries.iter().zip(&self.positions) {
            let found = inquiry.checks.iter().map(|(check, holds)| format!("code found {} {holds}.", json!(check)));
            let compared = inquiry.against.map(|basis| instruction(basis, &inquiry.expect, self.material));
            for note in found.chain(compared) {
                let note = format!("For {}, {note}", id(position));
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        let has_tools = self.shown.iter().any(|(part, _)| *part == Part::Tools);
        if !has_tools && texts().any(|text| Part::Tools.is_named_in(text)) {
            notes.push("Whether tools were called was not recorded.".into());
        }
        if !self.withheld.is_empty() {
            let names: Vec<_> = self.withheld.iter().map(|part| part.name()).collect();
            notes.push(format!("Not shown: {}. Answer \"unsure\" where you need that.", names.join(", ")));
        }
        notes.extend((self.round == Round::Second).then(|| SECOND_TRY.into()));
        notes
    }
}

/// Puts a question's id in place of each list item of a task that only repeats it, as the default prompt's items do.
fn without_requirements(task: &str, inquiries: &[Inquiry], positions: &[(Option<usize>, usize)]) -> String {
    let shortened = |line: &str| {
        let item = line.strip_prefix("- ")?;
        let index = inquiries.iter().position(|inquiry| inquiry.is_requirement && inquiry.text == item)?;
        Some(format!("- ({})", id(positions[index].1)))
    };
    task.split('\n').map(|line| shortened(line).map_or(line.into(), Cow::Owned)).collect::<Vec<_>>().join("\n")
}
