//! The `settings` table, which holds named facts about the installation.

use sqlx::MySqlExecutor;

use crate::{Result, db::Conn, inserted};

pub async fn get(conn: &mut Conn, name: &str) -> Result<Option<String>> {
    let select = sqlx::query_scalar("SELECT value FROM settings WHERE name = ?");
    Ok(select.bind(name).fetch_optional(conn).await?)
}

/// Stores a setting. Returns `false`, and changes nothing, if it was already set.
pub async fn set_once(conn: &mut Conn, name: &str, value: &str) -> Result<bool> {
    let insert = sqlx::query("INSERT INTO settings (name, value) VALUES (?, ?)");
    inserted(insert.bind(name).bind(value).execute(conn).await)
}

pub async fn remove(conn: &mut Conn, name: &str) -> Result<()> {
    sqlx::query("DELETE FROM settings WHERE name = ?").bind(name).execute(conn).await?;
    Ok(())
}

pub async fn replace(conn: impl MySqlExecutor<'_>, name: &str, value: &str) -> sqlx::Result<()> {
    let replace = sqlx::query("REPLACE INTO settings (name, value) VALUES (?, ?)");
    replace.bind(name).bind(value).execute(conn).await.map(drop)
}
