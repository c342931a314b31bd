//! The SQL for the log of single changes, which an upload repeats before it ends.

use dibs_domain::holder::Holder;
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

use super::{lists::LockedList, people};

pub struct Change {
    pub turn: u64,
    pub holder: Holder,
    pub is_added: bool,
}

pub fn insert(tx: &mut Tx, list: &LockedList, change: &Change) {
    Sql::new("INSERT INTO member_changes (list_id, turn, holder, is_added) VALUES ")
        .value((list.held_by(tx).id.0, change.turn, change.holder.to_string(), change.is_added))
        .defer(tx);
}

/// Returns the changes that follow `turn`, oldest first.
pub async fn after(
    conn: &mut Conn,
    list: &LockedList,
    turn: u64,
    limit: usize,
) -> Result<Vec<Change>> {
    let select = sqlx::query(
        "SELECT * FROM member_changes WHERE list_id = ? AND turn > ? ORDER BY turn LIMIT ?",
    );
    let rows = select.bind(list.id.0).bind(turn).bind(limit as u64).fetch_all(conn).await?;
    let changes = rows.iter().map(|row| {
        Ok(Change {
            turn: row.try_get("turn")?,
            holder: people::parse(row.text("holder")?)?,
            is_added: row.try_get("is_added")?,
        })
    });
    changes.collect()
}
