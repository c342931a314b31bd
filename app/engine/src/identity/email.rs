//! Setting and verifying an account's email address.

use std::net::IpAddr;

use dibs_domain::{
    account::Email,
    id::AccountId,
    locale::Locale,
    refusal::{At, Code, Reason},
};
use dibs_infra::{Result, boxed, jobs, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use super::{
    accounts::{self, Throttle},
    addresses,
    context::IdentityContext,
    jobs::FillWallet,
};
use crate::identity;

const PURPOSE: &str = "verify email";
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(48);
/// How long after a verification the wallet is filled again. By then, any batch that was issuing to
/// the address during the verification has committed.
const REFILL_WALLET_AFTER: SignedDuration = SignedDuration::from_secs(30);

/// Sets the address and mails a link to it. Whoever verifies an address can reset the password, so
/// a session is never enough: it always takes that password.
#[boxed]
pub async fn set(
    cx: &IdentityContext,
    id: AccountId,
    (typed, password): (&str, &str),
    language: Locale,
    from: Option<IpAddr>,
) -> Result<()> {
    let email = Email::parse(typed).at("email")?;
    let wrong = || Reason::WrongPassword.at("password");
    let username = accounts::get(cx, id).await?.username;
    let grant =
        accounts::verify_password(cx, &username, password, from).await?.ok_or_else(wrong)?;
    Throttle::mail(&email, from).spend(&cx.infra).await?;
    let mut tx = cx.infra.db.begin().await?;
    if !accounts::set_email(&mut tx, grant, &email).await? {
        return Err(wrong().into());
    }
    identity::jobs::ask_to_verify(&mut tx, id, language, None).await?;
    tx.commit().await?;
    Ok(())
}

/// Makes the token of a verification link.
pub(super) fn token(cx: &IdentityContext, account: AccountId, email: &str) -> String {
    Seal::new(&cx.infra.secret, PURPOSE).seal_json(&(
        account,
        email,
        cx.infra.now() + LINK_LIFETIME,
    ))
}

/// Returns the address that a link verifies. The link works only for the account that asked for it,
/// or anyone could give a stranger's address and be handed their coupons when they click.
pub fn check_token(cx: &IdentityContext, caller: AccountId, token: &str) -> Result<String> {
    let opened: Option<(AccountId, String, Timestamp)> =
        Seal::new(&cx.infra.secret, PURPOSE).open_json(token);
    match opened.filter(|(.., expires_at)| *expires_at > cx.infra.now()) {
        Some((account, email, _)) if account == caller => Ok(email),
        Some(_) => Err(Code::Forbidden.because(Reason::OtherAccount).into()),
        None => Err(Code::NotFound.because(Reason::BadLink).into()),
    }
}

/// Verifies the address behind a link, and returns it. Callers go through `coupons::wallet`, which
/// then adds the coupons that were sent to it.
pub(crate) async fn verify(
    cx: &IdentityContext,
    account: AccountId,
    token: &str,
) -> Result<String> {
    let email = check_token(cx, account, token)?;
    let mut tx = cx.infra.db.begin().await?;
    if accounts::fresh(&mut tx, account).await?.email.as_ref() != Some(&email) {
        return Err(Code::NotFound.because(Reason::BadLink).into());
    }
    addresses::verify(&mut tx, &email, account).await?;
    if addresses::owners(&mut tx, &[&email]).await?.get(&email) != Some(&account) {
        return Err(Code::Conflict.because(Reason::EmailTaken).into());
    }
    let refill = FillWallet { account, email: email.clone() };
    jobs::enqueue(&mut tx, &[refill], Some(cx.infra.now() + REFILL_WALLET_AFTER)).await?;
    tx.commit().await?;
    Ok(email)
}
