//! Finds the coupons that a customer of one shop has yet to spend.

use dibs_domain::{coupon::Coupon, holder::Holder, id::ShopId};
use dibs_infra::{Result, db::Conn, sql::Sql};

use super::rows;

/// Returns up to `limit` of the shop's coupons that are neither used, revoked nor expired, those that
/// expire soonest first. They are the holder's own, or in the wallet of the holder's account.
pub(crate) async fn unspent_of(
    conn: &mut Conn,
    shop: ShopId,
    holder: &Holder,
    limit: u32,
) -> Result<Vec<Coupon>> {
    let select = |index: &'static str, whose: Sql| {
        Sql::new("SELECT c.* FROM coupons c FORCE INDEX (")
            .then(index)
            .then(") STRAIGHT_JOIN templates t ON t.id = c.template_id WHERE t.shop_id = ")
            .value(shop.0)
            .then(" AND c.state IN ('unused', 'held') AND c.expires_at > UTC_TIMESTAMP(3)")
            .then(" AND c.source NOT IN ('public_code', 'automatic') AND ")
            .part(&whose)
            .then(" ORDER BY c.expires_at, c.id LIMIT ")
            .value(limit)
    };
    let name = holder.to_string();
    let own = select("by_holder", Sql::new("c.holder = ").value(&name));
    let others = Sql::new("NOT (c.holder <=> ").value(&name).then(") AND c.wallet_id = ");
    let in_wallet = select("by_wallet", others.part(&account_of(shop, holder)));
    let found = own.followed_by(in_wallet).fetch(conn).await?;
    let mut coupons = found.iter().map(rows::from_row).collect::<Result<Vec<_>>>()?;
    coupons.sort_by_key(|coupon| (coupon.expires_at, coupon.id));
    coupons.truncate(limit as usize);
    Ok(coupons)
}

/// Builds the expression for the id of a holder's account, which is NULL if there is none.
fn account_of(shop: ShopId, holder: &Holder) -> Sql {
    let select = Sql::new("(SELECT MAX(account_id) FROM ");
    let select = match holder {
        Holder::Account(id) => Sql::new("(SELECT COALESCE(MAX(account_id), ")
            .value(id.0)
            .then(") FROM joined_guests WHERE guest_id = ")
            .value(id.0),
        Holder::Email(address) => select.then("verified_emails WHERE email = ").value(address),
        Holder::Phone(number) => select.then("verified_phones WHERE phone = ").value(number),
        Holder::Customer(id) => {
            let of_shop = select.then("shop_customers WHERE shop_id = ").value(shop.0);
            of_shop.then(" AND customer = ").value(id)
        }
    };
    select.then(")")
}
