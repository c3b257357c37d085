//! Splits documents into passages that are short enough to embed and to show.

use serde::Serialize;
use specprobe_store::Document;
use specprobe_types::{Format, Spec};

/// The length limit of a passage: about a hundred tokens in either English or Chinese.
pub const PASSAGE_BYTES: usize = 400;
/// A passage shorter than this is joined with the next paragraph.
const SHORT_BYTES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Passage {
    pub text: String,
    /// The line in its file on which it starts.
    pub line: u32,
}

/// Splits a document into passages. A native spec is read from its fields, so that YAML keys and escapes are not
/// searched.
pub fn passages(Document { entry, spec, text }: &Document) -> Vec<Passage> {
    if entry.reference || entry.format != Format::Native {
        return split(text, 1);
    }
    fields(spec).flat_map(|(text, line)| split(&text, line)).collect()
}

/// Returns each text in a spec with its line. The parts that describe the spec best come first.
pub fn fields(spec: &Spec) -> impl Iterator<Item = (String, u32)> {
    let line = spec.source.line;
    let items = |items: &[specprobe_types::Item]| -> Vec<_> {
        items.iter().map(|item| (item.to_string(), item.line)).collect()
    };
    std::iter::once((spec.goal.clone(), line))
        .chain([&spec.inputs, &spec.outputs, &spec.constraints].into_iter().flat_map(move |list| items(list)))
        .chain(spec.criteria().map(|criterion| (criterion.text.clone(), criterion.line)))
        .chain(items(&spec.risks))
        .chain(spec.tasks.iter().map(|task| (task.name.clone(), task.line)))
        .chain(spec.prompt.iter().chain(&spec.system).map(move |prompt| (prompt.clone(), line)))
        .chain(spec.messages.iter().map(move |message| (message.text().into(), line)))
        .chain(spec.tools.iter().map(move |tool| (format!("{} {}", tool.name, tool.description), line)))
        .chain(spec.extra.values().flat_map(strings).map(move |text| (text.into(), line)))
}

fn strings(value: &serde_json::Value) -> Vec<&str> {
    match value {
        serde_json::Value::Array(values) => values.iter().flat_map(strings).collect(),
        serde_json::Value::Object(values) => values.values().flat_map(strings).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

/// Splits text at headings and paragraphs, so that an edit changes only the passages around it.
fn split(text: &str, first_line: u32) -> Vec<Passage> {
    let mut passages = Vec::<Passage>::new();
    let (mut follows_blank, mut has_body) = (false, false);
    for (mut rest, line) in text.lines().map(str::trim).zip(first_line..) {
        if !rest.contains(char::is_alphanumeric) {
            follows_blank |= rest.is_empty();
            continue;
        }
        let is_heading = rest.starts_with('#');
        while !rest.is_empty() {
            let piece = opening(rest, PASSAGE_BYTES);
            rest = rest[piece.len()..].trim_start();
            let continues = |open: &&mut Passage| {
                let is_break = is_heading || follows_blank && open.text.len() >= SHORT_BYTES;
                let fits = open.text.len() + piece.len() <= PASSAGE_BYTES;
                if has_body { fits && !is_break } else { fits || open.text.len() < SHORT_BYTES }
            };
            match passages.last_mut().filter(continues) {
                Some(open) => open.text.extend(["\n", piece]),
                None => passages.push(Passage { text: piece.into(), line }),
            }
            (follows_blank, has_body) = (false, !is_heading);
        }
    }
    passages
}

/// Returns up to `limit` bytes from the start of the text, ending at a word or clause boundary if one is near.
pub fn opening(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    let within = &text[..text.floor_char_boundary(limit)];
    let end = within.rmatch_indices([' ', '\n', '。', '；', '，']).next().map(|(at, mark)| at + mark.len());
    within[..end.filter(|end| end + 48 > limit).unwrap_or(within.len())].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_one_short_passage_that_starts_on_its_line() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts = ["word ", "词语", "。", "\n", "\n\n", "\n# Heading\n", "\r\n", "unbroken", "  "];
        for _ in 0..300 {
            let kinds = random.usize(1..=parts.len());
            let text: String = (0..random.usize(..600)).map(|_| parts[random.usize(..kinds)]).collect();
            let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
            let passages = split(&text, 1);
            assert_eq!(passages.iter().map(|passage| letters(&passage.text)).collect::<String>(), letters(&text));
            for Passage { text: passage, line } in passages {
                assert!(passage.len() <= PASSAGE_BYTES + SHORT_BYTES);
                assert!(text.lines().nth(line as usize - 1).unwrap().contains(passage.lines().next().unwrap()));
            }
        }
    }
}
