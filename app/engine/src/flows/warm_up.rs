//! Sets up the gates of the drops and sales that open soon, so that their first batch need not.
//! A missing gate costs one query, so nothing depends on this, or on the lease that it runs under.

use std::time::Duration;

use dibs_domain::id::StockId;
use jiff::SignedDuration;
use sqlx::Row;

use crate::{
    Engine, Lease, Result,
    mechanisms::sql::{Columns, Utc},
    owners::stock::{self, gate},
};

pub(crate) const EVERY: Duration = Duration::from_secs(60);
const AHEAD: SignedDuration = SignedDuration::from_hours(3 * 24);
const LEASE: Duration = Duration::from_secs(10);
const GATES_A_QUERY: u32 = 1_000;

/// `false` if another node is at it, or Redis is down.
pub async fn run(engine: &Engine) -> Result<bool> {
    let leases = engine.leases();
    let outcome = leases.hold("warm-up", LEASE, |lease| warm(engine, lease)).await;
    outcome.transpose().map(|done| done.is_some())
}

async fn warm(engine: &Engine, lease: Lease) -> Result<()> {
    let (now, mut after) = (engine.now(), 0);
    while !lease.is_lost() {
        let select = sqlx::query(
            "SELECT id, total, issued, opens_at FROM \
             (SELECT id, COALESCE(opens_at, published_at) AS opens_at FROM templates WHERE listed_until > ? \
              UNION ALL SELECT offers.id, opens_at FROM flash_sales JOIN offers ON sale_id = flash_sales.id \
              WHERE state = 'published' AND closes_at > ?) AS stalls \
             JOIN stock USING (id) WHERE opens_at < ? AND id > ? ORDER BY id LIMIT ?",
        );
        let select = select.bind(Utc(now)).bind(Utc(now)).bind(Utc(now + AHEAD)).bind(after);
        let rows = select.bind(GATES_A_QUERY).fetch_all(&engine.db.pool).await?;
        for row in &rows {
            after = row.try_get("id")?;
            let wait = row.time("opens_at")?.duration_since(now).try_into().unwrap_or_default();
            gate::warm(engine, StockId(after), stock::from_row(row)?.remaining(), wait).await;
        }
        if rows.len() < GATES_A_QUERY as usize {
            break;
        }
    }
    Ok(())
}
