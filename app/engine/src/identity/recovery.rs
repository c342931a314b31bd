//! Resetting a forgotten password through a verified email address.

use std::net::IpAddr;

use dibs_domain::{
    account::{Email, Password},
    locale::Locale,
    refusal::{At, Code, Reason},
};
use dibs_infra::{Result, boxed, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use super::{
    accounts::{self, Credentials, Grant, Throttle},
    context::IdentityContext,
    jobs::MailReset,
};
use crate::notify::messages;

const PURPOSE: &str = "reset password";
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// Queues a mail with a reset link. It does the same work, and gives the same answer, whether or
/// not anyone has the address. The link carries `next`, the page to return to.
#[boxed]
pub async fn request(
    cx: &IdentityContext,
    typed: &str,
    language: Locale,
    from: Option<IpAddr>,
    next: Option<&str>,
) -> Result<()> {
    let email = Email::parse(typed).at("email")?;
    Throttle::mail(&email, from).spend(&cx.infra).await?;
    let message = MailReset {
        email: email.as_str().to_owned(),
        language,
        nonce: rand::random(),
        next: next.map(str::to_owned),
    };
    messages::queue_for_account(&mut *cx.infra.db.conn().await?, message).await
}

/// Makes the token of a reset link.
pub(super) fn token(cx: &IdentityContext, found: &Credentials, email: &str) -> String {
    Seal::new(&cx.infra.secret, PURPOSE).seal_json(&(
        Grant::from(found),
        email,
        cx.infra.now() + LINK_LIFETIME,
    ))
}

/// Returns the grant in a reset link. A link stops working when it expires, and once the password
/// or the address has changed.
#[boxed]
pub async fn check_token(cx: &IdentityContext, token: &str) -> Result<Grant> {
    let bad_link = || Code::NotFound.because(Reason::BadLink);
    let opened: Option<(Grant, String, Timestamp)> =
        Seal::new(&cx.infra.secret, PURPOSE).open_json(token);
    let (grant, email, _) =
        opened.filter(|(.., expires_at)| *expires_at > cx.infra.now()).ok_or_else(bad_link)?;
    let current = accounts::find_credentials(&mut *cx.infra.db.conn().await?, &email).await?;
    Ok(current
        .as_ref()
        .map(Grant::from)
        .filter(|current| *current == grant)
        .ok_or_else(bad_link)?)
}

/// Sets a new password through a reset link, ends every session of the account, and returns the
/// grant for a new one.
#[boxed]
pub async fn reset(cx: &IdentityContext, token: &str, password: &str) -> Result<Grant> {
    let grant = check_token(cx, token).await?;
    let new = Password::choose(password).at("password")?;
    let replaced = accounts::replace_password(cx, grant, &new, None).await?;
    Ok(replaced.ok_or(Code::NotFound.because(Reason::BadLink))?)
}
