//! What an application recorded is still available after its run.

use serde_json::json;

use super::{assert_answers, graded_by, suite, told};

const APP: &str = "import os
def answer(case):
    os.mkdir('called/' + case['id'])
    return {'output': 'ok', 'context': [case['id']], 'tool_calls': [{'name': 'find', 'result': 'found'}]}";
const RUN: &str = "run s.yaml --model python:app.py:answer --label a --trust --json";

#[test]
fn shards_merge_export_and_are_graded_again_elsewhere_with_their_samples_whole() {
    let project = suite(&["a", "b", "c", "d", "e"], graded_by("python:tell.py:tell"));
    project.write("app.py", APP).write("called/none", "");
    let mut first: Vec<_> =
        ["1/2", "2/2"].iter().flat_map(|it| told(&project.run(&format!("{RUN} --shard {it}")))).collect();
    project.run("merge a").exits(0);
    project.run("export a --output a.runs").exits(0);
    project.run("import a.runs --library other").exits(0);
    project.write("tell.py", project.read("tell.py") + "\n# Changed.");
    let mut again = told(&project.run("rescore a --library other --trust --json").exits(0));
    for results in [&mut first, &mut again] {
        results.sort_by_key(|[_, case]| case["id"].to_string());
    }
    assert_eq!((first.len(), &first[4][1]["sample"]["context"]), (5, &json!(["e"])));
    assert_eq!(first, again);
}

#[test]
fn resuming_calls_an_application_only_where_it_failed() {
    let project = suite(&["a", "b"], json!(["Equals \"ok\""]));
    project.write("app.py", APP).write("called/b", "in the way");
    assert_answers(&project.run(RUN).exits(3), &[("pass", ""), ("unscored", "FileExistsError")]);
    std::fs::remove_file(project.path("called/b")).unwrap();
    assert_answers(&project.run(&format!("{RUN} --resume")).exits(0), &[("pass", ""); 2]);
}

#[test]
fn a_run_never_holds_the_outputs_of_two_versions_of_a_function() {
    for edited in ["app.py", "words.py"] {
        let project = suite(&["a", "b"], json!(["Equals \"ok\""]));
        project.write("app.py", "from words import WORDS\ndef answer(case): return WORDS[case['id']]");
        project.write("words.py", "WORDS = {}").run(RUN).exits(3);
        // No output has been stored yet, so there is nothing to mix.
        project.write("words.py", "WORDS = {'a': 'ok'}");
        assert_answers(&project.run(&format!("{RUN} --resume")).exits(3), &[("pass", ""), ("unscored", "KeyError")]);
        project.run("run s.yaml --model python:app.py:answer --label b --shard 1/2").exits(0);

        project.write(edited, project.read(edited) + "\nWORDS['b'] = 'ok'");
        project.run(&format!("{RUN} --resume")).exits(2).complains("code has changed");
        project.run("run s.yaml --model python:app.py:answer --label b --shard 2/2").exits(0);
        project.run("merge b").exits(2).complains("different versions");
    }
}

#[test]
fn a_run_never_holds_the_outputs_of_two_versions_of_a_program() {
    for (command, edited) in [
        ("sh app.sh", "app.sh"),
        ("sh app.sh", "part.sh"),
        ("sh plain", "plain"),
        ("python3 -B -m pkg.app", "pkg/app.py"),
        ("python3 -B pkg", "pkg/__main__.py"),
        ("cd pkg && python3 -B app.py", "pkg/app.py"),
        ("cd pkg; python3 -B -m app", "pkg/app.py"),
        ("python3 -B 'my app.py'", "my app.py"),
        ("sh -c 'python3 -B pkg/app.py'", "pkg/app.py"),
        ("sh $PWD/app.sh", "app.sh"),
        ("sh \"$(pwd)\"/app.sh", "part.sh"),
        ("sh app.sh --settings app.yaml", "app.yaml"),
        ("sh app.sh --prompt=words.txt", "words.txt"),
        ("sh app.sh prompts/system.md", "prompts/system.md"),
        // What the command writes is no part of the program.
        ("tee -a prompt.txt | sh app.sh calls.txt --log-file run.yaml 2>> errors.ini", "calls.txt"),
    ] {
        let project = suite(&["a", "b"], json!(["Equals \"a\""]));
        let script = ". ./part.sh\necho x | tee -a calls.txt run.yaml >&2\ngrep a";
        project.write("app.sh", script).write("plain", script).write("part.sh", "");
        for file in ["pkg/app.py", "pkg/__main__.py", "my app.py"] {
            project.write(file, "print({'a': 'a'}[input()])");
        }
        for file in ["app.yaml", "words.txt", "prompts/system.md"] {
            project.write(file, "");
        }
        let model = format!("exec:{command}");
        let resume =
            || project.run_args(&["run", "s.yaml", "--model", &model, "--label", "a", "--resume", "--retries", "0"]);
        resume().exits(3);
        resume().exits(3);
        project.write(edited, project.read(edited) + "\n# Edited");
        match edited {
            "calls.txt" => resume().exits(3),
            _ => resume().exits(2).complains("code has changed"),
        };
    }
}

#[test]
fn a_run_never_holds_the_outputs_of_two_versions_of_a_promptfoo_provider() {
    for (provider, file) in [("exec:sh app.sh", "app.sh"), ("file://app.py", "app.py")] {
        let project = crate::project();
        let tests = ["a", "b"].map(|word| json!({"vars": {"q": word}, "assert": [{"type": "equals", "value": "a"}]}));
        let config = json!({"prompts": ["{{q}}"], "providers": [provider], "tests": tests});
        project.write("evals/promptfooconfig.yaml", config.to_string()).write("evals/app.sh", "echo $1 | grep a");
        project.write("evals/app.py", "def call_api(prompt, *_): return {'output': {'a': 'a'}[prompt]}");
        let resume = "run evals/promptfooconfig.yaml --label a --trust --resume --retries 0";
        project.run(resume).exits(3);
        let file = format!("evals/{file}");
        project.write(&file, project.read(&file) + "\n# Edited").run(resume).exits(2).complains("code has changed");
    }
}
