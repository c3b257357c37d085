//! Starting or resuming a chat.

use std::path::{Path, PathBuf};

use specprobe_authoring::chat::{Entry, Steering, Transcript};
use specprobe_authoring::context::version;
use specprobe_messages::{UiText, tr};
use specprobe_models::Model;
use specprobe_running::plan::Plan;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Case, Message, Spec, text};

use super::deliverable::{DeliverableFile, status_of};
use super::step::ChatStep;
use crate::error::{Error, Result, Status};
use crate::guard::files_of;
use crate::job::Job;
use crate::models::NamedBy;
use crate::runs::check::{CheckOutcome, CheckRequest};
use crate::runs::given::GivenOutput;
use crate::specs::plans::case_of_conversation;
use crate::specs::selection::only;

#[derive(Clone, Debug)]
pub struct ChatRequest {
    /// The spec and case of the chat, and how its deliverables are checked. It has no output.
    pub check: CheckRequest,
    pub model: String,
    /// By default, `NAME.chat.jsonl` beside the spec.
    pub transcript: Option<PathBuf>,
    /// Go on with the transcript if it exists.
    pub resume: bool,
    /// Where the latest deliverable is kept.
    pub output: Option<PathBuf>,
    /// The most tokens that the spec's context should take.
    pub budget: u64,
}

pub struct Chat<'a> {
    pub(super) job: &'a Job,
    pub(super) model: Box<dyn Model>,
    pub(super) check: CheckRequest,
    pub(super) budget: u64,
    pub(super) transcript: Transcript,
    pub(super) output: Option<DeliverableFile>,
    pub(super) secrets: Secrets,
    /// The version of the spec that this session last wrote to the transcript.
    recorded_version: Option<String>,
    path: PathBuf,
}

impl Job {
    pub fn chat(&self, request: ChatRequest) -> Result<Chat<'_>> {
        let ChatRequest { mut check, model, transcript, resume, output, budget } = request;
        let plan = self.lone_plan(self.spec(&check.spec)?, check.constraints)?;
        let (spec, case) = (&plan.spec, case_of_conversation(&plan, check.case.as_deref())?.case);
        check.case = Some(case.id.clone());
        let path =
            transcript.map_or_else(|| Ok(spec.source.path.with_extension("chat.jsonl")), |path| self.path(&path))?;
        let output = output.map(|path| self.path(&path)).transpose()?;
        self.guard_paths([&path].into_iter().chain(&output), files_of(&plan))?;
        if !resume && path.metadata().is_ok_and(|found| found.len() > 0) {
            return Err(Error::bad_input(tr!(chat_exists, path = self.display(&path)), tr!(chat_exists_help)));
        }
        let output = output.map(DeliverableFile);
        // A judge that is set up wrongly is found now, and not after thirty turns.
        if let Some(named) = check.judges.as_ref().filter(|_| !check.completeness.checks_only) {
            self.judges(named)?;
        }
        let chosen = self.choose_model(&model, NamedBy::User)?;
        let (model, secrets) = (chosen.connect(self)?, self.secrets([&chosen]));
        let transcript = Transcript::open(&path, &spec.id, &case.id)?;
        output.iter().try_for_each(|output| output.update(&transcript))?;
        if spec.draft {
            self.warn(tr!(chat_spec_is_draft, spec = &check.spec));
        }
        Ok(Chat { job: self, model, check, budget, transcript, output, secrets, recorded_version: None, path })
    }
}

impl Chat<'_> {
    pub fn transcript_path(&self) -> &Path {
        &self.path
    }

    /// Returns how many turns the transcript holds.
    pub fn turns(&self) -> usize {
        self.transcript.turns.len()
    }

    /// Returns the user's last message, if an earlier session was interrupted before it was answered.
    pub fn unanswered(&self) -> Option<&str> {
        self.transcript.unanswered()
    }

    /// Returns the status that the conversation's latest deliverable earns. If the criteria have changed since it was
    /// submitted, it is checked again, and `hear` gets the result.
    pub fn status(&self, hear: &mut dyn FnMut(&ChatStep)) -> Result<Status> {
        let Some((_, latest)) = self.transcript.deliverables().next() else { return Ok(Status::Done) };
        let plan = self.plan(self.spec()?)?;
        if latest.rubric == self.rubric_of(&plan)? {
            return Ok(status_of(latest.verdict));
        }
        let CheckOutcome { results, status, .. } = self.check_text(&plan, &latest.text)?;
        self.job.warn(tr!(chat_checking_again));
        hear(&ChatStep::Delivered { text: latest.text.clone(), results: Box::new(results), status });
        Ok(status)
    }

    /// Plans the spec. One with no criteria can still steer a chat, though `check` would refuse it.
    pub(super) fn plan(&self, spec: Spec) -> Result<Plan> {
        let has_criteria = spec.criteria().next().is_some();
        match has_criteria {
            true => only(&self.check.spec, self.job.plans(vec![spec], self.check.constraints)?),
            false => self.job.lone_plan(spec, self.check.constraints),
        }
    }

    pub(super) fn check_text(&self, plan: &Plan, text: &str) -> Result<CheckOutcome> {
        let output = Some(GivenOutput::Text { answer: text.into(), steps: Vec::new() });
        self.job.check_planned(plan, CheckRequest { output, ..self.check.clone() })
    }

    /// Fingerprints what a deliverable is checked against.
    pub(super) fn rubric_of(&self, plan: &Plan) -> Result<String> {
        let case = case_of_conversation(plan, self.check.case.as_deref())?;
        Ok(text::fingerprint(serde_json::json!(*case.asked.rubric).to_string()))
    }

    /// Saves the user's message. At the start of a session, and after a change to the spec, it follows what the model is
    /// told, which `drift` needs to know.
    pub(super) fn begin_turn(&mut self, spec: &Spec, message: &str) -> Result<()> {
        let mut texts = Vec::new();
        if self.recorded_version.replace(version(spec)) != self.recorded_version {
            let steering = self.steering(spec)?;
            texts.extend(steering.persona().into_iter().chain([steering.context()?]));
        }
        let masked = |mut text: String| {
            self.secrets.hide(&mut text);
            text
        };
        let told = texts.into_iter().map(|text| Message::System(masked(text)));
        let said: Vec<_> = told.chain([Message::User(masked(message.into()))]).map(Entry::Said).collect();
        Ok(self.transcript.append(said)?)
    }

    /// Reads the spec again, since the model's tools and the user both change it.
    pub(super) fn spec(&self) -> Result<Spec> {
        self.job.spec(&self.check.spec)
    }

    pub(super) fn case<'s>(&self, spec: &'s Spec) -> Result<&'s Case> {
        let name = self.check.case.as_deref().unwrap_or_default();
        let found = spec.cases_or_default().iter().find(|case| case.id == name);
        found.ok_or_else(|| tr!(spec_has_no_case, spec = &spec.id, name).into())
    }

    pub(super) fn steering<'s>(&self, spec: &'s Spec) -> Result<Steering<'s>> {
        Ok(Steering { spec, case: self.case(spec)?, budget: self.budget })
    }

    pub(super) fn resume_help(&self) -> UiText {
        tr!(chat_resume_help, path = self.job.display(&self.path))
    }
}
