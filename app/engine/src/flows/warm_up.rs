//! Sets up the gates of the drops and sales that open soon, so that their first batch need not.
//! A missing gate costs one query, so nothing depends on this, or on the lease that it runs under.

use std::time::Duration;

use dibs_domain::id::StockId;
use jiff::{SignedDuration, Timestamp};
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    Engine, Lease, Page, Paged, Result,
    mechanisms::sql::{Columns, Utc},
    owners::stock::{self, gate},
};

pub(crate) const EVERY: Duration = Duration::from_secs(60);
const AHEAD: SignedDuration = SignedDuration::from_hours(3 * 24);
const LEASE: Duration = Duration::from_secs(10);
const PAGE: Page = Page { after: None, limit: 1_000 };

pub(super) struct UpcomingGate {
    pub id: StockId,
    pub remaining: u32,
    opens_at: Timestamp,
}

/// `false` if another node is at it, or Redis is down.
pub async fn run(engine: &Engine) -> Result<bool> {
    let leases = engine.leases();
    let outcome = leases.hold("warm-up", LEASE, |lease| warm(engine, lease)).await;
    outcome.transpose().map(|done| done.is_some())
}

async fn warm(engine: &Engine, lease: Lease) -> Result<()> {
    let mut after = Some(0);
    while let Some(start) = after.filter(|_| !lease.is_lost()) {
        let page = upcoming_gates(engine, start).await?;
        for claimable in page.items {
            let wait =
                claimable.opens_at.duration_since(engine.now()).try_into().unwrap_or_default();
            gate::warm(engine, claimable.id, claimable.remaining, wait).await;
        }
        after = page.next;
    }
    Ok(())
}

/// Those that are open or open soon, by id.
pub(super) async fn upcoming_gates(engine: &Engine, after: u64) -> Result<Paged<UpcomingGate>> {
    let select = sqlx::query(
        "SELECT id, total, issued, opens_at FROM \
         (SELECT id, COALESCE(opens_at, published_at) AS opens_at FROM templates WHERE listed_until > ? \
          UNION ALL SELECT offers.id, opens_at FROM flash_sales JOIN offers ON sale_id = flash_sales.id \
          WHERE state = 'published' AND closes_at > ?) AS stalls \
         JOIN stock USING (id) WHERE opens_at < ? AND id > ? ORDER BY id LIMIT ?",
    );
    let now = engine.now();
    let select = select.bind(Utc(now)).bind(Utc(now)).bind(Utc(now + AHEAD)).bind(after);
    let rows = select.bind(PAGE.rows()).fetch_all(&mut *engine.db.conn().await?).await?;
    let read = |row: &MySqlRow| {
        Ok(UpcomingGate {
            id: StockId(row.try_get("id")?),
            remaining: stock::from_row(row)?.remaining(),
            opens_at: row.time("opens_at")?,
        })
    };
    PAGE.read(&rows, read, |claimable| claimable.id.0)
}
