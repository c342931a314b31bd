//! What each node says of itself, for the operator to read.

use dibs_infra::{
    Error, Result,
    alerts::ErrorGroup,
    db::{Columns, Conn},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::mysql::MySqlRow;

use super::disks::FolderSpace;

const MAX_LISTED: u32 = 200;

/// Holds a node's report on itself. It is stored as JSON that nodes of other versions read, so a
/// field may be added but never renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// The node's host and port, so that a node that restarts replaces its own row.
    pub name: String,
    pub roles: Vec<String>,
    pub version: String,
    pub is_redis_up: bool,
    pub clock_offset_ms: i64,
    /// The number of requests in its batch queues.
    pub waiting: u32,
    pub disks: Vec<FolderSpace>,
    /// The errors that it has logged, in groups.
    pub troubles: Vec<ErrorGroup>,
}

pub async fn report(conn: &mut Conn, node: &Node) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO nodes (name, report, seen_at) VALUES (?, ?, UTC_TIMESTAMP(3)) \
         ON DUPLICATE KEY UPDATE report = VALUES(report), seen_at = VALUES(seen_at)",
    );
    let report = serde_json::to_string(node).map_err(Error::failed)?;
    upsert.bind(&node.name).bind(report).execute(conn).await?;
    Ok(())
}

/// Deletes the report of a node that is stopping.
pub async fn leave(conn: &mut Conn, name: &str) -> Result<()> {
    sqlx::query("DELETE FROM nodes WHERE name = ?").bind(name).execute(conn).await?;
    Ok(())
}

/// Returns the nodes in order of name, each with the time of its last report.
pub async fn all(conn: &mut Conn) -> Result<Vec<(Node, Timestamp)>> {
    let select = sqlx::query("SELECT * FROM nodes ORDER BY seen_at DESC LIMIT ?").bind(MAX_LISTED);
    let read = |row: &MySqlRow| Ok((row.json::<Node>("report")?, row.time("seen_at")?));
    let mut nodes = select.fetch_all(conn).await?.iter().map(read).collect::<Result<Vec<_>>>()?;
    nodes.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
    Ok(nodes)
}

pub const SWEEP_NODES: &str =
    "DELETE FROM nodes WHERE seen_at < UTC_TIMESTAMP(3) - INTERVAL 1 DAY ORDER BY name LIMIT ?";
