//! A replica for lists that may be a moment old. It is used only while it is known to be close
//! behind the primary, and a read that fails there is made again on the primary.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};
use sqlx::mysql::MySqlConnectOptions;
use tokio::time::timeout;

use super::{Breaker, Conn, Db};
use crate::{Result, mechanisms::sql::Utc};

pub const CHECK_EVERY: Duration = Duration::from_millis(500);
const CHECK_TIMEOUT: Duration = Duration::from_millis(1_500);
const MAX_LAG: SignedDuration = SignedDuration::from_secs(3);

pub struct Replica {
    /// Its breaker cuts reads short when the replica falls out of use.
    db: Db,
    /// It has everything that was committed before this, in Unix milliseconds.
    complete_to_ms: AtomicI64,
}

impl Replica {
    pub fn new(options: MySqlConnectOptions) -> Self {
        Self { db: Db::new(options, Breaker::default()), complete_to_ms: AtomicI64::new(0) }
    }

    pub fn is_usable(&self, now: Timestamp) -> bool {
        self.db.is_up() && self.is_close(now)
    }

    fn is_close(&self, now: Timestamp) -> bool {
        (now - MAX_LAG).as_millisecond() <= self.complete_to_ms.load(Ordering::Acquire)
    }

    /// `None` if the primary must be asked.
    pub async fn read<T, F>(&self, now: Timestamp, read: impl FnOnce(Box<Conn>) -> F) -> Option<T>
    where
        F: Future<Output = Result<T>>,
    {
        if !self.is_usable(now) {
            return None;
        }
        match async { read(self.db.conn().await?).await }.await {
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
        let select = sqlx::query_scalar("SELECT beat_at FROM pulse").fetch_optional(&self.db.pool);
        let trouble = match timeout(CHECK_TIMEOUT, select).await {
            Ok(Ok(beat)) => {
                let beat = beat.map_or(0, |Utc(time)| time.as_millisecond());
                let is_first = self.complete_to_ms.swap(beat.max(1), Ordering::AcqRel) == 0;
                // The last beat may be from long before this node started.
                (!is_first && !self.is_close(primary.now().await?))
                    .then(|| "it is behind".to_owned())
            }
            Ok(Err(error)) => Some(error.to_string()),
            Err(_) => Some("it does not answer".to_owned()),
        };
        match (self.db.breaker.set(trouble.is_none()), trouble) {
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
