//! How one template is doing right now.

use dibs_domain::{claim::Stock, id::TemplateId};

use crate::{Engine, ManagerAuth, Result, flows::publishing, mechanisms::ids};

const MINUTE_MS: i64 = 60_000;
/// In a rush, the pace is that of the newest this many.
const SAMPLE: u32 = 1_000;

pub struct Live {
    pub stock: Stock,
    pub redeemed: u64,
    /// Issues in the last minute.
    pub pace: u64,
}

pub async fn live(engine: &Engine, auth: &ManagerAuth, id: TemplateId) -> Result<Live> {
    let (stock, mut conn) =
        (publishing::get(engine, auth, id).await?.stock, engine.db.conn().await?);
    let redeemed = sqlx::query_scalar(
        "SELECT CAST(COALESCE(SUM(redeemed), 0) AS UNSIGNED) FROM use_counts WHERE template_id = ?",
    );
    let redeemed = redeemed.bind(id.0).fetch_one(&mut *conn).await?;
    let newest = sqlx::query_scalar(
        "SELECT id FROM coupons FORCE INDEX (by_template) WHERE template_id = ? AND id >= ? ORDER BY id DESC LIMIT ?",
    );
    let now_ms = engine.now().as_millisecond();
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
