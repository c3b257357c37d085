//! `--prompt` and `--model`: the runs that one command makes, one for each pair of a prompt and a model.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use specprobe_formats::prompt;
use specprobe_messages::{UiText, tr};
use specprobe_running::plan::Plan;
use specprobe_types::{Case, Format, Message, NamedPrompt, Placeholder, Problem, Spec, Template};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::models::{ChosenModel, NamedBy};

/// The most characters that a prompt or a model adds to a label.
const LONGEST_PART: usize = 40;

#[derive(Clone, Debug)]
pub struct Sampling {
    pub models: Vec<String>,
    /// Files, each of which takes the place of the specs' prompts in turn.
    pub prompts: Vec<PathBuf>,
    pub repeats: u32,
    pub temperature: Option<f64>,
    pub max_tokens: Option<NonZeroU32>,
    /// Before an alarm is raised, ask the model again for the suspect cases.
    pub confirm: bool,
}

/// What sets one run apart from the others of its command.
pub(super) struct Variant {
    pub label: String,
    /// The name of the prompt that the plans have in place of their own.
    pub prompt: Option<String>,
    pub plans: Arc<[Plan]>,
    /// `None` for saved outputs.
    pub subject: Option<ChosenModel>,
    /// The judge that its spec names, who stands in if neither the user nor the project names one.
    pub judge: Option<String>,
}

/// What is to be tried. Without prompts, each spec keeps its own.
struct Candidates {
    prompts: Vec<NamedPrompt>,
    models: Vec<(String, NamedBy)>,
}

impl Job {
    /// Lists the runs to make: every model with the first prompt, then every model with the next. There is at least one.
    pub(super) fn variants(&self, label: &str, sampling: Option<&Sampling>, plans: Vec<Plan>) -> Result<Vec<Variant>> {
        let Some(sampling) = sampling else {
            return Ok(vec![Variant {
                label: label.into(),
                prompt: None,
                plans: plans.into(),
                subject: None,
                judge: None,
            }]);
        };
        let Candidates { prompts, models } = self.candidates(sampling)?;
        let prompt_parts = label_parts(prompts.iter().map(|prompt| [file_stem(&prompt.name), &prompt.name]));
        let prompted = |prompt: &NamedPrompt| Ok((Some(prompt.name.clone()), self.prompted(&plans, prompt)?.into()));
        let mut prompted = prompts.iter().map(prompted).collect::<Result<Vec<(_, Arc<[Plan]>)>>>()?;
        if prompted.is_empty() {
            prompted.push((None, plans.into()));
        }
        let mut variants = Vec::new();
        for (position, (prompt, plans)) in prompted.into_iter().enumerate() {
            plans.iter().try_for_each(|plan| ensure_no_reply_is_given_away(&plan.spec))?;
            plans.iter().try_for_each(|plan| self.report_doubtful_keys(&plan.spec))?;
            let subjects = models.iter().map(|(name, named_by)| self.subject(name, *named_by, sampling));
            let subjects = subjects.collect::<Result<Vec<_>>>()?;
            // A target's name has its secrets masked.
            let names = subjects.iter().map(|subject| subject.target.name.as_str());
            let model_parts = label_parts(names.map(|name| [name.split_once(':').map_or(name, |(_, own)| own), name]));
            for (number, subject) in subjects.into_iter().enumerate() {
                let label = joined(label, [prompt_parts.get(position), model_parts.get(number)]);
                variants.push(Variant {
                    label,
                    prompt: prompt.clone(),
                    plans: plans.clone(),
                    subject: Some(subject),
                    judge: None,
                });
            }
        }
        Ok(variants)
    }

    /// Says which variables are kept from the model by a guess. That is an error if a case is left with no input.
    fn report_doubtful_keys(&self, spec: &Spec) -> Result<(), Problem> {
        let names = spec.doubtful_answer_keys();
        if names.is_empty() {
            return Ok(());
        }
        let message = tr!(doubtful_answer_keys, count = names.len(), names = UiText::names(&names));
        let problem = Problem::new(&spec.source.path, message).on_line(spec.source.line);
        let is_emptied =
            |case: &Case| names.iter().any(|name| case.vars.contains_key(name)) && spec.shown_vars(case).is_empty();
        if spec.cases.iter().any(is_emptied) {
            return Err(problem.help(tr!(doubtful_answer_keys_help)));
        }
        self.warn(tr!(problem_with_help, problem = problem.located(), help = tr!(doubtful_answer_keys_help)));
        Ok(())
    }

    fn candidates(&self, Sampling { models, prompts, .. }: &Sampling) -> Result<Candidates> {
        let prompts = prompts.iter().map(|path| prompt::read(path, self.loader.encoding)).collect::<Result<_, _>>()?;
        let models: Vec<_> = models.iter().map(|name| (name.clone(), NamedBy::User)).collect();
        if models.is_empty() {
            return Err(Error::bad_input(tr!(no_model_to_run), tr!(no_model_to_run_help)));
        }
        Ok(Candidates { prompts, models })
    }

