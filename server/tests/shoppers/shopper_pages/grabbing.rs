//! The button is there exactly when the server would take a claim, and a win shows its QR code.

use serde_json::json;

use super::{has_button, reloads, tag, text};
use crate::support::{App, eventually, in_minutes};

#[tokio::test]
async fn a_win_shows_its_qr_code_in_place_of_the_button_until_it_is_spent() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let path = format!("/drops/{}", drop.id);
    assert!(has_button(&ana, &path).await);
    ana.submit(&path, &[("ticket", &drop.ticket(&ana).await)]).await.expect(303);

    let page = text(&ana, &path).await;
    let image = tag(&page, "<img", "qr.svg").unwrap();
    let source = image.split_once("src=\"").unwrap().1.split('"').next().unwrap();
    let code = ana.get("/wallet").await.items()[0]["code"].as_str().unwrap().to_owned();
    let drawn = ana.page(source).await.expect(200);
    assert_eq!(drawn.header("content-type"), "image/svg+xml");
    assert!(text(&ana, &format!("/c/{code}")).await.contains(&drawn.text));
    assert!(!page.contains("Limit reached") && !has_button(&ana, &path).await);
    ana.page("/c/any-words-at-all/qr.svg").await.expect(404);

    app.sql("UPDATE coupons SET state = 'used'").await;
    assert!(!text(&ana, &path).await.contains("qr.svg") && !has_button(&ana, &path).await);
}

#[tokio::test]
async fn a_coupon_that_was_sent_to_an_address_counts_until_the_limit_is_raised() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let path = format!("/drops/{}", drop.id);
    drop.give(&format!("email:{}", app.email_of(&ana).await)).await.expect(201);
    assert_eq!(drop.grab(&ana).await.gist(), "409 limit_reached");
    assert!(!has_button(&ana, &path).await && text(&ana, &path).await.contains("qr.svg"));

    drop.edit(json!({ "per_person": 2 })).await.expect(200);
    assert!(has_button(&ana, &path).await);
    let live = ana.page(&format!("/fn/drop?drop={}", drop.id)).await;
    assert_eq!(live.json["Ok"][0]["per_person"], 2);
}

#[tokio::test]
async fn the_limit_counts_the_coupons_that_the_page_does_not_list() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 30, "per_person": 22 })).await;
    let (ana, path) = (app.shopper().await, format!("/drops/{}", drop.id));
    for _ in 0..21 {
        drop.grab(&ana).await.expect(201);
    }
    assert!(has_button(&ana, &path).await);
    drop.grab(&ana).await.expect(201);
    assert!(!has_button(&ana, &path).await);
}

#[tokio::test]
async fn a_sales_limit_counts_the_orders_of_its_other_offers() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let sale = shop.sale(&[("A", 5, 2), ("B", 5, 2)], json!({ "per_person": 2 })).await;
    let other = format!("/offers/{}", sale.offers[1]);
    sale.buy(&ana, 0, 1).await.expect(201);
    assert!(has_button(&ana, &other).await);
    sale.buy(&ana, 0, 1).await.expect(201);
    assert!(!has_button(&ana, &other).await);
}

#[tokio::test]
async fn a_page_without_the_wasm_reloads_while_its_visitor_can_only_wait() {
    let app = App::start().await;
    let (shop, ana, visitor) = (app.shop().await, app.shopper().await, app.visitor());
    let drop = shop.publish(json!({ "stock": 1 })).await;
    let path = format!("/drops/{}", drop.id);
    assert!(!reloads(&text(&visitor, &path).await));
    drop.grab(&ana).await.expect(201);
    eventually("it is sold out", async || reloads(&text(&visitor, &path).await)).await;
    assert!(!reloads(&text(&ana, &path).await), "the winner has nothing to wait for");

    let upcoming = shop.publish(json!({ "who": "anyone", "opens_at": in_minutes(60) })).await;
    let page = visitor.page(&format!("/drops/{}", upcoming.id)).await;
    assert!(reloads(&page.text) && page.text.contains("(New York time)"));
    assert!(page.header("cache-control").starts_with("public"));
}
