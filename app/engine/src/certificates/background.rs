//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{context::CertificatesContext, jobs::OrderCertificate, ordering, store};

pub fn register(registry: &mut Registry, cx: &Arc<CertificatesContext>) {
    registry.handle(cx, |cx, job: OrderCertificate| async move { ordering::run(&cx, &job).await });
    registry.sweep(store::SWEEP);
}
