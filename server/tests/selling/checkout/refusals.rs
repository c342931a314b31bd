//! Tests of the reasons for which a checkout refuses a code or a cart.

use jiff::{Timestamp, ToSpan};
use serde_json::json;

use crate::support::{App, cart, in_minutes};

#[tokio::test]
async fn each_refusal_says_why_and_names_its_code() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (north, _south) = (shop.branch("North").await, shop.branch("South").await);
    let now = Timestamp::now().in_tz("America/New_York").unwrap();
    let later = |hours: i64| now.checked_add(hours.hours()).unwrap();
    let other_hours = json!({ "from": later(3).strftime("%H:%M").to_string(), "until": later(5).strftime("%H:%M").to_string() });
    let other_day = later(72).strftime("%a").to_string().to_lowercase();
    for (template, extra, expected) in [
        (json!({ "valid_from": in_minutes(60) }), json!({}), "409 not_valid_now"),
        (json!({ "hours": other_hours }), json!({}), "409 not_valid_now"),
        (json!({ "weekdays": [other_day] }), json!({}), "409 not_valid_now"),
        (json!({ "skus": ["a"] }), json!({}), "409 not_applicable"),
        (json!({ "branches": [north] }), json!({}), "409 wrong_branch branch"),
        (json!({ "branches": [north] }), json!({ "branch": "South" }), "409 wrong_branch"),
        (json!({ "branches": [north] }), json!({ "branch": "north" }), "200"),
        (json!({ "branches": [north] }), json!({ "branch": north }), "200"),
        (json!({ "holder_only": true }), json!({}), "409 wrong_holder holder"),
        (
            json!({ "holder_only": true }),
            json!({ "holder": "email:ben@example.com" }),
            "409 wrong_holder",
        ),
        (json!({ "holder_only": true }), json!({ "holder": "email:ANA@example.com" }), "200"),
        (json!({}), json!({ "holder": "email:ben@example.com" }), "200"),
    ] {
        let code = shop.coupon(template.clone()).await;
        let mut cart = cart(&[&code], &[1000]);
        cart.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        let answer = checkout.quote(cart).await;
        assert_eq!(answer.gist(), expected, "{template} {extra}");
        assert!(answer.status == 200 || answer.field("coupon_code") == code);
    }

    let (lone, stackable) =
        (shop.coupon(json!({})).await, shop.coupon(json!({ "stackable": true })).await);
    let stacked = checkout.quote(cart(&[&stackable, &lone], &[1000])).await;
    assert_eq!(
        (stacked.gist(), stacked.field("coupon_code")),
        ("409 not_stackable".into(), lone.clone())
    );
    app.expire(&lone).await;
    assert_eq!(checkout.quote(cart(&[&lone], &[1000])).await.gist(), "409 coupon_expired");
    let foreign = app.shop().await.coupon(json!({})).await;
    assert_eq!(checkout.hold("1", cart(&[&foreign], &[1000])).await.gist(), "404 unknown_code");
}

#[tokio::test]
async fn a_holder_may_be_named_by_their_account_or_its_verified_address() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let code =
        shop.publish(json!({ "holder_only": true })).await.grab(&shop.owner).await.field("code");
    let mut cart = cart(&[&code], &[1000]);
    cart["holder"] = format!("email:{}", shop.owner.get("/account").await.field("email")).into();
    checkout.quote(cart).await.expect(200);
}

#[tokio::test]
async fn a_bad_cart_names_its_field_and_the_largest_good_one_is_held() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.branch("North").await;
    for (pointer, value, field) in [
        ("/lines", json!([]), "lines"),
        ("/lines/1/id", json!("a"), "lines[1].id"),
        ("/lines/0/quantity", json!(0), "lines[0].quantity"),
        ("/lines/0/quantity", json!(1.5), "lines[0].quantity"),
        ("/lines/1/unit_price", json!(-1), "lines[1].unit_price"),
        ("/lines/1/unit_price", json!(i64::MAX), "lines[1].unit_price"),
        ("/lines/1/unit_price", json!(1_000_000_000_000_i64), "lines"),
        ("/codes", json!(vec!["X"; 21]), "codes"),
        ("/hold_seconds", json!(0), "hold_seconds"),
        ("/hold_seconds", json!(604_801), "hold_seconds"),
        ("/branch", json!("Nort"), "branch"),
    ] {
        let mut cart = cart(&[], &[100, 100]);
        (cart["hold_seconds"], cart["branch"]) = (json!(60), json!(null));
        *cart.pointer_mut(pointer).unwrap() = value;
        assert_eq!(checkout.hold("1", cart).await.gist(), format!("422 invalid {field}"));
    }
    let line = |n: u32| json!({ "id": format!("{n:'>128}"), "sku": "\\".repeat(64), "quantity": 1_000_000, "unit_price": 1000 });
    let code = shop.coupon(json!({ "discount": { "kind": "percent", "percent": 33.33 } })).await;
    let mut largest = json!({ "codes": [code], "lines": Vec::from_iter((0..1000).map(line)) });
    assert_eq!(checkout.buy("1", largest.clone()).await.number("discount"), 333_300_000_000);
    largest["lines"].as_array_mut().unwrap().push(line(1000));
    assert_eq!(checkout.quote(largest).await.gist(), "422 invalid lines");
    app.assert_books_balance().await;
}
