//! What has become of a draw's prizes since it was drawn.

use std::collections::HashMap;

use dibs_domain::id::{EntryId, StockId};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};

use crate::draws::views::ListedState;

/// Counts the entries that have been given a prize, including those whose prize has lapsed.
pub(in crate::draws) async fn count_winners(conn: &mut Conn, draw: StockId) -> Result<u32> {
    let select = sqlx::query_scalar("SELECT COUNT(prize_id) FROM awards WHERE draw_id = ?");
    let count: i64 = select.bind(draw.0).fetch_one(conn).await?;
    Ok(count as u32)
}

/// Returns how each of these entries stands. One whose turn has not come is left out.
pub(in crate::draws) async fn states(
    conn: &mut Conn,
    draws: &[StockId],
    entries: &[EntryId],
) -> Result<HashMap<EntryId, ListedState>> {
    let select = Sql::new(
        "SELECT entry_id, CASE WHEN prize_id IS NULL THEN 'passed_over' \
         WHEN c.state <> 'revoked' OR o.state IN ('unpaid', 'paid') THEN 'won' ELSE 'lapsed' END AS state \
         FROM awards LEFT JOIN coupons c ON c.id = prize_id LEFT JOIN orders o ON o.id = prize_id WHERE draw_id",
    );
    let select = select
        .among(draws.iter().map(|id| id.0))
        .then(" AND entry_id")
        .among(entries.iter().map(|id| id.0));
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((EntryId(row.number("entry_id")?), row.word("state")?))).collect()
}
