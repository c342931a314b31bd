//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::{self, Registry};

use super::{
    context::RemindersContext,
    scheduling,
    sending::{self, ReminderMail},
    stock_alerts,
    store::{SWEEP_OPENINGS, SWEEP_REMINDERS},
};
use crate::{
    coupons::Remind,
    notify::messages::{self, ByText},
};

/// How often a worker looks for units that someone waits for.
const LOOK_EVERY: Duration = Duration::from_secs(2);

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
    registry.repeat(LOOK_EVERY, cx, |cx| async move { stock_alerts::queue_due(&cx).await });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), alert| async move {
        stock_alerts::draft(&cx, &*texts, alert, false).await
    });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), ByText(alert)| async move {
        stock_alerts::draft(&cx, &*texts, alert, true).await
    });
    registry.sweep(stock_alerts::SWEEP);
    registry.sweep(SWEEP_REMINDERS);
    registry.sweep(SWEEP_OPENINGS);
}
