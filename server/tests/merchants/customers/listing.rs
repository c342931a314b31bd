//! Who is listed as a customer, and what a shop may see of them.

use serde_json::json;

use crate::support::{App, Shop, cart};

/// Returns the holders on all pages of the list.
async fn listed(shop: &Shop, limit: u32) -> Vec<String> {
    let (mut holders, mut after) = (Vec::new(), String::new());
    loop {
        let path = format!("{}/customers?limit={limit}&after={after}", shop.path);
        let page = shop.owner.get(&path).await.expect(200);
        holders.extend(page.items().iter().map(|it| it["holder"].as_str().unwrap().to_owned()));
        let Some(next) = page.json["next"].as_str() else { return holders };
        after = next.to_owned();
    }
}

#[tokio::test]
async fn each_customer_is_listed_once_by_their_latest_coupon_use_or_order() {
    let (app, shop, checkout) = App::with_checkout().await;
    let page = shop.owner.page(&format!("{}/customers", shop.path)).await.expect(200);
    assert!(page.text.contains("will show up here"));
    let drop = shop.publish(json!({ "per_person": 2 })).await;
    let first = drop.give("customer:1").await.field("code");
    for holder in ["customer:2", "customer:3", "customer:2"] {
        drop.give(holder).await.expect(201);
    }
    let order = shop.sale(&[("A", 1, 1)], json!({})).await.buy(&app.shopper().await, 0, 1).await;
    checkout.buy("web-1", cart(&[&first], &[1_000])).await;
    app.shop().await.publish(json!({})).await.give("customer:3").await.expect(201);

    let buyer = order.field("buyer");
    for limit in [1, 3, 100] {
        assert_eq!(
            listed(&shop, limit).await,
            ["customer:1", buyer.as_str(), "customer:2", "customer:3"]
        );
    }
    let all = shop.owner.get(&format!("{}/customers", shop.path)).await.items();
    let counts = all.iter().map(|it| format!("{} {} {}", it["coupons"], it["uses"], it["orders"]));
    assert_eq!(Vec::from_iter(counts), ["1 1 0", "0 0 1", "2 0 0", "1 0 0"]);
}

#[tokio::test]
async fn a_long_list_loses_nobody_and_flyer_codes_hide_nobody() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let template = shop.publish(json!({ "stock": 3_000, "audience": "private" })).await;
    let rows = Vec::from_iter((0..250).map(|number| format!("p{number}@x.example")));
    template.send(rows.join("\n"), &[]).await.outcome().await;
    shop.owner.post(&format!("{}/codes", template.path), json!({ "count": 2_500 })).await;
    app.finish_jobs().await;

    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 2_750);
    let expected = Vec::from_iter(rows.iter().rev().map(|address| format!("email:{address}")));
    assert_eq!(listed(&shop, 60).await, expected);
    assert_eq!(shop.owner.get(&format!("{}/customers?limit=5", shop.path)).await.items().len(), 5);
}

#[tokio::test]
async fn a_shop_learns_nothing_of_a_stranger_nor_the_address_of_an_account() {
    let app = App::start().await;
    let (shop, other, [ana, stranger]) = (app.shop().await, app.shop().await, app.people().await);
    let own = shop.publish(json!({})).await.grab(&ana).await.field("holder");
    let elsewhere = other.publish(json!({})).await.grab(&stranger).await;
    let (address, holder) = (app.email_of(&ana).await, elsewhere.field("holder"));
    let page = async |path: String| shop.owner.page(&format!("{}/{path}", shop.path)).await;

    assert!(!page(format!("customer?holder={own}")).await.expect(200).text.contains(&address));
    for hidden in [holder, format!("email:{address}"), "nonsense".into()] {
        page(format!("customer?holder={hidden}")).await.expect(404);
    }
    page(format!("coupons/{}", elsewhere.field("code"))).await.expect(404);
    let search =
        async |q: &str| shop.owner.get(&format!("{}/customers?q={q}", shop.path)).await.items();
    assert_eq!(search("shopper-").await.len(), 1);
    assert!(search(&address).await.is_empty());
}

#[tokio::test]
async fn revoking_returns_to_the_customer_and_a_used_coupon_says_why_not() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let drop = shop.publish(json!({ "per_person": 2 })).await;
    let (unused, used) = (drop.give("customer:a/b").await, drop.give("customer:a/b").await);
    checkout.buy("web-1", cart(&[&used.field("code")], &[1_000])).await;
    let revoke = async |id: String| {
        let fields = [("id", id.as_str()), ("q", ""), ("holder", "customer:a/b")];
        shop.owner.submit(&format!("{}/coupons", shop.path), &fields).await
    };
    let done = revoke(unused.field("id")).await.expect(303);
    let page = shop.owner.page(done.header("location")).await.expect(200).text;
    assert!(page.contains("a/b") && page.contains("back in stock"));
    let refused = revoke(used.field("id")).await.expect(409).text;
    assert!(refused.contains("a/b") && refused.contains("role=\"alert\""));
}
