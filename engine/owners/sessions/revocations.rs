//! Ended sessions are rows that every node polls, so they end whatever any cache holds.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Duration,
};

use jiff::Timestamp;

use super::SessionId;
use crate::{
    Engine, Error, Result,
    mechanisms::{
        db::{Conn, Db},
        sql::{Sql, Utc},
    },
};

pub const POLL_EVERY: Duration = Duration::from_secs(1);
/// Well above the time that the caches together can hold a session. `sweep` says the same in SQL.
const REMEMBERED: Duration = Duration::from_secs(60 * 60);
/// A row becomes visible some time after it is stamped, so each poll looks this far back.
const OVERLAP: Duration = Duration::from_secs(60);

pub struct Ended {
    ids: moka::sync::Cache<SessionId, ()>,
    polled_at_seconds: AtomicI64,
}

impl Default for Ended {
    fn default() -> Self {
        // No capacity: dropping an entry early would bring a session back.
        let ids = moka::sync::Cache::builder().time_to_live(REMEMBERED).build();
        Self { ids, polled_at_seconds: AtomicI64::new(0) }
    }
}

impl Ended {
    pub fn contains(&self, id: &SessionId) -> bool {
        self.ids.contains_key(id)
    }
}

pub async fn revoke(tx: &mut Conn, ids: &[SessionId]) -> Result<()> {
    Sql::new(
        "INSERT IGNORE INTO session_revocations (session_id, revoked_at) \
         SELECT id, UTC_TIMESTAMP(3) FROM sessions WHERE id",
    )
    .among(ids)
    .execute(tx)
    .await?;
    Sql::new("DELETE FROM sessions WHERE id").among(ids).execute(tx).await?;
    Ok(())
}

/// After the commit: this node need not wait for its own poll.
pub fn remember_ended(engine: &Engine, ids: &[SessionId]) {
    ids.iter().for_each(|id| engine.sessions.ended.ids.insert(*id, ()));
}

pub async fn poll(engine: Engine) -> Result<()> {
    let polled_at_seconds = &engine.sessions.ended.polled_at_seconds;
    let last = Timestamp::from_second(polled_at_seconds.load(Ordering::Relaxed));
    let now = engine.db.now().await?;
    let select = sqlx::query_scalar("SELECT session_id FROM session_revocations WHERE revoked_at > ?");
    let select = select.bind(Utc(last.map_err(Error::failed)? - OVERLAP));
    let rows: Vec<Vec<u8>> = select.fetch_all(&engine.db.pool).await?;
    let ids: Vec<SessionId> = rows.into_iter().filter_map(|id| id.try_into().ok()).collect();
    remember_ended(&engine, &ids);
    polled_at_seconds.store(now.as_second(), Ordering::Relaxed);
    Ok(())
}

pub async fn sweep(db: &Db) -> Result<()> {
    db.sweep(
        "DELETE FROM session_revocations WHERE revoked_at < UTC_TIMESTAMP(3) - INTERVAL 1 HOUR \
         ORDER BY revoked_at LIMIT ?",
    )
    .await
}
