//! Sets a password without the old one: through a link to the verified address, or after other proof.

use std::net::IpAddr;

use dibs_domain::{
    account::{Email, Password},
    locale::Locale,
    refusal::{At, Code, Reason, Refusal},
};
use dibs_infra::{Result, boxed, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use super::{
    accounts::{self, Credentials, Grant, Throttle},
    confirmation::{self, Confirmation},
    context::IdentityContext,
    jobs::MailReset,
    sessions::SessionId,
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

fn bad_link() -> Refusal {
    Code::NotFound.because(Reason::BadLink)
}

/// Returns the grant and the address in a reset link that has not expired.
fn open_token(cx: &IdentityContext, token: &str) -> Result<(Grant, String), Refusal> {
    let opened: Option<(Grant, String, Timestamp)> =
        Seal::new(&cx.infra.secret, PURPOSE).open_json(token);
    let live = opened.filter(|(.., expires_at)| *expires_at > cx.infra.now());
    live.map(|(grant, email, _)| (grant, email)).ok_or_else(bad_link)
}

/// Returns a grant for the present password of the account that has verified this address.
async fn present_grant(cx: &IdentityContext, email: &str) -> Result<Option<Grant>> {
    let found = accounts::find_credentials(&mut *cx.infra.db.conn().await?, email).await?;
    Ok(found.as_ref().map(Grant::from))
}

/// Returns the address that a reset link went to. It refuses once the link has expired, or the
/// password or the address has changed.
#[boxed]
pub async fn check_token(cx: &IdentityContext, token: &str) -> Result<String> {
    let (grant, email) = open_token(cx, token)?;
    if present_grant(cx, &email).await? == Some(grant) { Ok(email) } else { Err(bad_link().into()) }
}

/// Sets a new password through a reset link, ends every session of the account, and returns the
/// grant for a new one.
#[boxed]
pub async fn reset(
    cx: &IdentityContext,
    token: &str,
    password: &str,
    from: Option<IpAddr>,
) -> Result<Grant> {
    let (grant, email) = open_token(cx, token)?;
    let new = Password::choose(password).at("password")?;
    if present_grant(cx, &email).await? == Some(grant)
        && let Some(replaced) = accounts::replace_password(cx, grant, &new, None).await?
    {
        return Ok(replaced);
    }
    Ok(repeated(cx, grant, (email.as_str(), password), from).await?.ok_or_else(bad_link)?)
}

/// Sets a password, whether or not the account had one, and ends every session but `keep`.
#[boxed]
pub async fn set_password(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    keep: SessionId,
    password: &str,
    from: Option<IpAddr>,
) -> Result<()> {
    let (grant, new) = (confirmation.grant, Password::choose(password).at("new_password")?);
    let mut tx = cx.infra.db.begin().await?;
    let is_current = match confirmation.lock(&mut tx).await {
        Err(error) if error.is_transient() => return Err(error),
        locked => locked.is_ok(),
    };
    tx.commit().await?;
    if is_current && accounts::replace_password(cx, grant, &new, Some(keep)).await?.is_some() {
        return Ok(());
    }
    let username = accounts::get(cx, grant.account).await?.username;
    let repeat = repeated(cx, grant, (username.as_str(), password), from).await?;
    Ok(repeat.map(drop).ok_or_else(confirmation::outdated)?)
}

/// Returns a grant if the password has changed only once since `spent`, and to this same password,
/// as after a double tap. It checks the password under the limits of a sign-in, so a used link
/// gives a guesser no advantage.
async fn repeated(
    cx: &IdentityContext,
    spent: Grant,
    (login, password): (&str, &str),
    from: Option<IpAddr>,
) -> Result<Option<Grant>> {
    let expected = Grant { password_version: spent.password_version + 1, ..spent };
    let proved = accounts::verify_password(cx, login, password, from).await?;
    Ok(proved.filter(|grant| *grant == expected))
}
