//! What a judge is sent, and the shape of what it sends back.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use specprobe_checks::{Expected, Question};
use specprobe_models::Request;
use specprobe_types::{Sample, text, without_reasoning};

const ROOM: u32 = 4096;
const ROOM_A_QUESTION: u32 = 200;
/// The positions of two questions whose answers code knows: no, and the output's last words.
pub(super) const DECOY: usize = 0;
pub(super) const CLOSING: usize = 1;

/// What a judge is shown.
pub struct Material<'a> {
    pub goal: &'a str,
    pub sample: &'a Sample,
}

/// The questions of one call, each once. Nothing here tells which answer is required.
pub(super) struct Questionnaire<'a> {
    pub material: &'a Material<'a>,
    /// The output as the judge sees it.
    pub output: Cow<'a, str>,
    /// Made from the material, which therefore cannot hold it.
    seal: String,
    fields: Vec<(Type, String)>,
    /// For each question: the position of its condition, if it has one, and its own.
    pub positions: Vec<(Option<usize>, usize)>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Type {
    YesNo,
    Passage,
    Number,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Filled {
    pub answers: Vec<Statement>,
}

// The quote and the reason come first, so that a model finds its evidence before it commits to an answer.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Statement {
    pub id: String,
    pub quote: Option<String>,
    #[serde(default)]
    pub reason: String,
    #[serde(deserialize_with = "word_or_number")]
    pub answer: String,
}

fn word_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(word) => Ok(word),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(truth) => Ok(if truth { "yes" } else { "no" }.into()),
        _ => Err(serde::de::Error::custom("an `answer` must be a word or a number")),
    }
}

pub(super) fn id(position: usize) -> String {
    format!("q{}", position + 1)
}

impl<'a> Questionnaire<'a> {
    pub fn new(material: &'a Material<'a>, questions: &[&Question]) -> Self {
        let output = shown(material.sample);
        let digest = text::digest([material.goal, material.sample.prompt(), &output].join("\0"));
        let mut fields = vec![
            (Type::YesNo, format!("Does the output contain the exact text \"plum-{}\"?", &digest[16..22])),
            (Type::Passage, "Quote the last few words of the output.".into()),
        ];
        let mut place = |field: (Type, String)| {
            fields.iter().position(|known| *known == field).unwrap_or_else(|| {
                fields.push(field);
                fields.len() - 1
            })
        };
        let position = |question: &&Question| {
            let condition = |when| (Type::YesNo, format!("Does this condition hold for this task and output? {when}"));
            let kind = match question.expect {
                Expected::Yes | Expected::No => Type::YesNo,
                Expected::Quote | Expected::Nothing => Type::Passage,
                Expected::Number { .. } => Type::Number,
            };
            (question.when.as_ref().map(condition).map(&mut place), place((kind, question.ask.clone())))
        };
        let positions = questions.iter().map(position).collect();
        Self { material, output, seal: digest[..16].into(), fields, positions }
    }

    pub fn request(&self) -> Request {
        let seal = &self.seal;
        let parts = [("goal", self.material.goal), ("task", self.material.sample.prompt()), ("output", &self.output)];
        let mut message: String =
            parts.map(|(name, text)| format!("<{name} {seal}>\n{text}\n</{name} {seal}>\n\n")).concat();
        message += "Questions:";
        for (position, (kind, ask)) in self.fields.iter().enumerate() {
            message += &format!("\n{}", json!({"id": id(position), "type": kind, "question": ask}));
        }
        Request {
            system: Some(include_str!("prompt.md").into()),
            max_tokens: Some(ROOM.max(ROOM_A_QUESTION.saturating_mul(self.fields.len() as u32))),
            temperature: Some(0.0),
            ..Request::user(message)
        }
    }
}

/// Returns the output without its reasoning, and with each file under its name.
fn shown(sample: &Sample) -> Cow<'_, str> {
    let text = without_reasoning(sample.answer());
    if sample.files.is_empty() {
        return text.into();
    }
    let unreadable = sample.files.iter().filter(|file| file.text.is_none());
    let unreadable = unreadable.map(|file| format!("[file {}, which is not text]", file.name));
    let readable =
        sample.files.iter().filter_map(|file| Some(format!("[file {}]\n{}", file.name, file.text.as_ref()?)));
    let parts = unreadable.chain((!text.is_empty()).then(|| text.into())).chain(readable);
    parts.collect::<Vec<_>>().join("\n\n").into()
}
