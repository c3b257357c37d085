//! The `context` that assertions and transforms get as their second argument.
//!
//! A field that promptfoo would give and specprobe cannot is withheld. A script that reads such a field gets no verdict,
//! since it would otherwise decide on a value that is missing or wrong.

use serde_json::{Value, json};
use specprobe_checks::Assertion;
use specprobe_formats::promptfoo::Values;
use specprobe_types::Sample;

use crate::details::Details;

/// The key under which a context lists the paths of its withheld fields. The workers take it out.
const WITHHELD: &str = "$withheld";

/// The fields of each part of a context that promptfoo may fill in. They are withheld unless their value is known.
const OF_SCRIPT: &str = "provider logProbs trace metadata.http metadata.http.headers metadata.http.statusText";
const OF_TEST: &str = "assert options options.provider provider assertScoringFunction metadata.conversationId";
const OF_RESPONSE: &str = "audio conversationEndReason conversationEnded cost finishReason format guardrails images \
    isBase64 isRefusal latencyMs logProbs prompt raw sessionId video \
    metadata.http metadata.http.headers metadata.http.statusText \
    tokenUsage.assertions tokenUsage.cached tokenUsage.completion tokenUsage.completionDetails tokenUsage.numRequests \
    tokenUsage.prompt tokenUsage.total";
const OF_TRANSFORM: &str = "prompt.config prompt.id prompt.label prompt.raw prompt.template \
    metadata.http metadata.http.headers metadata.http.statusText";

pub(crate) struct Context<'a> {
    pub assertion: &'a Assertion,
    pub sample: &'a Sample,
    pub details: &'a Details,
    pub vars: &'a Values,
    /// What the model was given.
    pub prompt: &'a str,
}

impl Context<'_> {
    /// Makes the context of an assertion's script. `output` is what the test's transform made of the provider's.
    pub fn of_script(&self, output: &Value) -> Value {
        let Self { assertion, vars, prompt, .. } = self;
        let mut test = json!({"metadata": {}});
        for (key, value) in assertion.test.iter().filter(|(key, _)| !["computed", "withheld"].contains(&key.as_str())) {
            test[key] = value.clone();
        }
        test["vars"] = json!(vars);
        let mut context = json!({
            "prompt": prompt, "vars": vars, "test": test, "providerResponse": self.response(output), "metadata": self.metadata(),
        });
        if !assertion.config.is_null() {
            context["config"] = assertion.config.clone();
        }
        withhold_unknown(&mut context, &[], OF_SCRIPT);
        withhold_unknown(&mut context, &["test"], OF_TEST);
        withhold_unknown(&mut context, &["providerResponse"], OF_RESPONSE);
        for path in assertion.test.get("withheld").and_then(Value::as_array).into_iter().flatten() {
            let keys = path.as_array().into_iter().flatten().filter_map(Value::as_str);
            withhold(&mut context, &Vec::from_iter(["test"].into_iter().chain(keys)));
        }
        context
    }

    /// Makes the context of a test's transform. In promptfoo it has the prompt's template, which a sample does not keep.
    pub fn of_test_transform(&self) -> Value {
        of_transform(json!({"vars": self.vars, "prompt": {}, "metadata": self.metadata()}))
    }

    /// Makes the context of an assertion's `transform` or `contextTransform`.
    pub fn of_transform(&self) -> Value {
        of_transform(json!({"vars": self.vars, "prompt": {"label": self.prompt}, "metadata": self.metadata()}))
    }

    fn metadata(&self) -> Value {
        if self.details.metadata.is_null() { json!({}) } else { self.details.metadata.clone() }
    }

    fn response(&self, output: &Value) -> Value {
        let usage = self.sample.usage;
        let total = usage.input_tokens.zip(usage.output_tokens).map(|(input, output)| input.saturating_add(output));
        let mut response = json!({
            "output": output,
            "providerTransformedOutput": self.details.output(self.sample),
            "metadata": self.metadata(),
            "cached": false,
            "cost": usage.cost,
            "tokenUsage": {"prompt": usage.input_tokens, "completion": usage.output_tokens, "total": total},
            "latencyMs": usage.seconds.map(|seconds| (seconds * 1000.0).round()),
        });
        for (key, value) in &self.details.others {
            response[key] = value.clone();
        }
        response
    }
}

/// Completes the context of any transform of an output.
pub(crate) fn of_transform(mut context: Value) -> Value {
    withhold_unknown(&mut context, &[], OF_TRANSFORM);
    context
}

/// Withholds those of `fields` that have no value in the part of the context at `start`.
fn withhold_unknown(context: &mut Value, start: &[&str], fields: &str) {
    for field in fields.split_whitespace() {
        let path: Vec<_> = start.iter().copied().chain(field.split('.')).collect();
        if path.iter().fold(&*context, |holder, key| &holder[key]).is_null() {
            withhold(context, &path);
        }
    }
}

fn withhold(context: &mut Value, path: &[&str]) {
    let Some((last, within)) = path.split_last() else { return };
    let holder = within.iter().try_fold(&mut *context, |holder, key| holder.get_mut(key));
    let Some(holder) = holder.and_then(Value::as_object_mut) else { return };
    holder.shift_remove(*last);
    match &mut context[WITHHELD] {
        Value::Array(paths) => paths.push(json!(path)),
        none => *none = json!([path]),
    }
}
