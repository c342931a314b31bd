//! Queues the webhook messages about orders.

use dibs_domain::{
    order::{Order, Status},
    sale::Sale,
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::{
    notify::webhooks::{self, Topic},
    payloads,
};

/// Returns the topic that announces an order's new state.
pub fn topic(state: Status) -> Topic {
    match state {
        Status::Unpaid => Topic::OrderCreated,
        Status::Paid => Topic::OrderPaid,
        Status::Cancelled => Topic::OrderCancelled,
        Status::Expired => Topic::OrderExpired,
        Status::Refunded => Topic::OrderRefunded,
    }
}

/// Queues webhook messages about a batch's changes, with those of one topic together.
pub async fn announce_changes(
    tx: &mut Tx,
    sale: &Sale,
    changes: &[(Topic, Order)],
    now: Timestamp,
) -> Result<()> {
    for topic in Topic::iter() {
        let orders = Vec::from_iter(changes.iter().filter(|it| it.0 == topic).map(|it| &it.1));
        announce(tx, sale, topic, &orders, now).await?;
    }
    Ok(())
}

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
