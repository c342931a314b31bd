//! Texts a coupon to the phone number that a list named.

use dibs_domain::{holder::Holder, id::CouponId, shop::Shop, text_kind::TextKind};
use dibs_infra::Result;

use super::{
    context::CouponsContext,
    mail::{CouponMail, SUSPENDED_RETRY_DELAY},
    store, wallet,
};
use crate::notify::{
    messages::{Cause, Draft},
    texts, unsubscribes,
};

/// Says whether a shop can text coupons.
pub fn can_be_texted(cx: &CouponsContext, shop: &Shop) -> bool {
    texts::offers_for(&cx.notify, shop, TextKind::Coupon)
}

/// Drafts the text that tells a coupon's holder that it was sent.
pub async fn draft(cx: &CouponsContext, writer: &dyn CouponMail, id: CouponId) -> Result<Draft> {
    let Some(coupon) = store::by_ids(&mut *cx.infra.db.conn().await?, &[id]).await?.pop() else {
        return Ok(Draft::Needless);
    };
    let Some(Holder::Phone(to)) = coupon.holder.clone() else { return Ok(Draft::Needless) };
    let recipient = Holder::Phone(to.clone());
    if coupon.is_spent(cx.infra.now()) {
        return Ok(Draft::Skip(recipient, Cause::TooLate));
    }
    let described = wallet::describe(cx, coupon).await?;
    let shop = &described.shop;
    if unsubscribes::contains(&mut *cx.infra.db.conn().await?, shop.id, &to).await? {
        return Ok(Draft::Skip(recipient, Cause::Unsubscribed));
    }
    if shop.is_suspended {
        return Ok(Draft::Wait(SUSPENDED_RETRY_DELAY));
    }
    let token = unsubscribes::short_token(&cx.notify, shop.id, &to).await?;
    let wording = writer.coupon_text(shop.language, &described, &writer.unsubscribe_link(&token));
    Ok(Draft::Text(recipient, wording.addressed(format!("coupon-{id}"), to, shop.id).into()))
}
