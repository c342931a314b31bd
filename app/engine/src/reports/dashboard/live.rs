//! Reads one template's current figures.

use dibs_domain::{claim::Stock, id::TemplateId};
use dibs_infra::{Result, boxed, ids};

use crate::{coupons::templates, reports::ReportsContext, shops::ManagerAuth};

const MINUTE_MS: i64 = 60_000;
/// The most coupons that are read to measure the pace. If that many were issued in the last minute,
/// the pace is estimated from the time that they took.
const SAMPLE: u32 = 1_000;

/// A template's current stock, redemptions and rate of issue.
pub struct Live {
    pub stock: Stock,
    pub redeemed: u64,
    /// The coupons issued per minute, measured over the last minute at most.
    pub pace: u64,
}

#[boxed]
pub async fn live(cx: &ReportsContext, auth: &ManagerAuth, id: TemplateId) -> Result<Live> {
    let (stock, mut conn) =
        (templates::get(&cx.coupons, auth, id).await?.stock, cx.infra.db.conn().await?);
    let redeemed = sqlx::query_scalar(
        "SELECT CAST(COALESCE(SUM(redeemed), 0) AS UNSIGNED) FROM use_counts WHERE template_id = ?",
    );
    let redeemed = redeemed.bind(id.0).fetch_one(&mut *conn).await?;
    let newest = sqlx::query_scalar(
        "SELECT id FROM coupons FORCE INDEX (by_template) WHERE template_id = ? AND id >= ? ORDER BY id DESC LIMIT ?",
    );
    let now_ms = cx.infra.now().as_millisecond();
    let newest = newest.bind(id.0).bind(ids::first_at(now_ms - MINUTE_MS)).bind(SAMPLE);
    let newest: Vec<u64> = newest.fetch_all(&mut *conn).await?;
    let pace = match newest.get(SAMPLE as usize - 1) {
        Some(oldest) => {
            (i64::from(SAMPLE) * MINUTE_MS / (now_ms - ids::made_ms(*oldest)).max(1)) as u64
        }
        None => newest.len() as u64,
    };
    Ok(Live { stock, redeemed, pace })
}
