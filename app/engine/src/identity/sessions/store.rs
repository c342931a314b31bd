//! The `sessions` and `session_revocations` tables.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{self, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub type SessionId = [u8; 16];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Session {
    pub account: AccountId,
    pub expires_at: Timestamp,
}

pub async fn insert(tx: &mut Tx, sessions: &[(SessionId, Session)]) -> Result<()> {
    let rows = sessions.iter().map(|(id, session)| (id, session.account.0, session.expires_at));
    let insert = Sql::new("INSERT INTO sessions (id, account_id, expires_at) VALUES ");
    insert.values(rows).execute(tx).await?;
    Ok(())
}

pub async fn of_account(tx: &mut Tx, account: AccountId) -> Result<Vec<SessionId>> {
    let select = sqlx::query_scalar("SELECT id FROM sessions WHERE account_id = ?");
    let ids: Vec<Vec<u8>> = select.bind(account.0).fetch_all(&mut **tx).await?;
    Ok(ids.into_iter().filter_map(|id| id.try_into().ok()).collect())
}

/// Deletes sessions, and records their revocations for every node to poll.
pub async fn revoke(tx: &mut Tx, ids: &[SessionId]) -> Result<()> {
    Sql::new(
        "INSERT IGNORE INTO session_revocations (session_id, revoked_at) \
         SELECT id, UTC_TIMESTAMP(3) FROM sessions WHERE id",
    )
    .among(ids)
    .execute(tx)
    .await?;
    Sql::new("DELETE FROM sessions WHERE id").among(ids).execute(tx).await?;
    ids.iter().for_each(|id| tx.invalidate(SessionKey(*id)));
    Ok(())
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
