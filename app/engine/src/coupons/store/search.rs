//! Searches a shop's coupons across its templates. Results come newest first.

use std::ops::Range;

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, ShopId},
    own_code,
};
use dibs_infra::{Page, Paged, Result, db::Conn, sql::Sql};
use sqlx::Row;

use super::{codes::CodeMatches, rows};

/// Lists the coupons that match the holder and the code, of which at least one must be given, and
/// a `condition` on the coupon `c`. Uses of public codes are left out.
pub(in crate::coupons) async fn matching(
    conn: &mut Conn,
    shop: ShopId,
    (holder, code): (Option<&Holder>, Option<&CouponCode>),
    condition: &Sql,
    page: Page,
) -> Result<Paged<Coupon>> {
    let mut select = Sql::new("SELECT c.* FROM coupons c FORCE INDEX ")
        .then(if code.is_some() { "(PRIMARY)" } else { "(by_holder)" })
        .then(" STRAIGHT_JOIN templates t ON t.id = template_id")
        .then(" WHERE source NOT IN ('public_code', 'automatic') AND shop_id = ")
        .value(shop.0)
        .then(" AND ")
        .part(condition);
    if let Some(holder) = holder {
        select = select.then(" AND holder = ").value(holder.to_string());
    }
    if let Some(code) = code {
        select = select.then(" AND ").part(&CodeMatches::read(conn, &[code]).await?.condition());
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
    let with_code = CodeMatches::read(conn, code.as_slice()).await?;
    let select = Sql::new("SELECT c.* FROM (SELECT id FROM coupons FORCE INDEX (by_holder) WHERE holder")
        .among(holders.iter().map(Holder::to_string))
        .then(" UNION SELECT coupon_id FROM wallet_entries WHERE wallet_id")
        .among(holders.iter().filter_map(Holder::account).map(|account| account.0))
        .then(" UNION SELECT id FROM coupons c WHERE ")
        .part(&with_code.condition())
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

/// Lists all of a shop's coupons.
pub(in crate::coupons) async fn all(
    conn: &mut Conn,
    shop: ShopId,
    page: Page,
) -> Result<Paged<Coupon>> {
    let ranges = newest_ranges(conn, shop, 0..page.below(), page.rows()).await?;
    let ids = highest_ids(conn, &ranges, page.rows()).await?;
    let ids = Vec::from_iter(ids.into_iter().map(CouponId));
    Ok(page.of(rows::by_ids(conn, &ids).await?, |coupon| coupon.id.0))
}

/// The coupons of one template whose ids are at least `lowest` and less than `below`.
#[derive(Clone, Copy)]
pub(super) struct IdRange {
    pub template: u64,
    pub lowest: u64,
    pub below: u64,
}

/// Returns ranges that have a shop's newest `limit` coupons among `ids`. Coupons have no index by
/// shop, so it finds each template's newest coupon (its head), and takes those whose heads are newest.
pub(super) async fn newest_ranges(
    conn: &mut Conn,
    shop: ShopId,
    ids: Range<u64>,
    limit: u32,
) -> Result<Vec<IdRange>> {
    let heads = heads(conn, shop, ids.end, limit).await?;
    // If the heads alone reach the limit, no coupon below the lowest head can be within it.
    let lowest = heads.get(limit as usize - 1).map_or(0, |(_, head)| *head).max(ids.start);
    let range = |(template, head): (u64, u64)| IdRange { template, lowest, below: head + 1 };
    Ok(heads.into_iter().map(range).collect())
}

/// Returns the highest `limit` ids in ranges that do not overlap. The highest comes first.
pub(super) async fn highest_ids(
    conn: &mut Conn,
    ranges: &[IdRange],
    limit: u32,
) -> Result<Vec<u64>> {
    let mut select = Sql::new("(SELECT id FROM coupons WHERE FALSE)");
    for range in ranges.iter().filter(|range| range.lowest < range.below) {
        select = select
            .then(
                " UNION ALL (SELECT id FROM coupons FORCE INDEX (by_template) WHERE template_id = ",
            )
            .value(range.template)
            .then(" AND id BETWEEN ")
            .value(range.lowest)
            .then(" AND ")
            .value(range.below - 1);
        select = select.then(" ORDER BY id DESC LIMIT ").value(limit).then(")");
    }
    let rows = select.then(" ORDER BY id DESC LIMIT ").value(limit).fetch(conn).await?;
    rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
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
