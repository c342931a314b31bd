//! The references under which a shop's own system has issued coupons, or grabbed them for its
//! customers.

use std::collections::HashMap;

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, ShopId},
    reference::Reference,
};
use dibs_infra::{
    Error, Result,
    db::{Conn, Tx},
    inserted,
    sql::Sql,
};
use sqlx::Row;

use super::rows;
use crate::{columns::DomainColumns, stock::TicketId};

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

/// Returns the coupon that a shop has grabbed under each of these hashed references, if it has.
pub(crate) async fn claimed_under(
    conn: &mut Conn,
    tickets: &[TicketId],
) -> Result<HashMap<TicketId, Coupon>> {
    let select = Sql::new(
        "SELECT c.* FROM claim_refs r FORCE INDEX (PRIMARY) STRAIGHT_JOIN coupons c ON c.id = coupon_id WHERE r.ticket",
    );
    let mut won = HashMap::new();
    for row in select.among(tickets).fetch(conn).await? {
        let ticket = TicketId::try_from(row.try_get::<&[u8], _>("ticket")?);
        won.insert(ticket.map_err(Error::failed)?, rows::from_row(&row)?);
    }
    Ok(won)
}

/// Records what [`claimed_under`] returns, in a deferred statement.
pub(crate) fn record_claims(tx: &mut Tx, claims: &[(TicketId, CouponId)]) {
    let rows = claims.iter().map(|(ticket, coupon)| (ticket, coupon.0));
    Sql::defer_insert(tx, "INSERT INTO claim_refs (ticket, coupon_id) VALUES ", rows, "");
}
