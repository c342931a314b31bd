//! Tests that the reconciler finds and repairs drift between MySQL and the caches.

use dibs_engine::ops::reconciler;
use serde_json::json;

use crate::support::{App, eventually};

async fn repairs(app: &App, kind: &str) -> i64 {
    let sum = "SELECT CAST(COALESCE(SUM(repairs), 0) AS SIGNED) FROM drift";
    app.count(&format!("{sum} WHERE kind = '{kind}'")).await
}

#[tokio::test]
async fn a_gate_that_stays_wrong_is_repaired_and_one_that_moves_is_left() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (drop, sale) = (shop.publish(json!({})).await, shop.sale(&[("A", 7, 1)], json!({})).await);
    drop.grab(&ana).await.expect(201);
    sale.buy(&ana, 0, 1).await.expect(201);
    let lines = json!({ "lines": [{ "sku": "A", "quantity": 2 }] });
    shop.owner.put(&format!("{}/deductions/1", shop.path), lines).await.expect(201);
    let [of_drop, of_offer] = [&drop.id, &sale.offers[0]].map(|id| format!("~gate:{{{id}}}:stock"));
    let shelf = format!("~gate:{{{}}}:products", shop.path.trim_start_matches("/shops/"));
    let round = async || {
        reconciler::gates(&app.engine.ops).await.unwrap();
        let stalls: [i64; 2] = app.redis(&["MGET", &of_drop, &of_offer]).await;
        (stalls, app.redis::<i64>(&["HGET", &shelf, "A"]).await, repairs(&app, "gate").await)
    };
    assert_eq!([round().await, round().await], [([9, 6], 8, 0); 2]);

    app.sql(&format!("UPDATE stock SET total = 50 WHERE id = {}", drop.id)).await;
    app.redis::<()>(&["HSET", &shelf, "A", "0"]).await;
    app.redis::<()>(&["DECR", &of_offer]).await;
    assert_eq!(round().await, ([9, 5], 0, 0));
    app.redis::<()>(&["DECR", &of_offer]).await;
    assert_eq!(round().await, ([49, 4], 8, 2));
    assert_eq!(round().await, ([49, 6], 8, 3));
    assert!(app.redis::<i64>(&["TTL", &of_drop]).await > 0);
}

#[tokio::test]
async fn a_template_or_a_sale_changed_by_hand_is_found_in_the_cache() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, sale) = (shop.publish(json!({})).await, shop.sale(&[("A", 7, 1)], json!({})).await);
    let pages = [format!("/drops/{}", drop.id), format!("/offers/{}", sale.offers[0])];
    let all_show = async |name: &str| {
        let (drop, offer) =
            (app.visitor().page(&pages[0]).await, app.visitor().page(&pages[1]).await);
        drop.text.contains(name) && offer.text.contains(name)
    };
    all_show("").await;
    reconciler::caches(&app.engine.ops).await.unwrap();
    assert_eq!(repairs(&app, "cache").await, 0);

    // This is retried because a cache entry can expire before the reconciler reaches it.
    eventually("both were repaired in one round", async || {
        all_show("").await;
        let name = format!("Name {}", rand::random::<u32>());
        app.sql(&format!("DELETE FROM drift; UPDATE templates SET name = '{name}'; UPDATE flash_sales SET name = '{name}'")).await;
        reconciler::caches(&app.engine.ops).await.unwrap();
        repairs(&app, "cache").await == 2 && all_show(&name).await
    })
    .await;
}

#[tokio::test]
async fn a_session_deleted_by_hand_ends_on_every_node_and_one_that_signed_out_is_no_drift() {
    let app = App::start().await;
    let (other, [ana, bo, cy]) = (app.node(0).await, app.people().await);
    for person in [&ana, &bo, &cy, &ana.at(&other.url)] {
        assert!(person.is_signed_in().await);
    }
    let id = ana.get("/account").await.field("id");
    app.sql(&format!("DELETE FROM sessions WHERE account_id = {id}")).await;
    bo.at(&other.url).delete("/session").await.expect(204);
    reconciler::caches(&app.engine.ops).await.unwrap();
    assert_eq!((ana.is_signed_in().await, cy.is_signed_in().await), (false, true));
    assert_eq!(repairs(&app, "session").await, 1);
    eventually("the other node knows", async || !ana.at(&other.url).is_signed_in().await).await;
}

#[tokio::test]
async fn a_node_that_cannot_read_the_revocations_believes_no_cached_session() {
    let app = App::start().await;
    let [ana, bo] = app.people().await;
    assert!(ana.is_signed_in().await && bo.is_signed_in().await);
    let id = ana.get("/account").await.field("id");
    app.sql(&format!(
        "DROP TABLE session_revocations; DELETE FROM sessions WHERE account_id = {id}"
    ))
    .await;
    eventually("the session stopped working", async || !ana.is_signed_in().await).await;
    assert!(bo.is_signed_in().await);
}
