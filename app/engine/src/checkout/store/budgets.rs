//! Keeps what each public code and automatic offer has taken off the orders that are held or
//! confirmed, in the same transactions as the redemptions.

use std::collections::{BTreeMap, HashMap};

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, TemplateId},
    redemption::{Redemption, Status},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

use crate::coupons::CheckoutLock;

/// A budget is low when at most one part in this many is left, or less than its latest discount.
pub const LOW_BUDGET_DIVISOR: i64 = 10;

/// The sums that a batch has read, and its changes to any.
#[derive(Default)]
pub struct Budgets {
    stored: HashMap<TemplateId, Sums>,
    /// Each `spent` here is a difference. The other fields replace the stored ones if they are set.
    changes: BTreeMap<TemplateId, Sums>,
}

#[derive(Default)]
struct Sums {
    spent: i64,
    last_discount: Option<i64>,
    warned_budget: Option<i64>,
}

impl Budgets {
    /// Reads the sums of these templates. Only those that have a budget need be read.
    pub async fn read(conn: &mut Conn, ids: &[TemplateId]) -> Result<Self> {
        let mut read = Self::default();
        if ids.is_empty() {
            return Ok(read);
        }
        let select =
            Sql::new("SELECT template_id, spent, warned_budget FROM budgets WHERE template_id")
                .among(ids.iter().map(|id| id.0));
        for row in select.fetch(conn).await? {
            let spent = row.number::<i128>("spent")?.try_into().unwrap_or(i64::MAX);
            let sums = Sums { spent, last_discount: None, warned_budget: row.try_get(2)? };
            read.stored.insert(TemplateId(row.try_get(0)?), sums);
        }
        Ok(read)
    }

    /// Returns what a template that was read has spent, with the batch's changes so far.
    pub fn spent(&self, id: TemplateId) -> i64 {
        [self.stored.get(&id), self.changes.get(&id)].into_iter().flatten().map(|it| it.spent).sum()
    }

    /// Adds a redemption's discounts, times `sign`. A change is counted with -1 for the redemption
    /// as it was, and 1 for it as it is.
    pub fn count(
        &mut self,
        redemption: &Redemption,
        coupons: &HashMap<CouponId, Coupon>,
        sign: i64,
    ) {
        if !matches!(redemption.state, Status::Held | Status::Confirmed) {
            return;
        }
        for (used, discount) in redemption.discounts() {
            if !used.is_restored && coupons[&used.coupon].is_public_use() {
                let change = self.changes.entry(used.template).or_default();
                change.spent += sign * discount;
                if sign > 0 && redemption.state == Status::Held {
                    change.last_discount = Some(discount);
                }
            }
        }
    }

    /// True if the batch has left little of a template's `budget`, and its owners have not been told
    /// so. It then counts them as told, until the template has another budget.
    pub fn needs_warning(&mut self, id: TemplateId, budget: i64) -> bool {
        let left = budget - self.spent(id);
        let is_told = self.stored.get(&id).is_some_and(|it| it.warned_budget == Some(budget));
        let Some(change) = self.changes.get_mut(&id) else { return false };
        let is_low = left <= budget / LOW_BUDGET_DIVISOR || Some(left) < change.last_discount;
        let is_due = change.spent > 0 && is_low && !is_told;
        change.warned_budget = is_due.then_some(budget);
        is_due
    }

    /// Adds the changes to the table, in a deferred statement.
    pub fn write(self, tx: &mut Tx, lock: &CheckoutLock) {
        lock.held_by(tx);
        let changed = self.changes.into_iter().filter(|(_, change)| change.spent != 0);
        Sql::defer_insert(
            tx,
            "INSERT INTO budgets (template_id, spent, last_discount, warned_budget) VALUES ",
            changed.map(|(id, it)| (id.0, it.spent, it.last_discount, it.warned_budget)),
            " ON DUPLICATE KEY UPDATE spent = spent + VALUES(spent), \
             last_discount = COALESCE(VALUES(last_discount), last_discount), \
             warned_budget = COALESCE(VALUES(warned_budget), warned_budget)",
        );
    }
}
