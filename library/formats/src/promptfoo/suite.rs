//! A whole configuration, and the specs that it makes with each of its prompts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use specprobe_messages::{line, tr};
use specprobe_types::secrets::Secrets;
use specprobe_types::{
    Case, Criterion, Dialogue, Format, Item, Message, Original, Problem, Source, Spec, Template, text,
};

use super::chat::Chat;
use super::criteria::{block_if_masked, blocked};
use super::files::{self, Allowance, Files};
use super::located::{Located, Obstacle, Place};
use super::nunjucks::{Nunjucks, env_names, printed_names};
use super::prompt::{Body, Prompt};
use super::provider::Provider;
use super::test::Test;
use super::vars::{self, Values};
use super::{secrets, written};
use crate::file::Encoding;
use crate::native;

/// Keys that make tests, or may change them, in ways that specprobe cannot follow. Assertions outside any test check nothing.
const UNSUPPORTED_KEYS: [&str; 5] = ["redteam", "plugins", "extensions", "basePath", "assert"];
const GOAL_WIDTH: usize = 100;

#[derive(Clone)]
pub struct Suite {
    pub prompts: Vec<Prompt>,
    pub providers: Vec<Provider>,
    pub tests: Vec<Test>,
    /// The variables of the environment that it sets.
    pub env: Values,
    /// The provider that it names for assertions that a model grades.
    pub grader: Option<Provider>,
    /// It knows those of `env` that are not secret.
    nunjucks: Nunjucks,
    /// Variables that hold the outputs of other tests.
    carried: Vec<String>,
    /// What all of its specs share.
    outline: Spec,
}

/// A test with the prompt that it is given, or with what keeps it from being run.
pub type Posed<'a> = (&'a Test, Result<String, Obstacle>);

pub fn is_usual_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("promptfooconfig") && files::is_document(&name)
}

/// Tells whether a file is meant as a configuration. It is judged by its lines, since it may not parse.
pub fn is_config(path: &Path, text: &str) -> bool {
    let keys: Vec<_> = native::outermost_keys(text).collect();
    let has = |names: &[&str]| names.iter().any(|name| keys.contains(name));
    let has_tests = has(&["tests", "defaultTest", "scenarios", "redteam"]);
    let has_shape =
        if has(&["prompts"]) { has_tests || has(&["providers"]) } else { has_tests && has(&["providers", "targets"]) };
    let is_json =
        || text::extension(path) == "json" && ["\"providers\"", "\"prompts\""].iter().any(|key| text.contains(key));
    (is_usual_name(path) || has_shape || is_json()) && !native::is_spec(text)
}

