//! Token counts without a tokenizer.

/// Estimates the count that common tokenizers give: one token per four ASCII characters, and one per other character.
pub fn estimate_tokens(text: &str) -> u64 {
    let quarters: u64 = text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum();
    quarters.div_ceil(4)
}

/// Returns a lower bound on the count that any tokenizer would give.
pub(crate) fn fewest_tokens(text: &str) -> u64 {
    let pieces = runs(text).map(|run| match run[0] {
        b'0'..=b'9' => run.len().div_ceil(3),
        first => usize::from(first.is_ascii_alphabetic()),
    });
    let han = text.chars().filter(|&c| specprobe_types::text::is_han(c)).count();
    (pieces.sum::<usize>() * 3 / 4 + han / 3) as u64
}

/// Returns the count of a wasteful tokenizer, which uses one token per digit and per punctuation mark.
pub(crate) fn most_tokens(text: &str) -> u64 {
    let tokens = runs(text).map(|run| match run[0] {
        b' ' => run.len() / 2,
        first if first.is_ascii_alphabetic() => run.len().div_ceil(3),
        first if first.is_ascii() => run.len(),
        _ => run.len().div_ceil(2),
    });
    tokens.sum::<usize>() as u64
}

/// Splits text into runs of ASCII letters, digits, spaces, other ASCII and other bytes.
fn runs(text: &str) -> impl Iterator<Item = &[u8]> {
    let kind = |byte: u8| (byte.is_ascii(), byte.is_ascii_alphabetic(), byte.is_ascii_digit(), byte == b' ');
    text.as_bytes().chunk_by(move |&a, &b| kind(a) == kind(b))
}
