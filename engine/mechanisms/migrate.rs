//! Brings the schema up to date. DDL commits by itself, so each migration is one statement.

use anyhow::{Context, ensure};
use sqlx::{ConnectOptions, Connection, mysql::MySqlConnectOptions};

pub async fn run(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    let mut conn = database.connect().await.context("could not connect to MySQL")?;
    // sqlx's own lock does nothing on MariaDB. This one ends with the connection.
    let locked: Option<i64> =
        sqlx::query_scalar("SELECT GET_LOCK(LEFT(CONCAT('dibs:', DATABASE()), 64), 600)")
            .fetch_one(&mut conn)
            .await
            .context("the MySQL URL must name a database")?;
    ensure!(locked == Some(1), "another node has been migrating for ten minutes");
    let mut migrator = sqlx::migrate!("../../migrations");
    migrator.set_locking(false);
    migrator.run_direct(None, &mut conn, false).await.context("could not migrate the database")?;
    Ok(conn.close().await?)
}
