//! The `provisional_guests` table.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    db::{Conn, Tx},
    ids,
    sql::Sql,
};
use jiff::{SignedDuration, Timestamp};
use sqlx::Row;

/// A guest's `seen_at` is written at most this often.
const SEEN_PRECISION: SignedDuration = SignedDuration::from_hours(1);

/// Lists new guests, deferred.
pub fn insert(tx: &mut Tx, guests: &[AccountId], now: Timestamp) {
    let head = "INSERT INTO provisional_guests (account_id, seen_at) VALUES ";
    Sql::defer_insert(tx, head, guests.iter().map(|id| (id.0, now)), "");
}

/// Records that these guests' sessions are in use, which keeps the sweep off them for a day. Returns
/// `true` if the sweep may have come first, so that the sessions must be read again.
pub async fn mark_seen(conn: &mut Conn, guests: &[AccountId], now: Timestamp) -> Result<bool> {
    let recently = now - SEEN_PRECISION;
    let older =
        Vec::from_iter(guests.iter().map(|id| id.0).filter(|id| ids::time_of(*id) < recently));
    if older.is_empty() {
        return Ok(false);
    }
    // This waits for a sweep that has locked one of the rows.
    let update = Sql::new("UPDATE provisional_guests SET seen_at = ").value(now);
    let update = update.then(" WHERE seen_at < ").value(recently).then(" AND account_id");
    update.among(older).execute(conn).await?;
    Ok(true)
}

/// Locks a batch of the guests that were last seen before `cutoff`, the oldest first.
pub async fn lock_idle(tx: &mut Tx, cutoff: Timestamp) -> Result<Vec<AccountId>> {
    let select = Sql::new("SELECT account_id FROM provisional_guests WHERE account_id < ")
        .value(ids::first_at(cutoff.as_millisecond()))
        .then(" AND seen_at < ")
        .value(cutoff)
        .then(" ORDER BY account_id LIMIT ")
        .value(MAX_BATCH as u32)
        .then(" FOR UPDATE SKIP LOCKED");
    accounts_in(tx, select).await
}

/// Returns those of the accounts that are still live guests, and to which nothing refers.
pub async fn empty_among(conn: &mut Conn, guests: &[AccountId]) -> Result<Vec<AccountId>> {
    let select = Sql::new(
        "SELECT a.id FROM accounts a WHERE a.kind = 'guest' AND NOT a.is_disabled \
         AND (SELECT 1 FROM wallet_entries WHERE wallet_id = a.id LIMIT 1) IS NULL \
         AND (SELECT 1 FROM coupons FORCE INDEX (by_holder) \
         WHERE holder = CAST(CONCAT('account:', a.id) AS BINARY) LIMIT 1) IS NULL \
         AND (SELECT 1 FROM orders WHERE account_id = a.id LIMIT 1) IS NULL \
         AND (SELECT 1 FROM entries WHERE account_id = a.id LIMIT 1) IS NULL \
         AND (SELECT 1 FROM reminders WHERE account_id = a.id LIMIT 1) IS NULL AND a.id",
    );
    let select = select.among(guests.iter().map(|id| id.0));
    accounts_in(conn, select).await
}

/// Takes guests off the list, deferred.
pub fn remove(tx: &mut Tx, guests: &[AccountId]) {
    let delete = Sql::new("DELETE FROM provisional_guests WHERE account_id");
    delete.among(guests.iter().map(|id| id.0)).defer(tx);
}

async fn accounts_in(conn: &mut Conn, select: Sql) -> Result<Vec<AccountId>> {
    select.fetch(conn).await?.iter().map(|row| Ok(AccountId(row.try_get(0)?))).collect()
}
