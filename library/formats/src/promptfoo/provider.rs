//! A configuration's providers: their kinds and their settings.

use serde_json::{Map, Value};
use specprobe_messages::tr;
use specprobe_types::Problem;

use super::files::{Code, Files, Runtime, is_document};
use super::located::{Located, Obstacle, Place};
use super::nunjucks::Nunjucks;

#[derive(Clone, Debug, PartialEq)]
pub struct Provider {
    pub id: String,
    pub label: Option<String>,
    pub config: Map<String, Value>,
    pub transform: Option<String>,
    /// The provider's own environment variables.
    pub env: Map<String, Value>,
    /// The only prompts that the provider gets, if it restricts them.
    pub prompts: Option<Vec<String>>,
    pub place: Place,
}

pub enum Kind<'a> {
    Hosted(Hosted<'a>),
    Http { url: &'a str },
    Command(&'a str),
    Function(Code<'a>),
    Echo,
}

pub struct Hosted<'a> {
    pub service: &'static Service,
    pub model: &'a str,
    pub uses_responses: bool,
}

/// A service whose API specprobe supports.
pub struct Service {
    /// The names that promptfoo uses for the service.
    names: &'static [&'static str],
    /// The specprobe provider that calls it.
    pub provider: &'static str,
    /// The service's URL, if it differs from that provider's default.
    pub address: Option<&'static str>,
    /// The environment variables in which promptfoo looks for another URL, and for the key.
    pub address_variables: &'static [&'static str],
    pub key_variables: &'static [&'static str],
}

const fn own(
    names: &'static [&'static str],
    address_variables: &'static [&'static str],
    key_variables: &'static [&'static str],
) -> Service {
    Service { names, provider: names[0], address: None, address_variables, key_variables }
}

const fn like_openai(names: &'static [&'static str], address: &'static str, key: &'static [&'static str]) -> Service {
    Service { provider: "openai", address: Some(address), ..own(names, &[], key) }
}

const AZURE_ADDRESSES: [&str; 5] = [
    "AZURE_API_BASE_URL",
    "AZURE_OPENAI_API_BASE_URL",
    "AZURE_OPENAI_BASE_URL",
    "AZURE_API_HOST",
    "AZURE_OPENAI_API_HOST",
];

static SERVICES: [Service; 22] = [
    own(&["openai"], &["OPENAI_API_HOST", "OPENAI_API_BASE_URL"], &["OPENAI_API_KEY"]),
    own(&["anthropic"], &[], &["ANTHROPIC_API_KEY"]),
    own(&["azure", "azureopenai"], &AZURE_ADDRESSES, &["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"]),
    Service { provider: "gemini", ..own(&["google"], &[], &["GOOGLE_API_KEY", "GEMINI_API_KEY"]) },
    own(&["deepseek"], &[], &["DEEPSEEK_API_KEY"]),
    own(&["openrouter"], &[], &["OPENROUTER_API_KEY"]),
    own(&["ollama"], &[], &["OLLAMA_API_KEY"]),
    Service {
        provider: "qwen",
        ..like_openai(
            &["alibaba", "alicloud", "aliyun", "dashscope"],
            "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
            &["DASHSCOPE_API_KEY"],
        )
    },
    like_openai(&["aimlapi"], "https://api.aimlapi.com/v1", &["AIML_API_KEY"]),
    like_openai(&["cerebras"], "https://api.cerebras.ai/v1", &["CEREBRAS_API_KEY"]),
    like_openai(&["cometapi"], "https://api.cometapi.com/v1", &["COMETAPI_KEY"]),
    like_openai(&["fireworks"], "https://api.fireworks.ai/inference/v1", &["FIREWORKS_API_KEY"]),
    like_openai(&["groq"], "https://api.groq.com/openai/v1", &["GROQ_API_KEY"]),
    like_openai(&["hyperbolic"], "https://api.hyperbolic.xyz/v1", &["HYPERBOLIC_API_KEY"]),
    like_openai(&["minimax"], "https://api.minimax.io/v1", &["MINIMAX_API_KEY"]),
    like_openai(&["mistral"], "https://api.mistral.ai/v1", &["MISTRAL_API_KEY"]),
    like_openai(&["moonshot"], "https://api.moonshot.ai/v1", &["MOONSHOT_API_KEY"]),
    like_openai(&["novita"], "https://api.novita.ai/openai/v1", &["NOVITA_API_KEY"]),
    like_openai(&["nvidia"], "https://integrate.api.nvidia.com/v1", &["NVIDIA_API_KEY"]),
    like_openai(&["perplexity"], "https://api.perplexity.ai/chat/completions", &["PERPLEXITY_API_KEY"]),
    like_openai(&["togetherai"], "https://api.together.xyz/v1", &["TOGETHER_API_KEY"]),
    like_openai(&["xai"], "https://api.x.ai/v1", &["XAI_API_KEY"]),
];

