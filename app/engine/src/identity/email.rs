//! Changes an account's email address. A verified address keeps working until the one that replaces
//! it is verified too.

use std::net::IpAddr;

use dibs_domain::{account::Email, contact::Contact, id::AccountId, locale::Locale, refusal::At};
use dibs_infra::{Result, boxed, db::Tx};
use serde::Serialize;

use super::{
    accounts::{self, Throttle},
    addresses,
    confirmation::Confirmation,
    context::IdentityContext,
    jobs,
};
use crate::notify::mail;

/// Who asks for a verification link.
pub struct LinkRequest {
    pub language: Locale,
    pub from: Option<IpAddr>,
    /// The page to return to once the address is verified.
    pub next: Option<String>,
}

/// What came of asking for a verification link.
#[derive(Clone, Copy, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkOutcome {
    Sent,
    /// The link is only written to the mail folder.
    NoMailServer,
    /// No address waits to be verified, so nothing is sent.
    Needless,
}

/// Makes an address the one that waits to be verified, and mails a link to it. Naming the verified
/// address instead cancels the wait. The answer is the same whether or not another account has it.
#[boxed]
pub async fn set(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    typed: &str,
    request: &LinkRequest,
) -> Result<LinkOutcome> {
    let (id, email) = (confirmation.account(), Email::parse(typed).at("email")?);
    let mut tx = cx.infra.db.begin().await?;
    let verified = confirmation.lock(&mut tx).await?.verified_email();
    if verified.as_deref() == Some(email.as_str()) {
        accounts::set_pending_email(&mut tx, id, None).await?;
        tx.commit().await?;
        return Ok(LinkOutcome::Needless);
    }
    if verified.is_some() {
        accounts::set_pending_email(&mut tx, id, Some(&email)).await?;
    } else {
        // If this is a former address of the account, release it first. Otherwise it would count as
        // verified at once, though it may be a stranger's by now.
        addresses::release(&mut tx, id, &Contact::Email(email.as_str().to_owned())).await?;
        accounts::set_email(&mut tx, confirmation.grant, &email).await?;
    }
    send_link(cx, tx, id, &email, request).await
}

/// Mails another link to the address that waits to be verified.
#[boxed]
pub async fn resend(
    cx: &IdentityContext,
    id: AccountId,
    request: &LinkRequest,
) -> Result<LinkOutcome> {
    let mut tx = cx.infra.db.begin().await?;
    let account = accounts::fresh(&mut tx, id).await?;
    let Some(waiting) = account.unverified_email() else { return Ok(LinkOutcome::Needless) };
    let email = Email::parse(waiting).at("email")?;
    send_link(cx, tx, id, &email, request).await
}

/// Queues the mail and commits. Past the rate limit on mail it refuses, and commits nothing.
async fn send_link(
    cx: &IdentityContext,
    mut tx: Tx,
    id: AccountId,
    to: &Email,
    request: &LinkRequest,
) -> Result<LinkOutcome> {
    Throttle::mail(to, request.from).spend(&cx.infra).await?;
    jobs::ask_to_verify(&mut tx, id, request.language, request.next.as_deref()).await?;
    tx.commit().await?;
    Ok(if mail::is_set_up(&cx.notify) { LinkOutcome::Sent } else { LinkOutcome::NoMailServer })
}

/// Forgets the address that waits to be verified, which voids its links.
#[boxed]
pub async fn cancel(cx: &IdentityContext, id: AccountId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let (account, _) = accounts::lock(&mut tx, id).await?;
    match account.email.filter(|_| !account.is_email_verified) {
        Some(first) => accounts::clear_contact(&mut tx, id, &Contact::Email(first)).await?,
        None => accounts::set_pending_email(&mut tx, id, None).await?,
    }
    tx.commit().await
}

/// Lists the addresses that the account replaced under release 1, which left them tied to it.
#[boxed]
pub async fn former(cx: &IdentityContext, id: AccountId) -> Result<Vec<String>> {
    addresses::former_emails(&mut *cx.infra.db.conn().await?, id).await
}

/// Releases one of the [`former`] addresses. It takes no proof, since such an address is no way in.
#[boxed]
pub async fn remove_former(cx: &IdentityContext, id: AccountId, typed: &str) -> Result<()> {
    let email = Email::parse(typed).at("email")?.as_str().to_owned();
    let mut tx = cx.infra.db.begin().await?;
    accounts::lock(&mut tx, id).await?;
    if addresses::former_emails(&mut tx, id).await?.contains(&email) {
        addresses::release(&mut tx, id, &Contact::Email(email)).await?;
    }
    tx.commit().await
}
