//! Stores a list as it was read, in batches that are found by their last row's number.

use std::ops::RangeInclusive;

use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use dibs_lists::Row;
use sqlx::{Row as _, mysql::MySqlRow};

use super::rows::LockedDistribution;
use crate::distributions::Distribution;

pub struct Batch {
    pub rows: Vec<Row>,
    pub last_row: u32,
    /// The range of ids that was set aside for the batch's coupons. Not all of them need be used.
    pub coupons: RangeInclusive<u64>,
}

pub(in crate::distributions) async fn insert(
    tx: &mut Tx,
    distribution: &LockedDistribution,
    rows: &[Row],
) -> Result<()> {
    let distribution = distribution.held_by(tx);
    let insert = sqlx::query(
        "INSERT INTO distribution_batches (distribution_id, reading_id, last_row, content) VALUES (?, ?, ?, ?)",
    );
    let insert = insert
        .bind(distribution.id.0)
        .bind(distribution.reading)
        .bind(rows.last().map(|row| row.number));
    insert.bind(serde_json::to_vec(rows).map_err(Error::failed)?).execute(&mut **tx).await?;
    Ok(())
}

/// Stores a batch of codes that is already issued. Codes have no rows to read first.
pub(in crate::distributions) async fn insert_delivered(
    tx: &mut Tx,
    distribution: &LockedDistribution,
    batch: &Batch,
) -> Result<()> {
    let distribution = distribution.held_by(tx);
    Sql::new("INSERT INTO distribution_batches (distribution_id, reading_id, last_row, content, first_coupon, last_coupon) VALUES ")
        .value((
            distribution.id.0, distribution.reading, batch.last_row, "[]",
            batch.coupons.start(), batch.coupons.end(),
        ))
        .execute(tx)
        .await?;
    Ok(())
}

/// Returns the batch that follows a row number, in the distribution's current reading.
pub(in crate::distributions) async fn after(
    conn: &mut Conn,
    distribution: &Distribution,
    row: u32,
) -> Result<Option<Batch>> {
    let select = sqlx::query(
        "SELECT * FROM distribution_batches \
         WHERE distribution_id = ? AND reading_id = ? AND last_row > ? ORDER BY last_row LIMIT 1",
    );
    let found = select
        .bind(distribution.id.0)
        .bind(distribution.reading)
        .bind(row)
        .fetch_optional(conn)
        .await?;
    found.as_ref().map(from_row).transpose()
}

/// Returns the next batch in which some row has a problem. MySQL searches the JSON, so that the
/// sound batches are neither sent nor parsed. No cell can match, since its quotes are escaped.
pub(in crate::distributions) async fn with_problems_after(
    conn: &mut Conn,
    distribution: &Distribution,
    row: u64,
) -> Result<Option<Batch>> {
    let select = sqlx::query(
        "SELECT * FROM distribution_batches \
         WHERE distribution_id = ? AND reading_id = ? AND last_row > ? \
         AND (LOCATE('\"Err\":', content) OR LOCATE('\"is_unknown_account\":', content)) \
         ORDER BY last_row LIMIT 1",
    );
    let select = select.bind(distribution.id.0).bind(distribution.reading).bind(row);
    select.fetch_optional(conn).await?.as_ref().map(from_row).transpose()
}

fn from_row(found: &MySqlRow) -> Result<Batch> {
    Ok(Batch {
        rows: found.json("content")?,
        last_row: found.try_get("last_row")?,
        coupons: found.try_get("first_coupon")?..=found.try_get("last_coupon")?,
    })
}

/// Records the range of a delivered batch's coupon ids, by which recalls and workbooks find them.
pub(in crate::distributions) async fn set_coupon_range(
    tx: &mut Tx,
    distribution: &LockedDistribution,
    batch: &Batch,
) -> Result<()> {
    let distribution = distribution.held_by(tx);
    let update = sqlx::query(
        "UPDATE distribution_batches SET first_coupon = ?, last_coupon = ? \
         WHERE distribution_id = ? AND reading_id = ? AND last_row = ?",
    );
    let update = update.bind(batch.coupons.start()).bind(batch.coupons.end());
    update
        .bind(distribution.id.0)
        .bind(distribution.reading)
        .bind(batch.last_row)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Deletes what earlier attempts to read the file left behind, a little at a time.
pub(in crate::distributions) async fn delete_earlier_readings(
    conn: &mut Conn,
    distribution: &Distribution,
) -> Result<()> {
    let delete = "DELETE FROM distribution_batches WHERE distribution_id = ? AND reading_id < ? \
                  ORDER BY reading_id, last_row LIMIT 20";
    while sqlx::query(delete)
        .bind(distribution.id.0)
        .bind(distribution.reading)
        .execute(&mut *conn)
        .await?
        .rows_affected()
        > 0
    {}
    Ok(())
}
