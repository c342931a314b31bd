//! The wallet's shelves, and what a coupon's page offers.

use serde_json::json;

use super::text;
use crate::support::{App, in_minutes};

#[tokio::test]
async fn a_coupon_that_is_not_valid_yet_is_listed_apart_from_the_usable_ones() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let later = shop.publish(json!({ "name": "Supper", "valid_from": in_minutes(600) })).await;
    later.grab(&ana).await.expect(201);
    // The second round has more coupons than Redis keeps, so MySQL sorts them.
    let now = shop.publish(json!({ "stock": 201, "per_person": 201 })).await;
    for count in [1, 200] {
        for _ in 0..count {
            now.grab(&ana).await.expect(201);
        }
        let page = text(&ana, "/wallet").await;
        let (usable, upcoming) = page.split_once("wallet-upcoming").unwrap();
        assert!(usable.contains("Lunch") && !usable.contains("Supper"));
        assert!(upcoming.contains("Supper") && !upcoming.contains("Lunch"));
    }
}

#[tokio::test]
async fn a_spent_coupon_has_no_qr_code_and_cannot_be_added_to_a_wallet() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    for change in ["state = 'revoked'", "state = 'used'", "expires_at = issued_at - INTERVAL 1 DAY"]
    {
        let code = shop.coupon(json!({})).await;
        let path = format!("/c/{code}");
        assert!(text(&ana, &path).await.contains("Add to my wallet"));
        app.sql(&format!("UPDATE coupons SET {change} WHERE code = '{code}'")).await;
        let page = text(&ana, &path).await;
        assert!(!page.contains("Add to my wallet") && !page.contains("class=\"qr\""), "{change}");
        assert!(ana.submit(&path, &[]).await.expect(409).text.contains("$3 off"), "{change}");
    }
    assert!(ana.get("/wallet").await.items().is_empty());
}
