//! A cloned configuration sends nothing and runs nothing until the user agrees.

use specprobe_tests::{FakeServer, Response};

use super::{configured, parrot};

#[test]
fn every_way_to_run_code_or_move_a_key_needs_consent() {
    let (own, strangers) = (parrot(), parrot());
    let address = strangers.url();
    let ways = [
        "providers: ['exec:touch ran']".into(),
        "providers: ['file://own.py']".into(),
        "providers: [{id: echo, transform: 'file://own.py'}]".into(),
        format!("providers: ['{address}']"),
        format!("providers: [{{id: 'openai:m', config: {{apiBaseUrl: '{address}'}}}}]"),
        format!("providers: ['openai:m']\nenv: {{OPENAI_BASE_URL: '{address}'}}"),
        format!("providers: [{{id: 'openai:m', env: {{OPENAI_BASE_URL: '{address}'}}}}]"),
        "providers: [{id: 'openai:m', config: {apiKeyEnvar: CLOUD_SECRET}}]".into(),
        "providers: ['openai:m']\nprompts: ['{{ env.CLOUD_SECRET }}']".into(),
        "providers: [echo]\nprompts: ['file://own.py:prompt']".into(),
        "providers: [echo]\ndefaultTest: {vars: {q: 'file://own.py'}}".into(),
        "providers: [echo]\ndefaultTest: {provider: 'exec:touch ran'}".into(),
        "providers: [echo]\ndefaultTest: {options: {transform: 'file://own.py'}}".into(),
        "providers: [echo]\ndefaultTest: {options: {transformVars: 'file://own.py'}}".into(),
        "providers: [echo]\ndefaultTest: {assert: [{type: equals, value: 'file://own.py'}]}".into(),
        "providers: [echo]\ndefaultTest: {assert: [{type: python, value: \"open('ran', 'w')\"}]}".into(),
        "providers: [echo]\ndefaultTest: {assert: [{type: javascript, value: 'true'}]}".into(),
    ];
    for way in ways {
        let project = configured(format!("{way}\ntests: [{{assert: [{{type: is-json}}]}}]"));
        let project = project.served_by(&own).env("CLOUD_SECRET", "secret-0123456789");
        project.write("own.py", "open('ran', 'w')");
        project.run("run promptfooconfig.yaml --label a").exits(2).complains("--trust");
        for harmless in ["add", "lint", "probes", "show --yaml", "run --dry-run"] {
            let finished = project.run(&format!("{harmless} promptfooconfig.yaml")).exits(0);
            assert!(!finished.stdout.contains("secret-0123"), "{way}");
        }
        assert!(!project.path("ran").exists(), "{way}");
    }
    assert!(own.requests().is_empty() && strangers.requests().is_empty());
}

#[test]
fn the_users_own_address_needs_none() {
    let server = parrot();
    let project = configured("providers: ['openai:m']\ntests: [{assert: [{type: contains, value: m}]}]");
    project.served_by(&server).run("run promptfooconfig.yaml --label a").exits(0).prints("1 passed");
}

#[test]
fn no_secret_of_a_configuration_is_printed_or_stored() {
    let server = FakeServer::start(|request| {
        Response::raw(200, format!("{:?}", ["cookie", "x-tenant"].map(|name| request.header(name))))
    });
    let headers = "{Cookie: 'theme=dark; sid=Zq81-cookie', X-Tenant: 'of {{env.TENANT}}'}";
    let config = format!(
        "description: Shop help
env: {{OTHER_TOKEN: Zq81-env-0123456789}}
prompts: ['Hi {{{{api_key}}}}']
providers:
  - {{id: '{}', config: {{method: POST, body: Hi, headers: {headers}}}}}
  - {{id: 'unknown:m', config: {{apiKey: Zq81-provider}}}}
  - 'unknown://me:Zq81-password@example/?key=Zq81-query'
defaultTest: {{options: {{provider: {{id: 'unknown:m', config: {{apiKey: Zq81-grader}}}}}}}}
tests:
  - description: first
    vars: {{api_key: Zq81-variable-0123456789}}
    metadata: {{token: Zq81-metadata-0123456789}}
    assert:
    - {{type: python, value: \"len(context['config']['apiKey']) == 11\", config: {{apiKey: Zq81-script}}}}
    - {{type: python, value: \"len(context['test']['assert']) > len(context['test']['options'])\"}}
    - {{type: webhook, value: 'https://me:Zq81-user@hooks.example/?token=Zq81-webhook'}}
    - {{type: not-contains, value: Zq81-provider}}
    - {{type: not-contains, value: '{{{{api_key}}}}'}}
    - {{type: moderation, provider: {{id: 'unknown:m', config: {{apiKey: Zq81-moderator}}}}}}
  - file://more.yaml
  - https://docs.example/sheet?token=Zq81-sheet",
        server.url()
    );
    let project = configured(config).env("TENANT", "Zq81-environment");
    let more = "- assert: [{type: python, value: 'True', config: {headers: {Authorization: Bearer Zq81-file}}}]";
    project.write("more.yaml", more).write("reply.txt", "Hello");
    let mut kept = String::new();
    for command in [
        "add FILE",
        "show FILE",
        "show FILE --yaml",
        "lint FILE",
        "probes FILE",
        "search shop",
        "context FILE",
        "check FILE reply.txt --case first --trust",
        "run FILE --dry-run",
        "run FILE --label a --trust --html r.html",
        "run FILE --label b --trust --model exec:cat",
    ] {
        for flag in ["", "--json"] {
            let finished = project.run(&format!("{} {flag}", command.replace("FILE", super::FILE)));
            kept += &(finished.stdout + &finished.stderr);
        }
    }
    project.run("export -o all.jsonl").exits(0);
    kept += &(project.read("all.jsonl") + &project.read("r.html"));
    kept += &String::from_utf8_lossy(&std::fs::read(project.path(".specprobe/library.sqlite")).unwrap());
    assert!(kept.contains("the script returned true") && kept.contains("theme=dark"), "{kept}");
    let kept = kept.to_lowercase();
    let leaks = kept
        .match_indices("zq81")
        .map(|(at, _)| &kept[kept.floor_char_boundary(at.saturating_sub(60))..kept.ceil_char_boundary(at + 20)]);
    assert_eq!(Vec::from_iter(leaks), [""; 0]);
}

#[test]
fn a_converted_assertion_that_lost_its_key_gets_no_verdict() {
    let script = "{type: python, value: \"len(context['config']['apiKey']) == 11\", config: {apiKey: Zq81-script}}";
    let project = configured(format!(
        "prompts: [Hi]\nproviders: [echo]\ntests: [{{assert: [{script}, {{type: contains, value: Hi}}]}}]"
    ));
    let converted = project.run("show promptfooconfig.yaml --yaml").exits(0).stdout;
    project.write("s.yaml", converted).write("reply.txt", "Hi");
    assert_eq!(super::verdicts(&project.run("check s.yaml reply.txt --trust --json").exits(3).json()), "up");

    project.write("s.yaml", format!("goal: Greet\nacceptance: [{{text: Has a key, check: {{promptfoo: {script}}}}}]"));
    project.run("check s.yaml reply.txt --trust").exits(0);
    for command in ["show s.yaml --json", "probes s.yaml --json"] {
        assert!(!project.run(command).exits(0).stdout.contains("Zq81"), "{command}");
    }
}
