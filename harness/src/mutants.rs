//! Mutation testing: small changes to the lines that a patch adds. If the tests still pass after a change, they do not
//! check that line.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use specprobe_checks::Command;
use specprobe_types::text;

use crate::error::HarnessError;
use crate::patch::{self, Applied};
use crate::repository::Edits;
use crate::sandbox::Limits;
use crate::testing::{Protection, TestBench, Verification, log};

const HASH_COMMENTS: [&str; 4] = ["py", "rb", "sh", "pl"];
const SLASH_COMMENTS: [&str; 18] = [
    "rs", "js", "mjs", "cjs", "jsx", "ts", "tsx", "go", "java", "kt", "scala", "swift", "c", "h", "cc", "cpp", "cs",
    "php",
];

/// Each token with its replacement. Operators that have other meanings, as in `Vec<T>` and `*args`, match only with
/// spaces around them.
const SWAPS: [(&str, &str); 30] = [
    ("===", "!=="),
    ("!==", "==="),
    ("==", "!="),
    ("!=", "=="),
    ("<=", "<"),
    (">=", ">"),
    (" < ", " <= "),
    (" > ", " >= "),
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " / "),
    (" / ", " * "),
    (" // ", " * "),
    (" % ", " * "),
    ("+=", "-="),
    ("-=", "+="),
    ("&&", "||"),
    (" || ", " && "),
    ("and", "or"),
    ("or", "and"),
    ("not ", ""),
    ("True", "False"),
    ("False", "True"),
    ("true", "false"),
    ("false", "true"),
    ("min(", "max("),
    ("max(", "min("),
    ("any(", "all("),
    ("all(", "any("),
    ("break", "continue"),
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CodeMutant {
    pub path: String,
    /// The line number, counted from 1.
    pub line: usize,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Caught,
    Survived,
    /// The mutant does not compile, so it says nothing about the tests.
    Unviable,
}

