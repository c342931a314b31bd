//! Refunds, each kept as it was answered.

use dibs_domain::{id::RedemptionId, redemption::Refund, reference::Reference};
use jiff::Timestamp;
use serde_json::json;

use crate::{
    Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

pub async fn insert(
    tx: &mut Conn,
    of: RedemptionId,
    refund: &Refund,
    now: Timestamp,
) -> Result<()> {
    Sql::new("INSERT INTO refunds (redemption_id, ref, amount, content, created_at) VALUES ")
        .value((of.0, refund.reference.as_str(), refund.amount, json!(refund).to_string(), now))
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn find(
    conn: &mut Conn,
    of: RedemptionId,
    reference: &Reference,
) -> Result<Option<Refund>> {
    let select = sqlx::query("SELECT content FROM refunds WHERE redemption_id = ? AND ref = ?");
    let row = select.bind(of.0).bind(reference.as_str().as_bytes()).fetch_optional(conn).await?;
    row.map(|row| row.json("content")).transpose()
}
