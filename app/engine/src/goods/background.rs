//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{context::GoodsContext, orders, sales};

const CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(registry: &mut Registry, cx: &Arc<GoodsContext>) {
    registry.repeat(CHECK_EVERY, cx, |cx| async move { orders::expire_due(&cx).await });
    registry.repeat(CHECK_EVERY, cx, |cx| async move { sales::end_due(&cx).await });
}
