//! Writes Gherkin scenarios for a title, either with a model and an optional reviewer, or as a skeleton to fill in.

use std::path::{Path, PathBuf};

use serde::Serialize;
use specprobe_authoring::scenarios::{Grade, KnownNames, Passage, ScenarioContext, Scenarios, Story, grade};
use specprobe_formats::{file, import};
use specprobe_messages::{UiText, line, tr};
use specprobe_models::Model;
use specprobe_types::text::{self, Language};

use super::asking::{WritingStage, wait_for};
use super::output::free_path;
use super::retrieval::{PassageQuery, Retriever};
use super::steps::{step_definitions, trimmed_title};
use crate::error::{Error, Result, Status};
use crate::host::{Event, Notice};
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ScenariosRequest {
    pub title: String,
    pub model: Option<String>,
    /// A second model, which checks and completes the scenarios.
    pub reviewer: Option<String>,
    /// The feature file to create. An existing file is never replaced.
    pub output: Option<PathBuf>,
    /// The language to write in. It defaults to the title's.
    pub language: Option<Language>,
    /// Files and folders of step definitions. They default to those in the settings.
    pub steps: Vec<PathBuf>,
}

#[derive(Serialize)]
pub struct ScenariosOutcome {
    pub path: Option<String>,
    /// Always true, since new scenarios are a draft until they are confirmed.
    pub draft: bool,
    pub passages: Vec<Passage>,
    pub story: Option<Story>,
    /// What the reviewer found.
    pub review: Option<Vec<String>>,
    pub gherkin: String,
    pub grade: Grade,
    #[serde(skip)]
    pub status: Status,
    /// Notes that give a person the main facts from the fields above.
    #[serde(skip)]
    pub remarks: Vec<Notice>,
}

impl Job {
    pub fn scenarios(&self, request: ScenariosRequest) -> Result<ScenariosOutcome> {
        let definitions = step_definitions(self, request.steps)?;
        let title = trimmed_title(&request.title)?;
        let output = request.output.map(|output| feature_path(self, &output)).transpose()?;
        let connect = |name: Option<String>| name.map(|name| self.model(&name)).transpose();
        let (model, reviewer) = (connect(request.model)?, connect(request.reviewer)?);
        let passages = Retriever::open(self)?.passages(&[PassageQuery { text: title, except: &[] }])?.remove(0);
        let language = request.language.unwrap_or_else(|| Language::of(title));
        let conventions = &self.settings.scenarios.conventions;
        let context = ScenarioContext { title, language, passages: &passages, conventions };

        let (story, mut scenarios) = match model.as_deref() {
            Some(model) => write(self, model, &context)?,
            None => (Story::default(), Scenarios::skeleton(language)),
        };
        let (mut review, mut status) = (None, Status::Done);
        if let Some(reviewer) = reviewer.as_deref() {
            let ask = || context.review(reviewer, &story, &scenarios);
            match wait_for(self, reviewer, WritingStage::Review, tr!(scenarios_unreviewed_help), ask) {
                Ok((reviewed, findings)) => (scenarios, review) = (reviewed, Some(findings)),
                Err(error) => status = self.report_error(error),
            }
        }
        let gherkin = context.render(&story, &scenarios);
        let name = output.clone().unwrap_or_else(|| tr!(scenarios_without_file).to_string().into());
        let mut grade = grade(&import::gherkin::feature(&name, &gherkin)?, &definitions);
        grade.ground(&KnownNames::new(&context.text()));
        if let Some(output) = &output {
            let rescue = |_: &_| self.host.event(Event::Unsaved(gherkin.clone()));
            file::create_atomically(output, gherkin.as_bytes()).inspect_err(rescue)?;
        }

        let mut remarks = remarks(review.as_deref().unwrap_or_default(), &grade);
        if reviewer.is_none() {
            let next = if model.is_some() { tr!(scenarios_not_reviewed) } else { tr!(scenarios_skeleton_only) };
            remarks.push(Notice::note(next));
        }
        let (path, story) = (output.map(|output| self.display(&output)), model.map(|_| story));
        Ok(ScenariosOutcome { path, draft: true, passages, story, review, gherkin, grade, status, remarks })
    }
}

fn feature_path(job: &Job, output: &Path) -> Result<PathBuf> {
    if text::extension(output) != "feature" {
        return Err(Error::bad_input(tr!(scenarios_output_not_feature), tr!(scenarios_output_not_feature_help)));
    }
    free_path(job, output)
}

fn write(job: &Job, model: &dyn Model, context: &ScenarioContext) -> Result<(Story, Scenarios)> {
    let help = tr!(scenarios_retry_help);
    let story = wait_for(job, model, WritingStage::Story, help.clone(), || context.expand(model))?;
    let scenarios = wait_for(job, model, WritingStage::Scenarios, help, || context.write(model, &story))?;
    Ok((story, scenarios))
}

fn remarks(review: &[String], grade: &Grade) -> Vec<Notice> {
    let remark = |finding: &String| Notice::note(tr!(scenarios_reviewer_remark, remark = line(finding, 300)));
    let ungrounded = || Notice::warning(tr!(scenarios_ungrounded_names, names = UiText::names(&grade.ungrounded)));
    review.iter().map(remark).chain((!grade.ungrounded.is_empty()).then(ungrounded)).collect()
}
