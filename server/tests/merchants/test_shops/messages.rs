//! Tests that a test shop's messages are shown and never sent, and that no proof of who someone is
//! gets among them.

use reqwest::Method;
use serde_json::{Value, json};

use super::{shown, test_shop};
use crate::support::{Answer, App, Inbox, PASSWORD, Shop, cart, eventually, in_minutes};

const NUMBER: &str = "+12125550101";

async fn wait_for(shop: &Shop, count: usize) -> Vec<Value> {
    eventually("the messages were shown", async || shown(shop).await.len() >= count).await;
    shown(shop).await
}

/// Returns the path of the unsubscribe link in a message.
fn unsubscribe_link(message: &Value) -> &str {
    let body = message["body"].as_str().unwrap();
    body[body.find("/unsubscribe/").unwrap()..].split_whitespace().next().unwrap()
}

#[tokio::test]
async fn messages_are_shown_with_no_server_or_provider_and_only_the_newest_are_kept() {
    let app = App::start_with(|options| options.sms.url = None).await.with_workers();
    let shop = test_shop(&app).await;
    let drop = shop.publish(json!({ "name": "<script>Lunch</script>" })).await;
    let mailed = drop.send("ana@x.example", &[("notify", "true")]).await;
    let mail = wait_for(&shop, 1).await.remove(0);
    assert_eq!([&mail["channel"], &mail["recipient"]], ["email", "email:ana@x.example"]);
    assert!(mail["subject"].as_str().unwrap().ends_with("from Sandbox"), "{mail}");
    assert!(mail["html"].as_str().unwrap().contains("&lt;script&gt;Lunch"), "{mail}");
    app.visitor().page(unsubscribe_link(&mail)).await.expect(200);

    let texted = drop.send(NUMBER, &[("text", "true")]).await;
    let text = wait_for(&shop, 2).await.remove(0);
    assert!(text["channel"] == "text" && text["subject"].is_null(), "{text}");
    assert!(text["body"].as_str().unwrap().starts_with("Sandbox sent you a coupon"), "{text}");
    assert_eq!([mailed.mail().await, texted.mail().await], ["1 shown", "1 shown"]);
    assert_eq!(app.count("SELECT COUNT(*) FROM text_counts").await, 0);
    assert!(!std::fs::read_dir(&app.options.mail.folder).is_ok_and(|mut it| it.next().is_some()));
    let results = mailed.page().await;
    assert!(results.contains("Shown, not sent") && !results.contains("no email will arrive"));
    let page = shop.owner.page(&format!("{}/test-messages", shop.path)).await.expect(200).text;
    assert!(page.contains("Email for ana@x.example") && page.contains("&lt;script&gt;Lunch"));
    assert!(page.contains(&format!("href=\"{}/c/", app.url)) && !page.contains("<script>Lunch"));

    // A real shop on the same site still cannot text, and sees none of this.
    let real = app.shop().await;
    let refused = real.publish(json!({})).await.upload(NUMBER, &[("text", "true")]).await;
    assert_eq!((refused.gist().as_str(), shown(&real).await.len()), ("422 invalid text", 0));

    // Doubling the two messages eight times makes 512.
    let double = "INSERT INTO test_messages (shop_id, channel, recipient, body, created_at) \
                  SELECT shop_id, channel, recipient, body, created_at FROM test_messages;";
    app.sql(&double.repeat(8)).await;
    drop.send("ben@x.example", &[("notify", "true")]).await;
    let is_newest = async || shown(&shop).await[0]["recipient"] == "email:ben@x.example";
    eventually("the new message came", is_newest).await;
    assert_eq!(shown(&shop).await.len(), 500);
    app.sql("UPDATE test_messages SET created_at = created_at - INTERVAL 8 DAY WHERE html IS NULL")
        .await;
    // A node sweeps when it starts.
    let _node = app.node(0).await;
    eventually("old messages were swept", async || shown(&shop).await.len() == 1).await;
    app.assert_audit_names(&[("UPDATE shops SET is_test = FALSE", "but has test messages")]).await;
}

