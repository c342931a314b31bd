//! Tests of how a coupon's code leads to it: under each key, and only if it is that coupon's own.

use dibs_engine::coupons::start_new_code_key;
use serde_json::json;

use crate::support::{App, cart};

#[tokio::test]
async fn a_new_key_makes_the_next_codes_on_every_node_and_the_old_one_still_finds_its_own() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (visitor, before) = (app.node(0).await.visitor(), shop.coupon(json!({})).await);
    start_new_code_key(&app.options.database).await.unwrap();
    let after = shop.coupon(json!({})).await;
    let status = async |code: &str| visitor.page(&format!("/c/{code}")).await.status;
    assert_eq!([status(&before).await, status(&after).await], [200, 200]);
    for code in [&before, &after] {
        checkout.buy(code, cart(&[code], &[900])).await;
        assert_eq!(shop.status_of(code).await, "used");
    }
    app.assert_books_balance().await;

    app.sql("DELETE FROM settings WHERE name = 'code_key:000001'").await;
    assert_eq!([status(&before).await, status(&after).await], [404, 200]);
    let mismatches = app.mismatches().await;
    assert!(matches!(&mismatches[..], [one] if one.contains("does not lead")), "{mismatches:?}");
}

#[tokio::test]
async fn a_code_that_leads_to_a_coupon_with_another_code_finds_nothing() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (derived, random) = (shop.coupon(json!({})).await, "34679ACDEFGHJKM");
    // The coupon is now as release 1 would have stored it.
    app.sql(&format!(
        "UPDATE coupons SET code = '{random}'; INSERT INTO random_codes SELECT code, id FROM coupons"
    ))
    .await;
    for (code, status, found) in [(&*derived, 404, 0), (random, 200, 1)] {
        app.visitor().page(&format!("/c/{code}")).await.expect(status);
        let listed = shop.owner.get(&format!("{}/coupons?code={code}", shop.path)).await;
        assert_eq!(listed.items().len(), found);
        let quotes = format!("{}/quotes", shop.path);
        checkout.client.post(&quotes, cart(&[code], &[900])).await.expect(status);
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_codes_of_one_batch_show_no_order() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "stock": 1_000 })).await;
    shop.owner.post(&format!("{}/codes", drop.path), json!({ "count": 1_000 })).await.expect(202);
    app.finish_jobs().await;
    // Their ids differ only in the last digits. The chance that some letter is missing from some
    // place in a thousand random codes is below one in 10^16.
    for place in 1..=15 {
        let letters = format!("SELECT COUNT(DISTINCT SUBSTRING(code, {place}, 1)) FROM coupons");
        assert_eq!(app.count(&letters).await, 23, "place {place}");
    }
}
