//! Drafting a spec with a model that first asks the user about the request.
//!
//! The questions and answers are saved in a file until there is a draft, so that no failure loses an answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use specprobe_authoring::draft::{self, Answers, Draft, Interview};
use specprobe_formats::file;
use specprobe_messages::{UiText, tr};
use specprobe_models::Model;
use specprobe_types::Spec;
use specprobe_types::text::{Language, slashed};

use super::asking::{WritingStage, wait_for};
use crate::error::{Error, Result, Status};
use crate::host::{Event, InterviewEvent};
use crate::job::Job;

pub struct Interviewer<'a> {
    pub job: &'a Job,
    pub model: &'a dyn Model,
    pub request: &'a str,
    pub template: Option<&'a Spec>,
    /// The draft's file.
    pub output: &'a Path,
}

impl Interviewer<'_> {
    /// Gets the answers, from the file that `given` was read from or else from the user, and writes the draft.
    pub fn draft(&self, given: Option<(PathBuf, Answers)>) -> Result<(Draft, Interview)> {
        let numbered = match given {
            Some((path, Answers::Saved(saved))) if saved.request == self.request => return self.write(saved, &path),
            Some((_, Answers::Saved(saved))) => {
                let help = tr!(answers_for_another_request_help, request = saved.request);
                return Err(Error::bad_input(tr!(answers_for_another_request), help));
            }
            Some((_, Answers::Numbered(answers))) => Some(answers),
            None => None,
        };
        let mut interview = wait_for(self.job, self.model, WritingStage::Questions, tr!(new_retry_help), || {
            Interview::start(self.model, self.request, self.template)
        })?;
        let language = Language::of(self.request);
        self.tell(InterviewEvent::Restated { restatement: interview.restatement.clone(), language });
        let answers_file = interview.keep_beside(self.output)?;
        match numbered {
            Some(answers) => self.apply(&mut interview, answers, &answers_file)?,
            None => self.ask_user(&mut interview, language, &answers_file)?,
        }
        self.write(interview, &answers_file).inspect(|_| drop(std::fs::remove_file(answers_file)))
    }

    /// Takes answers that were written before the questions were seen.
    fn apply(&self, interview: &mut Interview, mut answers: BTreeMap<usize, String>, file: &Path) -> Result<()> {
        for (question, number) in interview.questions.iter_mut().zip(1..) {
            question.answer = answers.remove(&number);
            self.tell(InterviewEvent::Answered { number, question: question.clone() });
        }
        if !answers.is_empty() {
            self.job.warn(tr!(answers_left_unused, questions = interview.questions.len(), unused = answers.len()));
        }
        save(interview, file)
    }

    fn ask_user(&self, interview: &mut Interview, language: Language, file: &Path) -> Result<()> {
        for index in 0..interview.questions.len() {
            self.job.cancel.check()?;
            let question = &mut interview.questions[index];
            let answer = self.job.host.answer(index + 1, question, language).map_err(UiText::verbatim)?;
            let unfinished = || Error::new(Status::Incomplete, tr!(interview_unfinished), resume_help(file));
            question.answer = Some(answer.ok_or_else(unfinished)?);
            save(interview, file)?;
        }
        Ok(())
    }

    fn write(&self, interview: Interview, answers_file: &Path) -> Result<(Draft, Interview)> {
        let help = resume_help(answers_file);
        for (question, number) in interview.questions.iter().zip(1_usize..) {
            if let Err(unknown) = question.chosen() {
                return Err(Error::bad_input(tr!(interview_bad_answer, number, cause = unknown.message()), help));
            }
        }
        let draft = wait_for(self.job, self.model, WritingStage::Draft, help.clone(), || {
            draft::write(self.model, &interview, self.template)
        })?;
        draft.create(self.output).map_err(|problem| problem.help(help))?;
        Ok((draft, interview))
    }

    fn tell(&self, event: InterviewEvent) {
        self.job.host.event(Event::Interview(event));
    }
}

fn save(interview: &Interview, answers_file: &Path) -> Result<()> {
    Ok(file::write_atomically(answers_file, interview.to_yaml().as_bytes())?)
}

fn resume_help(answers_file: &Path) -> UiText {
    tr!(new_resume_help, path = slashed(answers_file))
}
