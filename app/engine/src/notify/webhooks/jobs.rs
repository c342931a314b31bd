//! The jobs that this feature queues.

use dibs_domain::id::{DeliveryId, ShopId, WebhookId};
use dibs_infra::{
    batcher,
    jobs::{Job, Queue},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::topics::Topic;

/// A batch of events is one message, unless its items come to more than this.
const MAX_MESSAGE_BYTES: usize = 512 << 10;

/// A webhook's body. It is also the job that hands that body to each of the shop's webhooks.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = WebhookMessage, description = "A webhook's body. Its `type` decides what the items are.")]
pub struct Message {
    pub id: String,
    #[serde(rename = "type")]
    pub topic: Topic,
    pub created_at: Timestamp,
    pub shop_id: ShopId,
    /// True if the shop is a test shop, and otherwise left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test_shop: bool,
    #[schema(value_type = Vec<Object>)]
    pub items: Vec<Value>,
}

impl Message {
    /// Makes a message whose id follows from its time and a `number` that no other of that time has.
    pub(super) fn new(
        shop_id: ShopId,
        topic: Topic,
        items: Vec<Value>,
        (now, number): (Timestamp, u64),
    ) -> Self {
        // Leading with the time keeps the inserts into the messages' key close together.
        let id = format!("msg_{:011x}{number:016x}", now.as_millisecond());
        Self { id, topic, created_at: now, shop_id, test_shop: false, items }
    }

    /// Makes as few messages as hold the items, and numbers them on from `first`.
    pub(crate) fn split(
        shop_id: ShopId,
        topic: Topic,
        items: Vec<Value>,
        (now, first): (Timestamp, u64),
    ) -> Vec<Self> {
        let parts = batcher::split(items, MAX_MESSAGE_BYTES, |item| item.to_string().len());
        let message =
            |(items, part)| Self::new(shop_id, topic, items, (now, first.wrapping_add(part)));
        parts.into_iter().zip(0..).map(message).collect()
    }
}

impl Job for Message {
    const KIND: &str = "announce";
    const QUEUE: Queue = Queue { name: "announcements", concurrency: 4 };

    fn lane(&self) -> u64 {
        self.shop_id.0
    }
}

/// Posts one message to one webhook, until it is accepted.
#[derive(Serialize, Deserialize)]
pub struct PostWebhook {
    pub webhook: WebhookId,
    pub delivery: DeliveryId,
    /// True for a test that an operator asked for, who may read a private server's answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_by_operator: bool,
}

impl Job for PostWebhook {
    const KIND: &str = "post_webhook";
    const QUEUE: Queue = Queue { name: "webhooks", concurrency: 256 };

    /// Each webhook has a lane, so one that hangs holds up none of its shop's others.
    fn lane(&self) -> u64 {
        self.webhook.0
    }
}
