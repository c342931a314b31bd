//! Takes jobs from one queue, one at a time.

use std::{panic::AssertUnwindSafe, time::Duration};

use anyhow::anyhow;
use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Next;
use crate::{Result, mechanisms::db::Db};

const MAX_TRIES: u32 = 16;
/// A dead worker's job is taken over this long after its last renewal.
const LEASE: Duration = Duration::from_secs(8);
const RENEW_EVERY: Duration = Duration::from_secs(2);
const IDLE: Duration = Duration::from_millis(500);
/// The delay doubles from two seconds up to this, so sixteen tries span about five hours.
const MAX_DELAY: Duration = Duration::from_secs(3_600);

/// Gets a job's payload.
pub type Handler = dyn Fn(String) -> BoxFuture<'static, Result<Next>> + Send + Sync;

struct Taken {
    id: u64,
    lease: u64,
    tries: u32,
}

pub async fn work(db: &Db, queue: &str, handler: &Handler, stopping: &CancellationToken) {
    while !stopping.is_cancelled() {
        let turn = async {
            let Some((job, payload)) = take(db, queue).await? else { return Ok(false) };
            run(db, &job, handler(payload), stopping).await.map(|()| true)
        };
        match turn.await {
            Ok(true) => continue,
            Err(crate::Error::Failed(error)) => tracing::error!(queue, "{error:#}"),
            Ok(false) | Err(_) => {}
        }
        stopping.run_until_cancelled(sleep(IDLE)).await;
    }
}

async fn take(db: &Db, queue: &str) -> Result<Option<(Taken, String)>> {
    let due = sqlx::query_as(
        "SELECT id, lease, tries, payload FROM jobs FORCE INDEX (by_due) \
         WHERE queue = ? AND run_at <= UTC_TIMESTAMP(3) ORDER BY run_at LIMIT 8",
    );
    let due: Vec<(u64, u64, u32, String)> = due.bind(queue.as_bytes()).fetch_all(&db.pool).await?;
    for (id, old_lease, tries, payload) in due {
        let job = Taken { id, lease: rand::random(), tries: tries + 1 };
        let take = sqlx::query(
            "UPDATE jobs SET lease = ?, tries = ?, run_at = UTC_TIMESTAMP(3) + INTERVAL ? SECOND \
             WHERE id = ? AND lease = ? AND run_at <= UTC_TIMESTAMP(3)",
        );
        let take =
            take.bind(job.lease).bind(job.tries).bind(LEASE.as_secs()).bind(id).bind(old_lease);
        if take.execute(&db.pool).await?.rows_affected() == 1 {
            return Ok(Some((job, payload)));
        }
    }
    Ok(None)
}

async fn run(
    db: &Db,
    job: &Taken,
    handler: BoxFuture<'_, Result<Next>>,
    stopping: &CancellationToken,
) -> Result<()> {
    if job.tries > MAX_TRIES {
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
            delete.bind(job.id).bind(job.lease).execute(&db.pool).await?;
            Ok(())
        }
        Ok(Next::Again(delay)) => put_back(db, job, Some(delay), 0, "").await,
        Ok(Next::Dead(why)) => put_back(db, job, None, job.tries, &why).await,
        Err(error) => {
            tracing::warn!(job = job.id, tries = job.tries, "a job failed: {error}");
            let delay =
                (job.tries < MAX_TRIES).then(|| MAX_DELAY.min(Duration::from_secs(1 << job.tries)));
            put_back(db, job, delay, job.tries, &error.to_string()).await
        }
    }
}

/// `false` if another worker has taken the job over.
async fn renew(db: &Db, job: &Taken) -> Result<bool> {
    let renew = sqlx::query(
        "UPDATE jobs SET run_at = UTC_TIMESTAMP(3) + INTERVAL ? SECOND WHERE id = ? AND lease = ?",
    );
    renew.bind(LEASE.as_secs()).bind(job.id).bind(job.lease).execute(&db.pool).await?;
    // If the row is gone, the other worker may have stood down in favour of this one.
    let other = sqlx::query("SELECT 1 FROM jobs WHERE id = ? AND lease <> ?");
    Ok(other.bind(job.id).bind(job.lease).fetch_optional(&db.pool).await?.is_none())
}

/// With no delay, the job is dead. Changing the lease voids any renewal still on its way.
async fn put_back(
    db: &Db,
    job: &Taken,
    delay: Option<Duration>,
    tries: u32,
    error: &str,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE jobs SET run_at = UTC_TIMESTAMP(3) + INTERVAL ? MICROSECOND, tries = ?, \
         last_error = LEFT(?, 1000), lease = lease ^ 1 WHERE id = ? AND lease = ?",
    );
    let update = update.bind(delay.map(|delay| delay.as_micros() as u64)).bind(tries).bind(error);
    update.bind(job.id).bind(job.lease).execute(&db.pool).await?;
    Ok(())
}
