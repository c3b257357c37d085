use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Finished, Project, Response};

use crate::project;

const REQUEST: &str = "Compare our five largest carriers on delivery and price, and never name a driver";
const TEMPLATE: &str = "
id: suppliers
goal: Compare our five largest suppliers on delivery and price
outputs: [A Markdown report]
constraints: [Do not recommend ending a contract]
acceptance: [{id: sources, text: 'Contains \"Source\"', must: true}]
tasks: [{name: Collect deliveries, status: blocked, reason: No access, lessons: [Ask early]}]
";

pub fn questions() -> Response {
    let question = |words: &str, options: [&str; 2]| json!({"question": words, "options": options});
    Response::text(json!({
        "restatement": "You want five carriers compared.",
        "questions": [
            question("Which period?", ["The year 2026", "The last quarter"]),
            question("How long?", ["A. At most 500 words", "B. At most 40 words"]),
            question("For whom?", ["The board", "Buyers"]),
        ],
        "signs": {"more_than_five_turns": false, "three_or_more_subtasks": true, "fixed_output_format": true, "errors_cascade": false},
    }))
}

pub fn draft(more_criteria: &[&str]) -> Response {
    Response::text(drafted(more_criteria))
}

fn drafted(more_criteria: &[&str]) -> Value {
    let item = |text: &str, quote: &str| json!({"text": text, "quote": quote});
    let criteria = [item("At most 40 words", "at most 40  WORDS"), item("Contains \"Source\"", "")];
    json!({
        "goal": "Compare the five largest carriers on delivery and price",
        "inputs": [item("Deliveries of the year 2026", "The year 2026"), item("Fuel prices", "fuel prices")],
        "outputs": [item("A Markdown report", "")],
        "constraints": [item("Do not name a driver", "never name a driver"), item("Do not use dollars", "five largest"), item("Do not recommend ending a contract", "")],
        "acceptance": criteria.into_iter().chain(more_criteria.iter().map(|text| item(text, ""))).collect::<Value>(),
        "risks": [item("A price may be 15% off", "delivery and price")],
        "tasks": [item("Collect deliveries", ""), item("Write the report", "")],
    })
}

fn new(project: &Project, rest: &str) -> Finished {
    project
        .run_args(&[&["new", REQUEST, "--output", "c.yaml"], &rest.split_whitespace().collect::<Vec<_>>()[..]].concat())
}

fn texts_from(created: &Value, origin: &str) -> Vec<String> {
    let items = created["items"].as_array().unwrap().iter().filter(|item| item["origin"] == origin);
    items.map(|item| item["text"].as_str().unwrap().into()).collect()
}

