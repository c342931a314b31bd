//! Adds up a shop's coupons and takings over a period, from each day's sums.

use dibs_domain::{
    coupon::Channel,
    id::{BranchId, ShopId, TemplateId},
    period::Period,
};
use dibs_infra::{Error, Result, boxed, db::Columns, sql::Sql};
use jiff::civil::Date;
use serde::Serialize;
use sqlx::mysql::MySqlRow;

use crate::{coupons::templates, reports::ReportsContext, shops::ManagerAuth};

/// How many templates the dashboard lists, most redeemed first. The export has them all.
pub const TEMPLATES_SHOWN: u32 = 50;

/// What the figures cover: a period, and one template or, with `None`, all.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub period: Period,
    pub template: Option<TemplateId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, utoipa::ToSchema)]
pub struct Figures {
    /// Without those that were revoked. Nobody is issued a public code.
    pub issued: i64,
    pub redeemed: i64,
    /// Of those, the uses of public codes.
    pub public_uses: i64,
    pub discount: i64,
    /// What was paid for orders with a coupon, less refunds.
    pub sales: i64,
}

/// A shop's figures in total, and by day, template, source and branch.
pub struct Dashboard {
    pub total: Figures,
    /// Every day of the period, in order.
    pub days: Vec<(Date, Figures)>,
    /// The most redeemed templates, each with its id and name.
    pub templates: Vec<((TemplateId, String), Figures)>,
    pub sources: Vec<(Channel, Figures)>,
    /// The figures of each branch, with `None` for no branch. Only redemptions have a branch, so
    /// `issued` is zero.
    pub branches: Vec<(Option<BranchId>, Figures)>,
}

impl Figures {
    /// Returns the coupons redeemed for each one issued in the period, or `None` if none was
    /// issued. Public codes are left out, and older coupons can take it past 1.
    pub fn rate(&self) -> Option<f64> {
        (self.issued > 0).then(|| (self.redeemed - self.public_uses) as f64 / self.issued as f64)
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            issued: self.issued + other.issued,
            redeemed: self.redeemed + other.redeemed,
            public_uses: self.public_uses + other.public_uses,
            discount: self.discount.saturating_add(other.discount),
            sales: self.sales.saturating_add(other.sales),
        }
    }

    /// Reads a row of [`sums`]. A sum that does not fit becomes `i64::MAX`.
    pub(super) fn of(row: &MySqlRow) -> Result<Self> {
        let sum = |column| row.number::<i128>(column).map(|sum| sum.try_into().unwrap_or(i64::MAX));
        Ok(Self {
            issued: sum("issued")?,
            redeemed: sum("redeemed")?,
            public_uses: sum("public_uses")?,
            discount: sum("discount")?,
            sales: sum("sales")?,
        })
    }
}

/// Reads the dashboard, from the replica if there is one.
#[boxed]
pub async fn get(cx: &ReportsContext, auth: &ManagerAuth, scope: Scope) -> Result<Dashboard> {
    check_scope(cx, auth, scope).await?;
    let (shop, busiest) = (auth.shop().id, " ORDER BY redeemed DESC, issued DESC");
    let read = |mut conn: Box<_>| async move {
        let by_template =
            sums(shop, scope, "template_id").then(busiest).then(" LIMIT ").value(TEMPLATES_SHOWN);
        Ok([
            sums(shop, scope, "day").fetch(&mut conn).await?,
            by_template.fetch(&mut conn).await?,
            sums(shop, scope, "source").then(busiest).fetch(&mut conn).await?,
            sums(shop, scope, "branch_id").then(busiest).fetch(&mut conn).await?,
        ])
    };
    let [days, templates, sources, branches] = cx.infra.read_from_replica(read).await?;
    let days = keyed(&days, |row| row.text("day")?.parse::<Date>().map_err(Error::failed))?;
    let figures_on = |day| {
        days.iter()
            .find(|(date, _)| *date == day)
            .map_or_else(Figures::default, |(_, figures)| *figures)
    };
    let mut branches = keyed(&branches, branch)?;
    branches.retain(|(_, figures)| figures.redeemed > 0);
    Ok(Dashboard {
        total: days.iter().map(|(_, figures)| *figures).fold(Figures::default(), Figures::plus),
        days: scope.period.days().map(|day| (day, figures_on(day))).collect(),
        templates: keyed(&templates, |row| {
            Ok((TemplateId(row.number("template_id")?), row.text("name")?.into()))
        })?,
        sources: keyed(&sources, |row| row.word("source"))?,
        branches: branches
            .into_iter()
            .map(|(id, figures)| (id, Figures { issued: 0, ..figures }))
            .collect(),
    })
}

/// Checks that the scope's template, if it has one, belongs to the shop.
pub async fn check_scope(cx: &ReportsContext, auth: &ManagerAuth, scope: Scope) -> Result<()> {
    match scope.template {
        Some(id) => templates::get(&cx.coupons, auth, id).await.map(drop),
        None => Ok(()),
    }
}

/// Builds the query that adds up issues and uses, grouped by the columns in `keys`. Each row also
/// has the name of its group's first template.
pub fn sums(shop: ShopId, Scope { period, template }: Scope, keys: &'static str) -> Sql {
    let within = |sql: Sql| {
        let sql = sql.then(" WHERE shop_id = ").value(shop.0).then(" AND day BETWEEN ");
        let sql = sql.value(period.from).then(" AND ").value(period.until);
        template.into_iter().fold(sql, |sql, id| sql.then(" AND template_id = ").value(id.0))
    };
    let select = Sql::new("SELECT sums.*, name FROM (SELECT ").then(keys).then(
        ", MIN(template_id) AS first_id, SUM(i) AS issued, SUM(r) AS redeemed, SUM(d) AS discount, \
         SUM(s) AS sales, SUM(IF(source = 'public_code', r, 0)) AS public_uses \
         FROM (SELECT day, template_id, source, 0 AS branch_id, issued AS i, 0 AS r, 0 AS d, 0 AS s FROM issue_counts",
    );
    let uses = " UNION ALL SELECT day, template_id, source, branch_id, 0, redeemed, discount, sales FROM use_counts";
    let grouped = within(within(select).then(uses)).then(") AS counts GROUP BY ").then(keys);
    grouped.then(") AS sums JOIN templates ON id = first_id WHERE issued <> 0 OR redeemed <> 0")
}

/// Pairs each row's figures with the key that `key` reads from it.
fn keyed<K>(rows: &[MySqlRow], key: impl Fn(&MySqlRow) -> Result<K>) -> Result<Vec<(K, Figures)>> {
    rows.iter().map(|row| Ok((key(row)?, Figures::of(row)?))).collect()
}

/// Reads a row's branch. The sums store 0 for no branch.
pub fn branch(row: &MySqlRow) -> Result<Option<BranchId>> {
    Ok(Some(BranchId(row.number("branch_id")?)).filter(|id| id.0 != 0))
}
