//! The job that makes one try at getting a certificate. The row plans the next try, so the job
//! itself is done whether or not the authority agrees.

use dibs_infra::{
    Result,
    acme::{self, Cause, Failure, Issued, Order},
    jobs::Next,
    tls::Certificate,
};

use super::{
    context::CertificatesContext,
    jobs::OrderCertificate,
    row::{Row, Subject, seal},
    schedule, store,
};

const OTHER_SETTINGS: &str =
    "a worker lacks this DIBS_DOMAIN or DIBS_ACME_URL; set them on all nodes";

pub async fn run(cx: &CertificatesContext, job: &OrderCertificate) -> Result<Next> {
    let Some((mut row, account_key)) = start_try(cx, &job.subject).await? else {
        return Ok(Next::Done);
    };
    let outcome = order(cx, &job.subject, account_key).await?.and_then(check);
    let (mut conn, domain) = (cx.infra.db.conn().await?, &job.subject.domain);
    match outcome {
        Ok((issued, certificate)) => {
            row.schedule.plan_renewal(cx.infra.now(), schedule::renewal_time(&certificate));
            let sealed_key = seal(&cx.infra.secret).seal(issued.key.as_bytes());
            store::succeed(&mut conn, &row, &issued.chain, &sealed_key).await?;
            tracing::info!(
                "got a certificate for {domain}, valid until {}",
                certificate.expires_at
            );
        }
        Err(failure) => {
            if let Some(wait) = failure.retry_after {
                row.schedule.hold_off(cx.infra.now(), wait);
            }
            let next = row.schedule.next_try_at;
            tracing::error!("no certificate for {domain}: {failure}. The next try is at {next:.0}");
            store::fail(&mut conn, &row, &failure).await?;
        }
    }
    Ok(Next::Done)
}

/// Counts a try under the row's lock, and returns the row with the account's key. Returns `None` if
/// no try is due.
async fn start_try(cx: &CertificatesContext, subject: &Subject) -> Result<Option<(Row, Vec<u8>)>> {
    let mut tx = cx.infra.db.begin().await?;
    let (row, now) = (store::lock(&mut tx, subject).await?, cx.infra.now());
    let Some(mut row) = row.filter(|row| row.schedule.next_try_at <= now) else { return Ok(None) };
    let secret = &cx.infra.secret;
    let stored = row.sealed_account_key.as_deref().and_then(|sealed| seal(secret).open(sealed));
    let account_key = stored.map_or_else(acme::new_account_key, Ok)?;
    row.sealed_account_key = Some(seal(secret).seal(&account_key));
    row.schedule.start_try(now);
    store::start_try(&mut tx, &row).await?;
    tx.commit().await?;
    Ok(Some((row, account_key)))
}

/// Runs an order. The outer error is MySQL's, and the inner one the order's.
async fn order(
    cx: &CertificatesContext,
    subject: &Subject,
    account_key: Vec<u8>,
) -> Result<Result<Issued, Failure>> {
    let Some(options) = cx.state.options.as_ref().filter(|it| Subject::of(it) == *subject) else {
        return Ok(Err(Failure::new(Cause::Local, OTHER_SETTINGS)));
    };
    let order = match Order::place(options, account_key).await {
        Ok(order) => order,
        Err(failure) => return Ok(Err(failure)),
    };
    if let Some(answer) = &order.key_authorization {
        store::publish_challenge(&mut *cx.infra.db.conn().await?, subject, answer).await?;
    }
    Ok(order.complete().await)
}

/// Makes sure that nodes can serve what was issued, before it replaces a working certificate.
fn check(issued: Issued) -> Result<(Issued, Certificate), Failure> {
    match Certificate::from_pem(&issued.chain, &issued.key) {
        Ok(certificate) => Ok((issued, certificate)),
        Err(error) => Err(Failure::new(Cause::Unavailable, error)),
    }
}
