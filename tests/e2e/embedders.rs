//! Search by meaning: the real models, and the upkeep of vectors against a fake embeddings server.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use specprobe_tests::{FakeServer, Project, Received, Response};

use crate::search::{damage_each_file, hits, paths, stocked};
use crate::{BINARY, project};

const REFUND_IN_OTHER_WORDS: &str = "someone asks for their money back";

#[test]
fn the_built_in_model_finds_paraphrases_and_the_other_language() {
    let project = stocked(Project::with_embeddings(BINARY));
    for (query, path) in [
        (REFUND_IN_OTHER_WORDS, "specs/refund.yaml"),
        ("回复要求退款的客户", "specs/refund.yaml"),
        ("plan a week of travel", "specs/trip.yaml"),
        ("密码错误时拒绝登录", "features/login.feature"),
    ] {
        assert_eq!(paths(&project, query)[0], path, "{query}");
    }
    assert_eq!(project.run("search --json 回复要求退款的客户").json()["close"], true);
    let far = project.run("search the mating habits of octopuses").exits(0).prints("4. ");
    assert!(far.stdout.starts_with("Nothing is close") && far.stderr.is_empty(), "{far:?}");
}

#[test]
fn one_translated_word_does_not_outrank_the_meaning_in_a_small_library() {
    let project = Project::with_embeddings(BINARY);
    project.copy_in("examples/specs", "specs").run("add specs").exits(0);
    assert_eq!(hits(&project, "a customer wants their money back")[0]["id"], "refund-reply");
    // One spec has both 版本 and 版, which translate one word, not two.
    assert_eq!(project.run("search --json version control tutorial").json()["close"], false);
}

#[test]
fn vectors_are_filled_in_once_there_is_a_model() {
    let project = stocked(Project::with_embeddings(BINARY).env("SPECPROBE_EMBEDDER", "none"));
    assert!(paths(&project, "someone asks money back").is_empty());
    let project = project.env("SPECPROBE_EMBEDDER", "builtin");
    assert_eq!(project.run("add --json").exits(0).json()["embedded"], 4);
    assert_eq!(project.run("add --json").exits(0).json()["embedded"], 0);
    assert_eq!(paths(&project, REFUND_IN_OTHER_WORDS)[0], "specs/refund.yaml");
}

#[test]
fn a_wrong_download_is_not_kept_and_only_searching_commands_download() {
    let hub = FakeServer::start(|_| Response::raw(200, "not the model"));
    let project = project().env("HF_HUB_OFFLINE", "0").env("HF_ENDPOINT", &hub.origin()).env("HF_TOKEN", "secret");
    let project = stocked(project);
    for command in ["list", "show refund", "probes refund", "duplicates"] {
        project.run(command).exits(0);
    }
    assert_eq!(hub.requests().len(), 1);
    assert_eq!(hub.requests()[0].header("authorization"), Some("Bearer secret"));
    project.run("search refund").exits(0).complains("wrong checksum").prints("specs/refund.yaml");
    assert_eq!(hub.requests().len(), 2);
}

#[test]
fn a_broken_download_is_taken_up_where_it_stopped_and_a_mirror_is_suggested() {
    let hub = FakeServer::scripted([
        Response::raw(200, "0123").unterminated(true),
        Response::raw(503, ""),
        Response::raw(206, "456").header("content-range", "bytes 4-6/7"),
    ]);
    let project = project().env("HF_HUB_OFFLINE", "0").env("HF_ENDPOINT", &hub.origin());
    project.write("s.yaml", "goal: Refund an order").run("add s.yaml").exits(0).complains("set HF_ENDPOINT");
    project.run("search refund").exits(0).complains("wrong checksum");
    let requests = hub.requests();
    let ranges: Vec<_> = requests.iter().map(|request| request.header("range")).collect();
    assert_eq!(ranges, [None, Some("bytes=4-"), Some("bytes=4-")]);
}

