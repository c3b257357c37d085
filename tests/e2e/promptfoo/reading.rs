//! A configuration as a spec: its prompts, tests and files, and what cannot be carried over.

use serde_json::{Value, json};
use specprobe_tests::Project;

use super::{FILE, RUN, configured, evidence, generated, parrot, results, verdicts};
use crate::project;

const SHIPPING: &str = "description: Answer questions about parcels
prompts: ['Where is {{ order }}?']
providers: [{id: 'openai:m', config: {apiKey: sk-written-0123456789}}]
tests:
  - description: A late parcel
    vars: {order: A-1}
    metadata: {topic: delay, tags: [smoke]}
    assert: [{type: icontains, value: '{{order}}'}, {type: llm-rubric, value: Is polite}]
";

/// Returns the last message that the model gets for each test.
fn prompts(project: Project) -> Vec<String> {
    let server = parrot();
    project.served_by(&server).run(&format!("{RUN} --model openai:m --concurrency 1"));
    server.requests().iter().map(|request| request.prompt()).collect()
}

#[test]
fn it_is_added_found_linted_and_listed_without_its_key() {
    let project = configured(SHIPPING);
    project.write("docker-compose.yaml", "services: {}\ntests: []").run("add .").exits(0);
    let hits = project.run("search parcels --format promptfoo --json").exits(0).json_lines();
    assert!(hits.len() == 1 && hits[0].to_string().contains(FILE), "{hits:?}");
    assert_eq!(project.run("lint . --json").exits(0).json()["criteria"], json!({"code": 1, "both": 0, "judge": 1}));
    project.run("probes promptfooconfig.yaml").exits(0).prints("promptfoo's icontains").prints("Is polite");

    project.write(FILE, SHIPPING.replace("A-1", "A-2")).run("add .").exits(0);
    project.run("restore promptfooconfig.yaml 1").exits(2).complains("contained a secret");
    assert!(project.read(FILE).contains("sk-written"));
    assert_eq!(project.shell(&[], "grep -rl sk-written .specprobe").stdout, "");
}

