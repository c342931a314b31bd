//! Writes a list as a workbook, a page of rows at a time.

use std::sync::Arc;

use dibs_domain::refusal::{Code, Reason};
use dibs_infra::{
    Error, Infra, Result,
    disks::Disks,
    files::{self, Download},
};
use dibs_lists::Workbook;
use tempfile::NamedTempFile;
use tokio::{sync::SemaphorePermit, task::spawn_blocking};

/// The most rows in the export of a filtered list.
pub const MAX_ROWS: usize = 100_000;
/// About the size of the XML around a cell, as it waits in the temporary folder.
const CELL_MARKUP_BYTES: usize = 60;

/// A row's cells: text, which stays text whatever it starts with, and then numbers.
pub type Line = (Vec<String>, Vec<f64>);

/// A workbook under way. Its rows wait in the temporary folder, and each page of them is refused if
/// that has no room for it.
pub struct Export {
    book: Box<Workbook>,
    disks: Arc<Disks>,
    rows: usize,
    max_rows: usize,
    /// The size of its cells' text, which is about the most that the zipped file will take.
    text_bytes: usize,
    _permit: Option<SemaphorePermit<'static>>,
}

impl Export {
    /// Starts a workbook that somebody is waiting for, with one of the node's permits for exports.
    pub fn start(infra: &Infra, headings: Vec<String>, max_rows: usize) -> Result<Self> {
        let permit = files::export_permit(infra)?;
        Ok(Self { max_rows, _permit: Some(permit), ..Self::unlimited(infra, headings)? })
    }

    /// Starts a workbook of any length, with no permit.
    pub fn unlimited(infra: &Infra, headings: Vec<String>) -> Result<Self> {
        let (book, disks) = (Box::new(Workbook::new(headings)?), infra.disks.clone());
        Ok(Self { book, disks, rows: 0, max_rows: usize::MAX, text_bytes: 0, _permit: None })
    }

    /// Adds rows, or refuses if they are too many: a workbook that was cut short would pass for whole.
    pub async fn append(mut self, lines: Vec<Line>) -> Result<Self> {
        self.rows += lines.len();
        if self.rows > self.max_rows {
            let reason = Reason::ExportTooLong { max: self.max_rows as i64 };
            return Err(Code::Invalid.because(reason).into());
        }
        let text_bytes: usize = lines.iter().flat_map(|(texts, _)| texts).map(String::len).sum();
        let cells: usize = lines.iter().map(|(texts, numbers)| texts.len() + numbers.len()).sum();
        self.disks.require_temporary((text_bytes + cells * CELL_MARKUP_BYTES) as u64)?;
        self.text_bytes += text_bytes;
        let write = move || -> Result<Self> {
            lines.iter().try_for_each(|(texts, numbers)| self.book.push_with(texts, numbers))?;
            Ok(self)
        };
        spawn_blocking(write).await.map_err(Error::failed)?
    }

    /// Zips the workbook into a temporary file.
    pub async fn save(self) -> Result<NamedTempFile> {
        self.disks.require_temporary(self.text_bytes as u64)?;
        let (book, file) = (self.book, NamedTempFile::new()?);
        let save = move || book.save(file.path()).map(|()| file);
        Ok(spawn_blocking(save).await.map_err(Error::failed)??)
    }

    pub async fn finish(self) -> Result<Download> {
        files::from_disk(self.save().await?.into_file())
    }
}
