//! Writes a list as a workbook, a page of rows at a time.

use dibs_domain::refusal::{Code, Reason};
use dibs_infra::{
    Error, Result,
    files::{self, Download},
};
use dibs_lists::Workbook;
use tokio::{sync::SemaphorePermit, task::spawn_blocking};

/// The most rows in the export of a filtered list.
pub const MAX_ROWS: usize = 100_000;

/// A row's cells: text, which stays text whatever it starts with, and then numbers.
pub type Line = (Vec<String>, Vec<f64>);

/// A workbook under way, which holds one of the node's permits for exports.
pub struct Export {
    book: Box<Workbook>,
    rows: usize,
    max_rows: usize,
    permit: SemaphorePermit<'static>,
}

impl Export {
    pub fn start(headings: Vec<String>, max_rows: usize) -> Result<Self> {
        let permit = files::export_permit()?;
        let book = Box::new(Workbook::new(headings).map_err(Error::failed)?);
        Ok(Self { book, rows: 0, max_rows, permit })
    }

    /// Adds rows, or refuses if they are too many: a workbook that was cut short would pass for whole.
    pub async fn append(self, lines: Vec<Line>) -> Result<Self> {
        let (mut book, rows) = (self.book, self.rows + lines.len());
        if rows > self.max_rows {
            let reason = Reason::ExportTooLong { max: self.max_rows as i64 };
            return Err(Code::Invalid.because(reason).into());
        }
        let write = move || {
            lines
                .iter()
                .try_for_each(|(cells, numbers)| book.push_with(cells, numbers))
                .map(|()| book)
        };
        let book = spawn_blocking(write).await.map_err(Error::failed)?.map_err(Error::failed)?;
        Ok(Self { book, rows, max_rows: self.max_rows, permit: self.permit })
    }

    pub async fn finish(self) -> Result<Download> {
        let (book, file) = (self.book, tempfile::NamedTempFile::new()?);
        let save = move || book.save(file.path()).map(|()| file);
        let file = spawn_blocking(save).await.map_err(Error::failed)?.map_err(Error::failed)?;
        files::from_disk(file.into_file())
    }
}
