//! Tests of the fast paths in the group commit of claims, and of their fallbacks.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Executor};

use crate::support::{App, Receiver};

#[tokio::test]
async fn many_drops_at_once_each_keep_their_stock_and_a_locked_one_holds_up_no_other() {
    let app = App::start().await;
    let (shop, shoppers) = (app.shop().await, app.shoppers(3).await);
    let drops = join_all((0..13).map(|_| shop.publish(json!({ "stock": 2 })))).await;
    let (stuck, mut holder) = (&drops[0], app.mysql().await);
    let ticket = stuck.ticket(&shoppers[0]).await;
    let lock = format!("BEGIN; SELECT 1 FROM stock WHERE id = {} FOR UPDATE", stuck.id);
    holder.execute(AssertSqlSafe(lock)).await.unwrap();

    let rush = drops[1..].iter().map(|drop| join_all(shoppers.iter().map(|one| drop.grab(one))));
    let (waited, answers) = tokio::join!(stuck.claim(&shoppers[0], &ticket), join_all(rush));
    assert_eq!(waited.gist(), "503 busy");
    for of_drop in answers {
        let mut gists = Vec::from_iter(of_drop.iter().map(|answer| answer.gist()));
        gists.sort();
        assert_eq!(gists, ["201", "201", "409 sold_out"]);
    }
    holder.execute("ROLLBACK").await.unwrap();
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_large_batch_finds_the_holders_whom_the_gate_did_not_know() {
    let app = App::start().await;
    let (shop, shoppers, mut holder) =
        (app.shop().await, app.shoppers(50).await, app.mysql().await);
    for (past, gist) in [
        ("given", "409 limit_reached"),
        ("mailed", "409 limit_reached"),
        ("revoked", "201"),
        ("won", "200"),
    ] {
        let drop = shop.publish(json!({ "stock": 100 })).await;
        drop.grab(&app.shopper().await).await.expect(201);
        let tickets = join_all(shoppers.iter().map(|one| drop.ticket(one))).await;
        for (shopper, ticket) in shoppers.iter().zip(&tickets).step_by(10) {
            let account = format!("account:{}", shopper.get("/account").await.field("id"));
            let coupon = match past {
                "won" => drop.claim(shopper, ticket).await,
                "mailed" => drop.give(&format!("email:{}", app.email_of(shopper).await)).await,
                _ => drop.give(&account).await,
            };
            let revoke = format!("{}/coupons/{}/revoke", shop.path, coupon.expect(201).field("id"));
            if past == "revoked" {
                shop.owner.post(&revoke, json!({})).await.expect(200);
            }
        }
        app.redis::<()>(&["DEL", &format!("~gate:{{{}}}:counts", drop.id)]).await;
        // While the first claim waits for the lock, the rest gather into one batch.
        let lock = format!("BEGIN; SELECT 1 FROM stock WHERE id = {} FOR UPDATE", drop.id);
        holder.execute(AssertSqlSafe(lock)).await.unwrap();
        let rush =
            join_all(shoppers.iter().zip(&tickets).map(|(one, ticket)| drop.claim(one, ticket)));
        let release = holder.execute("DO SLEEP(0.7); ROLLBACK");
        for (place, answer) in tokio::join!(rush, release).0.iter().enumerate() {
            assert_eq!(answer.gist(), if place % 10 == 0 { gist } else { "201" }, "{past}");
        }
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_holder_whom_the_gate_did_not_know_costs_no_other_drop_its_win() {
    let (receiver, app) = Receiver::with_app().await;
    let (shop, listening, mut holder) = (app.shop().await, app.shop().await, app.mysql().await);
    receiver.subscribe(&listening, "ok", &["coupon.issued"]).await.expect(201);
    let (stock, plug) = (json!({ "stock": 5 }), shop.publish(json!({ "stock": 5 })).await);
    plug.grab(&app.shopper().await).await.expect(201);

    for (neighbour, is_replay) in
        [(&shop, true), (&shop, false), (&listening, true), (&listening, false)]
    {
        let (winner, other) = (app.shopper().await, app.shopper().await);
        let drop = shop.publish(stock.clone()).await;
        let beside = join_all((0..3).map(|_| neighbour.publish(stock.clone()))).await;
        let (used, spare) = (drop.ticket(&winner).await, drop.ticket(&winner).await);
        drop.claim(&winner, &used).await.expect(201);
        app.redis::<()>(&["DEL", &format!("~gate:{{{}}}:counts", drop.id)]).await;

        // While one shared transaction waits to count its coupon, the rest gather into the next.
        let lock =
            format!("BEGIN; SELECT 1 FROM issue_counts WHERE template_id = {} FOR UPDATE", plug.id);
        holder.execute(AssertSqlSafe(lock)).await.unwrap();
        let rush = async {
            tokio::time::sleep(Duration::from_millis(250)).await;
            let again = drop.claim(&winner, if is_replay { &used } else { &spare });
            tokio::join!(again, join_all(beside.iter().map(|drop| drop.grab(&other))))
        };
        let release = holder.execute("DO SLEEP(0.7); ROLLBACK");
        let (first, (again, others), _) = tokio::join!(plug.grab(&other), rush, release);
        assert_eq!(again.gist(), if is_replay { "200" } else { "409 limit_reached" });
        others.iter().chain([&first]).for_each(|answer| assert_eq!(answer.gist(), "201"));
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_batch_that_is_too_large_for_one_round_trip_is_written_whole() {
    let (app, shop, checkout) = App::with_checkout().await;
    let line = |n: u32| json!({ "id": format!("{n:'>128}"), "sku": "\\".repeat(64), "quantity": 1, "unit_price": 1000 });
    let (lines, mut holder) = (Vec::from_iter((0..1000).map(line)), app.mysql().await);
    let codes = join_all((0..6).map(|_| shop.coupon(json!({})))).await;
    // Each hold is about 700 kB of SQL. While the first waits for the lock, the rest gather into
    // one batch.
    checkout.end("unheld", "confirm").await.expect(404);
    holder
        .execute("BEGIN; SELECT 1 FROM locks WHERE purpose = 'checkout' FOR UPDATE")
        .await
        .unwrap();
    let holds =
        codes.iter().map(|code| checkout.hold(code, json!({ "codes": [code], "lines": lines })));
    let answers = tokio::join!(join_all(holds), holder.execute("DO SLEEP(0.7); ROLLBACK")).0;
    for (code, answer) in codes.iter().zip(answers) {
        assert_eq!(checkout.client.get(&checkout.path(code)).await.json, answer.expect(201).json);
    }
    app.assert_books_balance().await;
}
