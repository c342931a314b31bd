//! Reads a list from top to bottom. Each row yields a recipient who has not appeared before, or a
//! fault.

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    path::Path,
};

use dibs_domain::text;
use serde::{Deserialize, Serialize};

use crate::{
    Fault, MAX_INFLATED_BYTES, MAX_ROW_BYTES, MAX_ROWS, Recipient, Unreadable,
    book::ListFile,
    columns::{self, Layout},
    line::Line,
    recipient::Country,
};

/// The layout is detected from this many lines at the top.
const HEAD_LINES: usize = 100;
const MAX_SHEETS_TRIED: usize = 50;
const MAX_HEADING_CHARS: usize = 200;

/// The sheet and the column that the merchant picked, if any. Both count from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub sheet: Option<usize>,
    pub column: Option<usize>,
}

/// Describes the sheets, headings and recipient columns that were found in a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DetectedLayout {
    /// The names of the sheets. A text file has none.
    pub sheets: Vec<String>,
    pub sheet: usize,
    /// The other sheets that also hold a list. They are not read.
    pub other_lists: Vec<usize>,
    /// The columns' headings, which are empty strings if the sheet has no header.
    pub headings: Vec<String>,
    /// The recipient columns, in the order in which they are tried.
    pub columns: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The row number, as a spreadsheet shows it.
    pub number: u32,
    pub cells: Vec<String>,
    /// The index of the cell that the recipient was read from.
    pub column: usize,
    pub recipient: Result<Recipient, Fault>,
}

impl Row {
    pub fn value(&self) -> &str {
        self.cells.get(self.column).map_or("", |cell| cell.trim())
    }
}

/// Reads a list, and passes each row to `take`. It fills in `survey` even when the file is then
/// refused, so that the merchant can pick a sheet or a column. A hostile file can use any amount of
/// memory: run this in a process that has a limit.
pub fn read(
    path: &Path,
    country: &str,
    choice: &Choice,
    survey: &mut DetectedLayout,
    mut take: impl FnMut(Row),
) -> Result<(), Unreadable> {
    let mut book = ListFile::open(path, country)?;
    let country: Country = country.to_uppercase().parse().ok();
    survey.sheets = book.sheet_names().to_vec();
    let ((reading, layout), others) = best_reading(&mut book, choice, country)?;
    survey.other_lists = others.iter().map(|(sheet, _)| *sheet).collect();
    survey.sheet = if survey.sheets.is_empty() { 0 } else { reading };
    survey.headings =
        layout.headings.iter().map(|h| h.chars().take(MAX_HEADING_CHARS).collect()).collect();
    // Sheets with the same headings may be one list that ran on, and sending half of it would pass
    // unnoticed.
    if let Some((twin, _)) = others.iter().find(|(_, other)| other.headings == layout.headings) {
        let [first, second] = [reading, *twin].map(|sheet| survey.sheets[sheet].clone());
        return Err(Unreadable::AmbiguousSheets { first, second });
    }
    let columns = layout.columns?;
    survey.columns = columns.iter().map(|(column, _)| *column).collect();

    let (mut seen, mut rows, mut all_bytes) = (Seen::default(), 0, 0);
    book.each_line(reading, &mut |line| {
        if line.number <= layout.last_heading_row {
            return Ok(true);
        }
        let bytes = line.cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
        (rows, all_bytes) = (rows + 1, all_bytes + bytes as u64);
        match () {
            () if rows > MAX_ROWS => return Err(Unreadable::TooManyRows { max: MAX_ROWS }),
            () if bytes > MAX_ROW_BYTES => {
                return Err(Unreadable::RowTooLarge { row: line.number });
            }
            () if all_bytes > MAX_INFLATED_BYTES => return Err(Unreadable::INFLATES),
            () => {}
        }
        if line.cells.len() > survey.headings.len() {
            survey.headings.resize(line.cells.len(), String::new());
        }
        let filled = columns.iter().find(|(column, _)| text::filled(line.cell(*column)).is_some());
        let recipient = filled
            .ok_or(Fault::Blank)
            .and_then(|(column, kind)| kind.read(line.cell(*column), country));
        let recipient = recipient.and_then(|recipient| seen.once(recipient, line.number));
        take(Row {
            number: line.number,
            column: filled.unwrap_or(&columns[0]).0,
            cells: line.cells,
            recipient,
        });
        Ok(true)
    })?;
    if rows == 0 { Err(Unreadable::Empty) } else { Ok(()) }
}

/// The index of a sheet or a separator, with the layout that it gives.
type Reading = (usize, Layout);

/// Chooses how to read a file: the first sheet that looks most like a list, or for text, the
/// separator that makes sense of the most rows. Also returns the other sheets that hold a list.
fn best_reading(
    book: &mut ListFile,
    choice: &Choice,
    country: Country,
) -> Result<(Reading, Vec<Reading>), Unreadable> {
    let is_text = matches!(book, ListFile::Text(_));
    let readings = match choice.sheet.filter(|_| !is_text) {
        Some(sheet) if sheet >= book.readings() => return Err(Unreadable::NoSuchSheet),
        Some(sheet) => sheet..sheet + 1,
        None => 0..book.readings().min(MAX_SHEETS_TRIED),
    };
    let (mut found, mut first_error) = (Vec::new(), None);
    for reading in readings {
        let mut head: Vec<Line> = Vec::new();
        let outcome = book.each_line(reading, &mut |line| {
            head.push(line);
            Ok(head.len() < HEAD_LINES)
        });
        // A fault further down is met again, and reported, when the list is read in full.
        first_error = first_error.or(outcome.err());
        if !head.is_empty() {
            found.push((reading, columns::find(&head, None, country), head));
        }
    }
    let merit = |layout: &Layout| {
        let is_list = layout.recognised > 0
            || matches!(layout.columns, Err(Unreadable::AmbiguousColumns { .. }));
        let fit = is_text.then_some((layout.recognised, layout.headings.len()));
        (is_list, layout.is_named_by_header, fit)
    };
    found.sort_by_key(|(_, layout, _)| Reverse(merit(layout)));
    let mut found = found.into_iter();
    match (found.next(), first_error) {
        (Some((_, Layout { columns: Err(Unreadable::NoColumn), .. }, _)) | None, Some(error)) => {
            Err(error)
        }
        (Some((reading, _, head)), _) => {
            let others = found.filter(|(_, layout, _)| !is_text && layout.recognised > 0);
            let others = others.map(|(sheet, layout, _)| (sheet, layout)).collect();
            Ok(((reading, columns::find(&head, choice.column, country)), others))
        }
        (None, None) => Err(Unreadable::Empty),
    }
}

/// Detects duplicate recipients. It keeps a keyed 96-bit hash of each, so that five million take
/// little memory. The odds that two of them collide are below one in 10^15.
#[derive(Default)]
struct Seen {
    keys: [RandomState; 2],
    first_rows: HashMap<[u32; 3], u32>,
}

impl Seen {
    fn once(&mut self, recipient: Recipient, row: u32) -> Result<Recipient, Fault> {
        let [a, b] = self.keys.each_ref().map(|key| key.hash_one(&recipient));
        match *self.first_rows.entry([a as u32, (a >> 32) as u32, b as u32]).or_insert(row) {
            first_row if first_row == row => Ok(recipient),
            first_row => Err(Fault::Duplicate { first_row }),
        }
    }
}
