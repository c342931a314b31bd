//! Takes jobs from one queue, and runs a bounded number at once.

use anyhow::anyhow;
use dibs_domain::refusal::Code;
use futures_util::{FutureExt, future::BoxFuture};
use std::{panic::AssertUnwindSafe, time::Duration};
use tokio::{task::JoinSet, time::sleep};
use tokio_util::sync::CancellationToken;

use super::queue::{Next, Queue};
use crate::{Result, db::Db};

const MAX_TRIES: u32 = 16;
/// A dead worker's job is taken over this long after its last renewal.
const LEASE: Duration = Duration::from_secs(8);
const RENEW_EVERY: Duration = Duration::from_secs(2);
/// The most jobs of one lane that run at once, so that one slow party cannot take up a whole queue.
const MAX_PER_LANE: usize = 4;
/// How long a worker with nothing to start waits before it looks again.
const POLL_EVERY: Duration = Duration::from_millis(500);
/// The delay between tries doubles from two seconds up to this, so sixteen tries span about five
/// hours.
const MAX_DELAY: Duration = Duration::from_secs(3_600);

/// Runs a job, given its payload.
pub type Handler = dyn Fn(String) -> BoxFuture<'static, Result<Next>> + Send + Sync;

/// A job that this worker has leased.
struct LeasedJob {
    id: u64,
    /// A random token. A write to the job's row takes effect only while the row still has it.
    lease: u64,
    tries: u32,
    lane: u64,
}

/// Runs one queue's jobs until the node is stopping, and then waits for those in flight.
pub async fn work(
    db: &Db,
    Queue { name: queue, concurrency }: Queue,
    handler: &Handler,
    stopping: &CancellationToken,
) {
    let (mut running, mut lanes) = (JoinSet::new(), Vec::new());
    while !stopping.is_cancelled() {
        let is_full =
            |lane: &u64| *lane != 0 && lanes.iter().filter(|l| *l == lane).count() >= MAX_PER_LANE;
        let full: Vec<u64> = lanes.iter().copied().filter(is_full).collect();
        let taken =
            if running.len() < concurrency { take(db, queue, &full).await } else { Ok(None) };
        if let Some((job, payload)) = logged(queue, taken).flatten() {
            let (db, handling, stopping) = (db.clone(), handler(payload), stopping.clone());
            lanes.push(job.lane);
            running.spawn(async move {
                logged(queue, run(&db, &job, handling, &stopping).await);
                job.lane
            });
            continue;
        }
        let mut ended = tokio::select! {
            Some(ended) = running.join_next() => Some(ended),
            _ = stopping.run_until_cancelled(sleep(POLL_EVERY)) => None,
        };
        while let Some(outcome) = ended {
            if let Some(index) = lanes.iter().position(|lane| Some(lane) == outcome.as_ref().ok()) {
                lanes.swap_remove(index);
            }
            ended = running.try_join_next();
        }
    }
    running.join_all().await;
}

/// Turns a result into an option, and logs the error if it is a failure and not a refusal.
fn logged<T>(queue: &str, outcome: Result<T>) -> Option<T> {
    if let Err(crate::Error::Failed(error)) = &outcome {
        tracing::error!(queue, "{error:#}");
    }
    outcome.ok()
}

/// Leases a due job from a lane that is not full, and returns it with its payload.
async fn take(db: &Db, queue: &str, full_lanes: &[u64]) -> Result<Option<(LeasedJob, String)>> {
    // A lane at a time, so that a full lane's backlog is never walked through.
    let lanes = sqlx::query_scalar(
        "SELECT lane FROM (SELECT lane, MIN(run_at) AS due_at FROM jobs FORCE INDEX (by_due) WHERE queue = ? \
         GROUP BY queue, lane) AS lanes WHERE due_at <= UTC_TIMESTAMP(3) ORDER BY due_at",
    );
    let mut conn = db.conn().await?;
    let lanes: Vec<u64> = lanes.bind(queue.as_bytes()).fetch_all(&mut *conn).await?;
    let Some(lane) = lanes.into_iter().find(|lane| !full_lanes.contains(lane)) else {
        return Ok(None);
    };
    let due = sqlx::query_as(
        "SELECT id, lease, tries FROM jobs FORCE INDEX (by_due) \
         WHERE queue = ? AND lane = ? AND run_at <= UTC_TIMESTAMP(3) ORDER BY run_at LIMIT 8",
    );
    let due: Vec<(u64, u64, u32)> =
        due.bind(queue.as_bytes()).bind(lane).fetch_all(&mut *conn).await?;
    for (id, old_lease, tries) in due {
        let job = LeasedJob { id, lease: rand::random(), tries: tries + 1, lane };
        let take = sqlx::query(
            "UPDATE jobs SET lease = ?, tries = ?, run_at = UTC_TIMESTAMP(3) + INTERVAL ? SECOND \
             WHERE id = ? AND lease = ? AND run_at <= UTC_TIMESTAMP(3)",
        );
        let take =
            take.bind(job.lease).bind(job.tries).bind(LEASE.as_secs()).bind(id).bind(old_lease);
        if take.execute(&mut *conn).await?.rows_affected() == 1 {
            let payload = sqlx::query_scalar("SELECT payload FROM jobs WHERE id = ?").bind(id);
            return Ok(payload.fetch_optional(&mut *conn).await?.map(|payload| (job, payload)));
        }
    }
    Ok(None)
}

