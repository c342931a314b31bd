//! Tests of crowds that race for a sale's stock on two nodes.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, Checkout, Client, eventually};

async fn crowd(app: &App, count: usize) -> Vec<Client> {
    let (other, shoppers) = (app.node(0).await.url, app.shoppers(count).await);
    shoppers
        .iter()
        .enumerate()
        .map(|(n, one)| one.at(if n % 2 == 0 { &app.url } else { &other }))
        .collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn mixed_quantities_take_exactly_the_last_units() {
    let app = App::start().await;
    let (shop, crowd) = (app.shop().await, crowd(&app, 120).await);
    for (sku, stock) in [("A", 2), ("B", 31), ("C", 38)] {
        let sale = shop.sale(&[(sku, stock, 3)], json!({})).await;
        let tickets = join_all(crowd.iter().map(|one| sale.ticket(one, 0))).await;
        // Forty ask for one each, so whatever a larger request leaves, somebody can take.
        let order = async |n: usize| {
            sale.order(&crowd[n], 0, &tickets[n].field("ticket"), 3 - n as i64 % 3).await
        };
        let (won, lost): (Vec<_>, Vec<_>) = join_all((0..120).map(order))
            .await
            .into_iter()
            .partition(|answer| answer.status == 201);
        assert_eq!(won.iter().map(|order| order.number("quantity")).sum::<i64>(), stock);
        assert!(lost.iter().all(|answer| answer.gist() == "409 sold_out"));
        assert_eq!(sale.sold(0).await, stock);
    }
    app.assert_books_balance().await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_limit_across_the_sale_holds_when_every_offer_is_asked_at_once() {
    let app = App::start().await;
    let sizes = ["38", "39", "40", "41", "42"].map(|sku| (sku, 100, 1));
    let (sale, other) =
        (app.shop().await.sale(&sizes, json!({ "per_person": 2 })).await, app.node(0).await);
    let all_sizes = async |shopper: Client| {
        let authorization = [shopper.at(&other.url), shopper];
        let mut gists = Vec::from_iter(
            join_all((0..5).map(|n| sale.buy(&authorization[n % 2], n, 1)))
                .await
                .iter()
                .map(|answer| answer.gist()),
        );
        gists.sort();
        assert_eq!(
            gists,
            ["201", "201", "409 limit_reached", "409 limit_reached", "409 limit_reached"]
        );
    };
    join_all(app.shoppers(30).await.into_iter().map(all_sizes)).await;
    app.assert_books_balance().await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_unit_goes_to_its_late_payer_or_to_a_rival_and_never_to_both() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (sale, crowd) = (shop.sale(&[("A", 40, 1)], json!({})).await, crowd(&app, 80).await);
    let orders = join_all(crowd[..40].iter().map(|one| sale.buy(one, 0, 1))).await;
    app.sql("UPDATE orders SET expires_at = created_at, lapses_at = created_at").await;
    let payer = Checkout { client: checkout.client.at(&crowd[1].url), ..checkout.clone() };

    // The first half race the expiry itself, and the rest race the rivals for what it freed.
    let pay = |half: usize| {
        join_all(orders[half * 20..][..20].iter().map(|order| payer.settle(order, "pay 1")))
    };
    let (mut payments, app) = tokio::join!(pay(0), async { app.with_workers() });
    let unpaid = "SELECT COUNT(*) FROM orders WHERE state = 'unpaid'";
    eventually("the rest lapsed", async || app.count(unpaid).await == 0).await;
    assert!(payments.iter().all(|answer| answer.status == 200));
    let (late, rivals) =
        tokio::join!(pay(1), join_all(crowd[40..].iter().map(|one| sale.buy(one, 0, 1))));
    payments.extend(late);

    for (order, payment) in orders.iter().zip(&payments) {
        let outcome = (payment.gist(), checkout.order_status(order).await);
        assert!(
            matches!((&*outcome.0, &*outcome.1), ("200", "paid") | ("409 hold_expired", "expired")),
            "{outcome:?}"
        );
    }
    assert_eq!(payments.iter().chain(&rivals).filter(|answer| answer.status < 300).count(), 40);
    app.assert_books_balance().await;
}