impl Suite {
    /// The files that it names must lie in the project, whose folder is `root`.
    pub fn read(path: &Path, text: &str, encoding: Encoding, root: &Path) -> Result<Self, Problem> {
        let config = files::document(path, text)?;
        if !config.is_map() {
            return Err(config.place.problem(tr!(promptfoo_not_a_map)));
        }
        let env = config.get("env").map_or(&[][..], Located::fields).iter();
        let env: Values = env.map(|(name, value)| (name.clone(), super::js::text(&value.to_json()).into())).collect();
        let is_plain = |(name, value): &(String, Value)| {
            let value = value.as_str().unwrap_or_default();
            Secrets::in_command(&format!("{name}={value}")).is_empty() && !Nunjucks::is_template(value)
        };
        let nunjucks = Nunjucks::new(env.clone().into_iter().filter(is_plain).collect());
        let mut files = Files::new(path, root, encoding, &nunjucks);
        let config = files.dereferenced(&config)?;

        let listed = config.each("providers").iter().chain(config.each("targets"));
        let providers = listed.map(|entry| Provider::read(entry, &mut files)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut prompts = Prompt::read_all(&config, &mut files)?;
        for (prompt, number) in prompts.iter_mut().zip(1..) {
            prompt.number = number;
        }
        let mut written = written::tests(&config, &mut files)?;
        let graders = written.iter().flat_map(|test| test.get("options").into_iter().chain(test.each("assert")));
        let is_similarity = |it: &Located| it.text("type").is_some_and(|kind| kind.contains("similar"));
        let grader = graders.filter(|it| !is_similarity(it)).find_map(|it| it.get("provider"));
        let grader =
            grader.map(|grader| grader.get("text").unwrap_or(grader)).filter(|it| it.get("embedding").is_none());
        let grader = grader.map(|grader| Provider::read(grader, &mut files)).transpose()?.and_then(|mut all| all.pop());
        let present =
            UNSUPPORTED_KEYS.iter().filter_map(|key| Some((key, config.each(key).first().and(config.get(key))?)));
        written.extend(present.map(|(key, value)| written::unsupported(key, &value.place)));
        let tests = Test::expand_all(&written, &config.get("tests").unwrap_or(&config).place, &mut files)?;

        let first = prompts[0].written();
        let goal = config.text("description").map_or_else(|| line(first, GOAL_WIDTH), |text| text.trim().into());
        let of_tests = tests.iter().flat_map(|test| &test.provider);
        let source = Source {
            path: path.into(),
            format: Format::Promptfoo,
            line: 1,
            files: files.named.into_values().collect(),
            secrets: secrets::in_suite(&env, &prompts, providers.iter().chain(&grader).chain(of_tests), &tests),
            ..Source::default()
        };
        // It is sent to no model, so what would be a placeholder is only named.
        let goal = Template(&goal).try_fill(|name| Some(format!("‹{name}›"))).unwrap_or_default();
        let outline = Spec { title: native::title_from(&goal), goal, source, ..Spec::default() };
        let stored = tests.iter().filter_map(|test| test.option("storeOutputAs"));
        let carried = stored.chain(["_conversation"]).map(Into::into).collect();
        Self { prompts, providers, tests, env, grader, nunjucks, carried, outline }.with_all_run()
    }

    /// Refuses a test, a provider or a variable that a wrong name would leave out of every run.
    fn with_all_run(self) -> Result<Self, Problem> {
        self.ensure_vars_spelt()?;
        self.tests.iter().try_for_each(|test| test.ensure_run(&self.prompts, &self.providers))?;
        let is_idle = |it: &&Provider| {
            let names = it.prompts.as_deref().filter(|names| !names.is_empty());
            !self.prompts.iter().any(|prompt| prompt.is_among(names))
        };
        match self.providers.iter().find(is_idle) {
            Some(idle) => {
                Err(idle.place.problem(tr!(promptfoo_provider_in_no_run)).help(tr!(promptfoo_in_no_run_help)))
            }
            None => Ok(self),
        }
    }

    /// Refuses a variable such as the column `Question`, if a prompt has `{{question}}` and no test does. It would be empty.
    /// Refuses a column such as `_expected` too, whose assertions would be lost.
    fn ensure_vars_spelt(&self) -> Result<(), Problem> {
        let defined: BTreeMap<_, _> =
            self.tests.iter().flat_map(|test| test.vars.keys().map(move |name| (&**name, test))).collect();
        let is_used =
            |name: &str| self.prompts.iter().any(|prompt| printed_names(prompt.written()).any(|it| it == name));
        let is_near_miss = |name: &str| name.starts_with('_') && name.trim_start_matches('_').starts_with("expect");
        if let Some((&key, test)) = defined.iter().find(|(name, _)| is_near_miss(name) && !is_used(name)) {
            return Err(test.written.place.problem(tr!(promptfoo_key_misspelt, key, meant = "__expected")));
        }
        let spelling = |name: &str| text::fold(name).replace([' ', '_', '-'], "");
        let by_spelling: BTreeMap<_, _> = defined.iter().map(|(&name, &test)| (spelling(name), (name, test))).collect();
        let printed = self.prompts.iter().flat_map(|prompt| printed_names(prompt.written()));
        for meant in printed.filter(|name| !defined.contains_key(name)) {
            // Code may make the one variable from the other.
            if let Some(&(key, test)) = by_spelling.get(&spelling(meant))
                && test.option("transformVars").is_none()
                && !is_used(key)
            {
                return Err(test.written.place.problem(tr!(promptfoo_key_misspelt, key, meant)));
            }
        }
        Ok(())
    }

    /// Turns it into the spec of [`Self::spec`], which keeps it for [`Self::of`].
    pub(crate) fn into_spec(self) -> Result<Spec, Problem> {
        let mut spec = self.spec(None)?;
        spec.source.original = Original(Some(Arc::new(self)));
        Ok(spec)
    }

    /// Returns the configuration that a spec was loaded from, if there is one.
    pub(crate) fn of(spec: &Spec) -> Option<Arc<Self>> {
        spec.source.original.0.clone()?.downcast().ok()
    }

    /// Returns a copy that has the prompts in these files instead of its own.
    pub(crate) fn with_prompts(&self, paths: &[PathBuf], encoding: Encoding) -> Result<Self, Problem> {
        let read = paths.iter().map(|path| Prompt::in_file(path, encoding, &self.nunjucks));
        Self { prompts: read.collect::<Result<Vec<_>, _>>()?.concat(), ..self.clone() }.with_all_run()
    }

    /// Returns the keys that are typed into it.
    pub fn secrets(&self) -> &Secrets {
        &self.outline.source.secrets
    }

    /// Returns what renders its templates without the user's environment.
    pub fn nunjucks(&self) -> &Nunjucks {
        &self.nunjucks
    }

    /// Returns the variables of the environment that its prompts, variables and providers name, each once.
    pub fn env_names(&self) -> Vec<String> {
        let own = self.tests.iter().flat_map(|test| &test.provider);
        let providers = self.providers.iter().chain(&self.grader).chain(own);
        let mut texts: Vec<&str> = self.prompts.iter().map(Prompt::written).collect();
        let mut values: Vec<_> =
            self.env.values().chain(self.tests.iter().flat_map(|test| test.vars.values())).collect();
        for provider in providers {
            texts.push(&provider.id);
            values.extend(provider.config.values().chain(provider.env.values()));
        }
        while let Some(value) = values.pop() {
            texts.extend(value.as_str());
            values.extend(
                value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values())),
            );
        }
        let names: BTreeSet<_> = texts.into_iter().flat_map(env_names).collect();
        names.into_iter().map(Into::into).collect()
    }

    /// Renders a prompt for a test, from its template and from the variables that [`vars::resolved`] gives.
    pub fn pose(
        &self,
        test: &Test,
        prompt: &Prompt,
        template: &str,
        values: &Values,
        nunjucks: &Nunjucks,
    ) -> Result<String, Obstacle> {
        test.obstacle.clone().map_or(Ok(()), Err)?;
        let texts =
            || values.values().filter_map(Value::as_str).chain([template]).filter(|it| Nunjucks::is_template(it));
        let is_named = |name: &&String| {
            texts().any(|text| {
                text.split('{').skip(1).any(|tag| tag.split('}').next().is_some_and(|tag| tag.contains(*name)))
            })
        };
        if let Some(name) = self.carried.iter().find(is_named) {
            return Err(test.place().obstacle(name));
        }
        let rendered = test.render(template, values, nunjucks).map_err(|cause| prompt.obstacle(&cause))?;
        Chat::read(&rendered, &test.pictures).map(|_| rendered).map_err(|cause| prompt.obstacle(&cause))
    }

    /// Renders a prompt for a test as far as that takes no code and no environment.
    fn pose_now(&self, test: &Test, prompt: &Prompt) -> Result<String, Obstacle> {
        let Body::Template(template) = &prompt.body else { return Err(prompt.obstacle(prompt.written())) };
        if test.is_computed() {
            return Err(test.obstacle.clone().unwrap_or_else(|| test.place().obstacle("vars")));
        }
        self.pose(test, prompt, template, &vars::resolved(&test.vars, &self.nunjucks), &self.nunjucks)
    }

    /// Returns it as one spec, with every test and this prompt or the first. Its risks name what a run could not carry over.
    pub fn spec(&self, chosen: Option<&Prompt>) -> Result<Spec, Problem> {
        let (mut posed, mut obstacles, mut allowance) = (Vec::new(), Vec::new(), Allowance::default());
        for test in &self.tests {
            let mut first = None;
            for prompt in
                chosen.map_or(&self.prompts[..], std::slice::from_ref).iter().filter(|it| test.takes_prompt(it))
            {
                let rendered = self.pose_now(test, prompt).unwrap_or_else(|obstacle| {
                    let is_for_later =
                        test.obstacle.is_none() && (test.is_computed() || matches!(prompt.body, Body::Function(_)));
                    obstacles.extend((!is_for_later && !test.is_placeholder()).then_some(obstacle));
                    prompt.written().into()
                });
                allowance.spend(rendered.len(), &prompt.place)?;
                first.get_or_insert(rendered);
            }
            posed.push((test, Ok(first.unwrap_or_default())));
        }
        let providers = || self.providers.iter().chain(self.tests.iter().flat_map(|test| &test.provider));
        let providers = || providers().map(|provider| provider.with_env(&self.nunjucks));
        obstacles
            .extend(providers().filter(|it| !it.id.starts_with("{{")).filter_map(|provider| provider.kind().err()));
        for provider in providers() {
            obstacles.extend(provider.unsent_settings().map(|name| provider.place.obstacle(format!("config: {name}"))));
        }
        let mut spec = self.spec_of(chosen.unwrap_or(&self.prompts[0]), posed);
        for Obstacle { what, place } in obstacles {
            let risk = self.risk(&what, &place);
            if spec.risks.iter().all(|earlier| earlier.text != risk.text) {
                spec.risks.push(risk);
            }
        }
        Ok(spec)
    }

    fn risk(&self, what: &str, place: &Place) -> Item {
        let mut what = what.to_owned();
        self.secrets().hide(&mut what);
        match *place.path == self.outline.source.path {
            true => Item::new(tr!(promptfoo_not_carried_over, what).to_string(), place.line),
            false => Item::new(place.problem(tr!(promptfoo_not_carried_over, what)).to_string(), 1),
        }
    }

    /// Returns a spec per prompt that stands without the configuration. What would need it, or one of its keys, is unscored.
    pub fn converted(&self, id: &str) -> Vec<Spec> {
        let pose = |test: &Test, prompt: &Prompt| {
            let texts = test.vars.values().filter_map(Value::as_str).chain([prompt.written()]);
            let unknown =
                texts.filter_map(|text| self.nunjucks.unknown_env(text)).map(|name| format!("env.{name}")).next();
            let needs = [
                (test.output().is_some(), "providerOutput"),
                (test.provider.is_some(), "provider"),
                (test.is_computed(), "vars"),
            ];
            let need = needs.into_iter().find(|(is_needed, _)| *is_needed).map(|(_, what)| what.into()).or(unknown);
            need.map_or_else(|| self.pose_now(test, prompt), |what| Err(test.place().obstacle(what)))
        };
        let convert = |(prompt, number): (&Prompt, usize)| {
            let tests = self.tests.iter().filter(|test| test.takes_prompt(prompt));
            let id = if number == 1 { id.into() } else { format!("{id}-{number}") };
            let mut spec = Spec { id, ..self.spec_of(prompt, tests.map(|test| (test, pose(test, prompt))).collect()) };
            as_native(&mut spec, &prompt.obstacle("messages"));
            without_secrets(spec)
        };
        self.prompts.iter().zip(1..).map(convert).collect()
    }

    /// Makes the spec in which these tests have these prompts. It has no id.
    pub fn spec_of(&self, prompt: &Prompt, posed: Vec<Posed>) -> Spec {
        let (mut spec, mut chats) = (self.outline.clone(), Vec::new());
        for (test, rendered) in posed {
            let mut case = test.case.clone();
            if let Some(obstacle) = rendered.as_ref().err().filter(|_| !test.is_placeholder()) {
                case.acceptance = case.acceptance.iter().map(|criterion| blocked(criterion, obstacle)).collect();
            }
            let chat = |text: String| Chat::read(&text, &test.pictures).unwrap_or_else(|_| Chat::of_text(text));
            chats.push(rendered.ok().filter(|_| !test.is_placeholder()).map(chat));
            spec.cases.push(case);
        }
        share_criteria(&mut spec);
        if !share_prompt(&mut spec, prompt, &chats) {
            (spec.prompt, spec.messages) = Default::default();
            spec.cases.iter_mut().zip(chats).for_each(|(case, chat)| give(case, chat.unwrap_or_default()));
        }
        spec
    }
}

