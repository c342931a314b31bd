//! The SQL for the rows that are kept of an uploaded file: its first few, and all that failed.

use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use dibs_lists::{FIRST_ROWS, Row};

/// Only as much of a row is kept as a page or the API shows.
const MAX_CELLS: usize = 20;
const MAX_CELL_CHARS: usize = 255;

/// Stores rows, in deferred statements.
pub fn insert(tx: &mut Tx, reading: u64, rows: &[&Row]) -> Result<()> {
    let mut values = Vec::new();
    for row in rows {
        let shorten = |(at, cell): (usize, &String)| match at < MAX_CELLS || at == row.column {
            true => cell.chars().take(MAX_CELL_CHARS).collect(),
            false => String::new(),
        };
        let cells = row.cells.iter().enumerate().map(shorten).collect();
        let content = serde_json::to_string(&Row { cells, ..Row::clone(row) });
        values.push((reading, row.number, row.recipient.is_err(), content.map_err(Error::failed)?));
    }
    let head = "INSERT INTO member_upload_rows (reading_id, list_row, is_failure, content) VALUES ";
    Sql::defer_insert(tx, head, values, "");
    Ok(())
}

pub async fn first(conn: &mut Conn, reading: u64) -> Result<Vec<Row>> {
    let select = sqlx::query(
        "SELECT content FROM member_upload_rows WHERE reading_id = ? ORDER BY list_row LIMIT ?",
    );
    let rows = select.bind(reading).bind(FIRST_ROWS as u64).fetch_all(conn).await?;
    rows.iter().map(|row| row.json("content")).collect()
}

/// Lists the rows that failed, in the file's own order.
pub async fn failures(conn: &mut Conn, reading: u64, page: Page) -> Result<Paged<Row>> {
    let select = sqlx::query(
        "SELECT content FROM member_upload_rows WHERE reading_id = ? AND list_row > ? AND is_failure \
         ORDER BY list_row LIMIT ?",
    );
    let select = select.bind(reading).bind(page.after.unwrap_or(0)).bind(page.rows());
    let rows = select.fetch_all(conn).await?;
    page.read(&rows, |row| row.json::<Row>("content"), |row| row.number.into())
}
