//! Connections outside the pool.

use std::time::Duration;

use sqlx::{ConnectOptions, MySqlConnection, mysql::MySqlConnectOptions};
use tokio::time::timeout;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Opens a connection outside the pool. Its statements have no time limit, so the caller must set
/// its own.
pub async fn connect(options: &MySqlConnectOptions) -> sqlx::Result<MySqlConnection> {
    let options = options.clone().disable_statement_logging();
    timeout(CONNECT_TIMEOUT, options.connect())
        .await
        .map_err(|late| sqlx::Error::Io(late.into()))?
}
