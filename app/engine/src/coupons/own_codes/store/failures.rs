//! The SQL for the rows of an upload that were skipped.

use dibs_domain::{id::OwnCodeUploadId, own_code::Fault};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use dibs_lists::codes::CodeRow;
use sqlx::{Row, mysql::MySqlRow};

use super::uploads::LockedUpload;

/// The rows are kept for this many days after their upload, as [`SWEEP`] also says.
pub const KEPT_DAYS: u32 = 30;
pub const SWEEP: &str = "DELETE FROM own_code_failures \
    WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 30 DAY ORDER BY created_at LIMIT ?";

#[derive(Clone, Debug)]
pub struct Failure {
    /// The row number, as a spreadsheet shows it.
    pub row: u32,
    pub value: String,
    pub fault: Fault,
}

/// Stores the rows, in deferred statements.
pub fn insert(tx: &mut Tx, upload: &LockedUpload, skipped: &[(&CodeRow, Fault)]) {
    let (id, created_at) = (upload.held_by(tx).id.0, upload.created_at);
    let rows = skipped
        .iter()
        .map(|(row, fault)| (id, row.number, row.code.as_str(), <&str>::from(*fault), created_at));
    let head =
        "INSERT INTO own_code_failures (upload_id, list_row, cell, cause, created_at) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}

pub async fn of_upload(conn: &mut Conn, id: OwnCodeUploadId, page: Page) -> Result<Paged<Failure>> {
    let select = sqlx::query(
        "SELECT * FROM own_code_failures WHERE upload_id = ? AND list_row > ? ORDER BY list_row LIMIT ?",
    );
    let select = select.bind(id.0).bind(page.after.unwrap_or(0)).bind(page.rows());
    page.read(&select.fetch_all(conn).await?, from_row, |failure| failure.row.into())
}

fn from_row(row: &MySqlRow) -> Result<Failure> {
    Ok(Failure {
        row: row.try_get("list_row")?,
        value: row.text("cell")?.to_owned(),
        fault: row.word("cause")?,
    })
}
