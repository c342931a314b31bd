//! Tests of draws whose prizes are coupons.

use futures_util::future::join_all;
use serde_json::json;

use super::{DrawUnderTest, drop_draw};
use crate::support::{App, Inbox, eventually, in_minutes};

#[tokio::test]
async fn an_account_enters_once_inside_the_window_and_asking_again_is_safe() {
    let app = App::start().await;
    let ((drop, claimable), [ana, bo], other) =
        (drop_draw(&app, 1).await, app.people().await, app.node(0).await);
    let (first, second, late) =
        (claimable.ticket(&ana).await, claimable.ticket(&ana).await, claimable.ticket(&bo).await);
    assert_eq!(claimable.mine(&ana).await.gist(), "404 not_found");
    let elsewhere = ana.at(&other.url);
    let tries = [(&ana, &first), (&ana, &second), (&elsewhere, &first), (&elsewhere, &second)];
    let mut answers = join_all(tries.map(|(who, ticket)| claimable.send(who, ticket))).await;
    answers.sort_by_key(|answer| answer.status);
    assert_eq!(Vec::from_iter(answers.iter().map(|it| it.status)), [200, 200, 200, 201]);
    assert!(answers.iter().all(|it| it.json == answers[0].json));

    assert_eq!(claimable.send(&bo, &first).await.gist(), "403 bad_ticket");
    assert_eq!(drop.claim(&bo, late["ticket"].as_str().unwrap()).await.gist(), "409 conflict");
    assert_eq!(drop.give("customer:1").await.gist(), "409 conflict template_id");
    assert_eq!(
        drop.ask_ticket(&app.visitor().register("unverified").await).await.gist(),
        "403 forbidden"
    );
    assert_eq!(drop.edit(json!({ "min_spend": 9_000 })).await.gist(), "409 conflict min_spend");
    assert_eq!(
        drop.edit(json!({ "opens_at": in_minutes(5) })).await.gist(),
        "409 conflict opens_at"
    );
    drop.step("pause").await.expect(200);
    assert_eq!(claimable.send(&bo, &late).await.gist(), "409 paused");
    drop.close().await;
    assert_eq!(claimable.send(&bo, &late).await.gist(), "409 closed");
    assert_eq!(claimable.send(&ana, &first).await.expect(200).json, answers[0].json);

    // The draw has closed but no worker has drawn it yet, and the merchant cannot interfere.
    assert_eq!(claimable.draw(&app).await.json["seed"], json!(null));
    assert_eq!(ana.get(&format!("{}/draw/entries", claimable.0)).await.gist(), "409 conflict");
    assert_eq!(drop.step("end").await.gist(), "409 conflict");
    assert_eq!(
        drop.edit(json!({ "closes_at": in_minutes(5) })).await.gist(),
        "409 conflict closes_at"
    );
    assert_eq!(drop.edit(json!({ "stock": 0 })).await.gist(), "409 conflict stock");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn only_a_drop_with_a_closing_time_can_be_a_draw() {
    let app = App::start().await;
    let (shop, ana, hour) = (app.shop().await, app.shopper().await, in_minutes(60));
    for (fields, field) in [
        (json!({ "allocation": "draw" }), "closes_at"),
        (json!({ "allocation": "draw", "closes_at": hour, "audience": "private" }), "allocation"),
        (json!({ "allocation": "draw", "closes_at": hour, "valid_until": hour }), "valid_until"),
    ] {
        assert_eq!(shop.create(fields).await.gist(), format!("422 invalid {field}"));
    }
    let plain = shop.publish(json!({ "closes_at": hour })).await;
    let claimable = DrawUnderTest(format!("/drops/{}", plain.id));
    assert_eq!(plain.edit(json!({ "allocation": "draw" })).await.gist(), "409 conflict allocation");
    assert_eq!(claimable.send(&ana, &claimable.ticket(&ana).await).await.gist(), "409 conflict");
    assert_eq!(claimable.draw(&app).await.gist(), "404 not_found");
}

#[tokio::test]
async fn everyone_is_told_and_freed_stock_goes_down_the_line() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let ((drop, claimable), shoppers) = (drop_draw(&app, 2).await, app.shoppers(5).await);
    claimable.enter_all(&shoppers).await;
    claimable.expect(&shoppers[..1], "entered").await;
    let asleep = "SELECT COUNT(*) FROM jobs WHERE run_at > UTC_TIMESTAMP() + INTERVAL 1 MINUTE";
    eventually("a job waited for the closing", async || app.count(asleep).await == 1).await;
    drop.close().await;
    claimable.drawn(&app).await;
    let line = claimable.by_rank(&shoppers).await;
    let mail = async |place: usize| inbox.take(&app.email_of(&line[place]).await).await;
    claimable.expect(&line, "won won waiting1 waiting2 waiting3").await;
    let coupon = line[0].get("/wallet").await.items().remove(0);
    assert!(mail(0).await.body.contains(coupon["code"].as_str().unwrap()));
    assert!(
        mail(2).await.body.contains("number 1 in line")
            && mail(3).await.body.contains("number 2 in line")
    );
    assert!(line[4].page(&claimable.0).await.text.contains("number 3 in line"));

    drop.restock(1).await.expect(200);
    claimable.expect(&line, "won won won waiting1 waiting2").await;
    let shop = drop.path.split("/templates").next().unwrap();
    drop.owner
        .post(&format!("{shop}/coupons/{}/revoke", coupon["id"].as_str().unwrap()), json!({}))
        .await
        .expect(200);
    claimable.expect(&line, "lapsed won won won waiting1").await;
    assert_eq!([mail(2).await.subject, mail(3).await.subject], ["You won: Lunch"; 2]);
    let list = line[0].get(&format!("{}/draw/entries", claimable.0)).await.items();
    assert_eq!(
        Vec::from_iter(list.iter().map(|it| it["won"] == true)),
        [true, true, false, false, false]
    );
    // The job that waited for the first closing time finds nothing more to do.
    assert_eq!(app.count(asleep).await, 1);
    app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE run_at > UTC_TIMESTAMP() + INTERVAL 1 MINUTE").await;
    app.finish_jobs().await;
    assert_eq!(inbox.tries(&app.email_of(&line[1]).await), 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_draw_that_is_called_off_has_no_winner_and_says_so() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let ((drop, claimable), shoppers) = (drop_draw(&app, 2).await, app.shoppers(1).await);
    claimable.enter_all(&shoppers).await;
    drop.step("end").await.expect(200);
    assert!(inbox.take(&app.email_of(&shoppers[0]).await).await.subject.contains("called off"));
    claimable.expect(&shoppers, "cancelled").await;
    assert_eq!(
        (&claimable.draw(&app).await.json["seed"], &drop.stored().await["issued"]),
        (&json!(null), &json!(0))
    );
}

#[tokio::test]
async fn nodes_that_take_over_from_one_another_give_each_winner_one() {
    let app = App::start().await;
    let (drop, claimable) = drop_draw(&app, 2_100).await;
    app.shoppers(2_500).await;
    app.sql(&format!(
        "INSERT INTO entries SELECT {}, id, id, 'en' FROM accounts ORDER BY id DESC LIMIT 2500; UPDATE draws SET entry_count = 2500",
        drop.id
    ))
    .await;
    // The second batch of prizes fails after its coupons are written, as if its node had died.
    app.sql("ALTER TABLE draws ADD CONSTRAINT crash CHECK (served <= 1000)").await;
    drop.close().await;
    let first = app.node(0).await.with_workers();
    eventually("it failed", async || {
        app.count("SELECT COUNT(*) FROM jobs WHERE last_error <> ''").await > 0
    })
    .await;
    first.engine.stop().await;
    assert_eq!(
        (&claimable.draw(&app).await.json["seed"], &drop.stored().await["issued"]),
        (&json!(null), &json!(1_000))
    );

    app.sql("ALTER TABLE draws DROP CONSTRAINT crash").await;
    let others = [app.node(0).await.with_workers(), app.node(0).await.with_workers()];
    claimable.drawn(&app).await;
    join_all(others.iter().map(|node| node.engine.stop())).await;
    let list = super::verifying::list(&app, &claimable).await;
    let winners = Vec::from_iter(
        list.iter().filter(|it| it["won"] == true).map(|it| it["id"].as_str().unwrap()),
    );
    let held = format!(
        "SELECT COUNT(DISTINCT wallet_id) FROM coupons WHERE wallet_id IN ({})",
        winners.join(",")
    );
    assert_eq!(
        (app.count(&held).await, app.count("SELECT COUNT(*) FROM coupons").await),
        (2_100, 2_100)
    );
    app.assert_books_balance().await;
}