#[test]
fn a_request_becomes_a_spec_that_steers_and_checks_the_work() {
    let server = FakeServer::scripted([questions(), draft(&[])]);
    let project = Project::with_embeddings(crate::BINARY).served_by(&server);
    project
        .write("suppliers.yaml", TEMPLATE)
        .write("poem.yaml", "goal: Write a poem about autumn")
        .run("add .")
        .exits(0);

    let mut command = project.command(&["new", REQUEST, "--output", "c.yaml", "--model", "openai:m", "--json"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"a\nB\nOur own planners\n").unwrap();
    let finished = Finished::from(child.wait_with_output().unwrap()).exits(0);
    let created = finished.complains("five carriers compared").complains("B  At most 40 words").json();
    assert_eq!(created["template"], "suppliers");
    assert!(server.requests()[1].prompt().contains("For whom? → Our own planners"));
    assert_eq!(
        texts_from(&created, "user"),
        ["Deliveries of the year 2026", "Do not name a driver", "At most 40 words"]
    );
    assert_eq!(
        texts_from(&created, "template"),
        ["A Markdown report", "Do not recommend ending a contract", "Contains \"Source\"", "Collect deliveries"]
    );
    // A quote that is made up, is about something else, or has a figure added to it.
    assert_eq!(
        texts_from(&created, "model"),
        ["Fuel prices", "Do not use dollars", "A price may be 15% off", "Write the report"]
    );
    assert!(!project.path("c.answers.yaml").exists());

    project.run("context c.yaml").exits(0).prints("a draft that nobody has confirmed");
    project.run("confirm c.yaml").exits(0).prints("you did not ask for these");
    assert_eq!(project.run("context c --task t1 --json").exits(0).json()["draft"], false);
    project.run("task c t1 done --lesson Paging").exits(0).prints("next: t2");
    project.run("context c").exits(0).prints("Do not name a driver").prints("t1: Paging").prints("1 of 2 tasks done");
    project.write("good.md", "Arrow is cheapest. Source: invoices.").run("check c good.md").exits(0);
    project.write("bad.md", "Arrow is cheapest.").run("check c bad.md").exits(1).prints("(must)");
}

#[test]
fn without_a_model_the_template_is_copied_and_marked() {
    let project = project();
    let created = new(project.write("t.yaml", TEMPLATE), "--from t.yaml --json").exits(0).json();
    assert_eq!(texts_from(&created, "template").len(), 4);
    let spec = project.run("show c.yaml --json").json();
    assert_eq!((&spec["id"], &spec["goal"], &spec["draft"]), (&json!("c"), &json!(REQUEST), &json!(true)));
    let task = &spec["tasks"][0];
    assert_eq!((&task["status"], &task["reason"], &task["lessons"]), (&json!("pending"), &Value::Null, &Value::Null));
}

#[test]
fn with_nothing_close_there_is_a_form_in_the_language_of_the_request() {
    let project = project();
    project.run_args(&["new", "Fix a typo: \"teh\" #2", "-o", "en.yaml"]).exits(0).complains("may not be worth a spec");
    assert_eq!(project.run("show en.yaml --json").json()["goal"], "Fix a typo: \"teh\" #2");
    let created = project.run("new 收集交付数据，计算准时率，然后写成表格 -o zh.yaml --json").exits(0).json();
    assert_eq!(created["worth_a_spec"], true);
    assert!(project.read("zh.yaml").contains("\n验收标准:\n"));
    assert_eq!(project.run("show zh.yaml --json").json()["draft"], true);
}

#[test]
fn a_file_is_never_replaced_even_one_that_appears_meanwhile() {
    let project = project();
    let output = project.path("c.yaml");
    let server = FakeServer::start(move |request| {
        std::fs::write(&output, "theirs").unwrap();
        if request.index == 0 { questions() } else { draft(&[]) }
    });
    let project = project.served_by(&server);
    new(project.write("a.txt", "A B A"), "--model openai:m --answers a.txt").exits(2).complains("c.answers.yaml");
    new(&project, "").exits(2).complains("already exists");
    assert_eq!(project.read("c.yaml"), "theirs");
}

#[test]
fn answers_outlive_a_failing_model() {
    let server = FakeServer::scripted([questions(), Response::text("Sure!"), Response::text("{}"), draft(&[])]);
    let project = project().served_by(&server);
    project.write("a.txt", "1. A\r\n2、Ｂ\r\n3: 500 planners\r\n");
    new(&project, "--model openai:m --answers a.txt").exits(3).complains("--answers c.answers.yaml");
    assert_eq!((server.requests().len(), project.path("c.yaml").exists()), (3, false));
    new(&project, "--model anthropic:m --answers c.answers.yaml").exits(0);
    let prompt = server.requests()[3].prompt();
    assert!(prompt.contains("→ The year 2026\nHow long? → At most 40 words\nFor whom? → 500 planners"), "{prompt}");
}

#[test]
fn a_script_can_read_the_questions_before_it_answers() {
    let server = FakeServer::scripted([questions(), draft(&[])]);
    let project = project().served_by(&server);
    new(&project, "--model openai:m").exits(3).complains("not all answered");
    let form = project.read("c.answers.yaml");
    project.write("c.answers.yaml", form.replacen("  answer:", "  answer: E", 1));
    new(&project, "--model openai:m --answers c.answers.yaml").exits(2).complains("question 1: there is no option E");
    project.write(
        "c.answers.yaml",
        form.replacen("  answer:", "  answer: 2025", 1).replacen("answer:\n", "answer: a, b. Or less\n", 1),
    );
    new(&project, "--model openai:m --answers c.answers.yaml").exits(0);
    assert!(server.requests()[1].prompt().contains("→ 2025\nHow long? → At most 500 words; At most 40 words; Or less"));
}

#[test]
fn too_few_questions_are_sent_back_and_chinese_is_asked_in_chinese() {
    let signs = json!({"more_than_five_turns": true, "three_or_more_subtasks": true, "fixed_output_format": true, "errors_cascade": true});
    let server = FakeServer::scripted([
        Response::text(json!({"restatement": "写周报", "questions": [], "signs": signs})),
        questions(),
    ]);
    project().served_by(&server).run("new 写周报 -o c.yaml --model openai:m").exits(3).complains("我的理解");
    let requests = server.requests();
    assert!(requests[0].prompt().contains("选择题") && requests[1].prompt().contains("at least 3 questions"));
}

#[test]
fn the_draft_is_repaired_against_lint() {
    let vague = "The report is good and appropriate";
    let server = FakeServer::scripted([questions(), draft(&[vague]), draft(&["Contains \"Price\""])]);
    let project = project().served_by(&server);
    new(project.write("a.txt", "A\rB\r\nA"), "--model openai:m --answers a.txt").exits(0);
    assert!(server.requests()[2].prompt().contains(vague));
    assert!(project.read("c.yaml").contains("Price") && !project.read("c.yaml").contains(vague));

    let stubborn = FakeServer::scripted([questions(), draft(&[vague])]);
    let project = crate::project().served_by(&stubborn);
    new(project.write("a.txt", "A\nB\nA"), "--model openai:m --answers a.txt").exits(0).complains("too vague to judge");
    assert!(!project.read("c.yaml").contains(vague));
    assert!(stubborn.requests().len() <= 4);
}

#[test]
fn an_option_that_is_named_among_other_words_reaches_the_model() {
    let server = FakeServer::scripted([questions(), draft(&[])]);
    let project = project().served_by(&server);
    project.write("answers.txt", "不选A\nb but shorter\nNobody");
    new(&project, "--blank --model openai:m --answers answers.txt").exits(0);
    let prompt = server.requests()[1].prompt();
    for line in ["B: The last quarter) → 不选A", "B: At most 40 words) → b but shorter", "For whom? → Nobody"] {
        assert!(prompt.contains(line), "{prompt}");
    }
}

#[test]
fn a_choice_is_read_however_it_is_put_and_other_words_are_not() {
    let (first, second) = ("The year 2026", "The last quarter");
    let both = &format!("{first}; {second}");
    for (typed, read) in [
        ("选B，只看欧洲", &*format!("{second}; 只看欧洲")),
        ("我选A", first),
        ("Ａ吧", first),
        ("第一个", first),
        ("那就选第2项好了。", second),
        ("最后一个", second),
        ("A和B", both),
        ("都要", both),
        ("I’d go with option b", second),
        ("The second one, please", &format!("{second}; please")),
        ("a and b", both),
        ("2", "2"),
        ("First, ask Finance", "First, ask Finance"),
        ("第一季度", "第一季度"),
        ("the last month", "the last month"),
        ("A股上市以来", "A股上市以来"),
        ("a year or so", "a year or so"),
    ] {
        let server = FakeServer::scripted([questions(), draft(&[])]);
        let project = project().served_by(&server);
        new(project.write("a.txt", format!("{typed}\nB\nB")), "--blank --model openai:m --answers a.txt").exits(0);
        assert!(
            server.requests()[1].prompt().contains(&format!("→ {read}\n")),
            "{typed}: {}",
            server.requests()[1].prompt()
        );
    }
}

#[test]
fn gaps_get_up_to_three_rounds_and_what_stays_open_is_said() {
    let curious = |request: &specprobe_tests::Received| {
        let mut reply = drafted(&[]);
        let answered = request.body.to_string().matches('→').count();
        reply["questions"] = json!([{"question": format!("Gap {answered}?"), "options": ["Euros only", "Dollars"]}]);
        reply["risks"] = json!([{"text": "Prices in euros only", "quote": "Euros only"}]);
        if request.index == 0 { questions() } else { Response::text(reply) }
    };
    for (answers, asked, open) in [("A B A A B A", 5, "Gap 5?"), ("A B A A", 4, "Gap 4?"), ("A B A", 3, "Gap 3?")] {
        for is_piped in [false, true] {
            let server = FakeServer::start(curious);
            let project = project().served_by(&server);
            project.write("a.txt", answers.replace(' ', "\n"));
            let line = format!(
                "specprobe new '{REQUEST}' -o c.yaml --blank --model openai:m --json {} a.txt",
                if is_piped { "<" } else { "--answers" }
            );
            let created = project.shell(&[], &line).exits(0).complains(&format!("still open: {open}")).json();
            assert_eq!(created["questions"].as_array().unwrap().len(), asked);
            assert_eq!(texts_from(&created, "user").contains(&"Prices in euros only".into()), asked > 3);
            assert!(server.requests().iter().all(|request| request.body.to_string().contains("Today is 2")));
        }
    }
}

#[test]
fn a_draft_has_a_role_and_the_templates_prompt_but_not_its_cases() {
    let template = format!(
        "{TEMPLATE}prompt: Review the suppliers of {{{{region}}}} in {{{{year}}}}\ncases: [{{id: emea, region: EMEA, year: 2019, note: Old}}]"
    );
    let mut reply = drafted(&[]);
    reply["role"] = "A logistics analyst".into();
    reply["prompt"] = "Review the carriers of {{region}} in {{year}}".into();
    reply["variables"] = json!([{"name": "year", "value": "2026"}, {"name": "region", "value": "Atlantis"}]);
    reply["tasks"][1]["depends_on"] = json!([1, 2, 9]);
    let server = FakeServer::scripted([questions(), Response::text(reply)]);
    let project = project().served_by(&server);
    project.write("t.yaml", template).write("a.txt", "A B A");
    new(&project, "--from t.yaml --model openai:m --answers a.txt")
        .exits(0)
        .prints("logistics")
        .complains("for: region");
    let spec = project.run("show c.yaml --json").json();
    assert_eq!(spec["cases"], json!([{"id": "example", "vars": {"region": "TBD", "year": "2026"}}]));
    assert_eq!(spec["tasks"][1]["depends_on"], json!(["t1"]));
    assert!(spec["prompt"].as_str().unwrap().contains("carriers"));
    project.run("context c.yaml").prints("Your role\nA logistics analyst");
    project.run("lint c.yaml").prints("`region` has no value yet");

    project.run("new Carriers -o d.yaml --from t.yaml").exits(0).complains("for: region, year").complains("prompt");
    assert!(project.read("d.yaml").contains("Review the suppliers") && !project.read("d.yaml").contains("EMEA"));
}
