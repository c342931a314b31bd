//! Tests of how a cart is priced: rounding, stacking, scope and minimum spend.

use serde_json::{Value, json};

use crate::support::{Answer, App, Shop, cart};

fn percent(percent: f64) -> Value {
    json!({ "discount": { "kind": "percent", "percent": percent }, "stackable": true })
}

fn amount(amount: i64) -> Value {
    json!({ "discount": { "kind": "amount", "amount": amount }, "stackable": true })
}

fn shares(price: &Answer) -> Vec<i64> {
    price.json["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["discount"].as_i64().unwrap())
        .collect()
}

#[tokio::test]
async fn discounts_round_once_and_share_by_largest_remainder() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let capped = json!({ "discount": { "kind": "percent", "percent": 50, "cap": 1000 } });
    let free =
        json!({ "discount": { "kind": "free_item" }, "skus": ["A", "B", "C"], "stackable": true });
    let only_a = json!({ "skus": ["A"], "stackable": true });
    for (templates, prices, expected_shares, total) in [
        (vec![percent(15.0)], &[3490][..], &[524][..], 2966),
        (vec![percent(10.0)], &[395, 295], &[40, 29], 621),
        (vec![capped.clone()], &[800], &[400], 400),
        (vec![capped], &[10_000], &[1000], 9000),
        (vec![percent(10.0), amount(1000)], &[1000], &[1000], 0),
        (vec![amount(100)], &[100, 100, 100], &[34, 33, 33], 200),
        (vec![free.clone()], &[500, 300, 0, 100], &[0, 300, 0, 0], 600),
        (vec![percent(50.0), free.clone(), free], &[500, 300, 900], &[500, 300, 450], 450),
        (vec![amount(600), only_a], &[300, 600], &[300, 600], 0),
    ] {
        let mut codes = Vec::new();
        for template in templates {
            codes.push(shop.coupon(template).await);
        }
        let price = checkout
            .quote(cart(&Vec::from_iter(codes.iter().map(|code| &**code)), prices))
            .await
            .expect(200);
        assert_eq!((&shares(&price)[..], price.number("total")), (expected_shares, total));
        assert_eq!(price.number("subtotal") - price.number("discount"), total);
    }
}

#[tokio::test]
async fn stacked_codes_give_one_price_in_any_order_and_spelling() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let (a, b, c) = (
        shop.coupon(amount(500)).await,
        shop.coupon(percent(10.0)).await,
        shop.coupon(percent(30.0)).await,
    );
    let first = checkout.quote(cart(&[&a, &b, &c], &[10_000])).await.expect(200);
    assert_eq!(first.number("total"), 5800);
    let applied = [(&c, 3000), (&b, 700), (&a, 500)]
        .map(|(code, discount)| json!({ "code": code, "name": "Lunch", "discount": discount }));
    assert_eq!(first.json["codes"], json!(applied));
    let (typed, linked) = (
        format!(" {}-{} ", &a[..5], &a[5..]).to_lowercase(),
        format!("https://shop.example/c/{b}"),
    );
    for codes in [&[&*c, &b, &a][..], &[&b, &a, &c], &[&a, &c, &b], &[&c, &typed, "", &linked, &a]]
    {
        assert_eq!(checkout.quote(cart(codes, &[10_000])).await.json, first.json);
    }
}

#[tokio::test]
async fn only_lines_in_scope_count_towards_a_minimum_at_their_undiscounted_price() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let code = shop.coupon(json!({ "min_spend": 1000, "skus": ["A"], "stackable": true })).await;
    let short = checkout.quote(cart(&[&code], &[900, 5000])).await;
    assert_eq!(
        (short.gist(), short.number("shortfall"), short.field("coupon_code")),
        ("409 below_minimum".into(), 100, code.clone())
    );
    assert!(short.field("detail").contains("Spend $1 more"), "{}", short.text);
    let half = shop.coupon(percent(50.0)).await;
    assert_eq!(checkout.quote(cart(&[&code, &half], &[1000])).await.number("total"), 200);
}

#[tokio::test]
async fn a_coupon_touches_only_its_own_kind_of_line() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let shipping = shop.coupon(json!({ "applies_to": "shipping", "min_spend": 1000 })).await;
    let goods = shop.coupon(percent(100.0)).await;
    let mixed = |code: &str, price| {
        let mut cart = cart(&[code], &[price, 200, 700]);
        (cart["lines"][1]["kind"], cart["lines"][2]["kind"]) = ("shipping".into(), "other".into());
        cart
    };
    assert_eq!(shares(&checkout.quote(mixed(&shipping, 1000)).await), [0, 200, 0]);
    assert_eq!(shares(&checkout.quote(mixed(&goods, 1000)).await), [1000, 0, 0]);
    assert_eq!(checkout.quote(mixed(&shipping, 999)).await.gist(), "409 below_minimum");
    assert_eq!(checkout.quote(cart(&[&shipping], &[5000])).await.gist(), "409 not_applicable");
}

#[tokio::test]
async fn yen_have_no_decimals() {
    let app = App::start().await;
    let (owner, mut input) = (app.shopper().await, Shop::input());
    input["currency"] = "JPY".into();
    let shop =
        Shop { path: format!("/shops/{}", owner.post("/shops", input).await.field("id")), owner };
    let code = shop.coupon(percent(15.0)).await;
    assert_eq!(shop.checkout().await.quote(cart(&[&code], &[999])).await.number("discount"), 150);
    let page = shop
        .owner
        .submit(
            &format!("{}/till", shop.path),
            &[("step", "charge"), ("code", &code), ("bill", "999")],
        )
        .await;
    assert!(page.text.contains("<strong>¥849<"), "{}", page.text);
}
