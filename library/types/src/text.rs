//! Comparing, hashing and naming text.

use std::path::{MAIN_SEPARATOR, Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

pub const MIB: u64 = 1 << 20;

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The file's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Removes the differences of letter case and of full-width forms.
pub fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Sixteen hex digits that identify some content.
pub fn fingerprint(content: impl AsRef<[u8]>) -> String {
    digest(content)[..16].into()
}

/// SHA-256 in hex, for where someone might try to forge a match.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    let hex = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    Sha256::digest(content).iter().flat_map(|byte| [hex(byte >> 4), hex(byte & 15)]).collect()
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' | '〇')
}

/// A language that specs are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

impl Language {
    /// Chinese technical writing is full of English names, so one character outweighs several letters.
    pub fn of(text: &str) -> Self {
        let han = text.chars().filter(|&c| is_han(c)).count();
        let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
        if han * 6 > letters { Self::Chinese } else { Self::English }
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
