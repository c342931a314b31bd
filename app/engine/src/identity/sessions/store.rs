//! The `sessions` and `session_revocations` tables.

use std::collections::HashMap;

use dibs_domain::{
    account::{AccountKind, Shopper},
    device::Device,
    id::AccountId,
};
use dibs_infra::{
    Error, Result,
    cache::CacheKey,
    db::{self, Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::Row;

use crate::columns::DomainColumns;

pub type SessionId = [u8; 16];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Session {
    pub account: AccountId,
    /// An entry in Redis that lacks this does not parse, so the session is read from MySQL.
    pub kind: AccountKind,
    pub expires_at: Timestamp,
}

impl Session {
    pub fn shopper(self) -> Shopper {
        Shopper { account: self.account, kind: self.kind }
    }
}

/// Inserts sessions, deferred.
pub fn insert_rows(tx: &mut Tx, sessions: impl Iterator<Item = (SessionId, Session, Device)>) {
    let rows = sessions.map(|(id, Session { account, kind, expires_at }, device)| {
        let shop = kind.shop().map(|shop| shop.0);
        (id, account.0, kind.name(), shop, expires_at, device.browser, device.platform)
    });
    let head = "INSERT INTO sessions (id, account_id, kind, shop_id, expires_at, browser, platform) \
        VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}

/// Reads one session from MySQL, past every cache.
pub async fn stored(conn: &mut Conn, id: SessionId) -> Result<Option<Session>> {
    Ok(among(conn, &[id]).await?.pop().map(|(_, session)| session))
}

/// Reads those of the sessions that are stored, including any that have expired.
pub async fn among(conn: &mut Conn, ids: &[SessionId]) -> Result<Vec<(SessionId, Session)>> {
    let select = Sql::new(
        "SELECT id, account_id, kind, shop_id, expires_at FROM sessions FORCE INDEX (PRIMARY) WHERE id",
    );
    let mut sessions = Vec::new();
    for row in select.among(ids).fetch(conn).await? {
        let id = row.try_get::<&[u8], _>("id")?.try_into().map_err(Error::failed)?;
        let (account, kind) = (AccountId(row.try_get("account_id")?), row.account_kind()?);
        sessions.push((id, Session { account, kind, expires_at: row.time("expires_at")? }));
    }
    Ok(sessions)
}

/// Deletes the sessions of these accounts, deferred, and records no revocations. So no cache may
/// be holding one of them.
pub fn delete_uncached(tx: &mut Tx, accounts: &[AccountId]) {
    let delete = Sql::new("DELETE FROM sessions WHERE account_id");
    delete.among(accounts.iter().map(|id| id.0)).defer(tx);
}

pub async fn of_accounts(tx: &mut Tx, accounts: &[AccountId]) -> Result<Vec<SessionId>> {
    let select = Sql::new("SELECT id FROM sessions FORCE INDEX (by_account) WHERE account_id");
    fetch_ids(tx, select.among(accounts.iter().map(|id| id.0))).await
}

async fn fetch_ids(tx: &mut Tx, select: Sql) -> Result<Vec<SessionId>> {
    let mut ids = Vec::new();
    for row in select.fetch(tx).await? {
        ids.extend(SessionId::try_from(row.try_get::<&[u8], _>("id")?).ok());
    }
    Ok(ids)
}

/// Counts the sessions of those accounts that have any. It names the index, since a crowd can fill
/// a table that MySQL's statistics still take for empty.
pub async fn counts(tx: &mut Tx, accounts: &[AccountId]) -> Result<HashMap<AccountId, u32>> {
    let select = Sql::new(
        "SELECT account_id, COUNT(*) AS held FROM sessions FORCE INDEX (by_account) WHERE account_id",
    );
    let select = select.among(accounts.iter().map(|id| id.0)).then(" GROUP BY account_id");
    let rows = select.fetch(tx).await?;
    rows.iter().map(|row| Ok((AccountId(row.number("account_id")?), row.number("held")?))).collect()
}

/// Returns each account's sessions that were opened first, as many as `counts` has for it.
pub async fn oldest(tx: &mut Tx, counts: &[(AccountId, u32)]) -> Result<Vec<SessionId>> {
    let select = |(account, count): &(AccountId, u32)| {
        Sql::new("SELECT id FROM sessions FORCE INDEX (by_account) WHERE account_id = ")
            .value(account.0)
            .then(" ORDER BY expires_at LIMIT ")
            .value(*count)
    };
    let Some(all) = counts.iter().map(select).reduce(Sql::followed_by) else {
        return Ok(Vec::new());
    };
    fetch_ids(tx, all).await
}

/// Records that sessions were in use at `now`, except those already seen after `recently`.
pub async fn set_seen(
    conn: &mut Conn,
    ids: &[SessionId],
    recently: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let update = Sql::new("UPDATE sessions FORCE INDEX (PRIMARY) SET seen_at = ").value(now);
    let update = update.then(" WHERE (seen_at IS NULL OR seen_at < ").value(recently);
    update.then(") AND id").among(ids).execute(conn).await.map(drop)
}

/// Deletes sessions, and records their revocations for every node to poll, in deferred statements.
pub fn revoke(tx: &mut Tx, ids: &[SessionId]) {
    Sql::new(
        "INSERT IGNORE INTO session_revocations (session_id, revoked_at) \
         SELECT id, UTC_TIMESTAMP(3) FROM sessions FORCE INDEX (PRIMARY) WHERE id",
    )
    .among(ids)
    .defer(tx);
    Sql::new("DELETE FROM sessions WHERE id").among(ids).defer(tx);
    ids.iter().for_each(|id| tx.invalidate(SessionKey(*id)));
}

/// Records the revocations of sessions whose rows are already gone.
pub async fn record_revocations(conn: &mut Conn, ids: &[SessionId]) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let (now, head) = (
        db::now(conn).await?,
        "INSERT IGNORE INTO session_revocations (session_id, revoked_at) VALUES ",
    );
    Sql::insert(conn, head, ids.iter().map(|id| (id, now)), "").await
}

pub const SWEEP_SESSIONS: &str =
    "DELETE FROM sessions WHERE expires_at < UTC_TIMESTAMP(3) ORDER BY expires_at LIMIT ?";
pub const SWEEP_REVOCATIONS: &str = "DELETE FROM session_revocations \
    WHERE revoked_at < UTC_TIMESTAMP(3) - INTERVAL 1 HOUR ORDER BY revoked_at LIMIT ?";

/// Tells this node's cache that a session has ended. Its entry in Redis may stay, since every node
/// checks the revocations.
pub struct SessionKey(pub SessionId);

impl CacheKey for SessionKey {}
