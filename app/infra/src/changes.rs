//! Finds the rows of a large table that have changed since a time, with no index on that table.
//!
//! Ids rise with time, so a row that was made or changed soon after its id is found by that id
//! alone. Only a later change is recorded, in the table `changes`, which this module owns.

use jiff::{SignedDuration, Timestamp};
use sqlx::Row;

use crate::{
    Page, Result,
    db::{Conn, Tx},
    ids,
    sql::Sql,
};

/// A change this soon after its row's id was made is not recorded. It is above the waits for a
/// connection and a lock, so an insert seldom needs a record. Stored rows rely on it: never lower it.
const UNRECORDED_MS: i64 = 10_000;

/// Names the rows of one table that belong to one scope, such as a shop.
#[derive(Clone, Copy)]
pub struct Changes {
    pub table: &'static str,
    pub scope: u64,
}

impl Changes {
    /// Notes that these rows were made or changed at `time`, in a deferred statement. There is no
    /// statement if their ids are enough to find them. The caller has written the rows.
    pub fn record(self, tx: &mut Tx, ids: impl IntoIterator<Item = u64>, time: Timestamp) {
        let first_recent = first_recent_id(time);
        let older = ids.into_iter().filter(|id| *id < first_recent);
        Sql::defer_insert(
            tx,
            "INSERT INTO changes (id, scope_id, kind, changed_at) VALUES ",
            older.map(|id| (id, self.scope, self.table, time)),
            " ON DUPLICATE KEY UPDATE changed_at = VALUES(changed_at)",
        );
    }

    /// Returns a statement that does what [`Self::record`] does, for a row whose `updated_at` MySQL
    /// has just set.
    pub fn record_stored(self, id: u64) -> Sql {
        Sql::new("INSERT INTO changes (id, scope_id, kind, changed_at) SELECT id, ")
            .value(self.scope)
            .then(", ")
            .value(self.table)
            .then(", updated_at FROM ")
            .then(self.table)
            .then(" WHERE id = ")
            .value(id)
            .then(" AND updated_at > ")
            .value(ids::time_of(id) + SignedDuration::from_millis(UNRECORDED_MS))
            .then(" ON DUPLICATE KEY UPDATE changed_at = VALUES(changed_at)")
    }

    /// Returns the highest `limit` ids under `below`, of the rows that have changed `since` and are
    /// under [`first_recent_id`]. The highest comes first.
    pub async fn older_ids(
        self,
        conn: &mut Conn,
        since: Timestamp,
        below: u64,
        limit: u32,
    ) -> Result<Vec<u64>> {
        let select = Sql::new("SELECT id FROM changes FORCE INDEX (by_time) WHERE scope_id = ")
            .value(self.scope)
            .then(" AND kind = ")
            .value(self.table)
            .then(" AND changed_at >= ")
            .value(since)
            .then(" AND id < ")
            .value(below.min(first_recent_id(since)))
            .then(" ORDER BY id DESC LIMIT ");
        let rows = select.value(limit).fetch(conn).await?;
        rows.iter().map(|row| Ok(row.try_get("id")?)).collect()
    }
}

/// Returns the lowest id whose row may have changed `since` with no record of that.
pub fn first_recent_id(since: Timestamp) -> u64 {
    ids::first_at(since.as_millisecond() - UNRECORDED_MS)
}

/// Returns the time of a row's last change, from its `updated_at` or else from its id.
pub fn last_change(id: u64, updated_at: Option<Timestamp>) -> Timestamp {
    updated_at.unwrap_or_else(|| ids::time_of(id))
}

/// Ends the `WHERE` of a list from a small table, newest first. It adds a `condition`, and that
/// [`last_change`] is at or after `since`, each if it is given. No index serves those.
pub fn select_page(
    mut select: Sql,
    condition: Option<Sql>,
    since: Option<Timestamp>,
    page: Page,
) -> Sql {
    if let Some(condition) = condition {
        select = select.then(" AND (").part(&condition).then(")");
    }
    if let Some(since) = since {
        select = select.then(" AND (updated_at >= ").value(since);
        select = select.then(" OR updated_at IS NULL AND id >= ");
        select = select.value(ids::first_at(since.as_millisecond())).then(")");
    }
    select
        .then(" AND id < ")
        .value(page.below())
        .then(" ORDER BY id DESC LIMIT ")
        .value(page.rows())
}
