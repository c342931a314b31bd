//! Queues the webhook messages about templates.

use dibs_domain::{
    claim::Stock,
    template::{State, Template},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;
use serde_json::json;

use crate::notify::webhooks::{self, Topic, items::TemplateItem};

/// Returns the topic of a change that took a template from one state to another, or to the same.
pub fn topic(before: State, after: State) -> Topic {
    match (before, after) {
        _ if before == after => Topic::TemplateUpdated,
        (State::Draft, _) => Topic::TemplatePublished,
        (_, State::Paused) => Topic::TemplatePaused,
        (_, State::Ended) => Topic::TemplateEnded,
        _ => Topic::TemplateResumed,
    }
}

/// Queues a webhook message about a template, in the transaction that changed it.
pub async fn announce(
    tx: &mut Tx,
    topic: Topic,
    (template, stock): (&Template, Stock),
    now: Timestamp,
) -> Result<()> {
    let item = |stock: &Stock| json!(TemplateItem::of(template, *stock, now));
    webhooks::announce(tx, template.shop, topic, &[stock], item).await
}
