//! The SQL for orders, which are written under their sale's lock.

use dibs_domain::{
    code::CouponCode,
    id::{AccountId, BranchId, OfferId, OrderId, SaleId, ShopId, StockId},
    order::{Fulfilment, Order, Payment, Status},
};
use dibs_infra::{
    Page, Paged, Result,
    batcher::MAX_BATCH,
    changes::Changes,
    db::{Columns, Conn, Tx},
    scan::Scan,
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use crate::{columns::DomainColumns, goods::sales::LockedSale, identity::links, stock::TicketId};

/// Selects the orders of a list. A buyer's include those of the guests who have joined them.
#[derive(Clone, Copy)]
pub enum OrderFilter {
    /// A buyer's orders in all shops.
    Buyer(AccountId),
    /// A buyer's unpaid and paid orders in one sale.
    BuyerIn(AccountId, SaleId),
    /// A buyer's orders in one shop, for that shop to see.
    Customer(AccountId, ShopId),
    Sale(SaleId),
}

/// Names a shop's orders in the record of changes.
pub fn changes(shop: ShopId) -> Changes {
    Changes { table: "orders", scope: shop.0 }
}

/// Inserts new orders, each with the ticket that won it, in a deferred statement.
pub fn insert(tx: &mut Tx, lock: &LockedSale, shop: ShopId, placed: &[(Order, TicketId)]) {
    let (sale, now) = (lock.held_by(tx).id, lock.now);
    let rows = placed.iter().map(|(order, ticket)| {
        let (code, state) = (order.code.as_str(), <&str>::from(order.state));
        (
            order.id.0,
            shop.0,
            sale.0,
            order.offer.0,
            order.buyer.0,
            ticket,
            code,
            order.quantity,
            order.total,
            state,
            order.created_at,
            order.expires_at,
            order.expires_at,
        )
    });
    let head = "INSERT INTO orders (id, shop_id, sale_id, offer_id, account_id, ticket, code, quantity, total, \
                state, created_at, expires_at, lapses_at) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
    changes(shop).record(tx, placed.iter().map(|(order, _)| order.id.0), now);
}

/// Writes back orders that are no longer unpaid, in deferred statements. It clears `lapses_at`,
/// which only unpaid orders have. `now` becomes their time of change.
pub fn save(tx: &mut Tx, lock: &LockedSale, shop: ShopId, changed: &[&Order], now: Timestamp) {
    lock.held_by(tx);
    let update = |state: Status| {
        let is_voided = matches!(state, Status::Cancelled | Status::Refunded);
        Sql::new("UPDATE orders FORCE INDEX (PRIMARY) SET lapses_at = NULL, state = ")
            .value(<&str>::from(state))
            .then(", updated_at = ")
            .value(now)
            .then(if is_voided { ", voided_at = UTC_TIMESTAMP(3)" } else { "" })
    };
    for state in [Status::Cancelled, Status::Expired] {
        let ids: Vec<u64> =
            changed.iter().filter(|order| order.state == state).map(|order| order.id.0).collect();
        if !ids.is_empty() {
            update(state).then(" WHERE id").among(ids).defer(tx);
        }
    }
    for order in changed {
        let Some(paid) = &order.payment else { continue };
        let mut update = update(order.state)
            .then(", payment_ref = ")
            .value(paid.reference.as_str())
            .then(", paid_at = ")
            .value(paid.time)
            .then(", cashier_id = ")
            .value(paid.cashier.map(|id| id.0))
            .then(", is_test_payment = ")
            .value(paid.is_test);
        if let Some(fulfilment) = &order.fulfilment {
            update = update
                .then(", collected_at = ")
                .value(fulfilment.time)
                .then(", collected_by = ")
                .value(fulfilment.by.map(|id| id.0))
                .then(", collected_branch_id = ")
                .value(fulfilment.branch.map(|id| id.0))
                .then(", is_collected_by_api = ")
                .value(!fulfilment.is_at_till)
                .then(", collection_ref = ")
                .value(fulfilment.press.as_ref().map(|press| press.as_str()));
        }
        update.then(" WHERE id = ").value(order.id.0).defer(tx);
    }
    changes(shop).record(tx, changed.iter().map(|order| order.id.0), now);
}

/// Moves an order's time of change, for a change that is stored elsewhere, in deferred statements.
/// The caller holds the lock on its row.
pub fn note_change(tx: &mut Tx, shop: ShopId, id: OrderId, now: Timestamp) {
    Sql::new("UPDATE orders SET updated_at = ")
        .value(now)
        .then(" WHERE id = ")
        .value(id.0)
        .defer(tx);
    changes(shop).record(tx, [id.0], now);
}

pub async fn by_ids(conn: &mut Conn, ids: &[OrderId]) -> Result<Vec<Order>> {
    let select = Sql::new("SELECT * FROM orders FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

/// Locks an order's row, which holds up any batch that would change it, and reads the order.
pub async fn lock_row(tx: &mut Tx, id: OrderId) -> Result<Order> {
    let select = sqlx::query("SELECT * FROM orders WHERE id = ? FOR UPDATE").bind(id.0);
    from_row(&select.fetch_one(&mut **tx).await?)
}

pub async fn by_codes(conn: &mut Conn, shop: ShopId, codes: &[CouponCode]) -> Result<Vec<Order>> {
    let select =
        Sql::new("SELECT * FROM orders FORCE INDEX (by_code) WHERE shop_id = ").value(shop.0);
    let select = select.then(" AND code").among(codes.iter().map(CouponCode::as_str));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

pub async fn find_by_code(
    conn: &mut Conn,
    shop: ShopId,
    code: &CouponCode,
) -> Result<Option<Order>> {
    let select =
        sqlx::query("SELECT * FROM orders FORCE INDEX (by_code) WHERE code = ? AND shop_id = ?");
    select
        .bind(code.as_str().as_bytes())
        .bind(shop.0)
        .fetch_optional(conn)
        .await?
        .as_ref()
        .map(from_row)
        .transpose()
}

pub async fn list(conn: &mut Conn, filter: OrderFilter, page: Page) -> Result<Paged<Order>> {
    let select = Sql::new("SELECT * FROM orders FORCE INDEX ");
    let select = match filter {
        OrderFilter::Buyer(id) => select.part(&by_buyer(conn, id).await?),
        OrderFilter::BuyerIn(id, sale) => select
            .part(&by_buyer(conn, id).await?)
            .then(" AND state IN ('unpaid', 'paid') AND sale_id = ")
            .value(sale.0),
        OrderFilter::Customer(id, shop) => {
            select.part(&by_buyer(conn, id).await?).then(" AND shop_id = ").value(shop.0)
        }
        OrderFilter::Sale(id) => select.then("(by_sale) WHERE sale_id = ").value(id.0),
    };
    let select = select.then(" AND id < ").value(page.below()).then(" ORDER BY id DESC LIMIT ");
    page.read(&select.value(page.rows()).fetch(conn).await?, from_row, |order| order.id.0)
}

/// Builds the index and the condition that find the orders of a buyer and of their guests.
async fn by_buyer(conn: &mut Conn, buyer: AccountId) -> Result<Sql> {
    let buyers = links::with_guests(conn, buyer).await?;
    Ok(Sql::new("(by_buyer) WHERE account_id").among(buyers.iter().map(|account| account.0)))
}

pub async fn scan(conn: &mut Conn, scan: &Scan, page: Page) -> Result<Paged<Order>> {
    scan.page(conn, page, from_row, |order| order.id.0).await
}

pub async fn has_unpaid(conn: &mut Conn, sale: SaleId) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM orders FORCE INDEX (by_lapse) WHERE lapses_at IS NOT NULL AND sale_id = ? LIMIT 1",
    );
    Ok(select.bind(sale.0).fetch_optional(conn).await?.is_some())
}

/// Says whether any of these offers of a sale has a paid order whose goods have not yet gone out.
pub async fn has_unfulfilled(conn: &mut Conn, sale: SaleId, offers: &[StockId]) -> Result<bool> {
    let select = Sql::new("SELECT 1 FROM orders FORCE INDEX (by_sale) WHERE sale_id = ");
    let select =
        select.value(sale.0).then(" AND state = 'paid' AND collected_at IS NULL AND offer_id");
    let select = select.among(offers.iter().map(|offer| offer.0)).then(" ORDER BY id DESC LIMIT 1");
    Ok(!select.fetch(conn).await?.is_empty())
}

/// Returns up to one batch of unpaid orders whose time is up, oldest first. One that has a payment
/// page keeps its units for up to 20 seconds more, until that is closed or found to have been paid.
pub async fn lapsed(conn: &mut Conn) -> Result<Vec<(SaleId, OrderId)>> {
    let select = sqlx::query_as(
        "SELECT sale_id, id FROM orders FORCE INDEX (by_lapse) WHERE lapses_at <= UTC_TIMESTAMP(3) \
         AND (lapses_at <= UTC_TIMESTAMP(3) - INTERVAL 20 SECOND OR NOT EXISTS (SELECT 1 FROM payments p \
         WHERE p.order_id = orders.id AND p.state IN ('open', 'taken'))) ORDER BY lapses_at LIMIT ?",
    );
    let rows = select.bind(MAX_BATCH as u32).fetch_all(conn).await?;
    Ok(rows.into_iter().map(|(sale, id)| (SaleId(sale), OrderId(id))).collect())
}

fn from_row(row: &MySqlRow) -> Result<Order> {
    let payment = |time| -> Result<Payment> {
        Ok(Payment {
            reference: row.reference("payment_ref")?,
            time,
            cashier: row.maybe_id("cashier_id", AccountId)?,
            is_test: row.try_get("is_test_payment")?,
        })
    };
    let fulfilment = |time| -> Result<Fulfilment> {
        let press = row.maybe_text("collection_ref")?.map(|_| row.reference("collection_ref"));
        Ok(Fulfilment {
            time,
            by: row.maybe_id("collected_by", AccountId)?,
            branch: row.maybe_id("collected_branch_id", BranchId)?,
            is_at_till: !row.try_get::<bool, _>("is_collected_by_api")?,
            press: press.transpose()?,
        })
    };
    let created_at = row.time("created_at")?;
    Ok(Order {
        id: OrderId(row.try_get("id")?),
        sale: SaleId(row.try_get("sale_id")?),
        offer: OfferId(row.try_get("offer_id")?),
        buyer: AccountId(row.try_get("account_id")?),
        code: CouponCode::read(row.text("code")?),
        quantity: row.try_get("quantity")?,
        total: row.try_get("total")?,
        state: row.word("state")?,
        created_at,
        updated_at: row.maybe_time("updated_at")?.unwrap_or(created_at),
        expires_at: row.time("expires_at")?,
        payment: row.maybe_time("paid_at")?.map(payment).transpose()?,
        fulfilment: row.maybe_time("collected_at")?.map(fulfilment).transpose()?,
    })
}
