//! The queries that read templates from MySQL. The writes are in `row`.

use std::collections::BTreeMap;

use dibs_domain::{
    claim::Stock,
    code::CouponCode,
    copy_name,
    id::{ShopId, TemplateId},
    list_filter::StatusFilter,
    money::Currency,
    refusal::{Code, Reason},
    template::{State, Template},
};
use dibs_infra::{
    Page, Paged, Result, changes,
    db::{Columns, Conn, Utc},
    sql::{self, Sql},
};
use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Row, mysql::MySqlRow};

use super::row;
use crate::stock;

/// Reads a template and MySQL's time, bypassing the caches.
pub async fn current(conn: &mut Conn, id: TemplateId) -> Result<(Template, Timestamp)> {
    let select = sqlx::query("SELECT *, UTC_TIMESTAMP(3) AS now FROM templates WHERE id = ?");
    let found = select.bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?;
    Ok((row::from_row(&found)?, found.time("now")?))
}

/// Reads the templates that have these ids, in no particular order.
pub async fn many(conn: &mut Conn, ids: Vec<TemplateId>) -> Result<Vec<Template>> {
    let select = Sql::new("SELECT * FROM templates FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(row::from_row).collect()
}

/// Reads a template with its stock. Another shop's template is `not_found`.
pub async fn in_shop(conn: &mut Conn, shop: ShopId, id: TemplateId) -> Result<(Template, Stock)> {
    let select =
        sqlx::query("SELECT * FROM templates JOIN stock USING (id) WHERE id = ? AND shop_id = ?");
    with_stock(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// True if one of the shop's templates, other than a draft, has this public code.
pub async fn has_public_code(conn: &mut Conn, shop: ShopId, code: &CouponCode) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM templates WHERE shop_id = ? AND code_key = ? AND state <> 'draft' LIMIT 1",
    );
    Ok(select.bind(shop.0).bind(code.key().into_bytes()).fetch_optional(conn).await?.is_some())
}

/// Refuses a public code that one of the shop's live templates has, in any spelling. Between two
/// that are published at the same moment, the unique key decides.
pub async fn check_code_free(conn: &mut Conn, shop: ShopId, code: &CouponCode) -> Result<()> {
    let select = sqlx::query(
        "SELECT 1 FROM templates WHERE shop_id = ? AND code_key = ? AND live_code IS NOT NULL",
    );
    match select.bind(shop.0).bind(code.key().into_bytes()).fetch_optional(conn).await? {
        Some(_) => Err(row::code_taken().into()),
        None => Ok(()),
    }
}

/// Refuses a budget below what the template has already taken off orders. The caller holds its stock
/// row's lock, without which no checkout adds to that.
pub async fn check_budget(
    conn: &mut Conn,
    id: TemplateId,
    budget: i64,
    currency: Currency,
) -> Result<()> {
    let select = Sql::new("SELECT spent FROM budgets WHERE template_id = ").value(id.0);
    let rows = select.then(" AND spent > ").value(budget).fetch(conn).await?;
    let Some(found) = rows.first() else { return Ok(()) };
    let amount = currency.show(found.number::<i128>("spent")?.try_into().unwrap_or(i64::MAX));
    Err(Code::Conflict.because(Reason::BelowSpentBudget { amount }).at("budget").into())
}

/// Refuses own codes for a template that a series copies, or has published.
pub async fn check_not_in_series(conn: &mut Conn, template: &Template) -> Result<()> {
    let select = sqlx::query(
        "SELECT 1 FROM series WHERE shop_id = ? AND template_id = ? AND state <> 'ended' \
         UNION ALL SELECT 1 FROM occurrences WHERE template_id = ? LIMIT 1",
    );
    let select = select.bind(template.shop.0).bind(template.id.0).bind(template.id.0);
    match select.fetch_optional(conn).await? {
        Some(_) => Err(Code::Conflict.because(Reason::TemplateHasOwnCodes).into()),
        None => Ok(()),
    }
}

/// Returns the names of the shop's templates that a copy of one called `name` might clash with.
pub async fn names_of_copies(conn: &mut Conn, shop: ShopId, name: &str) -> Result<Vec<String>> {
    let select = sqlx::query_scalar(
        "SELECT DISTINCT name FROM templates WHERE shop_id = ? AND name LIKE '%)' AND name LIKE ? ESCAPE '!' LIMIT ?",
    );
    let select = select.bind(shop.0).bind(sql::containing(&copy_name::stem(name)));
    Ok(select.bind(copy_name::MAX_COPIES).fetch_all(conn).await?)
}

/// Reads the names of the shop's products among these SKUs.
pub async fn product_names(
    conn: &mut Conn,
    shop: ShopId,
    skus: &[String],
) -> Result<BTreeMap<String, String>> {
    if skus.is_empty() {
        return Ok(BTreeMap::new());
    }
    let shown = Vec::from_iter(skus.iter().map(String::as_str));
    let select = Sql::new("SELECT sku, name FROM products WHERE shop_id = ").value(shop.0);
    let rows = select.then(" AND sku").among(&shown[..]).fetch(conn).await?;
    rows.iter().map(|row| Ok((row.text("sku")?.to_owned(), row.try_get("name")?))).collect()
}

/// Lists a shop's templates that a filter shows and whose names contain `search`, newest first.
pub async fn of_shop(
    conn: &mut Conn,
    shop: ShopId,
    search: &str,
    filter: StatusFilter<State>,
    page: Page,
) -> Result<Paged<(Template, Stock)>> {
    let select = Sql::new("SELECT * FROM templates JOIN stock USING (id) WHERE shop_id = ")
        .value(shop.0)
        .then(" AND name LIKE CONVERT(")
        .value(sql::containing(search))
        .then(" USING utf8mb4) COLLATE utf8mb4_unicode_520_ci ESCAPE '!'");
    let state = filter.status.map(|state| Sql::new("state = ").value(<&str>::from(state)));
    let select = changes::select_page(select, state, filter.updated_since, page);
    page.read(&select.fetch(conn).await?, with_stock, |(template, _)| template.id.0)
}

/// Lists those of a shop's templates that it can send now and whose names contain `search`, newest
/// first. The conditions are those of [`Template::may_be_given`] and [`Template::can_be_sent`]. The
/// copies that a series has published are left out.
pub async fn sendable(
    conn: &mut Conn,
    shop: ShopId,
    search: &str,
    page: Page,
) -> Result<Paged<(Template, Stock)>> {
    let select = sqlx::query(
        "SELECT * FROM templates t JOIN stock USING (id) \
         WHERE shop_id = ? AND id < ? AND name LIKE ? ESCAPE '!' AND allocation <> 'draw' AND state <> 'ended' \
         AND (audience = 'private' OR (audience = 'drop' AND state <> 'draft')) \
         AND (valid_until IS NULL OR valid_until > UTC_TIMESTAMP(3)) \
         AND (SELECT 1 FROM occurrences WHERE template_id = t.id LIMIT 1) IS NULL ORDER BY id DESC LIMIT ?",
    );
    let select =
        select.bind(shop.0).bind(page.below()).bind(sql::containing(search)).bind(page.rows());
    page.read(&select.fetch_all(conn).await?, with_stock, |(template, _)| template.id.0)
}

/// Which drops a shopper's list shows, and in what order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Listing {
    /// Running and upcoming drops, newest first.
    All,
    /// Drops that have opened, newest first, with those that are paused or sold out at the end.
    Running,
    /// Drops that have yet to open, soonest first.
    Upcoming,
}

