//! Finding the keys that people type into a configuration, so that they are neither stored nor shown.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use specprobe_types::secrets::{Secrets, text_fields};
use specprobe_types::{Criterion, Spec};

use super::credentials::is_credential;
use super::criteria::CHECK_KEY;
use super::located::Located;
use super::prompt::Prompt;
use super::provider::Provider;
use super::test::Test;
use super::vars::Values;

/// Returns the keys in a configuration's settings, and in variables and metadata that are named as credentials.
pub(super) fn in_suite<'a>(
    env: &Values,
    prompts: &[Prompt],
    providers: impl Iterator<Item = &'a Provider>,
    tests: &[Test],
) -> Secrets {
    let mut settings = BTreeSet::from([json!(env).to_string()]);
    settings.extend(prompts.iter().map(|prompt| json!(prompt.config).to_string()));
    settings.extend(providers.map(|provider| json!([provider.id, provider.config, provider.env]).to_string()));
    let mut credentials = Vec::new();
    for test in tests {
        settings.insert(json!(Values::from_iter(test.settings())).to_string());
        settings
            .extend(test.written.get("options").and_then(|it| it.get("provider")).map(|it| it.to_json().to_string()));
        add_settings(&test.written, &mut settings);
        let metadata = test.written.get("metadata").map(Located::to_object).unwrap_or_default();
        let fields = [&test.vars, &metadata].into_iter().flat_map(text_fields);
        credentials
            .extend(fields.filter(|(name, value)| is_credential(name, value)).map(|(_, value)| value.to_owned()));
    }
    // These may come from files of assertions, which `written` only names.
    settings.extend(tests.iter().flat_map(|test| configs(&test.case.acceptance)));
    found_in(settings).and(&Secrets::among(credentials.iter().map(|value| ("KEY", value.as_str()))))
}

/// Returns the keys in the assertions of a native spec.
pub(crate) fn in_assertions(spec: &Spec) -> Secrets {
    found_in(configs(spec.criteria()).collect())
}

fn configs<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> impl Iterator<Item = String> {
    criteria.into_iter().filter_map(|it| it.written_check()?.get(CHECK_KEY)?.get("config")).map(Value::to_string)
}

/// Adds the settings of each assertion in a test or a set.
fn add_settings(holder: &Located, settings: &mut BTreeSet<String>) {
    for assertion in holder.each("assert").iter().flat_map(Located::items) {
        let address = assertion.text("type").filter(|kind| kind.ends_with("webhook")).map(|_| "value");
        let fields = ["config", "provider"].into_iter().chain(address).filter_map(|key| assertion.get(key));
        settings.extend(fields.map(|field| field.to_json().to_string()));
        add_settings(assertion, settings);
    }
}

fn found_in(settings: BTreeSet<String>) -> Secrets {
    Secrets::in_template(&Vec::from_iter(settings).join("\n"))
}
