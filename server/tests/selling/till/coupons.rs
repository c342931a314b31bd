//! Tests of what the till asks for a coupon, and of redeeming and undoing it.

use serde_json::json;

use crate::support::{Answer, App, Client, Shop, cart};

async fn post(cashier: &Client, shop: &Shop, fields: &[(&str, &str)]) -> Answer {
    cashier.submit(&format!("{}/till", shop.path), fields).await
}

async fn redeem(cashier: &Client, shop: &Shop, code: &str, once: &str) -> Answer {
    post(cashier, shop, &[("step", "redeem"), ("code", code), ("bill", "10"), ("once", once)]).await
}

#[tokio::test]
async fn the_till_asks_only_for_what_a_coupon_needs_and_shows_the_charge() {
    let app = App::start().await;
    let shop = app.shop().await;
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await;
    let (free, half) =
        (json!({ "kind": "free_item" }), json!({ "kind": "percent", "percent": 50 }));
    shop.publish(json!({ "public_code": "HELLO" })).await;
    for (code, answers, shown) in [
        (shop.coupon(json!({})).await, &[("bill", "12,50")][..], "$9.50"),
        (shop.coupon(json!({ "discount": free })).await, &[("bill", "")], "Free item"),
        (
            shop.coupon(json!({ "discount": free, "min_spend": 500 })).await,
            &[("bill", "4.25")],
            "Spend $0.75 more",
        ),
        (
            shop.coupon(json!({ "discount": half, "skus": ["A"] })).await,
            &[("eligible", "4"), ("bill", "$10")],
            "$8.00",
        ),
        (
            shop.coupon(json!({ "skus": ["A"] })).await,
            &[("eligible", "4"), ("bill", "3")],
            "can’t be less",
        ),
        (
            shop.coupon(json!({ "holder_only": true })).await,
            &[("bill", "5"), ("holder", "ben@example.com")],
            "another customer",
        ),
        (shop.coupon(json!({ "applies_to": "shipping" })).await, &[], "only online"),
        ("hello".into(), &[("bill", "5"), ("holder", "212-736-5000")], "$2.00"),
    ] {
        let page = post(&cashier, &shop, &[("code", &code)]).await.text;
        let asked: Vec<&str> = ["eligible", "bill", "holder"]
            .into_iter()
            .filter(|name| page.contains(&format!("for=\"{name}\"")))
            .collect();
        assert_eq!(asked, Vec::from_iter(answers.iter().map(|(name, _)| *name)), "{shown}");
        let page =
            post(&cashier, &shop, &[&[("step", "charge"), ("code", &code)], answers].concat())
                .await
                .text;
        assert!(page.contains(shown), "{shown}: {page}");
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM redemptions").await, 0);
}

#[tokio::test]
async fn a_retry_succeeds_a_second_try_says_who_used_it_and_undo_always_restores() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (north, _) = (shop.branch("North").await, shop.branch("South").await);
    let cashier = shop.hire(&app, json!({ "role": "cashier", "branch": "North" })).await;
    let elsewhere = shop.hire(&app, json!({ "role": "cashier", "branch": "South" })).await;
    let code = shop.coupon(json!({ "restore_on_refund": false, "branches": [north] })).await;
    let claiming_north =
        [("step", "redeem"), ("code", &code), ("bill", "10"), ("once", "0"), ("branch", "North")];
    assert!(
        post(&elsewhere, &shop, &claiming_north).await.expect(409).text.contains("at this branch")
    );

    let receipt =
        redeem(&cashier, &shop, &code, "1").await.expect(303).header("location").to_owned();
    assert_eq!(redeem(&cashier, &shop, &code, "1").await.header("location"), receipt);
    let second = redeem(&cashier, &shop, &code, "2").await.expect(409).text;
    for fact in ["already used", "Till · North", &cashier.get("/account").await.field("username")]
    {
        assert!(second.contains(fact), "{fact}: {second}");
    }

    elsewhere.submit(&receipt, &[]).await.expect(403);
    app.expire(&code).await;
    cashier.submit(&receipt, &[]).await.expect(303);
    let again = redeem(&cashier, &shop, &code, "3").await.expect(303).header("location").to_owned();
    cashier.submit(&receipt, &[]).await.expect(303);
    assert_eq!(shop.status_of(&code).await, "used");
    app.sql("UPDATE redemptions SET confirmed_at = confirmed_at - INTERVAL 10 MINUTE").await;
    assert!(cashier.submit(&again, &[]).await.expect(409).text.contains("too late"));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_online_order_cannot_be_undone_at_the_till() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let code = shop.coupon(json!({})).await;
    let id = checkout.buy("1", cart(&[&code], &[1000])).await.field("id");
    let page = post(&shop.owner, &shop, &[("code", &code)]).await.expect(409).text;
    assert!(page.contains("Online") && !page.contains("Undo"));
    shop.owner.submit(&format!("{}/till/{id}", shop.path), &[]).await.expect(409);
}

#[tokio::test]
async fn a_guessing_cashier_blocks_no_other_till_and_no_real_coupon() {
    let app = App::start().await;
    let shop = app.shop().await;
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await;
    shop.publish(json!({ "public_code": "HELLO" })).await;
    for n in 0..20 {
        post(&cashier, &shop, &[("code", &format!("GUESS{n}"))]).await.expect(404);
    }
    post(&cashier, &shop, &[("code", "HELLO")]).await.expect(429);
    post(&shop.owner, &shop, &[("code", "HELLO")]).await.expect(200);
    redeem(&cashier, &shop, &shop.coupon(json!({})).await, "1").await.expect(303);
}
