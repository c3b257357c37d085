//! What a model produced, and the files that people save it in.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use specprobe_types::Problem;
use specprobe_types::text::{self, MIB};

use crate::file::{self, DOCUMENT_LIMIT, Encoding};
use crate::native::keys::Key;
use crate::table::{self, Row};
use crate::workbook;

const SPEC: Key = &["spec", "spec id", "规格"];
const CASE: Key = &["case", "case id", "用例", "用例编号"];
const OUTPUT: Key = &["output", "response", "输出", "模型输出"];
const FINISH: Key = &["finish reason", "stop reason"];

/// A reply, or a folder of named files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<OutputFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputFile {
    /// Relative to the output's folder.
    pub name: String,
    /// A workbook is held as Markdown, a section a sheet; a picture or the like has no text.
    pub text: Option<String>,
}

/// What was sent and what came back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub prompt: String,
    pub output: Output,
}

/// An output, with the spec and case that its row or path names.
#[derive(Clone, Debug)]
pub struct Saved {
    pub spec: Option<String>,
    pub case: Option<String>,
    pub output: Output,
    /// Why the reply ended, if the row says.
    pub finish_reason: Option<String>,
    pub path: PathBuf,
    pub line: Option<u32>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, files: Vec::new() }
    }
}

impl Output {
    /// One file, or a folder of them.
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        if !path.is_dir() {
            return file_text(path, encoding).map(Self::from);
        }
        Self::of_files(path, &entries(path)?, encoding)
    }

    /// Some of the files and folders in `folder`.
    pub fn of_files(folder: &Path, entries: &[PathBuf], encoding: Encoding) -> Result<Self, Problem> {
        let mut files = Vec::new();
        let mut size = 0;
        for file in files_below(entries)? {
            let text = if is_opaque(&file) { None } else { Some(file_text(&file, encoding)?) };
            size += text.as_ref().map_or(0, String::len) as u64;
            if size > DOCUMENT_LIMIT {
                return Err(too_large(folder));
            }
            files.push(OutputFile { name: text::slashed(file.strip_prefix(folder).unwrap_or(&file)), text });
        }
        Ok(Self { text: String::new(), files })
    }

    /// All of it as one text.
    pub fn whole(&self) -> Cow<'_, str> {
        if self.files.is_empty() {
            return Cow::Borrowed(&self.text);
        }
        let texts =
            std::iter::once(self.text.as_str()).chain(self.files.iter().filter_map(|file| file.text.as_deref()));
        Cow::Owned(texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }
}

fn is_opaque(file: &Path) -> bool {
    const OPAQUE: &str = "png jpg jpeg gif webp bmp ico tif tiff heic pdf doc docx ppt pptx xls wps et dps odt ods \
        zip gz 7z mp3 mp4 wav mov ttf otf woff woff2 parquet sqlite db pyc";
    let extension = text::extension(file);
    OPAQUE.split(' ').any(|opaque| opaque == extension)
}

fn too_large(path: &Path) -> Problem {
    Problem::new(path, format!("this output is larger than the limit of {} MiB", DOCUMENT_LIMIT / MIB))
}

fn file_text(path: &Path, encoding: Encoding) -> Result<String, Problem> {
    if is_opaque(path) {
        return Err(Problem::new(path, "is a kind of file whose text cannot be read")
            .help("save it as Markdown, plain text or .xlsx"));
    }
    if !workbook::EXTENSIONS.contains(&text::extension(path).as_str()) {
        // With a NUL between its letters, any text would pass a check that forbids a word.
        let not_text = || Problem::new(path, "has NUL bytes, as UTF-16 without a mark does").help("save it as UTF-8");
        let text = file::read(path, encoding, DOCUMENT_LIMIT)?;
        return if text.contains('\0') { Err(not_text()) } else { Ok(text) };
    }
    let sheets: Vec<_> = workbook::read(path)?.iter().map(workbook::Sheet::to_markdown).collect();
    Some(sheets.join("\n")).filter(|text| text.len() as u64 <= DOCUMENT_LIMIT).ok_or_else(|| too_large(path))
}

/// In name order, without hidden files, Office's lock files, or links, which could lead anywhere.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let listed = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listed = listed.map_err(|error| Problem::new(folder, format!("cannot be read: {error}")))?;
    listed.retain(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_litter = name.starts_with('.') || name.starts_with("~$") || name == "thumbs.db" || name == "desktop.ini";
        !is_litter && entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir())
    });
    listed.sort_by_key(std::fs::DirEntry::file_name);
    Ok(listed.iter().map(std::fs::DirEntry::path).collect())
}

fn files_below(listed: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let below = |entry: &PathBuf| if entry.is_dir() { files_below(&entries(entry)?) } else { Ok(vec![entry.clone()]) };
    Ok(listed.iter().map(below).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The rows of a table of saved outputs, each good or not on its own.
pub fn read_saved(path: &Path, encoding: Encoding) -> Result<Vec<Result<Saved, Problem>>, Problem> {
    let no_output = |row: &Row, what: &str| {
        let others: Vec<_> = row.cells.iter().map(|(name, _)| name.as_str()).collect();
        Problem::new(path, format!("{what} has no `output`"))
            .help(format!("a row has `spec`, `case` and `output`; this one has: {}", others.join(", ")))
    };
    let rows = table::read(path, encoding, &[OUTPUT, CASE, SPEC])?;
    if let Some(first) = rows.iter().flatten().next()
        && rows.iter().flatten().all(|row| row.position(OUTPUT).is_none())
    {
        return Err(no_output(first, "this table"));
    }
    let saved = |mut row: Row| {
        let Some(output) = row.take(OUTPUT).map(table::cell_text) else {
            return Err(no_output(&row, "this row").on_line(row.line));
        };
        if output.len() as u64 > DOCUMENT_LIMIT {
            return Err(too_large(path).on_line(row.line));
        }
        Ok(Saved {
            spec: row.take_label(SPEC),
            case: row.take_label(CASE),
            output: output.into(),
            finish_reason: row.take_label(FINISH),
            path: path.into(),
            line: Some(row.line),
        })
    };
    Ok(rows.into_iter().map(|row| saved(row?)).collect())
}
