//! Runs each page's `sh` blocks in order, as a reader would from the repository's root.
//!
//! A command must exit 0, unless a comment after it gives another code, as in `# exits 1`. A `text` block directly
//! after an `sh` block is its output, so each of its lines must be printed.

use specprobe_tests::FakeServer;

use super::replies::reply;
use super::{Page, pages};
use crate::{BINARY, project};

/// Lines that start otherwise install things or set keys, and are not run.
const RUNNABLE: [&str; 5] = ["specprobe ", "suite=", "cd ", "cp ", "mv "];
/// The start of a comment that gives an exit code, in English and Chinese.
const EXIT_COMMENTS: [&str; 2] = ["# exits ", "# 退出码 "];
/// Reports each command that does not exit with `$EXITS`. Every question on the terminal gets the answer A.
const PREAMBLE: &str = r#"set -e
wrong=0
specprobe() {
  local code=0 flag=$JSON
  [[ $* != *--yaml* ]] || flag=
  "$0" "$@" $flag <<< $'A\nA\nA' || code=$?
  [[ $code == "$EXITS" ]] || { echo "exit $code in place of $EXITS: specprobe $*" >&2; wrong=1; }
}
"#;

fn expected_exit(line: &str) -> char {
    EXIT_COMMENTS.iter().find_map(|comment| line.split_once(comment)?.1.chars().next()).unwrap_or('0')
}

fn script(page: &Page) -> String {
    let blocks = page.blocks("sh").concat().replace("\\\n", "");
    let lines = blocks.lines().filter(|line| RUNNABLE.iter().any(|start| line.starts_with(start)));
    // A server never ends by itself.
    let lines = lines.filter(|line| !line.starts_with("specprobe serve"));
    lines.map(|line| format!("EXITS={}; {line}\n", expected_exit(line))).collect()
}

/// The lines that a page shows as the output of its commands. An ellipsis stands for lines that it leaves out.
fn shown_output(page: &Page) -> Vec<String> {
    let blocks: Vec<_> = page.text.split("```").collect();
    let outputs = blocks.windows(3).filter(|parts| parts[0].starts_with("sh\n") && parts[1].trim().is_empty());
    let lines = outputs.filter_map(|parts| parts[2].strip_prefix("text\n")).flat_map(str::lines);
    lines.filter(|line| line.trim() != "…").map(String::from).collect()
}

/// The files that a page shows whole, each of which begins with its name in a comment.
fn files(page: &Page) -> Vec<(String, String)> {
    let named = |text: String| {
        let name = text.lines().next()?.strip_prefix("# ").filter(|name| !name.contains(' '))?;
        Some((name.to_owned(), text.clone()))
    };
    ["python", "yaml"].iter().flat_map(|language| page.blocks(language)).filter_map(named).collect()
}

/// What each page printed, with `flag` added to every command.
fn run_pages(flag: &str) -> Vec<(Page, String)> {
    let server = FakeServer::start(reply);
    // Every provider that the manual lists, so that no example can reach a real one.
    let providers = Page::read("docs/models.md").text;
    let addresses: Vec<_> =
        providers.split('`').filter(|name| name.ends_with("_BASE_URL") || name.ends_with("_ENDPOINT")).collect();
    let (mut printed, mut failures) = (Vec::new(), String::new());
    for page in pages() {
        let project = addresses.iter().fold(project(), |project, variable| project.env(variable, &server.url()));
        let project = project.served_by(&server).env("JSON", flag);
        for (name, text) in files(&page) {
            project.write(&name, text);
        }
        let script = format!("{PREAMBLE}{}exit $wrong", script(&page));
        let finished = project.copy_in("examples", "examples").shell(&[], &script);
        if finished.code != 0 {
            failures += &format!("\n{}:\n{}", page.name, finished.stderr);
        }
        printed.push((page, finished.stdout));
    }
    assert!(failures.is_empty(), "{failures}");
    printed
}

#[test]
fn every_command_exits_and_prints_as_its_page_says() {
    let (mut compared, mut failures) = (0, String::new());
    for (page, printed) in run_pages("") {
        let shown = shown_output(&page);
        compared += shown.len();
        let missing: Vec<_> = shown.iter().filter(|line| !printed.contains(*line)).collect();
        if !missing.is_empty() {
            failures += &format!("\n{} shows {missing:#?}, but printed:\n{printed}", page.name);
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(compared > 30, "only {compared} lines of output were found in the manual");
}

#[test]
fn with_json_they_print_nothing_else() {
    for (page, printed) in run_pages("--json") {
        let mut values = serde_json::Deserializer::from_str(&printed).into_iter::<serde_json::Value>();
        assert!(values.all(|value| value.is_ok_and(|value| value.is_object())), "{}:\n{printed}", page.name);
    }
}

#[test]
fn the_tour_finds_the_regression() {
    let project = project().env("SPECPROBE", BINARY);
    project.copy_in("examples", "examples").shell(&[], "bash examples/tour.sh").exits(0).prints("REGRESSED");
}
