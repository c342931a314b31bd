//! A draw's ranking. It follows from the frozen entries, so writing it again changes nothing.

use anyhow::Context;
use dibs_domain::{
    draw::Outcome,
    id::{EntryId, StockId},
};
use dibs_infra::{Result, db::Conn, sql::Sql};

const RANKS_PER_ROW: usize = 1_000;
const ROWS_PER_STATEMENT: usize = 100;

/// Stores a ranking, with many entry ids packed into each row. A row also has its first entry's
/// sort key, by which [`of_entry`] finds it.
pub(in crate::draws) async fn insert(
    conn: &mut Conn,
    draw: StockId,
    outcome: &Outcome,
    ranked: &[EntryId],
) -> Result<()> {
    let rows = Vec::from_iter(ranked.chunks(RANKS_PER_ROW).zip((1_u32..).step_by(RANKS_PER_ROW)));
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let bytes = |ids: &[EntryId]| Vec::from_iter(ids.iter().flat_map(|id| id.0.to_be_bytes()));
        let packed = Vec::from_iter(rows.iter().map(|(ids, _)| bytes(ids)));
        let rows = rows.iter().zip(&packed);
        let rows =
            rows.map(|((ids, first), bytes)| (draw.0, first, outcome.key(ids[0]), &bytes[..]));
        let insert = Sql::new(
            "INSERT IGNORE INTO ranks (draw_id, first_rank, first_key, entry_ids) VALUES ",
        );
        let insert = insert.values(rows);
        insert.execute(conn).await?;
    }
    Ok(())
}

/// Returns up to `limit` entries in order of rank, starting at rank `after + 1`.
pub(in crate::draws) async fn following(
    conn: &mut Conn,
    draw: StockId,
    after: u32,
    limit: u32,
) -> Result<Vec<EntryId>> {
    let select = sqlx::query_scalar(
        "SELECT entry_ids FROM ranks WHERE draw_id = ? AND first_rank BETWEEN ? AND ? ORDER BY first_rank",
    );
    let skipped = after % RANKS_PER_ROW as u32;
    let select = select.bind(draw.0).bind(after - skipped + 1).bind(after.saturating_add(limit));
    let rows: Vec<Vec<u8>> = select.fetch_all(conn).await?;
    Ok(unpack(&rows.concat()).skip(skipped as usize).take(limit as usize).collect())
}

/// Returns an entry's rank, counted from 1. It reads only the row that holds the entry's sort key.
pub(in crate::draws) async fn of_entry(
    conn: &mut Conn,
    draw: StockId,
    outcome: &Outcome,
    entry: EntryId,
) -> Result<u32> {
    let select = sqlx::query_as(
        "SELECT first_rank, entry_ids FROM ranks FORCE INDEX (by_key) \
         WHERE draw_id = ? AND first_key <= ? ORDER BY first_key DESC LIMIT 1",
    );
    let select = select.bind(draw.0).bind(outcome.key(entry).to_vec());
    let (first, bytes): (u32, Vec<u8>) = select.fetch_one(conn).await?;
    let offset = unpack(&bytes).position(|id| id == entry).context("an entry has no rank")?;
    Ok(first + offset as u32)
}

fn unpack(bytes: &[u8]) -> impl Iterator<Item = EntryId> {
    bytes.as_chunks().0.iter().map(|id| EntryId(u64::from_be_bytes(*id)))
}
