//! Locks for things that have no row of their own to lock. Each lasts until its transaction ends.

use super::db::Conn;
use crate::Result;

pub async fn take(tx: &mut Conn, purpose: &'static str, id: u64) -> Result<()> {
    let take = sqlx::query(
        "INSERT INTO locks (purpose, id) VALUES (?, ?) ON DUPLICATE KEY UPDATE id = id",
    );
    take.bind(purpose.as_bytes()).bind(id).execute(tx).await?;
    Ok(())
}