/// Lists the drops of one shop, or of all that are on the front page. Suspended shops are left out.
pub async fn listed(
    conn: &mut Conn,
    shop: Option<ShopId>,
    listing: Listing,
    now: Timestamp,
    page: Page,
) -> Result<Paged<(Template, Stock)>> {
    // The order of the row `{t}` with its stock `{s}`. A page goes on after the row that was `seen` last.
    let order = |t: &str, s: &str| match listing {
        Listing::All => format!("~{t}.id"),
        Listing::Running => format!("{t}.state = 'paused' OR {s}.issued = {s}.total, ~{t}.id"),
        Listing::Upcoming => format!("{t}.opens_at, {t}.id"),
    };
    let (own, seen) = (order("t", "s"), order("seen", "seen_stock"));
    let when = match listing {
        Listing::All => "? IS NOT NULL",
        Listing::Running => "(t.opens_at IS NULL OR t.opens_at <= ?)",
        Listing::Upcoming => "t.opens_at > ?",
    };
    let select = sqlx::query(AssertSqlSafe(format!(
        "SELECT t.*, s.total, s.issued FROM templates t JOIN stock s ON s.id = t.id \
         LEFT JOIN templates seen ON seen.id = ? LEFT JOIN stock seen_stock ON seen_stock.id = seen.id \
         WHERE t.listed_until > ? AND {when} AND t.shop_id = COALESCE(?, t.shop_id) \
         AND (SELECT NOT is_suspended AND (is_listed OR ?) FROM shops WHERE id = t.shop_id) \
         AND (seen.id IS NULL OR ({own}) > ({seen})) ORDER BY {own} LIMIT ?"
    )));
    let select = select.bind(page.after).bind(Utc(now)).bind(Utc(now));
    let select = select.bind(shop.map(|id| id.0)).bind(shop.is_some()).bind(page.rows());
    page.read_undamaged(&select.fetch_all(conn).await?, with_stock)
}

fn with_stock(found: &MySqlRow) -> Result<(Template, Stock)> {
    Ok((row::from_row(found)?, stock::from_row(found)?))
}
