//! Keeps a node's copy of the row fresh, queues the job when a try is due, and warns of a
//! certificate that is running out.

use std::time::Duration;

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::{
    Result, boxed,
    jobs::{self, Job},
};

use super::{
    context::CertificatesContext,
    jobs::OrderCertificate,
    row::{Row, Subject},
    serving, store,
};
use crate::identity::operator;

const REFRESH_EVERY: Duration = Duration::from_secs(1);
const WARN_EVERY: Duration = Duration::from_secs(6 * 60 * 60);

/// Loads the certificate, and follows its row until the node stops. It does nothing without a
/// domain. A start also retries a failed order, since the operator may just have mended its cause.
#[boxed]
pub async fn start(cx: &CertificatesContext) -> Result<()> {
    let Some(subject) = subject(cx) else { return Ok(()) };
    let mut tx = cx.infra.db.begin().await?;
    if let Some(row) = store::lock(&mut tx, &subject).await?
        && row.chain.is_some()
        && row.certificate(&cx.infra.secret).is_none()
    {
        tracing::warn!("the certificate's key is sealed under a lost secret; ordering a new one");
        store::discard(&mut tx, &subject).await?;
    }
    store::hurry(&mut tx, &subject).await?;
    tx.commit().await?;
    refresh(cx).await?;
    let background = &cx.infra.background;
    background.repeat(REFRESH_EVERY, cx.clone(), |cx| async move { refresh(&cx).await });
    background.repeat(WARN_EVERY, cx.clone(), warn_of_expiry);
    Ok(())
}

/// Retries a failed order for an operator, as soon as the authority's limits allow.
#[boxed]
pub async fn retry_now(cx: &CertificatesContext, caller: AccountId) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    if let Some(subject) = subject(cx) {
        store::hurry(&mut *cx.infra.db.conn().await?, &subject).await?;
    }
    refresh(cx).await
}

fn subject(cx: &CertificatesContext) -> Option<Subject> {
    cx.state.options.as_ref().map(Subject::of)
}

#[boxed]
async fn refresh(cx: &CertificatesContext) -> Result<()> {
    let Some(subject) = subject(cx) else { return Ok(()) };
    let mut conn = cx.infra.db.conn().await?;
    let row = match store::get(&mut conn, &subject).await? {
        Some(row) => row,
        None => {
            store::add(&mut conn, &subject, cx.infra.now()).await?;
            store::get(&mut conn, &subject).await?.ok_or(Code::Busy)?
        }
    };
    let is_due = row.schedule.next_try_at <= cx.infra.now();
    adopt(cx, row);
    let queue = OrderCertificate::QUEUE.name;
    if !is_due || jobs::has_any(&mut conn, queue).await? {
        return Ok(());
    }
    drop(conn);
    // The row's lock lets only one of several nodes queue the job.
    let mut tx = cx.infra.db.begin().await?;
    if store::lock(&mut tx, &subject).await?.is_some() && !jobs::has_any(&mut tx, queue).await? {
        jobs::enqueue(&mut tx, &[OrderCertificate { subject }], None).await?;
    }
    tx.commit().await
}

/// Replaces this node's copy of the row, and serves its certificate if that is new.
fn adopt(cx: &CertificatesContext, row: Row) {
    cx.state.latest.send_modify(|latest| {
        let old = latest.row.as_ref();
        if old.is_none_or(|old| old.sealed_key != row.sealed_key) {
            let is_new = row.chain.is_some() && old.is_none_or(|old| old.chain != row.chain);
            match row.certificate(&cx.infra.secret) {
                Some(certificate) => latest.served = Some(certificate),
                None if is_new => tracing::error!(
                    "the new certificate's key is sealed under another secret; restart every node"
                ),
                None => {}
            }
        }
        if let Some(served) = &latest.served {
            let expiry = served.expires_at.as_second() as f64;
            metrics::gauge!("dibs_certificate_expiry_timestamp_seconds").set(expiry);
        }
        latest.row = Some(row);
    });
}

/// Raises an alert for an overdue renewal. A failed try raises its own, but with no worker there is
/// no try.
async fn warn_of_expiry(cx: CertificatesContext) -> Result<()> {
    if let Some(status) = serving::status(&cx).filter(|status| status.is_overdue)
        && let Some(expiry) = status.expires_at
    {
        let why = status.failure.map_or_else(|| "is a worker running?".into(), |it| it.to_string());
        tracing::error!(
            "the certificate for {} expires at {expiry}, and has not been renewed: {why}",
            status.domain
        );
    }
    Ok(())
}