/// The words after a service's name that mark a provider as something other than a chat model.
const OTHER_APIS: &str = "agents agents-api assistant chatkit claude-agent-sdk claude-code codex codex-app-server \
    codex-sdk completion embedding embeddings foundry-agent image interactions live moderation realtime speech \
    transcription tts video voice";
/// Unsupported settings that cannot be ignored, since the provider would behave differently without them.
const ESSENTIAL: &str = "functions functionToolCallbacks mcp tool_resources data_sources request multipart session \
    signatureAuth tls transformRequest";
/// The settings of a hosted model that are copied into the request unchanged.
pub const REQUEST_FIELDS: &str = "frequency_penalty metadata parallel_tool_calls \
    presence_penalty reasoning reasoning_effort response_format service_tier stop stop_sequences store text thinking \
    tool_choice tools top_k user verbosity";
/// The names of the setting for the maximum number of tokens in a reply.
pub const TOKEN_LIMITS: [&str; 5] =
    ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict"];
/// The other settings of a hosted model that are supported, or that do not affect its replies.
const SETTINGS: &str = "apiBaseUrl apiHost apiKey apiKeyEnvar apiKeyRequired apiVersion instructions inputCost \
    outputCost cost maxRetries omitDefaults passthrough seed showThinking stream systemInstruction temperature top_p topP";

fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

impl Provider {
    /// Reads an entry of `providers`, which may be a file of several.
    pub(super) fn read(entry: &Located, files: &mut Files) -> Result<Vec<Self>, Problem> {
        match entry.as_str().filter(|id| id.starts_with("file://") && is_document(id)) {
            Some(file) => files.document(file, &entry.place)?.items().iter().map(|one| Self::one(one, files)).collect(),
            None => Ok(vec![Self::one(entry, files)?]),
        }
    }

    fn one(entry: &Located, files: &mut Files) -> Result<Self, Problem> {
        let (id, options) = match (entry.as_str().or(entry.text("id")), entry.fields()) {
            (Some(id), _) => (id, entry),
            (None, [(id, options)]) if options.is_map() => (id.as_str(), options),
            _ => return Err(entry.place.problem(tr!(promptfoo_provider_without_id))),
        };
        let config = options.get("config").map(|config| files.inlined(config)).transpose()?;
        Ok(Self {
            id: id.into(),
            label: options.text("label").map(Into::into),
            config: config.map(|config| config.to_object()).unwrap_or_default(),
            transform: options.text("transform").map(Into::into),
            env: options.get("env").map(Located::to_object).unwrap_or_default(),
            prompts: options.texts("prompts"),
            place: entry.place.clone(),
        })
    }

