//! Shows that the checker can fail, by damaging the books in a transaction that is rolled back.

use anyhow::{Result, ensure};
use sqlx::{AssertSqlSafe, Executor, MySqlConnection};

use super::{Run, books};

const FIRST_WIN: &str = "SELECT MIN(id) FROM coupons WHERE source = 'drop'";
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
        let broken = books::check(run, mysql).await?;
        mysql.execute("ROLLBACK").await?;
        ensure!(
            broken.iter().any(|it| it.starts_with(&complaint)),
            "the checker missed a {name} coupon: {broken:?}"
        );
        println!("  Control: the checker caught a {name} coupon.");
    }
    Ok(())
}
