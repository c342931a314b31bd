//! Finds the coupons that one customer may still have to spend in a shop.

use std::collections::HashSet;

use dibs_domain::{
    code::CouponCode,
    holder::Holder,
    id::{AccountId, ShopId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};

/// Returns the codes of the shop's unspent coupons that belong to one of the holders or are in the
/// account's wallet, those that expire soonest first.
pub async fn unspent_codes(
    conn: &mut Conn,
    shop: ShopId,
    holders: &HashSet<Holder>,
    account: Option<AccountId>,
    limit: u32,
) -> Result<Vec<CouponCode>> {
    let unspent = |tables: Sql| {
        Sql::new("SELECT c.code, c.expires_at FROM ")
            .part(&tables)
            .then(" STRAIGHT_JOIN templates t ON t.id = c.template_id WHERE t.shop_id = ")
            .value(shop.0)
            .then(" AND c.state IN ('unused', 'held') AND c.source NOT IN ('public_code', 'automatic')")
            .then(" AND c.expires_at > UTC_TIMESTAMP(3)")
    };
    let mut select = unspent(Sql::new("coupons c FORCE INDEX (by_holder)"))
        .then(" AND c.holder")
        .among(holders.iter().map(Holder::to_string));
    if let Some(account) = account {
        select = select.then(" UNION ").part(&unspent(crate::coupons::in_wallets(&[account])));
    }
    let rows = select.then(" ORDER BY expires_at, code LIMIT ").value(limit).fetch(conn).await?;
    rows.iter().map(|row| Ok(CouponCode::read(row.text("code")?))).collect()
}
