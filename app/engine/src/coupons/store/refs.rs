//! The references under which a shop's own system has issued coupons, one at a time.

use std::collections::HashMap;

use dibs_domain::{
    id::{CouponId, ShopId},
    reference::Reference,
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
    inserted,
    sql::Sql,
};
use sqlx::Row;

use crate::columns::DomainColumns;

/// Records `reference` as the reference of `coupon`. If the shop has used that reference before, it
/// records nothing and returns the earlier coupon's id.
pub(in crate::coupons) async fn earlier(
    tx: &mut Tx,
    shop: ShopId,
    reference: &Reference,
    coupon: CouponId,
) -> Result<Option<CouponId>> {
    let reference = reference.as_str().as_bytes();
    let insert = sqlx::query("INSERT INTO coupon_refs (shop_id, ref, coupon_id) VALUES (?, ?, ?)");
    if inserted(insert.bind(shop.0).bind(reference).bind(coupon.0).execute(&mut **tx).await)? {
        return Ok(None);
    }
    let select =
        sqlx::query_scalar("SELECT coupon_id FROM coupon_refs WHERE shop_id = ? AND ref = ?");
    Ok(Some(CouponId(select.bind(shop.0).bind(reference).fetch_one(&mut **tx).await?)))
}

/// Returns the references of those of the coupons that have one.
pub(in crate::coupons) async fn of(
    conn: &mut Conn,
    coupons: &[CouponId],
) -> Result<HashMap<CouponId, Reference>> {
    let select = Sql::new("SELECT coupon_id, ref FROM coupon_refs WHERE coupon_id");
    let rows = select.among(coupons.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((CouponId(row.try_get(0)?), row.reference("ref")?))).collect()
}
