//! The SQL that finds and lists flash sales. It takes no lock and changes nothing.

use dibs_domain::{
    copy_name,
    id::{OfferId, ProductId, SaleId, ShopId},
    list_filter::StatusFilter,
    refusal::Code,
    sale::State,
};
use dibs_infra::{
    Page, Paged, Result, changes,
    db::{Columns, Conn, Utc},
    sql::{self, Sql},
};
use jiff::Timestamp;

/// Returns the names of the shop's sales that a copy of one called `name` might clash with.
pub async fn names_of_copies(conn: &mut Conn, shop: ShopId, name: &str) -> Result<Vec<String>> {
    let select = sqlx::query_scalar(
        "SELECT DISTINCT name FROM flash_sales WHERE shop_id = ? AND name LIKE '%)' AND name LIKE ? ESCAPE '!' LIMIT ?",
    );
    let select = select.bind(shop.0).bind(sql::containing(&copy_name::stem(name)));
    Ok(select.bind(copy_name::MAX_COPIES).fetch_all(conn).await?)
}

/// Lists the ids of a shop's sales that a filter shows, newest first.
pub async fn of_shop(
    conn: &mut Conn,
    shop: ShopId,
    filter: StatusFilter<State>,
    page: Page,
) -> Result<Paged<SaleId>> {
    let select = Sql::new("SELECT id FROM flash_sales WHERE shop_id = ").value(shop.0);
    let state = filter.status.map(|state| Sql::new("state = ").value(<&str>::from(state)));
    let rows = changes::select_page(select, state, filter.updated_since, page).fetch(conn).await?;
    Ok(paged(rows.iter().map(|row| row.number("id")).collect::<Result<_>>()?, page))
}

/// Lists the ids of running and upcoming sales, in the order that they open: one shop's, or those
/// of all that are on the front page. Suspended shops are left out.
pub async fn listed(
    conn: &mut Conn,
    shop: Option<ShopId>,
    now: Timestamp,
    page: Page,
) -> Result<Paged<SaleId>> {
    let select = sqlx::query_scalar(
        "SELECT s.id FROM flash_sales s FORCE INDEX (by_closing) LEFT JOIN flash_sales seen ON seen.id = ? \
         WHERE s.state = 'published' AND s.closes_at > ? AND s.shop_id = COALESCE(?, s.shop_id) \
         AND (SELECT NOT is_suspended AND (is_listed OR ?) FROM shops WHERE id = s.shop_id) \
         AND (seen.id IS NULL OR (s.opens_at, s.id) > (seen.opens_at, seen.id)) ORDER BY s.opens_at, s.id LIMIT ?",
    );
    let select = select.bind(page.after).bind(Utc(now)).bind(shop.map(|id| id.0));
    Ok(paged(select.bind(shop.is_some()).bind(page.rows()).fetch_all(conn).await?, page))
}

/// Returns up to 1,000 sales that have closed but still hold their unsold stock. Draws are left
/// out, since they keep their stock for entrants who are waiting.
pub async fn closed(conn: &mut Conn) -> Result<Vec<SaleId>> {
    let select = "SELECT id FROM flash_sales WHERE state = 'published' AND closes_at <= UTC_TIMESTAMP(3) \
                  AND allocation <> 'draw' LIMIT 1000";
    Ok(sqlx::query_scalar(select).fetch_all(conn).await?.into_iter().map(SaleId).collect())
}

/// Returns a product's running offer in any size, or else its next, or else the last that was published.
pub async fn nearest_offer(conn: &mut Conn, product: ProductId, now: Timestamp) -> Result<OfferId> {
    let select = sqlx::query_scalar(
        "SELECT offers.id FROM (SELECT id AS size_id FROM products WHERE id = ? UNION SELECT p.id FROM products asked \
         JOIN products p ON p.group_id = asked.group_id WHERE asked.id = ?) AS sizes \
         JOIN offers ON product_id = size_id JOIN flash_sales s ON s.id = sale_id WHERE was_published \
         ORDER BY IF(state = 'published' AND closes_at > ?, opens_at, TIMESTAMP '9999-01-01 00:00:00'), closes_at DESC LIMIT 1",
    );
    let select = select.bind(product.0).bind(product.0).bind(Utc(now));
    Ok(OfferId(select.fetch_optional(conn).await?.ok_or(Code::NotFound)?))
}

fn paged(ids: Vec<u64>, page: Page) -> Paged<SaleId> {
    page.cut(ids, |id| *id).map(SaleId)
}
