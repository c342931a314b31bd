//! The audit's check that each coupon's code leads to it. SQL cannot compute a code, so this reads them.

use dibs_domain::id::CouponId;
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};

use crate::coupons::CodeKey;

const ROWS_AT_ONCE: u32 = 2_000;

/// Returns a sentence for each of the first `limit` coupons that a look-up of their code would miss.
pub async fn check(conn: &mut Conn, limit: usize) -> Result<Vec<String>> {
    let keys = CodeKey::all(conn).await?;
    let (mut mismatches, mut after) = (Vec::new(), CouponId(0));
    while mismatches.len() < limit {
        // Nobody is shown the code of a use of a public code or an automatic offer.
        let select = Sql::new(
            "SELECT c.id, c.code FROM coupons c FORCE INDEX (PRIMARY) \
             LEFT JOIN random_codes r ON r.code = c.code AND r.coupon_id = c.id \
             WHERE r.code IS NULL AND source NOT IN ('public_code', 'automatic') AND c.id > ",
        );
        let select = select.value(after.0).then(" ORDER BY c.id LIMIT ").value(ROWS_AT_ONCE);
        let rows = select.fetch(conn).await?;
        if rows.is_empty() {
            break;
        }
        for row in &rows {
            let (id, code) = (row.number("id")?, row.text("code")?);
            if !keys.iter().any(|key| key.code_of(id).as_str() == code) {
                mismatches.push(format!("coupon {id}: its code does not lead to it"));
            }
            after = id;
        }
    }
    mismatches.truncate(limit);
    Ok(mismatches)
}
