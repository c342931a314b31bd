//! Tests of the caches that keep crowds, and made-up ids, away from MySQL.

use std::time::Instant;

use dibs_domain::{
    id::{OfferId, ProductId, SaleId, TemplateId},
    refusal::Code,
};
use dibs_engine::{
    Page,
    coupons::{drops, wallet},
    goods::sales,
};
use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn a_hundred_thousand_made_up_ids_cost_a_few_queries_a_second() {
    let app = App::start().await;
    let real: u64 = app.shop().await.publish(json!({})).await.id.parse().unwrap();
    let (proxied, mut rng) = (app.proxied("").await, StdRng::seed_from_u64(7));
    let (began, before, engine) = (Instant::now(), proxied.queries(), &proxied.node.engine);
    for n in 1..=100_000 {
        let id = [real + n, n, rng.random()][n as usize % 3];
        let error = match n % 4 {
            0 => drops::get(&engine.coupons, TemplateId(id)).await.err(),
            1 => sales::of_offer(&engine.goods, OfferId(id)).await.err(),
            2 => sales::public(&engine.goods, SaleId(id)).await.err(),
            _ => sales::nearest_offer(&engine.goods, ProductId(id)).await.err(),
        };
        assert_eq!(error.unwrap().code(), Some(Code::NotFound));
    }
    // The count includes the node's own background queries.
    let queries = proxied.queries() - before;
    assert!((1..1_000).contains(&queries), "{queries} in {:?}", began.elapsed());
    assert_eq!(app.redis::<Vec<String>>(&["KEYS", "~*{*"]).await, [""; 0]);
}

#[tokio::test]
async fn what_was_just_published_on_another_node_is_found_in_a_flood_and_after_a_restore() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.node(0).await);
    let flood = async {
        loop {
            other.visitor().get("/drops/1").await.expect(404);
        }
    };
    let publish = async {
        for round in 0..8 {
            let drop = shop.publish(json!({})).await;
            other.visitor().get(&format!("/drops/{}", drop.id)).await.expect(200);
            let sale = shop.sale(&[(&round.to_string(), 5, 1)], json!({})).await;
            other.visitor().page(&format!("/offers/{}", sale.offers[0])).await.expect(200);
            if round == 4 {
                app.sql("TRUNCATE public_ids").await;
            }
        }
    };
    tokio::select! { () = flood => {}, () = publish => {} }
}

#[tokio::test]
async fn a_crowd_that_asks_for_one_thing_shares_one_load() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    drop.grab(&ana).await.expect(201);
    let account = ana.get("/account").await.field("id").parse().unwrap();
    let proxied = app.proxied("wallet_entries").await;
    let page = Page::new(None, None).unwrap();
    let wallets = join_all(
        (0..200).map(|_| Box::pin(wallet::list(&proxied.node.engine.coupons, account, None, page))),
    )
    .await;
    assert!(wallets.into_iter().all(|wallet| wallet.unwrap().items.len() == 1));
    assert_eq!(proxied.queries(), 1);
}

#[tokio::test]
async fn what_a_shared_cache_may_keep_is_the_same_for_everyone() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (drop, sale) = (shop.publish(json!({})).await, shop.sale(&[("A", 5, 1)], json!({})).await);
    drop.grab(&ana).await.expect(201);
    let sale = sale.path.replace(&shop.path, "/api/v1");
    let stock = format!("/fn/drop?drop={}&language=zh-CN", drop.id);
    for path in [
        "/api/v1/drops",
        "/api/v1/flash-sales",
        &format!("/api/v1/drops/{}", drop.id),
        &sale,
        &stock,
    ] {
        let (own, public) = (ana.page(path).await.expect(200), app.visitor().page(path).await);
        assert!(
            own.header("cache-control").starts_with("public")
                && own.header("set-cookie").is_empty(),
            "{path}"
        );
        let gist = |answer: &crate::support::Answer| {
            answer.json.pointer("/Ok/0").unwrap_or(&answer.json).clone()
        };
        assert_eq!(gist(&own), gist(&public));
    }
    assert!(!ana.page(&stock).await.text.is_ascii());
    for path in [
        "/api/v1/drops/1",
        "/api/v1/wallet",
        "/fn/drop?drop=1&language=en",
        &stock.replace("&language=zh-CN", ""),
    ] {
        assert_eq!(ana.page(path).await.header("cache-control"), "no-store", "{path}");
    }
}
