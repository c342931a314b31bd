//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    context::ClaimsContext,
    warm_up::{self, INTERVAL},
};

pub fn register(registry: &mut Registry, cx: &Arc<ClaimsContext>) {
    registry.repeat(INTERVAL, cx, |cx| async move { warm_up::run(&cx).await.map(drop) });
}
