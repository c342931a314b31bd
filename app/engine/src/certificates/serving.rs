//! What a node's listeners and pages read. It all comes from memory, so no visitor costs a query.

use std::{sync::Arc, time::Duration};

use dibs_infra::{acme::Failure, boxed, tls::ServerConfig};
use jiff::Timestamp;
use tokio::time::timeout;

use super::{
    context::{CertificatesContext, Latest},
    schedule,
};

/// A token has at least 128 bits, in base64url (RFC 8555, section 8.3).
const MIN_TOKEN_CHARS: usize = 22;
/// The authority may ask before this node has next read the row, so a request waits for a few reads.
const CHALLENGE_WAIT: Duration = Duration::from_secs(5);

pub struct Status {
    pub domain: String,
    /// When the certificate that this node serves expires, or `None` if it has none.
    pub expires_at: Option<Timestamp>,
    /// True if that certificate should have been renewed by now.
    pub is_overdue: bool,
    pub failure: Option<Failure>,
    pub next_try_at: Timestamp,
    /// True if the last try failed, and the authority's limits allow another before its time.
    pub can_retry: bool,
}

/// Returns the state of the certificate, or `None` if this node has no domain.
pub fn status(cx: &CertificatesContext) -> Option<Status> {
    let (latest, now) = (cx.state.latest.borrow(), cx.infra.now());
    let (row, served) = (latest.row.as_ref()?, latest.served.as_ref());
    let next_try_at = row.schedule.next_try_at;
    Some(Status {
        domain: row.subject.domain.clone(),
        expires_at: served.map(|certificate| certificate.expires_at),
        is_overdue: served.is_some_and(|certificate| schedule::is_overdue(certificate, now)),
        failure: row.failure.clone(),
        next_try_at,
        can_retry: row.failure.is_some()
            && row.schedule.earliest_try_at <= now
            && now < next_try_at,
    })
}

/// Returns the settings for a TLS handshake, once there is a certificate.
pub fn tls_config(cx: &CertificatesContext) -> Option<Arc<ServerConfig>> {
    cx.state.latest.borrow().served.as_ref().map(|certificate| certificate.config.clone())
}

/// Returns the answer to the authority's HTTP-01 challenge, if this is its token.
#[boxed]
pub async fn key_authorization(cx: &CertificatesContext, token: &str) -> Option<String> {
    if token.len() < MIN_TOKEN_CHARS {
        return None;
    }
    let mut changes = cx.state.latest.subscribe();
    let published = changes.wait_for(|latest| answer(latest, token).is_some());
    let latest = timeout(CHALLENGE_WAIT, published).await.ok()?.ok()?;
    answer(&latest, token).map(str::to_owned)
}

fn answer<'a>(latest: &'a Latest, token: &str) -> Option<&'a str> {
    let answer = latest.row.as_ref()?.key_authorization.as_deref()?;
    (answer.split_once('.')?.0 == token).then_some(answer)
}
