//! Putting a model's questions to the user.

use std::io;

use console::style;
use specprobe_app::InterviewEvent;
use specprobe_app::writing::InterviewQuestion;
use specprobe_report::text::plain;
use specprobe_types::text::Language;

use crate::terminal::{self, tell};

pub fn print(event: &InterviewEvent) {
    match event {
        InterviewEvent::Restated { restatement, language } => {
            let lead = language.pick("As I understand it: ", "我的理解：");
            tell(format_args!("{}{}", style(lead).bold().for_stderr(), plain(restatement)));
        }
        InterviewEvent::Answered { number, question } => {
            print_question(*number, question);
            tell(format_args!("> {}", plain(question.answer.as_deref().unwrap_or_default())));
        }
    }
}

/// Asks a question and reads the answer from standard input. Returns `None` at the end of the input.
pub fn ask(number: usize, question: &InterviewQuestion, language: Language) -> io::Result<Option<String>> {
    if number == 1 {
        let how = language.pick(
            "Answer with a letter or in your own words; Enter alone leaves a question open.",
            "输入字母或你自己的话作答；直接回车表示不作要求。",
        );
        tell(style(how).dim().for_stderr());
    }
    print_question(number, question);
    loop {
        let Some(typed) = terminal::read_line()? else { return Ok(None) };
        if !terminal::can_ask() {
            return Ok(Some(typed));
        }
        let answered = InterviewQuestion { answer: Some(typed), ..question.clone() };
        match answered.chosen() {
            Ok(_) => return Ok(answered.answer),
            Err(unknown) => terminal::warn(unknown.message()),
        }
    }
}

fn print_question(number: usize, InterviewQuestion { question, options, .. }: &InterviewQuestion) {
    tell(style(format!("\n{number}. {}", plain(question))).bold().for_stderr());
    for (letter, option) in options {
        tell(format_args!("   {}  {}", style(plain(letter)).cyan().for_stderr(), plain(option)));
    }
}
