//! The commands that need no project: help, schemas and `init`.

use super::transcript::Transcript;

#[test]
fn every_command() {
    let transcript = Transcript::new();
    let help = transcript.project().run("--help").exits(0).stdout;
    let listed = help.split("\nOptions:").next().unwrap().lines().filter_map(|line| line.strip_prefix("  "));
    let script: String = listed.map(|line| format!("specprobe {} --help\n", line.split(' ').next().unwrap())).collect();
    transcript
        .run("specprobe --help\nspecprobe --version\nspecprobe comprae")
        .run(&script)
        .run("specprobe man man1")
        .matches("help");
}

#[test]
fn schemas() {
    for name in ["spec", "probes", "settings"] {
        let transcript = Transcript::new();
        let schema = transcript.project().run(&format!("schema {name}")).exits(0).json();
        transcript
            .record(&format!("$ specprobe schema {name}"), &schema.to_string())
            .matches(&format!("schema-{name}"));
    }
}

#[test]
fn init() {
    Transcript::new()
        .run(
            "specprobe init
             cat specprobe.toml
             specprobe init --json
             specprobe init --ci github
             specprobe init --ci github --model openai:good --judge anthropic:judge \
                 --install-from https://example.com/s.git
             cat .github/workflows/specprobe-nightly.yml
             touch .gitlab-ci.yml
             specprobe init --ci gitlab --model openai:good --specs missing --install-from https://example.com/s.git
             cat .gitlab/specprobe-nightly.yml",
        )
        .matches("init");
}
