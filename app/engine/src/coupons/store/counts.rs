//! Each day's count of issued coupons, kept in the transactions that issue and revoke them.

use std::collections::HashMap;

use dibs_domain::{
    coupon::{Channel, Coupon},
    id::{ShopId, TemplateId},
};
use dibs_infra::{db::Tx, sql::Sql};
use jiff::{civil::Date, tz::TimeZone};

/// The changes that one transaction will make to the daily counts.
#[derive(Default)]
pub struct IssueCounts(HashMap<(ShopId, Date, TemplateId, Channel), i64>);

impl IssueCounts {
    /// Adds `change` to the count for the day on which the coupon was issued, in the zone that
    /// the shop then had. Revoking passes -1. A use of a public code is not counted, since nobody
    /// is issued one.
    pub fn count(&mut self, shop: ShopId, zone: &TimeZone, coupon: &Coupon, change: i64) {
        if !coupon.is_public_use() {
            let day = zone.to_datetime(coupon.issued_at).date();
            *self.0.entry((shop, day, coupon.template, coupon.source)).or_default() += change;
        }
    }

    /// Writes the changes in a deferred statement. The caller must hold the templates' stock locks.
    pub fn write(self, tx: &mut Tx) {
        let rows = self.0.into_iter().map(|((shop, day, template, source), issued)| {
            (shop.0, day, template.0, <&str>::from(source), issued)
        });
        Sql::defer_insert(
            tx,
            "INSERT INTO issue_counts (shop_id, day, template_id, source, issued) VALUES ",
            rows,
            " ON DUPLICATE KEY UPDATE issued = issued + VALUES(issued)",
        );
    }
}
