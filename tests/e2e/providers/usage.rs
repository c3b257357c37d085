//! The token counts that servers report: their cost, and how they reveal a truncated request.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::{RUN, served};
use crate::models::totals;

/// Returns a "hello" reply that is valid in every wire format.
fn hello(usage: Value) -> Response {
    let reply = json!({
        "choices": [{"message": {"content": "hello"}, "finish_reason": "stop"}],
        "content": [{"type": "text", "text": "hello"}],
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "hello"}]}],
        "status": "completed",
        "usage": usage,
    });
    Response::raw(200, reply.to_string())
}

#[test]
fn cached_and_thinking_tokens_are_counted_at_their_prices() {
    let (cached, thinking) = (json!({"cached_tokens": 80}), json!({"reasoning_tokens": 40}));
    let plain = "input = 1000, output = 10000";
    let full = "input = 1000, output = 10000, cached = 100, cache_write = 2000, thinking = 20000";
    let gemini = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 150});
    let openai = json!({
        "prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150,
        "prompt_tokens_details": cached, "completion_tokens_details": thinking,
    });
    let deepseek = json!({"prompt_tokens": 100, "completion_tokens": 50, "prompt_cache_hit_tokens": 80});
    let responses = json!({"input_tokens": 100, "output_tokens": 50, "input_tokens_details": cached, "output_tokens_details": thinking});
    let anthropic = json!({"input_tokens": 10, "output_tokens": 50, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10});
    for (api, usage, price, cost) in [
        ("chat_completions", &gemini, plain, 0.6),
        ("chat_completions", &gemini, full, 1.0),
        ("chat_completions", &openai, plain, 0.6),
        ("chat_completions", &openai, full, 0.928),
        ("chat_completions", &deepseek, full, 0.528),
        ("responses", &responses, full, 0.928),
        ("messages", &anthropic, full, 0.538),
    ] {
        let server = FakeServer::scripted([hello(usage.clone())]);
        let project = served(3, &server);
        project
            .write("specprobe.toml", format!("[models.m]\nmodel = 'openai:m'\napi = '{api}'\nprice = {{ {price} }}"));
        // The budget allows a second call, and no third, only if it counts the same cost.
        let run = format!("run greet.yaml --model m --label a --concurrency 1 --cost-budget {}", cost + 0.001);
        project.run(&run).exits(3).prints(&format!("200 tokens in and 100 out, cost {:.4}", 2.0 * cost));
    }
}

#[test]
fn a_prompt_that_ollama_cut_is_not_scored() {
    let (digits, words) = ("1234567890 ".repeat(450), "The parcel ships on Friday. ".repeat(330));
    for (prompt, counted, is_cut) in [
        (&digits, 2050, true),
        (&digits, 4096, true),
        (&digits, 1026, true),
        (&digits, 2300, false),
        (&words, 2050, false),
    ] {
        let server = FakeServer::scripted([hello(json!({"prompt_tokens": counted, "completion_tokens": 1}))]);
        let project = served(1, &server);
        project.write(
            "greet.yaml",
            json!({"goal": "Greet", "prompt": prompt, "acceptance": ["Contains \"hello\""]}).to_string(),
        );
        let run = project.run(&format!("{RUN} ollama:m"));
        assert_eq!(run.json()["totals"], totals((!is_cut).into(), 0, is_cut.into()), "{counted}");
        assert_eq!(run.stdout.contains(&format!("read only {counted} tokens")), is_cut);
    }
}
