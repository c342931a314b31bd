//! Setting and verifying an account's email address.

use std::net::IpAddr;

use dibs_domain::{
    account::Email,
    id::AccountId,
    locale::Locale,
    refusal::{At, Code, Reason},
};
use jiff::{SignedDuration, Timestamp};

use super::throttle::Throttle;
use crate::{
    Engine, Result,
    flows::jobs::{self, Job},
    mechanisms::{db::Conn, seal::Seal},
    owners::{accounts, addresses, coupons},
};

const PURPOSE: &str = "verify email";
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(48);
/// By then, any batch that was issuing to the address during its verification has committed.
const SECOND_LOOK: SignedDuration = SignedDuration::from_secs(30);

/// Sets the address and mails a link to it. A verified address can reset the password, so it is
/// replaced only by someone who knows that password.
pub async fn set(
    engine: &Engine,
    id: AccountId,
    (typed, password): (&str, &str),
    language: Locale,
    from: Option<IpAddr>,
) -> Result<()> {
    let email = Email::parse(typed).at("email")?;
    let account = accounts::fresh(&mut *engine.db.conn().await?, id).await?;
    if account.is_email_verified {
        let grant = super::prove(engine, &account.username, password, from).await?;
        grant.ok_or(Reason::WrongPassword.at("password"))?;
    }
    Throttle::mail(&email, from).spend(engine).await?;
    let mut tx = engine.db.begin().await?;
    accounts::set_email(&mut tx, id, &email).await?;
    ask_to_verify(&mut tx, id, language).await?;
    tx.commit().await?;
    accounts::forget(engine, id).await;
    Ok(())
}

pub(super) async fn ask_to_verify(
    tx: &mut Conn,
    account: AccountId,
    language: Locale,
) -> Result<()> {
    jobs::enqueue(tx, &[Job::MailVerification { account, language, nonce: rand::random() }], None)
        .await
}

pub(crate) fn token(engine: &Engine, account: AccountId, email: &str) -> String {
    Seal::new(engine.secret(), PURPOSE).close_json(&(account, email, engine.now() + LINK_LIFETIME))
}

/// The address that a link verifies. The link works only for the account that asked for it, or
/// anyone could give a stranger's address and be handed their coupons when they click.
pub fn check_token(engine: &Engine, caller: AccountId, token: &str) -> Result<String> {
    let opened: Option<(AccountId, String, Timestamp)> =
        Seal::new(engine.secret(), PURPOSE).open_json(token);
    match opened.filter(|(.., expires_at)| *expires_at > engine.now()) {
        Some((account, email, _)) if account == caller => Ok(email),
        Some(_) => Err(Code::Forbidden.because(Reason::OtherAccount).into()),
        None => Err(Code::NotFound.because(Reason::BadLink).into()),
    }
}

pub async fn verify(engine: &Engine, account: AccountId, token: &str) -> Result<()> {
    let email = check_token(engine, account, token)?;
    let mut tx = engine.db.begin().await?;
    if accounts::fresh(&mut tx, account).await?.email.as_ref() != Some(&email) {
        return Err(Code::NotFound.because(Reason::BadLink).into());
    }
    addresses::verify(&mut tx, &[(email.clone(), account)]).await?;
    if addresses::owners(&mut tx, &[&email]).await?.get(&email) != Some(&account) {
        return Err(Code::Conflict.because(Reason::EmailTaken).into());
    }
    let again = Job::FillWallet { account, email: email.clone() };
    jobs::enqueue(&mut tx, &[again], Some(engine.now() + SECOND_LOOK)).await?;
    tx.commit().await?;
    accounts::forget(engine, account).await;
    fill_wallet(engine, account, &email).await
}

pub(crate) async fn fill_wallet(engine: &Engine, account: AccountId, email: &str) -> Result<()> {
    coupons::wallet::add_addressed(&mut *engine.db.conn().await?, account, email).await?;
    coupons::wallet::forget(engine, &[account]).await;
    Ok(())
}
