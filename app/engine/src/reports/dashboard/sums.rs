//! Builds the query that adds up the stored sums of issues, uses, returns and orders.

use dibs_domain::{id::BranchId, shop::Shop};
use dibs_infra::{Error, Result, db::Columns, sql::Sql};
use jiff::{SignedDuration, Timestamp, civil::Date};
use sqlx::mysql::MySqlRow;

use super::{months::Plan, scope::Scope};
use crate::columns::{ALL_BRANCHES, ALL_TEMPLATES, NO_BRANCH};

/// The `source` of a row of orders, whose `template_id` is the id of their sale.
pub const FLASH_SALE: &str = "flash_sale";
/// No two time zones are further apart than this.
const WIDEST_GAP: SignedDuration = SignedDuration::from_hours(27);

/// Says which of the stored sums are read.
pub enum Rows {
    /// Those for the whole shop, whose number does not grow with its branches.
    Totals,
    /// Those of every branch, and of no branch.
    EveryBranch,
    /// Those of these branches. They have no issues, since a coupon is issued at no branch.
    Of(Vec<u64>),
}

impl Rows {
    /// Chooses the rows of these branches, or `otherwise` for the whole shop.
    pub fn within(branches: Option<&[BranchId]>, otherwise: Self) -> Self {
        branches.map_or(otherwise, |ids| Self::Of(ids.iter().map(|id| id.0).collect()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Coupons,
    Orders,
    Both,
}

pub struct Sums<'a> {
    shop: &'a Shop,
    scope: Scope,
    rows: Rows,
    /// The period's first moment, and the first one after it. If the shop has had other zones,
    /// they lie far enough out for any.
    bounds: [Timestamp; 2],
}

impl<'a> Sums<'a> {
    pub fn new(shop: &'a Shop, scope: Scope, rows: Rows) -> Result<Self> {
        let start =
            |day: Date| day.to_zoned_datetime(shop.time_zone.clone()).map(|time| time.timestamp());
        let from = start(scope.period.from).map_err(Error::failed)?;
        let until = scope.period.until.tomorrow().and_then(start).map_err(Error::failed)?;
        let margin = if shop.former_zones.is_empty() { SignedDuration::ZERO } else { WIDEST_GAP };
        let bounds =
            [from.checked_sub(margin).unwrap_or(from), until.checked_add(margin).unwrap_or(until)];
        Ok(Self { shop, scope, rows, bounds })
    }

    /// Builds the query, grouped by `keys`: any of `day`, `template_id`, `source` and `branch_id`.
    /// Each row also has the `name` of its group's first template or sale.
    pub fn by(&self, keys: &'static str, subject: Subject) -> Sql {
        let select = Sql::new(
            "SELECT sums.*, COALESCE((SELECT name FROM templates WHERE id = first_id), \
             (SELECT name FROM flash_sales WHERE id = first_id)) AS name FROM (SELECT ",
        );
        let select = select.then(keys).then(
            ", MIN(template_id) AS first_id, SUM(i) AS issued, SUM(r) AS redeemed, \
             SUM(IF(source IN ('public_code', 'automatic'), r, 0)) AS public_uses, SUM(d) AS discount, \
             SUM(d - back) AS net_discount, SUM(s) AS sales, SUM(o) AS orders, SUM(os) AS order_sales FROM (",
        );
        let parts = match subject {
            Subject::Coupons => self.coupons(select),
            Subject::Orders => self.orders(select),
            Subject::Both => self.orders(self.coupons(select).then(" UNION ALL ")),
        };
        let grouped = parts.then(") AS counts GROUP BY ").then(keys);
        grouped.then(") AS sums WHERE issued <> 0 OR redeemed <> 0 OR orders <> 0")
    }

    /// Builds the query for a line for each of very many branches, which reads whole months where
    /// it can. The rows must be [`Rows::Of`] some branches, without that for no branch.
    pub fn by_branch_from_months(&self, today: Date) -> Sql {
        let Plan { months, added, removed } = Plan::new(self.scope.period, today);
        let sql = Sql::new(
            "SELECT branch_id, 0 AS issued, SUM(r) AS redeemed, SUM(p) AS public_uses, SUM(d) AS discount, \
             SUM(d - back) AS net_discount, SUM(s) AS sales, SUM(o) AS orders, SUM(os) AS order_sales FROM (\
             SELECT branch_id, SUM(redeemed) AS r, SUM(public_uses) AS p, SUM(discount) AS d, SUM(sales) AS s, \
             0 AS back, 0 AS o, 0 AS os FROM branch_months WHERE shop_id = ",
        );
        let template = self.scope.template.map_or(ALL_TEMPLATES, |id| id.0);
        let sql = sql.value(self.shop.id.0).then(" AND template_id = ").value(template);
        let mut sql = sql.then(" AND first_day").among(months);
        let next = " GROUP BY branch_id UNION ALL SELECT branch_id, ";
        for (sign, days) in [("", added), ("-", removed)] {
            sql = sql.then(next);
            for sum in [
                "SUM(redeemed), ",
                "SUM(IF(source IN ('public_code', 'automatic'), redeemed, 0)), ",
                "SUM(discount), ",
                "SUM(sales), ",
            ] {
                sql = sql.then(sign).then(sum);
            }
            sql = sql.then("0, 0, 0 FROM use_counts FORCE INDEX (PRIMARY) WHERE shop_id = ");
            sql = self.of_template(sql.value(self.shop.id.0).then(" AND day").among(days));
        }
        let returns = sql.then(next).then("0, 0, 0, 0, SUM(amount), 0, 0 FROM returned_discounts");
        let orders = self.of_template(self.in_slots(returns)).then(next);
        let orders = orders.then("0, 0, 0, 0, 0, SUM(orders), SUM(sales) FROM order_counts");
        let mut sql = self.in_slots(orders).then(" AND ").value(self.scope.template.is_none());
        sql = sql.then(" GROUP BY branch_id) AS counts");
        if let Rows::Of(ids) = &self.rows {
            sql = sql.then(" WHERE branch_id").among(ids);
        }
        sql.then(" GROUP BY branch_id HAVING SUM(r) <> 0 OR SUM(o) <> 0")
    }

    fn coupons(&self, sql: Sql) -> Sql {
        let uses = sql.then(
            "SELECT day, template_id, source, 0 AS i, redeemed AS r, discount AS d, 0 AS back, \
             sales AS s, 0 AS o, 0 AS os, ",
        );
        let issues = " UNION ALL SELECT day, template_id, source, issued, 0, 0, 0, 0, 0, 0, 0 FROM issue_counts";
        let with_issues = |sql: Sql| self.in_days(self.in_days(sql).then(issues));
        let sql = match &self.rows {
            Rows::Totals => with_issues(uses.then("0 AS branch_id FROM use_totals")),
            Rows::EveryBranch => with_issues(uses.then("branch_id FROM use_counts")),
            Rows::Of(ids) => self
                .in_days(uses.then("branch_id FROM use_counts FORCE INDEX (by_branch)"))
                .then(" AND branch_id")
                .among(ids),
        };
        let returns = self.day_of_slot(sql.then(" UNION ALL SELECT ")).then(
            ", template_id, source, 0, 0, 0, amount, 0, 0, 0, branch_id FROM returned_discounts",
        );
        self.of_template(self.in_slots(returns))
    }

    fn orders(&self, sql: Sql) -> Sql {
        let select =
            self.day_of_slot(sql.then("SELECT ")).then(" AS day, sale_id AS template_id, ");
        let select = select.value(FLASH_SALE).then(
            " AS source, 0 AS i, 0 AS r, 0 AS d, 0 AS back, 0 AS s, orders AS o, sales AS os, \
             branch_id FROM order_counts",
        );
        self.in_slots(select).then(" AND ").value(self.scope.template.is_none())
    }

    /// Appends the condition for a table that is kept by the shop's day.
    fn in_days(&self, sql: Sql) -> Sql {
        let sql = sql.then(" WHERE shop_id = ").value(self.shop.id.0).then(" AND day BETWEEN ");
        self.of_template(
            sql.value(self.scope.period.from).then(" AND ").value(self.scope.period.until),
        )
    }

    /// Appends the condition for a table that is kept by slot and by branch.
    fn in_slots(&self, sql: Sql) -> Sql {
        let sql = sql.then(" WHERE shop_id = ").value(self.shop.id.0);
        let sql = sql.then(" AND slot >= ").value(self.bounds[0]);
        let mut sql = sql.then(" AND slot < ").value(self.bounds[1]);
        if !self.shop.former_zones.is_empty() {
            sql = self.day_of_slot(sql.then(" AND ")).then(" BETWEEN ");
            sql = sql.value(self.scope.period.from).then(" AND ").value(self.scope.period.until);
        }
        let sql = sql.then(" AND branch_id");
        match &self.rows {
            Rows::Totals => sql.then(" = ").value(ALL_BRANCHES),
            Rows::EveryBranch => sql.then(" <> ").value(ALL_BRANCHES),
            Rows::Of(ids) => sql.among(ids),
        }
    }

    fn of_template(&self, sql: Sql) -> Sql {
        match self.scope.template {
            Some(id) => sql.then(" AND template_id = ").value(id.0),
            None => sql,
        }
    }

    /// Appends the day that [`Shop::day`] gives a slot. MySQL may know no time zones, so it is given
    /// each change to the shop's offset within the period.
    fn day_of_slot(&self, sql: Sql) -> Sql {
        let (mut sql, mut offset) = (sql.then("DATE(TIMESTAMPADD(SECOND, 0"), 0);
        for (since, next) in self.shop.former_zones.offsets(self.bounds, &self.shop.time_zone) {
            sql = sql.then(" + IF(slot >= ").value(since).then(", ");
            (sql, offset) = (sql.value(next - offset).then(", 0)"), next);
        }
        sql.then(", slot))")
    }
}

/// Reads a row's branch.
pub fn branch(row: &MySqlRow) -> Result<Option<BranchId>> {
    Ok(Some(BranchId(row.number("branch_id")?)).filter(|id| id.0 != NO_BRANCH))
}
