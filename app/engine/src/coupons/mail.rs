//! Mails a coupon to its holder, when it is issued or soon to expire.

use std::time::Duration;

use dibs_domain::{holder::Holder, id::CouponId, locale::Locale};
use dibs_infra::{Result, mailer::Mail};

use super::{context::CouponsContext, store, templates::CouponDetails, wallet};
use crate::{
    identity::accounts,
    notify::{
        mail::MailText,
        messages::{Cause, Draft},
        texts::Wording,
        unsubscribes,
    },
};

/// How long a message waits before its next try while the shop is suspended. Other jobs wait less, but
/// a list may have queued a million of these.
pub(super) const SUSPENDED_RETRY_DELAY: Duration = Duration::from_secs(3 * 60 * 60);

/// Drafts the mail that tells a coupon's holder that it was sent, or with `is_expiring`, that it
/// will soon expire.
pub async fn draft(
    cx: &CouponsContext,
    texts: &dyn CouponMail,
    id: CouponId,
    is_expiring: bool,
) -> Result<Draft> {
    let Some(coupon) = store::by_ids(&mut *cx.infra.db.conn().await?, &[id]).await?.pop() else {
        return Ok(Draft::Needless);
    };
    let (recipient, address) = match (&coupon.holder, coupon.wallet) {
        (Some(holder @ Holder::Email(address)), _) => (holder.clone(), Some(address.clone())),
        (_, Some(account)) => {
            (Holder::Account(account), accounts::get(&cx.identity, account).await?.verified_email())
        }
        _ => return Ok(Draft::Needless),
    };
    // A notice of expiry is a courtesy, so one that is not sent is no news to the merchant.
    let skip = |recipient, cause| {
        if is_expiring { Draft::Needless } else { Draft::Skip(recipient, cause) }
    };
    if coupon.is_spent(cx.infra.now()) {
        return Ok(skip(recipient, Cause::TooLate));
    }
    let Some(to) = address else { return Ok(skip(recipient, Cause::NoAddress)) };
    let described = wallet::describe(cx, coupon).await?;
    let shop = &described.shop;
    if is_expiring && described.spec.expiry_notice_days.is_none() {
        return Ok(Draft::Needless);
    }
    if unsubscribes::contains(&mut *cx.infra.db.conn().await?, shop.id, &to).await? {
        return Ok(skip(recipient, Cause::Unsubscribed));
    }
    if shop.is_suspended {
        return Ok(Draft::Wait(SUSPENDED_RETRY_DELAY));
    }
    let link = texts.unsubscribe_link(&unsubscribes::token(&cx.notify, shop.id, &to).await?);
    let text = texts.coupon(shop.language, &described, is_expiring, &link);
    let mail =
        text.addressed(format!("{}-{id}", if is_expiring { "expiry" } else { "coupon" }), to);
    let mail = Mail { from_name: Some(shop.name.clone()), unsubscribe_link: Some(link), ..mail };
    // A test shop's staff read who it is for, and must not learn whose wallet a number leads to.
    let holder = described.coupon.holder.clone().filter(|_| shop.is_test);
    Ok(Draft::Mail(holder.unwrap_or(recipient), mail.into()))
}

/// Writes the mails and the text about a coupon.
pub trait CouponMail: Send + Sync {
    /// Writes that a coupon was sent, or with `is_expiring`, that it will soon expire.
    fn coupon(
        &self,
        language: Locale,
        coupon: &CouponDetails,
        is_expiring: bool,
        unsubscribe_link: &str,
    ) -> MailText;
    /// Writes the text that a coupon was sent.
    fn coupon_text(
        &self,
        language: Locale,
        coupon: &CouponDetails,
        unsubscribe_link: &str,
    ) -> Wording;
    /// Returns the address of the page that unsubscribes with this token.
    fn unsubscribe_link(&self, token: &str) -> String;
}
