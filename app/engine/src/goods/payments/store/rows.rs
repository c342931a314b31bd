//! The `payments` table. A row's job is queued in the transaction that inserts or wakes it.

use dibs_domain::{
    id::{AccountId, OrderId, PaymentId, SaleId, ShopId},
    order::Order,
    refusal::Code,
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Locked, Tx},
    inserted, jobs,
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use crate::goods::payments::{
    account::Account,
    jobs::FollowPayment,
    payment::{Payment, Request, State},
};

pub struct LockWitness(());

pub type LockedPayment = Locked<Payment, LockWitness>;
/// A change to a payment, which sees the row as it is under its lock.
pub type Edit<'a> = &'a (dyn Fn(&mut Payment) + Sync);

/// Inserts a payment that is starting. Returns `false` if the order already has a live page.
pub async fn insert(
    tx: &mut Tx,
    id: PaymentId,
    (account, order): (&Account, &Order),
    request: &Request,
) -> Result<bool> {
    let request = serde_json::to_vec(request).map_err(Error::failed)?;
    let insert = sqlx::query(
        "INSERT INTO payments (id, shop_id, sale_id, order_id, live_order_id, account, is_test, request, amount, \
         state, created_at, changed_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'starting', UTC_TIMESTAMP(3), UTC_TIMESTAMP(3))",
    );
    let insert =
        insert.bind(id.0).bind(account.shop.0).bind(order.sale.0).bind(order.id.0).bind(order.id.0);
    let insert =
        insert.bind(account.id.as_bytes()).bind(account.is_test).bind(request).bind(order.total);
    let is_new = inserted(insert.execute(&mut **tx).await)?;
    if is_new {
        jobs::enqueue(tx, &[FollowPayment { shop: account.shop, payment: id, wake: 0 }], None)
            .await?;
    }
    Ok(is_new)
}

pub async fn get(conn: &mut Conn, id: PaymentId) -> Result<Payment> {
    let found = select(conn, Sql::new("id = ").value(id.0)).await?.pop();
    Ok(found.ok_or(Code::NotFound)?)
}

/// Returns an order's payments, oldest first.
pub async fn of_order(conn: &mut Conn, order: OrderId) -> Result<Vec<Payment>> {
    select(conn, Sql::new("order_id = ").value(order.0).then(" ORDER BY created_at, id")).await
}

