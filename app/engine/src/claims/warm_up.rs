//! Sets up the gates of the drops and sales that open soon, so that their first batch need not. A
//! missing gate costs only one query, so nothing depends on the warm-up or on its lease.

use std::time::Duration;

use dibs_domain::id::StockId;
use dibs_infra::{
    Infra, Page, Paged, Result, boxed,
    db::{Columns, Utc},
    leases::{Lease, Leases},
};
use jiff::{SignedDuration, Timestamp};
use sqlx::{Row, mysql::MySqlRow};

use super::context::ClaimsContext;
use crate::stock::{self, gate};

pub(super) const INTERVAL: Duration = Duration::from_secs(60);
/// How long before its opening a claimable gets its gate.
const LEAD_TIME: SignedDuration = SignedDuration::from_hours(3 * 24);
const LEASE_LIFETIME: Duration = Duration::from_secs(10);
const PAGE: Page = Page { after: None, limit: 1_000 };

/// A claimable that should have a gate, with the units that MySQL says are left.
pub struct UpcomingGate {
    pub id: StockId,
    pub remaining: u32,
    opens_at: Timestamp,
}

/// Sets up the missing gates. Returns `false`, having done nothing, if another node holds the lease
/// or Redis is down.
#[boxed]
pub async fn run(cx: &ClaimsContext) -> Result<bool> {
    let infra = &cx.infra;
    let leases = Leases::new(&infra.redis);
    let outcome = leases.hold("warm-up", LEASE_LIFETIME, |lease| warm(infra, lease)).await;
    outcome.transpose().map(|done| done.is_some())
}

async fn warm(infra: &Infra, lease: Lease) -> Result<()> {
    let mut after = Some(0);
    while let Some(start) = after.filter(|_| !lease.is_lost()) {
        let page = upcoming_gates(infra, start).await?;
        for claimable in page.items {
            let wait =
                claimable.opens_at.duration_since(infra.now()).try_into().unwrap_or_default();
            gate::warm(infra, claimable.id, claimable.remaining, wait).await;
        }
        after = page.next;
    }
    Ok(())
}

/// Returns a page of the claimables that are open or open soon, with ids above `after`, in order.
pub(crate) async fn upcoming_gates(infra: &Infra, after: u64) -> Result<Paged<UpcomingGate>> {
    let select = sqlx::query(
        "SELECT id, total, issued, opens_at FROM \
         (SELECT id, COALESCE(opens_at, published_at) AS opens_at FROM templates WHERE listed_until > ? \
          UNION ALL SELECT offers.id, opens_at FROM flash_sales JOIN offers ON sale_id = flash_sales.id \
          WHERE state = 'published' AND closes_at > ?) AS claimables \
         JOIN stock USING (id) WHERE opens_at < ? AND id > ? ORDER BY id LIMIT ?",
    );
    let now = infra.now();
    let select = select.bind(Utc(now)).bind(Utc(now)).bind(Utc(now + LEAD_TIME)).bind(after);
    let rows = select.bind(PAGE.rows()).fetch_all(&mut *infra.db.conn().await?).await?;
    let read = |row: &MySqlRow| {
        Ok(UpcomingGate {
            id: StockId(row.try_get("id")?),
            remaining: stock::from_row(row)?.remaining(),
            opens_at: row.time("opens_at")?,
        })
    };
    PAGE.read(&rows, read, |claimable| claimable.id.0)
}
