//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    context::IdentityContext,
    mail::{self, AccountMail},
    sessions::{SWEEP_REVOCATIONS, SWEEP_SESSIONS},
};

pub fn register(registry: &mut Registry, cx: &Arc<IdentityContext>, texts: Arc<dyn AccountMail>) {
    let mailing = &(cx.clone(), texts);
    registry.handle(mailing, |(cx, texts), job| async move {
        mail::verification(&cx, &*texts, job).await
    });
    registry
        .handle(mailing, |(cx, texts), job| async move { mail::reset(&cx, &*texts, job).await });
    registry.sweep(SWEEP_SESSIONS);
    registry.sweep(SWEEP_REVOCATIONS);
}
