//! Times every command and MCP tool through the binary, on input that it generates at three sizes.
//!
//! `cargo bench --bench commands -- [small|usual|large] [GROUP]...`
//!
//! The groups are `specs`, `outputs`, `memory`, `logs`, `document`, `nights`, `models`, `chat`, `applications`, `programs`
//! and `site`.
//!
//! Peak memory comes from GNU time. It must be on the PATH, and for `programs` so must behave.

#![expect(clippy::print_stdout, reason = "the benchmark prints its timings")]

mod applications;
mod clock;
mod inputs;
mod logs;
mod replies;
mod site;

use serde_json::json;
use specprobe_tests::{FakeServer, Project, Response};

use clock::{once, repeated};
use inputs::{Writer, suite};

const BINARY: &str = env!("CARGO_BIN_EXE_specprobe");

struct Size {
    name: &'static str,
    specs: usize,
    outputs: usize,
    log_bytes: usize,
    document_bytes: usize,
    nights: usize,
    calls: usize,
    turns: usize,
    repository_files: usize,
}

const SIZES: [Size; 3] = [
    Size {
        name: "small",
        specs: 15,
        outputs: 20,
        log_bytes: 50_000,
        document_bytes: 2000,
        nights: 3,
        calls: 10,
        turns: 3,
        repository_files: 0,
    },
    Size {
        name: "usual",
        specs: 1500,
        outputs: 5000,
        log_bytes: 100_000_000,
        document_bytes: 500_000,
        nights: 36,
        calls: 1000,
        turns: 30,
        repository_files: 1000,
    },
    Size {
        name: "large",
        specs: 15_000,
        outputs: 50_000,
        log_bytes: 1_000_000_000,
        document_bytes: 5_000_000,
        nights: 365,
        calls: 10_000,
        turns: 300,
        repository_files: 10_000,
    },
];
const CASES_A_NIGHT: usize = 500;

