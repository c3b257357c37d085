//! What each assertion means.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::{RUN, configured, evidence, has_node, verdicts};

/// Runs assertions on one output, and checks each against the verdict that is paired with it.
#[track_caller]
fn gives(output: &str, expected: &[(char, &str)]) -> Value {
    let assertions: String = expected.iter().map(|(_, assertion)| format!("  - {{{assertion}}}\n")).collect();
    let vars = json!({"prompt": output, "name": "Ann"});
    let project = configured(format!("providers: [echo]\ntests:\n- vars: {vars}\n  assert:\n{assertions}"));
    project.write(
        "own.py",
        "def get_assert(output, context):\n    print('noise')\n    return context['config']['least'] < len(output)",
    );
    project.write("own.mjs", "export const named = async (output) => ({pass: false, score: 0.2, reason: 'Too curt'});");
    let run = project.run(RUN).json();
    assert_eq!(verdicts(&run), String::from_iter(expected.iter().map(|(verdict, _)| verdict)), "{:#?}", evidence(&run));
    run
}

#[test]
fn text_is_matched_as_promptfoo_matches_it() {
    let expected = [
        ('f', "type: contains, value: hello"),
        ('p', "type: contains, value: her"),
        ('p', "type: icontains, value: HELLO"),
        ('f', "type: not-icontains, value: her"),
        ('p', "type: contains, value: '{{ name }}'"),
        ('p', "type: contains, value: 42"),
        ('p', "type: contains-any, value: 'Bob, Ann'"),
        ('f', "type: contains-all, value: [Ann, Bob]"),
        ('p', "type: icontains-all, value: [ann, THERE]"),
        ('f', "type: equals, value: 'Hello there, Ann 42'"),
        ('p', "type: levenshtein, value: 'Hello there, Ann 42', threshold: 1"),
        ('f', "type: starts-with, value: hello"),
        ('p', r"type: regex, value: '(?<=Ann )\d+'"),
        ('u', "type: regex, value: '(?P<name>Ann)'"),
        ('p', "type: word-count, value: 4"),
        ('p', "type: not-is-refusal"),
        ('p', "type: latency, threshold: 60000"),
        ('s', "type: contains, value: absent, weight: 0"),
        ('u', "type: not-contains"),
    ];
    gives("Hello there, Ann 42 ", &expected);
}

#[test]
fn json_is_read_as_promptfoo_reads_it() {
    let fenced =
        [('f', "type: is-json"), ('p', "type: contains-json"), ('f', "type: contains-json, value: {required: [b]}")];
    gives("```json\n{\"a\": 1}\n```", &fenced);
    let bare = [
        ('p', "type: equals, value: {a: 1}"),
        ('f', "type: is-json, value: {properties: {a: {type: string}}}"),
        ('u', "type: not-is-json, value: {requierd: [b]}"),
    ];
    gives("{\"a\": 1.0}", &bare);
}

#[test]
fn python_may_be_a_line_a_body_or_a_file() {
    let expected = [
        ('p', "type: python, value: \"context['vars']['name'] in output\""),
        ('f', "type: python, value: \"n = len(output)\\nreturn n / 100\", threshold: 0.5"),
        ('p', "type: python, value: 'file://own.py', config: {least: 2}"),
        ('f', "type: not-python, value: 1 / 0"),
        ('u', "type: python, value: \"import absent_module\\nreturn True\""),
    ];
    assert!(evidence(&gives("Hi Ann", &expected))[4].contains("promptfooconfig.yaml:9"));
}

#[test]
fn javascript_grades_and_transforms() {
    let expected = [
        ('p', "type: javascript, value: output.includes(context.vars.name)"),
        ('p', "type: javascript, value: 'console.log(1) ?? 0.1'"),
        ('f', "type: javascript, value: 'file://own.mjs:named'"),
        ('f', "type: not-javascript, value: JSON.parse(output)"),
        ('f', "type: javascript, value: output"),
        ('u', "type: javascript, value: 'output.('"),
        ('p', "type: equals, value: HI ANN, transform: output.toUpperCase()"),
        ('u', "type: not-contains, value: x, transform: output.absent"),
    ];
    if has_node() {
        assert_eq!(evidence(&gives("Hi Ann", &expected))[2], "Too curt");
    }
}

