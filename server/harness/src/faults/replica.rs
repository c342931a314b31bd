//! A second MySQL that follows the run's database through the binary log.

use anyhow::Result;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, Row};

use super::{cluster::until, proxy::Proxy};
use crate::node::Node;

/// Its own Dibs only keeps it running, and starts it again when it is killed.
pub struct Replica<'a> {
    pub host: &'a Node,
    database: String,
}

impl<'a> Replica<'a> {
    /// Before the database is made.
    pub async fn start(primary: &Node, host: &'a Node, database: &str) -> Result<Self> {
        let replica = Self { host, database: database.into() };
        // The primary listens only on its socket.
        let port = Proxy::start(primary.socket()).await?.port;
        let log = primary.database().connect().await?.fetch_one("SHOW BINARY LOG STATUS").await?;
        let (file, position): (&str, &str) = (log.get_unchecked(0), log.get_unchecked(1));
        replica.sql(&format!(
            "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = {port}, SOURCE_USER = 'root', \
             SOURCE_LOG_FILE = '{file}', SOURCE_LOG_POS = {position}"
        )).await?;
        replica.follow().await.map(|()| replica)
    }

    /// Also after a restart, which forgets these settings.
    pub async fn follow(&self) -> Result<()> {
        let follow = format!(
            "STOP REPLICA; SET GLOBAL server_id = 2; \
             CHANGE REPLICATION FILTER REPLICATE_WILD_DO_TABLE = ('{}.%'); START REPLICA",
            self.database
        );
        until("the replica follows", async || self.sql(&follow).await.is_ok()).await
    }

    pub async fn sql(&self, statements: &str) -> Result<()> {
        self.host.database().connect().await?.execute(AssertSqlSafe(statements)).await?;
        Ok(())
    }

    pub fn url(&self) -> String {
        self.host.database_url(&self.database)
    }
}
