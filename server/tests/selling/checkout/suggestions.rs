//! Tests of suggesting a customer's coupons for a cart.

use serde_json::{Value, json};

use crate::support::{App, cart, lines};

fn off(amount: i64, is_stackable: bool, days: u32) -> Value {
    json!({ "discount": { "kind": "amount", "amount": amount }, "stackable": is_stackable, "valid_days": days })
}

fn codes(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn one_call_sorts_a_customers_coupons_and_prices_the_best_of_them() {
    let (app, shop, checkout) = App::with_checkout().await;
    let path = format!("{}/suggestions", shop.path);
    let ask = async |price: i64, own: Option<&str>| {
        let cart =
            json!({ "holder": "email:ANA@example.com", "lines": lines(&[price]), "ref": own });
        checkout.client.post(&path, cart).await.expect(200).json
    };
    let late = shop.coupon(off(500, false, 9)).await;
    let soon = shop.coupon(off(500, false, 2)).await;
    let (two, three) = (shop.coupon(off(200, true, 1)).await, shop.coupon(off(300, true, 1)).await);
    let large = shop.coupon(json!({ "name": "Large", "min_spend": 5000 })).await;
    let (held, used) = (shop.coupon(off(900, false, 60)).await, shop.coupon(json!({})).await);
    checkout.hold("held", cart(&[&held], &[1000])).await.expect(201);
    checkout.buy("paid", cart(&[&used], &[1000])).await;
    app.expire(&shop.coupon(json!({})).await).await;
    app.shop().await.coupon(json!({})).await;
    let public = shop.publish(json!({ "public_code": "ANYONE", "per_person": 5 })).await;
    let mut typed = cart(&["ANYONE"], &[1000]);
    typed["holder"] = "email:ana@example.com".into();
    checkout.hold("public", typed).await.expect(201);
    public.step("end").await.expect(200);

    // One coupon beats two that take as much off, and the one that expires first beats its twin.
    let found = ask(1000, None).await;
    assert_eq!(codes(&found["best"]["codes"]), [&soon]);
    assert_eq!(codes(&found["usable"]), [&soon, &late, &three, &two]);
    assert_eq!(found["usable"][2], json!({ "code": three, "name": "Lunch", "discount": 300 }));
    let unusable = json!([
        { "code": large, "name": "Large", "reason": "below_minimum", "shortfall": 4000 },
        { "code": held, "name": "Lunch", "reason": "coupon_held" },
    ]);
    assert_eq!(found["unusable"], unusable);
    assert_eq!(codes(&ask(1000, Some("held")).await["best"]["codes"]), [&held]);

    shop.automatic(off(50, true, 1)).await;
    let best = ask(1000, None).await["best"].clone();
    assert_eq!(best["discount"], 550);
    assert_eq!(checkout.quote(cart(&[&two, &three], &[1000])).await.json, best);
    let nameless = checkout.client.post(&path, cart(&[], &[1000])).await;
    assert_eq!(nameless.gist(), "422 invalid holder");

    // A coupon that an account grabbed is found by the account's address, even one for it alone.
    let ben = app.shopper().await;
    let grabbed = shop.publish(json!({ "holder_only": true })).await.grab(&ben).await.field("code");
    let holder = format!("email:{}", app.email_of(&ben).await);
    let found =
        checkout.client.post(&path, json!({ "holder": holder, "lines": lines(&[1000]) })).await;
    assert_eq!(codes(&found.json["usable"]), [&grabbed]);
    assert_eq!(ben.get("/wallet").await.items()[0]["discount"]["amount"], 300);
}
