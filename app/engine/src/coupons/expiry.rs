//! Mails the holders of coupons that will soon expire, and tells webhooks of those that have. The
//! expiry changes no coupon's row: its status follows from the clock.

use dibs_domain::coupon::Status;
use dibs_infra::{Result, db::Tx};

use super::{
    context::CouponsContext,
    events,
    jobs::MailExpiry,
    store::{
        lots::{self, Lot},
        opt_outs,
    },
    templates,
};
use crate::notify::{
    messages::{self, Mailing},
    webhooks::{self, Topic},
};

/// Handles expiry timers until none is due.
pub async fn announce_due(cx: &CouponsContext) -> Result<()> {
    loop {
        let mut tx = cx.infra.db.begin().await?;
        let due = lots::due(&mut tx).await?;
        for lot in &due {
            if lots::take(&mut tx, lot).await? {
                announce_lot(&mut tx, lot).await?;
            }
        }
        tx.commit().await?;
        if due.is_empty() {
            return Ok(());
        }
    }
}

/// Queues the notice mails or the webhook messages for the coupons of one timer.
async fn announce_lot(tx: &mut Tx, lot: &Lot) -> Result<()> {
    let (template, now) = templates::current(tx, lot.template).await?;
    if lot.is_notice {
        let mut coupons = lots::coupons(tx, lot).await?;
        opt_outs::remove_from(tx, &mut coupons).await?;
        coupons.retain(|coupon| {
            coupon.status(now) == Status::Unused
                && (coupon.holder.is_some() || coupon.wallet.is_some())
        });
        let mails = Vec::from_iter(coupons.iter().map(|coupon| MailExpiry { coupon: coupon.id }));
        return messages::queue(tx, Mailing::about(template.id.0, template.shop), mails).await;
    }
    lots::keep_expired(tx, template.shop, lot);
    if !webhooks::is_wanted(tx, template.shop, Topic::CouponExpired).await? {
        return Ok(());
    }
    let (coupons, mut expired) = (lots::coupons(tx, lot).await?, Vec::new());
    for coupon in &coupons {
        match (coupon.status(now), coupon.held_until) {
            (Status::Expired, _) => expired.push(coupon),
            // Its order may still confirm it, so check it again when the hold ends.
            (Status::Held, Some(until)) => lots::insert(tx, [(coupon, coupon, until, false)]),
            _ => {}
        }
    }
    events::announce(tx, template.shop, Topic::CouponExpired, &expired, now).await
}
