//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{context::SeriesContext, planning};

const CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(registry: &mut Registry, cx: &Arc<SeriesContext>) {
    registry.repeat(CHECK_EVERY, cx, |cx| async move { planning::publish_due(&cx).await });
}
