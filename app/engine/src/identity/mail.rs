//! Mail to an account: verification, password reset, and whatever other features send.

use dibs_domain::{holder::Holder, id::AccountId, locale::Locale, shop::Shop};
use dibs_infra::{Result, mailer::Mail};

use super::{
    accounts,
    context::IdentityContext,
    email,
    jobs::{MailReset, MailVerification},
    recovery,
};
use crate::notify::{
    mail::MailText,
    messages::{Cause, Draft},
};

/// Drafts the mail with a verification link, unless the account has no address or has verified it meanwhile.
pub async fn verification(
    cx: &IdentityContext,
    texts: &dyn AccountMail,
    job: MailVerification,
) -> Result<Draft> {
    let MailVerification { account: id, language, nonce, next } = job;
    let account = accounts::fresh(&mut *cx.infra.db.conn().await?, id).await?;
    let Some(to) = account.email.filter(|_| !account.is_email_verified) else {
        return Ok(Draft::Needless);
    };
    let text = texts.verification(
        language,
        &account.username,
        &email::token(cx, id, &to),
        next.as_deref(),
    );
    Ok(Draft::Mail(Holder::Account(id), text.addressed(format!("verify-{id}-{nonce}"), to).into()))
}

/// Drafts the mail with a reset link. Whether anyone has the address is found out only here, in a job, so that
/// whoever asked cannot tell from the time that their request took.
pub async fn reset(cx: &IdentityContext, texts: &dyn AccountMail, job: MailReset) -> Result<Draft> {
    let MailReset { email: to, language, nonce, next } = job;
    let Some(found) = accounts::find_credentials(&mut *cx.infra.db.conn().await?, &to).await?
    else {
        return Ok(Draft::Needless);
    };
    let username = accounts::get(cx, found.account).await?.username;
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
    fn password_reset(
        &self,
        language: Locale,
        username: &str,
        token: &str,
        next: Option<&str>,
    ) -> MailText;
}