    /// Gives plans the prompt that a stored run was made with, so that its outputs are scored as replies to that.
    pub(super) fn prompted_as_before(&self, plans: Vec<Plan>, name: Option<&str>) -> Result<Vec<Plan>> {
        let Some(name) = name else { return Ok(plans) };
        if let [Plan { spec, .. }] = &plans[..]
            && spec.source.format == Format::Promptfoo
        {
            return self.suite_as_before(spec, name);
        }
        match prompt::read(Path::new(name), self.loader.encoding) {
            Ok(prompt) => self.prompted(&plans, &prompt),
            Err(problem) => {
                self.warn(tr!(prompt_of_run_unreadable, problem = problem.located()));
                Ok(plans)
            }
        }
    }

    /// Copies plans with another prompt. As in a spec, a placeholder that no case defines is an error.
    fn prompted(&self, plans: &[Plan], prompt: &NamedPrompt) -> Result<Vec<Plan>> {
        let placeholders = prompt.messages.iter().flat_map(|message| Template(message.text()).placeholders());
        let names: Vec<_> = placeholders.filter(Placeholder::is_name).map(|found| found.name).collect();
        let (mut plans, mut reached) = (plans.to_vec(), Vec::new());
        for Plan { spec, .. } in &mut plans {
            let is_template = spec.cases.iter().any(|case| !case.vars.is_empty());
            if let Some(&name) = names.iter().find(|name| is_template && !spec.defines(name)) {
                let help = tr!(placeholder_undefined_help, escaped = Template::escape(&format!("{{{{{name}}}}}")));
                let message = tr!(prompt_placeholder_undefined, spec = &spec.id, name);
                return Err(Problem::new(Path::new(&prompt.name), message).help(help).into());
            }
            reached.extend(prompt.reaches(spec));
            prompt.put_in(spec);
        }
        match reached.iter().filter(|&&is_reached| !is_reached).count() {
            0 => {}
            count if count < reached.len() => self.warn(tr!(prompt_passed_over, name = &prompt.name, count)),
            _ => return Err(Error::bad_input(tr!(prompt_unused, name = &prompt.name), tr!(prompt_unused_help))),
        }
        Ok(plans)
    }

    pub(super) fn subject(&self, name: &str, named_by: NamedBy, sampling: &Sampling) -> Result<ChosenModel> {
        let mut chosen = self.choose_model(name, named_by)?;
        let settings = &mut chosen.target.settings;
        settings.temperature = sampling.temperature.or(settings.temperature);
        settings.max_tokens = sampling.max_tokens.or(settings.max_tokens);
        Ok(chosen)
    }
}

/// Adds to a label what a run's prompt and model add.
pub(super) fn joined(label: &str, parts: [Option<&String>; 2]) -> String {
    let parts = parts.into_iter().flatten().map(String::as_str);
    Vec::from_iter([label].into_iter().filter(|label| !label.is_empty()).chain(parts)).join("/")
}

/// Logs and training sets end each chat with the right reply. It is history only if the user has said what follows it.
fn ensure_no_reply_is_given_away(spec: &Spec) -> Result<(), Problem> {
    let ends_with_reply = |case: &&Case| {
        case.takes_spec_prompt() && matches!(case.dialogue().messages.last(), Some(Message::Assistant { .. }))
    };
    match spec.cases.iter().find(ends_with_reply).filter(|_| !spec.has_prompt()) {
        Some(case) => Err(Problem::new(&spec.source.path, tr!(case_ends_with_reply, case = &case.id))
            .on_line(spec.source.line)
            .help(tr!(case_ends_with_reply_help))),
        None => Ok(()),
    }
}

pub(super) fn file_stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

/// Returns what each of several prompts or models adds to a label, or nothing for a lone one. Each has a short name and
/// a long one. Where neither tells them apart, they are numbered.
pub(super) fn label_parts<'a>(names: impl Iterator<Item = [&'a str; 2]>) -> Vec<String> {
    let names: Vec<_> = names.map(|forms| forms.map(slug)).collect();
    let is_distinct =
        |form: &usize| (0..names.len()).all(|at| names[..at].iter().all(|it| it[*form] != names[at][*form]));
    match (0..2).find(is_distinct) {
        _ if names.len() < 2 => Vec::new(),
        Some(form) => names.iter().map(|forms| forms[form].clone()).collect(),
        None => names.iter().zip(1..).map(|([short, _], number)| format!("{short}-{number}")).collect(),
    }
}

/// Makes a name short, and safe to type in a shell.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").chars().take(LONGEST_PART).collect()
}
