//! Registers the background work of own codes.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{running, store::failures, upload::LoadOwnCodes};
use crate::coupons::context::CouponsContext;

pub fn register(registry: &mut Registry, cx: &Arc<CouponsContext>) {
    registry.handle(cx, |cx, job: LoadOwnCodes| async move { running::run(&cx, job).await });
    registry.on_discard(|tx, job: LoadOwnCodes| Box::pin(running::abandon(tx, job)));
    registry.sweep(failures::SWEEP);
}
