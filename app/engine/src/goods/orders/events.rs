//! Queues the webhook messages about orders.

use dibs_domain::{order::Order, sale::Sale};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;
use serde_json::json;

use crate::{
    notify::webhooks::{self, Topic},
    payloads,
};

/// Queues webhook messages about these orders under `topic`, in the caller's transaction.
pub async fn announce(
    tx: &mut Tx,
    sale: &Sale,
    topic: Topic,
    orders: &[&Order],
    now: Timestamp,
) -> Result<()> {
    webhooks::announce(tx, sale.shop, topic, orders, |order| {
        json!(payloads::Order::of(order, sale, now))
    })
    .await
}
