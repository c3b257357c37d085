//! The runs that a configuration makes, and what is done with them afterwards.

use serde_json::Value;

use super::{FILE, RUN, configured, parrot, verdicts};

const TWO_BY_TWO: &str = "prompts: [{label: short, raw: 'Hi {{name}}'}, {label: long, raw: 'Hello {{title}}'}]
providers: ['openai:chat:m', {id: 'anthropic:messages:n', label: other, config: {max_tokens: 70}}]
tests: [{vars: {name: Ann, title: Madam}, assert: [{type: starts-with, value: 'm:'}, {type: contains, value: Hi}]}]";

fn summary(runs: Vec<Value>) -> Vec<String> {
    runs.iter().map(|run| format!("{} {}", run["label"].as_str().unwrap(), verdicts(run))).collect()
}

#[test]
fn each_prompt_and_provider_make_a_run() {
    let server = parrot();
    let project = configured(TWO_BY_TWO).served_by(&server);
    let runs = summary(project.run(RUN).json_lines());
    assert_eq!(runs, ["a/short/m pp", "a/short/other fp", "a/long/m pf", "a/long/other ff"]);
    let sent = &server.requests()[1].body;
    assert_eq!((sent["max_tokens"].as_u64(), sent["temperature"].as_f64()), (Some(70), Some(0.0)));

    assert_eq!(verdicts(&project.run("rescore a/long/m --json").exits(0).json()), "pf");
    project.run(&format!("{RUN} --resume"));
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn flags_take_the_place_of_its_providers_prompts_and_settings() {
    let server = parrot();
    let project = configured(TWO_BY_TWO).served_by(&server);
    assert_eq!(summary(project.run(&format!("{RUN} --model openai:x")).json_lines()), ["a/short fp", "a/long ff"]);
    project.write("new.txt", "Hi {{ name | upper }}");
    assert_eq!(
        summary(project.run(&format!("{RUN} --prompt new.txt --max-tokens 9")).json_lines()),
        ["a/m pp", "a/other fp"]
    );
    let last = server.requests().pop().unwrap();
    assert_eq!((last.prompt().as_str(), last.body["max_tokens"].as_u64()), ("Hi ANN", Some(9)));
    assert_eq!(verdicts(&project.run("rescore a/m --json").exits(0).json()), "pp");

    project.write("own.yaml", "goal: Greet\nacceptance: [At most 50 words]");
    project.run("run . --label b").exits(2).complains("no model to call");
    project.run("run . --label b --model openai:m").exits(0).complains("only the first is used");
}

#[test]
fn a_reasoning_model_gets_no_setting_that_promptfoo_would_leave_out() {
    let server = parrot();
    let config = "providers: [{id: 'openai:gpt-5-mini', config: {temperature: 0, max_tokens: 5}}]
tests: [{assert: [{type: is-json}]}]";
    configured(config).served_by(&server).run(RUN).exits(0);
    let sent = server.requests()[0].body.to_string();
    assert!(!sent.contains("temperature") && !sent.contains("_tokens"), "{sent}");
}

#[test]
fn a_test_may_choose_its_prompts_and_providers_or_bring_its_output() {
    let server = parrot();
    let config = "prompts: [{label: one, raw: A}, {label: two, raw: B}]
providers: ['openai:m', {id: echo, prompts: [one]}]
tests:
  - {prompts: [two], assert: [{type: equals, value: 'm: B'}]}
  - {providers: [echo], assert: [{type: equals, value: A}]}
  - {prompts: [one], provider: 'openai:own', assert: [{type: equals, value: 'own: A'}]}
  - {providerOutput: Saved, assert: [{type: equals, value: Saved}]}";
    let runs = summary(configured(config).served_by(&server).run(RUN).json_lines());
    assert_eq!(runs, ["a/one/m pp", "a/one/echo ppp", "a/two/m pp"]);
}

#[test]
fn a_failed_assertion_fails_the_command_only_under_a_gate() {
    let project = configured("providers: [echo]\ntests: [{vars: {prompt: a}, assert: [{type: equals, value: b}]}]");
    project.run("run promptfooconfig.yaml --label a").exits(0).complains("--min-pass 1");
    assert!(
        !project.run("run promptfooconfig.yaml --label a --min-pass 1").exits(1).stderr.contains("promptfoo would")
    );
}

#[test]
fn a_changed_script_is_no_change_in_the_model() {
    let tests: String = (0..30).map(|n| format!("  - vars: {{prompt: t{n}}}\n")).collect();
    let config = format!(
        "providers: [echo]\ndefaultTest: {{assert: [{{type: python, value: 'file://own.py'}}]}}\ntests:\n{tests}"
    );
    let project = configured(&config);
    project.write("own.py", "def get_assert(output, context):\n    return True").run(RUN).exits(0);
    project.write("own.py", "def get_assert(output, context):\n    return output == 't1'");
    let again = "run promptfooconfig.yaml --label b --trust --against a --json";
    assert_ne!(project.run(again).exits(0).json()["comparison"]["verdict"], "regressed");

    project.write("own.py", "def get_assert(output, context):\n    return output[0] == 't'");
    project.write(FILE, format!("prompts: ['x{{{{prompt}}}}']\n{config}"));
    assert_eq!(project.run(again).exits(1).json()["comparison"]["verdict"], "regressed");
}

#[cfg(unix)]
#[test]
fn a_configuration_is_read_once() {
    let project = configured("prompts: [a, b]\nproviders: [echo]\ntests: [{assert: [{type: equals, value: a}]}]");
    // A pipe gives its text once, and a second reader would wait for ever.
    for command in ["run pipe.yaml --label a", "show pipe.yaml --yaml"] {
        let script = format!(
            "rm -f pipe.yaml; mkfifo pipe.yaml; specprobe {command} & cat promptfooconfig.yaml > pipe.yaml; wait $!"
        );
        project.shell(&["timeout", "60"], &script).exits(0);
    }
}
