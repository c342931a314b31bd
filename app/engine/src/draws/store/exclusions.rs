//! The entries that a shop has excluded.

use std::collections::HashSet;

use dibs_domain::id::{EntryId, StockId};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

use crate::{draw_state::LockedDraw, draws::raffle::Raffle};

/// Returns those of the entries that are excluded.
pub(in crate::draws) async fn among(conn: &mut Conn, ids: &[EntryId]) -> Result<HashSet<EntryId>> {
    let select = Sql::new("SELECT entry_id FROM exclusions FORCE INDEX (PRIMARY) WHERE entry_id");
    let rows = select.among(ids.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| row.number("entry_id")).collect()
}

/// Returns those of the ids that are of this raffle's entries, whether or not they are withdrawn.
pub(in crate::draws) async fn excludable(
    conn: &mut Conn,
    raffle: &Raffle,
    ids: &[EntryId],
) -> Result<HashSet<EntryId>> {
    let select = Sql::new("SELECT id FROM entries FORCE INDEX (PRIMARY) WHERE draw_id")
        .among(raffle.draws.iter().map(|id| id.0))
        .then(" AND id")
        .among(ids.iter().map(|id| id.0))
        .then(" UNION ALL SELECT entry_id FROM withdrawn_entries FORCE INDEX (by_entry)")
        .then(" WHERE raffle_id = ")
        .value(raffle.id())
        .then(" AND entry_id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(|row| row.number("id")).collect()
}

/// Excludes entries that are not yet, in a deferred statement. `lock` is that of any of the
/// raffle's draws.
pub(in crate::draws) fn add(tx: &mut Tx, lock: &LockedDraw, raffle: &Raffle, ids: &[EntryId]) {
    lock.held_by(tx);
    let rows = ids.iter().map(|id| (id.0, raffle.id()));
    Sql::defer_insert(tx, "INSERT INTO exclusions (entry_id, raffle_id) VALUES ", rows, "");
}

/// Ends the exclusion of entries, in a deferred statement.
pub(in crate::draws) fn remove(tx: &mut Tx, lock: &LockedDraw, ids: &[EntryId]) {
    lock.held_by(tx);
    Sql::new("DELETE FROM exclusions WHERE entry_id").among(ids.iter().map(|id| id.0)).defer(tx);
}

/// Notes the rank of each excluded entry in a draw's ranking. The ranks follow from the frozen
/// entries, so writing them again changes nothing.
pub(in crate::draws) async fn set_ranks(
    conn: &mut Conn,
    raffle: &Raffle,
    draw: StockId,
    ranked: &[EntryId],
) -> Result<()> {
    let select = sqlx::query_scalar("SELECT entry_id FROM exclusions WHERE raffle_id = ?");
    let excluded: Vec<u64> = select.bind(raffle.id()).fetch_all(&mut *conn).await?;
    if excluded.is_empty() {
        return Ok(());
    }
    let excluded: HashSet<u64> = excluded.into_iter().collect();
    let rows = ranked.iter().zip(1_u32..).filter(|(id, _)| excluded.contains(&id.0));
    let rows = Vec::from_iter(rows.map(|(id, rank)| (id.0, raffle.id(), draw.0, rank)));
    let insert = "INSERT INTO exclusions (entry_id, raffle_id, draw_id, entry_rank) VALUES ";
    let update =
        " ON DUPLICATE KEY UPDATE draw_id = VALUES(draw_id), entry_rank = VALUES(entry_rank)";
    Sql::insert(conn, insert, rows, update).await
}

/// Counts a ranked draw's excluded entries from rank `after + 1` to rank `last`.
pub(in crate::draws) async fn count_ranked(
    conn: &mut Conn,
    draw: StockId,
    after: u32,
    last: u32,
) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM exclusions FORCE INDEX (by_rank) \
         WHERE draw_id = ? AND entry_rank > ? AND entry_rank <= ?",
    );
    let count: i64 = select.bind(draw.0).bind(after).bind(last).fetch_one(conn).await?;
    Ok(count as u32)
}

/// Counts a raffle's excluded entries, leaving out those that are withdrawn.
pub(in crate::draws) async fn count(conn: &mut Conn, raffle: &Raffle) -> Result<u32> {
    let select = sqlx::query_scalar(
        "SELECT COUNT(*) FROM exclusions x FORCE INDEX (by_raffle) WHERE x.raffle_id = ? \
         AND NOT EXISTS (SELECT 1 FROM withdrawn_entries w WHERE w.entry_id = x.entry_id)",
    );
    let count: i64 = select.bind(raffle.id()).fetch_one(conn).await?;
    Ok(count as u32)
}
