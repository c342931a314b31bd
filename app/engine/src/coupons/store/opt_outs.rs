//! The coupons whose holders refused marketing, as their list said. No message is sent about one.

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, DistributionId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

/// Records that the rows of `list` for these coupons refused marketing.
pub async fn insert(tx: &mut Tx, list: DistributionId, coupons: &[CouponId]) -> Result<()> {
    let rows = coupons.iter().map(|coupon| (coupon.0, list.0));
    Sql::insert(tx, "INSERT INTO coupon_opt_outs (coupon_id, distribution_id) VALUES ", rows, "")
        .await
}

/// Leaves in `coupons` only those about which a message may be sent.
pub async fn remove_from(conn: &mut Conn, coupons: &mut Vec<Coupon>) -> Result<()> {
    let select = Sql::new("SELECT coupon_id FROM coupon_opt_outs WHERE coupon_id")
        .among(coupons.iter().map(|coupon| coupon.id.0));
    let rows = select.fetch(conn).await?;
    let ids = rows.iter().map(|row| row.number("coupon_id")).collect::<Result<Vec<CouponId>>>()?;
    coupons.retain(|coupon| !ids.contains(&coupon.id));
    Ok(())
}
