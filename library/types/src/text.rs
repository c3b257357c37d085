//! Comparing, hashing and naming text.

use std::path::{MAIN_SEPARATOR, Path};

use sha2::{Digest, Sha256};
pub use specprobe_messages::{Language, is_han};
use unicode_normalization::UnicodeNormalization;

pub const MIB: u64 = 1 << 20;

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Returns the file's extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Normalizes text for comparison by folding letter case and full-width forms.
pub fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Returns a hash of the content as 16 hex digits.
pub fn fingerprint(content: impl AsRef<[u8]>) -> String {
    in_hex(&Sha256::digest(content)[..8])
}

/// Returns the full SHA-256 hash in hex. Use it where someone might try to forge a match.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    in_hex(&Sha256::digest(content))
}

fn in_hex(bytes: &[u8]) -> String {
    let hex = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [hex(byte >> 4), hex(byte & 15)]).collect()
}

/// Computes the [`fingerprint`] of a text that arrives in pieces.
#[derive(Default)]
pub struct Fingerprinter(Sha256);

impl Fingerprinter {
    pub fn add(&mut self, piece: &str) {
        self.0.update(piece);
    }

    pub fn finish(self) -> String {
        in_hex(&self.0.finalize()[..8])
    }
}

/// Returns whether a text is a single name, such as `Linux` or `订单系统`, rather than a sentence.
pub fn is_one_word(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || is_han(c)) && text.chars().filter(|&c| is_han(c)).count() <= 4
}
