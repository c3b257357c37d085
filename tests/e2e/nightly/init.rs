use specprobe_tests::{FakeServer, Response};

use super::*;

const JOB: &str = "--model openai:m --install-from file:///tools/specprobe --specs suite.yaml";

/// The names of the settings in a JSON Schema.
fn properties(schema: &Value) -> Vec<String> {
    let Some(fields) = schema.as_object() else { return Vec::new() };
    let own = fields.get("properties").and_then(Value::as_object).into_iter().flat_map(|own| own.keys().cloned());
    own.chain(fields.values().flat_map(properties)).collect()
}

#[test]
fn the_settings_file_shows_every_setting_and_works_uncommented() {
    let project = project();
    project.run("init").exits(0).prints("Wrote specprobe.toml");
    project.run("runs").exits(0);
    let settings = project.read("specprobe.toml").replace("\n# ", "\n");
    let names = properties(&project.run("schema settings").exits(0).json());
    assert!(names.len() > 20);
    for name in names {
        assert!([format!("{name} = "), format!("[{name}")].iter().any(|used| settings.contains(used)), "{name}");
    }
    project.write("specprobe.toml", &settings).run("runs").exits(0);
}

#[test]
fn nothing_is_overwritten() {
    let project = project();
    project.write("specprobe.toml", "judges = ['anthropic:j']").write(".gitlab-ci.yml", "build: {script: [make]}");
    project.run("init --ci gitlab").exits(2).complains("--install-from");
    project.run(&format!("init --ci gitlab {JOB}")).exits(0).complains("include: .gitlab/specprobe-nightly.yml");
    project.run(&format!("init --ci github {JOB}")).exits(0);
    let workflow = project.read(".github/workflows/specprobe-nightly.yml");
    assert!(workflow.contains("secrets.OPENAI_API_KEY") && workflow.contains("secrets.ANTHROPIC_API_KEY"));
    assert_eq!(project.run("init --ci github --model other --install-from x --json").json()["written"], json!([]));
    assert_eq!(project.read(".github/workflows/specprobe-nightly.yml"), workflow);
    assert_eq!(
        [project.read("specprobe.toml"), project.read(".gitlab-ci.yml")],
        ["judges = ['anthropic:j']", "build: {script: [make]}"]
    );
}

#[test]
fn the_job_gets_its_judge_and_that_judges_key() {
    let project = project();
    project
        .run(&format!("init --ci github {JOB} --judge deepseek:j"))
        .exits(0)
        .complains("`suite.yaml`, which does not");
    let workflow = project.read(".github/workflows/specprobe-nightly.yml");
    assert!(workflow.contains(r#"SPECPROBE_JUDGE: "deepseek:j""#) && workflow.contains("secrets.DEEPSEEK_API_KEY"));
}

#[test]
fn the_job_keeps_its_baseline_from_night_to_night() {
    let server = FakeServer::start(|request| Response::text(if request.index < 40 { BOTH } else { "bravo" }));
    let project = suite(10).served_by(&server);
    project.run(&format!("init --ci gitlab {JOB} --repeats 2")).exits(0).complains("no judge");
    let pipeline = project.read(".gitlab-ci.yml");
    let script = pipeline.split_once("- |\n").unwrap().1.split_once("  artifacts:").unwrap().0;
    let variables = pipeline.split_once("variables:\n").unwrap().1.split_once("  cache:").unwrap().0.replace(": ", "=");
    let night = || -> Finished {
        let script = format!("set -a\n{variables}\nspecprobe() {{ \"$0\" \"$@\"; }}\n{script}");
        let environment = project.command(&[]);
        let mut shell = std::process::Command::new("sh");
        shell.env_clear().envs(environment.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.args(["-ec", &script, crate::BINARY]).current_dir(project.root()).output().unwrap().into()
    };
    night().exits(3).prints("There was no baseline");
    night().exits(0);
    assert_eq!(server.requests().len(), 40);
    night().exits(1).prints("REGRESSED");
    night().exits(1);

    project.write("baseline.jsonl", project.read("reports/baseline.jsonl"));
    std::fs::remove_dir_all(project.path(".specprobe")).unwrap();
    night().exits(1);
    assert!(project.read("reports/summary.md").starts_with("## Regressed"));
}
