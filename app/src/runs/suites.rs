//! The runs of a promptfoo configuration: one for each pair of a prompt and a provider.

use std::num::NonZeroU32;
use std::path::Path;

use serde_json::json;
use specprobe_assertions::{Scripts, Stage, Staged};
use specprobe_formats::promptfoo::provider::Provider;
use specprobe_formats::promptfoo::{Prompt, Suite, Values};
use specprobe_messages::{UiText, tr};
use specprobe_models::process::Supervision;
use specprobe_running::judge::may_need_judge;
use specprobe_running::own::folder_of;
use specprobe_running::plan::Plan;
use specprobe_types::record::Tally;
use specprobe_types::{Format, Problem, Spec};

use super::conclusion::GatedRuns;
use super::variants::{Sampling, Variant, file_stem, joined, label_parts};
use crate::error::{Error, Result, Status};
use crate::host::Notice;
use crate::job::Job;
use crate::models::NamedBy;

/// What a request says about the runs of a configuration.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub label: &'a str,
    pub sampling: &'a Sampling,
    /// No code may run, and no consent is asked for.
    pub dry_run: bool,
    pub timeout: Option<NonZeroU32>,
    /// The user has named a judge, or wants none.
    pub has_chosen_judge: bool,
}

/// What answers a prompt.
enum Answerer<'a> {
    Provider(&'a Provider),
    /// The name of a model that takes the place of every provider.
    Model(&'a str),
}

impl Job {
    /// Lists the runs to make of the configuration that `spec` was read from, in the order of [`Job::variants`].
    pub(super) fn suite_variants(&self, spec: &Spec, terms: Terms) -> Result<Vec<Variant>> {
        let Terms { label, sampling, .. } = terms;
        if spec.criteria().next().is_none() {
            return Err(Error::nothing_to_do(tr!(no_criteria_to_probe), tr!(promptfoo_no_assertions_help)));
        }
        let suite = self.loader.suite(spec, &sampling.prompts)?;
        let answerers: Vec<_> = match &sampling.models[..] {
            [] => suite.providers.iter().map(Answerer::Provider).collect(),
            named => named.iter().map(|name| Answerer::Model(name)).collect(),
        };
        if answerers.is_empty() {
            return Err(Error::bad_input(tr!(no_model_to_run), tr!(no_model_to_run_help)));
        }
        for risk in spec.risks.iter().filter(|_| sampling.models.is_empty()) {
            self.warn(Problem::new(&spec.source.path, UiText::verbatim(&risk.text)).on_line(risk.line).located());
        }
        let (stage, scripts) = self.stage(&suite, spec, terms)?;
        let titles: Vec<_> = suite.prompts.iter().map(Prompt::title).collect();
        let prompt_parts = label_parts(titles.iter().map(|title| [file_stem(title), title]));
        let names = answerers.iter().map(|it| self.name_of(it, &stage, sampling)).collect::<Result<Vec<_>>>()?;
        let model_parts = label_parts(names.iter().map(|name| [without_service(name), name]));
        let is_named = titles.len() > 1 || !sampling.prompts.is_empty();

        let (folder, mut variants) = (folder_of(spec), Vec::new());
        for (position, prompt) in suite.prompts.iter().enumerate() {
            for (number, answerer) in answerers.iter().enumerate() {
                let (staged, subject) = match *answerer {
                    Answerer::Provider(provider) if !prompt.is_among(provider.prompts.as_deref()) => continue,
                    Answerer::Provider(provider) => {
                        let rendered = stage.render(prompt, Some(provider), scripts.as_ref())?;
                        let Staged { spec, subject } =
                            stage.with_provider(prompt, rendered, provider, &settings_of(sampling))?;
                        (spec, subject.map(|(target, approvals)| self.choose_provider(target, approvals, folder)))
                    }
                    Answerer::Model(name) => {
                        let rendered = stage.render(prompt, None, scripts.as_ref())?;
                        (stage.spec(prompt, rendered), Some(self.subject(name, NamedBy::User, sampling)?))
                    }
                };
                if staged.criteria().next().is_none() {
                    continue;
                }
                let plans = self.plans(vec![Spec { id: spec.id.clone(), ..staged }], false)?.into();
                let label = joined(label, [prompt_parts.get(position), model_parts.get(number)]);
                let prompt = is_named.then(|| titles[position].clone());
                variants.push(Variant { label, prompt, plans, subject, judge: None });
            }
        }
        let path = self.display(&spec.source.path);
        if variants.is_empty() {
            return Err(Error::nothing_to_do(tr!(promptfoo_nothing_to_run, path), tr!(promptfoo_nothing_to_run_help)));
        }
        let has_questions = variants.iter().flat_map(|it| &*it.plans).flat_map(Plan::probes).any(may_need_judge);
        if let Some(grader) = suite.grader.as_ref().filter(|_| has_questions && !terms.has_chosen_judge) {
            match stage.plain_name(grader) {
                Some(name) => variants.iter_mut().for_each(|variant| variant.judge = Some(name.clone())),
                None => self.warn(tr!(promptfoo_judge_not_used, path, id = stage.name_of(grader))),
            }
        }
        Ok(variants)
    }

    /// Readies a configuration that is run beside other specs, with its first prompt. Any other spec is ready as it is.
    pub(super) fn among_others(&self, spec: Spec, terms: Terms) -> Result<Spec> {
        if spec.source.format != Format::Promptfoo || terms.sampling.models.is_empty() {
            return Ok(spec);
        }
        let suite = self.loader.suite(&spec, &[])?;
        if suite.prompts.len() > 1 {
            let path = self.display(&spec.source.path);
            self.warn(tr!(promptfoo_only_first_prompt, path, count = suite.prompts.len()));
        }
        let ((stage, scripts), prompt) = (self.stage(&suite, &spec, terms)?, &suite.prompts[0]);
        Ok(Spec { id: spec.id, ..stage.spec(prompt, stage.render(prompt, None, scripts.as_ref())?) })
    }

    /// Plans a configuration with the prompt that a stored run was made with, which is its own or a file's.
    pub(super) fn suite_as_before(&self, spec: &Spec, title: &str) -> Result<Vec<Plan>> {
        let with_prompt = |files: &[_]| {
            let suite = self.loader.suite(spec, files)?;
            suite.prompts.iter().find(|it| it.title() == title).map(|it| suite.spec(Some(it))).transpose()
        };
        // A file of several prompts has their numbers after its name.
        let file = Path::new(title.rsplit_once(": ").map_or(title, |(file, _)| file));
        let prompted = match with_prompt(&[])? {
            None if file.is_file() => with_prompt(&[file.into()])?,
            own => own,
        };
        if prompted.is_none() {
            self.warn(tr!(promptfoo_prompt_gone, title));
        }
        self.plans(vec![Spec { id: spec.id.clone(), ..prompted.unwrap_or_else(|| spec.clone()) }], false)
    }

    /// Gets the consent that rendering its prompts needs, and starts the code that makes them, unless the run is dry.
    fn stage<'a>(&'a self, suite: &'a Suite, spec: &Spec, terms: Terms) -> Result<(Stage<'a>, Option<Scripts>)> {
        let site = self.site(folder_of(spec));
        let stage = Stage::new(suite, site.clone(), &self.environment);
        if terms.dry_run {
            return Ok((stage, None));
        }
        self.approve_all(&Vec::from_iter(stage.approvals()))?;
        let supervision = Supervision::new(terms.timeout, stage.secrets(), &self.cancel);
        let scripts = Scripts::new(site, &self.environment, stage.env.clone(), supervision);
        let loaded = scripts.load(stage.scripts());
        self.cancel.check()?;
        loaded?;
        Ok((stage, Some(scripts)))
    }

    /// Returns its name with any secret masked.
    fn name_of(&self, answerer: &Answerer, stage: &Stage, sampling: &Sampling) -> Result<String> {
        Ok(match *answerer {
            Answerer::Provider(provider) => stage.name_of(provider),
            Answerer::Model(name) => self.subject(name, NamedBy::User, sampling)?.target.name,
        })
    }
}

/// Tells a user who has set no gate why a failed assertion does not fail the command, as it does in promptfoo.
pub(super) fn explain_exit(gated: &mut GatedRuns) {
    let has_failure = gated.runs.iter().any(|run| Tally::of(&run.results.trials).fail > 0);
    let is_unexpected = has_failure && gated.base.is_none() && gated.status() == Status::Done;
    if let Some(last) = gated.runs.last_mut().filter(|_| is_unexpected) {
        last.notices.push(Notice::note(tr!(promptfoo_exit_note)));
    }
}

/// Returns the flags that replace a provider's settings.
fn settings_of(Sampling { temperature, max_tokens, .. }: &Sampling) -> Values {
    let all = [("temperature", json!(temperature)), ("max_tokens", json!(max_tokens))];
    all.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect()
}

fn without_service(name: &str) -> &str {
    let own = name.split_once(':').map_or(name, |(_, own)| own);
    ["chat:", "messages:", "responses:"].iter().find_map(|api| own.strip_prefix(api)).unwrap_or(own)
}
