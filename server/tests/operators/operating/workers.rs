//! Tests that workers do not wait for each other's jobs.

use serde_json::json;
use sqlx::Executor;

use crate::support::{App, eventually};

#[tokio::test]
async fn a_job_is_leased_while_the_next_one_in_time_is_locked() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({})).await;
    app.sql("DELETE FROM jobs").await;
    shop.owner.post(&format!("{}/codes", drop.path), json!({ "count": 1 })).await.expect(202);
    app.sql(
        "INSERT INTO jobs (id, queue, payload, run_at) \
         VALUES (1000000, 'other', '', UTC_TIMESTAMP(3) + INTERVAL 1 HOUR)",
    )
    .await;
    let mut other_worker = app.mysql().await;
    other_worker.execute("BEGIN; SELECT 1 FROM jobs WHERE id = 1000000 FOR UPDATE").await.unwrap();

    let app = app.with_workers();
    let is_issued = async || app.count("SELECT COUNT(*) FROM coupons").await == 1;
    eventually("the job has run", is_issued).await;
}