/// Runs a job while renewing its lease, and then deletes it or puts it back.
async fn run(
    db: &Db,
    job: &LeasedJob,
    handler: BoxFuture<'_, Result<Next>>,
    stopping: &CancellationToken,
) -> Result<()> {
    if job.tries > MAX_TRIES {
        tracing::error!(job = job.id, "a job is dead, since its worker stopped each time");
        return put_back(db, job, None, MAX_TRIES, "its worker stopped in the middle of it").await;
    }
    let keep_lease = async {
        loop {
            sleep(RENEW_EVERY).await;
            if let Ok(false) = renew(db, job).await {
                return;
            }
        }
    };
    // A short job finishes. A long one is left for the next worker, which costs it no try.
    let stop = async {
        stopping.cancelled().await;
        sleep(RENEW_EVERY).await;
    };
    let outcome = tokio::select! {
        outcome = AssertUnwindSafe(handler).catch_unwind() => {
            outcome.unwrap_or_else(|_| Err(anyhow!("the job panicked").into()))
        }
        () = keep_lease => return Ok(()),
        () = stop => Ok(Next::Again(Duration::ZERO)),
    };
    match outcome {
        Ok(Next::Done) => {
            let delete = sqlx::query("DELETE FROM jobs WHERE id = ? AND lease = ?");
            delete.bind(job.id).bind(job.lease).execute(&mut *db.conn().await?).await?;
            Ok(())
        }
        Ok(Next::Again(delay)) => put_back(db, job, Some(delay), 0, "").await,
        Ok(Next::Dead(why)) => {
            tracing::error!(job = job.id, "a job is dead: {why}");
            put_back(db, job, None, job.tries, &why).await
        }
        Err(error) => {
            match error.code() {
                Some(Code::Busy) if job.tries < MAX_TRIES => {}
                _ => tracing::error!(job = job.id, tries = job.tries, "a job failed: {error}"),
            }
            let delay =
                (job.tries < MAX_TRIES).then(|| MAX_DELAY.min(Duration::from_secs(1 << job.tries)));
            put_back(db, job, delay, job.tries, &error.to_string()).await
        }
    }
}

/// Extends a job's lease. Returns `false` if another worker has taken the job over.
async fn renew(db: &Db, job: &LeasedJob) -> Result<bool> {
    let renew = sqlx::query(
        "UPDATE jobs SET run_at = UTC_TIMESTAMP(3) + INTERVAL ? SECOND WHERE id = ? AND lease = ?",
    );
    renew
        .bind(LEASE.as_secs())
        .bind(job.id)
        .bind(job.lease)
        .execute(&mut *db.conn().await?)
        .await?;
    // If the row is gone, the other worker may have stood down in favour of this one.
    let other = sqlx::query("SELECT 1 FROM jobs WHERE id = ? AND lease <> ?");
    Ok(other.bind(job.id).bind(job.lease).fetch_optional(&mut *db.conn().await?).await?.is_none())
}

/// Gives a job back, to run after `delay`. With no delay, the job is dead. Changing the lease voids
/// any renewal still on its way.
async fn put_back(
    db: &Db,
    job: &LeasedJob,
    delay: Option<Duration>,
    tries: u32,
    error: &str,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE jobs SET run_at = UTC_TIMESTAMP(3) + INTERVAL ? MICROSECOND, tries = ?, \
         last_error = LEFT(?, 1000), lease = lease ^ 1 WHERE id = ? AND lease = ?",
    );
    let update = update.bind(delay.map(|delay| delay.as_micros() as u64)).bind(tries).bind(error);
    update.bind(job.id).bind(job.lease).execute(&mut *db.conn().await?).await?;
    Ok(())
}
