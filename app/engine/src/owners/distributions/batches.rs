//! A list as it was read, in batches that are found by their last row's number.

use std::ops::RangeInclusive;

use dibs_lists::Row;
use sqlx::Row as _;

use super::Distribution;
use crate::{
    Error, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

pub struct Batch {
    pub rows: Vec<Row>,
    pub last_row: u32,
    /// Its coupons' ids are among these.
    pub coupons: RangeInclusive<u64>,
}

pub async fn insert(tx: &mut Conn, of: &Distribution, rows: &[Row]) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO distribution_batches (distribution_id, reading_id, last_row, content) VALUES (?, ?, ?, ?)",
    );
    let insert = insert.bind(of.id.0).bind(of.reading).bind(rows.last().map(|row| row.number));
    insert.bind(serde_json::to_vec(rows).map_err(Error::failed)?).execute(tx).await?;
    Ok(())
}

/// For codes, which have no rows to read first.
pub async fn insert_delivered(tx: &mut Conn, of: &Distribution, batch: &Batch) -> Result<()> {
    Sql::new("INSERT INTO distribution_batches (distribution_id, reading_id, last_row, content, first_coupon, last_coupon) VALUES ")
        .value((of.id.0, of.reading, batch.last_row, "[]", batch.coupons.start(), batch.coupons.end()))
        .execute(tx)
        .await?;
    Ok(())
}

/// The batch that follows a row number.
pub async fn after(conn: &mut Conn, of: &Distribution, row: u32) -> Result<Option<Batch>> {
    let select = sqlx::query(
        "SELECT * FROM distribution_batches \
         WHERE distribution_id = ? AND reading_id = ? AND last_row > ? ORDER BY last_row LIMIT 1",
    );
    let found = select.bind(of.id.0).bind(of.reading).bind(row).fetch_optional(conn).await?;
    let Some(found) = found else { return Ok(None) };
    Ok(Some(Batch {
        rows: found.json("content")?,
        last_row: found.try_get("last_row")?,
        coupons: found.try_get("first_coupon")?..=found.try_get("last_coupon")?,
    }))
}

pub async fn note_coupons(tx: &mut Conn, of: &Distribution, batch: &Batch) -> Result<()> {
    let update = sqlx::query(
        "UPDATE distribution_batches SET first_coupon = ?, last_coupon = ? \
         WHERE distribution_id = ? AND reading_id = ? AND last_row = ?",
    );
    let update = update.bind(batch.coupons.start()).bind(batch.coupons.end());
    update.bind(of.id.0).bind(of.reading).bind(batch.last_row).execute(tx).await?;
    Ok(())
}

/// Deletes what earlier attempts to read the file left behind, a little at a time.
pub async fn forget_earlier(conn: &mut Conn, of: &Distribution) -> Result<()> {
    let delete = "DELETE FROM distribution_batches WHERE distribution_id = ? AND reading_id < ? \
                  ORDER BY reading_id, last_row LIMIT 20";
    while sqlx::query(delete)
        .bind(of.id.0)
        .bind(of.reading)
        .execute(&mut *conn)
        .await?
        .rows_affected()
        > 0
    {}
    Ok(())
}
