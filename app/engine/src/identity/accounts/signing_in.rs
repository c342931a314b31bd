//! Checks a password, and changes it.

use std::net::IpAddr;

use dibs_domain::{
    account::{Password, Username},
    contact::Contact,
    id::AccountId,
    refusal::{At, Code, Reason},
};
use dibs_infra::{Result, boxed, passwords::HashPermit};
use serde::Deserialize;

use super::{cache, credentials, grant::Grant, store::AccountKey, throttle::Throttle};
use crate::identity::{
    IdentityContext, contacts,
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
/// wrong. A disabled account is refused, but only once its password has proved right. Staff go
/// ahead of other sign-ins, so that no flood of those keeps them from their shop.
pub async fn verify_password(
    cx: &IdentityContext,
    login: &str,
    password: &str,
    address: Option<IpAddr>,
) -> Result<Option<Grant>> {
    let number = as_number(login);
    let login = number.as_deref().unwrap_or(login);
    let throttle = Throttle::sign_in(login, address);
    throttle.check(&cx.infra).await?;
    let found = credentials::find_credentials(&mut *cx.infra.db.conn().await?, login).await?;
    let hash = found.as_ref().and_then(|found| found.password_hash.as_deref());
    let is_staff = found.as_ref().is_some_and(|found| found.is_staff);
    let check = |permit| compare(cx, &throttle, permit, password, hash);
    if !Box::pin(cx.hasher.check(is_staff, check)).await? {
        return Ok(None);
    }
    if found.as_ref().is_some_and(|found| found.is_disabled) {
        return Err(Code::Forbidden.because(Reason::AccountDisabled).into());
    }
    Ok(found.as_ref().map(Grant::from))
}

/// Returns the phone number that a login spells, so that all its spellings share one limit.
fn as_number(login: &str) -> Option<String> {
    match contacts::read(login, "") {
        Ok(Contact::Phone(number)) if Username::parse(login).is_err() => Some(number),
        _ => None,
    }
}

/// Says whether a password fits a hash, and counts it if it does not.
async fn compare(
    cx: &IdentityContext,
    throttle: &Throttle,
    permit: HashPermit,
    password: &str,
    hash: Option<&str>,
) -> Result<bool> {
    // Check the rate limit again. Guesses that are sent at once all pass the first check, but get a
    // permit to hash one by one.
    throttle.check(&cx.infra).await?;
    let is_right = permit.verify(Password::offered(password).as_bytes(), hash).await?;
    if !is_right {
        throttle.count(&cx.infra).await;
    }
    Ok(is_right)
}

#[derive(Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    pub current_password: String,
    pub new_password: String,
}

/// Checks the current password, sets the new one, and ends every session of the account but `keep`.
/// A repeat from that session succeeds too, though its current password is by then the old one.
#[boxed]
pub async fn change_password(
    cx: &IdentityContext,
    account: AccountId,
    keep: SessionId,
    change: &PasswordChange,
    address: Option<IpAddr>,
) -> Result<()> {
    let new = Password::choose(&change.new_password).at("new_password")?;
    let username = cache::get(cx, account).await?.username;
    let counter = format!("password changes in {}", hex::encode(keep));
    if let Some(grant) = verify_password(cx, &username, &change.current_password, address).await? {
        cx.infra.rate_counters.add(&counter).await;
        if replace_password(cx, grant, &new, Some(keep)).await?.is_some() {
            return Ok(());
        }
    }
    // For any other session, trying the new password would be a second guess.
    let has_changed_it = cx.infra.rate_counters.counts(&[counter.as_str()]).await != [0];
    if has_changed_it
        && verify_password(cx, &username, &change.new_password, address).await?.is_some()
    {
        return Ok(());
    }
    Err(Reason::WrongPassword.at("current_password").into())
}

/// Sets a new password, ends every session but `keep`, and returns a new grant. Returns `None` if
/// the password has changed since `grant` was given.
pub async fn replace_password(
    cx: &IdentityContext,
    grant: Grant,
    new: &Password,
    keep: Option<SessionId>,
) -> Result<Option<Grant>> {
    let hash = cx.hasher.permit_to_change().await?.hash(new.as_bytes()).await?;
    let mut tx = cx.infra.db.begin().await?;
    if !credentials::set_password(&mut tx, grant.account, grant.password_version, &hash).await? {
        return Ok(None);
    }
    tx.invalidate(AccountKey(grant.account));
    sessions::end_others(&mut tx, grant.account, keep).await?;
    tx.commit().await?;
    Ok(Some(Grant { password_version: grant.password_version + 1, ..grant }))
}