type Group = (&'static str, fn(&Size));
const GROUPS: [Group; 11] = [
    ("specs", specs),
    ("outputs", outputs),
    ("memory", memory),
    ("logs", logs),
    ("document", document),
    ("nights", nights),
    ("models", models),
    ("chat", chat),
    ("applications", applications),
    ("programs", programs),
    ("site", site),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let is_named = |name: &str| words.iter().any(|word| word == name);
    let (all_sizes, all_groups) =
        (!SIZES.iter().any(|size| is_named(size.name)), !GROUPS.iter().any(|(name, _)| is_named(name)));
    for (name, group) in GROUPS.iter().filter(|(name, _)| all_groups || is_named(name)) {
        for size in SIZES.iter().filter(|size| all_sizes || is_named(size.name)) {
            println!("\n{name}, {}", size.name);
            group(size);
        }
    }
}

fn with_suite(project: Project, cases: usize) -> Project {
    project.write("suite.yaml", suite(cases).to_string());
    project
}

/// A model on loopback that answers at once.
fn instant_server() -> FakeServer {
    let report = Writer::new(5).report(0, 2000, false);
    FakeServer::start(move |request| match request.is_for_judge() {
        true => Response::judging(request, |_| ("yes", Some("Summary"))),
        false => replies::fitting(request).unwrap_or_else(|| Response::text(&report)),
    })
}

fn specs(size: &Size) {
    let server = instant_server();
    let project = with_suite(Project::with_embeddings(BINARY).served_by(&server), 1);
    project.run("add suite.yaml").exits(0);
    project.write("answers.txt", "a\nb\nc\n");
    Writer::new(1).specs(&project, size.specs);
    once(&project, "add specs");
    project.write("suite.yaml", suite(2).to_string());
    once(&project, "add suite.yaml");
    for line in [
        "add",
        "list",
        "search|late parcel refund",
        "search --like specs/0/1",
        "duplicates",
        "show specs/0/1",
        "lint specs",
        "probes specs",
    ] {
        repeated(&project, line);
    }
    for line in [
        "log suite",
        "diff suite",
        "context suite.yaml --task collect",
        "task suite.yaml collect done",
        "scenarios --grade specs",
        "schema spec",
        "completions bash",
    ] {
        repeated(&project, line);
    }
    for line in [
        "new|a report on late parcels|--output|new.yaml|--from|suite",
        "new|a report on late parcels|--output|drafted.yaml|--model|openai:fake|--answers|answers.txt",
        "scenarios refunds --model openai:fake --reviewer openai:other",
        "confirm new.yaml",
        "revise|new.yaml|Allow 500 words|--model|openai:fake|--accept",
        "man manual",
        "restore suite 1",
        "remove specs/0/2",
        "init",
    ] {
        once(&project, line);
    }
    let spec = json!({"spec": "suite.yaml"});
    clock::tools(
        &project,
        &[
            ("search", json!({"query": "late parcel refund"})),
            ("show", spec.clone()),
            ("lint", spec),
            ("context", json!({"spec": "suite.yaml", "task": "collect"})),
            ("task", json!({"spec": "suite.yaml", "id": "collect", "state": "done"})),
        ],
    );
}

fn outputs(size: &Size) {
    let project = with_suite(Project::new(BINARY), size.outputs);
    let mut writer = Writer::new(2);
    for name in ["a", "b"] {
        writer.outputs(&project, &format!("{name}.jsonl"), size.outputs);
        repeated(&project, &format!("run suite.yaml --outputs {name}.jsonl --label {name}"));
    }
    for line in [
        "compare a b",
        "compare a b --html a.html",
        "compare a b --json",
        "report a --html a.html",
        "report a --junit a.xml --csv a.csv --markdown a.md",
        "report a --traces a.otlp --metrics a.prom",
        "label b --case c1 --criterion cell --fail",
        "label b --next",
        "label b",
    ] {
        repeated(&project, line);
    }
    for shard in 1..=2 {
        project.run(&format!("run suite.yaml --outputs a.jsonl --label part --shard {shard}/2")).exits(0);
    }
    for line in ["merge part", "rescore a --label c", "export a --output a.runs", "import a.runs --library elsewhere"] {
        once(&project, line);
    }
}

/// The commands that handle a whole run, on twice the outputs. In `own.yaml`, each case has a check of its own.
fn memory(size: &Size) {
    let (count, mut writer) = (size.outputs * 2, Writer::new(2));
    let server = instant_server();
    let (project, mut own) = (with_suite(Project::new(BINARY).served_by(&server), count), suite(count));
    own["acceptance"][4] = "Contains \"Region {{region}}\"".into();
    project.write("own.yaml", own.to_string());
    for name in ["a", "b"] {
        writer.outputs(&project, &format!("{name}.jsonl"), count);
    }
    let (saved, called) = (["--outputs a.jsonl", "--outputs b.jsonl"], ["--model openai:fake --concurrency 32"; 2]);
    for (name, spec, [base, new]) in [("saved", "suite", saved), ("own", "own", saved), ("called", "suite", called)] {
        once(&project, &format!("run {spec}.yaml {base} --label {name}-a"));
        once(&project, &format!("run {spec}.yaml {new} --label {name}-b --against {name}-a"));
        once(&project, &format!("compare {name}-a {name}-b --html {name}.html"));
        once(&project, &format!("export {name}-a --output {name}.runs"));
        once(&project, &format!("import {name}.runs --library elsewhere"));
    }
}

/// Logs with rows of about 5 KB, 2 KB and 1 KB, and traces. Each is scored alone, and then as its spec's cases.
fn logs(size: &Size) {
    let formats: [(_, _, logs::Format); 4] = [
        ("long", 650, logs::request),
        ("requests", 250, logs::request),
        ("short", 100, logs::request),
        ("traces", 200, logs::trace),
    ];
    for (name, words, format) in formats {
        let project = Project::new(BINARY);
        project.write("support.yaml", logs::spec().to_string());
        logs::write(&project, &format!("{name}.jsonl"), size.log_bytes, words, format);
        once(&project, &format!("run support.yaml --outputs {name}.jsonl --label a"));
        let mut replay = logs::spec();
        replay["cases"] = format!("{name}.jsonl").into();
        project.write("replay.yaml", replay.to_string());
        once(&project, &format!("run replay.yaml --outputs {name}.jsonl --label b"));
    }
}

fn document(size: &Size) {
    let project = with_suite(Project::new(BINARY), 1);
    let mut writer = Writer::new(3);
    project.write("report.md", writer.report(0, size.document_bytes, false));
    let mut turn = |n: usize| {
        [
            json!({"role": "user", "content": "Go on."}),
            json!({"role": "assistant", "content": writer.report(n, 2000, false)}),
        ]
    };
    project.write_rows("chat.jsonl", (0..size.document_bytes / 2000).flat_map(&mut turn));
    for line in
        ["check suite.yaml report.md", "mutate suite.yaml report.md", "drift suite.yaml chat.jsonl --checks-only"]
    {
        repeated(&project, line);
    }
    clock::tools(&project, &[("check", json!({"spec": "suite.yaml", "path": "report.md"}))]);
}

fn nights(size: &Size) {
    let project = with_suite(Project::new(BINARY), CASES_A_NIGHT);
    let mut writer = Writer::new(4);
    let run = "run suite.yaml --outputs tonight.jsonl --label nightly";
    for night in 0..size.nights {
        writer.outputs(&project, "tonight.jsonl", CASES_A_NIGHT);
        project.run(run).exits(0);
        if night == 0 {
            once(&project, "baseline 1");
        }
    }
    for line in ["runs", "history nightly", "history nightly --html history.html", &format!("{run} --against baseline")]
    {
        repeated(&project, line);
    }
    // The first watched night also judges the nights before it.
    let watch = format!("{run} --against baseline --watch");
    once(&project, &watch);
    repeated(&project, &watch);
    for (name, options) in [("verdicts", " --no-text"), ("all", "")] {
        once(&project, &format!("export --output {name}.runs{options}"));
        once(&project, &format!("import {name}.runs --library {name}"));
    }
    once(&project, "prune --keep 2");
}

/// One library with the specs, the nights, and two runs of twice the outputs.
fn site(size: &Size) {
    let project = with_suite(Project::with_embeddings(BINARY), CASES_A_NIGHT);
    let (mut writer, outputs) = (Writer::new(6), size.outputs * 2);
    writer.specs(&project, size.specs);
    project.run("add specs suite.yaml").exits(0);
    let night = "run suite.yaml --outputs tonight.jsonl --label";
    for _ in 0..size.nights {
        writer.outputs(&project, "tonight.jsonl", CASES_A_NIGHT);
        project.run(&format!("{night} nightly")).exits(0);
    }
    project.write("large.yaml", suite(outputs).to_string());
    for name in ["a", "b"] {
        writer.outputs(&project, "large.jsonl", outputs);
        project.run(&format!("run large.yaml --outputs large.jsonl --label {name}")).exits(0);
    }
    site::pages(&project, [size.nights + 1, size.nights + 2], &format!("{night} meanwhile"));
}

fn models(size: &Size) {
    let server = instant_server();
    let project = with_suite(Project::new(BINARY).served_by(&server), size.calls);
    repeated(&project, "run suite.yaml --model openai:fake --concurrency 32 --label a");
    once(&project, "run suite.yaml --model openai:fake --concurrency 32 --label early --against a --stop-early");
    once(&project, "run suite.yaml --model openai:fake --model openai:other --concurrency 32 --label pair");
    once(&project, "rescore a --constraints --judge openai:judge --concurrency 32 --max-unscored 1 --label b");
    let tests =
        (0..size.calls).map(|n| json!({"vars": {"n": n}, "assert": [{"type": "not-contains", "value": "#{{n}}"}]}));
    let config = json!({"prompts": ["Case {{n}}"], "providers": ["openai:fake"], "tests": "file://tests.jsonl"});
    project.write_rows("tests.jsonl", tests).write("promptfooconfig.json", config.to_string());
    repeated(&project, "run promptfooconfig.json --concurrency 32 --label promptfoo");
    for line in ["lint promptfooconfig.json", "show promptfooconfig.json --yaml"] {
        repeated(&project, line);
    }
    let label = |n: usize| json!({"criterion": "The tone is neutral", "output": format!("Summary {n}"), "expected": n.is_multiple_of(2)});
    project.write_rows("labels.jsonl", (0..size.calls).map(label));
    once(&project, "calibrate labels.jsonl --judge openai:judge --concurrency 32");
    let mut writer = Writer::new(7);
    let spec = |n| {
        let spec =
            json!({"id": format!("s{n}"), "goal": writer.sentence(n, 10), "acceptance": writer.sentences(n, 10)});
        format!("---\n{spec}\n")
    };
    project.write("open.yaml", (0..size.calls / 10).map(spec).collect::<String>());
    once(&project, "probes open.yaml --model openai:fake");
    once(&project, "probes open.yaml --accept");
}

fn chat(size: &Size) {
    let server = instant_server();
    let project = with_suite(Project::new(BINARY).served_by(&server), 1);
    once(&project, &format!("chat suite.yaml --model openai:fake{}", " -m Continue".repeat(size.turns)));
    repeated(&project, "chat suite.yaml --model openai:fake --resume -m Continue");
    repeated(&project, "drift suite.yaml suite.chat.jsonl --checks-only");
}

fn applications(size: &Size) {
    applications::calls(BINARY, size.calls);
    applications::graders(BINARY, size.outputs);
}

fn programs(size: &Size) {
    let server = instant_server();
    let project = Project::new(BINARY).served_by(&server);
    project.copy_in("examples/coding/paging", "repo").copy_in("examples/coding/parking", "garage");
    for (n, repository) in (0..size.repository_files).flat_map(|n| [(n, "repo"), (n, "garage")]) {
        project.write(&format!("{repository}/modules/{}/{n}.py", n / 100), format!("VALUE = {n}\n").repeat(200));
    }
    once(&project, "steps garage/features/fees.feature --model openai:fake");
    // A long listing leaves out the files in folders, so the rule names its file.
    project.write("repo/repairs.yaml", project.read("repo/repairs.yaml").replace("*.py", "pages.py"));
    let repository = "repo/paging.yaml|--repo|repo|--trust";
    let tests = "--test|python3 -m unittest|--patch|fix.patch";
    repeated(&project, &format!("check|{repository}"));
    repeated(&project, &format!("work|{repository}|{tests}|--self-test|repo/repairs.yaml"));
    once(&project, &format!("mutate|{repository}|{tests}"));
}
