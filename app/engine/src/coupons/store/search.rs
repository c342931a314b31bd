//! Searches a shop's coupons across its templates. Results come newest first.

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, ShopId},
    own_code,
};
use dibs_infra::{Page, Paged, Result, db::Conn, sql::Sql};
use sqlx::Row;

use super::rows;

/// Lists the coupons that match the holder and the code, of which at least one must be given. Uses
/// of public codes are left out.
pub(in crate::coupons) async fn matching(
    conn: &mut Conn,
    shop: ShopId,
    (holder, code): (Option<&Holder>, Option<&CouponCode>),
    page: Page,
) -> Result<Paged<Coupon>> {
    let mut select = Sql::new(
        "SELECT c.* FROM coupons c FORCE INDEX (by_holder, by_code) STRAIGHT_JOIN templates t \
         ON t.id = template_id WHERE source NOT IN ('public_code', 'automatic') AND shop_id = ",
    )
    .value(shop.0);
    if let Some(holder) = holder {
        select = select.then(" AND holder = ").value(holder.to_string());
    }
    if let Some(code) = code {
        select = select.then(" AND code = ").value(code.as_str());
    }
    let select = select.then(" AND c.id < ").value(page.below()).then(" ORDER BY c.id DESC LIMIT ");
    rows::paged(&select.value(page.rows()).fetch(conn).await?, page)
}

/// Lists the coupons that any of `holders` holds or has in their wallet, and the one with `code`,
/// which may be an own code.
pub(crate) async fn search_by_holders_or_code(
    conn: &mut Conn,
    shop: ShopId,
    holders: &[Holder],
    code: Option<&CouponCode>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let select = Sql::new("SELECT c.* FROM (SELECT id FROM coupons FORCE INDEX (by_holder) WHERE holder")
        .among(holders.iter().map(Holder::to_string))
        .then(" UNION SELECT id FROM coupons FORCE INDEX (by_wallet) WHERE wallet_id")
        .among(holders.iter().filter_map(Holder::account).map(|account| account.0))
        .then(" UNION SELECT id FROM coupons FORCE INDEX (by_code) WHERE code")
        .among(code.map(CouponCode::as_str))
        .then(" UNION SELECT coupon_id FROM own_codes JOIN own_code_issues USING (template_id, number) WHERE shop_id = ")
        .value(shop.0)
        .then(" AND code_key")
        .among(code.map(own_code::key))
        .then(") AS found STRAIGHT_JOIN coupons c ON c.id = found.id STRAIGHT_JOIN templates t ON t.id = template_id WHERE shop_id = ");
    let select = select
        .value(shop.0)
        .then(" AND c.id < ")
        .value(page.below())
        .then(" ORDER BY c.id DESC LIMIT ");
    rows::paged(&select.value(page.rows()).fetch(conn).await?, page)
}

/// Lists all of a shop's coupons. Coupons have no index by shop, so it finds each template's newest
/// coupon (its head), and then merges the templates whose heads are newest.
pub(in crate::coupons) async fn all(
    conn: &mut Conn,
    shop: ShopId,
    page: Page,
) -> Result<Paged<Coupon>> {
    let heads = heads(conn, shop, page.below(), page.rows()).await?;
    // If the heads alone fill the page, no coupon below the lowest head can be on it.
    let lowest_id = heads.get(page.limit as usize).map_or(0, |(_, head)| *head);
    let mut select = Sql::new("(SELECT id FROM coupons WHERE FALSE)");
    for (template, head) in heads {
        select = select.then(
            " UNION ALL (SELECT id FROM coupons FORCE INDEX (by_template) WHERE template_id = ",
        );
        select = select
            .value(template)
            .then(" AND id BETWEEN ")
            .value(lowest_id)
            .then(" AND ")
            .value(head);
        select = select.then(" ORDER BY id DESC LIMIT ").value(page.rows()).then(")");
    }
    let rows = select.then(" ORDER BY id DESC LIMIT ").value(page.rows()).fetch(conn).await?;
    let ids = rows.iter().map(|row| Ok(CouponId(row.try_get(0)?))).collect::<Result<Vec<_>>>()?;
    Ok(page.of(rows::by_ids(conn, &ids).await?, |coupon| coupon.id.0))
}

/// Returns up to `limit` of a shop's templates, each with the id of its newest coupon under `below`,
/// newest first. Public codes are left out.
pub(crate) async fn heads(
    conn: &mut Conn,
    shop: ShopId,
    below: u64,
    limit: u32,
) -> Result<Vec<(u64, u64)>> {
    let heads = sqlx::query_as(
        "SELECT t.id, (SELECT c.id FROM coupons c FORCE INDEX (by_template) \
         WHERE template_id = t.id AND c.id < ? ORDER BY template_id DESC, c.id DESC LIMIT 1) AS head \
         FROM templates t WHERE shop_id = ? AND audience NOT IN ('code', 'automatic') \
         HAVING head IS NOT NULL ORDER BY head DESC LIMIT ?",
    );
    Ok(heads.bind(below).bind(shop.0).bind(limit).fetch_all(conn).await?)
}
