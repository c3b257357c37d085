//! Commands that run a repository's code. They need bubblewrap, python3 and behave on `PATH`.

use serde_json::json;
use specprobe_tests::{FakeServer, Received, Response};

use super::transcript::Transcript;

const STEP: &str = "from behave import then

@then('the sum is 4')
def summed(context):
    from adding import add
    assert add(2, 2) == 4
";

/// Makes another wrong edit at each call, and runs the tests.
fn wrong_edit(request: &Received) -> Response {
    let content = format!("double() {{ echo {}; }}\n", request.index);
    let edit = Response::tool_call("write_file", json!({"path": "double.sh", "content": content}));
    edit.and_tool_call("run_tests", json!({}))
}

#[test]
fn check() {
    Transcript::new()
        .run(
            "specprobe check repo/double.yaml --repo repo
             specprobe check repo/double.yaml --repo repo --trust
             specprobe check repo/double.yaml --repo repo --trust --no-sandbox --json
             specprobe check prices.yaml --repo repo",
        )
        .matches("coding-check");
}

#[test]
fn self_test() {
    Transcript::new()
        .run(
            "specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --self-test fix.yaml \
                 --patch fix.patch
             cat fix.patch
             specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --self-test fix.yaml \
                 --patch fix.patch --json
             specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --self-test cheat.yaml \
                 --patch cheat.patch
             specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --self-test fix.yaml \
                 --patch repo/double.sh
             specprobe work prices.yaml --repo repo --test true --self-test fix.yaml --patch none.patch
             echo 'draft: true' >> prices.yaml
             specprobe work prices.yaml --repo repo --test false --self-test fix.yaml --patch none.patch",
        )
        .matches("coding-self-test");
}

#[test]
fn checkpoint() {
    Transcript::served_by(FakeServer::start(wrong_edit))
        .run(
            "specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --model openai:m \
                 --patch a.patch
             specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --model openai:m \
                 --patch a.patch --resume --give-up
             specprobe work repo/double.yaml --repo repo --test 'sh test.sh 5 10' --trust --model openai:m \
                 --patch a.patch --max-steps 1",
        )
        .matches("coding-checkpoint");
}

#[test]
fn steps() {
    Transcript::served_by(FakeServer::scripted([Response::text(json!({"code": STEP}))]))
        .run(
            "specprobe steps sum/sum.feature --repo sum --model openai:m
             specprobe steps sum/sum.feature --repo sum --model openai:m",
        )
        .matches("coding-steps");
}

#[test]
fn mutate() {
    Transcript::new()
        .run(
            "specprobe mutate tax/tax.yaml --repo tax --patch tax.patch --test 'python3 check.py' --min-caught \
                 100%
             specprobe mutate tax/tax.yaml --repo tax --patch tax.patch --test 'python3 check.py' --max-mutants 1 \
                 --json
             specprobe mutate tax/tax.yaml --repo tax --patch tax.patch",
        )
        .matches("coding-mutate");
}
