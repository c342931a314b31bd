//! Asks MySQL the time, over and over, on a connection of its own. While there is no answer, every
//! statement fails at once, those in flight too. The answers keep this node's clock right.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::{MySqlConnection, mysql::MySqlConnectOptions};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::mechanisms::{clock::Clock, sql::Utc};

const PAUSE: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_millis(2_500);

/// It stays up unless something watches for it.
#[derive(Clone, Debug, Default)]
pub struct Breaker {
    is_down: watch::Sender<bool>,
}

impl Breaker {
    pub fn is_up(&self) -> bool {
        !*self.is_down.borrow()
    }

    /// Whether that is a change.
    pub(super) fn set(&self, is_up: bool) -> bool {
        self.is_down.send_if_modified(|is_down| std::mem::replace(is_down, !is_up) == is_up)
    }

    /// `None` if MySQL is down, or as soon as it goes down.
    pub(super) async fn while_up<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut is_down = self.is_down.subscribe();
        tokio::select! {
            biased;
            _ = is_down.wait_for(|is_down| *is_down) => None,
            done = work => Some(done),
        }
    }

    pub async fn watch(self, options: MySqlConnectOptions, clock: Clock) {
        let mut kept = None;
        loop {
            let answer = timeout(TIMEOUT, probe(&options, &mut kept, &clock)).await;
            let silence = match answer {
                // A refusal is a sign of life, and the statements that meet it report it.
                Ok(Ok(()) | Err(sqlx::Error::Database(_))) => None,
                Ok(Err(error)) => Some(error.to_string()),
                Err(_) => Some(format!("it was silent for {TIMEOUT:?}")),
            };
            if self.set(silence.is_none()) {
                match silence {
                    Some(why) => tracing::error!("MySQL is down, so writes answer busy: {why}"),
                    None => tracing::info!("MySQL is back"),
                }
            }
            sleep(PAUSE).await;
        }
    }
}

/// One broken connection is no outage, so a new one is tried as well.
async fn probe(
    options: &MySqlConnectOptions,
    kept: &mut Option<MySqlConnection>,
    clock: &Clock,
) -> sqlx::Result<()> {
    if let Some(mut conn) = kept.take()
        && ask(&mut conn, clock).await.is_ok()
    {
        *kept = Some(conn);
        return Ok(());
    }
    let mut conn = super::connect(options).await?;
    ask(&mut conn, clock).await.map(|()| *kept = Some(conn))
}

async fn ask(conn: &mut MySqlConnection, clock: &Clock) -> sqlx::Result<()> {
    let asked_at = Timestamp::now();
    let Utc(told) = sqlx::query_scalar(super::NOW).fetch_one(conn).await?;
    clock.follow(asked_at, told);
    Ok(())
}
