//! Ended sessions are rows that every node polls, so they end whatever any cache holds.

use std::{
    sync::atomic::{AtomicI64, AtomicU64, Ordering},
    time::{Duration, Instant},
};

use jiff::Timestamp;

use super::SessionId;
use crate::{
    Engine, Error, Result,
    mechanisms::{
        db::{self, Conn, Db},
        sql::{Sql, Utc},
    },
};

pub const POLL_EVERY: Duration = Duration::from_secs(1);
/// A node that was frozen, or cut off from MySQL, for longer than this believes no cache.
const CURRENT_FOR: Duration = Duration::from_secs(4);
/// Well above the time that the caches together can hold a session. `sweep` says the same in SQL.
const REMEMBERED: Duration = Duration::from_secs(60 * 60);
/// A row becomes visible some time after it is stamped, so each poll looks this far back.
const OVERLAP: Duration = Duration::from_secs(60);

pub struct Ended {
    ids: moka::sync::Cache<SessionId, ()>,
    /// By MySQL's clock.
    polled_at_seconds: AtomicI64,
    made_at: Instant,
    /// Counted from `made_at`.
    current_until_ms: AtomicU64,
}

impl Default for Ended {
    fn default() -> Self {
        // No capacity: dropping an entry early would bring a session back.
        let ids = moka::sync::Cache::builder().time_to_live(REMEMBERED).build();
        Self {
            ids,
            polled_at_seconds: 0.into(),
            made_at: Instant::now(),
            current_until_ms: 0.into(),
        }
    }
}

impl Ended {
    pub fn is_current(&self) -> bool {
        self.made_at.elapsed()
            < Duration::from_millis(self.current_until_ms.load(Ordering::Acquire))
    }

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

/// For sessions whose rows are already gone.
pub async fn announce(conn: &mut Conn, ids: &[SessionId]) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let (now, head) = (
        db::now(conn).await?,
        "INSERT IGNORE INTO session_revocations (session_id, revoked_at) VALUES ",
    );
    Sql::insert(conn, head, ids.iter().map(|id| (id, now)), "").await
}

/// After the commit: this node need not wait for its own poll.
pub fn remember_ended(engine: &Engine, ids: &[SessionId]) {
    ids.iter().for_each(|id| engine.sessions.ended.ids.insert(*id, ()));
}

pub async fn poll(engine: Engine) -> Result<()> {
    let Ended { polled_at_seconds, made_at, current_until_ms, .. } = &engine.sessions.ended;
    let current_until = made_at.elapsed() + CURRENT_FOR;
    let last = Timestamp::from_second(polled_at_seconds.load(Ordering::Relaxed));
    let now = engine.db.now().await?;
    let select =
        sqlx::query_scalar("SELECT session_id FROM session_revocations WHERE revoked_at > ?");
    let select = select.bind(Utc(last.map_err(Error::failed)? - OVERLAP));
    let rows: Vec<Vec<u8>> = select.fetch_all(&mut *engine.db.conn().await?).await?;
    let ids: Vec<SessionId> = rows.into_iter().filter_map(|id| id.try_into().ok()).collect();
    remember_ended(&engine, &ids);
    polled_at_seconds.store(now.as_second(), Ordering::Relaxed);
    current_until_ms.store(current_until.as_millis() as u64, Ordering::Release);
    Ok(())
}

pub async fn sweep(db: &Db) -> Result<()> {
    db.sweep(
        "DELETE FROM session_revocations WHERE revoked_at < UTC_TIMESTAMP(3) - INTERVAL 1 HOUR \
         ORDER BY revoked_at LIMIT ?",
    )
    .await
}
