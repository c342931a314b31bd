//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::{Infra, jobs::Registry};

use super::{
    audit,
    context::OpsState,
    findings::SWEEP_AUDITS,
    jobs::{Audit, BackUp},
    nightly,
    reconciler::{self, EVERY},
    status::SWEEP_NODES,
};

pub fn register(registry: &mut Registry, infra: &Arc<Infra>, state: &Arc<OpsState>) {
    registry.handle(infra, |infra, _: Audit| async move {
        audit::job(&infra).await.inspect_err(|error| tracing::error!("the audit failed: {error}"))
    });
    registry.handle(&(infra.clone(), state.clone()), |(infra, state), _: BackUp| {
        nightly::back_up(infra, state)
    });
    let context = &(infra.clone(), state.suspects.clone());
    registry.repeat(EVERY, context, |(infra, suspects)| async move {
        reconciler::repair_gates(&infra, &suspects).await
    });
    registry.sweep(SWEEP_NODES);
    registry.sweep(SWEEP_AUDITS);
}
