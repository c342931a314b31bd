//! Checks a password, and changes it.

use std::net::IpAddr;

use dibs_domain::{
    account::Password,
    id::AccountId,
    refusal::{At, Code, Reason},
};
use dibs_infra::{Result, boxed};
use serde::Deserialize;

use super::{cache, credentials, grant::Grant, throttle::Throttle};
use crate::identity::{
    IdentityContext,
    sessions::{self, SessionId},
};

/// Checks a password, and returns the grant that opens a session. An unknown name gets the same
/// answer as a wrong password, after the same work.
#[boxed]
pub async fn sign_in(
    cx: &IdentityContext,
    login: &str,
    password: &str,
    address: Option<IpAddr>,
) -> Result<Grant> {
    let wrong = Code::Unauthenticated.because(Reason::WrongCredentials);
    Ok(verify_password(cx, login, password, address).await?.ok_or(wrong)?)
}

/// Checks a password under the rate limit on guesses. Returns `None` if the name or the password is
/// wrong. A disabled account is refused, but only once its password has proved right.
pub async fn verify_password(
    cx: &IdentityContext,
    login: &str,
    password: &str,
    address: Option<IpAddr>,
) -> Result<Option<Grant>> {
    let throttle = Throttle::sign_in(login, address);
    throttle.check(&cx.infra).await?;
    let permit = cx.hasher.permit().await?;
    // Guesses sent all at once pass the first check together, but get a permit one by one.
    throttle.check(&cx.infra).await?;
    let found = credentials::find_credentials(&mut *cx.infra.db.conn().await?, login).await?;
    let hash = found.as_ref().and_then(|found| found.password_hash.as_deref());
    if !permit.verify(Password::offered(password).as_bytes(), hash).await? {
        throttle.count(&cx.infra).await;
        return Ok(None);
    }
    if found.as_ref().is_some_and(|found| found.is_disabled) {
        return Err(Code::Forbidden.because(Reason::AccountDisabled).into());
    }
    Ok(found.as_ref().map(Grant::from))
}

#[derive(Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    pub current_password: String,
    pub new_password: String,
}

/// Checks the current password, sets the new one, and ends every session of the account but `keep`.
#[boxed]
pub async fn change_password(
    cx: &IdentityContext,
    account: AccountId,
    keep: SessionId,
    change: &PasswordChange,
    address: Option<IpAddr>,
) -> Result<()> {
    let wrong = || Reason::WrongPassword.at("current_password");
    let new = Password::choose(&change.new_password).at("new_password")?;
    let username = cache::get(cx, account).await?.username;
    let grant = verify_password(cx, &username, &change.current_password, address)
        .await?
        .ok_or_else(wrong)?;
    replace_password(cx, grant, &new, Some(keep)).await?.ok_or_else(wrong)?;
    Ok(())
}

/// Sets a new password, ends every session but `keep`, and returns a new grant. Returns `None` if
/// the password has changed since `grant` was given.
pub async fn replace_password(
    cx: &IdentityContext,
    grant: Grant,
    new: &Password,
    keep: Option<SessionId>,
) -> Result<Option<Grant>> {
    let hash = cx.hasher.permit().await?.hash(new.as_bytes()).await?;
    let mut tx = cx.infra.db.begin().await?;
    if !credentials::set_password(&mut tx, grant.account, grant.password_version, &hash).await? {
        return Ok(None);
    }
    let mut others = sessions::of_account(&mut tx, grant.account).await?;
    others.retain(|id| Some(*id) != keep);
    sessions::revoke(&mut tx, &others).await?;
    tx.commit().await?;
    Ok(Some(Grant { password_version: grant.password_version + 1, ..grant }))
}
