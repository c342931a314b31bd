//! Tests of what a change of time zone does to what is stored.

use serde_json::json;

use crate::support::{App, Shop, cart, eventually};

#[tokio::test]
async fn what_is_undone_after_a_change_of_zone_leaves_the_day_that_counted_it() {
    let app = App::start().await;
    // These zones are 25 hours apart, so no moment has the same date in both.
    let (owner, mut input) = (app.shopper().await, Shop::input());
    input["time_zone"] = "Pacific/Pago_Pago".into();
    let path = format!("/shops/{}", owner.post("/shops", input).await.field("id"));
    let shop = Shop { owner, path };
    let (checkout, spent) = (shop.checkout().await, shop.coupon(json!({})).await);
    let unused = shop.publish(json!({})).await.give("email:ben@example.com").await.field("id");
    checkout.buy("first", cart(&[&spent], &[1_000, 2_000])).await;

    let moved = json!({ "time_zone": "Pacific/Kiritimati", "country": "ki", "language": "zh" });
    let edited = shop.owner.patch(&shop.path, moved).await.expect(200);
    assert_eq!([edited.field("country"), edited.field("language")], ["KI", "zh-CN"]);
    checkout.refund("first", "part", &[("a", 1)]).await.expect(201);
    let figures = shop.owner.get(&format!("{}/dashboard", shop.path)).await.expect(200).json;
    let day = figures["days"].as_array().unwrap().iter().find(|day| day["redeemed"] == 1).unwrap();
    assert_eq!(json!([day["discount"], day["net_discount"]]), json!([300, 200]));
    checkout.refund("first", "rest", &[("b", 1)]).await.expect(201);
    shop.owner.post(&format!("{}/coupons/{unused}/revoke", shop.path), json!({})).await.expect(200);
    assert_eq!(app.count("SELECT COUNT(*) FROM issue_counts WHERE issued < 0").await, 0);
    assert_eq!(app.count("SELECT COUNT(*) FROM use_counts WHERE sales <> 0").await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_recurring_drop_keeps_its_hour_and_a_single_one_its_moment() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let single = shop.publish(json!({ "opens_at": "2099-01-01 07:00" })).await;
    let model = shop.draft(json!({})).await.id;
    let plan =
        json!({ "template_id": model, "cron": "0 10 1 1 *", "stock": 7, "open_minutes": 60 });
    shop.owner.post(&format!("{}/series", shop.path), plan).await.expect(201);
    let opening_at = async |utc_hour: u8| {
        let drops = "SELECT COUNT(*) FROM occurrences o JOIN templates t ON t.id = o.template_id";
        app.count(&format!("{drops} WHERE HOUR(t.opens_at) = {utc_hour}")).await
    };
    assert_eq!(opening_at(15).await, 1);

    shop.owner.patch(&shop.path, json!({ "time_zone": "Asia/Shanghai" })).await.expect(200);
    eventually("the next drop has moved", async || opening_at(2).await == 1).await;
    assert_eq!(opening_at(15).await, 0);
    assert_eq!(single.stored().await["opens_at"], "2099-01-01T12:00:00Z");
}
