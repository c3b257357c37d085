//! Drafts a spec with a model that first asks the user about the request.
//!
//! The questions and answers are kept in a file until the draft is written, so that a failure loses no answers.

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

/// Who answers the questions.
enum Respondent {
    User,
    /// A file of answers that were written in advance, keyed by question number.
    File(BTreeMap<usize, String>),
}

impl Interviewer<'_> {
    /// Gets the answers and writes the draft. `given` is an answers file with its path; without it, the user is asked.
    pub fn draft(&self, given: Option<(PathBuf, Answers)>) -> Result<(Draft, Interview)> {
        let mut respondent = match given {
            Some((path, Answers::Saved(saved))) if saved.request == self.request => {
                // Follow-up questions are asked only if a person is there. A script has no more answers to give.
                let respondent =
                    if self.job.host.can_ask() { Respondent::User } else { Respondent::File(BTreeMap::new()) };
                return self.write(saved, respondent, &path);
            }
            Some((_, Answers::Saved(saved))) => {
                let help = tr!(answers_for_another_request_help, request = saved.request);
                return Err(Error::bad_input(tr!(answers_for_another_request), help));
            }
            Some((_, Answers::Numbered(answers))) => Respondent::File(answers),
            None => Respondent::User,
        };
        let mut interview = wait_for(self.job, self.model, WritingStage::Questions, tr!(new_retry_help), || {
            Interview::start(self.model, self.request, self.template)
        })?;
        let language = Language::of(self.request);
        self.tell(InterviewEvent::Restated { restatement: interview.restatement.clone(), language });
        let answers_file = interview.keep_beside(self.output)?;
        if !self.ask(&mut interview, 0, &mut respondent, &answers_file)? {
            return Err(Error::new(Status::Incomplete, tr!(interview_unfinished), resume_help(&answers_file)));
        }
        self.write(interview, respondent, &answers_file).inspect(|_| drop(std::fs::remove_file(answers_file)))
    }

    /// Gets and saves the answers to the questions from index `first` on. Returns `false` if the user quit early.
    fn ask(&self, interview: &mut Interview, first: usize, respondent: &mut Respondent, file: &Path) -> Result<bool> {
        save(interview, file)?;
        for index in first..interview.questions.len() {
            self.job.cancel.check()?;
            let (question, number) = (&mut interview.questions[index], index + 1);
            if let Respondent::File(answers) = respondent {
                question.answer = answers.remove(&number);
                self.tell(InterviewEvent::Answered { number, question: question.clone() });
            } else {
                let answer = self.job.host.answer(number, question, Language::of(self.request));
                let Some(answer) = answer.map_err(UiText::verbatim)? else { return Ok(false) };
                question.answer = Some(answer);
            }
            save(interview, file)?;
        }
        Ok(true)
    }

    /// Drafts the spec, and redrafts it after each round of follow-up questions.
    fn write(&self, mut interview: Interview, mut respondent: Respondent, file: &Path) -> Result<(Draft, Interview)> {
        let help = resume_help(file);
        let mut has_left = false;
        let draft = loop {
            for (question, number) in interview.questions.iter().zip(1_usize..) {
                if let Err(unknown) = question.chosen() {
                    return Err(Error::bad_input(tr!(interview_bad_answer, number, cause = unknown.message()), help));
                }
            }
            let may_ask = interview.has_rounds_left() && !has_left && respondent.has_answers();
            let draft = wait_for(self.job, self.model, WritingStage::Draft, help.clone(), || {
                draft::write(self.model, &interview, self.template, may_ask)
            })?;
            if !may_ask || draft.open_questions.is_empty() {
                break draft;
            }
            let first = interview.questions.len();
            interview.add_round(&draft.open_questions);
            has_left = !self.ask(&mut interview, first, &mut respondent, file)?;
            if has_left {
                // Drop the questions that the user never reached, so that they do not count as left open by choice.
                let answered = interview.questions[first..].iter().take_while(|asked| asked.answer.is_some()).count();
                interview.questions.truncate(first + answered);
            }
        };
        if let Respondent::File(unused) = respondent
            && !unused.is_empty()
        {
            self.job.warn(tr!(answers_left_unused, questions = interview.questions.len(), unused = unused.len()));
        }
        draft.create(self.output).map_err(|problem| problem.help(help))?;
        Ok((draft, interview))
    }

    fn tell(&self, event: InterviewEvent) {
        self.job.host.event(Event::Interview(event));
    }
}

impl Respondent {
    fn has_answers(&self) -> bool {
        !matches!(self, Self::File(answers) if answers.is_empty())
    }
}

fn save(interview: &Interview, answers_file: &Path) -> Result<()> {
    Ok(file::write_atomically(answers_file, interview.to_yaml().as_bytes())?)
}

fn resume_help(answers_file: &Path) -> UiText {
    tr!(new_resume_help, path = slashed(answers_file))
}
