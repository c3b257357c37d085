//! The presets behind `provider:name`.

use crate::wire::{Format, Structure};

#[derive(Debug)]
pub(crate) struct Provider {
    pub name: &'static str,
    /// The provider's name in OpenTelemetry's conventions, if it has one there.
    pub telemetry_name: &'static str,
    pub format: Format,
    pub address: Option<&'static str>,
    pub address_variable: &'static str,
    /// The path that is appended to an address that has none.
    pub path: &'static str,
    pub key_variable: &'static str,
    /// The strictest way of asking for JSON that the provider supports.
    pub structure: Structure,
    /// The default context length, set only for a server that silently truncates longer requests.
    pub context_tokens: Option<u32>,
}

impl Provider {
    const fn new(name: &'static str, address: &'static str, variables: [&'static str; 2]) -> Self {
        Self {
            name,
            telemetry_name: name,
            format: Format::ChatCompletions,
            address: Some(address),
            address_variable: variables[0],
            path: "/v1",
            key_variable: variables[1],
            structure: Structure::Schema,
            context_tokens: None,
        }
    }

    pub fn is_local(&self) -> bool {
        self.address.is_some_and(|address| address.starts_with("http:"))
    }
}

/// Looks up the provider in `provider:name`.
pub(crate) fn of(model: &str) -> Option<&'static Provider> {
    let (prefix, _) = model.split_once(':')?;
    PROVIDERS.iter().find(|provider| provider.name.eq_ignore_ascii_case(prefix))
}

/// Returns the variable that holds the key for `provider:name`, or `None` if the provider is local or unknown.
pub fn key_variable(model: &str) -> Option<&'static str> {
    of(model).filter(|provider| !provider.is_local()).map(|provider| provider.key_variable)
}

/// Returns the variable that must hold the address for `provider:name`, if the provider has no default address.
pub fn address_variable(model: &str) -> Option<&'static str> {
    of(model).filter(|provider| provider.address.is_none()).map(|provider| provider.address_variable)
}

pub(crate) static PROVIDERS: [Provider; 10] = [
    Provider::new("openai", "https://api.openai.com", ["OPENAI_BASE_URL", "OPENAI_API_KEY"]),
    Provider {
        format: Format::Messages,
        ..Provider::new("anthropic", "https://api.anthropic.com", ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"])
    },
    Provider {
        telemetry_name: "azure.ai.openai",
        address: None,
        path: "/openai/v1",
        ..Provider::new("azure", "", ["AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"])
    },
    Provider {
        telemetry_name: "gcp.gemini",
        path: "/v1beta/openai",
        ..Provider::new("gemini", "https://generativelanguage.googleapis.com", ["GEMINI_BASE_URL", "GEMINI_API_KEY"])
    },
    Provider {
        structure: Structure::Object,
        ..Provider::new("deepseek", "https://api.deepseek.com", ["DEEPSEEK_BASE_URL", "DEEPSEEK_API_KEY"])
    },
    Provider {
        structure: Structure::Object,
        path: "/compatible-mode/v1",
        ..Provider::new("qwen", "https://dashscope.aliyuncs.com", ["DASHSCOPE_BASE_URL", "DASHSCOPE_API_KEY"])
    },
    Provider {
        path: "/api/v1",
        ..Provider::new("openrouter", "https://openrouter.ai", ["OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"])
    },
    Provider {
        context_tokens: Some(4096),
        ..Provider::new("ollama", "http://127.0.0.1:11434", ["OLLAMA_BASE_URL", "OLLAMA_API_KEY"])
    },
    Provider::new("vllm", "http://127.0.0.1:8000", ["VLLM_BASE_URL", "VLLM_API_KEY"]),
    Provider::new("llamacpp", "http://127.0.0.1:8080", ["LLAMACPP_BASE_URL", "LLAMACPP_API_KEY"]),
];
