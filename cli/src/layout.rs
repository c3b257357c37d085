//! Fitting styled text into columns, by display width.

use console::{AnsiCodeIterator, measure_text_width as width_of};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

const GAP: &str = "  ";
const RESET: &str = "\x1b[0m";
/// A column is narrowed to less than this, or than its longest word, only as a last resort.
const NARROW: usize = 8;
const LONGEST_WORD: usize = 24;
const WORDS: WordSeparator = WordSeparator::UnicodeBreakProperties;

/// Wraps text into lines of at most `room` columns. Later lines are indented past the first line's spaces and mark.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    if width_of(text) <= room {
        return vec![text.into()];
    }
    let hang = console::strip_ansi_codes(text).chars().take_while(|&c| " ✓✗?".contains(c)).count();
    let hang = " ".repeat(hang.min(room / 2));
    let options = Options::new(room)
        .subsequent_indent(&hang)
        .word_separator(WORDS)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let mut look = String::new();
    textwrap::wrap(text, options).iter().map(|line| self_contained(line, &mut look)).collect()
}

/// Reopens the ANSI style (`look`) that the previous line left open, and resets it at the end of this line so that it
/// does not leak into the next column.
fn self_contained(line: &str, look: &mut String) -> String {
    let opened = format!("{look}{line}");
    for (code, _) in AnsiCodeIterator::new(line).filter(|&(_, is_code)| is_code) {
        *look = if code == RESET { String::new() } else { format!("{look}{code}") };
    }
    if look.is_empty() { opened } else { opened + RESET }
}

/// Lays out a table. If it is wider than `room`, text columns are wrapped; numeric columns never are.
pub fn table(rows: &[Vec<String>], is_numeric: &[bool], room: usize) -> Vec<String> {
    let wrapped = |widths: &[usize]| -> Vec<Vec<Vec<String>>> {
        rows.iter().map(|row| row.iter().zip(widths).map(|(cell, &width)| wrap(cell, width)).collect()).collect()
    };
    let rows = wrapped(&widths(rows, is_numeric, room));
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).flatten().map(|part: &String| width_of(part)).max()
    };
    let widths: Vec<_> = (0..is_numeric.len()).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &[Vec<String>], depth: usize| {
        let cell = |((parts, width), is_numeric): ((&Vec<String>, &usize), &bool)| {
            let part = parts.get(depth).map_or("", String::as_str);
            let padding = " ".repeat(width - width_of(part));
            if *is_numeric { padding + part } else { format!("{part}{padding}") }
        };
        row.iter().zip(&widths).zip(is_numeric).map(cell).collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    };
    let depth = |row: &[Vec<String>]| row.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter().flat_map(|row| (0..depth(row)).map(move |at| line(row, at))).collect()
}

/// Chooses column widths. The widest column shrinks first, and a word is broken only if no other column can shrink.
fn widths(rows: &[Vec<String>], is_numeric: &[bool], room: usize) -> Vec<usize> {
    let widest = |measure: fn(&str) -> usize| -> Vec<_> {
        let of = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| measure(cell)).max();
        (0..is_numeric.len()).map(|column| of(column).unwrap_or(0)).collect()
    };
    let mut widths = widest(width_of);
    let excess = (widths.iter().sum::<usize>() + GAP.len() * widths.len().saturating_sub(1)).saturating_sub(room);
    if excess == 0 {
        return widths;
    }
    let longest_words = widest(|cell| WORDS.find_words(cell).map(|word| width_of(&word)).max().unwrap_or(0));
    for _ in 0..excess {
        let can_give = (0..widths.len()).filter(|&column| !is_numeric[column] && widths[column] > NARROW);
        let ease = |&column: &usize| (widths[column] > longest_words[column].min(LONGEST_WORD), widths[column]);
        let Some(column) = can_give.max_by_key(ease) else { break };
        widths[column] -= 1;
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_hang_under_the_text() {
        assert_eq!(wrap("✗ The reply names gpt-5-mini", 14), ["✗ The reply", "  names", "  gpt-5-mini"]);
        assert_eq!(wrap("  不得作出保证，也不超过20字", 14), ["  不得作出保", "  证，也不超过", "  20字"]);
        assert_eq!(wrap("\x1b[1mone two\x1b[0m", 4), ["\x1b[1mone\x1b[0m", "\x1b[1mtwo\x1b[0m"]);
        assert_eq!(wrap("\x1b[1mone two\x1b[0m six", 7), ["\x1b[1mone two\x1b[0m", "six"]);
    }

    #[test]
    fn a_table_wraps_its_sentences_before_its_dates_and_names() {
        let row =
            ["现行", "2027-01-02 10:59", "openai:gpt-5-mini", "回复说明了接下来由谁做什么", "99.1%"].map(String::from);
        assert_eq!(
            table(&[row.into()], &[false, false, false, false, true], 66),
            [
                "现行  2027-01-02 10:59  openai:gpt-5-mini  回复说明了接下来  99.1%",
                "                                           由谁做什么"
            ]
        );
    }

    #[test]
    fn any_text_fits_and_loses_only_spaces() {
        let pieces = [
            "word",
            " ",
            " ",
            "中",
            "文",
            "，",
            "“",
            "”",
            "✗ ",
            "e\u{301}",
            "😀",
            "\x1b[31m",
            RESET,
            "a-very-long-name",
        ];
        let mut random = fastrand::Rng::with_seed(9);
        let bare = |text: &str| console::strip_ansi_codes(text).replace(' ', "");
        for _ in 0..2000 {
            let text: String = (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let room = random.usize(NARROW..40);
            let lines = wrap(&text, room);
            assert!(lines.iter().all(|line| width_of(line) <= room), "{lines:?} in {room}");
            assert_eq!(bare(&lines.concat()), bare(&text));
        }
    }
}
