//! Starting or resuming a chat.

use std::path::{Path, PathBuf};

use specprobe_authoring::chat::{Entry, Steering, Transcript};
use specprobe_messages::{UiText, tr};
use specprobe_models::Model;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Case, Message, Spec};

use super::deliverable::{DeliverableFile, latest_status};
use crate::error::{Error, Result, Status};
use crate::guard::files_of;
use crate::job::Job;
use crate::models::NamedBy;
use crate::runs::check::CheckRequest;
use crate::specs::plans::case_of_conversation;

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
    /// The transcript does not yet say what the model is told in this session.
    is_fresh: bool,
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
        Ok(Chat { job: self, model, check, budget, transcript, output, secrets, is_fresh: true, path })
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

    /// Returns the status that the conversation's latest deliverable earned.
    pub fn status(&self) -> Status {
        latest_status(&self.transcript)
    }

    /// Saves the user's message. The first of a session follows what the model is told, which `drift` needs to know.
    pub(super) fn begin_turn(&mut self, spec: &Spec, message: &str) -> Result<()> {
        let mut texts = Vec::new();
        if std::mem::take(&mut self.is_fresh) {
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