/// Masks a spec's secrets, and blocks each assertion that would then test something else.
fn without_secrets(plain: Spec) -> Spec {
    let mut spec = plain.clone().masked();
    let criteria = spec.acceptance.iter_mut().chain(spec.cases.iter_mut().flat_map(|case| &mut case.acceptance));
    criteria.zip(plain.criteria()).for_each(|(criterion, plain)| block_if_masked(criterion, plain));
    spec
}

/// Moves the criteria that every case has to the spec.
fn share_criteria(spec: &mut Spec) {
    let Some((first, others)) = spec.cases.split_first().filter(|(_, others)| !others.is_empty()) else { return };
    let is_same = |a: &Criterion, b: &Criterion| (&a.id, &a.text, &a.check) == (&b.id, &b.text, &b.check);
    let is_among = |all: &[Criterion], criterion: &Criterion| all.iter().any(|other| is_same(criterion, other));
    let shared = first.acceptance.iter().filter(|it| others.iter().all(|case| is_among(&case.acceptance, it)));
    spec.acceptance = shared.cloned().collect();
    spec.cases.iter_mut().for_each(|case| case.acceptance.retain(|it| !is_among(&spec.acceptance, it)));
}

/// Gives the spec the prompt as it is written, and tells whether its own placeholders make the same chats of that.
fn share_prompt(spec: &mut Spec, prompt: &Prompt, chats: &[Option<Chat>]) -> bool {
    match Chat::read(prompt.written(), &[]).unwrap_or_default().messages.as_slice() {
        [Message::User(text)] => spec.prompt = Some(text.clone()),
        messages => spec.messages = messages.into(),
    }
    let is_defined = Template(prompt.written()).placeholders().all(|found| spec.defines(found.name));
    let is_same = |(case, chat): (&Case, &Option<Chat>)| {
        chat.as_ref().is_none_or(|chat| chat.pictures.is_empty() && spec.script_for(case).opening == chat.messages)
    };
    is_defined && spec.cases.iter().zip(chats).all(is_same)
}