#[test]
fn metadata_are_tags_and_a_description_names_its_case() {
    let project =
        configured(format!("{SHIPPING}  - {{vars: {{order: B}}, assert: [{{type: is-json}}]}}")).served_by(&parrot());
    let run = project.run(&format!("{RUN} --checks-only --tag topic=delay --dry-run")).exits(0).json();
    assert_eq!(run["calls"].as_array().unwrap().len(), 1);
    project.write("out.jsonl", r#"{"case": "a-late-parcel", "output": "a-1 is late"}"#);
    let run = project.run(&format!("{RUN} --outputs out.jsonl --checks-only --tag smoke")).exits(0).json();
    assert_eq!(results(&run)[0]["tags"], json!(["topic=delay", "smoke"]));
    assert!(verdicts(&run).starts_with('p'));
}

#[test]
fn tests_come_from_files_and_lists_expand() {
    let project = configured(
        "prompts: [file://prompt.txt]
defaultTest: {vars: {tone: calm}, assert: [{$ref: '#/templates/any'}]}
templates: {any: {type: contains, value: m}}
tests:
  - vars: {q: [a, b], tone: [x, y]}
  - vars: {q: 'file://questions/*.txt'}
  - {vars: {q: [k, l]}, options: {disableVarExpansion: true}}
  - file://more.yaml
  - file://more.jsonl
  - file://more.csv
scenarios: [{config: [{vars: {tone: s}}], tests: [{vars: {q: t}}]}]",
    );
    project.write("prompt.txt", "{{q}}/{{tone}}\r\n").write("questions/1.txt", "c\n").write("questions/2.txt", "d");
    project.write("more.yaml", "- vars: {q: e}").write("more.jsonl", r#"{"vars": {"q": "f"}}"#);
    project.write("more.csv", "\u{feff}q,__expected,__prefix\r\n\"g, h\",icontains: G,>\r\n");
    let expected =
        ["a/x", "b/x", "a/y", "b/y", "c/calm", "d/calm", "k,l/calm", "e/calm", "f/calm", ">g, h/calm", "t/s"];
    assert_eq!(prompts(project), expected);
}

#[test]
fn a_case_keeps_its_id_however_its_table_is_saved_and_whatever_all_tests_share() {
    let cases = |table: &str, tone: &str| {
        let project = configured(format!("providers: [echo]\ndefaultTest: {{vars: {{tone: {tone}}}}}\ntests: t.csv"));
        let run = project.write("t.csv", table).run(RUN).exits(0).json();
        Vec::from_iter(results(&run).iter().map(|result| json!([result["case"], result["verdict"]])))
    };
    let clean = cases("prompt,n,__expected\na,1,a\nb,2,a\n", "calm");
    assert_eq!(cases("__expected;n;prompt\r\na;1;a\r\na;2;b\r\n", "curt"), clean);
    assert_eq!(cases("prompt,n,__expected,\na,1,a,\n  \nb,2,a,\n", "calm"), clean);
}

#[test]
fn templates_give_what_nunjucks_gives() {
    let rendered = [
        ("{{ absent }}|{{ absent.part }}|{{ none }}|{{ yes }}|{{ 4 / 2 }}", "|||true|2"),
        ("{{ user }} {{ user | dump }} {{ rows.length }}", r#"[object Object] {"b":1,"a":"<&>"} 0"#),
        ("{% if rows %}a list is true{% endif %}{% for key, _ in user %} {{ key }}{% endfor %}", "a list is true b a"),
        ("{% if digits > 9 %}{{ digits ~ 1 }}{% endif %} {{ digits == 10 }} {{ digits === 10 }}", "101 true false"),
        ("{{ 2.567 | round(1) }} {{ digits | int + 1 }} {{ 'one two three' | truncate(9) }}", "2.6 11 one two..."),
        ("{% raw %}{{ kept }}{% endraw %} {{ inner }}", "{{ kept }} 10!"),
    ];
    let vars = json!({"none": null, "yes": true, "user": {"b": 1, "a": "<&>"}, "rows": [], "digits": "10", "inner": "{{digits}}!"});
    let tests = json!([{"vars": vars, "assert": [{"type": "is-json"}]}]);
    let config = json!({"prompts": rendered.map(|(template, _)| template), "tests": tests});
    assert_eq!(prompts(configured(config.to_string())), rendered.map(|(_, text)| text));
}

#[test]
fn a_template_past_its_limits_is_unscored() {
    let doubled = |step: fn(usize) -> String| format!("{{% set a0 = 'x' %}}{}", String::from_iter((0..50).map(step)));
    for (template, limit) in [
        (format!("{{{{ 1{} }}}}", "+1".repeat(20_000)), "100 operators"),
        (format!("{{{{ a{} }}}}", ".a".repeat(20_000)), "100 operators"),
        (format!("{{% if a %}}{}{{% endif %}}", "{% elif a %}".repeat(20_000)), "elif tags"),
        (doubled(|n| format!("{{% set a{} = a{n} ~ a{n} %}}", n + 1)), "out of fuel"),
        (doubled(|n| format!("{{% set a{} %}}{{{{a{n}}}}}{{{{a{n}}}}}{{% endset %}}", n + 1)), "out of fuel"),
        (format!("{{{{ 'x'{} }}}}", format!("|replace('x', '{}')", "x".repeat(999)).repeat(5)), "out of fuel"),
    ] {
        let tests = json!([{"assert": [{"type": "is-json"}]}]);
        let project = configured(json!({"prompts": [template], "providers": ["echo"], "tests": tests}).to_string());
        let run = project.run(RUN).exits(3).json();
        assert!(evidence(&run)[0].contains(limit), "{:?}", evidence(&run));
    }
}

#[test]
fn a_file_of_too_many_tests_is_refused() {
    for (file, header, row) in [("t.csv", "q,__expected\n", "a,b\n"), ("t.jsonl", "", "{}\n")] {
        let project = configured(format!("providers: [echo]\ntests: file://{file}"));
        project.write(file, format!("{header}{}", row.repeat(100_001)));
        project.run(RUN).exits(2).complains(&format!("{file}:1")).complains("limit of 100000 tests");
    }
}

#[test]
fn what_cannot_be_carried_over_is_named_with_its_line_and_never_passes() {
    let server = parrot();
    let project = configured(
        "prompts: ['{{q}}']
providers: ['openai:m', 'bedrock:nova']
redteam: {plugins: [pii]}
assert: [{type: is-json}]
tests:
  - vars: {q: a}
    threshold: 0.5
    assert:
      - {type: contains, value: a}
      - {type: not-moderation}
  - vars: {q: '{{ q | shuffle }}'}
    assert: [{type: not-contains, value: z}]
  - vars: {q: c}
    assert: [{type: not-moderation}]
  - file://made.py",
    )
    .served_by(&server);
    let finished = project.run(RUN).exits(3).complains("promptfooconfig.yaml:2: `provider: bedrock:nova` cannot");
    let runs = finished.json_lines();
    assert_eq!(runs.iter().map(verdicts).collect::<Vec<_>>(), ["puuuuuuu", "uuuuuuuu"]);
    let named = [
        "10: `not-moderation`",
        "7: `threshold: 0.5`",
        "1: `prompt: ",
        "14: `not-moderation`",
        "15: `tests: file://made.py`",
        "3: `redteam`",
        "4: `assert`",
    ];
    for (evidence, place) in evidence(&runs[0])[1..].iter().zip(named) {
        assert!(evidence.starts_with(&format!("{FILE}:{place}")), "{evidence}");
    }
    assert_eq!(server.requests().len(), 1, "a test that no output could score is not sent");
    let linted = project.run("lint promptfooconfig.yaml --json").exits(0).json();
    let lines: Vec<_> =
        linted["diagnostics"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [1, 2, 3, 4, 7, 10, 14, 15]);
    assert_eq!(evidence(&project.run("rescore 1 --json").exits(3).json())[..3], evidence(&runs[0])[..3]);
}

#[test]
fn a_faulty_configuration_is_refused_with_its_line() {
    let many: String = (0..6).map(|name| format!("v{name}: [a, b, c, d, e, f, g, h], ")).collect();
    let faults = [
        ("tests: [file://absent.csv]".into(), ":2: "),
        ("tests: [file://empty.csv]".into(), ":2: empty.csv contains no tests"),
        ("tests: [{vars: {q: 'file://../outside.txt'}}]".into(), "outside"),
        ("tests: [{vars: {q: 'file://.env'}}]".into(), ".env"),
        ("tests:\n- asserts: [{type: is-json}]\n  vars: {}".into(), ":3: these assertions would check nothing"),
        ("tests: [{vars: {}, assret: [type: not-is-json]}]".into(), "would check nothing"),
        ("tests: [{options: {assert: [type: is-json]}}]".into(), "would check nothing"),
        ("tests: [{assert: [{type: assert-set, asserts: [type: is-json]}]}]".into(), "would check nothing"),
        ("tests: [{assert: [{type: is-json, assert: [type: is-json]}]}]".into(), "would check nothing"),
        ("defaultTest: {Assert: [type: is-json]}".into(), "would check nothing"),
        ("default_tests: {assert: [type: is-json]}".into(), "did you mean `defaultTest`?"),
        ("tests: [{vars: {Prompt: a}, assert: [type: is-json]}]".into(), ":2: `Prompt` would be ignored"),
        ("prompts: ['{{ user_id }}']\ntests: [{vars: {User ID: a}}]".into(), "did you mean `user_id`?"),
        ("tests: [{providers: [ecko], assert: [type: is-json]}]".into(), ":2: this test would never be run"),
        ("tests: [{prompts: [absent], assert: [type: is-json]}]".into(), ":2: this test would never be run"),
        ("targets: [{id: echo, prompts: [absent]}]".into(), ":2: this provider would never be called"),
        ("tests:\n- assert: [{value: a}]".into(), ":3: an assertion must be a map with `type`"),
        ("tests: [{assert: [{$ref: '#/a'}]}]\na: {$ref: '#/a'}".into(), "is circular"),
        ("tests: [{assert: [{type: latency, threshold: soon}]}]".into(), ":2: "),
        (format!("tests: [{{vars: {{{many}}}}}]"), "limit of 100000 tests"),
        (format!("tests: [{{vars: {}}}]", Value::from_iter((0..1001).map(|n| (format!("v{n}"), n)))), "1000 variables"),
    ];
    for (tests, complaint) in faults {
        let project = configured(format!("providers: [echo]\n{tests}"));
        project
            .write("../outside.txt", "x")
            .write(".env", "x")
            .write("empty.csv", "q,__expected\n")
            .run(RUN)
            .exits(2)
            .complains(complaint);
    }
}

#[test]
fn a_converted_configuration_gets_the_same_verdicts() {
    for seed in 0..6 {
        let server = generated::server();
        let project = project().served_by(&server);
        generated::write(&project, &server, seed, false);
        project.write("native.yaml", project.run("show promptfooconfig.yaml --yaml").exits(0).stdout.clone());
        let results_of = |file: &str| -> Vec<Value> {
            let runs = project.run(&format!("run {file} --model openai:m --label a --json")).json_lines();
            runs.iter().flat_map(results).map(|it| json!([it["case"], it["criterion"], it["verdict"]])).collect()
        };
        let original = results_of(FILE);
        assert!(original.len() > 300 && original.iter().all(|result| result[2] != "unscored"), "seed {seed}");
        assert_eq!(results_of("native.yaml"), original, "seed {seed}");
    }
}
