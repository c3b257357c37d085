//! Finding the workspace's files, and splitting Rust into tokens.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Returns the files below `folder` whose names have this ending, leaving out hidden folders and build output.
pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && name != "target" {
            found.extend(files(&entry.path(), ending));
        } else if name.ends_with(ending) {
            found.push(entry.path());
        }
    }
    found
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Returns the words and punctuation of a file up to its unit tests, without comments and literals.
pub fn tokens(code: &str) -> Vec<String> {
    let mut rest = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = if first.is_whitespace() { Some(first.len_utf8()) } else { comment_or_literal(rest) };
        let length = skipped.unwrap_or_else(|| match rest.find(|c| !is_word_character(c)) {
            _ if rest.starts_with("::") => 2,
            Some(0) => first.len_utf8(),
            end => end.unwrap_or(rest.len()),
        });
        tokens.extend(skipped.is_none().then(|| rest[..length].to_owned()));
        rest = &rest[length..];
    }
    tokens
}

/// Returns the length of the comment, string or character that `code` starts with.
fn comment_or_literal(code: &str) -> Option<usize> {
    let through = |start: usize, end: &str| code[start..].find(end).map_or(code.len(), |at| start + at + end.len());
    if code.starts_with("//") {
        Some(through(0, "\n"))
    } else if let Some(raw) = code.strip_prefix('r').or(code.strip_prefix("br")) {
        let text = raw.trim_start_matches('#').strip_prefix('"')?;
        Some(through(code.len() - text.len(), &format!("\"{}", &raw[..raw.len() - text.len() - 1])))
    } else if code.starts_with("'\\") {
        Some(through(3, "'"))
    } else if code.starts_with('\'') {
        code.char_indices().nth(2).filter(|&(_, c)| c == '\'').map(|(at, _)| at + 1)
    } else {
        let mut is_escaped = false;
        let end = code.strip_prefix('"')?.find(|c| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        });
        end.map(|at| at + 2)
    }
}
