//! The SQL for shipments, which are written under their sale's lock.

use std::collections::HashMap;

use dibs_domain::{
    id::{OfferId, OrderId, SaleId, ShopId},
    order::{Order, Status},
    shipping::{Parcel, Tracking},
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use super::address_store::IS_SHARED;
use crate::{columns, goods::sales::LockedSale};

/// Gives an order a row if it waits to be packed or has shipped, and otherwise none, in a deferred
/// statement. With `tracking` it also replaces the carrier and the number.
pub fn save(
    tx: &mut Tx,
    lock: &LockedSale,
    shop: ShopId,
    order: &Order,
    tracking: Option<&Tracking>,
) {
    lock.held_by(tx);
    let is_shipped = order.fulfilment.is_some();
    if !is_shipped && order.state != Status::Paid {
        Sql::new("DELETE FROM shipments WHERE order_id = ").value(order.id.0).defer(tx);
        return;
    }
    let (carrier, number) =
        (tracking.and_then(|it| it.carrier.as_ref()), tracking.and_then(|it| it.number.as_ref()));
    let retrack = ", carrier = VALUES(carrier), tracking = VALUES(tracking)";
    Sql::new("INSERT INTO shipments (order_id, shop_id, sale_id, offer_id, is_shipped, carrier, tracking) VALUES ")
        .value((order.id.0, shop.0, order.sale.0, order.offer.0, is_shipped, carrier, number))
        .then(" ON DUPLICATE KEY UPDATE is_shipped = VALUES(is_shipped)")
        .then(if tracking.is_some() { retrack } else { "" })
        .defer(tx);
}

/// Reads the address and the tracking of each of these orders.
pub async fn parcels(conn: &mut Conn, ids: &[OrderId]) -> Result<HashMap<OrderId, Parcel>> {
    let select =
        Sql::new("SELECT o.id, a.*, s.carrier, s.tracking, o.state IN ('unpaid', 'paid') AND ")
            .then(IS_SHARED)
            .then(
                " AS is_shared, EXISTS (SELECT 1 FROM payments p WHERE p.order_id = o.id AND p.state = 'paid' \
             AND p.dispute IN ('open', 'lost')) AS is_disputed FROM orders o LEFT JOIN order_addresses a ON a.order_id = o.id \
             LEFT JOIN shipments s ON s.order_id = o.id WHERE o.id",
            )
            .among(ids.iter().map(|id| id.0));
    let parcel = |row: &MySqlRow| {
        let parcel = Parcel {
            address: columns::address(row)?,
            address_changed_at: row.maybe_time("changed_at")?,
            is_address_shared: row.number::<u32>("is_shared")? > 0,
            is_disputed: row.number::<u32>("is_disputed")? > 0,
            tracking: columns::tracking(row)?,
        };
        Ok((OrderId(row.try_get("id")?), parcel))
    };
    select.fetch(conn).await?.iter().map(parcel).collect()
}

/// Lists the orders that wait to be packed, oldest first.
pub async fn waiting(
    conn: &mut Conn,
    shop: ShopId,
    sale: Option<SaleId>,
    page: Page,
) -> Result<Paged<OrderId>> {
    let select = sqlx::query_scalar(
        "SELECT order_id FROM shipments WHERE shop_id = ? AND is_shipped = FALSE \
         AND sale_id = COALESCE(?, sale_id) AND order_id > ? ORDER BY order_id LIMIT ?",
    );
    let select = select.bind(shop.0).bind(sale.map(|id| id.0)).bind(page.after.unwrap_or(0));
    let ids: Vec<u64> = select.bind(page.rows()).fetch_all(conn).await?;
    Ok(page.cut(ids, |id| *id).map(OrderId))
}

/// Returns each offer that has orders to pack, with their number and their units.
pub async fn waiting_by_offer(conn: &mut Conn, shop: ShopId) -> Result<Vec<(OfferId, u32, u64)>> {
    let select = Sql::new(
        "SELECT s.offer_id, COUNT(*) AS parcels, SUM(quantity) AS units FROM shipments s \
         STRAIGHT_JOIN orders o ON o.id = s.order_id WHERE s.is_shipped = FALSE AND s.shop_id = ",
    );
    let rows =
        select.value(shop.0).then(" GROUP BY s.offer_id ORDER BY s.offer_id").fetch(conn).await?;
    let sums = |row: &MySqlRow| {
        Ok((OfferId(row.try_get("offer_id")?), row.number("parcels")?, row.number("units")?))
    };
    rows.iter().map(sums).collect()
}
