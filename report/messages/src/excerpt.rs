//! Makes untrusted text safe and short enough to put in a message.

/// Returns text that cannot move the cursor, change colours or reverse the line.
pub fn plain(text: &str) -> String {
    let harmless = |c: char| match c {
        '\r' => None,
        '\n' | '\t' => Some(c),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => Some(if c.is_control() { '\u{fffd}' } else { c }),
    };
    text.chars().filter_map(harmless).collect()
}

/// Returns [`plain`] text on one line of at most `width` columns.
pub fn line(text: &str, width: usize) -> String {
    let opening = &text[..text.floor_char_boundary(width.saturating_mul(16))];
    let words: Vec<_> = opening.split_whitespace().collect();
    console::truncate_str(&plain(&words.join(" ")), width, "…").into()
}
