//! Tests of claiming from a drop: limits, stock, replays, and a Redis gate that is wrong or absent.

use futures_util::future::join_all;
use redis::{ConnectionAddr, IntoConnectionInfo};
use serde_json::json;
use sqlx::Executor;

use crate::support::{App, DropUnderTest, eventually, in_minutes};

#[tokio::test]
async fn limits_and_stock_hold_and_a_restock_serves_whoever_was_refused() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 3, "per_person": 2 })).await;
    let (ana, ben) = (app.shopper().await, app.shopper().await);
    for (shopper, gist) in [
        (&ana, "201"),
        (&ana, "201"),
        (&ana, "409 limit_reached"),
        (&ben, "201"),
        (&ben, "409 sold_out"),
        (&ana, "409 limit_reached"),
    ] {
        assert_eq!(drop.grab(shopper).await.gist(), gist);
    }
    assert_eq!(ana.get(&format!("/drops/{}", drop.id)).await.json["remaining"], 0);

    let ticket = drop.ticket(&ben).await;
    assert_eq!(drop.claim(&ben, &ticket).await.gist(), "409 sold_out");
    drop.restock(1).await.expect(200);
    assert_eq!(drop.claim(&ben, &ticket).await.gist(), "201", "a refusal is not remembered");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn copies_of_a_ticket_at_two_nodes_win_one_coupon() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "per_person": 10 })).await;
    let ana = app.shopper().await;
    let authorization = [ana.clone(), ana.at(&app.node(0).await.url)];
    let ticket = drop.ticket(&ana).await;

    let answers = join_all((0..60).map(|n| drop.claim(&authorization[n % 2], &ticket))).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 1);
    assert_eq!(answers.iter().filter(|answer| answer.status == 200).count(), 59);
    assert!(answers.iter().all(|answer| answer.field("code") == answers[0].field("code")));
    assert_eq!(drop.stored().await["issued"], 1);
}

#[tokio::test]
async fn a_pause_or_an_end_stops_tickets_in_hand_but_not_replays() {
    let app = App::start().await;
    let drop =
        app.shop().await.publish(json!({ "per_person": 5, "opens_at": in_minutes(-9) })).await;
    let ana = app.shopper().await;
    let (used, unused) = (drop.ticket(&ana).await, drop.ticket(&ana).await);
    let won = drop.claim(&ana, &used).await.expect(201);
    let assert_stopped = async |gist: &str| {
        assert_eq!(drop.ask_ticket(&ana).await.gist(), gist);
        assert_eq!(drop.claim(&ana, &unused).await.gist(), gist);
        assert_eq!(drop.claim(&ana, &used).await.expect(200).json, won.json);
    };
    drop.step("pause").await.expect(200);
    assert_stopped("409 paused").await;
    drop.step("resume").await.expect(200);
    drop.edit(json!({ "closes_at": in_minutes(-1) })).await.expect(200);
    assert_stopped("409 closed").await;
    drop.edit(json!({ "closes_at": null, "valid_until": in_minutes(-1) })).await.expect(200);
    assert_stopped("409 closed").await;
    drop.edit(json!({ "valid_until": null })).await.expect(200);
    drop.grab(&ana).await.expect(201);
    drop.step("end").await.expect(200);
    assert_stopped("409 closed").await;
}

#[tokio::test]
async fn a_wrong_gate_changes_no_answer_and_is_put_right() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 2 })).await;
    let [ana, ben, cy] = [app.shopper().await, app.shopper().await, app.shopper().await];
    let (stock, counts) =
        (format!("~gate:{{{}}}:stock", drop.id), format!("~gate:{{{}}}:counts", drop.id));
    let ben_id = ben.get("/account").await.field("id");
    for (lie, shopper, gist) in [
        (vec!["SET", &stock, "0"], &ana, "201"),
        (vec!["DEL", &counts], &ana, "409 limit_reached"),
        (vec!["HSET", &counts, &ben_id, "9"], &ben, "201"),
        (vec!["SET", &stock, "500"], &cy, "409 sold_out"),
        (vec!["SET", &stock, "nonsense"], &cy, "409 sold_out"),
    ] {
        // A node asks the gate about its first batch, since it has seen no other.
        let node = app.node(0).await;
        app.redis::<()>(&lie).await;
        assert_eq!(drop.grab(&shopper.at(&node.url)).await.gist(), gist, "after {lie:?}");
    }
    eventually("the gate is right", async || {
        drop.grab(&cy).await;
        app.redis::<String>(&["GET", &stock]).await == "0"
    })
    .await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn while_the_stock_row_is_locked_losers_are_answered_and_nobody_is_told_they_won() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({})).await;
    let (ana, ben) = (app.shopper().await, app.shopper().await);
    drop.grab(&ana).await.expect(201);
    let mut blocker = app.mysql().await;
    blocker.execute("BEGIN; SELECT * FROM stock FOR UPDATE").await.unwrap();

    assert_eq!(drop.grab(&ana).await.gist(), "409 limit_reached");
    let ticket = drop.ticket(&ben).await;
    let blocked = drop.claim(&ben, &ticket).await;
    assert_eq!((blocked.gist().as_str(), blocked.header("retry-after")), ("503 busy", "1"));
    blocker.execute("ROLLBACK").await.unwrap();
    drop.claim(&ben, &ticket).await.expect(201);
}

#[tokio::test]
async fn everything_works_with_no_redis() {
    let folder = tempfile::tempdir().unwrap();
    let absent =
        ConnectionAddr::Unix(folder.path().join("redis.sock")).into_connection_info().unwrap();
    let app = App::start_with(|options| options.redis = absent.into()).await;
    let drop = app.shop().await.publish(json!({ "stock": 1 })).await;
    let (ana, ben) = (app.visitor().register("ana").await, app.shopper().await);
    drop.grab(&ana).await.expect(201);
    assert_eq!(drop.grab(&ben).await.gist(), "409 sold_out");
    assert_eq!(ana.get("/wallet").await.items().len(), 1);
    ana.page("/readyz").await.expect(200);
}

#[tokio::test]
async fn the_ordinal_of_a_revoked_coupon_is_never_used_again() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({ "stock": 1 })).await, app.shopper().await);
    drop.grab(&ana).await.expect(201);
    app.sql("UPDATE coupons SET state = 'revoked'; UPDATE stock SET issued = 0; UPDATE issue_counts SET issued = 0").await;
    drop.grab(&ana).await.expect(201);
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons WHERE ordinal = 2").await, 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_nodes_last_batch_changes_no_answer_when_another_node_has_changed_the_drop() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "stock": 2 })).await;
    let (other, [ana, ben, cy, dee]) = (app.node(0).await, app.people().await);
    let elsewhere = DropUnderTest {
        owner: drop.owner.at(&other.url),
        id: drop.id.clone(),
        path: drop.path.clone(),
    };
    drop.grab(&ana).await.expect(201);
    elsewhere.give(&format!("email:{}", app.email_of(&ben).await)).await.expect(201);
    assert_eq!(drop.grab(&ben).await.gist(), "409 limit_reached");
    assert_eq!(drop.grab(&cy).await.gist(), "409 sold_out");
    elsewhere.restock(5).await.expect(200);
    drop.grab(&cy).await.expect(201);
    drop.grab(&dee).await.expect(201);

    let stock = format!("~gate:{{{}}}:stock", drop.id);
    eventually("the gate has been told", async || app.redis::<i64>(&["GET", &stock]).await == 3)
        .await;
    app.assert_books_balance().await;
}
