//! Registers this feature's background work.

use dibs_infra::jobs::Registry;

use super::store::SWEEP_USES;

pub fn register(registry: &mut Registry) {
    registry.sweep(SWEEP_USES);
}
