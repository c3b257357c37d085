//! Maps a hosted promptfoo provider to one of specprobe's own.

use std::num::NonZeroU32;

use serde_json::{Value, json};
use specprobe_formats::promptfoo::js;
use specprobe_formats::promptfoo::provider::{Hosted, Provider, REQUEST_FIELDS, TOKEN_LIMITS};
use specprobe_models::{Environment, Format, ModelSettings, Price, Reply};
use specprobe_types::{Message, ToolCall};

/// The name of the variable that passes on a key written in the configuration.
const WRITTEN_KEY: &str = "CONFIGURATION_API_KEY";

/// Returns the model's settings, and the environment in which it finds its key.
///
/// An address from the configuration is not the user's own choice, so it always goes in the settings.
pub(super) fn settings(
    provider: &Provider,
    hosted: &Hosted,
    user: &Environment,
    set: &Environment,
) -> (ModelSettings, Environment) {
    let (service, config) = (hosted.service, &provider.config);
    let variable = |name: &str| set.get(name).or(user.get(name)).map(String::as_str).filter(|value| !value.is_empty());
    let own_address = format!("{}_BASE_URL", service.provider.to_uppercase());
    let address = (provider.text("apiHost").or(provider.text("apiBaseUrl")).or(service.address))
        .or_else(|| service.address_variables.iter().find_map(|name| variable(name)))
        .or(set.get(&own_address).map(String::as_str));
    let endpoint =
        address.map(|address| if address.contains("://") { address.into() } else { format!("https://{address}") });

    let usual = service.key_variables.iter().copied().find(|name| variable(name).is_some());
    let key_env = (provider.text("apiKey").map(|_| WRITTEN_KEY).or(provider.text("apiKeyEnvar")).or(usual))
        .or(service.address.map(|_| service.key_variables[0]));
    let mut environment = user.clone();
    let key = key_env.and_then(|name| Some((name.into(), provider.text("apiKey").or(variable(name))?.into())));
    environment.extend(key);

    let number = |names: &[&str]| {
        names.iter().find_map(|name| config.get(*name)).and_then(|value| js::text(value).parse::<f64>().ok())
    };
    let fields = REQUEST_FIELDS.split_whitespace().filter_map(|name| config.get_key_value(name));
    let passed = config.get("passthrough").and_then(Value::as_object).into_iter().flatten();
    let per_million = |names: &[&str]| number(names).map(|per_token| per_token * 1e6);
    let price = per_million(&["inputCost", "cost"]).zip(per_million(&["outputCost", "cost"]));
    let settings = ModelSettings {
        model: format!("{}:{}", service.provider, hosted.model),
        endpoint,
        key_env: key_env.map(Into::into),
        api: hosted.uses_responses.then_some(Format::Responses),
        system: provider.text("systemInstruction").or(provider.text("instructions")).map(Into::into),
        temperature: number(&["temperature"]),
        top_p: number(&["top_p", "topP"]),
        seed: number(&["seed"]).map(|seed| seed as i64),
        max_tokens: number(&TOKEN_LIMITS).and_then(|limit| NonZeroU32::new(limit as u32)),
        retries: number(&["maxRetries"]).map(|retries| retries as u8),
        price: price.map(|(input, output)| Price { input, output, cached: None, cache_write: None, thinking: None }),
        extra: fields.chain(passed).map(|(name, value)| (name.clone(), value.clone())).collect(),
        ..ModelSettings::default()
    };
    (settings, environment)
}

/// Returns the temperature that promptfoo would send if the configuration sets none.
pub(super) fn usual_temperature(provider: &Provider, hosted: &Hosted) -> Option<f64> {
    let sets = |name: &str| provider.config.contains_key(name);
    let sends_none = match hosted.service.provider {
        "gemini" | "ollama" => true,
        "anthropic" => sets("thinking") || sets("top_p"),
        _ => sets("omitDefaults") || provider.is_reasoning_model(),
    };
    (!sends_none).then_some(0.0)
}

/// Returns a reply's output as promptfoo sees it. Tool calls are part of the output, and are not answered.
pub(super) fn output(provider: &Provider, hosted: &Hosted, reply: &mut Reply) -> Value {
    let (text, calls) = (std::mem::take(&mut reply.text), std::mem::take(&mut reply.tool_calls));
    if calls.is_empty() {
        let has_schema = provider.config.get("response_format").is_some_and(|format| format["type"] == "json_schema");
        return has_schema.then(|| js::parse(&text)).flatten().unwrap_or(text.into());
    }
    let block = |ToolCall { id, name, arguments }: &ToolCall| {
        json!({"type": "tool_use", "id": id, "name": name, "input": js::parse(arguments)}).to_string()
    };
    let function = |ToolCall { id, name, arguments }: &ToolCall| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let output = match (hosted.service.provider, text.is_empty()) {
        ("anthropic", is_silent) => {
            Vec::from_iter((!is_silent).then_some(text).into_iter().chain(calls.iter().map(block))).join("\n\n").into()
        }
        (_, true) => calls.iter().map(function).collect(),
        (_, false) => {
            json!({"role": "assistant", "content": text, "tool_calls": Value::from_iter(calls.iter().map(function))})
        }
    };
    reply.steps = Some(vec![Message::Assistant { text: String::new(), tool_calls: calls }]);
    output
}
