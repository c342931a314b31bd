//! Tests of the wallet: its caching, sections and pagination.

use serde_json::{Value, json};

use crate::support::{App, eventually};

#[tokio::test]
async fn a_win_shows_at_once_on_every_node_and_its_link_needs_no_sign_in() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let elsewhere = ana.at(&app.node(0).await.url);
    assert!(elsewhere.get("/wallet").await.items().is_empty());
    let won = drop.grab(&ana).await.expect(201);
    assert_eq!(elsewhere.get("/wallet").await.items()[0]["id"], won.json["id"]);

    let link = won.field("link").replace(&app.url, "");
    assert!(app.visitor().page(&link.to_lowercase()).await.expect(200).text.contains("$3 off"));
    app.visitor().page("/c/AAAAAAAAAAAAAAA").await.expect(404);
    assert_eq!(app.visitor().get("/wallet").await.gist(), "401 unauthenticated");
}

#[tokio::test]
async fn templates_and_wallets_are_read_through_redis() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let code = drop.grab(&ana).await.expect(201).field("code");
    let wallet = format!("~wallet:{}", ana.get("/account").await.field("id"));
    let template = format!("~template:{{{}}}", drop.id);
    for (key, path, word) in
        [(wallet, "/wallet".to_owned(), &*code), (template, format!("/drops/{}", drop.id), "Lunch")]
    {
        eventually("a word planted in Redis comes back", async || {
            if let Some(entry) = app.redis::<Option<String>>(&["GET", &key]).await {
                app.redis::<()>(&["SET", &key, &entry.replace(word, "PLANTED"), "EX", "60"]).await;
            }
            ana.get(&path).await.text.contains("PLANTED")
        })
        .await;
    }
}

#[tokio::test]
async fn a_large_wallet_pages_newest_first_and_sorts_onto_shelves() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 230, "per_person": 230 })).await;
    let ana = app.shopper().await;
    let mut won = Vec::new();
    for _ in 0..230 {
        won.insert(0, drop.grab(&ana).await.expect(201).json);
    }
    let (mut listed, mut after) = (Vec::<Value>::new(), Some(String::new()));
    while let Some(key) = after {
        let page = ana.get(&format!("/wallet?limit=70&after={key}")).await;
        listed.extend(page.items());
        after = page.json["next"].as_str().map(str::to_owned);
    }
    assert_eq!(listed, won);
    assert_eq!(ana.get("/wallet?limit=1001").await.gist(), "422 invalid limit");

    app.sql("UPDATE coupons SET state = 'used' WHERE ordinal = 1").await;
    app.sql("UPDATE coupons SET expires_at = UTC_TIMESTAMP() - INTERVAL 1 HOUR WHERE ordinal = 2")
        .await;
    for (shelf, coupon) in [("used", &won[229]), ("expired", &won[228]), ("usable", &won[0])] {
        let page = ana.page(&format!("/wallet?shelf={shelf}")).await.text;
        assert!(page.contains(coupon["code"].as_str().unwrap()), "{shelf}");
        assert_eq!(page.matches("href=\"/c/").count(), if shelf == "usable" { 20 } else { 1 });
    }
}
