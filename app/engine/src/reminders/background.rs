//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::{self, Registry};

use super::{
    context::RemindersContext,
    scheduling,
    sending::{self, ReminderMail},
    store::{SWEEP_OPENINGS, SWEEP_REMINDERS},
};
use crate::{
    coupons::Remind,
    notify::messages::{self, ByText},
};

pub fn register(registry: &mut Registry, cx: &Arc<RemindersContext>, texts: Arc<dyn ReminderMail>) {
    registry.handle(cx, |cx, Remind { of }| async move { scheduling::fan_out(&cx, of).await });
    // Queue a discarded job again. `set` queues none while any reminder is pending, so the
    // campaign's reminders would otherwise never be sent.
    registry.on_discard(|tx, job: Remind| {
        Box::pin(async move { jobs::enqueue(tx, &[job], None).await })
    });
    let writing = &(cx.clone(), texts);
    messages::handle(registry, &cx.notify, writing, |(cx, texts), reminder| async move {
        sending::draft(&cx, &*texts, reminder, false).await
    });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), ByText(reminder)| async move {
        sending::draft(&cx, &*texts, reminder, true).await
    });
    registry.sweep(SWEEP_REMINDERS);
    registry.sweep(SWEEP_OPENINGS);
}
