//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    context::IdentityContext,
    guests,
    mail::{self, AccountMail},
    sessions::{SWEEP_REVOCATIONS, SWEEP_SESSIONS},
};
use crate::notify::messages;

pub fn register(registry: &mut Registry, cx: &Arc<IdentityContext>, texts: Arc<dyn AccountMail>) {
    let writing = &(cx.clone(), texts);
    messages::handle(registry, &cx.notify, writing, |(cx, texts), job| async move {
        mail::verification_link(&cx, &*texts, job).await
    });
    messages::handle(registry, &cx.notify, writing, |(_, texts), job| async move {
        Ok(mail::replaced(&*texts, job))
    });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), job| async move {
        mail::reset(&cx, &*texts, job).await
    });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), job| async move {
        mail::factor_notice(&cx, &*texts, job).await
    });
    registry.repeat(
        guests::SWEEP_EVERY,
        cx,
        |cx| async move { guests::sweep(&cx).await.map(drop) },
    );
    registry.sweep(SWEEP_SESSIONS);
    registry.sweep(SWEEP_REVOCATIONS);
}
