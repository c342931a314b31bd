//! The shop's own names for coupons that it issued one at a time.

use std::collections::HashMap;

use dibs_domain::{
    id::{CouponId, ShopId},
    reference::Reference,
};
use sqlx::Row;

use crate::{
    Result,
    error::inserted,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

/// Gives the name to `coupon`. If it already had a coupon, returns that one.
pub async fn earlier(
    tx: &mut Conn,
    shop: ShopId,
    name: &Reference,
    coupon: CouponId,
) -> Result<Option<CouponId>> {
    let name = name.as_str().as_bytes();
    let insert = sqlx::query("INSERT INTO coupon_refs (shop_id, ref, coupon_id) VALUES (?, ?, ?)");
    if inserted(insert.bind(shop.0).bind(name).bind(coupon.0).execute(&mut *tx).await)? {
        return Ok(None);
    }
    let select =
        sqlx::query_scalar("SELECT coupon_id FROM coupon_refs WHERE shop_id = ? AND ref = ?");
    Ok(Some(CouponId(select.bind(shop.0).bind(name).fetch_one(tx).await?)))
}

pub async fn of(conn: &mut Conn, coupons: &[CouponId]) -> Result<HashMap<CouponId, Reference>> {
    let select = Sql::new("SELECT coupon_id, ref FROM coupon_refs WHERE coupon_id");
    let rows = select.among(coupons.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((CouponId(row.try_get(0)?), row.reference("ref")?))).collect()
}
