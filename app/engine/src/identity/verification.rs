//! The link that verifies an email address.

use dibs_domain::{
    contact::Contact,
    id::AccountId,
    locale::Locale,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, boxed, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use super::{
    accounts::{self, Account},
    addresses,
    context::IdentityContext,
    jobs::MailReplaced,
    sessions::{self, SessionId},
};
use crate::notify::messages;

const PURPOSE: &str = "verify email";
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(48);

/// Makes the token of a verification link.
pub(super) fn token(cx: &IdentityContext, account: AccountId, email: &str) -> String {
    Seal::new(&cx.infra.secret, PURPOSE).seal_json(&(
        account,
        email,
        cx.infra.now() + LINK_LIFETIME,
    ))
}

/// The state of a verification link, for one account.
pub enum Link {
    /// It would verify this address.
    Waiting(String),
    /// The account has this address verified already.
    Verified(String),
}

/// Reads a verification link for the signed-in caller.
#[boxed]
pub async fn check_token(cx: &IdentityContext, caller: AccountId, token: &str) -> Result<Link> {
    let account = accounts::fresh(&mut *cx.infra.db.conn().await?, caller).await?;
    Ok(read_token(cx, &account, token)?)
}

/// Reads a link. It works only for the account that asked for it, or anyone could give a stranger's
/// address and be handed their coupons when they click.
fn read_token(cx: &IdentityContext, caller: &Account, token: &str) -> Result<Link, Refusal> {
    let bad_link = || Code::NotFound.because(Reason::BadLink);
    let opened: Option<(AccountId, String, Timestamp)> =
        Seal::new(&cx.infra.secret, PURPOSE).open_json(token);
    let (account, email, expires_at) = opened.ok_or_else(bad_link)?;
    if caller.is_email_verified && caller.email.as_ref() == Some(&email) {
        Ok(Link::Verified(email))
    } else if expires_at <= cx.infra.now() {
        Err(bad_link())
    } else if account != caller.id {
        Err(Code::Forbidden.because(Reason::OtherAccount))
    } else if caller.unverified_email() == Some(email.as_str()) {
        Ok(Link::Waiting(email))
    } else {
        Err(bad_link())
    }
}

/// Verifies the address behind a link, and returns it. The address that it replaces is released, and
/// told so in `language`. Every session but `keep` then ends, since that address may have opened it.
/// The caller fills the wallet.
#[boxed]
pub async fn verify(
    cx: &IdentityContext,
    id: AccountId,
    keep: Option<SessionId>,
    token: &str,
    language: Locale,
) -> Result<Contact> {
    let mut tx = cx.infra.db.begin().await?;
    let (account, _) = accounts::lock(&mut tx, id).await?;
    let new = match read_token(cx, &account, token)? {
        Link::Verified(email) => return Ok(Contact::Email(email)),
        Link::Waiting(email) => Contact::Email(email),
    };
    addresses::verify_all(&mut tx, &[(new.clone(), id)]).await?;
    accounts::set_contact(&mut tx, id, &new).await?;
    if let Some(email) = account.verified_email() {
        addresses::release(&mut tx, id, &Contact::Email(email.clone())).await?;
        sessions::end_others(&mut tx, id, keep).await?;
        let notice = MailReplaced { account: id, email, language, nonce: rand::random() };
        messages::queue_for_account(&mut tx, notice).await?;
    }
    tx.commit().await?;
    Ok(new)
}
