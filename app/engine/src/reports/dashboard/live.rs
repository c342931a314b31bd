//! Reads one template's current figures.

use dibs_domain::{claim::Stock, id::TemplateId};
use dibs_infra::{Result, boxed, ids};

use crate::{coupons::templates, reports::ReportsContext, shops::ManagerAuth};

const MINUTE_MS: i64 = 60_000;

/// A template's current stock, redemptions and recent issues.
pub struct Live {
    /// True for a public code or an automatic offer, whose stock counts uses and not coupons.
    pub counts_uses: bool,
    pub stock: Stock,
    pub redeemed: u64,
    /// The coupons issued in the last minute. A draw issues all at once, so it has no such figure.
    pub last_minute: Option<u64>,
}

#[boxed]
pub async fn live(cx: &ReportsContext, auth: &ManagerAuth, id: TemplateId) -> Result<Live> {
    let stored = templates::get(&cx.coupons, auth, id).await?;
    let (stock, mut conn) = (stored.stock, cx.infra.db.stoppable_conn().await?);
    let counts_uses = stored.template.spec.audience.counts_uses();
    let redeemed = sqlx::query_scalar(
        "SELECT CAST(COALESCE(SUM(redeemed), 0) AS UNSIGNED) FROM (SELECT redeemed FROM use_totals \
         WHERE template_id = ? UNION ALL SELECT marked FROM own_code_uploads WHERE template_id = ?) AS uses",
    );
    let redeemed = redeemed.bind(id.0).bind(id.0).fetch_one(&mut *conn).await?;
    if stored.template.spec.is_draw() {
        return Ok(Live { counts_uses, stock, redeemed, last_minute: None });
    }
    let recent = sqlx::query_scalar(
        "SELECT CAST(COUNT(*) AS UNSIGNED) FROM coupons FORCE INDEX (by_template) WHERE template_id = ? AND id >= ?",
    );
    let since = ids::first_at(cx.infra.now().as_millisecond() - MINUTE_MS);
    let recent: u64 = recent.bind(id.0).bind(since).fetch_one(&mut *conn).await?;
    // The count reads only the index, so it includes coupons that were revoked, or issued since the
    // stock was read. It must still not exceed the total that is shown beside it.
    Ok(Live { counts_uses, stock, redeemed, last_minute: Some(recent.min(stock.issued.into())) })
}