#[test]
fn a_judge_sees_the_output_and_the_context_as_each_assertion_does() {
    if !has_node() {
        return;
    }
    let judge = FakeServer::start(|request| Response::judging(request, |_| ("yes", Some("Friday"))));
    let config = r#"
providers: [echo]
defaultTest: {options: {provider: "openai:chat:grader"}}
tests:
- vars: {prompt: '{"answer": "On Friday", "source": "Ships Friday"}', day: Friday, context: Parcels leave on Friday}
  assert:
  - {type: llm-rubric, value: "Names {{day}}"}
  - {type: factuality, value: It ships on Friday}
  - {type: llm-rubric, value: Is brief, transform: JSON.parse(output).answer}
  - {type: context-faithfulness}
  - {type: context-faithfulness, contextTransform: JSON.parse(output).source}
  - {type: not-similar, value: Friday}
"#;
    let project = configured(config).served_by(&judge);
    assert_eq!(verdicts(&project.run(RUN).exits(0).json()), "pppppf");
    let requests = judge.requests();
    assert!(requests.iter().all(|request| request.model() == "grader"));
    assert!(requests[0].questions()[2]["question"].as_str().unwrap().contains("Names Friday"));
    assert_eq!(requests[1].judged_output(), "On Friday");
    assert!(requests[2].judged_part("context").unwrap().contains("Parcels leave on Friday"));
    assert!(requests[3].judged_part("context").unwrap().contains("Ships Friday"));

    project.run(&format!("{RUN} --judge openai:mine")).exits(0);
    assert_eq!(judge.requests().last().unwrap().model(), "mine");
    project.write(super::FILE, config.replace("defaultTest", "#"));
    assert_eq!(verdicts(&project.run(RUN).exits(3).json()), "uuuuuu");
}

#[test]
fn a_script_gets_promptfoos_context_or_no_verdict() {
    let python = [
        ('p', r#"type: python, value: "context['test']['assert'][0]['type'] == 'python'""#),
        ('p', r#"type: python, value: "context['test']['options'] == {} and 'threshold' not in context['test']""#),
        ('u', r#"type: python, value: "not context['test'].get('ass' + 'ert')""#),
        ('u', r#"type: python, value: "context['provider']""#),
        ('u', r#"type: python, value: "not context.get('provider')""#),
        ('u', r#"type: python, value: "'raw' not in context['providerResponse']""#),
        ('u', r#"type: python, value: "not context['providerResponse']['tokenUsage'].get('total')""#),
        ('p', r#"type: python, value: "'$' + 'withheld' not in json.dumps(context['vars']) + str(list(context))""#),
        ('p', r#"type: python, value: "bool(json.dumps(context))""#),
    ];
    gives("Hello", &python);
    let javascript = [
        ('p', "type: javascript, value: context.test.assert.length === 9"),
        ('f', "type: javascript, value: '!context.test.assert'"),
        ('p', "type: javascript, value: context.providerResponse.providerTransformedOutput === output"),
        ('u', "type: javascript, value: 'context.provider?.label !== 1'"),
        ('u', "type: javascript, value: '!context.logProbs'"),
        ('u', "type: javascript, value: 'context.providerResponse.tokenUsage.total < 9'"),
        ('u', "type: not-contains, value: Hi, transform: 'String(context.prompt.raw)'"),
        ('p', "type: equals, value: Hello, transform: context.prompt.label"),
        ('p', "type: javascript, value: 'JSON.stringify(context).length'"),
    ];
    if has_node() {
        gives("Hello", &javascript);
    }
}

#[test]
fn a_script_in_a_file_sees_its_test_and_all_of_the_response() {
    let config = "providers: ['file://app.py']
defaultTest: {assert: [{type: contains, value: Hi}]}
tests:
- vars: {day: Friday, said: 'On {{day}}'}
  assert: [{type: python, value: 'file://own.py'}, {type: python, value: \"context['test']['vars']['said']\"}]";
    let project = configured(config);
    project.write("app.py", "def call_api(prompt, options, context):\n    return {'output': 'Hi', 'sources': [7]}");
    let script = "def get_assert(output, context):
    test = context['test']
    return [test['assert'][0]['value'], test['vars']['day'], context['providerResponse']['sources']] == ['Hi', 'Friday', [7]]";
    let run = project.write("own.py", script).run(RUN).exits(3).json();
    assert_eq!(verdicts(&run), "ppu");
    assert!(evidence(&run)[2].contains("context.test.vars.said"), "{run}");
}

#[test]
fn an_assertion_without_a_usable_value_says_so() {
    for (assertion, reason) in [
        ("type: python, value: true", "must be text"),
        ("type: not-python, value: [a]", "must be text"),
        ("type: javascript, value: {a: 1}, transform: output", "must be text"),
        ("type: python", "needs a `value`"),
        ("type: llm-rubric", "needs a `value`"),
    ] {
        let project =
            configured(format!("providers: [echo]\ntests: [{{assert: [{{type: is-json}}, {{{assertion}}}]}}]"));
        let run = project.run(RUN).exits(3).json();
        assert!(evidence(&run)[1].starts_with("promptfooconfig.yaml:2") && evidence(&run)[1].contains(reason), "{run}");
        project.run("lint promptfooconfig.yaml").prints(reason);
    }
}

#[test]
fn why_a_script_did_not_run_is_said_in_the_language_of_its_suite() {
    let config = "description: 客服回复是否礼貌周到\nproviders: [echo]\ntests: [{assert: [{type: equals, value: a, transform: 'file://own.py'}]}]";
    let run = configured(config).write("own.py", "def get_transform(output, context): pass").run(RUN).exits(3).json();
    assert!(evidence(&run)[0].contains(specprobe_messages::is_han), "{run}");
}
