//! Brings the schema up to date. DDL commits by itself, so each migration is one statement, which
//! must be safe to run twice.

use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::{Connection, Executor, MySqlConnection, migrate::Migrate, mysql::MySqlConnectOptions};
use tokio::time::timeout;

use super::db;

/// For all of them, with the wait for another node that is at it.
const TIMEOUT: Duration = Duration::from_secs(6 * 60 * 60);
const CHECK_TIMEOUT: Duration = Duration::from_secs(15);
/// sqlx's own lock does nothing on MariaDB. This one ends with the connection, which MySQL ends if
/// the node freezes.
const LOCK: &str = "SELECT GET_LOCK(LEFT(CONCAT('dibs:', DATABASE()), 64), 86400)";

pub async fn run(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    let conn = db::connect(database).await.context("could not connect to MySQL")?;
    timeout(TIMEOUT, run_on(conn)).await.context("migrating has taken six hours")?
}

async fn run_on(mut conn: MySqlConnection) -> anyhow::Result<()> {
    conn.execute("SET SESSION wait_timeout = 8").await?;
    let locked: Option<i64> = (sqlx::query_scalar(LOCK).fetch_one(&mut conn).await)
        .context("the MySQL URL must name a database")?;
    ensure!(locked == Some(1), "the wait for another node's migration was cut short");
    // A node that died in a migration has left it marked as begun, and sqlx would never go on.
    conn.ensure_migrations_table("_sqlx_migrations").await?;
    conn.execute("DELETE FROM _sqlx_migrations WHERE NOT success").await?;
    let mut migrator = migrator();
    migrator.set_locking(false);
    migrator.run_direct(None, &mut conn, false).await.context("could not migrate the database")?;
    Ok(conn.close().await?)
}

/// For commands that work beside a server: they must never change its schema.
pub async fn check(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    let mut conn = db::connect(database).await.context("could not connect to MySQL")?;
    let select = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations WHERE success");
    let answer =
        timeout(CHECK_TIMEOUT, select.fetch_one(&mut conn)).await.context("MySQL is silent")?;
    let version: Option<i64> = answer.context("this is not a Dibs database")?;
    ensure!(
        version == migrator().iter().map(|migration| migration.version).max(),
        "this database is at another version of Dibs; use the same binary as `dibs serve`"
    );
    Ok(conn.close().await?)
}

fn migrator() -> sqlx::migrate::Migrator {
    sqlx::migrate!("../../migrations")
}
