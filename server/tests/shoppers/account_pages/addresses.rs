//! Tests of changing an account's email address, and of what the pages say was sent.

use serde_json::{Value, json};

use super::verified;
use crate::support::{Answer, App, Client, Inbox, PASSWORD, in_minutes};

async fn set_email(browser: &Client, path: &str, email: &str) -> Answer {
    browser.submit(path, &[("email", email), ("password", PASSWORD)]).await
}

async fn addresses(browser: &Client) -> Value {
    let account = browser.get("/account").await.json;
    json!([account["email"], account["email_verified"], account["pending_email"]])
}

#[tokio::test]
async fn a_verified_address_works_until_its_successor_is_verified_and_is_then_released() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let ana = verified(&app, &inbox, "ana", "old@x.example").await;
    set_email(&ana, "/account/email", "typo@x.example").await.expect(303);
    let mistyped = inbox.take("typo@x.example").await.link("/verify/");
    assert_eq!(addresses(&ana).await, json!(["old@x.example", true, "typo@x.example"]));
    assert_eq!(ana.get("/account/export").await.json["account"]["pending_email"], "typo@x.example");
    let page = ana.page("/account").await.text;
    assert!(page.contains("old@x.example") && page.contains("typo@x.example"));
    app.visitor().sign_in("old@x.example", PASSWORD).await.expect(200);
    let drop = app.shop().await.publish(json!({ "opens_at": in_minutes(5) })).await;
    let place = format!("/drops/{}", drop.id);
    ana.put(&format!("{place}/reminder"), json!({})).await.expect(200);
    assert!(inbox.take("old@x.example").await.body.contains(&place));

    ana.submit("/account/email/cancel", &[]).await.expect(303);
    ana.submit(&mistyped, &[]).await.expect(404);
    set_email(&ana, "/account/email", "new@x.example").await.expect(303);
    inbox.take("new@x.example").await;
    ana.submit(&format!("/account/email/link?next={place}"), &[]).await.expect(303);
    let link = inbox.take("new@x.example").await.link("/verify/");
    assert_eq!(ana.submit(&link, &[]).await.header("location"), place);
    assert_eq!(addresses(&ana).await, json!(["new@x.example", true, null]));
    let notice = inbox.take("old@x.example").await;
    assert!(notice.subject.contains("new email address") && !notice.body.contains("new@"));

    app.visitor().sign_in("old@x.example", PASSWORD).await.expect(401);
    let successor = app.sign_in_by_code(&app.visitor(), "email:old@x.example").await;
    assert_ne!(successor.get("/account").await.field("username"), "ana");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_addresses_that_release_1_left_tied_are_shown_and_can_be_removed() {
    let app = App::start().await;
    let ana = app.visitor().register("ana").await;
    let id = ana.get("/account").await.field("id");
    let rows = ["a", "b", "c"].map(|name| format!("('{name}@x.example', {id})")).join(", ");
    app.sql(&format!("INSERT INTO verified_emails (email, account_id) VALUES {rows}")).await;
    assert_eq!(ana.page("/account").await.text.matches("Former address").count(), 3);

    ana.submit("/account/email/former", &[("email", "a@x.example")]).await.expect(303);
    app.shopper().await.delete("/account/former-emails/b@x.example").await.expect(204);
    let left = ana.get("/account/former-emails").await.json;
    assert_eq!(left["emails"], json!(["b@x.example", "c@x.example"]));
    ana.delete("/account/former-emails/b@x.example").await.expect(204);

    // Going back to one takes a new link, since the mailbox may have changed hands.
    set_email(&ana, "/account/email", "c@x.example").await.expect(303);
    assert_eq!(addresses(&ana).await, json!(["c@x.example", false, null]));
    assert_eq!(ana.get("/account/export").await.json["account"]["verified_emails"], json!([]));
    ana.delete("/account/pending-email").await.expect(204);
    assert_eq!(addresses(&ana).await, json!([null, false, null]));
}

#[tokio::test]
async fn a_page_says_that_a_link_was_sent_only_if_it_was() {
    let notice = async |browser: &Client, answer: Answer| {
        browser.page(answer.expect(303).header("location")).await.text
    };
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let ana = verified(&app, &inbox, "ana", "a@x.example").await;
    let same = set_email(&ana, "/account/email", " A@x.example").await;
    assert!(notice(&ana, same).await.contains("No link is needed"));
    assert_eq!(ana.post("/account/pending-email", json!({})).await.field("link"), "needless");
    for _ in 0..5 {
        let sent = set_email(&ana, "/account/email", "b@x.example").await;
        assert!(notice(&ana, sent).await.contains("We’ve sent a link"));
        inbox.take("b@x.example").await;
    }
    let refused = ana.submit("/account/email/link", &[]).await.expect(429).text;
    assert!(refused.contains("Too many tries") && !refused.contains("We’ve sent"));
    set_email(&ana, "/account/email", "b@x.example").await.expect(429);
    assert_eq!([inbox.tries("a@x.example"), inbox.tries("b@x.example")], [1, 5]);

    let unmailed = App::start().await;
    let ben = unmailed.visitor().register("ben").await;
    let saved = set_email(&ben, "/account/email", "b@x.example").await;
    assert!(notice(&ben, saved).await.contains("no link was sent"));
    assert_eq!(ben.post("/account/pending-email", json!({})).await.field("link"), "no_mail_server");
    let forgot = notice(&ben, ben.submit("/forgot", &[("email", "b@x.example")]).await).await;
    assert!(forgot.contains("can’t email you a link") && !forgot.contains("on its way"));
}