/// Gives a case a prompt of its own.
fn give(case: &mut Case, Chat { messages: mut chat, pictures }: Chat) {
    for message in &mut chat {
        let (Message::System(text)
        | Message::User(text)
        | Message::Assistant { text, .. }
        | Message::ToolResult { text, .. }) = message;
        *text = Template::escape(text);
    }
    match &mut chat[..] {
        [] => {}
        [Message::User(text)] if pictures.is_empty() => case.prompt = Some(std::mem::take(text)),
        _ => {
            case.vars.insert("messages".into(), Value::from_iter(chat.iter().map(native::message_as_json)).into());
            let variables = vec!["messages".into()];
            case.dialogue = Some(
                Dialogue { variables, messages: chat, attachments: pictures, is_whole: true, ..Dialogue::default() }
                    .into(),
            );
        }
    }
}

/// Takes out what a spec's file would read otherwise: variables with the names of a conversation's parts, and chats that
/// hold pictures or do not end with words for the model to answer.
fn as_native(spec: &mut Spec, unanswerable: &Obstacle) {
    let has_own_prompts = spec.prompt.is_none() && spec.messages.is_empty();
    let sent: Vec<String> =
        spec.prompt.iter().map(String::as_str).chain(spec.messages.iter().map(Message::text)).map(Into::into).collect();
    let is_sent =
        |name: &str| sent.iter().any(|text| Template(text).placeholders().any(|found| found.name.starts_with(name)));
    let is_open = |case: &Case| {
        let dialogue = case.dialogue();
        matches!(dialogue.messages.last(), Some(Message::System(_) | Message::Assistant { .. }))
            || !dialogue.attachments.is_empty()
    };
    let shared = if has_own_prompts && spec.cases.iter().any(is_open) {
        std::mem::take(&mut spec.acceptance)
    } else {
        Vec::new()
    };
    for case in &mut spec.cases {
        let has_chat = case.dialogue.is_some();
        case.vars.retain(|name, _| !native::is_dialogue_key(name) || is_sent(name) || (has_chat && name == "messages"));
        case.acceptance.splice(..0, shared.iter().cloned());
        if is_open(case) {
            case.acceptance = case.acceptance.iter().map(|criterion| blocked(criterion, unanswerable)).collect();
        }
    }
}
