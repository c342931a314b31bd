//! Tests of automatic offers: which apply, what limits them, and where their uses show.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, cart};

fn off(name: &str, amount: i64, is_stackable: bool) -> Value {
    json!({ "name": name, "discount": { "kind": "amount", "amount": amount }, "stackable": is_stackable })
}

fn by(holder: &str) -> Value {
    let mut cart = cart(&[], &[1000]);
    cart["holder"] = holder.into();
    cart
}

#[tokio::test]
async fn the_shopper_gets_the_largest_total_and_a_change_shows_on_every_node_at_once() {
    let (app, shop, mut checkout) = App::with_checkout().await;
    let other_node = app.node(0).await;
    checkout.client = checkout.client.at(&other_node.url);
    let discount = async |codes: &[&str], price: i64| {
        checkout.quote(cart(codes, &[price])).await.expect(200).number("discount")
    };
    assert_eq!(discount(&[], 1000).await, 0);
    let small = shop.automatic(off("Small", 100, true)).await;
    let medium = shop.automatic(off("Medium", 200, true)).await;
    let mut large = off("Large", 500, false);
    large["min_spend"] = 5000.into();
    let large = shop.automatic(large).await;
    shop.automatic(json!({ "branches": [shop.branch("North").await], "stackable": true })).await;
    app.shop().await.automatic(off("Another shop's", 900, true)).await;

    let both = json!([
        { "template_id": medium.id, "name": "Medium", "discount": 200 },
        { "template_id": small.id, "name": "Small", "discount": 100 },
    ]);
    assert_eq!(checkout.quote(cart(&[], &[1000])).await.json["automatic"], both);
    assert_eq!(discount(&[], 5000).await, 500);
    let (lone, friendly) =
        (shop.coupon(off("Lone", 50, false)).await, shop.coupon(off("Friendly", 50, true)).await);
    assert_eq!((discount(&[&lone], 5000).await, discount(&[&friendly], 5000).await), (50, 350));

    checkout.hold("held", cart(&[], &[5000])).await.expect(201);
    large.step("pause").await.expect(200);
    small.edit(off("Small", 150, true)).await.expect(200);
    assert_eq!(discount(&[], 5000).await, 350);
    // A repeat keeps the price that was promised, and another cart is priced anew.
    assert_eq!(checkout.hold("held", cart(&[], &[5000])).await.number("discount"), 500);
    assert_eq!(checkout.hold("held", cart(&[], &[6000])).await.number("discount"), 350);
    assert_eq!(large.stored().await["issued"], 0);
    medium.step("end").await.expect(200);
    checkout.end("held", "release").await.expect(200);
    assert_eq!(medium.stored().await["issued"], 0);

    assert_eq!(small.give("customer:1").await.gist(), "409 conflict template_id");
    let flyers = shop.owner.post(&format!("{}/codes", small.path), json!({ "count": 1 })).await;
    assert_eq!(flyers.gist(), "409 conflict template_id");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn stock_and_limits_hold_under_a_race_and_no_limit_needs_no_holder() {
    let (app, shop, checkout) = App::with_checkout().await;
    let offer = shop.automatic(json!({ "per_person": 1, "stock": 3 })).await;
    assert_eq!(checkout.quote(cart(&[], &[1000])).await.number("discount"), 0);
    assert_eq!(checkout.buy("ana", by("email:ana@example.com")).await.number("discount"), 300);
    for again in ["email:ANA@example.com", "email:ana+2@example.com"] {
        assert_eq!(checkout.quote(by(again)).await.number("discount"), 0, "{again}");
        assert_eq!(checkout.hold("again", by(again)).await.number("discount"), 0, "{again}");
    }
    let holders = ["customer:1", "customer:1", "customer:2", "customer:3", "customer:4"];
    let orders = Vec::from_iter((0..5).map(|n| (format!("race-{n}"), by(holders[n]))));
    let held = join_all(orders.iter().map(|(name, cart)| checkout.hold(name, cart.clone()))).await;
    let winners = Vec::from_iter(held.iter().filter(|it| it.number("discount") == 300));
    assert_eq!(winners.len(), 2);
    assert_ne!(winners[0].json["holder"], winners[1].json["holder"]);
    assert_eq!(checkout.quote(by("customer:9")).await.number("discount"), 0);
    app.age_holds(900).await;
    assert_eq!(checkout.quote(by("customer:9")).await.number("discount"), 300);
    offer.step("end").await.expect(200);

    let code = shop.publish(json!({ "public_code": "EVERYONE", "per_person": null })).await;
    assert_eq!(code.stored().await.get("per_person"), Some(&Value::Null));
    checkout.buy("nameless", cart(&["everyone"], &[1000])).await;
    let mut order = by("customer:1");
    order["codes"] = json!(["everyone"]);
    for name in ["first", "second"] {
        assert_eq!(checkout.buy(name, order.clone()).await.number("discount"), 300);
    }
    assert_eq!(code.edit(json!({ "per_person": 1 })).await.gist(), "409 conflict per_person");
    code.edit(json!({ "per_person": 2 })).await.expect(200);
    assert_eq!(checkout.quote(order).await.gist(), "409 limit_reached");
    assert_eq!(shop.create(json!({ "per_person": null })).await.gist(), "422 invalid per_person");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_use_shows_in_the_figures_the_records_and_the_export_but_is_no_coupon() {
    let (app, shop, checkout) = App::with_checkout().await;
    let offer = shop.automatic(off("Happy hour", 200, true)).await;
    let (code, ana) = (shop.coupon(off("Welcome", 100, true)).await, app.shopper().await);
    let mut order = cart(&[&code], &[600, 400]);
    order["holder"] = format!("email:{}", app.email_of(&ana).await).into();
    let id = checkout.buy("1", order).await.field("id");

    let figures = shop.owner.get(&format!("{}/dashboard", shop.path)).await.expect(200).json;
    let sources = figures["sources"].as_array().unwrap();
    let own = sources.iter().find(|line| line["of"] == "automatic").unwrap();
    assert_eq!([&own["issued"], &own["public_uses"], &own["discount"]], [0, 1, 200]);
    let page = shop.owner.page(&format!("{}/redemptions/{id}", shop.path)).await.expect(200).text;
    for shown in ["Happy hour", "−$2.00", "applied automatically"] {
        assert!(page.contains(shown), "{shown}");
    }
    let listed = format!("{}/redemptions?template_id={}", shop.path, offer.id);
    assert_eq!(shop.owner.get(&listed).await.items()[0]["automatic"][0]["discount"], 200);
    assert_eq!(shop.owner.get(&format!("{}/coupons", shop.path)).await.items().len(), 1);
    assert!(shop.owner.get(&format!("{}/coupons", offer.path)).await.items().is_empty());
    assert!(ana.get("/wallet").await.items().is_empty());
    let copy = ana.get("/account/export").await.expect(200).json;
    assert_eq!(copy["codes_and_offers_used"][0]["name"], "Happy hour");

    assert_eq!(checkout.refund("1", "part", &[("b", 1)]).await.number("amount"), 280);
    app.assert_books_balance().await;
    let rest = checkout.refund("1", "rest", &[("a", 1)]).await.expect(201);
    assert_eq!(rest.json["restored_codes"], json!([code]));
    assert_eq!(offer.stored().await["issued"], 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_better_offer_does_not_move_the_total_of_a_hold_that_is_sent_again() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.automatic(off("Small", 100, true)).await;
    let order = || cart(&[], &[1000]);
    for name in ["paying", "new-customer"] {
        assert_eq!(checkout.hold(name, order()).await.expect(201).number("total"), 900);
    }
    shop.automatic(off("Medium", 200, true)).await;
    let mut welcome = off("Welcome", 50, true);
    welcome["first_order_only"] = true.into();
    shop.automatic(welcome).await;

    app.age_holds(600).await;
    assert_eq!(checkout.hold("paying", order()).await.expect(200).number("total"), 900);
    let mut first = order();
    first["first_order"] = true.into();
    assert_eq!(checkout.hold("new-customer", first).await.expect(200).number("total"), 650);
    // Without its renewal, the hold would be over by now.
    app.age_holds(600).await;
    app.assert_books_balance().await;
    assert_eq!(checkout.end("paying", "confirm").await.expect(200).number("total"), 900);
}

#[tokio::test]
async fn a_shop_has_at_most_200_offers_and_one_cart_can_get_them_all() {
    let (app, shop, checkout) = App::with_checkout().await;
    let mut fields = off("A cent", 1, true);
    (fields["audience"], fields["per_person"]) = ("automatic".into(), Value::Null);
    let mut offers = Vec::new();
    for _ in 0..201 {
        offers.push(shop.draft(fields.clone()).await);
    }
    let mut refused = Vec::new();
    for group in offers.chunks(34) {
        let answers = join_all(group.iter().map(|offer| offer.step("publish"))).await;
        refused.extend(group.iter().zip(answers).filter(|(_, answer)| answer.status != 200));
    }
    let gists = Vec::from_iter(refused.iter().map(|(_, answer)| answer.gist()));
    assert_eq!(gists, ["409 conflict"]);
    assert_eq!(checkout.buy("1", by("customer:1")).await.number("discount"), 200);

    let extra = refused[0].0;
    offers[0].step("pause").await.expect(200);
    extra.step("publish").await.expect(409);
    offers[0].step("end").await.expect(200);
    extra.step("publish").await.expect(200);
    app.assert_books_balance().await;
}
