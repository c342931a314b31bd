//! Tests of the grabs that a shop makes for its customers.

use futures_util::future::join_all;
use serde_json::json;

use super::{prove, sorted_gists, wallet};
use crate::support::{Answer, App, DropUnderTest, Shop, in_minutes};

async fn claim(shop: &Shop, reference: &str, drop: &DropUnderTest, holder: &str) -> Answer {
    let body = json!({ "template_id": drop.id, "holder": holder });
    shop.owner.put(&format!("{}/claims/{reference}", shop.path), body).await
}

#[tokio::test]
async fn a_shops_claim_wins_once_for_its_reference_and_is_bound_as_any_grab_is() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let drop = shop.publish(json!({ "stock": 2, "who": "email" })).await;
    let copies = join_all((0..3).map(|_| claim(&shop, "a", &drop, "customer:1"))).await;
    assert_eq!(sorted_gists(&copies), ["200", "200", "201"]);
    assert_eq!(claim(&shop, "a", &drop, "customer:2").await.gist(), "409 conflict");
    assert_eq!(claim(&shop, "b", &drop, "customer:1").await.gist(), "409 limit_reached");
    drop.step("pause").await.expect(200);
    assert_eq!(claim(&shop, "b", &drop, "customer:2").await.gist(), "409 paused");
    drop.step("resume").await.expect(200);
    claim(&shop, "b", &drop, "customer:2").await.expect(201);
    assert_eq!(claim(&shop, "c", &drop, "customer:3").await.gist(), "409 sold_out");
    drop.step("end").await.expect(200);
    assert_eq!(claim(&shop, "c", &drop, "customer:3").await.gist(), "409 closed");
    assert_eq!(claim(&shop, "a", &drop, "customer:1").await.expect(200).json, copies[0].json);

    for (fields, gist) in [
        (json!({ "opens_at": in_minutes(60) }), "409 not_open"),
        (json!({ "allocation": "draw", "closes_at": in_minutes(60) }), "409 conflict"),
    ] {
        assert_eq!(claim(&shop, "d", &shop.publish(fields).await, "customer:1").await.gist(), gist);
    }
    let two = [shop.publish(json!({})).await, shop.publish(json!({})).await];
    let answers = join_all(two.iter().map(|drop| claim(&shop, "e", drop, "customer:1"))).await;
    assert_eq!(sorted_gists(&answers), ["201", "409 conflict"]);
    let foreign = other.publish(json!({})).await;
    claim(&shop, "f", &foreign, "customer:1").await.expect(404);
    claim(&other, "a", &foreign, "customer:1").await.expect(201);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_shops_claim_counts_by_mailbox_and_keeps_to_the_member_list() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let (first, second) = (shop.publish(json!({})).await, shop.publish(json!({})).await);
    let holders = [1, 2, 3].map(|tag| format!("email:kai+{tag}@example.com"));
    let references = ["a", "b", "c"].into_iter().zip(&holders);
    let answers = join_all(references.map(|(name, to)| claim(&shop, name, &first, to))).await;
    assert_eq!(sorted_gists(&answers), ["201", "409 limit_reached", "409 limit_reached"]);
    let kai = prove(&app, &app.visitor(), "email:kai@example.com").await;
    assert_eq!(first.grab(&kai).await.gist(), "409 limit_reached");
    assert!(wallet(&kai).await.is_empty());
    second.grab(&kai).await.expect(201);
    let again = claim(&shop, "d", &second, "email:kai+4@example.com").await;
    assert_eq!(again.gist(), "409 limit_reached");

    let lists = format!("{}/member-lists", shop.path);
    let list = shop.owner.post(&lists, json!({ "name": "Gold" })).await.expect(201).field("id");
    let member = format!("{lists}/{list}/members/email:kai@example.com");
    assert!(shop.owner.put(&member, json!({})).await.status < 300);
    let gold = shop.publish(json!({ "who": "members", "member_list_id": list })).await;
    assert_eq!(claim(&shop, "e", &gold, &holders[0]).await.expect(403).field("needs"), "members");
    let won = claim(&shop, "e", &gold, "email:kai@example.com").await.expect(201).field("code");
    assert_eq!(wallet(&kai).await[0], won);
    app.assert_books_balance().await;
}
