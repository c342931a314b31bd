//! Reads the sheets of an xlsx, xls or ods file as lines of text cells.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use calamine::{
    Data, Error, OdsError, Reader, SheetType, SheetVisible, Sheets, XlsError, Xlsx, XlsxError,
    open_workbook,
};

use super::hidden;
use crate::{
    MAX_INFLATED_BYTES, Unreadable,
    line::{HiddenRows, Line, Sink},
};

/// A spreadsheet's numbers are exact only below this value.
const EXACT_BELOW: f64 = 1e15;

pub struct WorkbookFile {
    path: PathBuf,
    sheets: Sheets<BufReader<File>>,
    /// The names of the worksheets that are not hidden.
    pub names: Vec<String>,
}

impl WorkbookFile {
    /// Opens an xlsx or ods file.
    pub fn zipped(path: &Path, file: File) -> Result<Self, Unreadable> {
        Ok(Self::new(path, open_zipped(path, file)?))
    }

    /// Opens an old xls file. An encrypted xlsx comes in the same container.
    pub fn compound(path: &Path) -> Result<Self, Unreadable> {
        if let Err(XlsxError::Password) = open_workbook::<Xlsx<_>, _>(path) {
            return Err(Unreadable::Password);
        }
        Ok(Self::new(path, Sheets::Xls(open_workbook(path).map_err(unreadable::<XlsError>)?)))
    }

    fn new(path: &Path, sheets: Sheets<BufReader<File>>) -> Self {
        let shown = sheets.sheets_metadata().iter();
        let shown =
            shown.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
        let names = shown.map(|sheet| sheet.name.clone()).collect();
        Self { path: path.to_owned(), sheets, names }
    }

    pub fn each_line(&mut self, sheet: usize, sink: Sink) -> Result<(), Unreadable> {
        let name = &self.names[sheet];
        // Only xlsx can be streamed.
        if let Sheets::Xlsx(xlsx) = &mut self.sheets {
            let mut reader = xlsx.worksheet_cells_reader(name).map_err(unreadable)?;
            let cells = std::iter::from_fn(|| reader.next_cell().map_err(unreadable).transpose());
            return gather(
                cells.map(|c| c.map(|c| (c.get_position(), text(c.get_value().clone().into())))),
                sink,
            );
        }
        let range = self.sheets.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        let cell = |(row, column, data): (usize, usize, &Data)| {
            Ok(((top + row as u32, left + column as u32), text(data.clone())))
        };
        gather(range.used_cells().map(cell), sink)
    }

    pub fn hidden_rows(&self, sheet: usize) -> Result<HiddenRows, Unreadable> {
        let all = self.sheets.sheets_metadata();
        let position = all.iter().position(|one| one.name == self.names[sheet]).unwrap_or(sheet);
        let file = BufReader::new(File::open(&self.path)?);
        match self.sheets {
            Sheets::Xls(_) => Ok(hidden::in_xls(file, position)?),
            Sheets::Ods(_) => hidden::in_ods(file, position),
            _ => hidden::in_xlsx(file, position),
        }
    }
}

fn open_zipped(path: &Path, file: File) -> Result<Sheets<BufReader<File>>, Unreadable> {
    let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(Unreadable::broken)?;
    // `decompressed_size` gives up on a zip that was written as a stream.
    let sizes = (0..zip.len()).filter_map(|index| Some(zip.by_index_raw(index).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > MAX_INFLATED_BYTES {
        return Err(Unreadable::INFLATES);
    }
    let has = |name| zip.index_for_name(name).is_some();
    if has("mimetype") {
        open_workbook(path).map(Sheets::Ods).map_err(unreadable::<OdsError>)
    } else if has("[Content_Types].xml") && !has("word/document.xml") && !has("xl/workbook.bin") {
        open_workbook(path).map(Sheets::Xlsx).map_err(unreadable::<XlsxError>)
    } else {
        Err(Unreadable::NotAList)
    }
}

/// Joins cells, which come in reading order with their row and column, into lines.
fn gather(
    cells: impl Iterator<Item = Result<((u32, u32), String), Unreadable>>,
    sink: Sink,
) -> Result<(), Unreadable> {
    let mut line = Line { number: 0, cells: Vec::new() };
    for cell in cells {
        let ((row, column), text) = cell?;
        let (number, column) = (row.saturating_add(1), column as usize);
        if text.is_empty() {
            continue;
        }
        if number != line.number
            && !sink(std::mem::replace(&mut line, Line { number, cells: Vec::new() }))?
        {
            return Ok(());
        }
        *line.cell_mut(column)? = text;
    }
    sink(line).map(drop)
}

/// Returns the text that a spreadsheet would show for a cell.
pub fn text(data: Data) -> String {
    match data {
        Data::String(text) => text,
        // Use scientific notation, as the spreadsheet does, to show that the last digits are lost.
        Data::Float(number) if number.abs() >= EXACT_BELOW => format!("{number:E}"),
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, h, m, s, _) => {
                format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}")
            }
        },
        other => other.to_string(),
    }
}

fn unreadable<E: Into<Error>>(error: E) -> Unreadable {
    match error.into() {
        Error::Xls(XlsError::Password)
        | Error::Xlsx(XlsxError::Password)
        | Error::Ods(OdsError::Password) => Unreadable::Password,
        other => Unreadable::broken(other),
    }
}
