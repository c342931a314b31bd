//! Proves that the checks can fail. Each control damages a row in a transaction that is rolled back,
//! and expects a check to report it.

use anyhow::{Result, ensure};
use sqlx::{AssertSqlSafe, Executor, MySqlConnection};

use super::{Run, database, ledger};

const FIRST_WIN: &str = "SELECT MIN(id) FROM coupons WHERE source = 'drop'";
/// The duplicate gets this id, which is far below any that Dibs generates.
const FREE_ID: u64 = 1;

/// Deletes one coupon, and duplicates another.
pub async fn run(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<()> {
    let id: u64 = sqlx::query_scalar(FIRST_WIN).fetch_one(&mut *mysql).await?;
    let double = format!(
        "INSERT INTO coupons (id, template_id, code, holder, ordinal, wallet_id, source, state, issued_at, valid_from, expires_at) \
         SELECT {FREE_ID}, template_id, 'COPY', holder, 99, wallet_id, source, 'unused', issued_at, valid_from, expires_at \
         FROM coupons WHERE id = {id}"
    );
    for (name, damage, complaint) in [
        ("lost", format!("DELETE FROM coupons WHERE id = {id}"), format!("lost: win {id} ")),
        ("doubled", double, format!("never acknowledged: win {FREE_ID} ")),
    ] {
        mysql.execute(AssertSqlSafe(format!("BEGIN; {damage}"))).await?;
        let violations = database::check(run, mysql).await?;
        mysql.execute("ROLLBACK").await?;
        ensure!(
            violations.iter().any(|violation| violation.starts_with(&complaint)),
            "the checker missed a {name} coupon: {violations:?}"
        );
        println!("  Control: the checker caught a {name} coupon.");
    }
    Ok(())
}

/// Cancels an order whose money Stripe has kept, and marks one as paid whose money has gone back.
pub async fn run_on_payments(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<()> {
    for (name, from, to, side) in [
        ("payment with no order", "paid", "cancelled", "at Stripe"),
        ("paid order with no money", "refunded", "paid", "in Dibs"),
    ] {
        let by_card = ledger::BY_CARD;
        let select = format!("SELECT MIN(id) FROM orders WHERE state = '{from}' AND {by_card}");
        let id: u64 = sqlx::query_scalar(AssertSqlSafe(select)).fetch_one(&mut *mysql).await?;
        let damage = format!("BEGIN; UPDATE orders SET state = '{to}' WHERE id = {id}");
        mysql.execute(AssertSqlSafe(damage)).await?;
        let violations = ledger::check(run, mysql).await?;
        mysql.execute("ROLLBACK").await?;
        let complaint = format!("only {side}: order {id} ");
        ensure!(
            violations.iter().any(|violation| violation.starts_with(&complaint)),
            "the checker missed a {name}: {violations:?}"
        );
        println!("  Control: the checker caught a {name}.");
    }
    Ok(())
}
