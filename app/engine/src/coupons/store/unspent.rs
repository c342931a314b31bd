//! Finds the coupons that a customer of one shop has yet to spend.

use std::collections::HashSet;

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{AccountId, ShopId},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};

use super::{rows, wallet_entries::in_wallets};

const BY_HOLDER: &str = "coupons c FORCE INDEX (by_holder)";

/// Returns up to `limit` of the shop's coupons that are neither used, revoked nor expired, those that
/// expire soonest first. They are the holder's own, or in the wallet of the holder's account.
pub(crate) async fn unspent_of(
    conn: &mut Conn,
    shop: ShopId,
    holder: &Holder,
    limit: u32,
) -> Result<Vec<Coupon>> {
    let select = |tables| select_unspent("c.*", &tables, shop).then(" AND ");
    let (name, order) =
        (holder.to_string(), Sql::new(" ORDER BY c.expires_at, c.id LIMIT ").value(limit));
    let own = select(Sql::new(BY_HOLDER)).then("c.holder = ").value(&name);
    let account = account_of(shop, holder).fetch(conn).await?;
    let account = account.first().map(|row| row.maybe_text("id")).transpose()?.flatten();
    let account = Vec::from_iter(account.and_then(|id| id.parse().ok()));
    let others = select(in_wallets(&account)).then("NOT (c.holder <=> ").value(&name).then(")");
    let found = own.part(&order).followed_by(others.part(&order)).fetch(conn).await?;
    let mut coupons = found.iter().map(rows::from_row).collect::<Result<Vec<_>>>()?;
    coupons.sort_by_key(|coupon| (coupon.expires_at, coupon.id));
    coupons.truncate(limit as usize);
    Ok(coupons)
}

/// Returns the codes of the shop's unspent coupons that belong to one of the holders or are in the
/// accounts' wallets, those that expire soonest first.
pub(crate) async fn unspent_codes(
    conn: &mut Conn,
    shop: ShopId,
    holders: &HashSet<Holder>,
    accounts: &[AccountId],
    limit: u32,
) -> Result<Vec<CouponCode>> {
    let select = |tables| select_unspent("c.code, c.expires_at", &tables, shop);
    let own = select(Sql::new(BY_HOLDER))
        .then(" AND c.holder")
        .among(holders.iter().map(Holder::to_string));
    let all = own.then(" UNION ").part(&select(in_wallets(accounts)));
    let rows = all.then(" ORDER BY expires_at, code LIMIT ").value(limit).fetch(conn).await?;
    rows.iter().map(|row| Ok(CouponCode::read(row.text("code")?))).collect()
}

/// Selects those of the coupons `c` in `tables` that are the shop's, and can still be spent.
fn select_unspent(columns: &'static str, tables: &Sql, shop: ShopId) -> Sql {
    Sql::new("SELECT ")
        .then(columns)
        .then(" FROM ")
        .part(tables)
        .then(" STRAIGHT_JOIN templates t ON t.id = c.template_id WHERE t.shop_id = ")
        .value(shop.0)
        .then(" AND c.state IN ('unused', 'held') AND c.expires_at > UTC_TIMESTAMP(3)")
        .then(" AND c.source NOT IN ('public_code', 'automatic')")
}

/// Selects the `id` of a holder's account, which is NULL if there is none.
fn account_of(shop: ShopId, holder: &Holder) -> Sql {
    let select = Sql::new("SELECT MAX(account_id) AS id FROM ");
    match holder {
        Holder::Account(id) => Sql::new("SELECT COALESCE(MAX(account_id), ")
            .value(id.0)
            .then(") AS id FROM joined_guests WHERE guest_id = ")
            .value(id.0),
        Holder::Email(address) => select.then("verified_emails WHERE email = ").value(address),
        Holder::Phone(number) => select.then("verified_phones WHERE phone = ").value(number),
        Holder::Customer(id) => {
            let of_shop = select.then("shop_customers WHERE shop_id = ").value(shop.0);
            of_shop.then(" AND customer = ").value(id)
        }
    }
}
