//! Commits a restore in parts, on a server that limits the size of a transaction.

use anyhow::{Result, ensure};
use dibs_infra::{db, migrate};
use sqlx::{Executor, MySqlConnection, Row, mysql::MySqlConnectOptions};

const LIMIT: &str = "SHOW VARIABLES LIKE 'group_replication_transaction_size_limit'";
/// A part's statements are at most this share of the limit, since rows may take more room in the
/// binary log than as text.
const PARTS_PER_LIMIT: usize = 8;
/// A node that has reported within this time counts as serving.
const ALIVE_SECONDS: u32 = 30;

/// Returns the server's limit on a transaction in bytes, which only Group Replication has.
pub async fn transaction_limit(database: &MySqlConnectOptions) -> Result<Option<usize>> {
    let mut conn = db::connect(database).await?;
    let Some(row) = conn.fetch_optional(LIMIT).await? else { return Ok(None) };
    let bytes: usize = row.try_get_unchecked::<&str, _>(1)?.parse()?;
    Ok((bytes > 0).then_some(bytes))
}

pub async fn is_any_node_serving(conn: &mut MySqlConnection) -> Result<bool> {
    let serving = "SELECT 1 FROM nodes WHERE seen_at > UTC_TIMESTAMP(3) - INTERVAL ? SECOND";
    Ok(sqlx::query(serving).bind(ALIVE_SECONDS).fetch_optional(conn).await?.is_some())
}

/// Counts what a restore's open transaction holds. With no limit, the restore is one part.
pub struct Parts {
    limit: Option<usize>,
    bytes: usize,
    is_split: bool,
}

impl Parts {
    pub fn new(limit: Option<usize>) -> Self {
        Self { limit, bytes: 0, is_split: false }
    }

    /// Counts a statement of `bytes` that has run, and begins a new transaction if this one is full.
    pub async fn add(&mut self, conn: &mut MySqlConnection, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.limit.is_none_or(|limit| self.bytes < limit / PARTS_PER_LIMIT) {
            return Ok(());
        }
        if !self.is_split {
            // No node may be serving, or it would answer from a partial restore and run its jobs.
            ensure!(
                !is_any_node_serving(conn).await?,
                "this backup is too large for one transaction of Group Replication, and nothing \
                 was restored; stop every node, and restore it again"
            );
            migrate::begin_restore(conn).await?;
            self.is_split = true;
        }
        conn.execute("COMMIT; BEGIN").await?;
        self.bytes = 0;
        Ok(())
    }

    /// Commits the last part, which makes the database usable.
    pub async fn commit(&self, conn: &mut MySqlConnection) -> Result<()> {
        if self.is_split {
            migrate::finish_restore(conn).await?;
        }
        conn.execute("COMMIT").await?;
        Ok(())
    }

    /// Says that the file is damaged, and what that has left behind.
    pub fn damaged(&self) -> &'static str {
        if self.is_split {
            "the backup is damaged or cut short, and only a part was restored; drop the database, \
             and create it again"
        } else {
            "the backup is damaged or cut short, and nothing was restored"
        }
    }
}
