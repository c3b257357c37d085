//! Token counts without a tokenizer.

/// Roughly what common tokenizers give: a token for four ASCII characters, or for one of any other kind.
pub fn estimate_tokens(text: &str) -> u64 {
    let quarters: u64 = text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum();
    quarters.div_ceil(4)
}

/// Fewer tokens than any tokenizer would give.
pub(crate) fn fewest_tokens(text: &str) -> u64 {
    let words = text.split_whitespace().filter(|word| word.bytes().any(|byte| byte.is_ascii_alphanumeric())).count();
    let han = text.chars().filter(|&c| specprobe_types::text::is_han(c)).count();
    (words * 3 / 4 + han / 3) as u64
}
