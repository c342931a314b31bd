//! Tests of the kinds of discount and of their conditions, through the API.

use serde_json::{Value, json};

use crate::support::{Answer, App, cart};

/// Sums up a quote as its discount, or as its refusal and any shortfall.
fn outcome(answer: &Answer) -> String {
    match answer.status {
        200 => answer.number("discount").to_string(),
        _ => format!("{} {}", answer.field("code"), answer.json["shortfall"]),
    }
}

#[tokio::test]
async fn every_tiers_sets_and_fixed_prices_give_what_shops_expect() {
    let (app, shop, checkout) = App::with_checkout().await;
    let every = json!({ "kind": "every", "spend": 3000, "amount": 500 });
    let tiers = json!({ "kind": "tiers", "tiers": [{ "min_spend": 5000, "amount": 500 }, { "min_spend": 10_000, "percent": 15 }] });
    let second_cup = json!({ "kind": "buy_get", "buy": 1, "get": 1, "percent": 50 });
    let fixed = json!({ "kind": "price", "unit_price": 990, "max_units": 2 });
    for (discount, carts) in [
        (every, [(2999, 1, "below_minimum 1"), (9000, 1, "1500"), (11_999, 1, "1500")]),
        (tiers, [(4000, 1, "below_minimum 1000"), (9999, 1, "500"), (5000, 2, "1500")]),
        (second_cup, [(1800, 1, "below_minimum null"), (1800, 2, "900"), (1800, 3, "900")]),
        (fixed, [(1500, 1, "510"), (1500, 2, "1020"), (1500, 3, "1020")]),
    ] {
        let template = shop.publish(json!({ "discount": discount })).await;
        let coupon = template.give("customer:1").await.expect(201);
        assert_eq!(coupon.field("name"), "Lunch");
        assert_eq!(coupon.json["discount"], template.stored().await["discount"]);
        assert_eq!(coupon.json["discount"]["kind"], discount["kind"]);
        for (price, quantity, expected) in carts {
            let mut cart = cart(&[&coupon.field("code")], &[price]);
            cart["lines"][0]["quantity"] = quantity.into();
            assert_eq!(outcome(&checkout.quote(cart).await), expected, "{discount}");
        }
    }

    let free = json!({ "discount": { "kind": "buy_get", "buy": 1, "get": 1, "percent": 100 } });
    let bought = checkout.buy("1", cart(&[&shop.coupon(free).await], &[3000, 1000])).await;
    let shares = json!([{ "id": "a", "discount": 750 }, { "id": "b", "discount": 250 }]);
    assert_eq!((bought.number("discount"), &bought.json["lines"]), (1000, &shares));
    assert_eq!(checkout.refund("1", "r", &[("a", 1)]).await.number("amount"), 2250);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn tags_first_orders_and_what_a_minimum_counts_decide_what_fits() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let percent = |percent: u32| json!({ "kind": "percent", "percent": percent });
    let free_shipping = |counts: &str| json!({ "discount": percent(100), "applies_to": "shipping", "min_spend": 5000, "min_spend_counts": counts, "stackable": true });
    let shipped = |codes: &[&str], goods: [i64; 2]| -> Value {
        let mut cart = cart(codes, &[goods[0], goods[1], 700]);
        (cart["lines"][1]["tags"], cart["lines"][2]["kind"]) = (json!(["sale"]), "shipping".into());
        cart
    };

    let no_sale = json!({ "discount": percent(10), "except_tags": ["sale"], "stackable": true });
    let (a, b) = (shop.coupon(no_sale).await, shop.coupon(free_shipping("cart")).await);
    assert_eq!(outcome(&checkout.quote(shipped(&[&a, &b], [4000, 2500])).await), "1100");

    let off = json!({ "discount": { "kind": "amount", "amount": 2000 }, "stackable": true });
    let (a, b) = (shop.coupon(off).await, shop.coupon(free_shipping("cart_after_discounts")).await);
    let short = checkout.quote(shipped(&[&a, &b], [4000, 2000])).await;
    assert_eq!((outcome(&short), short.field("coupon_code")), ("below_minimum 1000".into(), b));

    let welcome = shop.coupon(json!({ "first_order_only": true })).await;
    let mut order = cart(&[&welcome], &[1000]);
    assert_eq!(checkout.quote(order.clone()).await.gist(), "409 not_applicable");
    order["first_order"] = true.into();
    assert_eq!(checkout.hold("1", order.clone()).await.expect(201).number("discount"), 300);
    // The same lines are no repeat once the shop says that the order is not the first.
    order["first_order"] = false.into();
    assert_eq!(checkout.hold("1", order).await.gist(), "409 not_applicable");
}
