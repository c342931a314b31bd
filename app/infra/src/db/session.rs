//! Ends the server's side of a connection whose answer nobody is waiting for.

use std::{sync::Arc, time::Duration};

use sqlx::{AssertSqlSafe, Connection, Executor, mysql::MySqlConnectOptions};
use tokio::time::sleep;

use super::{columns::Columns, direct};
use crate::Result;

/// Names a connection. Its number alone could be another's, behind a load balancer, or after a
/// failover or a restart. The high bits of `UUID_SHORT` hold the time at which the server started.
pub(super) const IDENTIFY: &str = "SELECT CONNECTION_ID() AS id, CONCAT_WS(':', @@hostname, @@port, @@server_id, UUID_SHORT() >> 24) AS server";
/// Most statements end within this time, which costs less than a connection to stop them.
const GRACE: Duration = Duration::from_millis(100);

/// A connection as its server knows it.
pub(super) struct Session {
    pub options: Arc<MySqlConnectOptions>,
    pub id: u64,
    pub server: String,
}

/// The options are left out, since they hold the password.
impl std::fmt::Debug for Session {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "connection {} of {}", self.id, self.server)
    }
}

impl Session {
    /// Ends the session and its statement, after a moment in which the statement may end by itself.
    pub async fn stop(self) {
        sleep(GRACE).await;
        if let Err(error) = Box::pin(self.kill()).await {
            tracing::warn!("an abandoned statement could not be stopped: {error}");
        }
    }

    /// It connects outside the pool, which may be full of such statements. A user needs no
    /// privilege to end its own sessions. `KILL QUERY` would miss a statement that has yet to start.
    async fn kill(&self) -> Result<()> {
        let mut conn = direct::connect(&self.options).await?;
        if conn.fetch_one(IDENTIFY).await?.text("server")? == self.server {
            conn.execute(AssertSqlSafe(format!("KILL CONNECTION {}", self.id))).await?;
        }
        Ok(conn.close().await?)
    }
}