#[test]
fn fastembed_runs_a_model_from_its_catalogue() {
    if std::env::var_os("ORT_DYLIB_PATH").is_none() {
        assert!(std::env::var_os("CI").is_none(), "set ORT_DYLIB_PATH to ONNX Runtime's shared library");
        return eprintln!("skipped: ORT_DYLIB_PATH is not set");
    }
    let project = Project::with_embeddings(BINARY);
    project.write("specprobe.toml", "embedder = 'fastembed:AllMiniLML6V2Q'");
    let project = stocked(project);
    assert_eq!(paths(&project, "someone asks money back")[0], "specs/refund.yaml");
    assert_eq!(project.run("add --json").exits(0).json()["embedded"], 0);
}

#[test]
fn an_embedder_that_cannot_work_is_an_error_with_the_next_step() {
    let project = stocked(project()).env("ORT_DYLIB_PATH", "missing.so");
    for (embedder, complaint) in
        [("fastembed:AllMiniLML6V2Q", "ORT_DYLIB_PATH"), ("fastembed:Nothing", "BGESmallENV15"), ("bilt-in", "builtin")]
    {
        project.write("specprobe.toml", format!("embedder = '{embedder}'"));
        project.run("search refund").exits(2).complains(complaint);
    }
}

/// Counts each text's words into bins; `seed` stands for the model's weights.
fn embeddings(request: &Received, seed: usize) -> Response {
    Response::embeddings(request.inputs().into_iter().map(|text| {
        let mut vector = vec![0.0; 200];
        for word in text.split([' ', '.']).filter(|word| !word.is_empty()) {
            vector[BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, word)) as usize % 200] += 1.0;
        }
        vector
    }))
}

fn served_by(server: &FakeServer) -> Project {
    project().served_by(server).env("SPECPROBE_EMBEDDER", "openai:one").env("RAYON_NUM_THREADS", "1")
}

fn embedded(project: &Project) -> u64 {
    project.run("add --json").exits(0).json()["embedded"].as_u64().unwrap()
}

#[test]
fn only_changed_text_is_embedded_again() {
    let server = FakeServer::start(|request| embeddings(request, 0));
    let project = stocked(served_by(&server));
    std::fs::rename(project.path("specs/refund.yaml"), project.path("specs/money.yaml")).unwrap();
    std::fs::remove_dir_all(project.path(".specprobe/index/keywords")).unwrap();
    assert_eq!(embedded(&project), 0);
    project.write("specs/trip.yaml", "goal: Plan a trip");
    assert_eq!(embedded(&project), 1);

    let sections = |first: &str| format!("# Design\n\n{first}\n\n## Storage\n\nOne file.\n\n## Network\n\nNone.\n");
    project.write("design.md", sections("A draft."));
    assert_eq!(project.run("add --reference design.md --json").json()["embedded"], 3);
    project.write("design.md", sections("The final word,\non two lines."));
    assert_eq!(embedded(&project), 1);
}

#[test]
fn vectors_of_two_models_are_never_mixed() {
    let weights = Arc::new(AtomicUsize::new(0));
    let current = weights.clone();
    let server = FakeServer::start(move |request| embeddings(request, current.load(Ordering::SeqCst)));
    let project = stocked(served_by(&server)).env("SPECPROBE_EMBEDDER", "openai:two");
    assert_eq!(embedded(&project), 4);
    let project = project.env("SPECPROBE_EMBEDDER", "openai:one");
    assert_eq!(embedded(&project), 0);
    // Another model behind the same name.
    weights.store(1, Ordering::SeqCst);
    assert_eq!(embedded(&project), 4);
}

#[test]
fn damaged_vectors_change_no_answer() {
    let server = FakeServer::start(|request| embeddings(request, 0));
    let project = stocked(served_by(&server));
    let expected = hits(&project, "a customer");
    damage_each_file(&project.path(".specprobe/index"), || assert_eq!(hits(&project, "a customer"), expected));
}

