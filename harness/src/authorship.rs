//! The header line that records which model wrote a patch or a test, so that a model cannot grade its own work
//! unnoticed.

use crate::testing::TestBench;

const MARK: &str = "# Written with specprobe by ";

pub fn signature(model: &str) -> String {
    format!("{MARK}{}\n", model.replace(char::is_control, " "))
}

/// Returns the model named in the signature on the first line, if there is one.
pub fn author(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix(MARK)
}

/// Lists the protected files that `model` wrote.
pub fn tests_by(bench: &TestBench, model: &str) -> Vec<String> {
    let texts =
        bench.repository.texts().filter(|(path, text)| author(text) == Some(model) && bench.protection.covers(path));
    texts.map(|(path, _)| path).collect()
}
