//! A replica for lists that may be a moment old. It is used only while it is known to be close
//! behind the primary, and a read that fails there is made again on the primary.

use jiff::{SignedDuration, Timestamp};
use sqlx::mysql::MySqlConnectOptions;
use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Duration,
};
use tokio::time::timeout;

use super::{breaker::CircuitBreaker, columns::Utc, conn::Conn, pool::Db};
use crate::Result;

pub const CHECK_EVERY: Duration = Duration::from_millis(500);
const CHECK_TIMEOUT: Duration = Duration::from_millis(1_500);
const MAX_LAG: SignedDuration = SignedDuration::from_secs(3);

pub struct Replica {
    /// The replica's pool. Its breaker cuts reads short when the replica falls out of use.
    db: Db,
    /// The replica has everything that was committed before this time, in Unix milliseconds.
    complete_to_ms: AtomicI64,
}

impl Replica {
    pub fn new(options: MySqlConnectOptions) -> Self {
        Self { db: Db::new(options, CircuitBreaker::default()), complete_to_ms: AtomicI64::new(0) }
    }

    /// Says whether the replica is up, and no more than three seconds behind.
    pub fn is_usable(&self, now: Timestamp) -> bool {
        self.db.is_up() && self.is_caught_up(now)
    }

    fn is_caught_up(&self, now: Timestamp) -> bool {
        (now - MAX_LAG).as_millisecond() <= self.complete_to_ms.load(Ordering::Acquire)
    }

    /// Runs `read` on the replica. Returns `None` if the replica is unusable or the read fails, and
    /// the caller must then ask the primary.
    pub async fn read<T, F>(&self, now: Timestamp, read: impl FnOnce(Box<Conn>) -> F) -> Option<T>
    where
        F: Future<Output = Result<T>>,
    {
        if !self.is_usable(now) {
            return None;
        }
        match async { read(self.db.stoppable_conn().await?).await }.await {
            Ok(answer) => {
                metrics::counter!("dibs_replica_reads_total").increment(1);
                Some(answer)
            }
            Err(error) => {
                tracing::warn!("a read failed on the replica: {error}");
                None
            }
        }
    }

    /// Writes the time on the primary, and sees which time has reached the replica.
    pub async fn check(&self, primary: &Db) -> Result<()> {
        let beat = sqlx::query(
            "INSERT INTO pulse (id, beat_at) VALUES (1, UTC_TIMESTAMP(3)) ON DUPLICATE KEY UPDATE beat_at = VALUES(beat_at)",
        );
        beat.execute(&mut *primary.conn().await?).await?;
        let select = sqlx::query_scalar("SELECT beat_at FROM pulse WHERE id = 1")
            .fetch_optional(&self.db.pool);
        let problem = match timeout(CHECK_TIMEOUT, select).await {
            Ok(Ok(beat)) => {
                let beat = beat.map_or(0, |Utc(time)| time.as_millisecond());
                let is_first = self.complete_to_ms.swap(beat.max(1), Ordering::AcqRel) == 0;
                // The last beat may be from long before this node started.
                (!is_first && !self.is_caught_up(primary.now().await?))
                    .then(|| "it is behind".to_owned())
            }
            Ok(Err(error)) => Some(error.to_string()),
            Err(_) => Some("it does not answer".to_owned()),
        };
        match (self.db.breaker.set(problem.is_none()), problem) {
            (true, Some(why)) => {
                tracing::error!("the replica is out, so lists come from the primary: {why}")
            }
            (true, None) => tracing::info!("the replica is back"),
            (false, _) => {}
        }
        Ok(())
    }

    pub async fn close(&self) {
        self.db.close().await;
    }
}
