//! Tests of opening reminders, calendar files and expiry notices.

mod moving;

use serde_json::json;

use crate::support::{App, Inbox, eventually, in_minutes};

#[tokio::test]
async fn a_reminder_comes_once_shortly_before_the_opening_unless_it_is_cancelled() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, [ana, bo]) = (app.shop().await, app.people().await);
    let drop = shop.publish(json!({ "opens_at": in_minutes(120) })).await;
    let path = format!("/drops/{}/reminder", drop.id);
    for shopper in [&ana, &ana, &bo] {
        shopper.submit(&path, &[("remind", "true")]).await.expect(303);
    }
    assert!(bo.page(&format!("/drops/{}", drop.id)).await.text.contains("Cancel reminder"));
    bo.delete(&path).await.expect(200);
    assert_eq!(
        app.visitor().register("unverified").await.put(&path, json!({})).await.gist(),
        "403 forbidden"
    );
    let is_asleep = "SELECT COUNT(*) FROM jobs WHERE queue = 'reminders' AND run_at > UTC_TIMESTAMP() + INTERVAL 20 SECOND";
    eventually("it was found to be early", async || app.count(is_asleep).await == 1).await;
    assert_eq!(app.count("SELECT COUNT(queued_at) FROM reminders").await, 0);

    drop.edit(json!({ "opens_at": in_minutes(5) })).await.expect(200);
    app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3)").await;
    let (to_ana, to_bo) = (app.email_of(&ana).await, app.email_of(&bo).await);
    assert_eq!(inbox.take(&to_ana).await.link("/drops/"), format!("/drops/{}", drop.id));
    ana.put(&path, json!({})).await.expect(200);
    app.finish_jobs().await;
    assert_eq!((inbox.tries(&to_ana), inbox.tries(&to_bo)), (1, 0));

    let sale = shop.sale(&[("A", 1, 1)], json!({ "opens_at": in_minutes(5) })).await;
    let public = sale.path.replace(&shop.path, "");
    bo.put(&format!("{public}/reminder"), json!({})).await.expect(200);
    assert_eq!(inbox.take(&to_bo).await.link("/flash-sales/"), public);
    let open = shop.publish(json!({})).await;
    assert_eq!(
        bo.put(&format!("/drops/{}/reminder", open.id), json!({})).await.gist(),
        "409 conflict"
    );
}

#[tokio::test]
async fn a_calendar_file_has_the_opening_and_keeps_names_as_text() {
    let app = App::start().await;
    let name = format!("Tea; milk, \\n{}", "茶".repeat(60));
    let fields =
        json!({ "name": name, "opens_at": "2040-01-02 10:00", "closes_at": "2040-01-02 10:30" });
    let drop = app.shop().await.publish(fields).await;
    let file = app.visitor().page(&format!("/drops/{}/calendar.ics", drop.id)).await.expect(200);
    assert!(file.header("content-type").starts_with("text/calendar"));
    assert!(file.text.split("\r\n").all(|line| line.len() <= 76), "{}", file.text);
    let unfolded = file.text.replace("\r\n ", "");
    let summary = format!(r"SUMMARY:Tea\; milk\, \\n{} · Café", "茶".repeat(60));
    for line in ["DTSTART:20400102T150000Z", "DTEND:20400102T153000Z", &summary] {
        assert!(unfolded.split("\r\n").any(|it| it == line), "{line} in {unfolded}");
    }
}

#[tokio::test]
async fn only_an_unused_coupon_whose_shop_asked_for_it_gets_a_notice_before_it_expires() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, [ana, bo, cy]) = (app.shop().await, app.people().await);
    let told = shop.publish(json!({ "valid_hours": 72, "expiry_notice_days": 2 })).await;
    let (code, revoked) = (told.grab(&ana).await.field("code"), told.grab(&bo).await.field("id"));
    shop.owner
        .post(&format!("{}/coupons/{revoked}/revoke", shop.path), json!({}))
        .await
        .expect(200);
    shop.publish(json!({ "valid_hours": 72 })).await.grab(&cy).await.expect(201);
    shop.publish(json!({ "valid_hours": 24, "expiry_notice_days": 2 }))
        .await
        .grab(&cy)
        .await
        .expect(201);
    let notices = "SELECT COUNT(*) FROM coupon_lots WHERE is_notice";
    assert_eq!(app.count(&format!("{notices} AND due_at = issued_at + INTERVAL 1 DAY")).await, 2);

    app.sql("UPDATE coupon_lots SET due_at = issued_at WHERE is_notice").await;
    let mail = inbox.take(&app.email_of(&ana).await).await;
    assert!(mail.subject.contains("Use it soon") && mail.raw.contains("List-Unsubscribe"));
    assert_eq!(mail.link("/c/"), format!("/c/{code}"));
    eventually("all were looked at", async || app.count(notices).await == 0).await;
    app.finish_jobs().await;
    assert_eq!(
        (inbox.tries(&app.email_of(&bo).await), inbox.tries(&app.email_of(&cy).await)),
        (0, 0)
    );
}
