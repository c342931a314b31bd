//! The `used_sign_in_links` and `shop_customers` tables.

use std::collections::HashMap;

use dibs_domain::id::{AccountId, ShopId};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use super::link::{Attempt, BrowserId, LinkId, Opened};
use crate::identity::sessions::SessionId;

/// A use is kept for a day, far longer than any node could take its link for unexpired.
pub const SWEEP_USES: &str = "DELETE FROM used_sign_in_links \
    WHERE used_at < UTC_TIMESTAMP(3) - INTERVAL 1 DAY ORDER BY used_at LIMIT ?";

/// The first use of a link.
pub struct Use {
    pub browser: Option<BrowserId>,
    /// This is `None` once the session has ended.
    pub opened: Option<Opened>,
}

/// Reads the uses of those of the batch's links that have one.
pub async fn uses(conn: &mut Conn, batch: &[Attempt]) -> Result<HashMap<LinkId, Use>> {
    let select = Sql::new(
        "SELECT u.id, u.browser, session_id, account_id FROM used_sign_in_links u \
         LEFT JOIN sessions s ON s.id = session_id WHERE u.id",
    );
    let select = select.among(batch.iter().map(|attempt| attempt.link.id));
    let mut uses = HashMap::new();
    for row in select.fetch(conn).await? {
        let opened = row.maybe_id("account_id", AccountId)?.zip(bytes(&row, "session_id")?);
        let first = Use { browser: bytes(&row, "browser")?, opened };
        uses.extend(bytes(&row, "id")?.map(|id| (id, first)));
    }
    Ok(uses)
}

fn bytes(row: &MySqlRow, column: &str) -> Result<Option<[u8; 16]>> {
    let stored = row.try_get::<Option<&[u8]>, _>(column)?;
    stored.map(<[u8; 16]>::try_from).transpose().map_err(Error::failed)
}

/// Records uses, deferred. They go in the order of their key, so that two nodes cannot deadlock.
pub fn insert_uses(
    tx: &mut Tx,
    uses: &mut [(LinkId, Option<BrowserId>, SessionId)],
    now: Timestamp,
) {
    uses.sort_unstable();
    let rows = uses.iter().map(|(id, browser, session)| (id, browser, session, now));
    let head = "INSERT INTO used_sign_in_links (id, browser, session_id, used_at) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}

/// Finds the accounts of those of the batch's customers who have one.
pub async fn customers(
    conn: &mut Conn,
    batch: &[Attempt],
) -> Result<HashMap<(ShopId, String), AccountId>> {
    let select = Sql::new(
        "SELECT shop_id, customer, account_id FROM shop_customers WHERE (shop_id, customer)",
    );
    let select = select.among(batch.iter().map(|it| (it.link.shop.0, &it.link.customer)));
    let mut accounts = HashMap::new();
    for row in select.fetch(conn).await? {
        let key = (ShopId(row.try_get("shop_id")?), row.text("customer")?.to_owned());
        accounts.insert(key, AccountId(row.try_get("account_id")?));
    }
    Ok(accounts)
}

/// Records new customers, deferred, and in the order of their key.
pub fn insert_customers(tx: &mut Tx, customers: &mut [(AccountId, ShopId, String)]) {
    customers.sort_unstable_by(|a, b| (a.1.0, &a.2).cmp(&(b.1.0, &b.2)));
    let rows = customers.iter().map(|(account, shop, customer)| (shop.0, customer, account.0));
    let head = "INSERT INTO shop_customers (shop_id, customer, account_id) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}