/// Generates up to `limit` mutants. Every line gets one before any line gets a second.
pub fn generate(applied: &Applied, protection: &Protection, limit: usize) -> Vec<CodeMutant> {
    let mut ranked = Vec::new();
    for (path, text) in applied.edits.iter().filter(|(path, _)| !protection.covers(path)) {
        let extension = text::extension(Path::new(path));
        let Some(code) = code_only(text, &extension) else { continue };
        let (lines, code_lines) = (patch::lines(text), patch::lines(&code));
        for &(_, position) in applied.added.iter().filter(|(added_to, _)| added_to == path) {
            let Some((line, code)) = lines.get(position).zip(code_lines.get(position)) else { continue };
            for (rank, (span, replacement)) in changes(code, &extension).into_iter().enumerate() {
                let after = [&line[..span.start], &replacement, &line[span.end..]].concat();
                ranked
                    .push((rank, CodeMutant { path: path.clone(), line: position + 1, before: (*line).into(), after }));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut mutants: Vec<_> = ranked.into_iter().take(limit).map(|(_, mutant)| mutant).collect();
    mutants.sort_by(|first, second| (&first.path, first.line).cmp(&(&second.path, second.line)));
    mutants
}

/// Replaces comments with spaces and strings with `"`, keeping every byte offset. Returns `None` if the extension is
/// not that of a known language.
fn code_only(text: &str, extension: &str) -> Option<String> {
    pattern!(WITH_HASH = r#"(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*"#);
    pattern!(WITH_SLASH = r#"(?s:/\*.*?\*/|`.*?`)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//.*"#);
    let is_hash = HASH_COMMENTS.contains(&extension);
    let prose = if is_hash { &WITH_HASH } else { SLASH_COMMENTS.contains(&extension).then_some(&WITH_SLASH)? };
    let blank = |found: &regex::Captures| {
        let filler = if found[0].starts_with(['#', '/']) { ' ' } else { '"' };
        found[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { filler }).collect::<String>()
    };
    Some(prose.replace_all(text, blank).into_owned())
}

fn changes(code: &str, extension: &str) -> Vec<(Range<usize>, String)> {
    pattern!(
        TOKEN =
            r"[=!]==?|<<=|>>=|[<>+-]=|&&| (?:[<>+*%-]|//?|\|\|) |\b(?:not |(?:min|max|any|all)\(|[0-9]+\.[0-9]+|\w+)"
    );
    pattern!(RETURN = r"^\s*return\s+([^;]*[^;\s]);?\s*$");
    pattern!(CALL = r"^\s+((?:raise\s+)?[A-Za-z_][\w.]*\(.*\))\s*$");
    let swap = |token: regex::Match| {
        let swapped = SWAPS.iter().find(|(from, _)| *from == token.as_str()).map(|(_, to)| (*to).to_owned());
        let whole = || token.as_str().parse::<u32>().ok().map(|number| (u64::from(number) + 1).to_string());
        let is_decimal = token.as_str().contains('.');
        let decimal =
            || token.as_str().parse::<f64>().ok().filter(|_| is_decimal).map(|number| format!("{:?}", number + 1.0));
        Some((token.range(), swapped.or_else(whole).or_else(decimal)?))
    };
    let mut changes: Vec<_> = TOKEN.find_iter(code).filter_map(swap).collect();

    // A statement that continues on the next line cannot be replaced by changing this line alone.
    let is_whole = code.matches(['(', '[', '{']).count() == code.matches([')', ']', '}']).count();
    let statements: &[(&regex::Regex, &str)] = match extension {
        "py" if is_whole => &[(&RETURN, "None"), (&CALL, "pass")],
        "js" | "mjs" | "cjs" | "ts" if is_whole => &[(&RETURN, "null")],
        _ => &[],
    };
    for (statement, nothing) in statements {
        let part = statement.captures(code).and_then(|found| found.get(1)).filter(|part| part.as_str() != *nothing);
        changes.extend(part.map(|part| (part.range(), (*nothing).into())));
    }
    changes
}

/// Returns the limits for testing a mutant. A mutant may loop forever, so its time limit is a small multiple of the
/// time that the unchanged code took.
pub fn limits_after(unchanged: &Verification, limits: Limits) -> Limits {
    let slowest = unchanged.runs.values().map(|run| run.seconds).fold(0.0, f64::max);
    Limits { time: Duration::from_secs_f64(slowest * 5.0 + 10.0).min(limits.time), ..limits }
}

impl CodeMutant {
    pub fn test(&self, bench: &TestBench, commands: &[Command], patched: &Edits) -> Result<Fate, HarnessError> {
        let mut lines = patch::lines(&patched[&self.path]);
        lines[self.line - 1] = &self.after;
        let mut edits = patched.clone();
        edits.insert(self.path.clone(), lines.concat());
        let verification = Verification::of(bench, commands, &edits)?;
        Ok(if verification.is_pass() {
            Fate::Survived
        } else if verification.runs.values().any(|run| log::is_broken_build(&run.log)) {
            Fate::Unviable
        } else {
            Fate::Caught
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutated(path: &str, text: &str) -> Vec<String> {
        let added = (0..text.lines().count()).map(|line| (path.into(), line)).collect();
        let applied = Applied { edits: [(path.into(), text.into())].into(), added, removed: Vec::new() };
        generate(&applied, &Protection::default(), 100).into_iter().map(|mutant| mutant.after.trim().into()).collect()
    }

    #[test]
    fn changes_code_and_leaves_prose_alone() {
        let python = "def f(order):\n    \"\"\"加 1\n    a or b\"\"\"\n    return order <= 2 or '三 + 3'  # not 4\n";
        assert_eq!(
            mutated("a.py", python),
            [
                "return order < 2 or '三 + 3'  # not 4",
                "return order <= 3 or '三 + 3'  # not 4",
                "return order <= 2 and '三 + 3'  # not 4",
                "return None  # not 4",
            ]
        );
        assert_eq!(
            mutated("a.rs", "let v: Vec<u8> = f(a + b, 0.5); // a - b\n"),
            ["let v: Vec<u8> = f(a - b, 0.5); // a - b", "let v: Vec<u8> = f(a + b, 1.5); // a - b",]
        );
        assert!(mutated("notes.md", "1 + 1\n").is_empty());
    }
}
