//! Tests of the filters' values, and of paging under them.

use serde_json::json;

use super::{expire, ids};
use crate::support::{App, Checkout, DropUnderTest, cart, eventually, in_minutes};

const NONE: [&str; 0] = [];

#[tokio::test]
async fn lists_filter_by_status_and_keep_to_their_shop_and_their_order() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (late, since) = (app.node(-60).await, in_minutes(-2));
    app.shop().await.coupon(json!({})).await;
    let (draft, template) =
        (shop.draft(json!({})).await, shop.publish(json!({ "stock": 20_000 })).await);
    let unused = template.give("customer:1").await.expect(201).field("id");
    assert_eq!(app.count("SELECT COUNT(*) FROM changes").await, 0, "issuing records nothing");
    let giver = DropUnderTest { owner: shop.owner.at(&late.url), ..template.clone() };
    let revoked = giver.give("customer:2").await.expect(201).field("id");
    let held = giver.give("customer:3").await.expect(201);
    let holder = Checkout { client: checkout.client.at(&late.url), shop: shop.path.clone() };
    let redemption =
        holder.hold("1", cart(&[&held.field("code")], &[1000])).await.expect(201).field("id");
    let held = held.field("id");

    // A coupon that changes between two pages keeps its place.
    let first =
        shop.owner.get(&format!("{}/coupons?updated_since={since}&limit=2", shop.path)).await;
    assert_eq!(json!([first.items()[0]["id"], first.items()[1]["id"]]), json!([unused, held]));
    shop.owner
        .post(&format!("{}/coupons/{revoked}/revoke", shop.path), json!({}))
        .await
        .expect(200);
    let rest = format!("{}/coupons?updated_since={since}&after={}", shop.path, first.field("next"));
    assert_eq!(
        json!(Vec::from_iter(shop.owner.get(&rest).await.items().iter().map(|it| &it["id"]))),
        json!([revoked])
    );
    let damage = "UPDATE changes SET changed_at = changed_at - INTERVAL 1 DAY";
    app.assert_audit_names(&[(damage, "missing from the changes")]).await;

    let sale = shop.sale(&[("A", 1, 1)], json!({})).await;
    let list = template.send("ana@example.com", &[("send_at", in_minutes(60).as_str())]).await;
    let last = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    for (query, id) in [
        ("coupons?status=unused", unused.clone()),
        ("coupons?status=held", held),
        ("coupons?status=revoked&holder=customer:2", revoked.clone()),
        ("templates?status=draft&q=LUN", draft.id),
        ("templates?status=published&updated_since=1970-01-01T00:00:00Z", template.id.clone()),
        ("flash-sales?status=published&updated_since=2020-01-01T08:00:00+08:00", last(&sale.path)),
        ("distributions?status=scheduled&updated_since=2020-01-01", last(&list.path)),
    ] {
        assert_eq!(ids(&shop, query).await, [id], "{query}");
    }
    for query in [
        "coupons?status=used&holder=customer:2",
        "flash-sales?status=draft",
        "distributions?status=running",
    ] {
        assert_eq!(ids(&shop, query).await, NONE, "{query}");
    }
    for list in ["coupons", "redemptions", "orders", "templates", "flash-sales", "distributions"] {
        for field in ["status", "updated_since"] {
            let answer = shop.owner.get(&format!("{}/{list}?{field}=lately", shop.path)).await;
            assert_eq!(answer.gist(), format!("422 invalid {field}"), "{list}");
        }
    }

    // An old coupon's expiry is found though no worker has seen it.
    let expired = giver.give("customer:4").await.expect(201).field("id");
    app.sql(&format!("DELETE FROM changes WHERE id = {expired}; {}", expire(&expired))).await;
    let query = format!("coupons?status=expired&updated_since={since}");
    eventually("it has expired", async || ids(&shop, &query).await == [expired.as_str()]).await;

    // A page that has tested its fill is empty, and the next goes on from there.
    let app = app.with_workers();
    shop.owner
        .post(&format!("{}/codes", template.path), json!({ "count": 10_000 }))
        .await
        .expect(202);
    eventually("the codes were made", async || {
        ids(&shop, "distributions?status=done").await.len() == 1
    })
    .await;
    app.sql(&format!(
        "INSERT INTO changes SELECT {redemption} + ROW_NUMBER() OVER (), {}, 'redemptions', UTC_TIMESTAMP(3) \
         FROM coupons LIMIT 1000",
        last(&shop.path)
    ))
    .await;
    for (query, id) in [
        ("coupons?status=revoked".to_owned(), revoked),
        (format!("redemptions?updated_since={since}"), redemption),
    ] {
        let page = shop.owner.get(&format!("{}/{query}", shop.path)).await;
        assert!(page.items().is_empty() && page.json["next"].is_string(), "{query}");
        assert_eq!(ids(&shop, &query).await, [id]);
    }
}
