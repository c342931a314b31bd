//! The `payment_accounts` table.

use dibs_domain::id::ShopId;
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use crate::goods::payments::account::Account;

/// Tells this node's cache that a shop has gained or lost its account.
pub struct AccountKey(pub ShopId);

impl CacheKey for AccountKey {}

pub async fn get(conn: &mut Conn, shop: ShopId) -> Result<Option<Account>> {
    select(conn, shop, "").await
}

/// Reads an account, and keeps it from being replaced until the transaction ends.
pub async fn hold(tx: &mut Tx, shop: ShopId) -> Result<Option<Account>> {
    select(tx, shop, " LOCK IN SHARE MODE").await
}

pub async fn lock(tx: &mut Tx, shop: ShopId) -> Result<Option<Account>> {
    select(tx, shop, " FOR UPDATE").await
}

async fn select(conn: &mut Conn, shop: ShopId, lock: &'static str) -> Result<Option<Account>> {
    let select = Sql::new("SELECT * FROM payment_accounts WHERE shop_id = ").value(shop.0);
    select.then(lock).fetch(conn).await?.first().map(from_row).transpose()
}

/// Returns every account, with its shop's name.
pub async fn all(conn: &mut Conn) -> Result<Vec<(Account, String)>> {
    let select =
        Sql::new("SELECT a.*, s.name FROM payment_accounts a JOIN shops s ON s.id = shop_id");
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((from_row(row)?, row.text("name")?.to_owned()))).collect()
}

/// Stores an account in place of any that its shop had, deferred.
pub fn put(tx: &mut Tx, account: &Account) {
    let Account { shop, id, is_test, sealed, is_key_refused, caught_up_at } = account;
    Sql::defer_insert(
        tx,
        "INSERT INTO payment_accounts (shop_id, account, is_test, credentials, is_key_refused, \
         asked_at, caught_up_at) VALUES ",
        [(shop.0, id, is_test, sealed, is_key_refused, caught_up_at, caught_up_at)],
        " ON DUPLICATE KEY UPDATE account = VALUES(account), is_test = VALUES(is_test), \
         credentials = VALUES(credentials), is_key_refused = VALUES(is_key_refused), \
         caught_up_at = VALUES(caught_up_at)",
    );
    tx.invalidate(AccountKey(*shop));
}

pub fn delete(tx: &mut Tx, shop: ShopId) {
    Sql::new("DELETE FROM payment_accounts WHERE shop_id = ").value(shop.0).defer(tx);
    tx.invalidate(AccountKey(shop));
}

pub async fn mark_key_refused(conn: &mut Conn, account: &Account) -> Result<()> {
    update(conn, account, Sql::new("is_key_refused = TRUE")).await
}

pub async fn mark_caught_up(conn: &mut Conn, account: &Account, time: Timestamp) -> Result<()> {
    update(conn, account, Sql::new("is_key_refused = FALSE, caught_up_at = ").value(time)).await
}

pub async fn reseal(conn: &mut Conn, account: &Account, sealed: &str) -> Result<()> {
    update(conn, account, Sql::new("is_key_refused = FALSE, credentials = ").value(sealed)).await
}

/// Changes an account, unless its key has been replaced since it was read.
async fn update(conn: &mut Conn, account: &Account, assignments: Sql) -> Result<()> {
    let update = Sql::new("UPDATE payment_accounts SET ").part(&assignments);
    let update = update.then(" WHERE shop_id = ").value(account.shop.0);
    update.then(" AND credentials = ").value(&account.sealed).execute(conn).await.map(drop)
}

/// Takes the shops whose missed events are due to be read: every ten minutes, and every half minute
/// for an hour after a payment. Each goes to one node.
pub async fn take_due(conn: &mut Conn) -> Result<Vec<ShopId>> {
    let select = sqlx::query_scalar(
        "SELECT shop_id FROM payment_accounts a WHERE asked_at <= UTC_TIMESTAMP(3) - INTERVAL 10 MINUTE \
         OR (asked_at <= UTC_TIMESTAMP(3) - INTERVAL 30 SECOND AND EXISTS (SELECT 1 FROM payments p \
         WHERE p.shop_id = a.shop_id AND p.created_at > UTC_TIMESTAMP(3) - INTERVAL 1 HOUR)) \
         ORDER BY asked_at LIMIT 1000",
    );
    let due: Vec<u64> = select.fetch_all(&mut *conn).await?;
    let mut taken = Vec::new();
    for shop in due {
        let take = sqlx::query(
            "UPDATE payment_accounts SET asked_at = UTC_TIMESTAMP(3) \
             WHERE shop_id = ? AND asked_at <= UTC_TIMESTAMP(3) - INTERVAL 30 SECOND",
        );
        if take.bind(shop).execute(&mut *conn).await?.rows_affected() == 1 {
            taken.push(ShopId(shop));
        }
    }
    Ok(taken)
}

fn from_row(row: &MySqlRow) -> Result<Account> {
    Ok(Account {
        shop: ShopId(row.try_get("shop_id")?),
        id: row.text("account")?.to_owned(),
        is_test: row.try_get("is_test")?,
        sealed: row.text("credentials")?.to_owned(),
        is_key_refused: row.try_get("is_key_refused")?,
        caught_up_at: row.time("caught_up_at")?,
    })
}
