use super::*;

const JOB: &str = "--model openai:m --install-from file:///tools/specprobe --specs suite.yaml";

/// Returns the names of the settings in a JSON Schema.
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
fn the_job_gets_an_address_that_has_no_default_and_builds_one_revision() {
    let project = project();
    project
        .run("init --ci github --model azure:m --install-from x --revision 1a2b3c")
        .complains("AZURE_OPENAI_ENDPOINT");
    let workflow = project.read(".github/workflows/specprobe-nightly.yml");
    assert!(workflow.contains("AZURE_OPENAI_ENDPOINT: ${{ secrets.AZURE_OPENAI_ENDPOINT }}"));
    assert!(workflow.contains(r#"REVISION: "1a2b3c""#) && workflow.contains(r#"--rev "$REVISION""#));
}

#[test]
fn the_gitlab_job_is_in_a_stage_that_the_pipeline_has() {
    for (pipeline, stage) in [
        ("build: {script: [make]}", "test"),
        ("stages: [build, test]", "test"),
        ("stages:\n- .pre\n# A comment\n- verify\n- ship\nship: {script: !reference [.a, script]}", "verify"),
        ("include: other.yml", ".post"),
    ] {
        let project = project();
        project.write(".gitlab-ci.yml", pipeline).run(&format!("init --ci gitlab {JOB}")).exits(0);
        assert!(project.read(".gitlab/specprobe-nightly.yml").contains(&format!("stage: \"{stage}\"")), "{pipeline}");
    }
}

#[test]
fn the_job_builds_a_revision_that_the_source_has() {
    let project = project();
    project.run(&format!("init --ci github {JOB}")).exits(0);
    let workflow = project.read(".github/workflows/specprobe-nightly.yml");
    let revision = workflow.split('"').skip_while(|part| !part.ends_with("REVISION: ")).nth(1).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    project.shell(&[], &format!("! test -e '{source}/.git' || git -C '{source}' cat-file -e {revision}")).exits(0);
}

#[test]
fn a_job_installs_a_pinned_package_without_rust() {
    let pack = "mkdir -p made/specprobe-9.0/bin made/specprobe-9.0.data/scripts made/specprobe-9.0.dist-info; cd made
        printf '#!/bin/sh\\necho installed' | tee specprobe-9.0/bin/specprobe > specprobe-9.0.data/scripts/specprobe
        chmod +x specprobe-9.0/bin/* specprobe-9.0.data/scripts/*; tar -czf ../specprobe-9.0-linux.tar.gz specprobe-9.0
        printf 'Name: specprobe\\nVersion: 9.0\\nMetadata-Version: 2.1' > specprobe-9.0.dist-info/METADATA
        printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true' > specprobe-9.0.dist-info/WHEEL; touch specprobe-9.0.dist-info/RECORD
        python3 -m zipfile -c ../specprobe-9.0-py3-none-any.whl specprobe-9.0.data specprobe-9.0.dist-info";
    for package in ["specprobe-9.0-linux.tar.gz", "specprobe-9.0-py3-none-any.whl"] {
        for (service, step) in
            [("github", "/jobs/nightly/steps/1/run"), ("gitlab", "/specprobe-nightly/before_script/0")]
        {
            let project = project();
            project.shell(&[], pack).exits(0);
            let init = format!("init --ci {service} --model openai:m --install-from {package} --json");
            let file = project.run(&init).exits(0).json()["written"][1].as_str().unwrap().to_owned();
            assert!(!project.read(&file).contains("cargo") && project.read(&file).contains(package));
            let job: Value = specprobe_formats::yaml::from_str(file.as_ref(), &project.read(&file)).unwrap();
            let install = job.pointer(step).unwrap().as_str().unwrap();
            let script =
                format!("set -e; export TMPDIR=$PWD; SOURCE={package} RUNNER_TEMP=$PWD GITHUB_PATH=path\n{install}");
            project.shell(&[], &format!("{script}\n\"$tools/bin/specprobe\"")).exits(0).prints("installed");
        }
    }
    let init = "init --ci github --model openai:m --install-from https://example.com/";
    project().run(&format!("{init}latest.tar.gz")).exits(2).complains("version");
    project().run(&format!("{init}specprobe-9.0.tar.gz --revision v1")).exits(2).complains("--revision");
}

/// Writes a job for a Python application, and returns its script that makes a virtual environment, if it has one.
fn python_step(project: &Project, service: &str, source: &str) -> Option<String> {
    let init = format!("init --ci {service} --model python:app.py:answer --install-from {source} --json");
    let file = project.run(&init).exits(0).json()["written"][1].as_str().unwrap().to_owned();
    assert!(project.read(&file).contains("-m venv"));
    let job: Value = specprobe_formats::yaml::from_str(file.as_ref(), &project.read(&file)).unwrap();
    let steps = job.pointer("/jobs/nightly/steps").or(job.pointer("/specprobe-nightly/before_script")).unwrap();
    let mut scripts = steps.as_array().unwrap().iter().filter_map(|step| step.get("run").unwrap_or(step).as_str());
    scripts.find(|script| script.contains("-m venv")).map(Into::into)
}

#[test]
fn every_kind_of_job_installs_dependencies_as_the_project_lists_them() {
    for (file, text, command) in [
        ("requirements.txt", "openai", Some("pip install -r requirements.txt")),
        ("uv.lock", "", Some("uv sync")),
        ("poetry.lock", "", Some("uvx poetry install --no-root")),
        ("Pipfile", "", Some("uvx pipenv install")),
        ("pyproject.toml", "[project]\nname = 'app'", Some("uv sync")),
        ("pyproject.toml", "[tool.ruff]", None),
    ] {
        for service in ["github", "gitlab"] {
            for source in ["repository", "specprobe-9.0-py3-none-any.whl"] {
                let step = python_step(project().write(file, text), service, source);
                let last_install = step.as_ref().and_then(|it| it.lines().rfind(|line| !line.starts_with("echo")));
                assert_eq!(last_install, command, "{service} with {file}");
            }
        }
    }
}
