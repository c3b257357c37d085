//! One test with one combination of its variables, which is what specprobe calls a case.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use specprobe_messages::tr;
use specprobe_types::{Attachment, Case, Problem, Variable, Vars, holds_tags, text};

use super::about::Combination;
use super::credentials;
use super::criteria::Criteria;
use super::files::{Code, Files};
use super::js;
use super::located::{Located, Obstacle, Place};
use super::nunjucks::Nunjucks;
use super::prompt::{self, Prompt};
use super::provider::Provider;
use super::vars::{self, Values};
use super::written::{OWN_VARS, UNSUPPORTED, ensure_few};

/// The options of a test that are not settings of its provider.
const OWN_OPTIONS: &str = "disableConversationVar disableDefaultAsserts disableVarExpansion factuality postprocess \
    prefix provider repeat rubricPrompt runSerially storeOutputAs suffix transform transformVars";
const ID_LENGTH: usize = 48;

#[derive(Clone)]
pub struct Test {
    /// With its criteria, and without a prompt.
    pub(super) case: Case,
    /// With their files read. One that a script makes is still the script's name.
    pub vars: Values,
    /// The pictures that its variables name.
    pub pictures: Vec<Attachment>,
    /// The provider that it has instead of the configuration's.
    pub provider: Option<Provider>,
    /// What keeps it from being put to any model.
    pub obstacle: Option<Obstacle>,
    pub(super) written: Located,
}

impl Test {
    /// Makes the cases of a configuration's tests. `entry` is where the configuration lists them.
    pub(super) fn expand_all(written: &[Located], entry: &Place, files: &mut Files) -> Result<Vec<Self>, Problem> {
        let mut tests = Vec::new();
        for test in written {
            let all_vars = test.get("vars").unwrap_or(test);
            let is_whole = option(test, "disableVarExpansion").is_some_and(Located::is_true)
                || option(test, "transformVars").is_some();
            let combinations =
                if is_whole { vec![all_vars.to_object()] } else { vars::combinations(all_vars, tests.len(), files)? };
            ensure_few(tests.len() + combinations.len(), &test.place)?;
            for vars in combinations {
                tests.push(Self::read(test, vars, entry, files)?);
            }
        }
        name(&mut tests);
        Ok(tests)
    }

    fn read(written: &Located, mut vars: Values, entry: &Place, files: &mut Files) -> Result<Self, Problem> {
        // What all tests share is no part of a case's id, so that runs can be compared when it changes.
        let is_own = |(name, _): &(&String, &Value)| written.get(OWN_VARS).is_some_and(|own| own.get(name).is_some());
        let own: BTreeMap<_, _> = vars.iter().filter(is_own).collect();
        let (place, id) = (&written.place, text::fingerprint(json!(own).to_string())[..8].to_owned());
        let names_file = vars.values().filter_map(Value::as_str).any(|text| text.starts_with("file://"));
        let transform = option(written, "transformVars");
        let obstacle = match vars::media(&vars) {
            Some(file) => Some(place.obstacle(file)),
            // It would be given the files' names.
            None => transform.filter(|_| names_file).map(|transform| transform.place.obstacle("transformVars")),
        };
        let pictures = if obstacle.is_none() { vars::read_files(&mut vars, place, files)? } else { Vec::new() };
        let provider = written.get("provider").map(|provider| Provider::read(provider, files)).transpose()?;
        let provider = provider.and_then(|providers| providers.into_iter().next());
        let mut test =
            Self { case: Case { id, ..Case::default() }, vars, pictures, provider, obstacle, written: written.clone() };

        let values = vars::resolved(&test.vars, files.nunjucks);
        files.allowance.spend(values.values().map(vars::size_of_value).sum(), place)?;
        let (vars, is_computed) = (case_vars(&values, written), test.is_computed());
        test.case.acceptance =
            Criteria { of: Combination { test: written, values: &values, vars: &vars, is_computed }, entry }
                .read(files)?;
        test.case.vars = vars;
        Ok(test)
    }

    pub fn id(&self) -> &str {
        &self.case.id
    }

    /// Tells whether it only stands for something that cannot be run.
    pub fn is_placeholder(&self) -> bool {
        self.written.get(UNSUPPORTED).is_some()
    }

    pub fn place(&self) -> &Place {
        &self.written.place
    }

    /// Returns an option that is text, such as `transformVars`.
    pub fn option(&self, name: &str) -> Option<&str> {
        option(&self.written, name)?.as_str()
    }

    /// Tells whether code makes or changes any of its variables.
    pub fn is_computed(&self) -> bool {
        self.option("transformVars").is_some()
            || self.vars.values().filter_map(Value::as_str).any(|text| Code::named_by(text).is_some())
    }

