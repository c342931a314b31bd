//! Tests of a flash sale's life cycle, and of the stock that it sets aside.

use serde_json::json;

use crate::support::{App, eventually, in_minutes};

#[tokio::test]
async fn publishing_sets_all_the_stock_aside_or_none() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let product = shop.product("A", 10).await.field("id");
    shop.product("B", 2).await.expect(201);
    let sale = shop.draft_sale(&[("A", 4, 1), ("B", 3, 1)], json!({})).await;
    let left = async || [shop.available("A").await, shop.available("B").await];
    assert_eq!(
        (sale.step("publish").await.gist(), left().await),
        ("409 sold_out offers[1].stock".into(), [10, 2])
    );
    assert_eq!(sale.ticket(&shop.owner, 0).await.gist(), "404 not_found");
    visitor.page(&format!("/products/{product}")).await.expect(404);
    assert_eq!(visitor.get("/flash-sales").await.items().len(), 0);

    shop.restock("B", 1).await.expect(200);
    for _twice in 0..2 {
        sale.step("publish").await.expect(200);
        assert_eq!(left().await, [6, 0]);
    }
    assert_eq!(
        shop.owner.patch(&sale.path, json!({ "name": "Later" })).await.gist(),
        "409 conflict"
    );
    shop.owner.patch(&format!("{}/products/A", shop.path), json!({ "price": 1 })).await.expect(200);
    let offer = &visitor.get("/flash-sales").await.items()[0]["offers"][0];
    assert_eq!([&offer["list_price"], &offer["price"], &offer["remaining"]], [9000, 5000, 4]);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_bad_sale_names_its_field() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("A", 10).await.expect(201);
    for (offers, fields, field) in [
        (&[][..], json!({}), "offers"),
        (&[("A", 1, 1); 101], json!({}), "offers"),
        (&[("A", 1, 1), ("A", 1, 1)], json!({}), "offers[1].sku"),
        (&[("none", 1, 1)], json!({}), "offers[0].sku"),
        (&[("A", 0, 1)], json!({}), "offers[0].stock"),
        (&[("A", 1, 0)], json!({}), "offers[0].per_person"),
        (&[("A", 1, 1)], json!({ "per_person": 101 }), "per_person"),
        (&[("A", 1, 1)], json!({ "pay_within_seconds": 0 }), "pay_within_seconds"),
        (&[("A", 1, 1)], json!({ "opens_at": in_minutes(90) }), "closes_at"),
        (
            &[("A", 1, 1)],
            json!({ "opens_at": in_minutes(-9), "closes_at": in_minutes(-5) }),
            "closes_at",
        ),
        (&[("A", 1, 1)], json!({ "checkout_url": "javascript:alert(1)" }), "checkout_url"),
    ] {
        assert_eq!(shop.schedule(offers, fields).await.gist(), format!("422 invalid {field}"));
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM flash_sales").await, 0);
}

#[tokio::test]
async fn what_is_unsold_goes_back_at_the_end_as_does_what_is_released_later() {
    let (app, shop, checkout) = App::with_checkout().await;
    let app = app.with_workers();
    for (sku, is_cancelled) in [("A", true), ("B", false)] {
        let (sale, [ana, ben, cy]) =
            (shop.sale(&[(sku, 10, 3)], json!({})).await, app.people().await);
        let ticket = sale.ticket(&ana, 0).await.field("ticket");
        let (paid, dropped, late) = (
            sale.order(&ana, 0, &ticket, 1).await,
            sale.buy(&ben, 0, 2).await,
            sale.buy(&cy, 0, 3).await,
        );
        let spare = sale.ticket(&ana, 0).await.field("ticket");
        match is_cancelled {
            true => drop(sale.step("cancel").await.expect(200)),
            false => app.sql("UPDATE flash_sales SET closes_at = UTC_TIMESTAMP(3)").await,
        }
        eventually("the unsold came back", async || shop.available(sku).await == 14).await;
        assert_eq!(sale.order(&ana, 0, &spare, 1).await.status, 409);
        assert_eq!(sale.order(&ana, 0, &ticket, 1).await.expect(200).json, paid.json);

        checkout.settle(&paid, "pay 1").await.expect(200);
        ben.post(&format!("/orders/{}/cancel", dropped.field("id")), json!({})).await.expect(200);
        assert_eq!(shop.available(sku).await, 16);
        app.lapse(&late).await;
        checkout.settle(&paid, "refund").await.expect(200);
        assert_eq!(shop.available(sku).await, 20);

        checkout.deduct(sku, &[(sku, 18)]).await.expect(201);
        assert_eq!(checkout.settle(&late, "pay 2").await.gist(), "409 hold_expired");
        shop.restock(sku, 1).await.expect(200);
        assert_eq!(checkout.settle(&late, "pay 2").await.field("status"), "paid");
        assert_eq!(shop.available(sku).await, 0);
        app.assert_books_balance().await;
    }
}

#[tokio::test]
async fn a_products_page_shows_its_current_offer_or_else_its_next() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = format!("/products/{}", shop.product("A", 10).await.field("id"));
    let mut sales = Vec::new();
    for (name, opens) in [("Evening", 40), ("Morning", -1), ("Noon", 20)] {
        sales.push(
            shop.draft_sale(&[("A", 1, 1)], json!({ "name": name, "opens_at": in_minutes(opens) }))
                .await,
        );
        sales.last().unwrap().step("publish").await.expect(200);
    }
    let timeline = app.visitor().page("/flash-sales").await.text;
    assert!(["Morning", "Noon", "Evening"].map(|name| timeline.find(name).unwrap()).is_sorted());
    assert!(app.visitor().page(&page).await.text.contains("Café · Morning"));
    sales[1].step("cancel").await.expect(200);
    assert!(app.visitor().page(&page).await.text.contains("Café · Noon"));
    assert_eq!(sales[2].ticket(&shop.owner, 0).await.gist(), "409 not_open");
    assert_eq!(sales[1].ticket(&shop.owner, 0).await.gist(), "409 closed");
}

#[tokio::test]
async fn a_payment_after_the_end_never_sells_more_than_the_offer_had() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (app, sale) = (app.with_workers(), shop.sale(&[("A", 1, 1)], json!({})).await);
    let [ana, ben] = app.people().await;
    let late = sale.buy(&ana, 0, 1).await.expect(201);
    app.lapse(&late).await;
    checkout.settle(&sale.buy(&ben, 0, 1).await, "pay 1").await.expect(200);
    sale.step("cancel").await.expect(200);
    assert!(shop.available("A").await > 0);
    assert_eq!(checkout.settle(&late, "pay 2").await.gist(), "409 hold_expired");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_timeline_is_paged_in_the_order_that_sales_open() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    for (sku, minutes) in [("B", 20), ("A", 10), ("C", 30)] {
        shop.sale(&[(sku, 1, 1)], json!({ "name": sku, "opens_at": in_minutes(minutes) })).await;
    }
    let mut path = "/flash-sales?limit=1".to_owned();
    for name in ["A", "B", "C"] {
        let page = visitor.get(&path).await;
        assert_eq!(page.items()[0]["name"], name);
        path = format!(
            "/flash-sales?limit=1&after={}",
            page.json["next"].as_str().unwrap_or_default()
        );
    }
    assert!(path.ends_with('='), "a page after the last: {path}");
}
