//! Reads any supported file as lines of text cells. The format is detected from the content, never
//! from the file's name.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use calamine::{
    Data, Error, OdsError, Reader, SheetType, SheetVisible, Sheets, XlsError, Xlsx, XlsxError,
    open_workbook,
};

use crate::{
    MAX_COLUMNS, MAX_FILE_BYTES, MAX_INFLATED_BYTES, Unreadable,
    delimited::{Delimited, SEPARATORS},
    line::{Line, Sink},
};

/// A spreadsheet's numbers are exact only below this value.
const EXACT_BELOW: f64 = 1e15;

pub enum ListFile {
    Text(Delimited),
    Sheets(Box<Sheets<BufReader<File>>>, Vec<String>),
}

impl ListFile {
    pub fn open(path: &Path, country: &str) -> Result<Self, Unreadable> {
        let (file, mut magic) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(Unreadable::FileTooLarge { megabytes: MAX_FILE_BYTES >> 20 });
        }
        (&file).take(4).read_to_end(&mut magic)?;
        let sheets = match &magic[..] {
            b"PK\x03\x04" => open_zipped(path, file)?,
            // An encrypted xlsx comes in the same container as an old xls.
            b"\xD0\xCF\x11\xE0" => match open_workbook::<Xlsx<_>, _>(path) {
                Err(XlsxError::Password) => return Err(Unreadable::Password),
                _ => Sheets::Xls(open_workbook(path).map_err(unreadable::<XlsError>)?),
            },
            b"%PDF" => return Err(Unreadable::NotAList),
            _ => return Delimited::open(path, country).map(Self::Text),
        };
        let shown = sheets.sheets_metadata().iter();
        let shown =
            shown.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
        let names = shown.map(|sheet| sheet.name.clone()).collect();
        Ok(Self::Sheets(Box::new(sheets), names))
    }

    pub fn sheet_names(&self) -> &[String] {
        if let Self::Sheets(_, names) = self { names } else { &[] }
    }

    /// Counts the ways to read the file: one for each sheet, or for text, one for each separator.
    pub fn readings(&self) -> usize {
        if let Self::Sheets(_, names) = self { names.len() } else { SEPARATORS.len() }
    }

    /// Passes each line to `sink`, leaving out empty lines and the empty cells at a line's end.
    pub fn each_line(&mut self, reading: usize, sink: Sink) -> Result<(), Unreadable> {
        let sink = &mut |mut line: Line| {
            while line.cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
            if line.cells.is_empty() { Ok(true) } else { sink(line) }
        };
        let (sheets, name) = match self {
            Self::Text(text) => return text.each_line(SEPARATORS[reading], sink),
            Self::Sheets(sheets, names) => (&mut **sheets, &names[reading]),
        };
        // Only xlsx can be streamed.
        if let Sheets::Xlsx(xlsx) = sheets {
            let mut reader = xlsx.worksheet_cells_reader(name).map_err(unreadable)?;
            let cells = std::iter::from_fn(|| reader.next_cell().map_err(unreadable).transpose());
            return gather(
                cells.map(|c| c.map(|c| (c.get_position(), text(c.get_value().clone().into())))),
                sink,
            );
        }
        let range = sheets.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        let cell = |(row, column, data): (usize, usize, &Data)| {
            Ok(((top + row as u32, left + column as u32), text(data.clone())))
        };
        gather(range.used_cells().map(cell), sink)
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
        if column >= MAX_COLUMNS {
            return Err(Unreadable::RowTooLarge { row: number });
        }
        line.cells.resize(line.cells.len().max(column + 1), String::new());
        line.cells[column] = text;
    }
    sink(line).map(drop)
}

fn text(data: Data) -> String {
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
