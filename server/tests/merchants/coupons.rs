//! Tests of issuing one coupon, generating codes, and finding and revoking coupons.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{App, Sent, cart, eventually};

#[tokio::test]
async fn a_coupon_is_issued_once_for_its_reference_whatever_happens_since() {
    let (app, shop, _) = App::with_checkout().await;
    let template = shop.draft(json!({ "stock": 2, "audience": "private" })).await;
    assert_eq!(template.give_as("new-1", "customer:1").await.gist(), "409 conflict template_id");
    template.step("publish").await.expect(200);
    let first = template.give_as("new-1", "customer:1").await.expect(201);
    assert_eq!(template.give_as("new-1", "customer:2").await.gist(), "409 conflict");
    assert_eq!(template.give("customer:1").await.gist(), "409 limit_reached");
    let username = shop.owner.get("/account").await.field("username");
    template.give(&format!("username:{username}")).await.expect(201);
    assert_eq!(shop.owner.get("/wallet").await.items().len(), 1);
    assert_eq!(template.give("customer:3").await.gist(), "409 sold_out");
    template.step("end").await.expect(200);
    assert_eq!(template.give("customer:3").await.gist(), "409 closed template_id");
    assert_eq!(template.give_as("new-1", "customer:1").await.expect(200).json, first.json);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn revoking_gives_back_the_stock_and_the_allowance_unless_an_order_has_it() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (drop, ana) = (shop.publish(json!({ "stock": 1 })).await, app.shopper().await);
    let won = drop.grab(&ana).await.expect(201);
    let revoke = async |id: String| {
        shop.owner.post(&format!("{}/coupons/{id}/revoke", shop.path), json!({})).await
    };
    checkout.hold("1", cart(&[&won.field("code")], &[1000])).await.expect(201);
    assert_eq!(revoke(won.field("id")).await.gist(), "409 coupon_held");
    app.age_holds(900).await;
    for _twice in 0..2 {
        assert_eq!(revoke(won.field("id")).await.field("status"), "revoked");
    }
    assert_eq!(ana.get("/wallet").await.items()[0]["status"], "revoked");
    assert_eq!(
        checkout.hold("1", cart(&[&won.field("code")], &[1000])).await.gist(),
        "409 coupon_revoked"
    );
    checkout.end("1", "release").await.expect(200);

    let again = drop.grab(&ana).await.expect(201);
    checkout.buy("2", cart(&[&again.field("code")], &[1000])).await;
    assert_eq!(revoke(again.field("id")).await.gist(), "409 coupon_used");
    let rival = app.shop().await;
    rival
        .owner
        .post(&format!("{}/coupons/{}/revoke", rival.path, again.field("id")), json!({}))
        .await
        .expect(404);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn coupons_are_found_by_holder_by_code_or_all_in_order_and_only_in_their_shop() {
    let (app, shop, checkout) = App::with_checkout().await;
    let mut templates = Vec::new();
    for _ in 0..4 {
        templates.push(shop.publish(json!({ "per_person": 9 })).await);
    }
    let mut codes = Vec::new();
    for index in [0, 1, 1, 2, 0, 3, 3, 3, 1] {
        codes.insert(
            0,
            templates[index]
                .give(["phone:212 736 5000", "customer:7"][index % 2])
                .await
                .field("code"),
        );
    }
    let foreign = app.shop().await.publish(json!({})).await.give("customer:7").await.field("code");
    let find =
        async |query: &str| checkout.client.get(&format!("{}/coupons?{query}", shop.path)).await;
    for (query, count) in [
        ("holder=customer:7", 6),
        ("holder=phone:+12127365000", 3),
        (&format!("code={}", codes[0]), 1),
        (&format!("code={foreign}"), 0),
    ] {
        assert_eq!(find(query).await.items().len(), count, "{query}");
    }
    assert_eq!(find("").await.gist(), "403 forbidden");

    let (mut listed, mut after) = (Vec::new(), Some(String::new()));
    while let Some(key) = after {
        let page = shop.owner.get(&format!("{}/coupons?limit=2&after={key}", shop.path)).await;
        listed
            .extend(page.items().iter().map(|coupon| coupon["code"].as_str().unwrap().to_owned()));
        after = page.json["next"].as_str().map(str::to_owned);
    }
    assert_eq!(listed, codes);
    let page = shop.owner.page(&format!("{}/coupons?q=(212)736-5000", shop.path)).await;
    assert!(page.text.contains("+12127365000"));
    assert_eq!(page.text.matches("class=\"code\"").count(), 3);
}

#[tokio::test]
async fn generated_codes_are_spent_once_each_and_the_unused_ones_can_be_recalled() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (app, template) =
        (app.with_workers(), shop.draft(json!({ "stock": 2500, "audience": "private" })).await);
    let generate = async |count: u32, key: &str| {
        shop.owner
            .post_once(&format!("{}/codes", template.path), key, json!({ "count": count }))
            .await
    };
    assert_eq!(generate(1_000_001, "k").await.gist(), "422 invalid count");
    assert_eq!(generate(2501, "k").await.gist(), "409 sold_out count");
    let id = generate(2100, "k").await.expect(202).field("id");
    let made =
        Sent { owner: shop.owner.clone(), path: format!("{}/distributions/{id}", shop.path) };
    assert_eq!(made.outcome().await, "done: 2100 + 0 of 2100");
    assert_eq!(generate(2100, "k").await.field("id"), id);

    let rows = made.workbook("issued.xlsx", "en").await;
    assert_eq!(rows[0], ["Code", "Private link", "Status", "Expires", "Offer"]);
    assert_eq!(rows[1][4], "$3 off");
    assert_eq!(rows[1..].iter().map(|row| &row[0]).collect::<HashSet<_>>().len(), 2100);
    checkout.buy("1", cart(&[&rows[1][0]], &[1000])).await;
    assert_eq!(checkout.quote(cart(&[&rows[1][1]], &[1000])).await.gist(), "409 coupon_used");
    checkout.hold("2", cart(&[&rows[2100][0]], &[1000])).await.expect(201);
    checkout.hold("3", cart(&[&rows[1200][0]], &[1000])).await.expect(201);
    let bystander = template.give("customer:1").await.field("code");

    shop.owner.post(&format!("{}/revoke", made.path), json!({})).await.expect(200);
    eventually("the recall ended", async || made.now().await["revoking"] == false).await;
    assert_eq!([&made.now().await["revoked"], &template.stored().await["issued"]], [2097, 4]);
    assert_eq!(
        [shop.status_of(&rows[1500][0]).await, shop.status_of(&bystander).await],
        ["revoked", "unused"]
    );
    checkout.end("2", "confirm").await.expect(200);
    checkout.end("3", "release").await.expect(200);
    app.finish_jobs().await;
    assert_eq!(
        [shop.status_of(&rows[2100][0]).await, shop.status_of(&rows[1200][0]).await],
        ["used", "revoked"]
    );
    app.assert_books_balance().await;
}

#[tokio::test]
async fn recalling_a_list_that_is_still_going_out_leaves_no_coupon_and_no_row_unaccounted() {
    let app = App::start().await.with_workers();
    let template = app.shop().await.publish(json!({ "stock": 20_000 })).await;
    let list: String = (0..20_000).map(|n| format!("p{n}@example.com\n")).collect();
    let sent = template.send(list, &[]).await;
    eventually("it began", async || sent.now().await["issued"] != 0).await;
    sent.owner.post(&format!("{}/revoke", sent.path), json!({})).await.expect(200);
    app.finish_jobs().await;
    assert_eq!(sent.now().await["revoked"], sent.now().await["issued"]);
    assert_eq!(template.stored().await["issued"], 0);
    app.assert_books_balance().await;
}
