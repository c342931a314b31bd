//! Tests that reminders follow a drop that is moved or paused.

use serde_json::json;

use crate::support::{Inbox, eventually, in_minutes};

#[tokio::test]
async fn a_reminder_is_sent_again_when_the_opening_moves_and_not_after_other_changes() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (drop, to) =
        (shop.publish(json!({ "opens_at": in_minutes(5) })).await, app.email_of(&ana).await);
    ana.put(&format!("/drops/{}/reminder", drop.id), json!({})).await.expect(200);
    let first = inbox.take(&to).await;
    app.finish_jobs().await;

    drop.edit(json!({ "name": "Brunch" })).await.expect(200);
    for step in ["pause", "resume"] {
        drop.step(step).await.expect(200);
    }
    app.finish_jobs().await;
    assert_eq!(inbox.tries(&to), 1);

    drop.edit(json!({ "opens_at": in_minutes(600) })).await.expect(200);
    let queued = "SELECT COUNT(queued_at) FROM reminders";
    eventually("it was pending again", async || app.count(queued).await == 0).await;
    assert_eq!(inbox.tries(&to), 1);
    drop.edit(json!({ "opens_at": in_minutes(8), "name": "Lunch" })).await.expect(200);
    let second = inbox.take(&to).await;
    let id =
        |raw: &str| raw.lines().find(|line| line.starts_with("Message-ID")).unwrap().to_owned();
    assert_ne!(first.subject, second.subject);
    assert_ne!(id(&first.raw), id(&second.raw));
}

#[tokio::test]
async fn a_reminder_that_was_queued_just_before_a_pause_waits_for_the_resume() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (drop, to) =
        (shop.publish(json!({ "opens_at": in_minutes(5) })).await, app.email_of(&ana).await);
    drop.step("pause").await.expect(200);
    app.finish_jobs().await;
    let account = ana.get("/account").await.field("id");
    let job = json!({ "job": "mail_reminder", "of": dibs_domain::id::Campaign::Drop(drop.id.parse().unwrap()), "account": account });
    app.sql(&format!(
        "INSERT INTO reminders VALUES ({}, {account}, 'en', UTC_TIMESTAMP(3)); \
         INSERT INTO jobs (queue, payload, run_at) VALUES ('reminders', '{job}', UTC_TIMESTAMP(3))",
        drop.id
    ))
    .await;
    let queued = "SELECT COUNT(queued_at) FROM reminders";
    eventually("it was put back", async || app.count(queued).await == 0).await;
    assert_eq!(inbox.tries(&to), 0);
    drop.step("resume").await.expect(200);
    inbox.take(&to).await;
}
