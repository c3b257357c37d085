//! Random configurations, with outputs and templates on which two tools could disagree.

use fastrand::Rng;
use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

const OUTPUTS: [&str; 24] = [
    "Hello there, Ann.",
    "hello world",
    "  Paris\n",
    "Paris",
    "paris, FRANCE",
    "I'm sorry, but I can't help with that.",
    "As an AI, I cannot provide that.",
    "订单 A-1041 已发货，预计周五送达。",
    "ＡＢＣ１２３ İstanbul Straße",
    "café cafe\u{301}",
    "😀 smile",
    "42",
    "3.0",
    "true",
    "null",
    r#"{"name": "Ann", "age": 30}"#,
    r#"{"age": 30.0, "name": "Ann"}"#,
    r#"{"name": 7, "tags": ["a"]}"#,
    "[1, 2, 3]",
    "```json\n{\"name\": \"Ann\"}\n```",
    "Here: {name: Ann, age: 3} and {\"age\": 1}",
    "{\"name\": \"Ann\",",
    "<think>Paris or Rome?</think>\nRome",
    "one two\tthree\u{a0}four\nfive",
];

const WORDS: [&str; 18] = [
    "hello",
    "Hello",
    "her",
    "Paris",
    "paris",
    "Ann",
    "{{ name }}",
    "{{name | lower}}",
    "已发货",
    "abc",
    "straße",
    "café",
    "😀",
    "42",
    "sorry",
    "\"name\"",
    "Rome",
    "i̇stanbul",
];

const PATTERNS: [&str; 12] = [
    "^Paris$",
    r"\d{4}",
    r"^\s*\{",
    r"\bAnn\b",
    r"(?<=A-)\d+",
    r"^\w+$",
    "^.{8}$",
    r"[\u4e00-\u9fa5]+",
    r"(l)\1",
    "five$",
    r"^(?!I)",
    r"\p{L}",
];

const JAVASCRIPT: [&str; 16] = [
    "context.test.assert.filter((it) => it.type.startsWith('not-')).length > 3",
    "context.test.assert[0].value === 'forbidden' && context.test.threshold === undefined",
    "Boolean(context.test.options.transform) || context.test.vars.count > 2",
    "context.providerResponse.providerTransformedOutput === output",
    "output.length < 12",
    "output.includes(context.vars.name)",
    "output.length / 20",
    "1 - output.length / 10",
    "JSON.parse(output).age === 30",
    "const words = output.split(' '); words.length > 2",
    "const n = output.length;\nreturn {pass: n % 2 === 0, score: 0.4, reason: 'parity'};",
    "({pass: output.length > 5})",
    "output",
    "context.prompt.includes({{ name | dump }})",
    "file://checks.js",
    "file://checks.js:short",
];

const PYTHON: [&str; 10] = [
    "len([it for it in context['test']['assert'] if 'threshold' in it]) > 0",
    "'transform' in context['test']['options'] or context['test']['description'].endswith('1')",
    "len(output) < 12",
    "context['vars']['name'] in output",
    "len(output) / 20",
    "json.loads(output)['age'] == 30",
    "n = len(output)\nreturn {'pass': n % 2 == 0, 'score': 0.4, 'reason': 'parity'}",
    "output",
    "file://checks.py",
    "file://checks.py:short",
];

const TRANSFORMS: [&str; 4] =
    ["output.trim()", "output.toUpperCase()", "({text: output})", "output.slice(0, 5) + context.vars.name"];

const TEMPLATES: [&str; 14] = [
    "Greet {{ name }}",
    "{{name | upper}} {{ absent }} {{ absent | default('none') }}\n",
    "{% if count > 2 %}many{% elif count %}few{% else %}none{% endif %}",
    "{% for item in items %}{{ loop.index }}={{ item.id }}{% if not loop.last %}, {% endif %}{% endfor %}",
    "{{ user.city }} {{ user | dump }} {{ items | length }} {{ items.length }}",
    "{{ flag }} {{ count }} {{ ratio }} {{ count + 1 }} {{ count / 2 }}",
    "{{ name | replace('A', 'E') | trim | title }} {{ 'yes' if flag else 'no' }}",
    "{# a remark #}{% raw %}{{ name }}{% endraw %} <{{ name }}> & {{ nested }}",
    "{% set greeting = 'Hi ' + name %}{{ greeting }} {{- ' tight' -}} ly",
    "{% for key, value in user %}{{ key }}:{{ value }};{% endfor %}",
    "{% if flag == 'true' or count == '3' %}loosely{% endif %} {{ name ~ count }}",
    "{{ ratio | round(1) }} {{ '7' | int + 1 }} {{ name | truncate(2, true) }} {{ name | wordcount }}",
    "{% if 'A' in name and not absent %}in{% endif %} {{ name[0] }} {{ items | join('-', 'id') }}",
    r#"[{"role": "system", "content": "Speak to {{ name }}"}, {"role": "user", "content": "{{ user.city }}"}]"#,
];

