//! The SQL for refunds. Each is stored as it was answered, so that a repeat gets the same answer.

use dibs_domain::{id::RedemptionId, redemption::Refund, reference::Reference};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde_json::json;

use crate::coupons::CheckoutLock;

/// The most refunds that are listed for one redemption.
const MAX_LISTED: u32 = 200;

pub(in crate::checkout) async fn insert(
    tx: &mut Tx,
    lock: &CheckoutLock,
    redemption: RedemptionId,
    refund: &Refund,
    now: Timestamp,
) -> Result<()> {
    lock.held_by(tx);
    Sql::new("INSERT INTO refunds (redemption_id, ref, amount, content, created_at) VALUES ")
        .value((
            redemption.0,
            refund.reference.as_str(),
            refund.amount,
            json!(refund).to_string(),
            now,
        ))
        .execute(tx)
        .await?;
    Ok(())
}

pub(in crate::checkout) async fn find(
    conn: &mut Conn,
    redemption: RedemptionId,
    reference: &Reference,
) -> Result<Option<Refund>> {
    let select = sqlx::query("SELECT content FROM refunds WHERE redemption_id = ? AND ref = ?");
    let row =
        select.bind(redemption.0).bind(reference.as_str().as_bytes()).fetch_optional(conn).await?;
    row.map(|row| row.json("content")).transpose()
}

/// Lists a redemption's latest refunds with their times, oldest first.
pub(in crate::checkout) async fn of_redemption(
    conn: &mut Conn,
    redemption: RedemptionId,
) -> Result<Vec<(Timestamp, Refund)>> {
    let select = sqlx::query(
        "SELECT content, created_at FROM refunds WHERE redemption_id = ? ORDER BY created_at DESC LIMIT ?",
    );
    let rows = select.bind(redemption.0).bind(MAX_LISTED).fetch_all(conn).await?;
    rows.iter().rev().map(|row| Ok((row.time("created_at")?, row.json("content")?))).collect()
}
