//! Text made safe and short enough to show, in any format.

/// Text that cannot move the cursor, change colours or reverse the line.
pub fn plain(text: &str) -> String {
    let harmless = |c: char| match c {
        '\r' => None,
        '\n' | '\t' => Some(c),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => Some(if c.is_control() { '\u{fffd}' } else { c }),
    };
    text.chars().filter_map(harmless).collect()
}

/// As [`plain`], on one line of at most `width` columns.
pub fn line(text: &str, width: usize) -> String {
    let opening = &text[..text.floor_char_boundary(width.saturating_mul(16))];
    let words: Vec<_> = opening.split_whitespace().collect();
    console::truncate_str(&plain(&words.join(" ")), width, "…").into()
}

/// A case of a spec. Each is cut by itself, so that a long spec id cannot hide the case.
pub fn place(spec: &str, case: &str) -> String {
    format!("{} / {}", line(spec, 40), line(case, 40))
}

pub fn percent(rate: Option<f64>) -> String {
    match rate {
        // Rounding must not show a rate with failures as perfect.
        Some(rate) if rate < 1.0 => format!("{:.1}%", (rate * 100.0).min(99.9)),
        Some(_) => "100%".into(),
        None => "–".into(),
    }
}

/// `1 case`, `2 cases`, `2 criteria`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "criterion") => format!("{count} criteria"),
        _ => format!("{count} {noun}s"),
    }
}
