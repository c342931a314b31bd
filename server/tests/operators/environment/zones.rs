//! Tests of time zones that a machine lacks, and of lists that hold a shop that cannot be read.

use std::fs;

use serde_json::json;

use crate::support::{
    App, Client, Shop,
    binary::{Serving, dibs},
};

#[tokio::test]
async fn a_shop_works_in_a_zone_that_the_system_lacks() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    // The system's database has one zone: a TZif header that counts one offset and four bytes of
    // names, and then those.
    let zones = folder.path().join("zoneinfo");
    let utc = [&b"TZif"[..], &[0; 32], &[0, 0, 0, 1, 0, 0, 0, 4], &[0; 6], b"UTC\0"].concat();
    fs::create_dir(&zones).unwrap();
    fs::write(zones.join("UTC"), utc).unwrap();
    let mut serve = dibs(folder.path(), &["serve"]);
    let node = Serving::spawn(folder.path(), serve.args(app.settings()).env("TZDIR", zones)).await;

    let (owner, mut input) = (app.shopper().await.at(&node.url), Shop::input());
    input["time_zone"] = "Asia/Saigon".into();
    let path = format!("/shops/{}", owner.post("/shops", input).await.expect(201).field("id"));
    let shop = Shop { owner, path };
    let lunch = shop.publish(json!({ "closes_at": "2099-01-01 07:00" })).await;
    assert_eq!(lunch.stored().await["closes_at"], "2099-01-01T00:00:00Z");
    lunch.grab(&shop.owner).await.expect(201);
    assert_eq!(node.visitor().get("/drops").await.expect(200).items().len(), 1);
    assert!(shop.owner.page("/shops/new").await.text.contains("Asia/Ho_Chi_Minh"));
}

/// Counts the items of a list, reading one a page.
async fn count(caller: &Client, path: &str) -> usize {
    let (mut count, mut after) = (0, String::new());
    loop {
        let page = caller.get(&format!("{path}?limit=1{after}")).await.expect(200);
        count += page.items().len();
        let Some(next) = page.json["next"].as_str() else { return count };
        after = format!("&after={next}");
    }
}

#[tokio::test]
async fn a_damaged_shop_or_drop_is_left_out_of_the_lists_that_shops_share() {
    let app = App::start().await;
    let ana = app.shopper().await;
    let [sound, damaged] = [Shop::open(ana.clone()).await, Shop::open(ana.clone()).await];
    for (shop, name) in [(&sound, "Sound"), (&damaged, "Damaged")] {
        shop.publish(json!({ "name": name })).await.grab(&ana).await.expect(201);
        let sale = shop.sale(&[(name, 5, 1)], json!({ "name": name })).await;
        sale.buy(&ana, 0, 1).await.expect(201);
    }
    let (shop, drop) = (&damaged.path["/shops/".len()..], sound.publish(json!({})).await.id);
    app.sql(&format!("UPDATE shops SET time_zone = 'Mars/Olympus' WHERE id = {shop}")).await;
    app.sql(&format!("UPDATE templates SET rules = '?' WHERE id = {drop}")).await;

    // A new node has cached nothing.
    let ana = ana.at(&app.node(0).await.url);
    for list in ["/drops", "/flash-sales", "/orders", "/shops"] {
        assert_eq!(count(&ana, list).await, 1, "{list}");
    }
    for path in ["/", "/flash-sales", "/wallet", "/orders"] {
        let page = ana.page(path).await.expect(200).text;
        assert!(page.contains("Sound") && !page.contains("Damaged"), "{path}: {page}");
    }
    ana.get(&damaged.path).await.expect(500);
}
