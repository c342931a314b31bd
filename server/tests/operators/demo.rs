//! Tests of the demo's café.

use serde_json::json;

use crate::support::{App, eventually};

const OFFERS: &str = "SELECT (SELECT COUNT(*) FROM templates) + (SELECT COUNT(*) FROM flash_sales) \
    + (SELECT COUNT(*) FROM distributions) + (SELECT COUNT(*) FROM series)";
/// Sixteen templates with the recurring drop's first copy, four sales, a list and a series.
const OFFER_COUNT: i64 = 22;

#[tokio::test]
async fn the_demo_is_a_lived_in_shop_whose_books_balance() {
    let app = App::start().await;
    let demo = app.engine.seed_demo().await.unwrap();
    assert_eq!(app.count(OFFERS).await, OFFER_COUNT);
    let least = [
        (60, "COUNT(DISTINCT day) FROM issue_counts"),
        (100, "COUNT(*) FROM redemptions WHERE is_at_till AND total > 0"),
        (3, "COUNT(DISTINCT branch_id) FROM redemptions"),
        (1, "COUNT(*) FROM redemptions WHERE refunded > 0 AND refunded < total"),
        (10, "COUNT(*) FROM orders WHERE collected_at < UTC_TIMESTAMP() - INTERVAL 10 DAY"),
        (1, "COUNT(*) FROM orders WHERE state = 'paid' AND collected_at IS NULL"),
        (1, "COUNT(*) FROM distributions WHERE state = 'done' AND issued = 40"),
        (1, "COUNT(*) FROM flash_sales WHERE closes_at > UTC_TIMESTAMP()"),
        (1, "COUNT(*) FROM shipments JOIN order_addresses USING (order_id)"),
        (3, "COUNT(*) FROM entries"),
        (1, "COUNT(*) FROM templates WHERE audience = 'automatic'"),
        (
            50,
            "CAST(total AS SIGNED) FROM stock JOIN templates USING (id) WHERE has_own_codes AND state = 'published'",
        ),
        (12, "COUNT(*) FROM members"),
        (1, "COUNT(*) FROM shops WHERE colour IS NOT NULL"),
    ];
    for (count, what) in least {
        assert!(app.count(&format!("SELECT {what}")).await >= count, "{what}");
    }
    let unwanted = [
        "coupons WHERE issued_at > UTC_TIMESTAMP(3) + INTERVAL 1 SECOND",
        "coupons WHERE holder LIKE 'email:%' AND holder NOT LIKE '%.example'",
        "accounts WHERE email NOT LIKE '%.invalid'",
    ];
    for what in unwanted {
        assert_eq!(app.count(&format!("SELECT COUNT(*) FROM {what}")).await, 0, "{what}");
    }
    app.assert_books_balance().await;

    let signed_in = app.visitor().sign_in(demo.shopper.username, &demo.shopper.password).await;
    let shopper = app.visitor().with_cookie(&signed_in.expect(200).cookie());
    assert_eq!(shopper.get("/wallet").await.items().len(), 1);
    let draw =
        app.count("SELECT CAST(id AS SIGNED) FROM templates WHERE allocation = 'draw'").await;
    assert!(shopper.get("/wallet/entries").await.items().is_empty());
    let ticket = shopper.post(&format!("/drops/{draw}/tickets"), json!({})).await.expect(201).json;
    shopper.post(&format!("/drops/{draw}/entries"), ticket).await.expect(201);
    // The turned-back clock was the seeding's alone.
    app.shop().await.publish(json!({})).await.grab(&shopper).await.expect(201);
    let newest = "SELECT TIMESTAMPDIFF(HOUR, MAX(created_at), UTC_TIMESTAMP()) FROM shops";
    assert_eq!(app.count(newest).await, 0);

    let app = app.with_workers();
    let unended = "SELECT COUNT(*) FROM flash_sales WHERE state = 'published'";
    eventually("the past sales have ended", async || app.count(unended).await == 1).await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_interrupted_seeding_is_finished_by_the_next_and_makes_nothing_twice() {
    let app = App::start().await;
    let is_under_way = async || app.count("SELECT COUNT(*) FROM orders").await > 0;
    tokio::select! {
        biased;
        () = eventually("the first sale has an order", is_under_way) => {}
        outcome = app.engine.seed_demo() => drop(outcome.unwrap()),
    }
    for _ in 0..2 {
        app.engine.seed_demo().await.unwrap();
        assert_eq!(app.count(OFFERS).await, OFFER_COUNT);
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM shops").await, 1);
    app.assert_books_balance().await;
}
