use serde_json::json;
use specprobe_tests::{FakeServer, Project, Response};

use super::{git_apply, write_and_test};

const STEPS: &str = "steps repo/features/fees.feature --model openai:both";
const PROPOSAL: &str = "repo/features/steps/fees_steps.py.proposed";
pub const DEFINITIONS: &str = r#"from behave import given, when, then

@given("a car that was parked for {minutes:d} minutes")
def parked(context, minutes):
    context.minutes = minutes

@when("the driver pays")
def pays(context):
    from carpark.fees import fee
    context.fee = fee(context.minutes)

@then("the fee is {euros:d} euros")
def charged(context, euros):
    assert context.fee == euros
"#;
pub const FEES: &str =
    "def fee(minutes):\n    if minutes <= 15:\n        return 0\n    return min(-(-minutes // 60) * 2, 12)\n";

fn parking(server: &FakeServer) -> Project {
    let project = crate::project().served_by(server);
    project.copy_in("examples/coding/parking", "repo");
    project
}

pub fn proposing(code: &str) -> Response {
    Response::text(json!({"code": code}))
}

#[test]
fn a_feature_goes_through_behave_to_a_green_patch() {
    let idle = DEFINITIONS.replace("assert context.fee == euros", "pass");
    let server =
        FakeServer::scripted([proposing(&idle), proposing(DEFINITIONS), write_and_test("carpark/fees.py", FEES)]);
    let project = parking(&server);
    project.run(STEPS).exits(0).prints("def charged").complains("rename it");
    assert!(server.requests()[0].prompt().contains("then the fee is 12 euros"));
    assert!(server.requests()[1].body.to_string().contains("asserts nothing"));
    let edited = project.read(PROPOSAL) + "# Read and found sound\n";
    project.write(PROPOSAL, &edited).run(STEPS).exits(2).complains("already exists");
    assert_eq!((project.read(PROPOSAL), server.requests().len()), (edited, 2));
    std::fs::rename(project.path(PROPOSAL), project.path(PROPOSAL).with_extension("")).unwrap();
    project.run(STEPS).exits(4).complains("every step");

    let run = |line: &str| {
        project.run_args(
            &line
                .split(' ')
                .chain(["--repo", "repo", "--patch", "out.patch", "--test", "behave --junit"])
                .collect::<Vec<_>>(),
        )
    };
    let own_marking = "openai:both wrote both the code and its tests";
    run("work repo/features/fees.feature --model openai:both").exits(0).prints("3 tests passed").complains(own_marking);

    // No scenario parks for 16 minutes, so changing the limit for free parking goes unnoticed.
    let mutate = "mutate repo/features/fees.feature --json --min-caught 100%";
    let mutation = run(mutate).exits(1).complains(own_marking).json();
    assert!(mutation["caught"].as_f64().unwrap() > 0.5);
    assert!(
        mutation["survivors"].as_array().unwrap().iter().any(|mutant| mutant["after"] == "    if minutes <= 16:\n")
    );
    git_apply(&project, "out.patch");
    assert_eq!(project.read("repo/carpark/fees.py"), FEES);
    run("mutate repo/features/fees.feature --max-mutants 1").exits(0).prints("Caught 1 of 1 change");
}

#[test]
fn proposals_that_prove_nothing_are_rejected() {
    let assertion = "assert context.fee == euros";
    let faults = [
        (assertion, "assert True", "asserts nothing"),
        (assertion, "assert context.fee == context.fee  # assert euros", "asserts nothing"),
        (assertion, "raise NotImplementedError", "asserts nothing"),
        ("context.minutes = minutes", "context.db = 'postgres://ann:pw@db.invalid/fees'", "connection string"),
        ("fee(context.minutes)", "0", "`A short stop is free` already passes"),
        ("context.minutes = minutes", "context.scenario.skip()", "skips itself"),
        ("the driver pays", "the driver leaves", "`when the driver pays` is still undefined"),
        ("def pays(context):", "def pays(context)", "SyntaxError"),
    ];
    for (sound, faulty, reason) in faults {
        let code = DEFINITIONS.replace(sound, faulty);
        let server = FakeServer::start(
            move |request| if request.index == 0 { Response::text("Sure!") } else { proposing(&code) },
        );
        let project = parking(&server);
        project.run(STEPS).exits(1).complains(reason);
        assert!(!project.path("repo/features/steps").exists());
    }
}

#[test]
fn steps_for_an_implemented_feature_must_fail_without_its_code() {
    let own_sums = DEFINITIONS.replace("    from carpark.fees import fee\n", "") + FEES;
    let server = FakeServer::scripted([proposing(&own_sums), proposing(DEFINITIONS)]);
    let project = parking(&server);
    project.write("repo/carpark/fees.py", FEES);
    let proposal = project.run(&format!("{STEPS} --implemented --output new.py --json")).exits(0).json();
    assert!(server.requests()[1].body.to_string().contains("already passes"));
    assert_eq!(proposal["code"], project.read("new.py"));
    project.run(&format!("{STEPS} --output new.py")).exits(2).complains("already exists");
}

#[test]
fn a_chinese_feature_gets_steps_too() {
    let code = "from behave import then\n\n@then('费用是{euros:d}元')\ndef charged(context, euros):\n    from carpark.fees import fee\n    assert fee(10) == euros\n";
    let server = FakeServer::scripted([proposing(code)]);
    let project = parking(&server);
    project.write(
        "repo/features/停车 费.feature",
        "# language: zh-CN\n功能: 停车费\n  场景: 短时免费\n    那么费用是0元\n",
    );
    project
        .run_args(&["steps", "repo/features/停车 费.feature", "--model", "openai:x"])
        .exits(0)
        .prints("steps/停车_费_steps.py.proposed");
}

#[test]
fn the_writer_of_steps_sees_the_references_and_the_conventions() {
    let server = FakeServer::scripted([proposing(DEFINITIONS)]);
    let project = parking(&server);
    project.write("specprobe.toml", "[scenarios]\nconventions = ['Money is in whole euros']");
    project
        .write("tariff.md", "# Tariff\n\nThe driver pays through carpark.fees.fee(minutes).\n")
        .run("add --reference tariff.md")
        .exits(0);
    project.write("other.yaml", "goal: The driver pays a toll on the bridge").run("add other.yaml").exits(0);
    project.run(STEPS).exits(0);
    let prompt = server.requests()[0].prompt();
    assert!(prompt.contains("whole euros") && prompt.contains("carpark.fees.fee(minutes)") && !prompt.contains("toll"));
}
