//! Keeps the dashboard's sums of paid orders, in the same transactions as the orders.

use std::collections::BTreeMap;

use dibs_domain::{
    order::{Order, Status},
    sale::Sale,
    slot,
};
use dibs_infra::{db::Tx, sql::Sql};
use jiff::Timestamp;

use crate::columns::{ALL_BRANCHES, NO_BRANCH};

/// The changes that a batch makes to one sale's rows of `order_counts`: the number of orders and
/// their totals, by branch and slot.
#[derive(Default)]
pub struct OrderCounts(BTreeMap<(u64, Timestamp), [i64; 2]>);

impl OrderCounts {
    /// Adds the paid ones among these orders, times `sign`, to the time of their payment and the
    /// branch that handed them over. A batch passes -1 for its orders as they were, and 1 for them
    /// as they are. A test payment brought in no money, so it is left out.
    pub fn count<'a>(&mut self, orders: impl Iterator<Item = &'a Order>, sign: i64) {
        for order in orders.filter(|order| order.state == Status::Paid) {
            let Some(payment) = order.payment.as_ref().filter(|paid| !paid.is_test) else {
                continue;
            };
            let branch = order.fulfilment.as_ref().and_then(|fulfilment| fulfilment.branch);
            for branch in [branch.map_or(NO_BRANCH, |id| id.0), ALL_BRANCHES] {
                let sums = self.0.entry((branch, slot::start(payment.time))).or_default();
                *sums = [sums[0] + sign, sums[1] + sign * order.total];
            }
        }
    }

    /// Adds the changes to the table, in a deferred statement that is sent with the commit. The
    /// caller holds the sale's lock.
    pub fn write(self, tx: &mut Tx, sale: &Sale) {
        let changes = self.0.into_iter().filter(|(_, sums)| *sums != [0, 0]);
        Sql::defer_insert(
            tx,
            "INSERT INTO order_counts (shop_id, branch_id, slot, sale_id, orders, sales) VALUES ",
            changes.map(|((branch, slot), [orders, sales])| {
                (sale.shop.0, branch, slot, sale.id.0, orders, sales)
            }),
            " ON DUPLICATE KEY UPDATE orders = orders + VALUES(orders), sales = sales + VALUES(sales)",
        );
    }
}
