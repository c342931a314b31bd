//! What a job is, and how it is queued.

use crate::{
    Error, Result,
    db::{Conn, Tx},
    sql::{Literal, Sql},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Queue {
    /// This is stored with each job and shown in metrics, so it never changes.
    pub name: &'static str,
    /// How many of its jobs one node runs at once. One lane gets up to half, and at most four.
    pub concurrency: usize,
}

/// A kind of job. It is stored as a JSON object, so its fields may be added to but never renamed.
pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The name under which it is stored, and by which the worker finds its handler.
    const KIND: &'static str;
    const QUEUE: Queue;

    /// Returns the queue that this job goes on. Any other than its kind's must be given to
    /// `Registry::serve`.
    fn queue(&self) -> Queue {
        Self::QUEUE
    }

    /// Jobs for the same party share a lane. The lanes share the queue's places by the rule of
    /// [`crate::shares`]. 0 means no lane, and such a job may take any free place.
    fn lane(&self) -> u64 {
        0
    }
}

/// What should happen to a job after its handler has returned without an error.
pub enum Next {
    /// The job is finished, and is deleted.
    Done,
    /// The job has more to do, and runs again after this delay. Other due jobs run first.
    Again(Duration),
    /// The job is finished. These statements commit with its deletion, so they run only once.
    DoneWith(Vec<Sql>),
    /// An outside party turned this try down, for the reason `why`. The job is tried again as after
    /// an error. When it has no try left, it ends with the statements `at_last`, and is not dead.
    Retry { why: String, at_last: Vec<Sql> },
}

/// Queues jobs of one kind. With no `run_at`, they are due now.
pub async fn enqueue<J: Job>(conn: &mut Conn, jobs: &[J], run_at: Option<Timestamp>) -> Result<()> {
    Sql::insert(conn, INSERT, rows(None, jobs, run_at.into())?, "").await
}

/// Queues jobs that are due now, in a deferred statement.
pub fn enqueue_deferred<J: Job>(tx: &mut Tx, jobs: &[J]) -> Result<()> {
    enqueue_deferred_after(tx, jobs, 0)
}

/// Queues jobs that are due in some seconds by MySQL's clock, in a deferred statement.
pub fn enqueue_deferred_after<J: Job>(tx: &mut Tx, jobs: &[J], seconds: u64) -> Result<()> {
    rows(None, jobs, Due::InSeconds(seconds)).map(|rows| Sql::defer_insert(tx, INSERT, rows, ""))
}

/// Queues jobs as [`enqueue`] does, for a kind whose fields do not say whose it is.
pub async fn enqueue_in_lane<J: Job>(
    conn: &mut Conn,
    lane: u64,
    jobs: &[J],
    run_at: Option<Timestamp>,
) -> Result<()> {
    Sql::insert(conn, INSERT, rows(Some(lane), jobs, run_at.into())?, "").await
}

const INSERT: &str = "INSERT INTO jobs (queue, lane, payload, run_at) VALUES ";

fn rows<J: Job>(
    lane: Option<u64>,
    jobs: &[J],
    due: Due,
) -> Result<Vec<(&'static str, u64, String, Due)>> {
    let mut rows = Vec::new();
    for job in jobs {
        let payload = serde_json::to_string(&Payload { job: J::KIND, fields: job });
        let lane = lane.unwrap_or_else(|| job.lane());
        rows.push((job.queue().name, lane, payload.map_err(Error::failed)?, due));
    }
    Ok(rows)
}

/// A job's `run_at` in SQL.
#[derive(Clone, Copy)]
enum Due {
    At(Timestamp),
    /// It counts from MySQL's current time.
    InSeconds(u64),
}

impl From<Option<Timestamp>> for Due {
    fn from(run_at: Option<Timestamp>) -> Self {
        run_at.map_or(Self::InSeconds(0), Self::At)
    }
}

impl Literal for Due {
    fn write(&self, sql: &mut String) {
        match *self {
            Self::At(time) => time.write(sql),
            Self::InSeconds(0) => sql.push_str("UTC_TIMESTAMP(3)"),
            Self::InSeconds(seconds) => {
                sql.push_str(&format!("UTC_TIMESTAMP(3) + INTERVAL {seconds} SECOND"));
            }
        }
    }
}

#[derive(Serialize)]
struct Payload<'a, J> {
    job: &'static str,
    #[serde(flatten)]
    fields: &'a J,
}

/// Reads the kind of job that a payload holds.
pub(super) fn kind_of(payload: &str) -> serde_json::Result<String> {
    #[derive(Deserialize)]
    struct Tag {
        job: String,
    }
    serde_json::from_str(payload).map(|Tag { job }| job)
}
