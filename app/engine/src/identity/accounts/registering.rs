//! Registers an account.

use std::net::IpAddr;

use dibs_domain::{
    account::{Email, MAX_USERNAME_CHARS, Password, Registration, Username},
    id::AccountId,
    locale::Locale,
    name,
    refusal::At,
    text,
};
use dibs_infra::{Result, boxed};

use super::{
    grant::Grant,
    store::{self, NewAccount},
    throttle::Throttle,
};
use crate::identity::{IdentityContext, jobs};

/// Makes an account. If it has an email address, this also queues the mail that verifies it, unless
/// the rate limit on mail has been reached.
#[boxed]
pub async fn register(
    cx: &IdentityContext,
    registration: &Registration,
    language: Locale,
    from: Option<IpAddr>,
) -> Result<Grant> {
    register_from_page(cx, registration, language, from, None).await
}

/// Makes an account as [`register`] does, for someone on their way to the page `next`, which the
/// mail's link then carries.
#[boxed]
pub async fn register_from_page(
    cx: &IdentityContext,
    registration: &Registration,
    language: Locale,
    from: Option<IpAddr>,
    next: Option<&str>,
) -> Result<Grant> {
    let account = prepare(cx, registration, false).await?;
    let may_mail = match &account.email {
        Some(email) => Throttle::mail(email, from).spend(&cx.infra).await.is_ok(),
        None => false,
    };
    let mut tx = cx.infra.db.begin().await?;
    store::insert(&mut tx, &account).await?;
    if may_mail {
        jobs::ask_to_verify(&mut tx, account.id, language, next).await?;
    }
    tx.commit().await?;
    Ok(Grant { account: account.id, password_version: 0 })
}

/// Validates a registration, hashes its password and gives it an id. It does not store the account.
pub async fn prepare(
    cx: &IdentityContext,
    typed: &Registration,
    is_operator: bool,
) -> Result<NewAccount> {
    let username = Username::parse(&typed.username).at("username")?;
    // Only a new username must show something, so that an older account can still sign in.
    name::parse(username.as_str(), MAX_USERNAME_CHARS).at("username")?;
    let email = typed.email.as_deref().and_then(text::filled).map(Email::parse);
    let email = email.transpose().at("email")?;
    let password = Password::choose(&typed.password).at("password")?;
    let password_hash = cx.hasher.permit_to_register().await?.hash(password.as_bytes()).await?;
    let [id] = cx.infra.ids.array().await?;
    Ok(NewAccount { id: AccountId(id), username, email, password_hash, is_operator })
}
