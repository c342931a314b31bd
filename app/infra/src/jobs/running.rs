//! Leases one job, runs it, and records how it ended.

use std::{panic::AssertUnwindSafe, time::Duration};

use anyhow::anyhow;
use dibs_domain::refusal::Code;
use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::queue::Next;
use crate::{
    Result,
    db::{Conn, Db},
    sql::Sql,
};

const MAX_TRIES: u32 = 16;
/// A dead worker's job is taken over this long after its last renewal.
const LEASE: Duration = Duration::from_secs(8);
const RENEW_EVERY: Duration = Duration::from_secs(2);
/// The delay between tries doubles from two seconds up to this, so sixteen tries span about five
/// hours.
const MAX_DELAY: Duration = Duration::from_secs(3_600);
/// A job that lacks disk space runs again after this long, for as long as it takes.
const WAIT_FOR_SPACE: Duration = Duration::from_secs(30);

/// A job that this worker has leased.
pub struct LeasedJob {
    id: u64,
    /// A random token. A write to the job's row takes effect only while the row still has it.
    lease: u64,
    tries: u32,
}

/// Leases a due job from one lane of a queue, and returns it with its payload.
pub async fn lease(conn: &mut Conn, queue: &str, lane: u64) -> Result<Option<(LeasedJob, String)>> {
    let due = sqlx::query_as(
        "SELECT id, lease, tries FROM jobs FORCE INDEX (by_due) \
         WHERE queue = ? AND lane = ? AND run_at <= UTC_TIMESTAMP(3) ORDER BY run_at LIMIT 8",
    );
    let due: Vec<(u64, u64, u32)> =
        due.bind(queue.as_bytes()).bind(lane).fetch_all(&mut *conn).await?;
    for (id, old_lease, tries) in due {
        let job = LeasedJob { id, lease: rand::random(), tries: tries + 1 };
        // MariaDB would go by the index on `run_at`, lock other jobs on its way, and deadlock.
        let take = sqlx::query(
            "UPDATE jobs FORCE INDEX (PRIMARY) \
             SET lease = ?, tries = ?, run_at = UTC_TIMESTAMP(3) + INTERVAL ? SECOND \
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
pub async fn run(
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
    let retry_delay =
        (job.tries < MAX_TRIES).then(|| MAX_DELAY.min(Duration::from_secs(1 << job.tries)));
    match outcome {
        Ok(Next::Done) => delete(&mut *db.conn().await?, job).await.map(drop),
        Ok(Next::DoneWith(statements)) => finish(db, job, statements).await,
        Ok(Next::Again(delay)) => put_back(db, job, Some(delay), 0, "").await,
        Ok(Next::Retry { at_last, .. }) if retry_delay.is_none() => finish(db, job, at_last).await,
        Ok(Next::Retry { why, .. }) => put_back(db, job, retry_delay, job.tries, &why).await,
        Err(error) if error.is_low_disk_space() => {
            put_back(db, job, Some(WAIT_FOR_SPACE), 0, "it waits for disk space").await
        }
        Err(error) => {
            match error.code() {
                Some(Code::Busy) if retry_delay.is_some() => {}
                _ => tracing::error!(job = job.id, tries = job.tries, "a job failed: {error}"),
            }
            put_back(db, job, retry_delay, job.tries, &error.to_string()).await
        }
    }
}

/// Deletes a job. Returns `false` if another worker has taken it over.
async fn delete(conn: &mut Conn, job: &LeasedJob) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM jobs WHERE id = ? AND lease = ?");
    Ok(delete.bind(job.id).bind(job.lease).execute(conn).await?.rows_affected() == 1)
}

/// Deletes a job and runs its last statements, both or neither.
async fn finish(db: &Db, job: &LeasedJob, statements: Vec<Sql>) -> Result<()> {
    let mut tx = db.begin().await?;
    if delete(&mut tx, job).await? {
        statements.into_iter().for_each(|statement| statement.defer(&mut tx));
    }
    tx.commit().await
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
         last_error = LEFT(?, 1000), put_back_at = UTC_TIMESTAMP(3), lease = lease ^ 1 \
         WHERE id = ? AND lease = ?",
    );
    let update = update.bind(delay.map(|delay| delay.as_micros() as u64)).bind(tries).bind(error);
    update.bind(job.id).bind(job.lease).execute(&mut *db.conn().await?).await?;
    Ok(())
}
