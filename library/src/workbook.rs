//! Excel workbooks as grids of text.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx};

use crate::Problem;
use crate::table::{self, Cells};
use crate::text::{self, MIB, TABLE_LIMIT};

pub const EXTENSIONS: [&str; 2] = ["xlsx", "xlsm"];
/// Of the archive's contents, and again of its grids, with their empty cells and every use of a shared string.
const EXPANSION_LIMIT: u64 = 256 * MIB;

pub struct Sheet {
    pub name: String,
    /// Without the blank ones.
    pub rows: Vec<Cells>,
}

pub fn read(path: &Path) -> Result<Vec<Sheet>, Problem> {
    let bytes = text::read_bytes(path, TABLE_LIMIT)?;
    sheets(&bytes).map_err(|error| Problem::new(path, format!("cannot be read as a workbook: {error}")))
}

fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Box<dyn std::error::Error>> {
    let too_large = || format!("it expands past the limit of {} MiB", EXPANSION_LIMIT / MIB).into();
    if unpacks_past_limit(bytes)? {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let (mut sheets, mut expanded) = (Vec::new(), 0);
    let listed = workbook.sheets_metadata().to_vec();
    for sheet in listed.into_iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet) {
        // Cell by cell, since a range would allocate the whole rectangle around two distant cells.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let (mut rows, mut width) = (BTreeMap::<u32, Vec<String>>::new(), 0);
        let grid_size = |height: usize, width: usize| height as u64 * (width * size_of::<String>()) as u64;
        while let Some(cell) = cells.next_cell()? {
            let ((line, column), text) = (cell.get_position(), cell_text(cell.get_value()));
            if text.is_empty() {
                continue;
            }
            width = width.max(column as usize + 1);
            expanded += text.len() as u64;
            if expanded + grid_size(rows.len() + 1, width) > EXPANSION_LIMIT {
                return Err(too_large());
            }
            let row = rows.entry(line.saturating_add(1)).or_default();
            row.resize(width, String::new());
            row[column as usize] = text;
        }
        expanded += grid_size(rows.len(), width);
        rows.retain(|_, cells| !table::is_blank(cells));
        rows.values_mut().for_each(|cells| cells.resize(width, String::new()));
        sheets.push(Sheet { name: sheet.name, rows: rows.into_iter().collect() });
    }
    Ok(sheets)
}

/// Measured by unpacking, since the sizes that an archive states can lie.
fn unpacks_past_limit(bytes: &[u8]) -> zip::result::ZipResult<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    if archive.decompressed_size().is_some_and(|stated| stated > EXPANSION_LIMIT.into()) {
        return Ok(true);
    }
    let mut room = EXPANSION_LIMIT + 1;
    for index in 0..archive.len() {
        room -= io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(room == 0)
}

fn cell_text(cell: &DataRef) -> String {
    match cell {
        DataRef::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

impl Sheet {
    /// A section with a table, so that checks and judges read a workbook as they read a report.
    pub fn to_markdown(&self) -> String {
        let escape = |cell: &String| -> String {
            let escaped = |c: char| match c {
                '\n' | '\r' => " ".into(),
                '\\' | '|' | '*' | '_' | '`' | '<' | '[' | '~' | '&' => format!("\\{c}"),
                other => other.to_string(),
            };
            cell.trim().chars().map(escaped).collect()
        };
        let (titles, rows) = self.rows.split_at(table::header(&self.rows, &[]));
        let mut markdown = format!("## {}\n\n", escape(&self.name));
        for (_, cells) in titles {
            markdown += &format!("{}\n\n", escape(&cells.concat()));
        }
        for (index, (_, cells)) in rows.iter().enumerate() {
            markdown += &format!("| {} |\n", cells.iter().map(escape).collect::<Vec<_>>().join(" | "));
            if index == 0 {
                markdown += &format!("|{}\n", " --- |".repeat(cells.len()));
            }
        }
        markdown
    }
}
