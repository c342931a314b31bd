//! Tests of holding, confirming and releasing coupons at an online checkout.

use serde_json::json;

use crate::support::{App, cart};

#[tokio::test]
async fn each_state_answers_each_command_as_the_table_says() {
    let (app, shop, checkout) = App::with_checkout().await;
    for (state, command, answer, after, coupon) in [
        ("held", "same", "200", "held", "held"),
        ("held", "other", "200", "held", "held"),
        ("held", "confirm", "200", "confirmed", "used"),
        ("held", "release", "200", "released", "unused"),
        ("confirmed", "same", "200", "confirmed", "used"),
        ("confirmed", "other", "409 conflict", "confirmed", "used"),
        ("confirmed", "confirm", "200", "confirmed", "used"),
        ("confirmed", "release", "409 conflict", "confirmed", "used"),
        ("released", "same", "200", "held", "held"),
        ("released", "confirm", "409 hold_expired", "released", "unused"),
        ("released", "release", "200", "released", "unused"),
        ("expired", "other", "200", "held", "held"),
        ("expired", "confirm", "409 hold_expired", "expired", "unused"),
        ("expired", "release", "200", "expired", "unused"),
    ] {
        let (code, order) = (shop.coupon(json!({})).await, format!("{state}-{command}"));
        checkout.hold(&order, cart(&[&code], &[1000])).await.expect(201);
        match state {
            "confirmed" => drop(checkout.end(&order, "confirm").await.expect(200)),
            "released" => drop(checkout.end(&order, "release").await.expect(200)),
            "expired" => app.age_holds(900).await,
            _ => {}
        }
        assert_eq!(checkout.status(&order).await, state);
        let got = match command {
            "same" => checkout.hold(&order, cart(&[&code], &[1000])).await,
            "other" => checkout.hold(&order, cart(&[&code], &[1000, 500])).await,
            _ => checkout.end(&order, command).await,
        };
        assert_eq!(
            [got.gist(), checkout.status(&order).await, shop.status_of(&code).await],
            [answer, after, coupon],
            "{order}"
        );
        if (command, answer) == ("other", "200") {
            assert_eq!(got.number("total"), 1200);
        }
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM coupon_uses").await, 5);
    assert_eq!(checkout.end("unheard-of", "confirm").await.gist(), "404 not_found");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_hold_keeps_others_out_until_it_is_released_or_lapses() {
    let (app, shop, checkout) = App::with_checkout().await;
    let basket = cart(&[&shop.coupon(json!({})).await], &[1000]);
    checkout.hold("1", basket.clone()).await.expect(201);
    assert_eq!(checkout.hold("2", basket.clone()).await.gist(), "409 coupon_held");
    assert_eq!(checkout.quote(basket.clone()).await.gist(), "409 coupon_held");
    let mut own = basket.clone();
    own["ref"] = "1".into();
    checkout.quote(own).await.expect(200);

    checkout.end("1", "release").await.expect(200);
    checkout.hold("2", basket.clone()).await.expect(201);
    app.age_holds(900).await;
    checkout.hold("3", basket.clone()).await.expect(201);
    // The lapsed order must not free what another now holds.
    checkout.end("2", "release").await.expect(200);
    assert_eq!(checkout.hold("2", basket.clone()).await.gist(), "409 coupon_held");
    checkout.end("3", "confirm").await.expect(200);
    assert_eq!(checkout.hold("4", basket).await.gist(), "409 coupon_used");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_hold_takes_all_its_coupons_or_none_and_a_refusal_keeps_the_old_one() {
    let (app, shop, checkout) = App::with_checkout().await;
    let stackable = || shop.coupon(json!({ "stackable": true }));
    let (kept, free, taken) = (stackable().await, stackable().await, stackable().await);
    checkout.buy("other", cart(&[&taken], &[1000])).await;
    checkout.hold("1", cart(&[&kept], &[1000])).await.expect(201);
    let refused = checkout.hold("1", cart(&[&free, &taken], &[2000])).await;
    assert_eq!((refused.gist(), refused.field("coupon_code")), ("409 coupon_used".into(), taken));
    assert_eq!([shop.status_of(&kept).await, shop.status_of(&free).await], ["held", "unused"]);

    checkout.hold("1", cart(&[&free], &[2000])).await.expect(200);
    assert_eq!([shop.status_of(&kept).await, shop.status_of(&free).await], ["unused", "held"]);
    let confirm = format!("{}/confirm", checkout.path("1"));
    assert_eq!(
        checkout.client.post(&confirm, json!({ "total": 700 })).await.gist(),
        "409 conflict total"
    );
    checkout.client.post(&confirm, json!({ "total": 1700 })).await.expect(200);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_coupon_that_expires_inside_its_hold_still_confirms_but_is_not_renewed() {
    let (app, shop, checkout) = App::with_checkout().await;
    let code = shop.coupon(json!({})).await;
    let first = checkout.hold("1", cart(&[&code], &[1000])).await.expect(201);
    app.expire(&code).await;
    assert_eq!(checkout.hold("1", cart(&[&code], &[1000])).await.expect(200).json, first.json);
    assert_eq!(checkout.hold("1", cart(&[&code], &[2000])).await.gist(), "409 coupon_expired");
    assert_eq!(checkout.end("1", "confirm").await.field("status"), "confirmed");
}

#[tokio::test]
async fn a_release_sent_again_under_its_key_leaves_a_later_hold_alone() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let basket = cart(&[&shop.coupon(json!({})).await], &[1000]);
    let once = async |how: &str| {
        checkout.client.post_once(&format!("{}/{how}", checkout.path("1")), "k", json!({})).await
    };
    assert_eq!(once("confirm").await.gist(), "404 not_found");
    checkout.hold("1", basket.clone()).await.expect(201);
    assert_eq!(once("release").await.field("status"), "released");
    checkout.hold("1", basket).await.expect(200);
    assert_eq!(once("release").await.field("status"), "held");
    assert_eq!(once("confirm").await.gist(), "409 conflict");
}

#[tokio::test]
async fn references_are_taken_exactly_and_belong_to_one_shop() {
    let (app, _shop, checkout) = App::with_checkout().await;
    let long = "%E5%8D%95".repeat(128);
    for order in ["ab", "AB", "ab%20", "a%2Fb%3F%23'", &long] {
        checkout.hold(order, cart(&[], &[100])).await.expect(201);
    }
    assert_eq!(checkout.client.get(&checkout.path("a%2Fb%3F%23'")).await.field("ref"), "a/b?#'");
    assert_eq!(checkout.hold(&(long + "x"), cart(&[], &[100])).await.gist(), "422 invalid ref");
    app.shop().await.checkout().await.hold("ab", cart(&[], &[100])).await.expect(201);
}

#[tokio::test]
async fn a_wallet_follows_its_coupon_through_an_order() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let code = shop.publish(json!({})).await.grab(&shop.owner).await.field("code");
    let shown = async || shop.owner.get("/wallet").await.items()[0]["status"].clone();
    assert_eq!(shown().await, "unused");
    checkout.hold("1", cart(&[&code], &[1000])).await.expect(201);
    assert_eq!(shown().await, "held");
    checkout.end("1", "confirm").await.expect(200);
    assert_eq!(shown().await, "used");
}

#[tokio::test]
async fn a_confirmed_order_can_be_asked_about_after_its_branch_has_closed() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let (branch, mut basket) = (shop.branch("Soho").await, cart(&[], &[1000]));
    basket["branch"] = "Soho".into();
    checkout.buy("1", basket.clone()).await;
    shop.owner
        .patch(&format!("{}/branches/{branch}", shop.path), json!({ "closed": true }))
        .await
        .expect(200);
    checkout.hold("1", basket.clone()).await.expect(200);
    assert_eq!(checkout.hold("2", basket).await.gist(), "422 invalid branch");
}
