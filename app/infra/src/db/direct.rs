//! Connections outside the pool.

use std::time::Duration;

use sqlx::{ConnectOptions, Executor, MySqlConnection, mysql::MySqlConnectOptions};
use tokio::time::timeout;

use super::requirements::SESSION_SETTINGS;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Opens a connection outside the pool. Its statements have no time limit, so the caller must set
/// its own.
pub async fn connect(options: &MySqlConnectOptions) -> sqlx::Result<MySqlConnection> {
    let options = options.clone().disable_statement_logging();
    let open = async {
        let mut conn = options.connect().await?;
        conn.execute(SESSION_SETTINGS).await.map(|_| conn)
    };
    timeout(CONNECT_TIMEOUT, open).await.map_err(|late| sqlx::Error::Io(late.into()))?
}