#[test]
fn search_works_during_an_add_and_a_killed_add_goes_on_where_it_stopped() {
    let is_stuck = Arc::new(AtomicBool::new(true));
    let stuck = is_stuck.clone();
    // The first two requests are for the calibrating texts, and the third for the first 64 specs.
    let server = FakeServer::start(move |request| {
        while request.index == 3 && stuck.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(10));
        }
        embeddings(request, 0)
    });
    let project = served_by(&server);
    project.write(
        "specs.yaml",
        (0..100).map(|n| format!("---\nid: s{n:02}\ngoal: Describe item{n}\n")).collect::<String>(),
    );
    let mut add = project.command(&["add", "specs.yaml"]).stdout(Stdio::null()).spawn().unwrap();
    server.wait_for(4);
    for number in [10, 99] {
        let found = project.run(&format!("search item{number} --json")).exits(0).complains("36 texts by keyword only");
        assert_eq!(found.json()["hits"][0]["id"], format!("s{number}"));
    }
    add.kill().unwrap();
    add.wait().unwrap();
    is_stuck.store(false, Ordering::SeqCst);
    assert_eq!(embedded(&project), 36);
}

#[test]
fn a_server_is_sent_no_more_texts_at_once_than_it_takes() {
    for (status, limit) in [(413, 32), (422, 32), (400, 10)] {
        let server = FakeServer::start(move |request| match request.inputs().len() {
            count if count > limit => {
                Response::error(status, &format!("batch size {count} > maximum allowed batch size"))
            }
            _ => embeddings(request, 0),
        });
        let project = served_by(&server);
        project.write(
            "specs.yaml",
            (0..200).map(|n| format!("---\nid: s{n}\ngoal: Describe item{n}\n")).collect::<String>(),
        );
        assert_eq!(project.run("add specs.yaml --json").exits(0).json()["embedded"], 200);
        assert!(server.requests().iter().filter(|request| request.inputs().len() > limit).count() <= 3);
    }
}

#[test]
fn a_server_that_fails_leaves_keywords() {
    let server = FakeServer::start(|_| Response::error(400, "no such model"));
    stocked(served_by(&server)).run("search refund").exits(0).complains("no such model").prints("specs/refund.yaml");
}

#[test]
fn a_projects_settings_cannot_send_specs_to_a_host_without_consent() {
    let server = FakeServer::start(|request| embeddings(request, 0));
    let project = stocked(project());
    let model = format!("[models.theirs]\nmodel = 'ollama:embed'\nendpoint = '{}'", server.url());
    project.write("specprobe.toml", format!("embedder = 'theirs'\n{model}"));
    project.run("search refund").exits(2).complains("--trust");
    assert!(server.requests().is_empty());
    assert_eq!(project.run("search refund --trust --json").exits(0).json()["by_meaning"], true);
}

#[test]
fn a_chatty_request_is_close_to_its_template_and_an_unrelated_one_to_nothing() {
    let project = Project::with_embeddings(BINARY);
    project.copy_in("examples/specs", "specs").run("add specs").exits(0);
    for (request, template) in [
        ("帮我分析一下最近几年无人机领域的专利布局，下周汇报要用", Some("patent-landscape")),
        (
            "嗨，想麻烦你个事儿，我们App下周要发新版了，改了一堆东西，你帮我写个放应用商店里的那种介绍吧，简单点儿就好",
            Some("app-store-notes"),
        ),
        ("Hi there, could you turn yesterday's call into minutes for the team?", Some("meeting-minutes")),
        ("帮我分析一下这道几何题该怎么做", None),
        ("Hi there, could you suggest a name for my goldfish?", None),
    ] {
        let found = project.run_args(&["search", "--json", request]).exits(0).json();
        assert_eq!(found["hits"][0]["id"].as_str().filter(|_| found["close"] == true), template, "{request}");
    }
}
