//! Queues a webhook message in the transaction that made its event happen, if the shop has a
//! webhook for it.

use dibs_domain::id::ShopId;
use dibs_infra::{
    Result,
    db::{self, Conn, Tx},
    jobs,
};
use serde_json::Value;

use super::{jobs::Message, store, topics::Topic};

/// Says whether any of a shop's webhooks subscribes to a topic.
pub async fn is_wanted(conn: &mut Conn, shop: ShopId, topic: Topic) -> Result<bool> {
    Ok(!store::subscribers(conn, shop, topic).await?.is_empty())
}

/// Queues a message about `subjects`, if any of the shop's webhooks wants the topic. `to_item`
/// makes the JSON of each, and is not called otherwise.
pub async fn announce<T: Sync>(
    tx: &mut Tx,
    shop: ShopId,
    topic: Topic,
    subjects: &[T],
    to_item: impl Fn(&T) -> Value + Send,
) -> Result<()> {
    if subjects.is_empty() || !is_wanted(tx, shop, topic).await? {
        return Ok(());
    }
    let items = subjects.iter().map(to_item).collect();
    enqueue_messages(tx, shop, topic, items).await
}

/// Queues items as one or more messages, without checking that any webhook wants them.
pub async fn enqueue_messages(
    tx: &mut Tx,
    shop_id: ShopId,
    topic: Topic,
    items: Vec<Value>,
) -> Result<()> {
    let created_at = db::now(tx).await?;
    let messages = Message::split(shop_id, topic, items, (created_at, rand::random()));
    jobs::enqueue(tx, &messages, None).await
}
