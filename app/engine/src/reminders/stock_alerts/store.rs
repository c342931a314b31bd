//! The SQL for stock alerts.

use dibs_domain::{
    id::{AccountId, ClaimableId, OfferId, StockId, TemplateId},
    locale::Locale,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx, Utc},
    locks,
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use crate::columns::DomainColumns;

/// One shopper's request.
pub struct Alert {
    pub language: Locale,
    /// It tells this request from a later one of the same shopper.
    pub asked_at: Timestamp,
    pub is_queued: bool,
}

/// Adds a request. One that is still waiting keeps its place.
pub async fn add(
    conn: &mut Conn,
    account: AccountId,
    id: ClaimableId,
    language: Locale,
) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO stock_alerts (account_id, claimable_id, language, asked_at) VALUES (?, ?, ?, UTC_TIMESTAMP(3)) \
         ON DUPLICATE KEY UPDATE language = VALUES(language), \
         asked_at = IF(is_queued, VALUES(asked_at), asked_at), is_queued = FALSE",
    );
    insert.bind(account.0).bind(StockId::from(id).0).bind(language.tag()).execute(conn).await?;
    Ok(())
}

pub async fn get(conn: &mut Conn, account: AccountId, id: ClaimableId) -> Result<Option<Alert>> {
    let select =
        sqlx::query("SELECT * FROM stock_alerts WHERE account_id = ? AND claimable_id = ?");
    let found = select.bind(account.0).bind(StockId::from(id).0).fetch_optional(conn).await?;
    let Some(row) = found else { return Ok(None) };
    Ok(Some(Alert {
        language: row.language("language")?,
        asked_at: row.time("asked_at")?,
        is_queued: row.try_get("is_queued")?,
    }))
}

pub async fn remove(conn: &mut Conn, account: AccountId, id: ClaimableId) -> Result<()> {
    let delete = sqlx::query("DELETE FROM stock_alerts WHERE account_id = ? AND claimable_id = ?");
    delete.bind(account.0).bind(StockId::from(id).0).execute(conn).await?;
    Ok(())
}

pub async fn remove_all_of(tx: &mut Tx, account: AccountId) -> Result<()> {
    let delete = sqlx::query("DELETE FROM stock_alerts WHERE account_id = ?");
    delete.bind(account.0).execute(&mut **tx).await?;
    Ok(())
}

/// Removes up to `limit` of the requests that wait for a claimable.
pub async fn remove_waiting(conn: &mut Conn, id: ClaimableId, limit: u32) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM stock_alerts WHERE is_queued = FALSE AND claimable_id = ? LIMIT ?",
    );
    delete.bind(StockId::from(id).0).bind(limit).execute(conn).await?;
    Ok(())
}

/// Returns the drops and offers that someone waits for, and that have a free unit.
pub async fn due(conn: &mut Conn) -> Result<Vec<ClaimableId>> {
    let select = Sql::new(
        "SELECT stock.id, EXISTS (SELECT 1 FROM offers WHERE offers.id = stock.id) AS is_offer \
         FROM (SELECT claimable_id FROM stock_alerts WHERE is_queued = FALSE GROUP BY is_queued, claimable_id) AS wanted \
         STRAIGHT_JOIN stock ON stock.id = claimable_id WHERE total > issued",
    );
    let claimable = |row: &MySqlRow| -> Result<ClaimableId> {
        Ok(match row.number::<u32>("is_offer")? {
            0 => ClaimableId::Drop(TemplateId(row.number("id")?)),
            _ => ClaimableId::Offer(OfferId(row.number("id")?)),
        })
    };
    select.fetch(conn).await?.iter().map(claimable).collect()
}

/// Marks as queued up to `limit` of the requests that have waited longest, and returns each one's
/// account and time. It locks the claimable's alerts first, so that two workers never take the same.
pub async fn mark_queued(
    tx: &mut Tx,
    id: ClaimableId,
    limit: u32,
) -> Result<Vec<(AccountId, Timestamp)>> {
    let id = StockId::from(id).0;
    locks::take(tx, "stock alerts", id).await?;
    let select = sqlx::query_as(
        "SELECT account_id, asked_at FROM stock_alerts WHERE is_queued = FALSE AND claimable_id = ? \
         ORDER BY asked_at LIMIT ?",
    );
    let rows: Vec<(u64, Utc)> = select.bind(id).bind(limit).fetch_all(&mut **tx).await?;
    let accounts = Vec::from_iter(rows.iter().map(|(account, _)| *account));
    let update = Sql::new(
        "UPDATE stock_alerts FORCE INDEX (PRIMARY) SET is_queued = TRUE WHERE claimable_id = ",
    );
    update.value(id).then(" AND account_id").among(&accounts).execute(tx).await?;
    Ok(rows.into_iter().map(|(account, Utc(time))| (AccountId(account), time)).collect())
}

/// Makes a queued request wait again, in its old place.
pub async fn put_back(conn: &mut Conn, account: AccountId, id: ClaimableId) -> Result<()> {
    let update = sqlx::query(
        "UPDATE stock_alerts SET is_queued = FALSE WHERE account_id = ? AND claimable_id = ?",
    );
    update.bind(account.0).bind(StockId::from(id).0).execute(conn).await?;
    Ok(())
}

/// Deletes the requests that were made more than 90 days ago.
pub const SWEEP: &str =
    "DELETE FROM stock_alerts WHERE asked_at < UTC_TIMESTAMP(3) - INTERVAL 90 DAY LIMIT ?";
