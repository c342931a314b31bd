//! An address and six digits, typed on the offer's own page, let a stranger in.

use serde_json::json;

use super::browser::{Browser, digits};
use crate::{
    shopper_pages::reloads,
    support::{Inbox, in_minutes},
};

#[tokio::test]
async fn a_code_is_taken_in_the_countdown_and_its_step_survives_every_detour() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "who": "email", "opens_at": in_minutes(120) })).await;
    let (path, mut ana) = (format!("/drops/{}", drop.id), Browser::of(app.visitor()));
    assert!(ana.open(&path).await.header("cache-control").starts_with("public"));
    assert!(!reloads(&ana.page), "a reload would wipe the field");
    assert!(ana.page.contains("opening-time") && ana.page.contains("will see this address"));
    ana.step("send", ("to", "+1 202 555 0143")).await.expect(422);
    assert_eq!(ana.value("to").unwrap(), "+1 202 555 0143");

    ana.ask(&inbox, "anna@x.example").await;
    ana.step("change", ("code", "")).await.expect(200);
    assert_eq!((ana.value("to").unwrap(), ana.value("code")), ("anna@x.example".into(), None));
    let code = ana.ask(&inbox, "ana@x.example").await;
    let at_code = ana.address.clone();
    assert_eq!(at_code, format!("{path}?step=code"));
    let wrong = if code == "000000" { "000001" } else { "000000" };
    ana.step("check", ("code", wrong)).await.expect(401);
    ana.step("send", ("code", "")).await.expect(200);
    ana.assert_says("Code requested again.");
    // After a wrong try, the next message has new digits.
    let code = digits(&inbox.take("ana@x.example").await.subject);
    assert_eq!(ana.open(&at_code).await.header("cache-control"), "private, no-store");
    assert!(ana.page.contains("one-time-code") && !reloads(&ana.page));
    let elsewhere = app.visitor().page(&at_code).await.text;
    assert!(elsewhere.contains("This page has expired") && !elsewhere.contains("ana@"));

    // The first answer of a double tap is thrown away.
    ana.clone().step("check", ("code", &code)).await.expect(200);
    ana.step("check", ("code", &code)).await.expect(200);
    assert!(ana.address == path && ana.value("to").is_none() && reloads(&ana.page));
    assert_eq!(app.email_of(&ana.at("/")).await, "ana@x.example");

    let mut bo = Browser::of(app.visitor());
    bo.post(&format!("{path}/reminder"), &[("remind", "true"), ("next", &path)]).await.expect(200);
    bo.prove(&inbox, "bo@x.example").await;
    bo.assert_says("We’ll email you shortly before it opens.");
    assert_eq!(app.count("SELECT COUNT(*) FROM reminders").await, 1);
}

#[tokio::test]
async fn an_accepted_code_takes_a_first_coupon_or_enters_a_draw_but_places_no_order() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "who": "phone", "per_person": 2 })).await;
    for count in 1..=2 {
        let mut device = Browser::of(app.visitor());
        device.open(&format!("/drops/{}", drop.id)).await;
        device.step("send", ("to", "(202) 555-0143")).await.expect(200);
        let code = digits(&app.nth_text_to("+12025550143", count).await);
        device.step("check", ("code", &code)).await.expect(200);
        assert!(device.has_won() && drop.stored().await["issued"] == 1);
    }

    let draw = shop.publish(json!({ "allocation": "draw", "closes_at": in_minutes(60) })).await;
    let mut entrant = Browser::of(app.visitor());
    entrant.open(&format!("/drops/{}", draw.id)).await;
    entrant.prove(&inbox, "ana@x.example").await;
    assert_eq!(entrant.at("/").get("/wallet/entries").await.items().len(), 1);

    let sale = shop.sale(&[("A", 5, 1)], json!({})).await;
    let mut buyer = Browser::of(app.visitor());
    buyer.open(&sale.path.replace(&shop.path, "")).await;
    buyer.assert_says("Sign in with a password");
    buyer.prove(&inbox, "bo@x.example").await;
    assert!(!buyer.value("ticket").unwrap().is_empty());
    assert!(buyer.at("/").get("/orders").await.items().is_empty());
}

#[tokio::test]
async fn whoever_falls_short_is_told_what_is_missing_and_can_try_another_address() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let lists = format!("{}/member-lists", shop.path);
    let list = shop.owner.post(&lists, json!({ "name": "Club" })).await.expect(201).field("id");
    let member = format!("{lists}/{list}/members/email:ana@x.example");
    assert!(shop.owner.put(&member, json!({})).await.status < 300);
    let drop = shop.publish(json!({ "who": "members", "member_list_id": list })).await;
    let path = format!("/drops/{}", drop.id);

    let mut ana = Browser::of(app.guest().await);
    ana.open(&path).await;
    ana.prove(&inbox, "ana@work.example").await;
    ana.assert_says("ana@work.example isn’t on the member list of Café");
    ana.assert_says("You’re signed in as ana@work.example");
    assert!(!ana.has_won());
    ana.prove(&inbox, "ana@x.example").await;
    assert!(ana.has_won());
    ana.open(&format!("/drops/{}", shop.publish(json!({ "who": "phone" })).await.id)).await;
    ana.assert_says("Your account has no verified phone number.");
    ana.assert_says("/account?next=%2Fdrops%2F");

    let mut customer = Browser::of(shop.customer("7").await);
    customer.open(&path).await;
    customer.assert_says("You aren’t on the member list of Café");
    let mut outsider = Browser::of(other.customer("7").await);
    outsider.open(&path).await;
    outsider.assert_says("This is for members. Enter the contact details");
    let open = shop.publish(json!({ "who": "anyone" })).await;
    outsider.post(&format!("/drops/{}", open.id), &[]).await.expect(200);
    outsider.assert_says("only in this browser");
    assert!(outsider.has_won());
}
