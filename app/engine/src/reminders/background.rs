//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::{self, Registry};

use super::{
    context::RemindersContext,
    jobs::{MailReminder, Remind},
    sending::{self, ReminderMail},
    store::SWEEP_REMINDERS,
};
use crate::notify::messages;

pub fn register(registry: &mut Registry, cx: &Arc<RemindersContext>, texts: Arc<dyn ReminderMail>) {
    registry.handle(cx, |cx, Remind { of }| async move { sending::fan_out(&cx, of).await });
    // Queue a discarded job again. `set` queues none while any reminder is pending, so the
    // campaign's reminders would otherwise never be sent.
    registry.on_discard(|tx, job: Remind| {
        Box::pin(async move { jobs::enqueue(tx, &[job], None).await })
    });
    messages::handle(
        registry,
        &cx.notify,
        &(cx.clone(), texts),
        |(cx, texts), MailReminder { of, account }| async move {
            sending::draft(&cx, &*texts, of, account).await
        },
    );
    registry.sweep(SWEEP_REMINDERS);
}
