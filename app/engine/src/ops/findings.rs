//! What the audit and the reconciler have found.

use dibs_infra::{
    Error, Result,
    db::{Columns, Conn},
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

/// An audit's stored result describes at most this many of its mismatches.
const MAX_KEPT: usize = 10;

/// Deletes audits' results after 90 days, except the last, which the status page shows.
pub const SWEEP_AUDITS: &str = "DELETE FROM audits WHERE finished_at < UTC_TIMESTAMP(3) - INTERVAL 90 DAY \
    AND id < (SELECT last_id FROM (SELECT MAX(id) AS last_id FROM audits) AS latest) ORDER BY id LIMIT ?";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DriftKind {
    Gate,
    Cache,
    Session,
}

/// Counts the reconciler's repairs to one kind of copy that differed from MySQL.
#[derive(Clone, Debug)]
pub struct Drift {
    pub kind: DriftKind,
    pub repairs: u64,
    pub last_at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct AuditResult {
    pub finished_at: Timestamp,
    pub mismatches: u32,
    /// The descriptions of the first few mismatches.
    pub named: Vec<String>,
}

pub async fn add_drift(conn: &mut Conn, kind: DriftKind, repairs: u64) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO drift (kind, repairs, last_at) VALUES (?, ?, UTC_TIMESTAMP(3)) \
         ON DUPLICATE KEY UPDATE repairs = repairs + VALUES(repairs), last_at = VALUES(last_at)",
    );
    upsert.bind(<&str>::from(kind)).bind(repairs).execute(conn).await?;
    Ok(())
}

pub async fn drift(conn: &mut Conn) -> Result<Vec<Drift>> {
    let read = |row: &MySqlRow| {
        Ok(Drift {
            kind: row.word("kind")?,
            repairs: row.try_get("repairs")?,
            last_at: row.time("last_at")?,
        })
    };
    sqlx::query("SELECT * FROM drift ORDER BY kind")
        .fetch_all(conn)
        .await?
        .iter()
        .map(read)
        .collect()
}

pub async fn add_audit(conn: &mut Conn, mismatches: &[String]) -> Result<()> {
    let named = serde_json::to_string(&mismatches[..mismatches.len().min(MAX_KEPT)]);
    sqlx::query(
        "INSERT INTO audits (finished_at, mismatches, named) VALUES (UTC_TIMESTAMP(3), ?, ?)",
    )
    .bind(mismatches.len() as u64)
    .bind(named.map_err(Error::failed)?)
    .execute(conn)
    .await?;
    Ok(())
}

pub async fn last_audit(conn: &mut Conn) -> Result<Option<AuditResult>> {
    let read = |row: MySqlRow| {
        Ok(AuditResult {
            finished_at: row.time("finished_at")?,
            mismatches: row.try_get("mismatches")?,
            named: row.json("named")?,
        })
    };
    let select = sqlx::query("SELECT * FROM audits ORDER BY id DESC LIMIT 1");
    select.fetch_optional(conn).await?.map(read).transpose()
}
