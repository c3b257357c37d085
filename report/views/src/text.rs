//! Text made safe and short enough to show, in any format.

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

/// Names a case of a spec. Each is cut by itself, so that a long spec id cannot hide the case.
pub fn place(spec: &str, case: &str) -> String {
    format!("{} / {}", line(spec, 40), line(case, 40))
}

/// Writes a rate as a percentage, or a dash if there is none.
pub fn percent(rate: Option<f64>) -> String {
    match rate {
        // Rounding must not show a rate with failures as perfect.
        Some(rate) if rate < 1.0 => format!("{:.1}%", (rate * 100.0).min(99.9)),
        Some(_) => "100%".into(),
        None => "–".into(),
    }
}

/// Marks a table's heading as that of a column of numbers, which is aligned to the right.
pub fn numeric(heading: impl std::fmt::Display) -> String {
    format!(">{heading}")
}
