//! Tests of what a merchant is told of her mail, and of stopping it.

use serde_json::{Value, json};

use crate::support::{Inbox, Sent, eventually};

const WITH_MAIL: &[(&str, &str)] = &[("notify", "true")];

/// Lists the unsent messages, such as `email:a@x.example refused`, sorted.
async fn unsent(sent: &Sent) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["recipient"], it["cause"]).replace('"', "");
    let items = sent.owner.get(&format!("{}/unsent", sent.mailing())).await.items();
    let mut lines = Vec::from_iter(items.iter().map(line));
    lines.sort();
    lines
}

#[tokio::test]
async fn a_refused_recipient_is_a_result_and_no_dead_job() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let drop = app.shop().await.publish(json!({ "per_person": 2 })).await;
    drop.send("quiet@x.example", WITH_MAIL).await;
    let link = inbox.take("quiet@x.example").await.link("/unsubscribe/");
    app.visitor().submit(&link, &[]).await.expect(200);

    let list = "a@x.example\nbounce@x.example\nfull@x.example\nquiet@x.example";
    let sent = drop.send(list, WITH_MAIL).await;
    let is_settled = async || sent.mail().await == "1 refused, 1 sent, 1 skipped, 1 waiting";
    eventually("only the full mailbox was left", is_settled).await;
    app.assert_books_balance().await;
    eventually("its last try was made", async || {
        app.sql("UPDATE jobs SET tries = 15, run_at = UTC_TIMESTAMP(3) WHERE tries < 15").await;
        app.count("SELECT COUNT(*) FROM jobs").await == 0
    })
    .await;

    assert_eq!(sent.mail().await, "2 refused, 1 sent, 1 skipped");
    let expected = [
        "email:bounce@x.example refused",
        "email:full@x.example refused",
        "email:quiet@x.example unsubscribed",
    ];
    assert_eq!(unsent(&sent).await, expected);
    assert!(sent.owner.page(&sent.path).await.text.contains(&sent.mailing()));
    let page = sent.owner.page(&sent.mailing()).await.text;
    assert!(page.contains("bounce@x.example") && page.contains("no such mailbox"), "{page}");
    app.assert_books_balance().await;
    app.sql("UPDATE mailings SET total = total + 1").await;
    assert_eq!(app.mismatches().await.len(), 2);
}

#[tokio::test]
async fn a_shop_is_not_told_the_address_of_an_account_whose_mail_was_refused() {
    let (_inbox, app) = Inbox::with_app(1_000.0).await;
    let (drop, ana) =
        (app.shop().await.publish(json!({})).await, app.visitor().register("ana").await);
    let id = ana.get("/account").await.field("id");
    app.sql("UPDATE accounts SET email = 'bounce-secret@x.example' WHERE username = 'ana'").await;
    app.sql(&format!(
        "INSERT INTO verified_emails (email, account_id) VALUES ('bounce-secret@x.example', {id})"
    ))
    .await;
    app.redis::<()>(&[
        "EVAL",
        "for _, key in ipairs(redis.call('KEYS', ARGV[1])) do redis.call('DEL', key) end",
        "0",
        "~*",
    ])
    .await;
    let sent = drop.send("username\nana", WITH_MAIL).await;
    eventually("it was refused", async || sent.mail().await == "1 refused").await;

    assert_eq!(unsent(&sent).await, [format!("account:{id} refused")]);
    let page = sent.owner.page(&sent.mailing()).await.text;
    assert!(page.contains("no such mailbox") && !page.contains("bounce-secret"), "{page}");
    assert_eq!(ana.get("/account/export").await.json["unsent_mail"][0]["cause"], "refused");
}

#[tokio::test]
async fn a_mail_whose_coupon_is_gone_by_its_turn_is_reported_and_the_rest_can_be_stopped() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    inbox.object(Some(("MAIL", "535 5.7.8 not yet")));
    let drop = app.shop().await.publish(json!({})).await;
    let late = drop.send("late@x.example", WITH_MAIL).await;
    late.outcome().await;
    app.sql("UPDATE coupons SET expires_at = UTC_TIMESTAMP(3)").await;
    let stopped = drop.send("a@x.example\nb@x.example", WITH_MAIL).await;
    assert_eq!(stopped.outcome().await, "done: 2 + 0 of 2");

    stopped.owner.submit(&stopped.path, &[("command", "stop-mail")]).await.expect(303);
    let again = stopped.owner.post(&format!("{}/stop-mail", stopped.path), json!({})).await;
    assert_eq!(again.expect(200).json["stopped"], 2);
    let logged = "SELECT COUNT(*) FROM activity WHERE event LIKE '%list_mail_stopped%'";
    assert_eq!(app.count(logged).await, 1);
    app.finish_jobs().await;

    assert_eq!((late.mail().await, stopped.mail().await), ("1 skipped".into(), "2 stopped".into()));
    assert_eq!(unsent(&late).await, ["email:late@x.example too_late"]);
    assert_eq!(inbox.tried(), Vec::<String>::new());
}
