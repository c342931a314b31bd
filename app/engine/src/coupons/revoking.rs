//! Revokes coupons. A revoked coupon keeps its row, but gives back its stock and its holder's
//! allowance. An own code is never given again, so its unit leaves the stock instead.

use dibs_domain::{
    claim::Stock,
    coupon::{Coupon, Status},
    id::{Campaign, CouponId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Result, boxed,
    db::{self, Tx},
    idempotency,
};

use super::{
    context::CouponsContext,
    events,
    store::{
        self, IssueCounts,
        spending::{self, CheckoutLock},
    },
    templates,
};
use crate::{
    draw_state,
    notify::webhooks::Topic,
    shops::{
        self, ManagerAuth,
        activity::{self, Event},
    },
    stock,
};

/// Revokes one coupon. A coupon that is held or used is refused: its order must release or refund
/// it first. `key` is an idempotency key.
#[boxed]
pub async fn revoke(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    id: CouponId,
    key: Option<&str>,
) -> Result<Coupon> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = cx.infra.db.begin().await?;
    // The checkout lock is taken before the idempotency key, in the same order as a checkout's
    // batch.
    let checkout = spending::lock_checkout(&mut tx, shop);
    idempotency::earlier(&mut tx, shop.0, key, &("revoke", id), id.0).await?;
    let found = store::by_ids(&mut tx, &[id]).await?.pop();
    let coupon = found.filter(|coupon| !coupon.is_public_use()).ok_or(Code::NotFound)?;
    let is_draw = templates::in_shop(&mut tx, shop, coupon.template).await?.0.spec.is_draw();
    match coupon.status(db::now(&mut tx).await?) {
        Status::Held => return Err(Code::CouponHeld.into()),
        Status::Used => return Err(Code::CouponUsed.into()),
        Status::Revoked => return Ok(coupon),
        Status::Unused | Status::Expired => {}
    }
    let template = coupon.template;
    let mut revoked = revoke_unspent(&mut tx, &checkout, template, vec![coupon]).await?;
    if is_draw {
        draw_state::wake(&mut tx, Campaign::Drop(template)).await?;
    }
    activity::record(&mut tx, activity_id, auth, Some(template), Event::CouponRevoked)?;
    tx.commit().await?;

    Ok(revoked.pop().ok_or(Code::CouponHeld)?)
}

/// Revokes those of the coupons that no order holds or has used, and returns them. They must all be
/// of `template`, and have been read under the checkout lock.
pub async fn revoke_unspent(
    tx: &mut Tx,
    checkout: &CheckoutLock,
    template: TemplateId,
    coupons: Vec<Coupon>,
) -> Result<Vec<Coupon>> {
    let (shop, (stock_lock, before)) = (**checkout, stock::lock(tx, template).await?);
    let now = db::now(tx).await?;
    let unspent =
        coupons.into_iter().filter(|c| matches!(c.status(now), Status::Unused | Status::Expired));
    let revoke = |coupon| Coupon {
        state: Status::Revoked,
        redemption: None,
        held_until: None,
        updated_at: Some(now),
        ..coupon
    };
    let revoked: Vec<Coupon> = unspent.map(revoke).collect();
    spending::save_states(tx, checkout, &Vec::from_iter(&revoked), now);
    let own_codes = revoked.iter().filter(|coupon| coupon.own_code.is_some()).count() as u32;
    let (total, issued) = (before.total - own_codes, before.issued - revoked.len() as u32);
    stock::save(tx, &stock_lock, Stock { total, issued }).await?;
    spending::note_revoked(tx, checkout, &revoked);
    let (issuer, mut counts) = (shops::fresh(tx, shop).await?, IssueCounts::default());
    for coupon in &revoked {
        counts.count(
            shop,
            &issuer.former_zones.at(coupon.issued_at, &issuer.time_zone),
            coupon,
            -1,
        );
    }
    counts.write(tx);
    events::announce(tx, shop, Topic::CouponRevoked, &Vec::from_iter(&revoked), now).await?;
    Ok(revoked)
}
