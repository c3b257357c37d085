//! Model servers as they really behave. Every test points its preset at the fake server.

mod errors;
mod limits;
mod responses;
mod streaming;
mod usage;

use specprobe_tests::{FAKE_KEY, FakeServer, Project};

use crate::models::greeting;

const RUN: &str = "run greet.yaml --label a --json --trust --model";
/// A model for each wire format.
const FORMATS: [&str; 3] = ["openai:m", "responses", "anthropic:m"];

/// A project with this many cases, and the model `responses`.
fn served(cases: usize, server: &FakeServer) -> Project {
    let presets = ["GEMINI", "DEEPSEEK", "DASHSCOPE", "OPENROUTER", "OLLAMA", "LLAMACPP"];
    let project = presets.iter().fold(greeting(cases).served_by(server), |project, preset| {
        project.env(&format!("{preset}_BASE_URL"), &server.url()).env(&format!("{preset}_API_KEY"), FAKE_KEY)
    });
    project.write("specprobe.toml", "[models.responses]\nmodel = 'openai:m'\napi = 'responses'");
    project
}
