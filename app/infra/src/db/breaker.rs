//! Asks MySQL the time, over and over, on a connection of its own. While there is no answer, every
//! statement fails at once, those in flight too. The answers keep this node's clock right.

use jiff::Timestamp;
use sqlx::{MySqlConnection, mysql::MySqlConnectOptions};
use std::time::Duration;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{columns::Utc, direct, write_health::WriteHealth};
use crate::clock::Clock;

pub(super) const NOW: &str = "SELECT UTC_TIMESTAMP(3)";

const PAUSE: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_millis(2_500);

/// Tracks whether MySQL is up. It says "up" until a health check, such as [`Self::watch`], says
/// otherwise.
#[derive(Clone, Debug, Default)]
pub struct CircuitBreaker {
    is_down: watch::Sender<bool>,
    pub(super) writes: WriteHealth,
}

impl CircuitBreaker {
    pub fn is_up(&self) -> bool {
        !*self.is_down.borrow()
    }

    /// Records whether MySQL is up, and returns `true` if that is a change.
    pub(super) fn set(&self, is_up: bool) -> bool {
        self.is_down.send_if_modified(|is_down| std::mem::replace(is_down, !is_up) == is_up)
    }

    /// Runs `work`. Returns `None` if MySQL is down, or as soon as it goes down.
    pub(super) async fn while_up<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut is_down = self.is_down.subscribe();
        tokio::select! {
            biased;
            _ = is_down.wait_for(|is_down| *is_down) => None,
            done = work => Some(done),
        }
    }

    /// Checks MySQL's health for ever, and keeps `clock` in step with MySQL's.
    pub async fn watch(self, options: MySqlConnectOptions, clock: Clock) {
        let mut kept = None;
        loop {
            let answer = timeout(TIMEOUT, probe(&options, &mut kept, &clock)).await;
            let outage = match answer {
                // A refusal is a sign of life, and the statements that meet it report it.
                Ok(Ok(()) | Err(sqlx::Error::Database(_))) => None,
                Ok(Err(error)) => Some(error.to_string()),
                Err(_) => Some(format!("it was silent for {TIMEOUT:?}")),
            };
            if self.set(outage.is_none()) {
                match outage {
                    Some(why) => tracing::error!("MySQL is down, so writes answer busy: {why}"),
                    None => tracing::info!("MySQL is back"),
                }
            }
            sleep(PAUSE).await;
        }
    }
}

/// Asks MySQL the time on the kept connection. One broken connection is no outage, so if that
/// fails, a new one is tried.
async fn probe(
    options: &MySqlConnectOptions,
    kept: &mut Option<MySqlConnection>,
    clock: &Clock,
) -> sqlx::Result<()> {
    if let Some(mut conn) = kept.take()
        && sync_clock(&mut conn, clock).await.is_ok()
    {
        *kept = Some(conn);
        return Ok(());
    }
    let mut conn = direct::connect(options).await?;
    sync_clock(&mut conn, clock).await.map(|()| *kept = Some(conn))
}

async fn sync_clock(conn: &mut MySqlConnection, clock: &Clock) -> sqlx::Result<()> {
    let asked_at = Timestamp::now();
    let Utc(mysql_time) = sqlx::query_scalar(NOW).fetch_one(conn).await?;
    clock.follow(asked_at, mysql_time);
    Ok(())
}
