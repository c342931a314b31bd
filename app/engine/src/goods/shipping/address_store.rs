//! The SQL for delivery addresses.

use dibs_domain::{
    id::{AccountId, OrderId, SaleId, ShopId},
    locale::Locale,
    order::Order,
    shipping::{Address, address_expiry, match_key},
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::Row;

use crate::{
    columns::{self, DomainColumns},
    identity::links,
};

pub const SWEEP: &str =
    "DELETE FROM order_addresses WHERE delete_at < UTC_TIMESTAMP(3) ORDER BY delete_at LIMIT ?";

/// The condition that another buyer has an unpaid or paid order for the address `a`, in its sale.
pub const IS_SHARED: &str = "EXISTS (SELECT 1 FROM order_addresses twin \
    JOIN orders live ON live.id = twin.order_id WHERE twin.sale_id = a.sale_id \
    AND twin.match_key = a.match_key AND twin.account_id <> a.account_id AND live.state IN ('unpaid', 'paid'))";

/// Stores an order's address in a deferred statement. The caller holds the lock on the order's row.
pub fn save(tx: &mut Tx, order: &Order, address: &Address, language: Locale, now: Timestamp) {
    let row = (
        order.id.0,
        order.sale.0,
        order.buyer.0,
        &address.name,
        address.lines.join("\n"),
        &address.city,
        &address.region,
        &address.postal_code,
        &address.country,
        &address.phone,
        match_key(address),
        language.tag(),
        now,
        address_expiry(order, now),
    );
    let replace = Sql::new(
        "REPLACE INTO order_addresses (order_id, sale_id, account_id, name, street, city, region, \
         postal_code, country, phone, match_key, language, changed_at, delete_at) VALUES ",
    );
    replace.value(row).defer(tx);
}

/// Sets anew when an order's address is deleted, in a deferred statement.
pub fn renew_expiry(tx: &mut Tx, order: &Order, now: Timestamp) {
    let update = Sql::new("UPDATE order_addresses SET delete_at = ");
    update.value(address_expiry(order, now)).then(" WHERE order_id = ").value(order.id.0).defer(tx);
}

/// Returns the language in which an order's address was given, or `None` if it has no address.
pub async fn language(conn: &mut Conn, order: OrderId) -> Result<Option<Locale>> {
    let select = sqlx::query("SELECT language FROM order_addresses WHERE order_id = ?");
    select.bind(order.0).fetch_optional(conn).await?.map(|row| row.language("language")).transpose()
}

/// Returns the address that a buyer last gave to a shop, if that is still kept.
pub async fn latest(conn: &mut Conn, buyer: AccountId, shop: ShopId) -> Result<Option<Address>> {
    let buyers = links::with_guests(conn, buyer).await?;
    let select = Sql::new(
        "SELECT a.* FROM order_addresses a STRAIGHT_JOIN orders o ON o.id = a.order_id WHERE a.account_id",
    )
    .among(buyers.iter().map(|account| account.0))
    .then(" AND o.shop_id = ")
    .value(shop.0)
    .then(" ORDER BY a.changed_at DESC LIMIT 1");
    select.fetch(conn).await?.first().map_or(Ok(None), columns::address)
}

/// Deletes the addresses of an account and of the guests who have joined it.
pub async fn erase_addresses(tx: &mut Tx, account: AccountId) -> Result<()> {
    let buyers = links::with_guests(tx, account).await?;
    let delete = Sql::new("DELETE FROM order_addresses WHERE account_id");
    delete.among(buyers.iter().map(|buyer| buyer.0)).defer(tx);
    Ok(())
}

/// Starts a query of a sale's unpaid and paid orders whose address is shared.
fn select_shared(selected: &'static str, sale: SaleId) -> Sql {
    Sql::new(selected)
        .then(" FROM order_addresses a STRAIGHT_JOIN orders o ON o.id = a.order_id WHERE a.sale_id = ")
        .value(sale.0)
        .then(" AND o.state IN ('unpaid', 'paid') AND ")
        .then(IS_SHARED)
}

pub async fn count_shared(conn: &mut Conn, sale: SaleId) -> Result<u32> {
    let rows = select_shared("SELECT COUNT(*)", sale).fetch(conn).await?;
    Ok(rows.first().map_or(Ok(0), |row| row.try_get::<i64, _>(0))? as u32)
}

/// Returns up to `limit` orders whose address is shared, each with that address's key, by which they
/// are sorted.
pub async fn shared(conn: &mut Conn, sale: SaleId, limit: u32) -> Result<Vec<(OrderId, Vec<u8>)>> {
    let select = select_shared("SELECT a.order_id, a.match_key", sale);
    let rows =
        select.then(" ORDER BY a.match_key, a.order_id LIMIT ").value(limit).fetch(conn).await?;
    rows.iter().map(|row| Ok((OrderId(row.try_get(0)?), row.try_get(1)?))).collect()
}
