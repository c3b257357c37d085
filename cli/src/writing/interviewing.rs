//! Putting a model's questions to the user, and keeping the answers safe until there is a draft.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use specprobe_authoring::draft::{Interview, InterviewQuestion};
use specprobe_formats::file;
use specprobe_types::text::Language;

use crate::terminal::{self, counted, plain, tell};

/// The file that holds an interview while it goes on, so that neither a failure nor Ctrl-C loses an answer.
pub struct Notes {
    pub path: PathBuf,
}

impl Notes {
    pub fn start(interview: &Interview, output: &Path) -> Result<Self> {
        Ok(Self { path: interview.keep_beside(output)? })
    }

    pub fn update(&self, interview: &Interview) -> Result<()> {
        Ok(file::write_atomically(&self.path, interview.to_yaml().as_bytes())?)
    }

    pub fn discard(self) {
        std::fs::remove_file(self.path).ok();
    }
}

/// Takes answers that were written before the questions were seen.
pub fn apply(interview: &mut Interview, mut answers: BTreeMap<usize, String>) {
    for (question, number) in interview.questions.iter_mut().zip(1..) {
        question.answer = answers.remove(&number);
        show(number, question);
        tell(format!("> {}", plain(question.answer.as_deref().unwrap_or_default())));
    }
    if !answers.is_empty() {
        let asked = counted(interview.questions.len(), "question");
        terminal::warn(format_args!(
            "the model asked {asked}, which leaves {} unused",
            counted(answers.len(), "answer")
        ));
    }
}

/// Asks on standard input. False if that ends before the questions do.
pub fn converse(interview: &mut Interview, notes: &Notes) -> Result<bool> {
    let how = Language::of(&interview.request).pick(
        "Answer with a letter or in your own words; Enter alone leaves a question open.",
        "输入字母或你自己的话作答；直接回车表示不作要求。",
    );
    tell(style(how).dim().for_stderr());
    for index in 0..interview.questions.len() {
        let question = &mut interview.questions[index];
        show(index + 1, question);
        loop {
            let Some(answer) = read_answer()? else { return Ok(false) };
            question.answer = Some(answer);
            match question.chosen() {
                Err(unknown) if terminal::can_ask() => terminal::warn(unknown),
                _ => break,
            }
        }
        notes.update(interview)?;
    }
    Ok(true)
}

pub fn restate(interview: &Interview) {
    let lead = Language::of(&interview.request).pick("As I understand it: ", "我的理解：");
    tell(format_args!("{}{}", style(lead).bold().for_stderr(), plain(&interview.restatement)));
}

fn read_answer() -> Result<Option<String>> {
    if terminal::can_ask() {
        // The terminal's own line editing erases half of a Chinese character.
        return Ok(Some(dialoguer::Input::with_theme(&Prompt).allow_empty(true).interact_text()?));
    }
    Ok(io::stdin().lock().lines().next().transpose()?)
}

struct Prompt;

impl dialoguer::theme::Theme for Prompt {
    fn format_input_prompt(&self, f: &mut dyn std::fmt::Write, _: &str, _: Option<&str>) -> std::fmt::Result {
        f.write_str("> ")
    }

    fn format_input_prompt_selection(&self, f: &mut dyn std::fmt::Write, _: &str, typed: &str) -> std::fmt::Result {
        write!(f, "> {typed}")
    }
}

fn show(number: usize, InterviewQuestion { question, options, .. }: &InterviewQuestion) {
    tell(style(format!("\n{number}. {}", plain(question))).bold().for_stderr());
    for (letter, option) in options {
        tell(format_args!("   {}  {}", style(plain(letter)).cyan().for_stderr(), plain(option)));
    }
}
