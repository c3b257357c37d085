//! Excel workbooks as grids of text.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;
use specprobe_types::text::MIB;

use crate::file::{self, TABLE_LIMIT};
use crate::table::grid::{self, Cells};

pub const EXTENSIONS: [&str; 2] = ["xlsx", "xlsm"];
/// The size limit for the unpacked archive, and separately for its grids, counting empty cells and every use of a
/// shared string.
const EXPANSION_LIMIT: u64 = 256 * MIB;

pub struct Sheet {
    pub name: String,
    /// The non-blank rows.
    pub rows: Vec<Cells>,
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Reads the visible sheets, with cells as a spreadsheet program shows them.
pub fn read(path: &Path) -> Result<Vec<Sheet>, Problem> {
    let bytes = file::read_bytes(path, TABLE_LIMIT)?;
    sheets(&bytes).map_err(|error| {
        let cause = error.downcast::<UiText>().map_or_else(UiText::verbatim, |ours| *ours);
        let problem = Problem::new(path, tr!(workbook_unreadable, cause));
        let is_archive = bytes.starts_with(b"PK");
        if is_archive { problem } else { problem.help(tr!(workbook_unreadable_help)) }
    })
}

fn too_large() -> Box<dyn std::error::Error> {
    tr!(workbook_too_large, mib = EXPANSION_LIMIT / MIB).into()
}

fn sheets(bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    if unpacks_past_limit(bytes)? {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let mut grid = Grid::default();
    let read = |sheet: calamine::Sheet| {
        grid.fill(&mut workbook, &sheet.name)?;
        Ok(Sheet { name: sheet.name, rows: grid.take_rows() })
    };
    listed.into_iter().map(read).collect()
}

/// A sheet's cells. It is filled cell by cell, since a range would allocate the whole rectangle around two distant
/// cells.
#[derive(Default)]
struct Grid {
    rows: BTreeMap<u32, Vec<String>>,
    width: usize,
    /// The bytes of all the text so far, and of the earlier sheets' grids.
    expanded: u64,
}

impl Grid {
    fn fill(&mut self, workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Fallible<()> {
        // A formula that a script wrote has no value until a spreadsheet program opens it, but its cell is not empty.
        let mut formulas = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = formulas.next_formula()? {
            if !cell.get_value().is_empty() {
                self.set(cell.get_position(), format!("={}", cell.get_value()))?;
            }
        }
        drop(formulas);
        let mut values = workbook.worksheet_cells_reader(sheet)?;
        while let Some((cell, style)) = values.next_cell_with_style_id()? {
            let format = values.styles().get(style).and_then(|style| style.number_format.as_ref());
            if *cell.get_value() != DataRef::Empty {
                self.set(cell.get_position(), shown(cell.get_value(), format.map_or("", |it| &it.format_code)))?;
            }
        }
        drop(values);
        // A vertically merged cell applies to each of its rows.
        for merged in workbook.merge_cells_by_sheet_name(sheet)? {
            let (top, column) = merged.start;
            let text = self.rows.get(&top).and_then(|cells| cells.get(column as usize)).cloned().unwrap_or_default();
            let rows: Vec<_> = self.rows.range(top..=merged.end.0.max(top)).skip(1).map(|(&row, _)| row).collect();
            // Regions may overlap, so the work counts even where it adds no text.
            self.expanded += (rows.len() * size_of::<String>()) as u64;
            rows.into_iter().try_for_each(|row| self.set((row, column), text.clone()))?;
        }
        Ok(())
    }

    fn set(&mut self, (row, column): (u32, u32), text: String) -> Fallible<()> {
        self.width = self.width.max(column as usize + 1);
        self.expanded += text.len() as u64;
        self.rows.entry(row).or_default();
        if self.expanded + self.size() > EXPANSION_LIMIT {
            return Err(too_large());
        }
        let cells = self.rows.entry(row).or_default();
        cells.resize(self.width, String::new());
        cells[column as usize] = text;
        Ok(())
    }

    fn size(&self) -> u64 {
        self.rows.len() as u64 * (self.width * size_of::<String>()) as u64
    }

    fn take_rows(&mut self) -> Vec<Cells> {
        self.expanded += self.size();
        let (rows, width) = (std::mem::take(&mut self.rows), std::mem::take(&mut self.width));
        let numbered = |(row, mut cells): (u32, Vec<String>)| {
            cells.resize(width, String::new());
            (row.saturating_add(1), cells)
        };
        rows.into_iter().filter(|(_, cells)| !grid::is_blank(cells)).map(numbered).collect()
    }
}

/// Returns whether an archive unpacks to more than the limit. It is really unpacked, since declared sizes can be false.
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

/// Formats a cell as text. A number's `format` is applied only where it changes the meaning: a percent sign, or the
/// leading zeros of an id such as `01`.
fn shown(cell: &DataRef, format: &str) -> String {
    // A spreadsheet shows 15 digits, which makes 0.1 + 0.2 come to 0.3.
    let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
    match *cell {
        DataRef::Float(number) if format.ends_with("0%") => format!("{}%", rounded(number * 100.0)),
        DataRef::Float(number) if format.bytes().all(|b| b == b'0') => {
            format!("{:01$}", rounded(number), format.len().min(20))
        }
        DataRef::Float(number) => rounded(number).to_string(),
        DataRef::DateTime(moment) => shown_time(moment),
        _ => calamine::Data::from(cell.clone()).to_string(),
    }
}

fn shown_time(moment: ExcelDateTime) -> String {
    let clock = |seconds: u64| format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return format!("{}{}", if moment.as_f64() < 0.0 { "-" } else { "" }, clock(seconds));
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second) {
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
    }
}

impl Sheet {
    /// Renders the sheet as a Markdown section with a table, so that checks and judges read it like a report.
    pub fn to_markdown(&self) -> String {
        let escape = |cell: &String| -> String {
            let escaped = |c: char| match c {
                '\n' | '\r' => " ".into(),
                '\\' | '|' | '*' | '_' | '`' | '<' | '[' | '~' | '&' => format!("\\{c}"),
                other => other.to_string(),
            };
            cell.trim().chars().map(escaped).collect()
        };
        let (titles, rows) = self.rows.split_at(grid::header(&self.rows, &|_| false));
        let mut markdown = format!("## {}\n\n", escape(&self.name));
        for (_, cells) in titles {
            markdown += &format!("{}\n\n", escape(&cells.join(" ")));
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