#[tokio::test]
async fn what_the_shop_says_is_only_shown_and_what_proves_who_someone_is_is_only_sent() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, visitor, address) = (test_shop(&app).await, app.visitor(), "ana@x.example");
    let drop = shop.publish(json!({ "opens_at": in_minutes(5) })).await;

    // Each proof is asked for in the shop's name, or on the way from one of its pages.
    let back = format!("?next=/drops/{}", drop.id);
    let form = [("username", "ana"), ("password", PASSWORD), ("email", address)];
    let registered = visitor.submit(&format!("/register{back}"), &form).await.expect(303);
    let ana = visitor.with_cookie(&registered.cookie());
    ana.submit(&inbox.take(address).await.link("/verify/"), &[]).await.expect(303);
    visitor.submit(&format!("/forgot{back}"), &[("email", address)]).await.expect(303);
    assert!(inbox.take(address).await.body.contains("/reset/"));
    for to in [format!("email:{address}"), format!("phone:{NUMBER}")] {
        let body = json!({ "to": to, "shop_id": &shop.path[7..] });
        visitor.post("/login-codes", body).await.expect(202);
    }
    let (by_mail, by_text) = (inbox.take(address).await, app.nth_text_to(NUMBER, 1).await);
    assert!(by_mail.subject.contains(&app.code_for(&format!("email:{address}")).await));
    assert!(by_text.contains(&app.code_for(&format!("phone:{NUMBER}")).await));
    assert!(shown(&shop).await.is_empty());

    // The mail server now takes nothing, which pauses real mail and holds up none of the shop's.
    inbox.object(Some(("MAIL FROM", "550 5.7.1 this sender is blocked")));
    visitor.request_login_code("email:ben@x.example").await.expect(202);
    let paused = "SELECT COUNT(*) FROM settings WHERE name = 'mail_pause'";
    eventually("mail was paused", async || app.count(paused).await == 1).await;

    let gift = json!({ "template_id": drop.id, "holder": "username:ana", "notify": true });
    shop.owner.put(&format!("{}/coupons/gift", shop.path), gift).await.expect(201);
    let coupon = wait_for(&shop, 1).await.remove(0);
    assert_eq!(coupon["recipient"], format!("account:{}", ana.get("/account").await.field("id")));
    // The link's page would show her address.
    assert_eq!(unsubscribe_link(&coupon), "/unsubscribe/withheld");
    let html = coupon["html"].as_str().unwrap();
    assert_eq!(html.matches("/unsubscribe/").count(), html.matches("/withheld").count());

    ana.put(&format!("/drops/{}/reminder", drop.id), json!({})).await.expect(200);
    wait_for(&shop, 2).await;
    let page = ana.page(&format!("/drops/{}", drop.id)).await.expect(200).text;
    assert!(page.contains("won’t be sent to you") && !page.contains("We’ll email you"));
    let window =
        json!({ "allocation": "draw", "opens_at": in_minutes(-60), "closes_at": in_minutes(60) });
    let draw = shop.publish(window).await;
    let ticket = json!({ "ticket": draw.ticket(&ana).await });
    ana.post(&format!("/drops/{}/entries", draw.id), ticket).await.expect(201);
    draw.close().await;
    wait_for(&shop, 3).await;
    shop.automatic(json!({ "budget": 400 })).await;
    shop.checkout().await.buy("1", cart(&[], &[1000])).await;
    let all = wait_for(&shop, 4).await;
    assert_eq!(all[0]["subject"], "Budget running low: Lunch");
    assert!(!json!(all).to_string().contains(address));
    assert_eq!(inbox.tried(), [address; 3]);
    let real =
        "SELECT COUNT(*) FROM jobs WHERE queue IN ('coupon_mail', 'reminders', 'winner_mail')";
    assert_eq!(app.count(real).await, 0);

    let copy = ana.get("/account/export").await.expect(200).json;
    assert_eq!(copy["test_messages"].as_array().unwrap().len(), 3);
    let leave = ana.api(Method::DELETE, "/account").json(&json!({ "password": PASSWORD }));
    Answer::to(leave).await.expect(204);
    assert_eq!(shown(&shop).await.len(), 1);
}

#[tokio::test]
async fn a_reminder_does_not_tell_staff_the_address_that_an_account_is_named_by() {
    let (_inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = test_shop(&app).await;
    let drop = shop.publish(json!({ "opens_at": in_minutes(5) })).await;
    let cy = app.sign_in_by_code(&app.visitor(), "email:cy@x.example").await;
    cy.put(&format!("/drops/{}/reminder", drop.id), json!({})).await.expect(200);
    let listed = json!(wait_for(&shop, 1).await).to_string();
    let page = shop.owner.page(&format!("{}/test-messages", shop.path)).await.expect(200).text;
    let id = cy.get("/account").await.field("id");
    assert!(page.contains(&format!("Email for account {id}")), "{page}");
    assert!(!page.contains("cy@x.example") && !listed.contains("cy@x.example"), "{page}{listed}");
}
