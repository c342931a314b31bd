//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{context::ShopsContext, members, staff::SWEEP_INVITATIONS};

pub fn register(registry: &mut Registry, cx: &Arc<ShopsContext>) {
    members::register(registry, cx);
    registry.sweep(SWEEP_INVITATIONS);
}
