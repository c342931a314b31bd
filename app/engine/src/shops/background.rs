//! Registers this feature's background work.

use dibs_infra::jobs::Registry;

use super::staff::SWEEP_INVITATIONS;

pub fn register(registry: &mut Registry) {
    registry.sweep(SWEEP_INVITATIONS);
}
