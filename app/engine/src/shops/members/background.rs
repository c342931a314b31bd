//! Registers the background work of member lists.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{
    jobs::{LoadMembers, SweepMembers},
    sweeping,
    uploads::{ending, running},
};
use crate::shops::context::ShopsContext;

const ERASE_EVERY: Duration = Duration::from_secs(600);

pub fn register(registry: &mut Registry, cx: &Arc<ShopsContext>) {
    registry.handle(cx, |cx, job: LoadMembers| async move { running::run(&cx, job).await });
    registry.handle(cx, |cx, job: SweepMembers| async move {
        sweeping::run(&cx.infra, job.leftover).await
    });
    registry.on_discard(|tx, job: LoadMembers| Box::pin(ending::abandon(tx, job)));
    registry.repeat(ERASE_EVERY, cx, |cx| async move { ending::erase_old(&cx).await });
}
