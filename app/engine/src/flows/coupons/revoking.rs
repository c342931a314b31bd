//! Revoking keeps a coupon's row, and gives back its stock and its holder's allowance.

use dibs_domain::{
    claim::Stock,
    coupon::{Coupon, Status},
    id::{AccountId, Campaign, CouponId, ShopId, TemplateId},
    refusal::Code,
};

use crate::{
    Engine, Event, ManagerAuth, Result,
    flows::{
        draws,
        webhooks::{Topic, announce},
    },
    mechanisms::{
        db::{self, Conn},
        idempotency,
    },
    owners::{activity, counts::Issues, coupons, redemptions, shops, stock, templates},
};

/// One that is held or used is refused: its order must release or refund it first.
pub async fn revoke(
    engine: &Engine,
    auth: &ManagerAuth,
    id: CouponId,
    key: Option<&str>,
) -> Result<Coupon> {
    let (shop, [entry]) = (auth.shop().id, engine.ids.array().await?);
    let mut tx = engine.db.begin().await?;
    // The lock before the key, as a checkout's batch takes them.
    redemptions::lock_checkout(&mut tx, shop);
    idempotency::earlier(&mut tx, shop.0, key, &("revoke", id), id.0).await?;
    let found = coupons::by_ids(&mut tx, &[id]).await?.pop();
    let coupon = found.filter(|coupon| !coupon.is_public_use()).ok_or(Code::NotFound)?;
    let is_draw = templates::in_shop(&mut tx, shop, coupon.template).await?.0.spec.is_draw();
    match coupon.status(db::now(&mut tx).await?) {
        Status::Held => return Err(Code::CouponHeld.into()),
        Status::Used => return Err(Code::CouponUsed.into()),
        Status::Revoked => return Ok(coupon),
        Status::Unused | Status::Expired => {}
    }
    let template = coupon.template;
    let mut revoked = unspent(&mut tx, shop, template, vec![coupon]).await?;
    if is_draw {
        draws::wake(&mut tx, Campaign::Drop(template)).await?;
    }
    activity::record(&mut tx, entry, auth, Some(template), Event::CouponRevoked)?;
    tx.commit().await?;
    forget(engine, template, &revoked).await;
    Ok(revoked.pop().ok_or(Code::CouponHeld)?)
}

/// Revokes those that no order has, and returns them. They were read under the checkout lock.
pub async fn unspent(
    tx: &mut Conn,
    shop: ShopId,
    template: TemplateId,
    coupons: Vec<Coupon>,
) -> Result<Vec<Coupon>> {
    let (before, now) = (stock::lock(tx, template).await?, db::now(tx).await?);
    let free =
        coupons.into_iter().filter(|c| matches!(c.status(now), Status::Unused | Status::Expired));
    let revoke =
        |coupon| Coupon { state: Status::Revoked, redemption: None, held_until: None, ..coupon };
    let revoked: Vec<Coupon> = free.map(revoke).collect();
    coupons::spending::save(tx, &Vec::from_iter(&revoked));
    stock::save(tx, template, Stock { issued: before.issued - revoked.len() as u32, ..before })
        .await?;
    coupons::spending::note_revoked(tx, &revoked);
    let (zone, mut counts) = (shops::fresh(tx, shop).await?.time_zone, Issues::default());
    revoked.iter().for_each(|coupon| counts.count(shop, &zone, coupon, -1));
    counts.write(tx);
    announce::coupons(tx, shop, Topic::CouponRevoked, &Vec::from_iter(&revoked), now).await?;
    Ok(revoked)
}

/// After the commit.
pub async fn forget(engine: &Engine, template: TemplateId, revoked: &[Coupon]) {
    let wallets: Vec<AccountId> = revoked.iter().filter_map(|coupon| coupon.wallet).collect();
    stock::forget(engine, template);
    coupons::wallet::forget(engine, &wallets).await;
}
