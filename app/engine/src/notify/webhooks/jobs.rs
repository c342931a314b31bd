//! The jobs that this feature queues.

use dibs_domain::id::{DeliveryId, ShopId, WebhookId};
use dibs_infra::jobs::{Job, Queue};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::store::Topic;

/// A webhook's body. It is also the job that hands that body to each of the shop's webhooks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    #[serde(rename = "type")]
    pub topic: Topic,
    pub created_at: Timestamp,
    pub shop_id: ShopId,
    /// True if the shop is a test shop, and otherwise left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub test_shop: bool,
    pub items: Vec<Value>,
}

impl Job for Message {
    const KIND: &str = "announce";
    const QUEUE: Queue = Queue { name: "announcements", concurrency: 2 };
}

/// Posts one message to one webhook, until it is accepted.
#[derive(Serialize, Deserialize)]
pub struct PostWebhook {
    pub webhook: WebhookId,
    pub delivery: DeliveryId,
}

impl Job for PostWebhook {
    const KIND: &str = "post_webhook";
    const QUEUE: Queue = Queue { name: "webhooks", concurrency: 256 };

    fn lane(&self) -> u64 {
        self.webhook.0
    }
}
