//! Tests that a series respects what merchants and shoppers have done with its next drop.

use serde_json::json;

use super::{daily, leads_to, linked_drop, path_of, repeat};
use crate::support::{App, Inbox, eventually, in_minutes};

#[tokio::test]
async fn saving_a_series_keeps_the_pause_the_restock_and_the_edits_of_its_next_drop() {
    let app = App::start().await;
    let shop = app.shop().await;
    let model = shop.draft(json!({})).await;
    let series = repeat(&shop, &model).await;
    let (path, next) = (path_of(&shop, &series), linked_drop(&app, &shop, &series).await);
    next.restock(5).await.expect(200);
    next.step("pause").await.expect(200);
    next.give("customer:1").await.expect(201);
    let before = next.edit(json!({ "name": "Birthday lunch" })).await.expect(200).json;

    shop.owner.patch(&path, json!({})).await.expect(200);
    assert_eq!(next.stored().await, before);
    for step in ["pause", "resume"] {
        shop.owner.post(&format!("{path}/{step}"), json!({})).await.expect(200);
    }
    // The drop was withdrawn and put back, which only its time of change shows.
    let mut after = next.stored().await;
    after["updated_at"] = before["updated_at"].clone();
    assert_eq!(after, before);

    // A real change reaches the drop, and still undoes neither the pause nor the restock.
    model.edit(json!({ "name": "Brunch" })).await.expect(200);
    shop.owner.patch(&path, json!({ "stock": 20 })).await.expect(200);
    let after = next.stored().await;
    assert_eq!(
        json!([after["name"], after["stock"], after["state"]]),
        json!(["Brunch", 25, "paused"])
    );

    // Somebody holds one of its coupons, so another discount needs another drop.
    model.edit(json!({ "discount": { "kind": "free_item" } })).await.expect(200);
    shop.owner.patch(&path, json!({})).await.expect(200);
    let (old, new) = (next.stored().await, linked_drop(&app, &shop, &series).await.stored().await);
    assert_eq!((&old["state"], &old["discount"]), (&json!("ended"), &before["discount"]));
    assert_eq!(json!([new["state"], new["discount"]["kind"]]), json!(["paused", "free_item"]));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_drop_that_is_ended_by_hand_shows_as_ended_and_the_link_leads_to_the_following_one() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let series = repeat(&shop, &shop.draft(json!({})).await).await;
    let (path, times) = (path_of(&shop, &series), &series.json["next_times"]);
    let count = async || shop.owner.get(&format!("{path}/occurrences")).await.items().len();
    let first = linked_drop(&app, &shop, &series).await;
    first.step("end").await.expect(200);
    assert_eq!(shop.owner.get(&path).await.json["next_times"][0], times[1]);
    eventually("the following one was published", async || count().await == 2).await;
    let page = shop.owner.page(&path).await.text;
    assert_eq!((page.matches(">Upcoming<").count(), page.matches(">Ended<").count()), (1, 1));

    // However often the series is saved, the ended time is not published again.
    for _ in 0..2 {
        let saved = shop.owner.patch(&path, json!({})).await.expect(200);
        assert_eq!((&saved.json["next_times"][0], count().await), (&times[1], 2));
    }
    let second = linked_drop(&app, &shop, &series).await;
    assert_eq!(second.stored().await["opens_at"], times[1]);

    // The link stays with an open drop, whatever becomes of those after it.
    second.edit(json!({ "opens_at": in_minutes(-1) })).await.expect(200);
    eventually("the third was published", async || count().await == 3).await;
    let third = shop.owner.get(&format!("{path}/occurrences")).await.items().remove(0);
    let third = format!("{}/templates/{}", shop.path, third["template_id"].as_str().unwrap());
    shop.owner.post(&format!("{third}/end"), json!({})).await.expect(200);
    shop.owner.patch(&path, json!({})).await.expect(200);
    let all = shop.owner.get(&format!("{path}/occurrences")).await.items();
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| &it["phase"])),
        ["upcoming", "closed", "open", "closed"]
    );
    assert_eq!(leads_to(&app, &series).await, format!("/drops/{}", second.id));
}

#[tokio::test]
async fn a_pause_and_a_resume_bring_back_the_same_drop_with_its_reminders_and_its_draw() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let model = shop.draft(json!({ "allocation": "draw", "closes_at": in_minutes(60) })).await;
    let series = repeat(&shop, &model).await;
    let (path, link) = (path_of(&shop, &series), leads_to(&app, &series).await);
    let draw = ana.get(&format!("{link}/draw")).await.json;
    ana.put(&format!("{link}/reminder"), json!({})).await.expect(200);

    shop.owner.post(&format!("{path}/pause"), json!({})).await.expect(200);
    let is_held = "SELECT COUNT(*) FROM jobs WHERE queue = 'reminders' AND run_at > UTC_TIMESTAMP() + INTERVAL 1 HOUR";
    eventually("the reminder was put on hold", async || {
        app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE run_at < UTC_TIMESTAMP() + INTERVAL 1 HOUR").await;
        app.count(is_held).await == 1
    })
    .await;
    shop.owner.patch(&path, daily(6)).await.expect(200);
    assert_eq!(ana.get(&link).await.field("phase"), "closed");
    shop.owner.post(&format!("{path}/resume"), json!({})).await.expect(200);
    assert_eq!(leads_to(&app, &series).await, link);
    assert_eq!(ana.get(&format!("{link}/draw")).await.json, draw);

    let next = linked_drop(&app, &shop, &series).await;
    next.edit(json!({ "opens_at": in_minutes(5) })).await.expect(200);
    assert_eq!(inbox.take(&app.email_of(&ana).await).await.link("/drops/"), link);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_list_that_is_scheduled_on_the_next_drop_outlasts_a_pause_but_not_the_end() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let series = repeat(&shop, &shop.draft(json!({})).await).await;
    let (path, next) = (path_of(&shop, &series), linked_drop(&app, &shop, &series).await);
    let list = next.send("a@x.example", &[("send_at", &in_minutes(600))]).await;
    let due = "SELECT COUNT(*) FROM jobs WHERE run_at < UTC_TIMESTAMP() + INTERVAL 1 MINUTE";
    for step in ["pause", "resume"] {
        shop.owner.post(&format!("{path}/{step}"), json!({})).await.expect(200);
        eventually("the jobs ran", async || app.count(due).await == 0).await;
        assert_eq!(list.now().await["status"], "scheduled", "{step}");
    }
    shop.owner.post(&format!("{path}/end"), json!({})).await.expect(200);
    eventually("it was cancelled", async || list.now().await["status"] == "cancelled").await;
}
