//! Tests of flash-sale orders: placing, paying, cancelling, refunding and pickup.

use serde_json::json;

use crate::support::{App, Receiver, Sent};

#[tokio::test]
async fn each_state_answers_each_command_as_the_table_says() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (app, sale) = (app.with_workers(), shop.sale(&[("A", 50, 50)], json!({})).await);
    for (state, answers) in [
        ("unpaid", ["paid", "paid", "cancelled", "409 conflict"]),
        ("paid", ["paid", "409 conflict", "409 conflict", "refunded"]),
        ("cancelled", ["409 conflict", "409 conflict", "cancelled", "409 conflict"]),
        ("expired", ["paid", "paid", "cancelled", "409 conflict"]),
        ("refunded", ["refunded", "409 conflict", "409 conflict", "refunded"]),
    ] {
        for (command, expected) in ["pay 1", "pay 2", "cancel", "refund"].into_iter().zip(answers) {
            let order = sale.buy(&shop.owner, 0, 1).await.expect(201);
            let steps: &[&str] = match state {
                "paid" => &["pay 1"],
                "cancelled" => &["cancel"],
                "refunded" => &["pay 1", "refund"],
                _ => &[],
            };
            for step in steps {
                checkout.settle(&order, step).await.expect(200);
            }
            if state == "expired" {
                app.lapse(&order).await;
            }
            assert_eq!(checkout.order_status(&order).await, state);
            let answer = checkout.settle(&order, command).await;
            assert_eq!(
                if answer.status == 200 { answer.field("status") } else { answer.gist() },
                expected,
                "{state} {command}"
            );
        }
    }
    assert_eq!(sale.sold(0).await, 8);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_ticket_is_for_one_account_and_one_offer_and_places_one_order() {
    let app = App::start().await;
    let (sale, [ana, ben]) =
        (app.shop().await.sale(&[("A", 3, 5), ("B", 3, 5)], json!({})).await, app.people().await);
    let ticket = sale.ticket(&ana, 0).await.field("ticket");
    assert_eq!(sale.order(&ben, 0, &ticket, 1).await.gist(), "403 bad_ticket");
    assert_eq!(sale.order(&ana, 1, &ticket, 1).await.gist(), "403 bad_ticket");
    for (quantity, expected) in
        [(0, "422 invalid quantity"), (6, "409 limit_reached"), (4, "409 sold_out")]
    {
        assert_eq!(sale.order(&ana, 0, &ticket, quantity).await.gist(), expected);
    }
    let answers = futures_util::future::join_all(
        [1, 2, 1, 2].map(|quantity| sale.order(&ana, 0, &ticket, quantity)),
    )
    .await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 1);
    let order = &answers.iter().find(|answer| answer.status == 201).unwrap().json;
    assert_eq!(sale.order(&ana, 0, &ticket, 3).await.expect(200).json, *order);
    assert_eq!(order["total"], order["quantity"].as_i64().unwrap() * 5000);
    assert_eq!(ana.get("/orders").await.items(), std::slice::from_ref(order));
    let path = format!("/orders/{}", order["id"].as_str().unwrap());
    ben.page(&path).await.expect(404);
    ben.post(&format!("{path}/cancel"), json!({})).await.expect(404);
}

