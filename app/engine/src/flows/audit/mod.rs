//! Recounts the books from the rows. It reads one snapshot and locks nothing, so it is safe under
//! traffic.

mod coupons;
mod goods;
mod redemptions;

use sqlx::{Executor, Row, mysql::MySqlConnectOptions};

use crate::{
    Result,
    mechanisms::{db::Db, migrate},
};

/// Of each kind; a database damaged beyond this needs no longer list to say so.
pub const MAX_NAMED: u32 = 1_000;

/// Each query returns one sentence for each mismatch that it finds.
const CHECKS: [&[&str]; 3] = [coupons::CHECKS, redemptions::CHECKS, goods::CHECKS];

#[derive(Debug)]
pub struct Report {
    pub templates: i64,
    pub coupons: i64,
    /// Empty if the books balance.
    pub mismatches: Vec<String>,
}

/// It needs no secret and no Redis, and writes nothing.
pub async fn run(database: &MySqlConnectOptions) -> Result<Report> {
    migrate::check(database).await?;
    let mut snapshot = Db::new(database.clone()).snapshot().await?;
    let totals = "SELECT (SELECT COUNT(*) FROM templates), (SELECT COUNT(*) FROM coupons)";
    let totals = snapshot.fetch_one(totals).await?;
    let mut mismatches = Vec::new();
    for check in CHECKS.into_iter().flatten() {
        for row in sqlx::query(*check).bind(MAX_NAMED).fetch_all(&mut *snapshot).await? {
            mismatches.push(String::from_utf8_lossy(row.try_get_unchecked(0)?).into_owned());
        }
    }
    snapshot.commit().await?;
    Ok(Report { templates: totals.try_get(0)?, coupons: totals.try_get(1)?, mismatches })
}
