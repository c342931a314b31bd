//! Keeps each day's sums of redemptions, in the same transactions as the redemptions.

use std::collections::HashMap;

use dibs_domain::{
    coupon::{Channel, Coupon},
    id::{CouponId, ShopId, TemplateId},
    redemption::Redemption,
    shop::Shop,
};
use dibs_infra::{db::Tx, sql::Sql};
use jiff::civil::Date;

/// The changes that a batch makes to `use_counts`. The key is the day, template, source and branch
/// id (0 for none). The value is the number redeemed, the discount and the sales.
#[derive(Default)]
pub struct UseCounts(HashMap<(Date, TemplateId, Channel, u64), [i64; 3]>);

impl UseCounts {
    /// Adds a redemption's figures, times `sign`, to the day of its confirmation. A change is
    /// counted with -1 for the redemption as it was, and 1 for it as it is.
    pub fn count(
        &mut self,
        shop: &Shop,
        redemption: &Redemption,
        coupons: &HashMap<CouponId, Coupon>,
        sign: i64,
    ) {
        let (day, branch) = (
            shop.day(redemption.confirmed_at.unwrap_or_default()),
            redemption.branch.map_or(0, |id| id.0),
        );
        for (used, discount, sales) in redemption.sales_shares() {
            let sums = self
                .0
                .entry((day, used.template, coupons[&used.coupon].source, branch))
                .or_default();
            *sums = [sums[0] + sign, sums[1] + sign * discount, sums[2] + sign * sales];
        }
    }

    /// Adds the changes to the table, in a deferred statement that is sent with the commit. The
    /// caller holds the shop's checkout lock.
    pub fn write(self, tx: &mut Tx, shop: ShopId) {
        let rows = self.0.into_iter().map(
            |((day, template, source, branch), [redeemed, discount, sales])| {
                (shop.0, day, template.0, <&str>::from(source), branch, redeemed, discount, sales)
            },
        );
        Sql::defer_insert(
            tx,
            "INSERT INTO use_counts (shop_id, day, template_id, source, branch_id, redeemed, discount, sales) VALUES ",
            rows,
            " ON DUPLICATE KEY UPDATE redeemed = redeemed + VALUES(redeemed), \
                 discount = discount + VALUES(discount), sales = sales + VALUES(sales)",
        );
    }
}
