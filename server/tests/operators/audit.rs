//! Tests that the audit finds damaged rows, and refuses a database that it does not know.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn the_audit_names_each_kind_of_damaged_row() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "per_person": 2 })).await;
    let ana = app.shopper().await;
    let first = drop.grab(&ana).await.expect(201).field("id");
    drop.grab(&ana).await.expect(201);
    app.sql("CREATE TABLE sound_coupons AS SELECT * FROM coupons").await;

    let to_first = |change: &str| format!("UPDATE coupons SET {change} WHERE id = {first}");
    for (damage, complaint) in [
        (
            "UPDATE stock SET issued = 3".into(),
            format!("template {}: stock says 3 issued, but there are 2", drop.id),
        ),
        (
            format!("DELETE FROM coupons WHERE id = {first}"),
            "has 1 coupons, but the last is number 2".into(),
        ),
        ("UPDATE templates SET per_person = 1".into(), "holds 2, over the limit of 1".into()),
        ("DELETE FROM stock".into(), "no stock row".into()),
        (to_first("template_id = 5"), format!("coupon {first}: template 5 is missing")),
        (to_first("wallet_id = NULL"), "but not in that wallet".into()),
        (to_first("wallet_id = 5"), "its wallet 5 is no account".into()),
        (to_first("holder = 'email:a@x.example'"), "its wallet would not list it".into()),
        ("UPDATE coupons SET ticket = REPEAT('a', 16)".into(), "its ticket had already won".into()),
        (to_first("ticket = NULL"), "with no ticket".into()),
        (
            to_first("code = '34679ACDEFGHJKM'"),
            format!("coupon {first}: its code does not lead to it"),
        ),
        (to_first("state = 'lost'"), "its state is unknown".into()),
        (to_first("expires_at = issued_at"), "expired when it was issued".into()),
    ] {
        app.assert_books_balance().await;
        app.sql(&damage).await;
        let mismatches = app.mismatches().await;
        assert!(
            mismatches.iter().any(|line| line.contains(&complaint)),
            "{damage}: {mismatches:?}"
        );
        app.sql(&format!(
            "DELETE FROM coupons; INSERT INTO coupons SELECT * FROM sound_coupons; \
             REPLACE INTO stock (id, total, issued) VALUES ({}, 10, 2); UPDATE templates SET per_person = 2",
            drop.id
        ))
        .await;
    }
}

#[tokio::test]
async fn the_audit_refuses_a_database_that_it_does_not_know_and_writes_nothing() {
    let app = App::start().await;
    for change in ["DELETE FROM _sqlx_migrations WHERE version > 1", "DROP TABLE _sqlx_migrations"]
    {
        app.sql(change).await;
        assert!(dibs_engine::ops::audit::run(&app.options.database).await.is_err(), "{change}");
    }
    let tables = "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name LIKE '%sqlx%'";
    assert_eq!(app.count(tables).await, 0);
}
