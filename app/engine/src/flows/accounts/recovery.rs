//! Resetting a forgotten password through a verified email address.

use std::net::IpAddr;

use dibs_domain::{
    account::{Email, Password},
    locale::Locale,
    refusal::{At, Code, Reason},
};
use jiff::{SignedDuration, Timestamp};

use super::{Grant, throttle::Throttle};
use crate::{
    Engine, Result,
    flows::jobs::{self, Job},
    mechanisms::seal::Seal,
    owners::accounts::{self, Credentials},
};

const PURPOSE: &str = "reset password";
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// It does the same, and says the same, whether or not anyone has the address.
pub async fn request(
    engine: &Engine,
    typed: &str,
    language: Locale,
    from: Option<IpAddr>,
) -> Result<()> {
    let email = Email::parse(typed).at("email")?;
    Throttle::mail(&email, from).spend(engine).await?;
    let job = Job::MailReset { email: email.as_str().to_owned(), language, nonce: rand::random() };
    jobs::enqueue(&mut *engine.db.conn().await?, &[job], None).await
}

pub(crate) fn token(engine: &Engine, found: &Credentials, email: &str) -> String {
    Seal::new(engine.secret(), PURPOSE).close_json(&(
        Grant::from(found),
        email,
        engine.now() + LINK_LIFETIME,
    ))
}

/// A link stops working once the password or the address has changed.
pub async fn check_token(engine: &Engine, token: &str) -> Result<Grant> {
    let bad_link = || Code::NotFound.because(Reason::BadLink);
    let opened: Option<(Grant, String, Timestamp)> =
        Seal::new(engine.secret(), PURPOSE).open_json(token);
    let (grant, email, _) =
        opened.filter(|(.., expires_at)| *expires_at > engine.now()).ok_or_else(bad_link)?;
    let current = accounts::credentials(&mut *engine.db.conn().await?, &email).await?;
    Ok(current
        .as_ref()
        .map(Grant::from)
        .filter(|current| *current == grant)
        .ok_or_else(bad_link)?)
}

/// Ends every session of the account, and grants a new one.
pub async fn reset(engine: &Engine, token: &str, password: &str) -> Result<Grant> {
    let grant = check_token(engine, token).await?;
    let new = Password::choose(password).at("password")?;
    let replaced = super::replace_password(engine, grant, &new, None).await?;
    Ok(replaced.ok_or(Code::NotFound.because(Reason::BadLink))?)
}
