//! Drafts a spec for a request, starting from the nearest past spec.

use std::path::PathBuf;

use serde::Serialize;
use specprobe_authoring::draft::{Answers, ComplexitySignals, Draft, InterviewQuestion};
use specprobe_lint::UNFILLED;
use specprobe_messages::{line, tr};
use specprobe_types::{Spec, text};

use super::interview::Interviewer;
use super::origins::{DraftItem, draft_items};
use super::output::free_path;
use super::retrieval::Retriever;
use crate::error::{Error, Result};
use crate::host::Notice;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct NewRequest {
    /// What the user wants done, in their own words.
    pub request: String,
    /// The YAML file to create. An existing file is never replaced.
    pub output: PathBuf,
    pub template: TemplateChoice,
    /// The model that asks questions and drafts the fields.
    pub model: Option<String>,
    /// A file of answers to the model's questions, used instead of asking the user.
    pub answers: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub enum TemplateChoice {
    /// The nearest spec in the library, if one is close.
    Nearest,
    /// A spec file, or an id in the library.
    Named(String),
    Blank,
}

#[derive(Debug, Serialize)]
pub struct NewOutcome {
    pub path: String,
    /// Always true, since a new spec is a draft until it is confirmed.
    pub draft: bool,
    /// The template's id.
    pub template: Option<String>,
    pub goal: String,
    pub restatement: Option<String>,
    pub questions: Vec<InterviewQuestion>,
    /// The model's follow-up questions that were not answered.
    pub open_questions: Vec<InterviewQuestion>,
    pub items: Vec<DraftItem>,
    pub worth_a_spec: bool,
    pub signs: ComplexitySignals,
    #[serde(skip)]
    pub spec: Spec,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Job {
    pub fn new_spec(&self, NewRequest { request, output, template, model, answers }: NewRequest) -> Result<NewOutcome> {
        let request = request.trim();
        if request.is_empty() {
            return Err(Error::bad_input(tr!(new_request_empty), tr!(new_request_empty_help)));
        }
        if !["yaml", "yml"].contains(&text::extension(&output).as_str()) {
            return Err(Error::bad_input(tr!(new_output_not_yaml), tr!(new_output_not_yaml_help)));
        }
        let output = &free_path(self, &output)?;
        let model = model.map(|name| self.model(&name)).transpose()?;
        let answers = answers.map(|path| read_answers(self, path)).transpose()?;
        let template = choose_template(self, template, request)?;

        let path = self.display(output);
        let mut notices = Vec::new();
        let (draft, signs, restatement, questions) = if let Some(model) = model.as_deref() {
            let interviewer = Interviewer { job: self, model, request, template: template.as_ref(), output };
            let (draft, interview) = interviewer.draft(answers)?;
            let open = draft.open_questions.iter();
            notices.extend(open.map(|open| Notice::warning(tr!(new_question_open, question = &open.question))));
            let taken = draft.unjudgeable.iter();
            notices.extend(taken.map(|criterion| Notice::note(tr!(new_criterion_unjudgeable, criterion))));
            notices.extend(draft.faults().into_iter().filter(|fault| fault.excerpt != UNFILLED).map(|fault| {
                let (line, message, code) = (fault.line, fault.message, fault.code);
                Notice::warning(tr!(new_draft_fault, path = &path, line, message, code))
            }));
            (draft, interview.signs, Some(interview.restatement), interview.questions)
        } else {
            let draft = template.as_ref().map_or_else(|| Draft::blank(request), |spec| Draft::inherited(request, spec));
            draft.create(output)?;
            (draft, ComplexitySignals::guess(request), None, Vec::new())
        };
        if !draft.unfilled().is_empty() {
            notices.push(Notice::warning(tr!(new_variables_unfilled, names = draft.unfilled().join(", "))));
        }
        if draft.spec.prompt.is_some() || draft.spec.system.is_some() || !draft.spec.messages.is_empty() {
            notices.push(Notice::note(tr!(new_prompt_inherited)));
        }
        if !signs.worth_a_spec() {
            notices.push(Notice::note(tr!(new_not_worth_a_spec)));
        }
        Ok(NewOutcome {
            path,
            draft: true,
            template: template.map(|spec| spec.id),
            goal: draft.spec.goal.clone(),
            restatement,
            questions,
            open_questions: draft.open_questions,
            items: draft_items(&draft.spec),
            worth_a_spec: signs.worth_a_spec(),
            signs,
            spec: draft.spec,
            notices,
        })
    }
}

fn read_answers(job: &Job, named: PathBuf) -> Result<(PathBuf, Answers)> {
    let answers = Answers::read(&job.path(&named)?, job.loader.encoding)?;
    Ok((named, answers))
}

fn choose_template(job: &Job, choice: TemplateChoice, request: &str) -> Result<Option<Spec>> {
    let template = match choice {
        TemplateChoice::Blank => return Ok(None),
        TemplateChoice::Named(name) => Some(job.spec(&name)?),
        TemplateChoice::Nearest => Retriever::open(job)?.template(request)?,
    };
    job.note(match &template {
        Some(template) => tr!(new_template_chosen, id = &template.id, title = line(&template.title, 80)),
        None => tr!(new_no_template),
    });
    Ok(template)
}
