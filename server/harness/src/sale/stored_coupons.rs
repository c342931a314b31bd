//! Puts coupons straight into Dibs's tables, for benchmarks that need many stored.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use sqlx::ConnectOptions;

use crate::node::Node;

const INSERT_PREFIX: &str = "INSERT INTO coupons (id, template_id, code, holder, ordinal, wallet_id, source, ticket, \
    state, issued_at, valid_from, expires_at) VALUES ";
/// Every coupon gets this state and these three timestamps.
const STATE_AND_TIMES: &str = "'unused', UTC_TIMESTAMP(3), UTC_TIMESTAMP(3), '2999-01-01'";

/// Coupon ids count up from 1, far below any id that Dibs generates.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Builds one INSERT that gives each account a coupon.
pub fn insert_sql(drop: u64, accounts: &[u64]) -> String {
    let row = |account: &u64| {
        let (id, code) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), random_code());
        let ticket: u128 = rand::random();
        format!(
            "({id},{drop},'{code}','account:{account}',1,{account},'drop',x'{ticket:032x}',{STATE_AND_TIMES})"
        )
    };
    format!("{INSERT_PREFIX}{}", Vec::from_iter(accounts.iter().map(row)).join(","))
}

/// Updates the stock row and the dashboard's counts to match coupons that were inserted directly,
/// so that the audit passes.
pub async fn record_issued(node: &Node, drop: u64, issued: usize) -> Result<()> {
    let update =
        sqlx::query("UPDATE stock SET issued = ? WHERE id = ?").bind(issued as u64).bind(drop);
    let count = sqlx::query(
        "INSERT INTO issue_counts SELECT shop_id, UTC_DATE(), id, 'drop', issued FROM templates JOIN stock USING (id) WHERE id = ?",
    );
    let mut mysql = node.database().connect().await?;
    update.execute(&mut mysql).await?;
    count.bind(drop).execute(&mut mysql).await?;
    Ok(())
}

/// Lists the codes of the coupons that were inserted directly as ones drawn at random, so that the
/// audit passes. Call it after the measurements, whose buffer pool it would disturb.
pub async fn record_codes(node: &Node) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO random_codes SELECT code, id FROM coupons WHERE id < ? ORDER BY code",
    );
    let mut mysql = node.database().connect().await?;
    insert.bind(NEXT_ID.load(Ordering::Relaxed)).execute(&mut mysql).await?;
    Ok(())
}

pub fn random_code() -> String {
    let letter = |_| char::from(b"34679ACDEFGHJKMNPQRTWXY"[rand::random_range(0..23)]);
    (0..15).map(letter).collect()
}
