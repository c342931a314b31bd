//! Tests of the sweeps of activity, revoked keys, audits and dead jobs.

use serde_json::json;

use crate::support::{App, eventually};

#[tokio::test]
async fn old_rows_go_and_a_dead_job_is_wound_up_as_if_the_operator_had_dropped_it() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "per_person": 2 })).await;
    drop.edit(json!({ "per_person": 1 })).await.expect(200);
    let (key, _revoked) = (shop.key("full").await, shop.key("checkout").await);
    let old = drop.send("email\na@x.example", &[]).await;
    drop.send("email\nb@x.example", &[]).await;
    app.sql(
        "UPDATE activity SET happened_at = happened_at - INTERVAL 732 DAY; \
         UPDATE activity SET happened_at = happened_at + INTERVAL 4 DAY ORDER BY id LIMIT 1; \
         UPDATE api_keys SET revoked_at = UTC_TIMESTAMP(3) - INTERVAL 732 DAY WHERE scope = 'checkout'; \
         INSERT INTO audits (finished_at, mismatches, named) VALUES \
         (UTC_TIMESTAMP(3) - INTERVAL 92 DAY, 1, '[]'), (UTC_TIMESTAMP(3) - INTERVAL 91 DAY, 0, '[]'); \
         UPDATE jobs SET run_at = NULL, put_back_at = UTC_TIMESTAMP(3) - INTERVAL 89 DAY WHERE queue = 'reading'; \
         UPDATE jobs SET put_back_at = put_back_at - INTERVAL 2 DAY WHERE queue = 'reading' ORDER BY id LIMIT 1; \
         INSERT INTO jobs (queue, payload, run_at, tries) VALUES ('reading', '{\"job\":\"lost\"}', UTC_TIMESTAMP(3), 16)",
    )
    .await;

    // A node sweeps when it starts.
    let _worker = app.node(0).await.with_workers();
    assert_eq!(old.outcome().await, "failed: 0 + 0 of 0");
    for (left, rows) in [
        (2, "activity"),
        (1, "api_keys"),
        (1, "audits"),
        (2, "jobs WHERE run_at IS NULL AND put_back_at IS NOT NULL"),
    ] {
        let count = format!("SELECT COUNT(*) FROM {rows}");
        eventually(rows, async || app.count(&count).await == left).await;
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM activity WHERE event LIKE '%per_person%'").await, 1);
    assert_eq!(app.count("SELECT COUNT(*) FROM audits WHERE mismatches = 0").await, 1);
    key.get(&drop.path).await.expect(200);
    app.assert_books_balance().await;
}
