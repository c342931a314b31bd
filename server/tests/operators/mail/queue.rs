//! Tests of the order and the pace of mail, and of a server that fails.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{App, Inbox, PASSWORD, Sent, eventually};

/// Opens a shop, and sends a coupon with mail to `count` addresses that begin with `name`.
async fn send(app: &App, name: &str, count: u32) -> Sent {
    let list = Vec::from_iter((0..count).map(|n| format!("{name}{n}@x.example"))).join("\n");
    let drop = app.shop().await.publish(json!({ "stock": count })).await;
    let sent = drop.send(list, &[("notify", "true")]).await;
    sent.outcome().await;
    sent
}

async fn register(app: &App, username: &str, email: &str) {
    let body = json!({ "username": username, "password": PASSWORD, "email": email });
    app.visitor().post("/accounts", body).await.expect(201);
}

#[tokio::test]
async fn account_mail_goes_first_and_then_shops_take_turns() {
    let (inbox, app) = Inbox::with_app(10.0).await;
    inbox.object(Some(("MAIL", "535 5.7.8 not yet")));
    send(&app, "big", 200).await;
    let small = send(&app, "small", 4).await;
    for n in 0..6 {
        register(&app, &format!("new{n}"), &format!("new{n}@x.example")).await;
    }
    // The node that found the server closed may hold on to its pause, so a new one takes over.
    app.engine.stop().await;
    inbox.object(None);
    app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3)").await;
    let node = app.node(0).await.with_workers();

    let small = Sent { owner: small.owner.at(&node.url), ..small };
    eventually("the small list was mailed", async || small.mail().await == "4 sent").await;
    let tried = inbox.tried();
    let last = |name| tried.iter().rposition(|to| to.starts_with(name)).unwrap();
    // A few mails are in flight at once, and may overtake each other.
    assert!(last("new") < 10 && last("small") < 24, "{tried:?}");
}

#[tokio::test]
async fn mail_keeps_to_its_rate_and_is_tried_again() {
    let (inbox, app) = Inbox::with_app(2.0).await;
    let drop = app.shop().await.publish(json!({})).await;
    let began = Instant::now();
    let list = "later@x.example\nbounce@x.example\nlocked@x.example\nc@x.example";
    let sent = drop.send(list, &[("notify", "true")]).await;
    eventually("four were tried", async || inbox.tried().len() >= 4).await;
    assert!(began.elapsed() >= Duration::from_millis(1_500), "four mails at two a second");
    inbox.take("later@x.example").await;
    inbox.take("locked@x.example").await;
    app.finish_jobs().await;
    assert_eq!(sent.mail().await, "1 refused, 3 sent");
}

#[tokio::test]
async fn recipients_that_stall_the_server_hold_up_no_other_mail() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    for n in 0..10 {
        register(&app, &format!("stalled{n}"), &format!("stall@x{n}.example")).await;
    }
    eventually("the server stalled", async || inbox.tried().len() == 10).await;
    register(&app, "ana", "a@x.example").await;
    inbox.take("a@x.example").await;
}

#[tokio::test]
async fn a_relay_with_no_password_whose_starttls_is_broken_still_gets_its_mail() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    // This server offers STARTTLS, and then cannot speak TLS.
    inbox.object(Some(("EHLO", "250-test\r\n250 STARTTLS")));
    register(&app, "ana", "a@x.example").await;
    inbox.take("a@x.example").await;
}

#[tokio::test]
async fn a_connection_that_timed_out_is_not_used_again() {
    let (inbox, app) = Inbox::with_idle_app(|mail| mail.timeout = Duration::from_secs(1)).await;
    let app = app.with_workers();
    register(&app, "stalled", "stall@x.example").await;
    // That connection never answers again, so a second try can only come over a new one.
    eventually("it was tried again", async || inbox.tries("stall@x.example") >= 2).await;
}

#[tokio::test]
async fn a_complaint_about_the_sender_pauses_mail_tells_the_operator_and_loses_nothing() {
    for objection in [
        ("DATA", "550 5.4.5 Daily user sending quota exceeded"),
        ("MAIL", "553 who are you"),
        ("RCPT", "554 5.7.1 Relay access denied"),
    ] {
        let (inbox, app) = Inbox::with_app(1_000.0).await;
        inbox.object(Some(objection));
        let (boss, sent) = (app.operator().await, send(&app, "a", 30).await);
        let is_shown = async || boss.page("/operator").await.text.contains(objection.1);
        eventually("the operator sees the server's words", is_shown).await;
        assert_eq!(sent.mail().await, "30 waiting");
        assert_eq!(sent.owner.get(&sent.mailing()).await.json["paused"], true);
        assert!(sent.owner.page(&sent.path).await.text.contains("is not accepting mail"));

        inbox.object(None);
        app.finish_jobs().await;
        assert_eq!((sent.mail().await.as_str(), is_shown().await), ("30 sent", false));
    }
}

#[tokio::test]
async fn a_server_that_refuses_every_text_in_unknown_words_costs_only_the_first_mails() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    inbox.object(Some(("DATA", "554 no")));
    let sent = send(&app, "a", 30).await;
    let is_paused = async || sent.owner.get(&sent.mailing()).await.json["paused"] == true;
    eventually("mail was paused", is_paused).await;
    inbox.object(None);
    app.finish_jobs().await;
    assert_eq!(sent.mail().await, "9 refused, 21 sent");
}

#[tokio::test]
async fn a_dead_mail_waits_for_the_operator_who_can_retry_or_drop_it() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    inbox.object(Some(("MAIL", "535 5.7.8 not yet")));
    let (boss, sent) = (app.operator().await, send(&app, "a", 2).await);
    app.sql("UPDATE jobs SET run_at = NULL, lease = 7, last_error = 'it broke' WHERE queue = 'coupon_mail'").await;
    inbox.object(None);
    assert!(boss.page("/operator/jobs").await.text.contains("it broke"));
    let id = async || {
        app.count("SELECT CAST(MIN(id) AS SIGNED) FROM jobs WHERE run_at IS NULL").await.to_string()
    };
    sent.owner.page("/operator/jobs").await.expect(403);
    sent.owner.submit("/operator/jobs", &[("drop", &id().await)]).await.expect(403);

    boss.submit("/operator/jobs", &[("drop", &id().await)]).await.expect(303);
    boss.submit("/operator/jobs", &[("retry", &id().await)]).await.expect(303);
    app.finish_jobs().await;
    assert_eq!(app.count("SELECT COUNT(*) FROM jobs").await, 0);
    assert_eq!(sent.mail().await, "1 sent, 1 skipped");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_job_that_keeps_failing_dies_on_its_sixteenth_try() {
    let app = App::start().await.with_workers();
    app.sql("INSERT INTO jobs (queue, payload, run_at, tries) VALUES ('reports', '?', '2020-01-01', 14), ('reports', '?', '2020-01-01', 15)").await;
    eventually("both were tried", async || {
        app.count("SELECT COUNT(*) FROM jobs WHERE last_error <> ''").await == 2
    })
    .await;
    let put_off = "SELECT COUNT(*) FROM jobs WHERE tries = 15 AND run_at > UTC_TIMESTAMP() + INTERVAL 30 MINUTE";
    assert_eq!(
        (
            app.count(put_off).await,
            app.count("SELECT COUNT(*) FROM jobs WHERE tries = 16 AND run_at IS NULL").await
        ),
        (1, 1)
    );
}
