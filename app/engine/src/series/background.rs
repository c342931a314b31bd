//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{
    context::SeriesContext,
    due,
    mail::{self, SeriesMail},
};

const CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(registry: &mut Registry, cx: &Arc<SeriesContext>, texts: Arc<dyn SeriesMail>) {
    registry.repeat(CHECK_EVERY, cx, |cx| async move { due::advance_all(&cx).await });
    registry.handle(&(cx.clone(), texts), |(cx, texts), job| async move {
        mail::stopped(&cx, &*texts, job).await
    });
}
