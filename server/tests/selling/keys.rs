//! Tests of `Idempotency-Key` on commands that are decided in batches.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Executor};

use crate::support::{App, cart};

#[tokio::test]
async fn keys_in_one_batch_of_orders_work_as_if_each_came_alone() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (sale, mut holder) = (shop.sale(&[("A", 9, 9)], json!({})).await, app.mysql().await);
    let orders = join_all((0..7).map(|_| sale.buy(&shop.owner, 0, 1))).await;
    let send = async |(key, order, verb): (&str, usize, &str)| {
        let path = format!("{}/orders/{}/{verb}", shop.path, orders[order].field("id"));
        checkout.client.post_once(&path, key, json!({})).await.status
    };
    assert_eq!(send(("old", 0, "cancel")).await, 200);

    // While the first waits for the lock, the rest gather into one batch. None has been paid, so a
    // refund is refused.
    let batch = [
        (("first", 0, "cancel"), 200),
        (("old", 0, "cancel"), 200),
        (("old", 1, "cancel"), 409),
        (("twice", 2, "cancel"), 200),
        (("twice", 2, "cancel"), 200),
        (("refused", 1, "refund"), 409),
        (("reused", 3, "refund"), 409),
        (("reused", 3, "cancel"), 200),
    ];
    let rivals = [("shared", 4, "cancel"), ("shared", 5, "cancel")];
    let id = sale.path.rsplit('/').next().unwrap();
    let lock = format!("BEGIN; SELECT 1 FROM flash_sales WHERE id = {id} FOR UPDATE");
    holder.execute(AssertSqlSafe(lock)).await.unwrap();
    let commands = batch.iter().map(|(command, _)| command).chain(&rivals);
    let in_turn = commands.zip(0..).map(async |(command, place)| {
        tokio::time::sleep(Duration::from_millis(30 * place)).await;
        send(*command).await
    });
    let release = holder.execute("DO SLEEP(0.7); ROLLBACK");
    let mut answers = tokio::join!(join_all(in_turn), release).0;
    let mut of_rivals = answers.split_off(batch.len());
    assert_eq!(answers, batch.map(|(_, status)| status));
    of_rivals.sort();
    assert_eq!(of_rivals, [200, 409]);
    assert_eq!(sale.sold(0).await, 3);

    for (command, status) in [
        (("reused", 3, "cancel"), 200),
        (("reused", 6, "cancel"), 409),
        (("twice", 6, "cancel"), 409),
        (("refused", 1, "cancel"), 200),
    ] {
        assert_eq!(send(command).await, status, "{command:?}");
    }
    assert_eq!(checkout.order_status(&orders[6]).await, "unpaid");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_checkouts_key_is_spent_by_a_success_alone() {
    let (app, shop, checkout) = App::with_checkout().await;
    let drop = shop.publish(json!({ "stock": 2 })).await;
    let confirm = async |order| {
        let path = format!("{}/confirm", checkout.path(order));
        checkout.client.post_once(&path, "key", json!({})).await.gist()
    };
    assert_eq!(confirm("unheld").await, "404 not_found");
    for (order, shopper) in ["a", "b"].into_iter().zip(app.shoppers(2).await) {
        let code = drop.grab(&shopper).await.field("code");
        checkout.hold(order, cart(&[&code], &[10_000])).await.expect(201);
    }
    let gists = [confirm("a").await, confirm("a").await, confirm("b").await];
    assert_eq!(gists, ["200", "200", "409 conflict"]);
    assert_eq!(checkout.client.get(&checkout.path("b")).await.field("status"), "held");
}
