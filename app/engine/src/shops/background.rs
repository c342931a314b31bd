//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{activity, api_keys, context::ShopsContext, members, staff::SWEEP_INVITATIONS};

pub fn register(registry: &mut Registry, cx: &Arc<ShopsContext>) {
    members::register(registry, cx);
    registry.sweep(SWEEP_INVITATIONS);
    registry.sweep(activity::SWEEP);
    registry.sweep(api_keys::SWEEP_REVOKED);
}
