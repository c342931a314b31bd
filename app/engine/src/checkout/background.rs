//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{context::CheckoutContext, lapses};

const LAPSE_CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(registry: &mut Registry, cx: &Arc<CheckoutContext>) {
    registry.repeat(LAPSE_CHECK_EVERY, cx, |cx| async move { lapses::expire_due(&cx, None).await });
}
