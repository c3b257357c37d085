//! A line that says which model wrote a patch or a test, so that none marks its own work unnoticed.

use crate::testing::TestBench;

const MARK: &str = "# Written with specprobe by ";

pub fn signature(model: &str) -> String {
    format!("{MARK}{}\n", model.replace(char::is_control, " "))
}

/// The model named on the first line.
pub fn author(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix(MARK)
}

/// The protected files that `model` wrote.
pub fn tests_by(bench: &TestBench, model: &str) -> Vec<String> {
    let texts =
        bench.repository.texts().filter(|(path, text)| author(text) == Some(model) && bench.protection.covers(path));
    texts.map(|(path, _)| path).collect()
}
