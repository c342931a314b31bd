//! Registering, signing in and out, and changing a password.

pub mod operator;
pub mod rehearsal;
pub mod sessions;
mod throttle;

use std::net::IpAddr;

use dibs_domain::{
    account::{Email, Password, Registration, Username},
    id::AccountId,
    refusal::{At, Code, Reason},
    text,
};
use serde::{Deserialize, Serialize};

use self::throttle::Throttle;
use crate::{
    Account, Engine, Result, SessionId,
    owners::{
        self,
        accounts::{self, NewAccount},
    },
};

/// The right to open a session, good until the account's password changes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub account: AccountId,
    password_version: u32,
}

pub async fn register(engine: &Engine, registration: &Registration) -> Result<Grant> {
    let account = prepare(engine, registration, false).await?;
    accounts::insert(&mut *engine.db.conn().await?, &account).await?;
    Ok(Grant { account: account.id, password_version: 0 })
}

async fn prepare(engine: &Engine, typed: &Registration, is_operator: bool) -> Result<NewAccount> {
    let username = Username::parse(&typed.username).at("username")?;
    let email = typed.email.as_deref().and_then(text::filled).map(Email::parse);
    let email = email.transpose().at("email")?;
    let password = Password::choose(&typed.password).at("password")?;
    let password_hash = engine.hasher.turn().await?.hash(password.as_bytes()).await?;
    let [id] = engine.ids.array().await?;
    Ok(NewAccount { id: AccountId(id), username, email, password_hash, is_operator })
}

/// An unknown name gets the same answer as a wrong password, after the same work.
pub async fn sign_in(
    engine: &Engine,
    login: &str,
    password: &str,
    address: Option<IpAddr>,
) -> Result<Grant> {
    let wrong = Code::Unauthenticated.because(Reason::WrongCredentials);
    Ok(prove(engine, login, password, address).await?.ok_or(wrong)?)
}

async fn prove(
    engine: &Engine,
    login: &str,
    password: &str,
    address: Option<IpAddr>,
) -> Result<Option<Grant>> {
    let throttle = Throttle::new(login, address);
    throttle.check(engine).await?;
    let turn = engine.hasher.turn().await?;
    // Guesses sent all at once pass the first check together, but get their turns one by one.
    throttle.check(engine).await?;
    let found = match Username::parse(login) {
        Ok(username) => accounts::credentials(&mut *engine.db.conn().await?, &username).await?,
        Err(_) => None,
    };
    let hash = found.as_ref().and_then(|found| found.password_hash.as_deref());
    if !turn.verify(Password::offered(password).as_bytes(), hash).await? {
        throttle.count_failure(engine).await;
        return Ok(None);
    }
    Ok(found.map(|found| Grant { account: found.account, password_version: found.password_version }))
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    pub current_password: String,
    pub new_password: String,
}

/// Ends every session of the account but `keep`.
pub async fn change_password(
    engine: &Engine,
    account: AccountId,
    keep: SessionId,
    change: &PasswordChange,
    address: Option<IpAddr>,
) -> Result<()> {
    let wrong = || Reason::WrongPassword.at("current_password");
    let new = Password::choose(&change.new_password).at("new_password")?;
    let username = get(engine, account).await?.username;
    let grant = prove(engine, &username, &change.current_password, address).await?.ok_or_else(wrong)?;
    let hash = engine.hasher.turn().await?.hash(new.as_bytes()).await?;

    let mut tx = engine.db.begin().await?;
    if !accounts::set_password(&mut tx, account, grant.password_version, &hash).await? {
        return Err(wrong().into());
    }
    let mut others = owners::sessions::of_account(&mut tx, account).await?;
    others.retain(|id| *id != keep);
    sessions::end_and_commit(engine, tx, &others).await
}

pub async fn get(engine: &Engine, account: AccountId) -> Result<Account> {
    accounts::get(engine, account).await
}
