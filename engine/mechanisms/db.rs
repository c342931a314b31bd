//! The MySQL pool, and transactions that are safe to abandon.

use std::{
    ops::{Deref, DerefMut},
    time::Duration,
};

use jiff::Timestamp;
use sqlx::{
    ConnectOptions, Executor, MySql, MySqlConnection, MySqlPool,
    mysql::{MySqlConnectOptions, MySqlPoolOptions},
    pool::PoolConnection,
};

use super::sql::Utc;
use crate::Result;

const MAX_CONNECTIONS: u32 = 24;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);
const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(3);
const SWEEP_ROWS: u64 = 1_000;
const SESSION_SETUP: &str = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
                             SET SESSION innodb_lock_wait_timeout = 3";

pub type Conn = MySqlConnection;

#[derive(Clone)]
pub struct Db {
    pub pool: MySqlPool,
}

impl Db {
    pub fn new(options: MySqlConnectOptions) -> Self {
        let pool = MySqlPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .after_connect(|conn, _| Box::pin(async { conn.execute(SESSION_SETUP).await.map(drop) }))
            // Statements hold coupon codes, which must stay out of the log.
            .connect_lazy_with(options.disable_statement_logging());
        Self { pool }
    }

    pub async fn conn(&self) -> Result<PoolConnection<MySql>> {
        Ok(self.pool.acquire().await?)
    }

    /// A READ COMMITTED transaction.
    pub async fn begin(&self) -> Result<Tx> {
        self.start("BEGIN").await
    }

    /// A transaction that sees one moment throughout and locks nothing.
    pub async fn snapshot(&self) -> Result<Tx> {
        self.start(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; \
             START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
        )
        .await
    }

    async fn start(&self, statement: &'static str) -> Result<Tx> {
        let mut tx = Tx(Some(self.conn().await?));
        tx.execute(statement).await?;
        Ok(tx)
    }

    pub async fn now(&self) -> Result<Timestamp> {
        let now: Utc = sqlx::query_scalar("SELECT UTC_TIMESTAMP(3)").fetch_one(&self.pool).await?;
        Ok(now.0)
    }

    /// Repeats a `DELETE … LIMIT ?` until it runs dry, so that it never holds many locks.
    pub async fn sweep(&self, delete: &'static str) -> Result<()> {
        while sqlx::query(delete).bind(SWEEP_ROWS).execute(&self.pool).await?.rows_affected() > 0 {}
        Ok(())
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

/// The guard exists before `BEGIN` is sent, so wherever its future is dropped, the connection is
/// rolled back or closed. It never returns to the pool inside a transaction.
pub struct Tx(Option<PoolConnection<MySql>>);

impl Tx {
    pub async fn commit(mut self) -> Result<()> {
        self.execute("COMMIT").await?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Tx {
    fn drop(&mut self) {
        let Some(mut conn) = self.0.take() else { return };
        tokio::spawn(async move {
            let rollback = tokio::time::timeout(ROLLBACK_TIMEOUT, conn.execute("ROLLBACK")).await;
            if !matches!(rollback, Ok(Ok(_))) {
                drop(conn.detach());
            }
        });
    }
}

impl Deref for Tx {
    type Target = Conn;

    fn deref(&self) -> &Conn {
        self.0.as_ref().expect("only commit and drop take the connection")
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Conn {
        self.0.as_mut().expect("only commit and drop take the connection")
    }
}
