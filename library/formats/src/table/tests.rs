//! Tests that batch boundaries never change what is read.

use std::fs;

use fastrand::Rng;

use super::*;
use crate::file;

const WORDS: [&str; 12] =
    ["a", "case", "你好", "é😀", "12", "3.5", "", " ", "x, y", "甲，乙", "two\nlines", "say \"hi\""];
const EXPECTED: Expected = Expected { known: &|name| ["case", "output"].contains(&name), single: &[] };
const DAMAGE: [&str; 12] = ["\"", ",", "\n", "\r", "]", "}", "\u{feff}", "```", "-", "1e", "\\", " true "];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn delimited_table(rng: &mut Rng) -> String {
    let delimiter = pick(rng, &[",", ";", "\t", "，"]);
    let header = ["case", "output", "cost"].join(delimiter);
    let mut lines = vec!["\"Results\" of May".to_owned(); rng.usize(..3)];
    lines.push(header.clone());
    lines.extend(rng.bool().then(|| ["", "", "$"].join(delimiter)));
    let mut sum = 0;
    for _ in 0..rng.usize(..70) {
        let cell = |rng: &mut Rng| format!("\"{}\"", pick(rng, &WORDS).replace('"', "\"\""));
        lines.push(match rng.usize(..12) {
            0 => format!("\u{feff}{header}"),
            1 => delimiter.repeat(rng.usize(..3)),
            2 => ["total", "0", "0"].join(delimiter),
            _ => {
                sum += 2;
                [cell(rng), cell(rng), "2".into()].join(delimiter)
            }
        });
    }
    lines.extend(rng.bool().then(|| ["Total", "0.5", &sum.to_string()].join(delimiter)));
    lines.join("\n")
}

fn json_table(rng: &mut Rng) -> String {
    let count = rng.usize(..30);
    let item = |_| match rng.usize(..12) {
        0 => serde_json::json!(-1.25e-40),
        _ => serde_json::json!({"case": rng.f64(), "output": pick(rng, &WORDS), "tags": [true, null, {"n": -7}]}),
    };
    let items: Vec<_> = (0..count).map(item).collect();
    let text: String = match rng.usize(..4) {
        0 => items.iter().map(|item| format!("{item}\n")).collect(),
        1 => items.iter().map(|item| format!("{item:#}\n")).collect(),
        2 => serde_json::Value::from(items).to_string(),
        _ => format!("\n{:#}\n", serde_json::Value::from(items)),
    };
    text.replace("null", pick(rng, &["null", "NaN", "-Infinity"])).replace("你好", pick(rng, &["你好", "NaN"]))
}

/// Saves a table as some program might, with at most one fault.
fn saved(rng: &mut Rng, mut text: String) -> Vec<u8> {
    let place = text.floor_char_boundary(rng.usize(..=text.len()));
    match rng.usize(..6) {
        0 | 1 => text.insert_str(place, pick(rng, &DAMAGE)),
        2 => text.truncate(place),
        3 if rng.bool() => text = format!("```text\n{text}\n```\n"),
        _ => {}
    }
    let text = text.replace('\n', pick(rng, &["\n", "\n", "\r\n", "\r"]));
    match rng.usize(..4) {
        0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => format!("\u{feff}{text}").into_bytes(),
        _ => text.into_bytes(),
    }
}

#[test]
fn batch_boundaries_never_change_the_rows() {
    let folder = tempfile::tempdir().unwrap();
    let (mut with_rows, mut refused) = (0, 0);
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (name, text) = if rng.bool() { ("t.csv", delimited_table(rng)) } else { ("t.txt", json_table(rng)) };
        let path = folder.path().join(name);
        fs::write(&path, saved(rng, text)).unwrap();
        let read = |size| open(&path, Encoding::default(), EXPECTED, size);
        let whole = read(BATCH_SIZE).and_then(joined);
        with_rows += usize::from(whole.as_ref().is_ok_and(|rows| rows.iter().any(Result::is_ok)));
        refused += usize::from(whole.is_err());
        for size in [1, rng.usize(2..30), rng.usize(30..600)] {
            assert_eq!(read(size).and_then(joined), whole, "seed {seed}, batches of {size}");
        }
    }
    assert!(with_rows > 100 && refused > 10, "{with_rows} tables had rows, and {refused} were refused");
}

#[test]
fn a_large_file_comes_in_parts_and_a_late_fault_ends_them() {
    let folder = tempfile::tempdir().unwrap();
    let output = "x".repeat(BATCH_SIZE / 16);
    let object = format!("{{\"output\": \"{output}\"}}");
    for (name, opening, row) in [
        ("t.jsonl", "", format!("{object}\n")),
        ("t.json", "[", format!("{object},")),
        ("t.csv", "case,output\n", format!("a,{output}\n")),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, [opening.as_bytes(), row.repeat(100).as_bytes(), b"\xff"].concat()).unwrap();
        let mut read: Vec<_> = batches(&path, Encoding::default(), EXPECTED).unwrap().collect();
        let fault = read.pop().unwrap().unwrap_err();
        assert_eq!(fault.message.to_string(), "is not valid UTF-8 text");
        let sizes: Vec<_> = read.into_iter().map(|batch| batch.unwrap().len()).collect();
        assert!(sizes.len() > 2 && sizes.iter().all(|&rows| rows < 40), "{name}: {sizes:?}");
    }
}

#[test]
fn lines_are_numbered_across_batches() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!("{}{}\n\nlast", "一行\r\n".repeat(BATCH_SIZE / 7), "x".repeat(2 * BATCH_SIZE));
    fs::write(&file, &text).unwrap();
    let read = file::lines(file.path(), Encoding::default(), 1 << 30).unwrap().map(Result::unwrap);
    assert!(read.eq((1..).zip(text.lines().map(String::from))));
}
