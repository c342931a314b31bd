//! Mails a coupon to its holder, when it is issued or soon to expire.

use std::time::Duration;

use dibs_domain::{coupon::WalletSection, holder::Holder, id::CouponId, locale::Locale};
use dibs_infra::{Result, jobs::Next, mailer::Mail};

use super::{context::CouponsContext, store, templates::CouponDetails, wallet};
use crate::{
    identity::accounts,
    notify::{
        mail::{self, MailText},
        unsubscribes,
    },
};

/// How long a mail waits before its next try while the shop is suspended. Other jobs wait less, but
/// a list may have queued a million of these.
const SUSPENDED_RETRY_DELAY: Duration = Duration::from_secs(3 * 60 * 60);

/// Mails a coupon's holder that it was sent, or with `is_expiring`, that it will soon expire. It
/// sends nothing if the coupon is no longer usable, or the holder has no address or has
/// unsubscribed.
pub async fn send(
    cx: &CouponsContext,
    texts: &dyn CouponMail,
    id: CouponId,
    is_expiring: bool,
) -> Result<Next> {
    let coupon = store::by_ids(&mut *cx.infra.db.conn().await?, &[id]).await?.pop();
    let Some(coupon) =
        coupon.filter(|coupon| coupon.wallet_section(cx.infra.now()) == WalletSection::Usable)
    else {
        return Ok(Next::Done);
    };
    let to = match (&coupon.holder, coupon.wallet) {
        (Some(Holder::Email(address)), _) => Some(address.clone()),
        (_, Some(account)) => accounts::get(&cx.identity, account).await?.verified_email(),
        _ => None,
    };
    let Some(to) = to else { return Ok(Next::Done) };
    let described = wallet::describe(cx, coupon).await?;
    let (shop, is_notice_disabled) =
        (&described.shop, is_expiring && described.spec.expiry_notice_days.is_none());
    if is_notice_disabled
        || unsubscribes::contains(&mut *cx.infra.db.conn().await?, shop.id, &to).await?
    {
        return Ok(Next::Done);
    }
    if shop.is_suspended {
        return Ok(Next::Again(SUSPENDED_RETRY_DELAY));
    }
    let link = texts.unsubscribe_link(&unsubscribes::token(&cx.notify, shop.id, &to).await?);
    let text = texts.coupon(shop.language, &described, is_expiring, &link);
    let mail =
        text.addressed(format!("{}-{id}", if is_expiring { "expiry" } else { "coupon" }), to);
    let from_name = Some(shop.name.clone());
    mail::send(&cx.notify, Mail { from_name, unsubscribe_link: Some(link), ..mail }).await
}

/// Writes the mails about a coupon.
pub trait CouponMail: Send + Sync {
    /// Writes that a coupon was sent, or with `is_expiring`, that it will soon expire.
    fn coupon(
        &self,
        language: Locale,
        coupon: &CouponDetails,
        is_expiring: bool,
        unsubscribe_link: &str,
    ) -> MailText;
    /// Returns the address of the page that unsubscribes with this token.
    fn unsubscribe_link(&self, token: &str) -> String;
}
