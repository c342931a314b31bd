//! Tests of the embed, and of the page that its link opens.

use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client, eventually, in_minutes};

async fn shows(reader: &Client, path: &str, words: &str) {
    let has_words = async || reader.page(path).await.text.contains(words);
    eventually(&format!("{path} says {words}"), has_words).await;
}

#[tokio::test]
async fn the_embed_follows_a_drop_a_series_and_a_sale_and_knows_no_visitor() {
    let app = App::start().await.with_workers();
    let (shop, ana, visitor) = (app.shop().await, app.shopper().await, app.visitor());
    let drop = shop.draft(json!({ "name": "<b>Lunch</b>" })).await;
    let path = format!("/embed/drops/{}", drop.id);
    let missing = visitor.page(&format!("{path}?language=zh")).await.expect(404);
    assert!(missing.text.contains("活动不存在") && !missing.text.contains("<form"));

    drop.step("publish").await.expect(200);
    let line = shop.owner.get(&format!("{}/link", drop.path)).await.field("embed_html");
    assert!(line.starts_with(&format!("<iframe src=\"{}{path}\"", app.url)), "{line}");
    shows(&shop.owner, &drop.path, &path).await;
    drop.grab(&ana).await.expect(201);
    shows(&visitor, &path, "9 of 10 left").await;

    // Neither her session nor her choice of language reaches the frame.
    let winner = ana.with_cookie(&format!("{}; dibs_language=zh-CN", ana.cookie));
    let (own, anyones) = (winner.page(&path).await.expect(200), visitor.page(&path).await);
    assert_eq!(own.text, anyones.text);
    assert_eq!(own.header("cache-control"), "public, max-age=0, s-maxage=1");
    assert!(own.text.contains("<base target=\"_blank\"") && own.text.contains("&lt;b&gt;Lunch"));
    assert!(!own.text.contains("<form") && !own.text.contains("<b>"));
    for (query, words) in [("", "立即抢"), ("?language=en", "Open now"), ("?language=fr", "立即抢")]
    {
        let request = visitor.request(Method::GET, &format!("{path}{query}"));
        let page = Answer::to(request.header("accept-language", "zh-CN")).await.text;
        assert!(page.contains(words) && page.contains(&format!("url={path}{query}\"")), "{page}");
    }

    let plan = json!({ "template_id": drop.id, "cron": "@yearly", "stock": 3, "open_minutes": 1 });
    let series = shop.owner.post(&format!("{}/series", shop.path), plan).await.expect(201);
    let series = format!("/series/{}", series.field("id"));
    let (page, embed) = (format!("{}{series}", shop.path), format!("/embed/drops{series}"));
    shows(&shop.owner, &page, &embed).await;
    shows(&visitor, &embed, "data-opening").await;
    shop.owner.submit(&page, &[("state", "ended")]).await.expect(303);
    shows(&visitor, &embed, "This promotion has ended.").await;
    drop.step("end").await.expect(200);
    shows(&visitor, &path, "This drop has closed.").await;

    let sale = shop.sale(&[("A", 1, 1)], json!({})).await;
    let embed = sale.path.replace(&shop.path, "/embed");
    shows(&shop.owner, &sale.path, &embed).await;
    shows(&visitor, &embed, "0 of 1 gone").await;
    sale.buy(&ana, 0, 1).await.expect(201);
    shows(&visitor, &embed, "Sold out. Unpaid orders").await;
    app.sql("UPDATE shops SET is_suspended = TRUE").await;
    shows(&visitor, &embed, "This offer isn’t available.").await;
}

#[tokio::test]
async fn a_tap_in_the_embed_counts_only_without_a_session_and_where_anyone_may_grab() {
    let app = App::start().await;
    let (shop, other, visitor) = (app.shop().await, app.shop().await, app.visitor());
    let presses = async |reader: &Client, path: &str| {
        reader.page(path).await.expect(200).text.contains("one-tap.js")
    };
    let open = shop.publish(json!({ "who": "anyone" })).await;
    let tapped = format!("/drops/{}?from=embed", open.id);
    shows(&visitor, &format!("/embed/drops/{}", open.id), &tapped).await;
    assert!(presses(&visitor, &tapped).await);
    assert!(!presses(&visitor, &format!("/drops/{}", open.id)).await);
    for reader in [app.shopper().await, app.guest().await, other.customer("7").await] {
        assert!(!presses(&reader, &tapped).await);
    }
    for fields in [
        json!({ "who": "account" }),
        json!({ "who": "anyone", "proof_of_work": true }),
        json!({ "who": "anyone", "opens_at": in_minutes(60) }),
    ] {
        let drop = shop.publish(fields).await;
        assert!(!presses(&visitor, &format!("/drops/{}?from=embed", drop.id)).await);
    }
    let sale = shop.sale(&[("A", 1, 1)], json!({ "who": "anyone" })).await;
    assert!(!presses(&visitor, &format!("/offers/{}?from=embed", sale.offers[0])).await);
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 0);
}
