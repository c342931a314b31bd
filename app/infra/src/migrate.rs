//! Brings the schema up to date. DDL commits by itself, so each migration is one statement, which
//! must be safe to run twice.

use crate::{
    db::{self, requirements},
    error::mysql_error_number,
};
use anyhow::{Context, ensure};
use sqlx::{
    Connection, Executor, MySqlConnection, SqlStr,
    migrate::{Migrate, MigrateError, Migration, MigrationType, Migrator},
    mysql::MySqlConnectOptions,
};
use std::time::Duration;
use tokio::time::timeout;

/// The name and the SQL of each file in `migrations/`, as `build.rs` lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/migrations.rs"));

/// The time limit for all the migrations together, including the wait for another node that is
/// migrating.
const TIMEOUT: Duration = Duration::from_secs(6 * 60 * 60);
const CHECK_TIMEOUT: Duration = Duration::from_secs(15);
/// Takes the lock that lets one node migrate at a time. sqlx's own lock does nothing on MariaDB.
/// This one ends with the connection, which MySQL ends if the node freezes.
const LOCK: &str = "SELECT GET_LOCK(LEFT(CONCAT('dibs:', DATABASE()), 64), 86400)";

pub async fn run(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    run_to(database, latest()).await
}

/// Migrates up to `version`. A database that is past it is left as it is.
pub async fn run_to(database: &MySqlConnectOptions, version: i64) -> anyhow::Result<()> {
    let mut conn = connect(database).await?;
    let checked = timeout(CHECK_TIMEOUT, requirements::check(&mut conn, database)).await;
    checked.context("MySQL is silent")??;
    timeout(TIMEOUT, run_on(conn, version)).await.context("migrating has taken six hours")?
}

async fn connect(database: &MySqlConnectOptions) -> anyhow::Result<MySqlConnection> {
    db::connect(database).await.map_err(|failure| {
        let advice = requirements::advice(&failure, database);
        anyhow::Error::new(failure).context(advice)
    })
}

async fn run_on(mut conn: MySqlConnection, target: i64) -> anyhow::Result<()> {
    conn.execute("SET SESSION wait_timeout = 8").await?;
    let locked: Option<i64> = (sqlx::query_scalar(LOCK).fetch_one(&mut conn).await)
        .context("the MySQL URL must name a database")?;
    ensure!(locked == Some(1), "the wait for another node's migration was cut short");
    // A node that died in a migration has left it marked as begun, and sqlx would never go on.
    conn.ensure_migrations_table("_sqlx_migrations").await?;
    refuse_newer("database", version(&mut conn).await?)?;
    conn.execute("DELETE FROM _sqlx_migrations WHERE NOT success").await?;
    let mut migrator = migrator();
    migrator.set_locking(false);
    while let Err(error) = migrator.run_direct(Some(target), &mut conn, false).await {
        let Some(done) = migrator.iter().find(|migration| was_applied(migration, &error)) else {
            return Err(error).context("could not migrate the database");
        };
        let record = sqlx::query(
            "REPLACE INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
             VALUES (?, ?, TRUE, ?, 0)",
        );
        let record = record.bind(done.version).bind(&*done.description).bind(&*done.checksum);
        record.execute(&mut conn).await?;
    }
    Ok(conn.close().await?)
}

/// True if the error shows that this `ALTER TABLE` has run before. MySQL has no `IF NOT EXISTS` for
/// columns and indexes, but it applies a statement whole or not at all.
fn was_applied(migration: &Migration, error: &MigrateError) -> bool {
    const DUPLICATE_COLUMN: u16 = 1060;
    const DUPLICATE_INDEX: u16 = 1061;
    const NOTHING_TO_DROP: u16 = 1091;
    let MigrateError::ExecuteMigration(error, version) = error else { return false };
    *version == migration.version
        && matches!(
            mysql_error_number(error),
            Some(DUPLICATE_COLUMN | DUPLICATE_INDEX | NOTHING_TO_DROP)
        )
}

/// Fails unless the schema is at this binary's version. Commands that work beside a server call
/// this instead of migrating, since they must never change its schema.
pub async fn check(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    let mut conn = connect(database).await?;
    let answer = timeout(CHECK_TIMEOUT, version(&mut conn)).await.context("MySQL is silent")?;
    let version = answer.context("this is not a Dibs database")?;
    refuse_newer("database", version)?;
    ensure!(
        version == latest(),
        "this database is at an older version of Dibs; use the same binary as `dibs serve`"
    );
    Ok(conn.close().await?)
}

/// Returns the schema's version, which is 0 before the first migration.
pub async fn version(conn: &mut MySqlConnection) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations WHERE success")
        .fetch_one(conn)
        .await
}

/// Fails if a schema version is newer than this binary knows. `what` names its source in the error.
pub fn refuse_newer(what: &str, version: i64) -> anyhow::Result<()> {
    let latest = latest();
    ensure!(
        version <= latest,
        "this {what} is from a newer Dibs (its schema is {version}, and this binary knows {latest}); use that version or a later one"
    );
    Ok(())
}

/// Says whether any migration creates this table.
pub fn makes(table: &str) -> bool {
    let start = format!("CREATE TABLE IF NOT EXISTS {table} (");
    FILES.iter().any(|(_, sql)| sql.contains(&start))
}

fn latest() -> i64 {
    migrator().iter().map(|migration| migration.version).max().unwrap_or(0)
}

fn migrator() -> Migrator {
    let migration = |&(name, sql): &(&str, &'static str)| {
        let (version, description) = name.split_once('_').expect("a migration is named 0001_what");
        let version = version.parse().expect("a migration's name starts with its number");
        Migration::new(
            version,
            description.replace('_', " ").into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    };
    Migrator::with_migrations(FILES.iter().map(migration).collect())
}
