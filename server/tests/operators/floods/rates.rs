//! Tests of rate limits and node roles. A rate of one a second allows a burst of thirty.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client, cart, eventually};

/// Sends eighty requests at once from `address`, and returns how many were not rate limited.
async fn hammer(caller: &Client, address: &str, path: &str) -> usize {
    let once = |_| Answer::to(caller.api(Method::GET, path).header("x-forwarded-for", address));
    let answers = join_all((0..80).map(once)).await;
    let refused = Vec::from_iter(answers.iter().filter(|answer| answer.status == 429));
    assert!(
        refused
            .iter()
            .all(|it| it.field("code") == "rate_limited" && it.header("retry-after") == "1")
    );
    answers.len() - refused.len()
}

#[tokio::test]
async fn a_bot_uses_up_its_own_rate_and_not_that_of_its_neighbours_or_the_shop() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let limits =
        ["--account-rate=1", "--address-rate=2", "--key-rate=4", "--trusted-proxies=127.0.0.1"];
    let node = app.process(folder.path(), &limits).await;
    let (shop, [bot, ana]) = (app.shop().await, app.people().await.map(|it| it.at(&node.url)));
    let (owner, key) = (shop.owner.at(&node.url), shop.key("full").await.at(&node.url));
    for insider in [&owner, &key] {
        insider.get(&shop.path).await.expect(200);
    }
    let campus = "192.0.2.1";
    assert!((30..80).contains(&hammer(&bot, campus, "/wallet").await));
    eventually("visitors are over the address's rate", async || {
        hammer(&node.visitor(), campus, "/drops").await < 40
    })
    .await;
    assert!(
        hammer(&ana, campus, "/wallet").await >= 20,
        "neither the bot's refusals nor the visitors cost her anything"
    );
    assert!(hammer(&node.visitor(), "192.0.2.2", "/drops").await >= 60);

    for insider in [&owner, &key] {
        assert_eq!(hammer(insider, campus, &shop.path).await, 80);
    }
    eventually("the key is over its rate", async || hammer(&key, campus, &shop.path).await < 80)
        .await;
    assert!(
        hammer(&bot, "192.0.2.3", &shop.path).await < 80,
        "a shop's address gives a stranger no more"
    );
    eventually("made-up keys are limited", async || {
        hammer(&key.with_key("made-up"), campus, &shop.path).await < 40
    })
    .await;
    assert!(!node.printed().contains("forwarded headers"));
}

#[tokio::test]
async fn an_untrusted_proxy_is_warned_of_and_address_limits_can_be_turned_off() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--address-rate=1"]).await;
    let first = hammer(&node.visitor(), "192.0.2.1", "/drops").await;
    assert!(first + hammer(&node.visitor(), "192.0.2.2", "/drops").await < 60);
    assert!((1..=2).contains(&node.printed().matches("127.0.0.1 sends forwarded headers").count()));
    node.visitor().page("/healthz").await.expect(200);

    let rehearsal =
        app.process(folder.path(), &["--address-rate=1", "--address-limits=false"]).await;
    assert_eq!(hammer(&rehearsal.visitor(), "192.0.2.1", "/drops").await, 80);
}

#[tokio::test]
async fn a_grab_node_serves_the_crowd_and_nothing_else() {
    let (app, folder) = (App::start().await, tempfile::tempdir().unwrap());
    let node = app.process(folder.path(), &["--roles", "grab"]).await;
    let (shop, ana) = (app.shop().await, app.shopper().await.at(&node.url));
    let (drop, sale) = (shop.publish(json!({})).await, shop.sale(&[("A", 5, 1)], json!({})).await);
    let style = format!("{}/dibs.css", dibs::http::assets::PATH);
    for page in [
        "/",
        &format!("/drops/{}", drop.id),
        &format!("/offers/{}", sale.offers[0]),
        &style,
        "/readyz",
    ] {
        ana.page(page).await.expect(200);
    }
    let ticket = ana.submit("/fn/ticket", &[("drop", &drop.id)]).await.field("Ok");
    assert!(
        ana.submit("/fn/grab", &[("drop", &drop.id), ("ticket", &ticket)]).await.json["Ok"]
            .is_object()
    );
    sale.buy(&ana, 0, 1).await.expect(201);

    let owner = shop.owner.at(&node.url);
    for page in [&shop.path, &format!("{}/till", shop.path), "/wallet", "/sign-in", "/fn/counts"] {
        owner.page(page).await.expect(404);
    }
    owner.post(&format!("{}/quotes", shop.path), cart(&[], &[100])).await.expect(404);
}