#[tokio::test]
async fn a_late_payment_never_takes_its_buyer_over_a_limit_or_another_buyers_unit() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (app, sale) = (
        app.with_workers(),
        shop.sale(&[("A", 1, 1), ("B", 1, 1)], json!({ "per_person": 1 })).await,
    );
    let [ana, ben] = app.people().await;
    let late = sale.buy(&ana, 0, 1).await.expect(201);
    assert_eq!(
        [sale.buy(&ana, 1, 1).await.gist(), sale.buy(&ben, 0, 1).await.gist()],
        ["409 limit_reached", "409 sold_out"]
    );
    app.lapse(&late).await;
    for (buyer, offer) in [(&ana, 1), (&ben, 0)] {
        let since = sale.buy(buyer, offer, 1).await.expect(201);
        assert_eq!(checkout.settle(&late, "pay 1").await.gist(), "409 hold_expired");
        checkout.settle(&since, "cancel").await.expect(200);
    }
    assert_eq!(checkout.settle(&late, "pay 1").await.field("status"), "paid");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_shops_checkout_resolves_the_token_and_hears_of_each_event_and_can_export() {
    let (receiver, app) = Receiver::with_app().await;
    let shop = app.shop().await;
    let (checkout, ana) = (shop.checkout().await, app.shopper().await);
    receiver.subscribe(&shop, "ok", &[]).await.expect(201);
    let sale = shop
        .sale(&[("=A", 5, 5)], json!({ "checkout_url": "https://shop.example/pay?lang=en#top" }))
        .await;
    let order = sale.buy(&ana, 0, 2).await.expect(201);
    let token = order.field("token");
    assert_eq!(
        order.field("checkout_url"),
        format!("https://shop.example/pay?lang=en&token={token}#top")
    );
    assert!(
        ana.page(&format!("/orders/{}", order.field("id")))
            .await
            .text
            .contains(&format!("lang=en&amp;token={token}"))
    );
    assert_eq!(
        checkout.client.get(&format!("{}/orders?token={token}", shop.path)).await.items(),
        std::slice::from_ref(&order.json)
    );
    let rival = app.shop().await;
    assert_eq!(
        rival.owner.get(&format!("{}/orders?token={token}", rival.path)).await.items().len(),
        0
    );
    checkout.client.get(&format!("{}/orders", shop.path)).await.expect(403);

    assert_eq!(receiver.item("order.created").await, order.json);
    app.lapse(&order).await;
    let paid = checkout.settle(&order, "pay ch_1").await;
    assert_eq!(receiver.item("order.paid").await, paid.json);
    checkout.settle(&order, "refund").await.expect(200);
    checkout.settle(&sale.buy(&ana, 0, 1).await, "cancel").await.expect(200);
    for status in ["expired", "refunded", "cancelled"] {
        assert_eq!(receiver.item(&format!("order.{status}")).await["status"], status);
    }
    let rows =
        Sent { owner: shop.owner.clone(), path: sale.path }.workbook("orders.xlsx", "en").await;
    assert_eq!(
        (rows.len(), &rows[2][1..6], &*rows[2][9]),
        (3, &["Refunded", "=A", "Shoe =A", "2", "100"].map(String::from)[..], "ch_1")
    );
}

#[tokio::test]
async fn the_till_takes_payment_once_and_a_retry_succeeds() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (cashier, order) = (
        shop.hire(&app, json!({ "role": "cashier" })).await,
        shop.sale(&[("A", 5, 5)], json!({})).await.buy(&shop.owner, 0, 2).await,
    );
    let scan = async || {
        cashier
            .submit(
                &format!("{}/till", shop.path),
                &[("code", &order.field("token").to_lowercase())],
            )
            .await
            .text
    };
    assert!(scan().await.contains("$100.00") && scan().await.contains("Mark as paid"));
    let pay = async |once| {
        cashier
            .submit(&format!("{}/till/orders/{}", shop.path, order.field("id")), &[("once", once)])
            .await
            .status
    };
    assert_eq!([pay("1").await, pay("1").await, pay("2").await], [303, 303, 409]);
    assert!(scan().await.contains("already paid") && !scan().await.contains("Mark as paid"));
}

#[tokio::test]
async fn an_order_paid_online_is_handed_over_once() {
    let (app, shop, checkout) = App::with_checkout().await;
    let order = shop.sale(&[("A", 5, 5)], json!({})).await.buy(&shop.owner, 0, 1).await;
    let (cashier, till) =
        (shop.hire(&app, json!({ "role": "cashier" })).await, format!("{}/till", shop.path));
    let scan = async || cashier.submit(&till, &[("code", &order.field("token"))]).await.text;
    let path = format!("{till}/orders/{}", order.field("id"));
    let collect = async || cashier.submit(&path, &[("step", "collect")]).await.status;
    assert_eq!(collect().await, 409);
    checkout.settle(&order, "pay ch_1").await.expect(200);
    assert!(scan().await.contains("Paid online") && scan().await.contains("Hand it over"));
    assert_eq!(collect().await, 303);
    assert!(scan().await.contains("and handed over") && !scan().await.contains("Hand it over"));
    let page = shop.owner.page(&format!("{}/orders/{}", shop.path, order.field("id"))).await;
    assert!(page.text.contains("ch_1"));
}
