//! Recounts the books from the rows. It reads one snapshot and locks nothing, so it is safe under
//! traffic.

use sqlx::{Executor, Row};

use crate::{Engine, Result};

/// Of each kind; a database damaged beyond this needs no longer list to say so.
pub const MAX_NAMED: u32 = 1_000;

/// Each query returns one sentence for each mismatch that it finds.
const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', stock.id, ': stock says ', issued, ' issued, but there are ', \
            COALESCE(counted, 0), ' coupons') \
     FROM stock LEFT JOIN (SELECT template_id, SUM(state <> 'revoked') AS counted \
                           FROM coupons GROUP BY template_id) AS counts ON template_id = stock.id \
     WHERE issued <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('template ', id, ': ', issued, ' issued from a stock of ', total) \
     FROM stock WHERE issued > total LIMIT ?",
    "SELECT CONCAT('template ', templates.id, ': no stock row') \
     FROM templates LEFT JOIN stock USING (id) WHERE stock.id IS NULL LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': ', holder, ' holds ', held, ', over the limit of ', \
            per_person) \
     FROM (SELECT template_id, holder, SUM(state <> 'revoked') AS held FROM coupons \
           WHERE holder IS NOT NULL GROUP BY template_id, holder HAVING held > 1) AS holdings \
     JOIN templates ON templates.id = template_id WHERE held > per_person LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': ', holder, ' has ', COUNT(*), \
            ' coupons, but the last is number ', MAX(ordinal)) \
     FROM coupons WHERE holder IS NOT NULL GROUP BY template_id, holder \
     HAVING COUNT(*) <> MAX(ordinal) LIMIT ?",
    "SELECT CONCAT('coupon ', coupons.id, ': template ', template_id, ' is missing or a draft') \
     FROM coupons LEFT JOIN templates ON templates.id = template_id \
     WHERE templates.id IS NULL OR templates.state = 'draft' LIMIT ?",
    "SELECT CONCAT('coupon ', coupons.id, ': its wallet ', wallet_id, ' is no account') \
     FROM coupons LEFT JOIN accounts ON accounts.id = wallet_id \
     WHERE wallet_id IS NOT NULL AND accounts.id IS NULL LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': held by ', holder, ', but not in that wallet') FROM coupons \
     WHERE holder LIKE 'account:%' AND NOT holder <=> CONCAT('account:', wallet_id) LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': won in a drop with no ticket or no holder') FROM coupons \
     WHERE source = 'drop' AND (ticket IS NULL OR holder IS NULL) LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': its state is unknown') FROM coupons \
     WHERE state NOT IN ('unused', 'held', 'used', 'revoked') LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': expired when it was issued') FROM coupons \
     WHERE expires_at <= issued_at LIMIT ?",
];

#[derive(Debug)]
pub struct Report {
    pub templates: i64,
    pub coupons: i64,
    /// Empty if the books balance.
    pub mismatches: Vec<String>,
}

pub async fn run(engine: &Engine) -> Result<Report> {
    let mut snapshot = engine.db.snapshot().await?;
    let totals = "SELECT (SELECT COUNT(*) FROM templates), (SELECT COUNT(*) FROM coupons)";
    let totals = snapshot.fetch_one(totals).await?;
    let mut mismatches = Vec::new();
    for check in CHECKS {
        for row in sqlx::query(*check).bind(MAX_NAMED).fetch_all(&mut *snapshot).await? {
            mismatches.push(String::from_utf8_lossy(row.try_get_unchecked(0)?).into_owned());
        }
    }
    snapshot.commit().await?;
    Ok(Report { templates: totals.try_get(0)?, coupons: totals.try_get(1)?, mismatches })
}