    pub fn name(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.id)
    }

    pub fn text(&self, setting: &str) -> Option<&str> {
        self.config.get(setting)?.as_str().filter(|text| !text.is_empty())
    }

    /// Returns whether a test's list of providers includes this one.
    pub fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.label.iter().chain([&self.id]).any(|own| refers_to(name, own)))
    }

    /// Returns a copy with its environment variables filled in.
    pub fn with_env(&self, nunjucks: &Nunjucks) -> Self {
        let filled = |fields: &Map<String, Value>| {
            fields.iter().map(|(name, value)| (name.clone(), nunjucks.fill_env_within(value))).collect()
        };
        let label = self.label.as_deref().map(|label| nunjucks.fill_env(label));
        Self {
            id: nunjucks.fill_env(&self.id),
            label,
            config: filled(&self.config),
            env: filled(&self.env),
            ..self.clone()
        }
    }

    pub fn kind(&self) -> Result<Kind<'_>, Obstacle> {
        let (id, unknown) = (self.id.as_str(), || self.place.obstacle(format!("provider: {}", self.id)));
        let kind = match id.split_once(':').unwrap_or((id, "")) {
            ("echo", "") => return Ok(Kind::Echo),
            ("exec", command) => return Ok(Kind::Command(command.trim())),
            ("python", file) => {
                return Code::at(file)
                    .filter(|code| code.language == Runtime::Python)
                    .map(Kind::Function)
                    .ok_or_else(unknown);
            }
            ("http" | "https", _) => Kind::Http { url: self.text("url").unwrap_or(id) },
            (name, rest) => match SERVICES.iter().find(|service| service.names.contains(&name)) {
                Some(service) => Kind::Hosted(service.hosted(rest, self.text("model")).ok_or_else(unknown)?),
                None => return Code::at(id).map(Kind::Function).ok_or_else(unknown),
            },
        };
        let auth = self.config.get("auth").and_then(|auth| auth["type"].as_str());
        let auth = auth.filter(|kind| !["bearer", "api_key"].contains(kind)).map(|kind| format!("auth: {kind}"));
        let essential = self.config.keys().find(|setting| lists(ESSENTIAL, setting)).cloned();
        essential.or(auth).map_or(Ok(kind), |what| Err(self.place.obstacle(what)))
    }

    /// Returns whether this is an OpenAI reasoning model, to which promptfoo sends neither `temperature` nor
    /// `max_tokens`.
    pub fn is_reasoning_model(&self) -> bool {
        let Ok(Kind::Hosted(Hosted { model, .. })) = self.kind() else { return false };
        let name = model.rsplit('/').next().unwrap_or(model);
        ["o1", "o3", "o4", "gpt-5"].iter().any(|family| name.starts_with(family))
    }

    /// Returns the settings of a hosted model that are not sent to it.
    pub fn unsent_settings(&self) -> impl Iterator<Item = &str> {
        let is_hosted = matches!(self.kind(), Ok(Kind::Hosted(_)));
        let is_known =
            |name: &str| lists(SETTINGS, name) || lists(REQUEST_FIELDS, name) || TOKEN_LIMITS.contains(&name);
        self.config.keys().map(String::as_str).filter(move |name| is_hosted && *name != "model" && !is_known(name))
    }
}

impl Service {
    fn hosted<'a>(&'static self, rest: &'a str, configured: Option<&'a str>) -> Option<Hosted<'a>> {
        let (api, model) = rest.split_once(':').unwrap_or((rest, ""));
        let model = match api {
            "chat" | "messages" | "responses" => model,
            "completion" if self.provider == "ollama" => model,
            _ if lists(OTHER_APIS, api) => return None,
            _ => rest,
        };
        let model = Some(model).filter(|model| !model.is_empty()).or(configured)?;
        Some(Hosted { service: self, model, uses_responses: api == "responses" })
    }
}

/// Returns whether `name` refers to the prompt or provider called `own`: exactly, as a prefix followed by `*`, or as a
/// group before a colon.
pub(super) fn refers_to(name: &str, own: &str) -> bool {
    let is_group = || own.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'));
    name.strip_suffix('*').is_some_and(|start| own.starts_with(start)) || is_group()
}
