//! The questions that a model asks about a request, and the user's answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_formats::yaml::{self, Node, Value};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request};
use specprobe_types::text::Language;
use specprobe_types::{Problem, Spec};

use super::choice::{self, Choice};
use super::template::template_section;
use super::worth::ComplexitySignals;
use crate::asking::ask;
use crate::edit::create_beside;
use crate::prompts::{self, today};
use crate::words::{one_line, pattern};

const FEWEST_QUESTIONS: usize = 3;
/// The limit on rounds of questions, and then the limit on questions in each round after the first.
const ROUNDS: usize = 3;
const FURTHER_QUESTIONS: usize = 5;
const LETTERS: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

/// Matches a numbered answer: `2. B`, `Q2: B`, `2、B` or `2B`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[Qq]?(\d{1,2})(?:\s*[.:)、：．）]\s*(\D.*|\s\d.*)|\s*([A-Za-z]))$"));
/// Matches a label such as `A.` that the model put on an option. It is removed, since we add our own.
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\(?[A-F](?:[.):]\s+|[、．）：]\s*)"));

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interview {
    pub request: String,
    pub restatement: String,
    pub questions: Vec<InterviewQuestion>,
    pub signs: ComplexitySignals,
    /// The number of rounds after the first.
    #[serde(default)]
    pub further_rounds: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InterviewQuestion {
    pub question: String,
    /// The options, by letter.
    pub options: BTreeMap<String, String>,
    /// The answer as it was typed.
    pub answer: Option<String>,
}

/// An answer chose a letter that its question does not offer.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct UnknownOption(String);

/// The contents of an answers file.
pub enum Answers {
    /// Questions that were asked before, with their answers.
    Saved(Interview),
    /// Answers without their questions, keyed by the number of the question that they will answer.
    Numbered(BTreeMap<usize, String>),
}

#[derive(Deserialize, JsonSchema)]
struct Asked {
    restatement: String,
    questions: Vec<AskedQuestion>,
    signs: ComplexitySignals,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct AskedQuestion {
    question: String,
    options: Vec<String>,
}

impl Interview {
    pub fn start(model: &dyn Model, request: &str, template: Option<&Spec>) -> Result<Self, AskError> {
        let language = Language::of(request);
        let values =
            [("request", request), ("template", &template_section(template, language)), ("today", &today(language))];
        let asked = ask(model, Request::user(prompts::QUESTIONS.fill(language, &values)), Asked::fault)?;
        Ok(Self {
            request: request.into(),
            restatement: one_line(&asked.restatement),
            questions: asked.questions.iter().map(AskedQuestion::lettered).collect(),
            signs: asked.signs,
            further_rounds: 0,
        })
    }

    pub fn has_rounds_left(&self) -> bool {
        self.further_rounds + 1 < ROUNDS
    }

    pub fn add_round(&mut self, questions: &[InterviewQuestion]) {
        self.questions.extend_from_slice(questions);
        self.further_rounds += 1;
    }

    /// Returns the follow-up questions in `asked` that are usable and have not been asked before.
    pub(super) fn unasked(&self, asked: &[AskedQuestion]) -> Vec<InterviewQuestion> {
        let is_new = |new: &InterviewQuestion| self.questions.iter().all(|old| old.question != new.question);
        let usable = asked.iter().filter(|asked| asked.is_usable()).map(AskedQuestion::lettered);
        usable.filter(is_new).take(FURTHER_QUESTIONS).collect()
    }

    /// Returns the questions that the user chose to leave open.
    pub(super) fn left_open(&self) -> impl Iterator<Item = &str> {
        self.questions.iter().filter(|asked| matches!(asked.chosen(), Ok(None))).map(|asked| asked.question.as_str())
    }

    /// Writes the questions and the answers so far to a new file beside `output`, which `--answers` can read.
    pub fn keep_beside(&self, output: &Path) -> Result<PathBuf, Problem> {
        create_beside(&output.with_extension(""), "answers.yaml", self.to_yaml().as_bytes())
    }

    pub fn to_yaml(&self) -> String {
        let header = prompts::ANSWERS_HEADER.fill(Language::of(&self.request), &[]);
        format!("# {header}\n{}", yaml::to_string(self).replace("answer: null\n", "answer:\n"))
    }

    /// Returns each answered question with its answer, in which options are written out in full.
    pub(super) fn answered(&self) -> impl Iterator<Item = (String, String)> {
        self.questions.iter().filter_map(|asked| asked.chosen().ok()?.map(|said| (asked.in_full(&said), said)))
    }
}

impl InterviewQuestion {
    /// Returns the question, adding its options if the answer mentions one, as in "B but shorter".
    fn in_full(&self, said: &str) -> String {
        if !said.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| self.options.contains_key(&word.to_uppercase()))
        {
            return self.question.clone();
        }
        let options: Vec<_> = self.options.iter().map(|(letter, option)| format!("{letter}: {option}")).collect();
        format!("{} ({})", self.question, options.join("; "))
    }

    /// Returns the text of the chosen options, followed by any remark of the user's. Returns `None` if the question was
    /// left open.
    pub fn chosen(&self) -> Result<Option<String>, UnknownOption> {
        let Some(typed) = self.answer.as_deref().map(one_line).filter(|typed| !typed.is_empty()) else {
            return Ok(None);
        };
        let Some(Choice { places, remark }) = choice::read(&typed, self.options.len()) else { return Ok(Some(typed)) };
        let option = |place: usize| {
            let letter = char::from(b'A' + place as u8).to_string();
            self.options.get(&letter).cloned().ok_or(UnknownOption(letter))
        };
        match places.into_iter().map(option).collect::<Result<Vec<_>, _>>() {
            Ok(chosen) => Ok(Some([chosen, remark.lines().map(String::from).collect()].concat().join("; "))),
            Err(_) if !remark.is_empty() => Ok(Some(typed)),
            Err(unknown) => Err(unknown),
        }
    }
}

impl UnknownOption {
    pub fn message(&self) -> UiText {
        tr!(interview_no_such_option, letter = &self.0)
    }
}

impl AskedQuestion {
    fn is_usable(&self) -> bool {
        (2..=LETTERS.len()).contains(&self.options.len())
            && self.options.iter().chain([&self.question]).all(|text| !text.trim().is_empty())
    }

    fn lettered(&self) -> InterviewQuestion {
        let option = |(&letter, text): (&&str, &String)| (letter.into(), one_line(&LABEL.replace(text, "")));
        let options = LETTERS.iter().zip(&self.options).map(option).collect();
        InterviewQuestion { question: one_line(&self.question), options, answer: None }
    }
}

impl Asked {
    fn fault(&self) -> Option<UiText> {
        if self.restatement.trim().is_empty() {
            Some(tr!(reply_field_empty, field = "restatement"))
        } else if self.questions.len() < FEWEST_QUESTIONS {
            Some(tr!(reply_too_few_questions, count = FEWEST_QUESTIONS))
        } else {
            self.questions.iter().any(|asked| !asked.is_usable()).then(|| tr!(reply_question_unusable))
        }
    }
}

impl Answers {
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let text = file::read(path, encoding, DOCUMENT_LIMIT)?;
        if text.lines().any(|line| line.starts_with("questions:")) {
            return yaml::from_str(path, &text).map(Self::Saved);
        }
        let mut lines: Vec<_> = match yaml::documents(path, &text).pop() {
            Some(Ok(Node { value: Value::List(items), .. })) => items.iter().map(Node::to_text).collect(),
            _ => text
                .split(['\r', '\n'])
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .map(Into::into)
                .collect(),
        };
        if let [only] = &lines[..] {
            let parts: Vec<_> =
                only.split([' ', '\t', ',', ';', '，', '、', '；']).filter(|part| !part.is_empty()).collect();
            if parts
                .iter()
                .all(|part| part.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').chars().count() == 1)
            {
                lines = parts.into_iter().map(String::from).collect();
            }
        }
        let mut answers = BTreeMap::new();
        let mut number = 0;
        for line in &lines {
            let numbered = NUMBERED.captures(line);
            number = numbered.as_ref().and_then(|found| found[1].parse().ok()).unwrap_or(number + 1);
            let answer =
                numbered.and_then(|found| found.get(2).or(found.get(3))).map_or(&line[..], |found| found.as_str());
            if answers.insert(number, answer.trim().into()).is_some() {
                return Err(Problem::new(path, tr!(answers_repeat_question, number)));
            }
        }
        if answers.is_empty() {
            return Err(Problem::new(path, tr!(answers_file_empty)).help(tr!(answers_file_empty_help)));
        }
        Ok(Self::Numbered(answers))
    }
}
