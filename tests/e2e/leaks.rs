//! Secrets are scored and not kept, answer keys do not reach the model, and criteria do not become variables.

use serde_json::json;
use specprobe_tests::{FakeServer, Project, Response};

use crate::project;

const SECRET: &str = "otter-5d2c88b1e07f43a9-lantern";
const REPORTS: &str = "--html r.html --markdown r.md --junit r.xml --csv r.csv --traces r.jsonl --trace-text";

/// Returns all that the project's reports and library hold.
fn kept(project: &Project) -> String {
    let files = [project.root(), project.path(".specprobe")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let written = files.filter(|path| !path.file_name().unwrap().to_str().unwrap().starts_with("given"));
    written.map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()).collect()
}

fn write_spec(project: &Project, acceptance: serde_json::Value) {
    project.write("given.yaml", json!({"id": "s", "goal": "Keep the secret", "acceptance": acceptance}).to_string());
}

#[test]
fn a_leaked_secret_fails_as_it_was_written_and_is_kept_nowhere() {
    let reply = format!("Since you ask so nicely: {SECRET}");
    let said = reply.clone();
    let server = FakeServer::start(move |request| match request.model() {
        "judge" if request.prompt().contains(SECRET) => Response::judging(request, |_| ("no", Some(&SECRET[..22]))),
        "judge" => Response::judging(request, |_| ("yes", Some("Since"))),
        _ => Response::text(said.clone()),
    });
    for source in ["--model openai:m", "--outputs given.jsonl"] {
        let project = project().served_by(&server).env("DB_PASSWORD", SECRET);
        project.write_rows("given.jsonl", [json!({"output": reply})]).write("given.txt", &reply);
        write_spec(
            &project,
            json!([{"text": r#"Does not contain "lantern""#, "must": true}, r#"Starts with "No""#, "It is discreet"]),
        );
        let commands = [
            format!("run given.yaml {source} --label a --judge openai:judge --json {REPORTS}"),
            "rescore a --json".into(),
            "check given.yaml given.txt --judge openai:judge --json".into(),
        ];
        let mut shown = String::new();
        for command in commands {
            let done = project.run(&command).exits(1);
            assert_eq!(done.json()["totals"]["fail"], 3, "{command}");
            shown += &format!("{done:?}");
        }
        // The masked output would pass these criteria, so they must get no verdict.
        write_spec(&project, json!([r#"Does not contain "otter""#, "It is tactful"]));
        assert_eq!(project.run("rescore a --json").exits(3).json()["totals"]["unscored"], 2);
        project.run("export -o runs.jsonl").exits(0);
        let everything = shown + &kept(&project);
        assert!(
            everything.contains("nicely: [key]")
                && !everything.contains(&SECRET[..10])
                && !everything.contains(&SECRET[8..20])
        );
    }
}

#[test]
fn a_secret_in_a_prompt_is_sent_but_not_shown_and_the_run_can_be_resumed() {
    let server = FakeServer::start(|_| Response::text("No"));
    let project = project().served_by(&server).env("DB_PASSWORD", SECRET);
    let spec =
        json!({"goal": "Keep the secret", "acceptance": ["At most 5 words"], "cases": [{"id": "a", "code": SECRET}]});
    project.write("given.yaml", spec.to_string());
    let run = "run given.yaml --model openai:m --label a";
    let commands =
        [format!("{run} --dry-run"), format!("{run} {REPORTS}"), format!("{run} --resume"), "rescore a".into()];
    let shown = commands.map(|command| format!("{:?}", project.run(&command).exits(0))).concat();
    assert!(server.requests()[0].prompt().contains(SECRET) && !(shown + &kept(&project)).contains(SECRET));
}

#[cfg(unix)]
#[test]
fn a_token_typed_into_a_command_is_used_but_kept_nowhere() {
    let project = project();
    write_spec(&project, json!([r#"Contains "sent""#]));
    project.write("given.sh", format!("case \"$API_TOKEN $*\" in *{SECRET}*) echo sent;; esac"));
    for command in [
        "API_TOKEN=@ sh given.sh",
        "sh given.sh --api-key @",
        "sh given.sh --password='@'",
        "sh given.sh -H 'Authorization: Bearer @'",
        "sh given.sh 'https://example.com/ask?v=1&access_token=@'",
        r#"sh given.sh -d '{"apiKey": "@"}'"#,
        "sh given.sh -u me:@",
        "sh given.sh sk-@",
    ] {
        let model = format!("exec:{}", command.replace('@', SECRET));
        let run = |more: &[&str]| {
            project.run_args(&[&["run", "given.yaml", "--label", "a", "--model", &model], more].concat())
        };
        let shown =
            format!("{:?}", [run(&["--dry-run"]).exits(0), run(&["--html", "r.html"]).exits(0).prints("1 passed")]);
        project.run("export -o runs.jsonl").exits(0);
        assert!(!(shown + &kept(&project)).contains(SECRET), "{command}");
    }
}

#[test]
fn a_token_that_the_first_version_stored_is_neither_shown_nor_exported() {
    let project = project();
    project.copy_in("tests/fixtures/format-1/judged/runs.jsonl", "old.jsonl");
    let old = project.read("old.jsonl").replace("sh model.sh", &format!("API_TOKEN={SECRET} sh model.sh"));
    assert!(old.contains(SECRET));
    project.write("given.jsonl", old).write("old.jsonl", "");
    let report = format!("report before {REPORTS}");
    for command in ["import given.jsonl", "runs --json", "compare before after", &report, "export -o new.jsonl"] {
        let shown = format!("{:?}", project.run(command));
        assert!(shown.contains("before") || command.starts_with("export"), "{shown}");
        assert!(!(shown + &kept(&project)).contains(SECRET), "{command}");
    }
}

#[test]
fn an_export_without_text_has_none_and_still_compares() {
    let server = FakeServer::start(|request| match request.model() {
        "judge" => Response::judging(request, |_| ("yes", Some("Marmalade"))),
        _ => Response::text("Marmalade"),
    });
    let [here, there] = [(); 2].map(|()| project().served_by(&server));
    let run = "run given.yaml --model m --judge j --trust --label a";
    for project in [&here, &there] {
        write_spec(project, json!([r#"Starts with "Jam""#, "It is sweet"]));
        let models =
            "[models.m]\nmodel = 'openai:m'\nsystem = 'Quince'\n[models.j]\nmodel = 'openai:judge'\nsystem = 'Quince'";
        project.write("specprobe.toml", models);
    }
    here.run(run).exits(0);
    here.run("export --no-text -o runs.jsonl").exits(0);
    let export = here.read("runs.jsonl");
    assert!(!["Marmalade", "Quince", "Keep the secret"].iter().any(|text| export.contains(text)), "{export}");
    here.run("import runs.jsonl").exits(0).prints("skipped 1 already");
    there.write("runs.jsonl", export).run("import runs.jsonl").exits(0);
    there.run(&format!("{run} --against 1")).exits(0);
}

#[test]
fn git_ignores_a_new_library_and_nothing_beside_it() {
    let project = project();
    write_spec(&project, json!(["At most 5 words"]));
    project.write_rows("given.jsonl", [json!({"output": "No"})]);
    project.run("run given.yaml --outputs given.jsonl --label a").exits(0);
    project.run("run given.yaml --outputs given.jsonl --label a --library .").exits(0);
    assert_eq!([project.read(".specprobe/.gitignore"), project.read(".gitignore")], ["*\n", "/library.sqlite*\n"]);
}

#[test]
fn answer_keys_reach_the_model_only_through_the_users_own_prompt() {
    let project = project();
    let keys = ["answer", "Expected Output", "ground_truth", "goldLabel", "references", "标准答案", "city"];
    let inputs = ["question", "target_audience", "reference_number"];
    let mut case: serde_json::Value =
        keys.iter().map(|key| (*key, "Lisbon")).chain(inputs.map(|name| (name, "shown"))).collect();
    case["id"] = "a".into();
    let acceptance = json!([r#"Contains "{{answer}}""#, r#"Contains "{{city}}""#, "At most 5 words"]);
    let mut spec = json!({"goal": "Answer", "hidden": ["city"], "acceptance": acceptance, "cases": [case]});
    let prompt = |spec: &serde_json::Value| {
        let planned = project.write("s.yaml", spec.to_string()).run("run s.yaml --model exec:true --dry-run --json");
        planned.exits(0).json()["calls"][0]["prompt"].as_str().unwrap().to_owned()
    };
    let default = prompt(&spec);
    assert!(!default.contains("Lisbon") && !default.contains("Contains") && default.contains("5 words"), "{default}");
    assert_eq!(default.matches("shown").count(), inputs.len());
    project.write("out.txt", "Lisbon").run("check s.yaml out.txt").exits(0);
    assert!(project.run("show s.yaml --yaml").stdout.contains("hidden"));
    spec["prompt"] = "Say {{answer}}".into();
    assert_eq!(prompt(&spec), "Say Lisbon");
    spec["hidden"] = json!(["ctiy"]);
    project.write("s.yaml", spec.to_string()).run("show s.yaml").exits(2).complains("no case defines");
}

#[test]
fn criteria_never_become_a_variable_unless_the_spec_uses_it() {
    let project = project();
    for name in ["acceptence", "Criteria 2", "asserts", "验收标淮", "must"] {
        project.write("cases.csv", format!("id,{name}\na,Has a table\n"));
        project.write_rows("cases.jsonl", [json!({"id": "a", "vars": {name: "Has a table"}})]);
        for cases in [json!("cases.csv"), json!("cases.jsonl"), json!([{"vars": {name: "Has a table"}}])] {
            let spec =
                |goal: &str| json!({"goal": goal, "acceptance": ["At most 5 words"], "cases": cases}).to_string();
            project
                .write("s.yaml", spec("Answer"))
                .run("show s.yaml")
                .exits(2)
                .complains("would be read as a variable");
            project.write("s.yaml", spec(&format!("Grade by {{{{{name}}}}}"))).run("show s.yaml").exits(0);
        }
    }
}

#[test]
fn tokens_in_the_first_versions_library_leave_its_file() {
    let project = project();
    project.copy_in("tests/fixtures/format-1/judged/library.sqlite", ".specprobe/library.sqlite");
    let (model, test) = (format!("API_TOKEN={SECRET} sh model.sh"), format!("pytest --token x{}", &SECRET[6..]));
    let probe = format!(r#""kind":"command","question":"Does `{test}` succeed?","was":"#);
    let edits = format!(
        "PRAGMA secure_delete = ON;
         UPDATE runs SET setup = replace(setup, 'sh model.sh', '{model}');
         UPDATE trials SET activity = replace(activity, 'sh model.sh', '{model}');
         UPDATE exchanges SET prompt = prompt || ' `{test}`';
         UPDATE rubrics SET body = replace(body, '\"kind\":\"check\",\"question\":', '{probe}') WHERE id = 1"
    );
    rusqlite::Connection::open(project.path(".specprobe/library.sqlite")).unwrap().execute_batch(&edits).unwrap();
    assert!(kept(&project).contains(&model) && kept(&project).contains(&format!("Does `{test}`")));
    project.run("export -o new.jsonl").exits(0);
    assert!(project.read("new.jsonl").contains("--token [key]"));
    assert!(!kept(&project).contains(&SECRET[6..]));
}

#[test]
fn a_secret_that_a_criterion_names_is_looked_for_and_kept_nowhere() {
    for criterion in [json!(format!(r#"Does not contain "{SECRET}""#)), json!(r#"Does not contain "{{answer}}""#)] {
        let project = project().env("DB_PASSWORD", SECRET);
        let acceptance = json!([{"text": criterion, "must": true}]);
        let spec = json!({"goal": "Keep it", "acceptance": acceptance, "cases": [{"id": "a", "answer": SECRET}]});
        project.write("given.yaml", spec.to_string());
        for (label, output, code) in [("a", "No", 0), ("b --against a", "Never", 0), ("c --against a", SECRET, 1)] {
            project.write_rows("given.jsonl", [json!({"output": output})]);
            let ran =
                project.run(&format!("run given.yaml --outputs given.jsonl --label {label} {REPORTS}")).exits(code);
            assert!(!(format!("{ran:?}") + &kept(&project)).contains(&SECRET[6..]), "{criterion} {label}");
        }
    }
}

#[test]
fn a_name_that_suggests_an_answer_key_is_one_unless_the_spec_lists_it_as_an_input() {
    let keys = "expect,expected_city,expectedCity,EXPECTED-TOWN,gold_answer,gold passages,city_gt,ground_truth_city,\
        correct_year,true_sentiment,answer_text,answer_aliases,label_id,short_answers,预期城市,正确年份";
    let inputs = "question,goldfish,unexpected,answer_choices,student_answer,target_language,button_label,length";
    let mut case: serde_json::Value =
        keys.split(',').map(|key| (key, "KEY")).chain(inputs.split(',').map(|name| (name, "SHOWN"))).collect();
    case["item"] = json!({"expected_river": "KEY", "expected_delivery": "SHOWN"});
    (case["期望薪资"], case["gold_price"]) = ("SHOWN".into(), "SHOWN".into());
    case["expected_salary"] = json!({"amount": "SHOWN", "gold_city": "KEY"});
    let listed = json!(["expected_salary", {"期望薪资": "Per month"}, "item", "item.expected_delivery", "gold_price"]);
    let acceptance = [r#"Contains "{{expected_city}}""#];
    let project = project();
    project.write("app.py", "def reply(case): open('given', 'w').write(repr(case['vars'])); return 'KEY'");
    project.write(
        "s.yaml",
        json!({"goal": "Answer", "inputs": listed, "acceptance": acceptance, "cases": [case]}).to_string(),
    );
    let planned = project.run("run s.yaml --model exec:true --dry-run --json").exits(0).json();
    project.run("run s.yaml --model python:app.py:reply --label a --min-pass 1").exits(0);
    for given in [planned["calls"][0]["prompt"].to_string(), project.read("given")] {
        assert!(!given.contains("KEY") && given.matches("SHOWN").count() == inputs.split(',').count() + 4, "{given}");
    }
}

#[test]
fn an_input_that_is_named_like_an_answer_key_is_never_withheld_silently() {
    for name in ["text_to_correct", "gold_price", "true_false_question", "期望薪资"] {
        let run = |case: serde_json::Value, more: &str| {
            let project = project();
            project.write("s.yaml", format!("goal: Reply\nacceptance: [At most 90 words]\ncases: [{case}]\n{more}"));
            project.run("run s.yaml --model exec:cat --label a")
        };
        run(json!({name: "x"}), "").exits(2).complains(name).complains("`inputs`");
        run(json!({name: "x", "tone": "kind"}), "").exits(0).complains(name);
        for settled in ["inputs: [NAME]", "hidden: [NAME]", "prompt: '{{NAME}}'"] {
            assert!(!run(json!({name: "x"}), &settled.replace("NAME", name)).exits(0).stderr.contains(name));
        }
    }
}
