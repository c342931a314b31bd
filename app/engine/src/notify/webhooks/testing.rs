//! Sends a test to one webhook. A worker posts it as it does any message, so the test proves that
//! path, and the request that asked for it only watches the delivery.

use std::time::{Duration, Instant};

use dibs_domain::id::{DeliveryId, ShopId, WebhookId};
use dibs_infra::{Result, db::Tx, jobs, rate_counters};
use serde_json::json;
use tokio::time::sleep;

use super::{
    deliveries::{self, Delivery, DeliveryStatus},
    items::TestItem,
    jobs::{Message, PostWebhook},
    topics::Topic,
};
use crate::notify::{NotifyContext, test_shops};

/// The most tests that a shop may send in [`rate_counters::WINDOW`].
const MAX_TESTS: u32 = 20;
/// A request waits this long, which is more than a receiver is given.
const MAX_WAIT: Duration = Duration::from_secs(20);
const CHECK_EVERY: Duration = Duration::from_millis(150);

/// Counts a test against its shop's limit, and refuses one that is past it.
pub async fn count_test(cx: &NotifyContext, shop: ShopId) -> Result<()> {
    let (counters, subject) = (&cx.infra.rate_counters, format!("webhook-test:{shop}"));
    let own = counters.add(&subject).await;
    let count = counters.counts(&[subject.as_str()]).await.into_iter().fold(own, u32::max);
    if count > MAX_TESTS { Err(rate_counters::refusal().into()) } else { Ok(()) }
}

/// Stores a test message, and queues its delivery whichever topics the webhook wants.
pub async fn queue_test(
    cx: &NotifyContext,
    tx: &mut Tx,
    (shop, webhook): (ShopId, WebhookId),
    delivery: DeliveryId,
    is_by_operator: bool,
) -> Result<()> {
    let (item, now) = (json!(TestItem { webhook_id: webhook }), cx.infra.now());
    let mut message = Message::new(shop, Topic::WebhookTest, vec![item], (now, rand::random()));
    message.test_shop = test_shops::is_test(tx, shop).await?;
    deliveries::insert_message(tx, &message).await?;
    deliveries::insert(tx, delivery, webhook, &message.id, now).await?;
    jobs::enqueue(tx, &[PostWebhook { webhook, delivery, is_by_operator }], None).await
}

/// Returns a test's delivery once it has been tried. It is still pending if no worker got to it in time.
pub async fn wait_for_answer(
    cx: &NotifyContext,
    webhook: WebhookId,
    id: DeliveryId,
) -> Result<Delivery> {
    let began = Instant::now();
    loop {
        let delivery = deliveries::get(&mut *cx.infra.db.conn().await?, webhook, id).await?;
        if delivery.status != DeliveryStatus::Pending || began.elapsed() >= MAX_WAIT {
            return Ok(delivery);
        }
        sleep(CHECK_EVERY).await;
    }
}
