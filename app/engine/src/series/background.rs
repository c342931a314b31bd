//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{
    context::SeriesContext,
    due,
    mail::{self, SeriesMail},
    rezoning,
};
use crate::{
    notify::{NotifyContext, messages},
    shops::FollowZone,
};

const CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(
    registry: &mut Registry,
    cx: &Arc<SeriesContext>,
    notify: &Arc<NotifyContext>,
    texts: Arc<dyn SeriesMail>,
) {
    registry.repeat(CHECK_EVERY, cx, |cx| async move { due::advance_all(&cx).await });
    registry.handle(
        cx,
        |cx, FollowZone { shop }| async move { rezoning::follow_zone(&cx, shop).await },
    );
    messages::handle(registry, notify, &(cx.clone(), texts), |(cx, texts), job| async move {
        mail::stopped(&cx, &*texts, job).await
    });
}
