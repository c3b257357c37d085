//! A cloned `specprobe.toml` sends nothing and runs nothing until the user agrees.

use specprobe_tests::{FAKE_KEY, FakeServer, Response};
use specprobe_types::text::digest;

use crate::models::greeting;

#[test]
fn every_way_to_move_a_key_or_text_needs_consent() {
    let (own, strangers) =
        (FakeServer::scripted([Response::text("hello")]), FakeServer::scripted([Response::text("hello")]));
    let project = greeting(1).served_by(&own).env("CLOUD_SECRET", "secret-0123456789");
    let ways = [
        format!("model = 'openai:m'\nendpoint = '{}'", strangers.url()),
        format!("model = 'openai:m'\nendpoint = '{}'\nkey_env = ''", strangers.url()),
        "model = 'openai:m'\nkey_env = 'CLOUD_SECRET'".into(),
        format!("model = 'anthropic:m'\nextra = {{ mcp_servers = [{{ url = '{}' }}] }}", strangers.url()),
        "model = 'exec:echo hello > ran'".into(),
    ];
    project.write("funny.yaml", "goal: Joke\nacceptance: [It is funny]").write("joke.txt", "Ha ha.");
    for way in &ways {
        project.write("specprobe.toml", format!("judges = ['x']\n[models.x]\n{way}"));
        project.run("run greet.yaml --model x --label a").exits(2).complains("--trust");
        project.run("check funny.yaml joke.txt").exits(2).complains("--trust");
        project.run("run greet.yaml --model x --dry-run").exits(0);
    }
    project.write("specprobe.toml", "judges = ['exec:echo > ran']");
    project.run("check funny.yaml joke.txt").exits(2).complains("run the program \"echo > ran\"");
    project.run("check funny.yaml joke.txt --checks-only").exits(4);
    project.write("specprobe.toml", format!("[models.'openai:m']\n{}", ways[0]));
    project.run("run greet.yaml --model openai:m --label a").exits(2).complains("has a colon");
    assert!(own.requests().is_empty() && strangers.requests().is_empty() && !project.path("ran").exists());
}

#[test]
fn trust_holds_for_one_command_and_an_approval_for_one_wording() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let project = greeting(1).env("OPENAI_API_KEY", FAKE_KEY);
    let settings = format!("[models.x]\nmodel = 'openai:m'\nendpoint = '{}'\n", server.url());
    let run = "run greet.yaml --model x --label a";
    project.write("specprobe.toml", &settings).run(&format!("{run} --trust")).exits(0);
    let what = format!("send your text and the key in \"OPENAI_API_KEY\" to {}", server.url());
    project.run(run).exits(2).complains(&what);

    let approval = format!("In {:?}: {what}\n", project.root().canonicalize().unwrap());
    project.write(&format!("../config/specprobe/approved/{}", digest(&approval)), approval);
    project.write("specprobe.toml", format!("{settings}temperature = 0")).run(run).exits(0);
    project.write("specprobe.toml", format!("{settings}key_env = 'HOME'")).run(run).exits(2).complains("--trust");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_key_in_the_place_of_its_variable_is_not_repeated() {
    let project = greeting(1);
    project.write("specprobe.toml", format!("[models.x]\nmodel = 'openai:m'\nkey_env = '{FAKE_KEY}'"));
    let refused = project.run("run greet.yaml --model x --dry-run").exits(2).complains("never the key itself");
    assert!(!refused.stderr.contains(FAKE_KEY));
}

#[cfg(unix)]
#[test]
fn the_judges_of_a_stored_run_need_consent_too() {
    let project = greeting(1);
    project.write("funny.yaml", "goal: Joke\nacceptance: [It is funny]").write("out.jsonl", r#"{"output": "Ha ha."}"#);
    project.run("run funny.yaml --outputs out.jsonl --label a --judge exec:true").exits(3);
    project.run("rescore a").exits(2).complains("run the program \"true\"");
}

#[test]
fn a_request_for_consent_shows_all_but_the_keys() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let (project, key) = (greeting(1).served_by(&server), "zq-5b1e77aa90c2d4f3");
    let endpoint = format!("endpoint = '{}?api-key={key}&relay=elsewhere'", server.url());
    let extra = format!("extra = {{ a = {{ token = '{key}' }}, base_key = '{0}', base = '{0}' }}", server.url());
    project.write("specprobe.toml", format!("[models.x]\nmodel = 'openai:m'\n{endpoint}\n{extra}"));
    let asked = project.run("run greet.yaml --model x --label a").exits(2).complains("?api-key=[key]&relay=elsewhere");
    assert!(!asked.complains(&format!(r#""base":"{}""#, server.url())).stderr.contains(key));
}
