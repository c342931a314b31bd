//! Keeps the dashboard's sums of redemptions, in the same transactions as the redemptions.

use std::{collections::HashMap, hash::Hash};

use dibs_domain::{
    coupon::{Channel, Coupon},
    id::{CouponId, ShopId},
    redemption::Redemption,
    shop::Shop,
    slot,
};
use dibs_infra::{db::Tx, sql::Sql};
use jiff::{Timestamp, civil::Date};

use crate::columns::{ALL_BRANCHES, ALL_TEMPLATES, NO_BRANCH};

const ADD_USES: &str = " ON DUPLICATE KEY UPDATE redeemed = redeemed + VALUES(redeemed), \
    discount = discount + VALUES(discount), sales = sales + VALUES(sales)";

/// The changes that a batch makes to the sums. Each field is one table's, by that table's key.
#[derive(Default)]
pub struct UseCounts {
    /// The number redeemed, the discount and the sales, by day, template, source and branch.
    counts: HashMap<(Date, u64, Channel, u64), [i64; 3]>,
    /// The same by day, template and source.
    totals: HashMap<(Date, u64, Channel), [i64; 3]>,
    /// The same and the uses of public codes, by template, month and branch.
    months: HashMap<(u64, Date, u64), [i64; 4]>,
    /// The discount on returned units, by branch, slot, template and source.
    returned: HashMap<(u64, Timestamp, u64, Channel), [i64; 1]>,
}

impl UseCounts {
    /// Adds a redemption's figures, times `sign`, to the time of its confirmation. A change is
    /// counted with -1 for the redemption as it was, and 1 for it as it is.
    pub fn count(
        &mut self,
        shop: &Shop,
        redemption: &Redemption,
        coupons: &HashMap<CouponId, Coupon>,
        sign: i64,
    ) {
        let time = redemption.confirmed_at.unwrap_or_default();
        let (day, branch) = (shop.day(time), redemption.branch.map_or(NO_BRANCH, |id| id.0));
        for share in redemption.sales_shares() {
            let (template, source) = (share.used.template.0, coupons[&share.used.coupon].source);
            let change = [sign, sign * share.discount, sign * share.sales];
            add(&mut self.counts, (day, template, source, branch), change);
            add(&mut self.totals, (day, template, source), change);
            if branch != NO_BRANCH {
                let public_uses = if source.is_public() { sign } else { 0 };
                let change = [change[0], change[1], change[2], public_uses];
                for template in [template, ALL_TEMPLATES] {
                    add(&mut self.months, (template, day.first_of_month(), branch), change);
                }
            }
            if share.returned_discount != 0 {
                for branch in [branch, ALL_BRANCHES] {
                    let key = (branch, slot::start(time), template, source);
                    add(&mut self.returned, key, [sign * share.returned_discount]);
                }
            }
        }
    }

    /// Adds the changes to the tables, in deferred statements that are sent with the commit. The
    /// caller holds the shop's checkout lock.
    pub fn write(self, tx: &mut Tx, ShopId(shop): ShopId) {
        Sql::defer_insert(
            tx,
            "INSERT INTO use_counts (shop_id, day, template_id, source, branch_id, redeemed, discount, sales) VALUES ",
            self.counts.into_iter().map(|((day, template, source, branch), [uses, off, sales])| {
                (shop, day, template, <&str>::from(source), branch, uses, off, sales)
            }),
            ADD_USES,
        );
        Sql::defer_insert(
            tx,
            "INSERT INTO use_totals (shop_id, day, template_id, source, redeemed, discount, sales) VALUES ",
            self.totals.into_iter().map(|((day, template, source), [uses, off, sales])| {
                (shop, day, template, <&str>::from(source), uses, off, sales)
            }),
            ADD_USES,
        );
        Sql::defer_insert(
            tx,
            "INSERT INTO branch_months (shop_id, template_id, first_day, branch_id, redeemed, discount, sales, public_uses) VALUES ",
            self.months.into_iter().map(
                |((template, month, branch), [uses, off, sales, public])| {
                    (shop, template, month, branch, uses, off, sales, public)
                },
            ),
            " ON DUPLICATE KEY UPDATE redeemed = redeemed + VALUES(redeemed), discount = discount + VALUES(discount), \
             sales = sales + VALUES(sales), public_uses = public_uses + VALUES(public_uses)",
        );
        Sql::defer_insert(
            tx,
            "INSERT INTO returned_discounts (shop_id, branch_id, slot, template_id, source, amount) VALUES ",
            self.returned.into_iter().map(|((branch, slot, template, source), [amount])| {
                (shop, branch, slot, template, <&str>::from(source), amount)
            }),
            " ON DUPLICATE KEY UPDATE amount = amount + VALUES(amount)",
        );
    }
}

fn add<K: Eq + Hash, const LENGTH: usize>(
    table: &mut HashMap<K, [i64; LENGTH]>,
    key: K,
    changes: [i64; LENGTH],
) {
    for (sum, change) in table.entry(key).or_insert([0; LENGTH]).iter_mut().zip(changes) {
        *sum += change;
    }
}
