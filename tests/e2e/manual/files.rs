//! The files that the manual shows or ships are read by the binary, and fit the schemas that it prints.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use specprobe_formats::yaml;

use super::{Page, pages, repository};
use crate::project;

fn blocks(language: &str) -> Vec<String> {
    pages().iter().flat_map(|page| page.blocks(language)).collect()
}

fn documents(text: &str) -> Vec<Value> {
    yaml::documents(Path::new("shown.yaml"), text).into_iter().map(|node| node.unwrap().to_json()).collect()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// The YAML of the manual and of `examples/` that has one of these keys.
fn yaml_with(keys: &[&str]) -> Vec<String> {
    let files = files_below(&repository().join("examples")).into_iter();
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let texts = files.map(|path| std::fs::read_to_string(path).unwrap()).chain(blocks("yaml"));
    texts.filter(|text| keys.iter().any(|key| documents(text)[0].get(key).is_some())).collect()
}

#[track_caller]
fn assert_schema(name: &str, good: &[Value], bad: &Value) {
    let schema = project().run(&format!("schema {name}")).exits(0).json();
    let validator = jsonschema::validator_for(&schema).unwrap();
    assert!(!good.is_empty() && !validator.is_valid(bad));
    for value in good {
        validator.validate(value).unwrap_or_else(|error| panic!("{error} in {value}"));
    }
}

fn assert_probes_are_read(entries: &str) {
    let criteria: Value = documents(entries).iter().map(|entry| entry["criterion"].clone()).collect();
    let project = project();
    project.write("s.yaml", json!({"goal": "Reply", "acceptance": criteria}).to_string());
    let shown = project.write("s.probes.yaml", entries).run("probes s.yaml").exits(0);
    assert_eq!(shown.stdout.matches("from the probes file").count(), documents(entries).len(), "{shown:?}");
    assert_schema("probes", &documents(entries), &json!({"criterion": "Short", "probes": [{"chek": {}}]}));
}

#[test]
fn specs() {
    let project = project();
    project
        .copy_in("examples", "examples")
        .copy_in("examples/specs/support/refund-requests.csv", "refund-requests.csv");
    let specs = yaml_with(&["goal", "目标"]);
    for spec in &specs {
        project.write("s.yaml", spec).run("probes s.yaml").exits(0);
    }
    for feature in blocks("gherkin") {
        project.write("s.feature", feature).run("probes s.feature").exits(0);
    }
    let specs: Vec<_> = specs.iter().flat_map(|spec| documents(spec)).collect();
    assert_schema("spec", &specs, &json!({"goal": "Reply", "draft": "perhaps"}));
}

#[test]
fn probes_files() {
    let files = yaml_with(&["criterion"]);
    assert!(files.len() > 3);
    files.iter().for_each(|entries| assert_probes_are_read(entries));
}

#[test]
fn the_tables_of_checks() {
    let page = Page::read("docs/checks.md");
    let (mut table, mut checks) = ("", Vec::new());
    for first_cell in page.text.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next()) {
        if ["verdict", "step", "test", "form", "unit", "check"].contains(&first_cell) {
            table = first_cell;
        }
        let names = first_cell.split('`').skip(1).step_by(2);
        checks.extend(names.filter_map(|code| match table {
            "step" => Some(format!("{{in: [{code}], is: filled}}")),
            "test" if code.contains(": ") && !code.contains("FORM") && !code.contains("...") => {
                Some(format!("{{{code}}}"))
            }
            "check" if code.contains(": ") => Some(format!("{{{code}}}")),
            "form" => Some(format!("{{is: '{code}'}}")),
            "unit" => Some(format!("{{count: {{of: {code}, min: 1}}}}")),
            _ => None,
        }));
    }
    assert!(checks.len() > 50, "{checks:?}");
    let probes: String = checks.iter().map(|check| format!("  - check: {check}\n")).collect();
    assert_probes_are_read(&format!("criterion: All of them\nprobes:\n{probes}"));
}

#[test]
fn settings() {
    let project = project();
    project.write("s.yaml", "goal: Reply");
    let shown: Vec<_> = blocks("toml").into_iter().filter(|text| !text.contains("[mcp_servers")).collect();
    for settings in &shown {
        project.write("specprobe.toml", settings).run("show s.yaml").exits(0);
    }
    let shown: Vec<Value> = shown.iter().map(|text| toml::from_str(text).unwrap()).collect();
    assert_schema("settings", &shown, &json!({"judge": "strict"}));
}

#[test]
fn converted_configurations() {
    let project = project();
    let converted = project.copy_in("examples/promptfoo", "suite").run("show suite --yaml").exits(0).stdout;
    let bad = json!({"goal": "Reply", "acceptance": [{"text": "Short", "check": {"promptfoo": {"typ": "equals"}}}]});
    assert_schema("spec", &documents(&converted), &bad);
}
