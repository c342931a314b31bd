//! Commits a small write, over and over, on a connection and a row of its own. So it finds a full
//! disk that this node cannot see, and no crowd of requests can keep it waiting.

use std::time::{Duration, Instant};

use sqlx::{Executor, MySqlConnection, mysql::MySqlConnectOptions};
use tokio::time::{sleep, timeout};

use super::{breaker::CircuitBreaker, direct, pool::STATEMENT_TIMEOUT, write_health::WriteFailure};
use crate::{
    disks::{Disks, Pressure},
    error::{LOCK_TIMEOUT, is_disk_full, mysql_error_number},
};

const PAUSE: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Writes count as failing once this many in a row have failed, so that one slow commit is no outage.
const FAILURES_IN_A_ROW: u32 = 3;
/// A write gets as long as a claim's commit does, so a disk that is only slow refuses no claim that
/// could have won.
const TIMEOUT: Duration = STATEMENT_TIMEOUT;
/// The time limit once writes count as failing. It is long because each write that is given up
/// keeps one of MySQL's threads.
const TIMEOUT_WHILE_FAILING: Duration = Duration::from_secs(30);
const SHORT_LOCK_WAITS: &str = "SET SESSION innodb_lock_wait_timeout = 1, lock_wait_timeout = 1";
const WRITE: &str = "INSERT INTO pulse (id, beat_at) VALUES (?, UTC_TIMESTAMP(3)) \
                     ON DUPLICATE KEY UPDATE beat_at = VALUES(beat_at)";

/// Checks for ever that MySQL commits writes, and records the verdict in `breaker`.
pub async fn watch(breaker: CircuitBreaker, options: MySqlConnectOptions, disks: Disks) {
    // Row 1 is the replica's. Two nodes that pick the same row only wait for each other's commit.
    let row = rand::random_range(2..=u8::MAX);
    let (mut kept, mut failures) = (None, 0_u32);
    loop {
        let limit = if failures < FAILURES_IN_A_ROW { TIMEOUT } else { TIMEOUT_WHILE_FAILING };
        let attempt = Box::pin(write(&options, &mut kept, row, limit));
        match breaker.while_up(attempt).await.flatten() {
            Some(Ok(())) => {
                failures = 0;
                if breaker.writes.set(None) {
                    tracing::info!("MySQL commits writes again");
                }
            }
            Some(Err(failure)) => {
                failures = failures.saturating_add(1);
                if failures >= FAILURES_IN_A_ROW && breaker.writes.set(Some(&failure)) {
                    let cause = cause(&failure, &disks);
                    tracing::error!("MySQL commits no writes, so they answer busy: {cause}");
                }
            }
            // MySQL is down, which the breaker reports.
            None => failures = 0,
        }
        let is_well = failures == 0 && kept.is_some();
        sleep(if is_well { PAUSE } else { RETRY_PAUSE }).await;
    }
}

/// Makes one write. Returns `None` if MySQL could not be reached, which says nothing of its disk.
async fn write(
    options: &MySqlConnectOptions,
    kept: &mut Option<MySqlConnection>,
    row: u8,
    limit: Duration,
) -> Option<Result<(), WriteFailure>> {
    let mut conn = match kept.take() {
        Some(conn) => conn,
        None => {
            let mut conn = direct::connect(options).await.ok()?;
            timeout(TIMEOUT, conn.execute(SHORT_LOCK_WAITS)).await.ok()?.ok()?;
            conn
        }
    };
    let began = Instant::now();
    let Ok(answer) = timeout(limit, sqlx::query(WRITE).bind(row).execute(&mut conn)).await else {
        return Some(Err(WriteFailure::Stalled));
    };
    let outcome = match answer {
        // A claim would have given up by now. To count this as recovery would make readiness flap.
        Ok(_) if began.elapsed() > TIMEOUT => Err(WriteFailure::Stalled),
        Ok(_) => Ok(()),
        Err(error) if is_disk_full(&error) => Err(WriteFailure::DiskFull),
        // The row is still locked by the write that was given up before this one.
        Err(error) if mysql_error_number(&error) == Some(LOCK_TIMEOUT) => {
            Err(WriteFailure::Stalled)
        }
        Err(error) => {
            // The connection is not kept, since after a failover a new one may reach the primary.
            let words = error.as_database_error()?.message().to_owned();
            return Some(Err(WriteFailure::Refused(words)));
        }
    };
    *kept = Some(conn);
    Some(outcome)
}

fn cause(failure: &WriteFailure, disks: &Disks) -> String {
    let full = disks.data().filter(|space| space.pressure() == Pressure::Full);
    match (failure, full) {
        (WriteFailure::Refused(words), _) => words.clone(),
        (_, Some(space)) => format!("the data folder's disk is full: {space}"),
        (WriteFailure::DiskFull, None) => "its disk is full".into(),
        (WriteFailure::Stalled, None) => {
            "it answers reads but ends no commit, as when its disk is full or its tables are \
             locked; its own log says which"
                .into()
        }
    }
}
