//! Reads a test runner's output to find how many tests ran and whether the environment was at fault.

use specprobe_messages::{UiText, tr};

/// The totals in a runner's summary.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
}

/// Parses the totals in a summary from unittest, pytest, behave, cargo, node, jest, vitest or mocha.
pub fn counts(log: &str) -> Option<Counts> {
    pattern!(UNITTEST = r"(?m)^Ran ([0-9]+) tests? in .*\n\n(?:OK|FAILED|NO TESTS RAN)(.*)");
    pattern!(UNITTEST_PART = r"[(,] ?(failures|errors|skipped)=([0-9]+)");
    pattern!(NODE = r"(?m)^(?:#|ℹ) (pass|fail|skipped) ([0-9]+)$");
    pattern!(
        SUMMARY = r"(?m)^(?:test result: .*| *Tests:? .*|[= ]*(?:[0-9]+ [a-z]+,? )+in [0-9.]+s.*|[0-9]+ scenarios? passed.*| *[0-9]+ (?:passing|failing).*)$"
    );
    pattern!(SUMMARY_PART = r"([0-9]+) (?:scenarios? )?(pass|fail|error|skipped|xfailed)");
    let number = |text: &str| u64::from(text.parse::<u32>().unwrap_or(0));
    let mut total = None;
    let mut add = |kind: &str, count: u64| {
        let total: &mut Counts = total.get_or_insert_default();
        *match kind {
            "pass" => &mut total.passed,
            "skipped" | "xfailed" => &mut total.skipped,
            _ => &mut total.failed,
        } += count;
    };
    for found in UNITTEST.captures_iter(log) {
        let mut left = number(&found[1]);
        for part in UNITTEST_PART.captures_iter(&found[2]) {
            // Each failing subtest is counted, so failures can outnumber tests.
            let count = number(&part[2]).min(left);
            left -= count;
            add(&part[1], count);
        }
        add("pass", left);
    }
    NODE.captures_iter(log).for_each(|found| add(&found[1], number(&found[2])));
    for summary in SUMMARY.find_iter(log) {
        add("pass", 0);
        SUMMARY_PART.captures_iter(summary.as_str()).for_each(|part| add(&part[2], number(&part[1])));
    }
    total
}

/// Returns whether the command names a runner that always prints a summary, but the log has none.
pub fn lacks_summary(line: &str, log: &str) -> bool {
    pattern!(RUNNER = r"(?:^|[\s/])(?:pytest|unittest|behave)(?:\s|$)");
    pattern!(SILENCED = r"[>|]|--no-summary");
    // With `-qq`, pytest prints only its progress.
    RUNNER.is_match(line) && !SILENCED.is_match(line) && counts(log).is_none() && !log.contains("[100%]")
}

/// Returns the program or module that a shell or Python could not find.
pub fn missing_program(log: &str) -> Option<&str> {
    pattern!(MISSING = r"(?m)(?:: ([^\s:/]+): (?:command )?not found|python[0-9.]*: No module named ([^\s']+))$");
    MISSING.captures(log)?.iter().skip(1).flatten().next().map(|name| name.as_str())
}

/// Returns what the environment lacked, or `None` if an assertion also failed. `is_own` returns whether a module
/// belongs to the project rather than to an installed package.
pub fn environment_fault(log: &str, is_own: impl Fn(&str) -> bool) -> Option<UiText> {
    pattern!(ASSERTION = r"(?m)Assertion ?(?:Error|Failed)|ASSERT FAILED|assertion .*failed|^E +assert ");
    pattern!(
        MODULE =
            r"(?:No module named|Cannot find (?:module|package)) '([^'./][^'.]*)'|no matching package named `([^`]+)`"
    );
    let signs: [(UiText, &[&str]); 3] = [
        (tr!(environment_lacks_service), &["Connection refused", "ECONNREFUSED", "connection refused"]),
        (
            tr!(environment_lacks_network),
            &["Network is unreachable", "in name resolution", "ould not resolve host", "EAI_AGAIN"],
        ),
        (tr!(environment_disk_full), &["No space left on device"]),
    ];
    if ASSERTION.is_match(log) {
        return None;
    }
    let mut modules = MODULE.captures_iter(log).filter_map(|found| found.get(1).or(found.get(2)));
    let module =
        modules.find(|name| !is_own(name.as_str())).map(|name| tr!(environment_lacks_module, name = name.as_str()));
    module.or_else(|| {
        signs.into_iter().find(|(_, signs)| signs.iter().any(|sign| log.contains(sign))).map(|(fault, _)| fault)
    })
}

/// Returns whether the log shows a syntax or compile error.
pub fn is_broken_build(log: &str) -> bool {
    pattern!(
        BROKEN = r"SyntaxError|IndentationError|could not compile|\[build failed\]|COMPILATION ERROR|error TS[0-9]"
    );
    BROKEN.is_match(log)
}

/// Returns the line that best explains why a command failed.
pub fn gist(log: &str) -> &str {
    pattern!(
        CAUSE = r"(?m)^(?:E +)?((?:[A-Za-z_.]*(?:Error|Exception)|Assertion Failed|ASSERT FAILED|error(?:\[E[0-9]+\])?|assertion|assert)[: ].*)"
    );
    let mut causes = CAUSE.captures_iter(log).filter_map(|found| Some(found.get(1)?.as_str()));
    // unittest and pytest first say that a test module could not be imported, and then why.
    let cause = causes.find(|line| !line.contains(" test module"));
    let line = cause.or_else(|| log.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("specprobe: ")));
    let line = line.unwrap_or_default().trim();
    &line[..line.floor_char_boundary(300)]
}

/// Shortens a long log to about `limit` bytes by cutting out its middle.
pub fn shortened(log: &str, limit: usize) -> String {
    if log.len() <= limit {
        return log.into();
    }
    let (head, tail) = (log.floor_char_boundary(limit / 3), log.ceil_char_boundary(log.len() - limit * 2 / 3));
    format!("{}\n[{} bytes left out]\n{}", &log[..head], tail - head, &log[tail..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_summaries_of_common_runners() {
        let summaries = [
            ("Ran 6 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1)\n", 3, 2),
            ("Ran 2 tests in 0.001s\n\nOK (expected failures=1)\n", 2, 0),
            ("Ran 0 tests in 0.000s\n\nOK\n", 0, 0),
            ("===== 1 failed, 4 passed, 2 xpassed in 0.03s =====\n", 4, 1),
            ("3 skipped in 0.01s\n", 0, 0),
            ("1 feature passed, 0 failed\n2 scenarios passed, 1 failed, 0 skipped\n9 steps passed, 1 failed\n", 2, 1),
            (
                "test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: FAILED. 1 passed; 2 failed; 0 ignored\n",
                4,
                2,
            ),
            ("# tests 3\n# pass 2\n# fail 1\n", 2, 1),
            ("Test Suites: 1 failed, 1 total\nTests:       1 failed, 7 passed, 8 total\n", 7, 1),
            ("  5 passing (4ms)\n  1 failing\n", 5, 1),
        ];
        for (log, passed, failed) in summaries {
            assert_eq!(counts(log).map(|counts| (counts.passed, counts.failed)), Some((passed, failed)), "{log}");
        }
        assert_eq!(counts("all good\n"), None);
    }
}
