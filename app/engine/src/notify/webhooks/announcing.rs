//! Queues a webhook message in the transaction that made its event happen, if the shop has a
//! webhook for it.

use dibs_domain::id::ShopId;
use dibs_infra::{
    Result, batcher,
    db::{self, Conn, Tx},
    jobs,
};
use serde_json::Value;

use super::{
    jobs::Message,
    store::{self, Topic},
};

/// A batch of events is one message, unless its items come to more than this.
const MAX_MESSAGE_BYTES: usize = 512 << 10;

/// Says whether any of a shop's webhooks subscribes to a topic.
pub async fn is_wanted(conn: &mut Conn, shop: ShopId, topic: Topic) -> Result<bool> {
    Ok(store::of_shop(conn, shop).await?.iter().any(|webhook| webhook.wants(topic)))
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
    let parts = batcher::split(items, MAX_MESSAGE_BYTES, |item| item.to_string().len());
    let job = |items| {
        // Leading with the time keeps the inserts into the messages' key close together.
        let id = format!("msg_{:011x}{:016x}", created_at.as_millisecond(), rand::random::<u64>());
        Message { id, topic, created_at, shop_id, test_shop: false, items }
    };
    let messages: Vec<Message> = parts.into_iter().map(job).collect();
    jobs::enqueue(tx, &messages, None).await
}
