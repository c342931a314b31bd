//! The connection that migrates. Its statements may take hours, so no time limit can tell a slow one
//! from a server that has gone. Other connections ask whether its session still exists.

use std::{
    io::{self, ErrorKind},
    time::{Duration, Instant},
};

use anyhow::Result;
use sqlx::{Connection, Executor, MySqlConnection, mysql::MySqlConnectOptions};
use tokio::time::{sleep, timeout};

use super::steps;
use crate::{
    db::{self, requirements},
    error::is_server_state,
};

/// MySQL counts as silent once it has left a short statement unanswered for this long.
pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const ASK_EVERY: Duration = Duration::from_secs(2);
/// `wait_timeout` ends the session, and so frees its locks, if this node freezes or is cut off.
/// Under READ COMMITTED, a backfill does not lock the rows that it only reads.
const SETUP: &str = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
                     SET SESSION wait_timeout = 8, default_storage_engine = InnoDB";

/// A connection to a server that takes writes and has all that Dibs needs.
pub struct Session {
    conn: MySqlConnection,
    /// The name of a lock that only this session holds. Its connection's number would not identify
    /// it, since another server has the same numbers.
    name: String,
}

impl Session {
    pub async fn open(mut conn: MySqlConnection, database: &MySqlConnectOptions) -> Result<Self> {
        let name = format!("dibs-session:{:016x}", rand::random::<u64>());
        let set_up = async {
            requirements::check(&mut conn, database).await?;
            conn.execute(SETUP).await?;
            sqlx::query("SELECT GET_LOCK(?, 0)").bind(&name).execute(&mut conn).await?;
            anyhow::Ok(())
        };
        timeout(ANSWER_TIMEOUT, Box::pin(set_up)).await.map_err(|_| silent())??;
        Ok(Self { conn, name })
    }

    /// Migrates up to `target`, unless the session is lost first.
    pub async fn migrate(mut self, database: &MySqlConnectOptions, target: i64) -> Result<()> {
        let outcome = tokio::select! {
            biased;
            outcome = Box::pin(steps::run(&mut self.conn, target)) => outcome,
            loss = Box::pin(wait_for_loss(database, &self.name)) => Err(loss.into()),
        };
        if outcome.is_ok() {
            _ = self.conn.close().await;
        }
        outcome
    }
}

/// Connects, and says what to do if that fails.
pub async fn connect(database: &MySqlConnectOptions) -> Result<MySqlConnection> {
    Box::pin(db::connect(database)).await.map_err(|failure| {
        let advice = requirements::advice(&failure, database);
        anyhow::Error::new(failure).context(advice)
    })
}

/// Says whether a failure came from the connection or the server's state, so that a new connection
/// may succeed.
pub fn is_interruption(error: &anyhow::Error) -> bool {
    use sqlx::Error::{Io, Protocol, Tls};
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<sqlx::Error>())
        .any(|cause| matches!(cause, Io(_) | Protocol(_) | Tls(_)) || is_server_state(cause))
}

/// Returns once MySQL is silent, or the server that new connections reach has no such session.
async fn wait_for_loss(database: &MySqlConnectOptions, name: &str) -> sqlx::Error {
    let mut heard_at = Instant::now();
    loop {
        sleep(ASK_EVERY).await;
        match timeout(ANSWER_TIMEOUT, Box::pin(exists(database, name))).await {
            Ok(Ok(false)) => {
                let why = "the server no longer has this session";
                return io::Error::new(ErrorKind::ConnectionAborted, why).into();
            }
            // A refusal, such as for too many connections, is a sign of life.
            Ok(Ok(true) | Err(sqlx::Error::Database(_))) => heard_at = Instant::now(),
            _ if heard_at.elapsed() > ANSWER_TIMEOUT => return silent(),
            _ => {}
        }
    }
}

/// Asks on a new connection, since one that was kept would stay with a former primary.
async fn exists(database: &MySqlConnectOptions, name: &str) -> sqlx::Result<bool> {
    let mut conn = db::connect(database).await?;
    let free = sqlx::query("SELECT 1 FROM DUAL WHERE IS_FREE_LOCK(?)").bind(name);
    let exists = free.fetch_optional(&mut conn).await?.is_none();
    conn.close().await.map(|()| exists)
}

fn silent() -> sqlx::Error {
    io::Error::new(ErrorKind::TimedOut, "MySQL is silent").into()
}
