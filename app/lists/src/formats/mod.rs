//! Reads any supported file as lines of text cells. The format is detected from the content, never
//! from the file's name.

mod delimited;
mod hidden;
mod html;
mod pasted;
mod text_file;
mod workbook;
mod xml;
mod xml2003;

use std::{fs::File, io::Read, path::Path};

use self::{delimited::SEPARATORS, text_file::TextFile, workbook::WorkbookFile};
use crate::{
    MAX_FILE_BYTES, Unreadable,
    line::{HiddenRows, Line, Sheet, Sink},
};

pub enum ListFile {
    Delimited(TextFile),
    Workbook(Box<WorkbookFile>),
    /// The tables of a web page, the sheets of an XML 2003 workbook, or pasted addresses.
    Parsed(Vec<Sheet>),
}

impl ListFile {
    pub fn open(path: &Path, country: &str) -> Result<Self, Unreadable> {
        let (file, mut magic) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(Unreadable::FileTooLarge { megabytes: MAX_FILE_BYTES >> 20 });
        }
        (&file).take(4).read_to_end(&mut magic)?;
        let workbook = match &magic[..] {
            b"PK\x03\x04" => WorkbookFile::zipped(path, file)?,
            b"\xD0\xCF\x11\xE0" => WorkbookFile::compound(path)?,
            b"%PDF" => return Err(Unreadable::NotAList),
            _ => return Self::of_text(TextFile::open(path, country)?),
        };
        Ok(Self::Workbook(Box::new(workbook)))
    }

    fn of_text(file: TextFile) -> Result<Self, Unreadable> {
        let start = file.start()?.to_lowercase();
        let has_tag = |tags: [&str; 2]| {
            start.trim_start().starts_with('<') && tags.iter().any(|tag| start.contains(tag))
        };
        let sheets = if has_tag(["<workbook", "<ss:workbook"]) {
            xml2003::sheets(&file.whole()?)?
        } else if has_tag(["<html", "<table"]) {
            html::tables(&file.whole()?)?
        } else if pasted::is_pasted(&start) {
            vec![pasted::sheet(&file.whole()?)]
        } else {
            return Ok(Self::Delimited(file));
        };
        Ok(Self::Parsed(sheets))
    }

    /// Returns the names of the sheets. Delimited and pasted text have none.
    pub fn sheet_names(&self) -> Vec<String> {
        match self {
            Self::Delimited(_) => Vec::new(),
            Self::Workbook(workbook) => workbook.names.clone(),
            Self::Parsed(sheets) if sheets.len() == 1 && sheets[0].name.is_empty() => Vec::new(),
            Self::Parsed(sheets) => sheets.iter().map(|sheet| sheet.name.clone()).collect(),
        }
    }

    /// Counts the ways to read the file: one for each sheet, or for text, one for each separator.
    pub fn readings(&self) -> usize {
        match self {
            Self::Delimited(_) => SEPARATORS.len(),
            Self::Workbook(workbook) => workbook.names.len(),
            Self::Parsed(sheets) => sheets.len(),
        }
    }

    /// Passes each line to `sink`, leaving out empty lines and the empty cells at a line's end.
    pub fn each_line(&mut self, reading: usize, sink: Sink) -> Result<(), Unreadable> {
        let sink = &mut |mut line: Line| {
            while line.cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
            if line.cells.is_empty() { Ok(true) } else { sink(line) }
        };
        match self {
            Self::Delimited(file) => delimited::each_line(file, SEPARATORS[reading], sink),
            Self::Workbook(workbook) => workbook.each_line(reading, sink),
            Self::Parsed(sheets) => {
                for line in &sheets[reading].lines {
                    if !sink(line.clone())? {
                        break;
                    }
                }
                Ok(())
            }
        }
    }

    pub fn hidden_rows(&self, reading: usize) -> Result<HiddenRows, Unreadable> {
        match self {
            Self::Delimited(_) => Ok(HiddenRows::default()),
            Self::Workbook(workbook) => workbook.hidden_rows(reading),
            Self::Parsed(sheets) => Ok(sheets[reading].hidden.clone()),
        }
    }
}
