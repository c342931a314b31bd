//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::{Job, Registry};

use super::{
    context::NotifyContext,
    messages, test_shops, texts,
    webhooks::{self, Message, PostWebhook, deliveries},
};
use crate::localizer::Localizer;

pub fn register(registry: &mut Registry, cx: &Arc<NotifyContext>, localizer: Arc<dyn Localizer>) {
    registry.handle(&(cx.clone(), localizer), |(cx, localizer), message: Message| async move {
        webhooks::fan_out(&cx, &*localizer, vec![message]).await
    });
    registry.count_as_bulk(Message::QUEUE);
    registry.handle(cx, |cx, job: PostWebhook| async move { webhooks::post(&cx, job).await });
    messages::register(registry, cx);
    registry.sweep(test_shops::store::SWEEP_MESSAGES);
    texts::register(registry, cx);
    registry.sweep(deliveries::SWEEP_DELIVERIES);
    registry.repeat(deliveries::SWEEP_MESSAGES_EVERY, cx, |cx| async move {
        deliveries::sweep_messages(&cx.infra.db).await
    });
}