/// Finds a shop's payment by its `page_id` or its `reference`.
pub async fn find(
    conn: &mut Conn,
    shop: ShopId,
    (column, value): (&'static str, &str),
) -> Result<Option<Payment>> {
    let found = select(conn, Sql::new(column).then(" = ").value(value)).await?;
    Ok(found.into_iter().find(|payment| payment.shop == shop))
}

pub async fn lock(tx: &mut Tx, id: PaymentId) -> Result<Vec<LockedPayment>> {
    lock_where(tx, Sql::new("id = ").value(id.0)).await
}

/// Locks these orders' payments, but for those whose page was closed unpaid.
pub async fn lock_of_orders(tx: &mut Tx, orders: &[OrderId]) -> Result<Vec<LockedPayment>> {
    // The rows are locked by their ids, as everywhere else, so that no index is locked first.
    let select = Sql::new("SELECT id FROM payments WHERE state <> 'closed' AND order_id");
    let rows = select.among(orders.iter().map(|id| id.0)).fetch(tx).await?;
    let ids = rows.iter().map(|row| row.number("id")).collect::<Result<Vec<u64>>>()?;
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    lock_where(tx, Sql::new("id").among(ids)).await
}

async fn lock_where(tx: &mut Tx, ids: Sql) -> Result<Vec<LockedPayment>> {
    let select = Sql::new("SELECT * FROM payments FORCE INDEX (PRIMARY) WHERE ").part(&ids);
    let rows = select.then(" ORDER BY id FOR UPDATE").fetch(tx).await?;
    rows.iter().map(|row| Ok(Locked::new(tx, from_row(row)?, LockWitness(())))).collect()
}

/// Applies `edit` to each of these payments, writes back those that it changed, and queues a job for
/// each that it woke.
pub async fn save(tx: &mut Tx, locked: &[LockedPayment], edit: Edit<'_>) -> Result<()> {
    let mut woken = Vec::new();
    for lock in locked {
        let (before, mut payment) = (lock.held_by(tx), lock.held_by(tx).clone());
        edit(&mut payment);
        if payment.wakes != before.wakes {
            woken.push(FollowPayment {
                shop: payment.shop,
                payment: payment.id,
                wake: payment.wakes,
            });
        }
        if payment != *before {
            update(&payment, (payment.state, payment.wakes) != (before.state, before.wakes))
                .defer(tx);
        }
    }
    jobs::enqueue(tx, &woken, None).await
}

fn update(payment: &Payment, is_changed_now: bool) -> Sql {
    let live_order = payment.state.has_live_page().then_some(payment.order.0);
    let page_url = payment.page_url.as_deref().filter(|_| payment.state == State::Open);
    let texts = [
        (", state = ", Some(<&str>::from(payment.state))),
        (", page_id = ", payment.page_id.as_deref()),
        (", page_url = ", page_url),
        (", reference = ", payment.reference.as_deref()),
        (", refund_cause = ", payment.refund_cause.map(<&str>::from)),
        (", refund_id = ", payment.refund_id.as_deref()),
        (", dispute = ", payment.dispute.map(<&str>::from)),
        (", refusal = ", payment.refusal.as_deref()),
        (", told = ", payment.told.map(<&str>::from)),
    ];
    let update = Sql::new("UPDATE payments SET live_order_id = ").value(live_order);
    (texts.into_iter().fold(update, |update, (column, text)| update.then(column).value(text)))
        .then(", amount = ")
        .value(payment.amount)
        .then(", refunded = ")
        .value(payment.refunded)
        .then(", failures = ")
        .value(payment.failures)
        .then(", has_news = ")
        .value(payment.has_news)
        .then(", wakes = ")
        .value(payment.wakes)
        .then(if is_changed_now { ", changed_at = UTC_TIMESTAMP(3)" } else { "" })
        .then(" WHERE id = ")
        .value(payment.id.0)
}

/// True if the shop has a page or a refund that needs its present account to be finished.
pub async fn has_unfinished(conn: &mut Conn, shop: ShopId) -> Result<bool> {
    let states = "state IN ('starting', 'open', 'taken', 'refunding')";
    exists(conn, shop, Sql::new(states)).await
}

/// True if the shop has a page from before `time` that may have taken money unnoticed.
pub async fn has_page_from(conn: &mut Conn, shop: ShopId, time: Timestamp) -> Result<bool> {
    let condition = Sql::new("state = 'open' AND created_at <= ").value(time);
    exists(conn, shop, condition).await
}

async fn exists(conn: &mut Conn, shop: ShopId, condition: Sql) -> Result<bool> {
    let select = Sql::new("SELECT 1 FROM payments FORCE INDEX (by_state) WHERE shop_id = ");
    let select = select.value(shop.0).then(" AND ").part(&condition).then(" LIMIT 1");
    Ok(!select.fetch(conn).await?.is_empty())
}

/// Returns the account that placed an order, or the one that it has joined if it was a guest.
pub async fn buyer(conn: &mut Conn, order: OrderId) -> Result<AccountId> {
    let select = sqlx::query_scalar(
        "SELECT COALESCE(g.account_id, o.account_id) FROM orders o \
         LEFT JOIN joined_guests g ON g.guest_id = o.account_id WHERE o.id = ?",
    );
    Ok(AccountId(select.bind(order.0).fetch_one(conn).await?))
}

async fn select(conn: &mut Conn, condition: Sql) -> Result<Vec<Payment>> {
    let rows = Sql::new("SELECT * FROM payments WHERE ").part(&condition).fetch(conn).await?;
    rows.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<Payment> {
    let text = |column: &str| row.maybe_text(column).map(|text| text.map(str::to_owned));
    Ok(Payment {
        id: PaymentId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        sale: SaleId(row.try_get("sale_id")?),
        order: OrderId(row.try_get("order_id")?),
        account: row.text("account")?.to_owned(),
        is_test: row.try_get("is_test")?,
        request: row.json("request")?,
        state: row.word("state")?,
        amount: row.try_get("amount")?,
        page_id: text("page_id")?,
        page_url: text("page_url")?,
        reference: text("reference")?,
        refund_cause: text("refund_cause")?.map(|_| row.word("refund_cause")).transpose()?,
        refund_id: text("refund_id")?,
        refunded: row.try_get("refunded")?,
        dispute: text("dispute")?.map(|_| row.word("dispute")).transpose()?,
        refusal: text("refusal")?,
        failures: row.try_get("failures")?,
        has_news: row.try_get("has_news")?,
        told: text("told")?.map(|_| row.word("told")).transpose()?,
        wakes: row.try_get("wakes")?,
        created_at: row.time("created_at")?,
        changed_at: row.time("changed_at")?,
    })
}
