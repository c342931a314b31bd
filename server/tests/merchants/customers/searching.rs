//! What the one search finds.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn one_search_finds_codes_orders_customers_and_offers_of_its_own_shop_only() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let drop = shop.publish(json!({ "name": "Monday lunch" })).await;
    let coupon = drop.give("email:maria.lopez@x.example").await;
    drop.give("phone:+12127365000").await.expect(201);
    drop.give("customer:Loyal-77").await.expect(201);
    shop.publish(json!({ "name": "Web", "public_code": "WELCOME10" })).await;
    drop.grab(&app.visitor().register("quentin").await).await.expect(201);
    let buyer = app.shopper().await;
    let order = shop.sale(&[("A", 1, 1)], json!({})).await.buy(&buyer, 0, 1).await.field("token");

    let cases = [
        (coupon.field("code").to_lowercase(), "coupons"),
        (coupon.field("link"), "coupons"),
        ("welcome-10".into(), "public_codes"),
        (order.clone(), "orders"),
        (order[..5].into(), "orders"),
        ("Maria.Lopez@x.example".into(), "customers"),
        ("maria.l".into(), "customers"),
        ("(212)736-5000".into(), "customers"),
        ("(212)736".into(), "customers"),
        ("Loyal-".into(), "customers"),
        ("quen".into(), "customers"),
        ("lunch".into(), "offers"),
        ("%25%25%25".into(), ""),
        ("x".repeat(700), ""),
        (String::new(), ""),
    ];
    for (q, group) in cases {
        for (asker, expected) in [(&shop, group), (&other, "")] {
            let path = format!("{}/search?q={q}", asker.path);
            let found = asker.owner.get(&path).await.expect(200).json;
            let filled =
                found.as_object().unwrap().iter().filter(|(_, items)| **items != json!([]));
            assert_eq!(String::from_iter(filled.map(|(name, _)| name.as_str())), expected, "{q}");
            let page = asker.owner.page(&path).await.expect(200).text;
            assert_eq!(page.contains("What you can find"), expected.is_empty(), "{q}");
        }
    }
}
