//! Adds addresses and tracking to a message about orders, just before it is posted. The stored
//! message and its jobs have neither, so a deleted address is not left behind in them.

use std::collections::HashMap;

use dibs_infra::{Error, Result, db::Columns, sql::Sql};
use serde_json::json;

use super::jobs::Message;
use crate::{columns, notify::NotifyContext};

/// Only a message about orders that are shipped has this text, since JSON escapes the quotation
/// marks within a string.
const SHIPPED_ORDER: &str = r#""delivery":"shipping""#;

/// Returns the body with each order's address, carrier and tracking number as they are now.
pub async fn fill_in(cx: &NotifyContext, body: String) -> Result<String> {
    if !body.contains(SHIPPED_ORDER) {
        return Ok(body);
    }
    let mut message: Message = serde_json::from_str(&body).map_err(Error::failed)?;
    let ids: Vec<u64> =
        message.items.iter().filter_map(|item| item["id"].as_str()?.parse().ok()).collect();
    let select = Sql::new(
        "SELECT o.id, a.*, s.carrier, s.tracking FROM orders o \
         LEFT JOIN order_addresses a ON a.order_id = o.id LEFT JOIN shipments s ON s.order_id = o.id WHERE o.id",
    );
    let rows = select.among(ids).fetch(&mut *cx.infra.db.conn().await?).await?;
    let mut by_id = HashMap::new();
    for row in &rows {
        by_id.insert(row.text("id")?, row);
    }
    for item in &mut message.items {
        let Some(row) = item["id"].as_str().and_then(|id| by_id.get(id).copied()) else { continue };
        let tracking = columns::tracking(row)?;
        item["address"] = json!(columns::address(row)?);
        (item["carrier"], item["tracking"]) = (json!(tracking.carrier), json!(tracking.number));
    }
    serde_json::to_string(&message).map_err(Error::failed)
}
