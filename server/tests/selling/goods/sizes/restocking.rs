//! Tests of restocking a published offer, and of telling those who wait for a unit.

use serde_json::json;

use super::shoe_sale;
use crate::support::{App, Inbox, SaleUnderTest, eventually};

const WAITING: &str = "SELECT COUNT(*) FROM stock_alerts WHERE NOT is_queued";

async fn restock(sale: &SaleUnderTest, key: &str, sku: &str, quantity: i64) -> String {
    let body = json!({ "sku": sku, "quantity": quantity });
    sale.owner.post_once(&format!("{}/restock", sale.path), key, body).await.gist()
}

#[tokio::test]
async fn a_restock_sells_at_once_happens_once_and_stops_at_the_closing() {
    let (app, shop, checkout) = App::with_checkout().await;
    let [ana, bo, cy] = app.people().await;
    let sale = shoe_sale(&shop, json!({})).await;
    let order = sale.buy(&ana, 0, 1).await.expect(201);
    checkout.settle(&order, "pay 1").await.expect(200);
    assert_eq!(sale.buy(&bo, 0, 1).await.gist(), "409 sold_out");
    for (key, sku, quantity, outcome) in [
        ("a", "AIR-US8", 3, "409 sold_out quantity"),
        ("a", "AIR-US8", 0, "422 invalid quantity"),
        ("a", "MUG", 1, "422 invalid sku"),
        ("a", "AIR-US8", 1, "200"),
        ("a", "AIR-US8", 1, "200"),
    ] {
        assert_eq!(restock(&sale, key, sku, quantity).await, outcome, "{sku} {quantity}");
    }
    sale.buy(&bo, 0, 1).await.expect(201);
    assert_eq!(sale.buy(&cy, 0, 1).await.gist(), "409 sold_out");
    let form = [("command", "restock"), ("sku", "AIR-US8"), ("quantity", "1")];
    shop.owner.submit(&sale.path, &form).await.expect(303);
    let page = cy.page(&format!("/offers/{}", sale.offers[0])).await.text;
    assert!(page.contains("1 of 3 left"), "{page}");
    app.assert_books_balance().await;
    sale.step("cancel").await.expect(200);
    assert_eq!(restock(&sale, "b", "AIR-US8", 1).await, "409 conflict");
    assert_eq!(shop.available("AIR-US8").await, 1);

    let draw = shop.sale(&[("A", 1, 1)], json!({ "allocation": "draw" })).await;
    assert_eq!(restock(&draw, "c", "A", 1).await, "200");
    let alert = cy.put(&format!("/offers/{}/stock-alert", draw.offers[0]), json!({})).await;
    assert_eq!(alert.gist(), "409 conflict");
    app.sql("UPDATE flash_sales SET closes_at = UTC_TIMESTAMP(3) WHERE allocation = 'draw'").await;
    assert_eq!(restock(&draw, "d", "A", 1).await, "409 conflict");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn those_who_asked_are_told_once_however_a_unit_comes_back() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, [ana, bo, cy, di]) = (app.shop().await, app.people().await);
    let sale = shoe_sale(&shop, json!({})).await;
    let page = format!("/offers/{}", sale.offers[0]);
    let alert = format!("{page}/stock-alert");
    assert_eq!(bo.put(&alert, json!({})).await.gist(), "409 conflict");
    let order = sale.buy(&ana, 0, 1).await.expect(201);
    for shopper in [&bo, &bo, &cy, &di] {
        shopper.submit(&alert, &[("remind", "true")]).await.expect(303);
    }
    assert!(bo.page(&page).await.text.contains("if one comes back. It won’t be held"));
    let stranger = app.visitor().submit(&alert, &[("remind", "true")]).await;
    assert_eq!(stranger.header("location"), format!("{page}?for=stock#reminder"));
    let asking = app.visitor().page(&format!("{page}?for=stock")).await.text;
    assert!(asking.contains("Where should we tell you?"), "{asking}");
    assert_eq!(bo.get("/account/export").await.json["stock_alerts"][0]["state"], "waiting");
    // One changes her mind, and one reaches the limit in another size.
    cy.delete(&alert).await.expect(200);
    sale.buy(&di, 1, 1).await.expect(201);

    app.lapse(&order).await;
    let to_bo = app.email_of(&bo).await;
    let mail = inbox.take(&to_bo).await;
    assert!(mail.subject.contains("Air Runner, US 8") && mail.link("/offers/") == page);
    assert_eq!(bo.get(&alert).await.json["is_set"], false);
    app.finish_jobs().await;

    sale.buy(&ana, 0, 1).await.expect(201);
    cy.put(&alert, json!({})).await.expect(200);
    assert_eq!(restock(&sale, "a", "AIR-US8", 1).await, "200");
    inbox.take(&app.email_of(&cy).await).await;
    app.finish_jobs().await;
    assert_eq!((inbox.tries(&to_bo), inbox.tries(&app.email_of(&di).await)), (1, 0));

    let drop = shop.publish(json!({ "stock": 1 })).await;
    drop.grab(&ana).await.expect(201);
    bo.put(&format!("/drops/{}/stock-alert", drop.id), json!({})).await.expect(200);
    drop.restock(1).await.expect(200);
    assert_eq!(inbox.take(&to_bo).await.link("/drops/"), format!("/drops/{}", drop.id));
    assert_eq!(app.count(WAITING).await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_alert_whose_unit_has_gone_before_its_turn_goes_on_waiting() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, [ana, bo, cy]) = (app.shop().await, app.people().await);
    let sale = shoe_sale(&shop, json!({})).await;
    sale.buy(&ana, 0, 1).await.expect(201);
    bo.put(&format!("/offers/{}/stock-alert", sale.offers[0]), json!({})).await.expect(200);
    // The mail server puts the first try off, which holds the message in the queue.
    inbox.object(Some(("RCPT", "452 4.2.2 the mailbox is full")));
    assert_eq!(restock(&sale, "a", "AIR-US8", 1).await, "200");
    let put_off = "SELECT COUNT(*) FROM jobs WHERE queue = 'reminders' AND last_error <> ''";
    let to_bo = app.email_of(&bo).await;
    eventually("it was tried", async || app.count(put_off).await == 1).await;
    sale.buy(&cy, 0, 1).await.expect(201);
    eventually("it waits again", async || {
        app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE queue = 'reminders'").await;
        app.count(WAITING).await == 1
    })
    .await;
    inbox.object(None);
    assert_eq!(restock(&sale, "b", "AIR-US8", 1).await, "200");
    assert!(inbox.take(&to_bo).await.subject.contains("Available again"));
}
