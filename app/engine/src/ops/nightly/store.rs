//! The table `nightly_tasks`, which says how far the backup and the audit have got.

use dibs_infra::{
    Result,
    db::{Columns, Conn, Utc},
};
use jiff::{SignedDuration, Timestamp};
use sqlx::{Row, mysql::MySqlRow};

use crate::ops::findings;

/// A task is overdue once it has been due for this long without a success.
pub const OVERDUE_AFTER: SignedDuration = SignedDuration::from_hours(6);

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    Backup,
    Audit,
}

impl Task {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Default)]
pub struct TaskState {
    pub queued_at: Option<Timestamp>,
    /// When the task was first queued since its last success, if it has been.
    pub waiting_since: Option<Timestamp>,
    pub alerted_at: Option<Timestamp>,
    /// Why the last backup failed, if it did.
    pub failure: Option<String>,
}

impl TaskState {
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.waiting_since.is_some_and(|since| since + OVERDUE_AFTER <= now)
    }
}

/// Describes the last backup that was written whole.
pub struct LastBackup {
    pub finished_at: Timestamp,
    /// The node that wrote it. It is empty if a command did.
    pub node: String,
    pub path: String,
    pub bytes: u64,
}

async fn row(conn: &mut Conn, task: Task) -> Result<Option<MySqlRow>> {
    let select = sqlx::query("SELECT * FROM nightly_tasks WHERE task = ?");
    Ok(select.bind(task.name().as_bytes()).fetch_optional(conn).await?)
}

pub async fn state(conn: &mut Conn, task: Task) -> Result<TaskState> {
    let Some(found) = row(conn, task).await? else { return Ok(TaskState::default()) };
    let finished_at = match task {
        Task::Backup => found.maybe_time("finished_at")?,
        Task::Audit => findings::last_audit(conn).await?.map(|audit| audit.finished_at),
    };
    Ok(TaskState {
        queued_at: found.maybe_time("queued_at")?,
        waiting_since: found.maybe_time("due_at")?.filter(|due_at| finished_at < Some(*due_at)),
        alerted_at: found.maybe_time("alerted_at")?,
        failure: found.maybe_text("failure")?.map(str::to_owned),
    })
}

pub async fn last_backup(conn: &mut Conn) -> Result<Option<LastBackup>> {
    let Some(found) = row(conn, Task::Backup).await? else { return Ok(None) };
    let Some(finished_at) = found.maybe_time("finished_at")? else { return Ok(None) };
    let (node, path) = (found.text("node")?.to_owned(), found.text("path")?.to_owned());
    Ok(Some(LastBackup { finished_at, node, path, bytes: found.try_get("bytes")? }))
}

pub async fn note_queued(conn: &mut Conn, task: Task, due_at: Timestamp) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO nightly_tasks (task, queued_at, due_at) VALUES (?, UTC_TIMESTAMP(3), ?) \
         ON DUPLICATE KEY UPDATE queued_at = VALUES(queued_at), due_at = VALUES(due_at)",
    );
    upsert.bind(task.name().as_bytes()).bind(Utc(due_at)).execute(conn).await?;
    Ok(())
}

pub async fn note_alerted(conn: &mut Conn, task: Task) -> Result<()> {
    let update =
        sqlx::query("UPDATE nightly_tasks SET alerted_at = UTC_TIMESTAMP(3) WHERE task = ?");
    update.bind(task.name().as_bytes()).execute(conn).await?;
    Ok(())
}

pub async fn note_written(conn: &mut Conn, node: &str, path: &str, bytes: u64) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO nightly_tasks (task, finished_at, node, path, bytes) \
         VALUES ('backup', UTC_TIMESTAMP(3), ?, LEFT(?, 1000), ?) \
         ON DUPLICATE KEY UPDATE finished_at = VALUES(finished_at), node = VALUES(node), \
         path = VALUES(path), bytes = VALUES(bytes), failure = NULL",
    );
    upsert.bind(node).bind(path).bind(bytes).execute(conn).await?;
    Ok(())
}

pub async fn note_failed(conn: &mut Conn, why: &str) -> Result<()> {
    let update =
        sqlx::query("UPDATE nightly_tasks SET failure = LEFT(?, 1000) WHERE task = 'backup'");
    update.bind(why).execute(conn).await?;
    Ok(())
}
