//! Mail to an account: verification, password reset, a change of address, and whatever other features send.

use dibs_domain::{holder::Holder, id::AccountId, locale::Locale, shop::Shop};
use dibs_infra::{Result, mailer::Mail};

use super::{
    accounts::{self, Account},
    context::IdentityContext,
    jobs::{FactorEvent, MailFactorEvent, MailReplaced, MailReset, MailVerification},
    recovery, verification,
};
use crate::notify::{
    mail::MailText,
    messages::{Cause, Draft},
};

/// Drafts the mail with a verification link, unless no address waits to be verified any more.
pub async fn verification_link(
    cx: &IdentityContext,
    texts: &dyn AccountMail,
    job: MailVerification,
) -> Result<Draft> {
    let MailVerification { account: id, language, nonce, next } = job;
    let account = accounts::fresh(&mut *cx.infra.db.conn().await?, id).await?;
    let Some(to) = account.unverified_email().map(str::to_owned) else {
        return Ok(Draft::Needless);
    };
    let text = texts.verification(
        language,
        &name_for_stranger(&account),
        &verification::token(cx, id, &to),
        next.as_deref(),
    );
    Ok(Draft::Mail(Holder::Account(id), text.addressed(format!("verify-{id}-{nonce}"), to).into()))
}

/// Names an account to an address that may be mistyped. An account that is known by its address or
/// number shows only enough of that for its owner to recognise.
fn name_for_stranger(account: &Account) -> String {
    let name = account.name().unwrap_or_default();
    match name.rsplit_once('@') {
        Some((local, domain)) => format!("{}…@{domain}", String::from_iter(local.chars().take(1))),
        None if name.starts_with('+') => format!("…{}", &name[name.len().saturating_sub(4)..]),
        None => name.to_owned(),
    }
}

/// Drafts the notice to a replaced address. It leaves out the new one, since the old mailbox may
/// have been replaced because someone else now reads it.
pub fn replaced(texts: &dyn AccountMail, job: MailReplaced) -> Draft {
    let MailReplaced { account, email, language, nonce } = job;
    let text = texts.address_replaced(language, &email);
    let mail = text.addressed(format!("replaced-{account}-{nonce}"), email);
    Draft::Mail(Holder::Account(account), mail.into())
}

/// Drafts the notice about a second factor, if the account has a verified address. An operator's
/// need not be verified, as for alerts.
pub async fn factor_notice(
    cx: &IdentityContext,
    texts: &dyn AccountMail,
    job: MailFactorEvent,
) -> Result<Draft> {
    let MailFactorEvent { account: id, event, language, nonce } = job;
    let account = accounts::fresh(&mut *cx.infra.db.conn().await?, id).await?;
    let is_trusted = account.is_email_verified || account.is_operator;
    let Some(to) = account.email.clone().filter(|_| is_trusted) else { return Ok(Draft::Needless) };
    let text = texts.second_factor(language, &account.into_name(), event);
    let mail = text.addressed(format!("second-factor-{id}-{nonce}"), to);
    Ok(Draft::Mail(Holder::Account(id), mail.into()))
}

/// Drafts the mail with a reset link. Whether anyone has the address is found out only here, in a job, so that
/// whoever asked cannot tell from the time that their request took.
pub async fn reset(cx: &IdentityContext, texts: &dyn AccountMail, job: MailReset) -> Result<Draft> {
    let MailReset { email: to, language, nonce, next } = job;
    let Some(found) = accounts::find_credentials(&mut *cx.infra.db.conn().await?, &to).await?
    else {
        return Ok(Draft::Needless);
    };
    let username = accounts::get(cx, found.account).await?.into_name();
    let text = texts.password_reset(
        language,
        &username,
        &recovery::token(cx, &found, &to),
        next.as_deref(),
    );
    let mail = text.addressed(format!("reset-{}-{nonce}", found.account), to);
    Ok(Draft::Mail(Holder::Account(found.account), mail.into()))
}

/// Drafts a mail to an account's verified address, in a shop's name. This is for what the
/// shopper has asked to hear of, so it goes even if they have unsubscribed from the shop.
pub async fn mail_from_shop(
    cx: &IdentityContext,
    id: String,
    (shop, account): (&Shop, AccountId),
    text: MailText,
) -> Result<Draft> {
    let Some(to) = accounts::get(cx, account).await?.verified_email() else {
        return Ok(Draft::Skip(Holder::Account(account), Cause::NoAddress));
    };
    let mail = Mail { from_name: Some(shop.name.clone()), ..text.addressed(id, to) };
    Ok(Draft::Mail(Holder::Account(account), mail.into()))
}

/// Writes the mails about an account.
pub trait AccountMail: Send + Sync {
    fn verification(
        &self,
        language: Locale,
        username: &str,
        token: &str,
        next: Option<&str>,
    ) -> MailText;
    fn address_replaced(&self, language: Locale, email: &str) -> MailText;
    fn second_factor(&self, language: Locale, username: &str, event: FactorEvent) -> MailText;
    fn password_reset(
        &self,
        language: Locale,
        username: &str,
        token: &str,
        next: Option<&str>,
    ) -> MailText;
}