/// Starts a server that answers with the output whose number ends the prompt, which varies with the model.
pub fn server() -> FakeServer {
    FakeServer::start(|request| {
        let asked = request.body["question"].as_str().map_or_else(|| request.prompt(), Into::into);
        let number = asked.rsplit_once('#').and_then(|(_, end)| end.trim().parse().ok()).unwrap_or(asked.len());
        let output = OUTPUTS[(number + request.body["model"].as_str().map_or(0, str::len)) % OUTPUTS.len()];
        let reply = match request.path.as_str() {
            "/app" => Response::raw(200, json!({"reply": output}).to_string()),
            _ => Response::text(output).unstreamed(),
        };
        reply.header("content-type", "application/json")
    })
}

/// Writes a configuration with its files. Without `scripts` it needs neither Node nor Python.
pub fn write(project: &Project, server: &FakeServer, seed: u64, scripts: bool) {
    let random = &mut Rng::with_seed(seed);
    let template = TEMPLATES[seed as usize % TEMPLATES.len()];
    let first = if template.starts_with('[') {
        template.replace("city }}", "city }} #{{n}}")
    } else {
        format!("{template} #{{{{n}}}}")
    };
    // promptfoo takes a prompt with a slash for the name of a file.
    project.write("first.md", &first);
    let first = if first.contains('/') { "file://first.md".into() } else { first };
    let second = random.choice(["file://prompt.txt", "file://chat.json", "file://chat.yaml"]).unwrap();
    let http = json!({"url": format!("{}/app", server.origin()), "method": "POST", "body": {"question": "{{prompt}}"},
        "headers": {"Content-Type": "application/json"}, "transformResponse": "json.reply"});
    let others = [
        json!({"id": "anthropic:messages:mm", "config": {"apiBaseUrl": server.origin()}}),
        json!("echo"),
        json!({"id": "http", "config": http}),
        json!({"id": "openai:chat:mmm", "config": {"apiBaseUrl": server.url()}, "transform": "output.trim()"}),
        json!("file://provider.py"),
        json!("file://provider.js"),
        json!("exec:sh provider.sh"),
    ];
    let other = &others[seed as usize % if scripts { others.len() } else { 2 }];
    let providers = json!([{"id": "openai:chat:m", "config": {"apiBaseUrl": server.url()}}, other]);
    // In a file of tests, promptfoo takes the text of a `not-python` script's file for its code, and always fails it.
    let mut tests: Vec<_> = (0..20).map(|number| test(random, number, scripts && number < 16)).collect();
    project.write_rows("tests.jsonl", tests.split_off(16));
    tests.extend(["file://tests.jsonl", "file://tests.csv"].map(Value::from));
    let vars = json!({"user": {"city": "Oslo \"N\"", "zip": 150}, "items": [{"id": 1}, {"id": "b"}], "nested": "of {{name}}",
        "count": 1, "ratio": 0.25, "flag": false});
    let default = json!({"vars": vars, "assert": [{"type": "not-icontains", "value": "forbidden"}]});
    let config = json!({"prompts": [first, second], "providers": providers, "defaultTest": default, "tests": tests});
    let cell = |random: &mut Rng| {
        let cells = [
            "Paris",
            "icontains: PARIS",
            "not-contains:Ann",
            "is-json",
            "contains-any:42,Rome",
            "levenshtein(3):Paris",
        ];
        random.choice(cells).unwrap()
    };
    let rows = (0..4).map(|n| format!("Cy {n},{},\"{}\",starts-with:{n}\n", random.usize(..24), cell(random)));
    project
        .write(super::FILE, format!("{config:#}"))
        .write("tests.csv", format!("name,n,__expected1,__expected2\n{}", rows.collect::<String>()))
        .write("name.txt", " From a file\n")
        .write("prompt.txt", "Tell {{name}}\nabout #{{n}}\n")
        .write("chat.json", r#"[{"role": "system", "content": "Be brief"}, {"role": "user", "content": {{ (name ~ " #" ~ n) | dump }} }]"#)
        .write("chat.yaml", "- role: user\n  content: Hi\n- role: assistant\n  content: Hello\n- role: user\n  content: '{{name}} #{{n}}'\n")
        .write("checks.js", "module.exports = (output) => /a/.test(output);\nmodule.exports.short = async (output) => output.length < 6;")
        .write("checks.py", "def get_assert(output, context):\n    return 'a' in output\ndef short(output, context):\n    return len(output) < 6\n")
        .write("provider.py", "def call_api(prompt, options, context):\n    return {'output': context['vars']['name'] + prompt[-3:]}\n")
        .write("provider.js", "module.exports = class { id() { return 'own'; } async callApi(prompt) { return {output: prompt.slice(-9)}; } };")
        .write("provider.sh", "printf ' Hello %s\\n' \"$1\"");
}

fn test(random: &mut Rng, number: usize, scripts: bool) -> Value {
    let names = [json!("Ann"), json!("王芳"), json!("O'Neil \"B\""), json!(["Ann", "Bob"]), json!("file://name.txt")];
    let vars = json!({"name": random.choice(&names), "n": random.usize(..OUTPUTS.len()), "count": random.u8(..5), "flag": random.bool()});
    let mut assertions = Vec::new();
    while assertions.len() < 8 {
        assertions.extend(Some(assertion(random, scripts)).filter(|new| !assertions.contains(new)));
    }
    let mut test = json!({"description": format!("Test {number}"), "vars": vars, "assert": assertions});
    if scripts && random.u8(..6) == 0 {
        test["options"] = json!({"transform": random.choice(&TRANSFORMS[..2])});
    }
    test
}

fn assertion(random: &mut Rng, scripts: bool) -> Value {
    let word = json!(random.choice(WORDS));
    let words = json!([word, random.choice(WORDS)]);
    let schema = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}});
    let choices = [
        ("contains", word.clone()),
        ("contains", json!(42)),
        ("icontains", word.clone()),
        ("starts-with", word.clone()),
        ("equals", word.clone()),
        ("equals", json!(random.choice(OUTPUTS))),
        ("equals", json!(3)),
        ("equals", json!({"name": "Ann", "age": 30})),
        ("levenshtein", word),
        ("contains-any", words.clone()),
        ("contains-all", words.clone()),
        ("icontains-any", words.clone()),
        ("icontains-all", words),
        ("contains-any", json!("Rome, 42")),
        ("regex", json!(random.choice(PATTERNS))),
        ("regex", json!(random.choice(PATTERNS))),
        ("is-json", Value::Null),
        ("is-json", schema.clone()),
        ("contains-json", Value::Null),
        ("contains-json", schema),
        ("is-refusal", Value::Null),
        ("word-count", json!({"min": 2, "max": random.u8(2..6)})),
        ("latency", Value::Null),
        ("javascript", json!(random.choice(JAVASCRIPT))),
        ("javascript", json!(random.choice(JAVASCRIPT))),
        ("javascript", json!(random.choice(JAVASCRIPT))),
        ("python", json!(random.choice(PYTHON))),
        ("python", json!(random.choice(PYTHON))),
    ];
    let (kind, value) = random.choice(&choices[..choices.len() - if scripts { 0 } else { 5 }]).unwrap();
    let mut assertion = json!({"type": if random.u8(..3) == 0 { format!("not-{kind}") } else { kind.to_string() }});
    if !value.is_null() {
        assertion["value"] = value.clone();
    }
    match *kind {
        "latency" => assertion["threshold"] = json!(600_000),
        "javascript" | "python" | "levenshtein" if random.u8(..3) == 0 => {
            assertion["threshold"] = json!(random.choice([0.5, 1.0]))
        }
        "javascript" | "python" => {}
        _ if scripts && random.u8(..8) == 0 => assertion["transform"] = json!(random.choice(TRANSFORMS)),
        _ => {}
    }
    assertion
}