    /// Tells whether promptfoo would make several tests of these variables.
    pub fn would_expand(&self, vars: &Values) -> bool {
        let is_expanding =
            |value: &Value| value[0].is_string() || value.as_str().is_some_and(|it| it.starts_with("file://"));
        !option(&self.written, "disableVarExpansion").is_some_and(Located::is_true) && vars.values().any(is_expanding)
    }

    /// Returns the output that it has instead of a provider's.
    pub fn output(&self) -> Option<Value> {
        self.written.get("providerOutput").map(Located::to_json).filter(js::is_truthy)
    }

    /// Returns its description and metadata, as scripts get them.
    pub fn about(&self) -> Values {
        ["description", "metadata"]
            .iter()
            .filter_map(|&key| Some((key.into(), self.written.get(key)?.to_json())))
            .collect()
    }

    /// Returns the options that replace settings of its provider.
    pub fn settings(&self) -> impl Iterator<Item = (String, Value)> {
        let options = self.written.get("options").map_or(&[][..], Located::fields).iter();
        let settings = options.filter(|(name, _)| !OWN_OPTIONS.split_whitespace().any(|own| own == name));
        settings.map(|(name, value)| (name.clone(), value.to_json()))
    }

    pub fn takes_prompt(&self, prompt: &Prompt) -> bool {
        prompt.is_among(self.written.texts("prompts").as_deref())
    }

    pub fn takes_provider(&self, provider: &Provider) -> bool {
        self.written.texts("providers").is_none_or(|names| provider.is_among(&names))
    }

    /// Refuses a test whose `prompts` and `providers` leave it in no run. An empty list is meant to.
    pub(super) fn ensure_run(&self, prompts: &[Prompt], providers: &[Provider]) -> Result<(), Problem> {
        let lists = ["prompts", "providers"].map(|key| self.written.texts(key));
        let has_provider = |prompt: &Prompt| {
            let takes = |it: &Provider| self.takes_provider(it) && prompt.is_among(it.prompts.as_deref());
            providers.is_empty() || providers.iter().any(takes)
        };
        let is_run = prompts.iter().any(|prompt| self.takes_prompt(prompt) && has_provider(prompt));
        match is_run || lists.iter().all(Option::is_none) || lists.iter().flatten().any(Vec::is_empty) {
            true => Ok(()),
            false => Err(self.place().problem(tr!(promptfoo_test_in_no_run)).help(tr!(promptfoo_in_no_run_help))),
        }
    }

    /// Renders a prompt's template between this test's prefix and suffix. The error names what it cannot render.
    pub(super) fn render(&self, template: &str, values: &Values, nunjucks: &Nunjucks) -> Result<String, String> {
        let [prefix, suffix] = ["prefix", "suffix"].map(|name| self.option(name).unwrap_or_default());
        prompt::render(&[prefix, template, suffix].concat(), values, nunjucks)
    }
}

fn option<'a>(test: &'a Located, name: &str) -> Option<&'a Located> {
    test.get("options")?.get(name)
}

/// Leaves out a variable that a spec would take for tags, and adds the metadata as tags.
fn case_vars(values: &Values, test: &Located) -> Vars {
    let vars = values.iter().map(|(name, value)| (name.clone(), Variable::from(value.clone())));
    let mut vars: Vars = vars.filter(|(name, value)| !holds_tags(name, value)).collect();
    let mut tags = Vec::new();
    for (key, values) in test.get("metadata").map_or(&[][..], Located::fields) {
        let words = values.items().iter().filter(|value| !value.is_map()).map(|value| js::text(&value.to_json()));
        let tag = |word| if ["tags", "tag"].contains(&key.as_str()) { word } else { format!("{key}={word}") };
        tags.extend(words.filter(|word| !word.is_empty() && !credentials::is_credential(key, word)).map(tag));
    }
    vars.extend((!tags.is_empty()).then(|| ("tags".into(), json!(tags).into())));
    vars
}

/// Names each case after its description, or where that does not tell it apart, after its variables too.
fn name(tests: &mut [Test]) {
    let slug = |test: &Test| {
        let description = test.written.text("description").unwrap_or_default().to_lowercase();
        let words: Vec<_> = description.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        words.join("-").chars().take(ID_LENGTH).collect::<String>().trim_end_matches('-').to_owned()
    };
    let slugs: Vec<_> = tests.iter().map(slug).collect();
    let mut uses = HashMap::<&str, usize>::new();
    slugs.iter().for_each(|slug| *uses.entry(slug).or_default() += 1);
    let mut taken = HashMap::<String, usize>::new();
    for (Test { case, .. }, slug) in tests.iter_mut().zip(&slugs) {
        let stem = match (slug.as_str(), uses[slug.as_str()]) {
            ("", _) => format!("case-{}", case.id),
            (_, 1) => slug.clone(),
            _ => format!("{slug}-{}", case.id),
        };
        let count = taken.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
        case.id = if *count == 1 { stem } else { format!("{stem}.{count}") };
    }
}
