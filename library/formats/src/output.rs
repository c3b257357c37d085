//! Reading the outputs that people have saved, as files or folders. `log` reads those in tables.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use specprobe_messages::tr;
use specprobe_types::text::{self, MIB};
use specprobe_types::{OutputFile, Problem, Sample};

use crate::ending::Ending;
use crate::file::{self, DOCUMENT_LIMIT, Encoding};
use crate::table::Row;
use crate::workbook;

/// A saved output, with whatever its row or path says about its case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedOutput {
    pub spec: Option<String>,
    pub case: Option<String>,
    /// The row's `id`, which may identify a case or only a request.
    pub id: Option<String>,
    /// The user's own question, if the sample's input wraps it in a prompt or lacks it.
    pub question: Option<String>,
    pub sample: Sample,
    pub ending: Ending,
    /// Whether this is the record of a call, and so matches only a case with the same input.
    pub is_logged: bool,
    /// Whether the model was given more than the log holds.
    pub is_partial: bool,
    /// Whether the trace has several conversations and does not say which gave the answer.
    pub is_guessed: bool,
    pub path: PathBuf,
    pub line: Option<u32>,
    /// The other cells of the row, which are kept only for a replay.
    pub rest: Option<Row>,
}

/// Reads one file, or a folder of them.
pub fn read(path: &Path, encoding: Encoding) -> Result<Sample, Problem> {
    if !path.is_dir() {
        return file_text(path, encoding).map(Sample::of_answer);
    }
    read_files(path, &entries(path)?, encoding)
}

/// Reads some of the files and folders in `folder`.
pub fn read_files(folder: &Path, entries: &[PathBuf], encoding: Encoding) -> Result<Sample, Problem> {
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
    Ok(Sample { files, ..Sample::default() })
}

pub(crate) fn is_opaque(file: &Path) -> bool {
    const OPAQUE: &str = "png jpg jpeg gif webp bmp ico tif tiff heic pdf doc docx ppt pptx xls wps et dps odt ods \
        zip gz 7z mp3 mp4 wav mov ttf otf woff woff2 parquet sqlite db pyc";
    let extension = text::extension(file);
    OPAQUE.split(' ').any(|opaque| opaque == extension)
}

pub(crate) fn too_large(path: &Path) -> Problem {
    Problem::new(path, tr!(output_too_large, limit = DOCUMENT_LIMIT / MIB))
}

pub(crate) fn file_text(path: &Path, encoding: Encoding) -> Result<String, Problem> {
    if is_opaque(path) {
        return Err(Problem::new(path, tr!(output_not_text)).help(tr!(output_not_text_help)));
    }
    if !workbook::EXTENSIONS.contains(&text::extension(path).as_str()) {
        // With a NUL between its letters, as in misread UTF-16, any text would pass a check that forbids a word.
        let not_text = || Problem::new(path, tr!(output_has_nul)).help(tr!(output_has_nul_help));
        let text = file::read(path, encoding, DOCUMENT_LIMIT)?;
        return if text.contains('\0') { Err(not_text()) } else { Ok(text) };
    }
    let sheets: Vec<_> = workbook::read(path)?.iter().map(workbook::Sheet::to_markdown).collect();
    Some(sheets.join("\n")).filter(|text| text.len() as u64 <= DOCUMENT_LIMIT).ok_or_else(|| too_large(path))
}

/// Lists a folder in name order, without hidden files, Office's lock files, or links, which could lead anywhere.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let listed = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listed = listed.map_err(|error| file::unreadable(folder, &error))?;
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

/// A batch of saved outputs, each of which may fail independently. An outer `Err` applies to the whole table, and
/// invalidates the earlier batches.
pub type Batch = Result<Vec<Result<SavedOutput, Problem>>, Problem>;
