//! How much each queue holds.

use jiff::Timestamp;
use sqlx::{Executor, mysql::MySqlRow};

use crate::{
    Result,
    db::{Columns, Conn},
};

/// The counts of one queue's jobs.
#[derive(Clone, Debug, Default)]
pub struct Backlog {
    pub queue: String,
    /// The jobs that are waiting only for a worker.
    pub due: u32,
    /// The jobs that are running, or waiting for their time.
    pub later: u32,
    pub dead: u32,
    /// When the oldest due job became due.
    pub due_since: Option<Timestamp>,
}

/// Counts the jobs in each queue that has any.
pub async fn backlog(conn: &mut Conn) -> Result<Vec<Backlog>> {
    let select = "SELECT queue, COUNT(IF(run_at <= UTC_TIMESTAMP(3), 1, NULL)) AS due, \
        COUNT(IF(run_at > UTC_TIMESTAMP(3), 1, NULL)) AS later, COUNT(*) - COUNT(run_at) AS dead, \
        MIN(run_at) AS first_at FROM jobs GROUP BY queue ORDER BY queue";
    let read = |row: &MySqlRow| {
        let due = row.number("due")?;
        Ok(Backlog {
            queue: row.text("queue")?.to_owned(),
            due,
            later: row.number("later")?,
            dead: row.number("dead")?,
            due_since: row.maybe_time("first_at")?.filter(|_| due > 0),
        })
    };
    conn.fetch_all(select).await?.iter().map(read).collect()
}

/// Says whether a queue has any job that is not dead.
pub async fn has_any(conn: &mut Conn, queue: &str) -> Result<bool> {
    let select = sqlx::query("SELECT 1 FROM jobs WHERE queue = ? AND run_at IS NOT NULL LIMIT 1");
    Ok(select.bind(queue.as_bytes()).fetch_optional(conn).await?.is_some())
}
