//! Writes the coupons that were issued in memory. The statements are deferred, so they share the
//! commit's round trip.

use dibs_domain::{
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, TemplateId},
};
use dibs_infra::{Result, db::Tx, jobs};
use jiff::Timestamp;

use super::batch::Issuing;
use crate::{
    coupons::{
        self,
        jobs::AnnounceIssued,
        own_codes::store::issues,
        store::{IssueCounts, NewCoupon, lots, rows},
    },
    stock::{self, StockChange},
};

/// Writes these batches' stock rows, coupons, daily counts, expiry timers and webhook jobs. The
/// caller then commits.
pub fn write_all(tx: &mut Tx, batches: &[Issuing]) -> Result<()> {
    stock::save_issues(tx, &Vec::from_iter(batches.iter().filter_map(stock_change)));
    coupons::store::insert(tx, batches.iter().flat_map(|batch| &batch.issued));
    issues::insert(tx, batches.iter().flat_map(|batch| &batch.issued).filter_map(given_code));
    let mut counts = IssueCounts::default();
    for batch in batches {
        // The coupons of a batch share one time and one source, so the first stands for all.
        if let Some(first) = batch.issued.first() {
            counts.count(
                batch.template.shop,
                &batch.former_zones.at(first.coupon.issued_at, &batch.zone),
                &first.coupon,
                batch.issued.len() as i64,
            );
        }
    }
    counts.write(tx);
    // Uses of public codes get no expiry timers and no webhook messages.
    let real_coupon_batches = || {
        batches
            .iter()
            .filter(|batch| batch.issued.first().is_some_and(|new| !new.coupon.is_public_use()))
    };
    lots::insert(tx, real_coupon_batches().flat_map(expiry_timers));
    for batch in real_coupon_batches() {
        // This is no statement, unless the batch was held up for long after it took its ids.
        let ids = batch.issued.iter().map(|new| new.coupon.id.0);
        rows::changes(batch.template.shop).record(tx, ids, batch.now);
    }
    let announced = real_coupon_batches().filter(|batch| batch.is_announced);
    jobs::enqueue_deferred(tx, &Vec::from_iter(announced.filter_map(announcement)))
}

fn announcement(batch: &Issuing) -> Option<AnnounceIssued> {
    Some(AnnounceIssued {
        shop: batch.template.shop,
        coupons: batch.issued.iter().map(|new| new.coupon.id).collect(),
        expires_at: batch.issued.first()?.coupon.expires_at,
    })
}

/// Returns which own code a coupon got, if any, in the form that [`issues::insert`] takes.
fn given_code(new: &NewCoupon) -> Option<(TemplateId, u32, CouponId)> {
    Some((new.coupon.template, new.own_number?, new.coupon.id))
}

/// Returns the change to a batch's stock row, or `None` if there is none.
fn stock_change(batch: &Issuing) -> Option<StockChange<'_>> {
    let (issued, holdings) = (&batch.issued, &batch.holdings);
    let mut holders = issued.iter().filter_map(|new| new.coupon.holder.as_ref());
    (!issued.is_empty() || holdings.stock != batch.stock_before).then(|| StockChange {
        lock: &batch.lock,
        stock: holdings.stock,
        newly_issued: issued.len() as u32,
        is_addressed: holders.any(|holder| matches!(holder, Holder::Email(_) | Holder::Phone(_))),
    })
}

/// Returns a batch's timers, in the form that [`lots::insert`] takes: one for its expiry, and one
/// before that if the template sends an expiry notice.
fn expiry_timers(batch: &Issuing) -> impl Iterator<Item = (&Coupon, &Coupon, Timestamp, bool)> {
    batch.issued.first().zip(batch.issued.last()).into_iter().flat_map(|(first, last)| {
        let (first, last) = (&first.coupon, &last.coupon);
        let notice = batch.template.spec.notice_at(first.issued_at, first.expires_at, &batch.zone);
        notice.map(|time| (first, last, time, true)).into_iter().chain([(
            first,
            last,
            first.expires_at,
            false,
        )])
    })
}

impl Issuing {
    /// Writes what was issued. The caller then commits.
    pub fn write(self, tx: &mut Tx) -> Result<()> {
        write_all(tx, &[self])
    }
}
