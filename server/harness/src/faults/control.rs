//! Proves that the database check can fail. It deletes one coupon and duplicates another, each in a
//! transaction that is rolled back, and expects the check to report both.

use anyhow::{Result, ensure};
use sqlx::{AssertSqlSafe, Executor, MySqlConnection};

use super::{Run, database};

const FIRST_WIN: &str = "SELECT MIN(id) FROM coupons WHERE source = 'drop'";
/// The duplicate gets this id, which is far below any that Dibs generates.
const FREE_ID: u64 = 1;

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
